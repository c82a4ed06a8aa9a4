//! Constant expressions. An expression has a value if all that it is made of has one, with
//! specialization constants at their defaults, and it is a constant if none of those is among its
//! parts.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};
use spirant_fold::{self as fold, Operand, Operation};
use spirant_spirv::{GLSLstd450 as Glsl, Op, OpTraits};
use spirant_syntax::ast::BinaryOp;

use super::Checker;
use crate::builtins::{FunctionRow, Hook, Set};
use crate::ir::*;

pub type Values = SmallVec<[u64; 16]>;

impl Checker<'_> {
    #[inline]
    pub(super) fn scalar(&mut self, ty: Type, bits: u64) -> ExprId {
        self.constant(ty, &[bits])
    }

    #[inline]
    pub(super) fn constant(&mut self, ty: Type, values: &[u64]) -> ExprId {
        let value = self.store(values);
        self.add(Expr {
            value,
            constness: Constness::Constant,
            ..Expr::new(ExprKind::Constant, ty)
        })
    }

    #[inline]
    pub(super) fn store(&mut self, values: &[u64]) -> u32 {
        // Most are one value, for which a call of `memcpy` is slow.
        for &value in values {
            self.program.values.push(value);
        }
        (self.program.values.len() - values.len()) as u32
    }

    /// An expression with the traits that follow from its operands, and no value yet.
    #[inline]
    pub(super) fn derived(&self, kind: ExprKind, ty: Type, operands: &[ExprId]) -> Expr {
        let mut constness = Constness::Constant;
        let mut precision = Precision::None;
        let mut has_effects = false;
        let mut is_nonuniform = false;
        for &id in operands {
            if id == ExprId::NONE {
                continue;
            }
            let operand = &self.program[id];
            constness = constness.max(operand.constness);
            has_effects |= operand.has_effects;
            is_nonuniform |= operand.is_nonuniform;
            if operand.precision > precision
                && (operand.ty.has_scalar_in(Contents::SINGLE) || !operand.ty.is_numeric())
            {
                precision = operand.precision;
            }
        }
        Expr { constness, precision, has_effects, is_nonuniform, ..Expr::new(kind, ty) }
    }

    /// Adds an expression, as a constant if it is one. `specializes` says whether
    /// `OpSpecConstantOp` can compute it.
    #[inline]
    pub(super) fn settle(&mut self, mut expr: Expr, specializes: bool) -> ExprId {
        match expr.constness {
            Constness::Constant if expr.has_value() => expr.kind = ExprKind::Constant,
            Constness::Specialized if specializes => {}
            _ => (expr.constness, expr.value) = (Constness::Runtime, Expr::NO_VALUE),
        }
        self.add(expr)
    }

    /// Like [`settle`](Self::settle), computing the value only where there can be one. `compute`
    /// appends its components to the program's values, and nothing if it fails.
    #[inline]
    pub(super) fn settle_with(
        &mut self,
        mut expr: Expr,
        specializes: bool,
        compute: impl FnOnce(&mut Program) -> Option<()>,
    ) -> ExprId {
        if expr.constness != Constness::Runtime {
            let start = self.program.values.len() as u32;
            expr.value = compute(&mut self.program).map_or(expr.value, |()| start);
        }
        self.settle(expr, specializes)
    }
}

fn filled(count: usize, fill: impl FnOnce(&mut [u64]) -> Option<()>) -> Option<Values> {
    let mut out = smallvec![0; count];
    fill(&mut out).map(|()| out)
}

/// Appends what becomes of each component of an operand.
#[inline]
pub fn each(program: &mut Program, operand: ExprId, apply: impl Fn(u64) -> u64) -> Option<()> {
    for index in program.value_range(operand)? {
        program.values.push(apply(program.values[index]));
    }
    Some(())
}

pub fn are_equal(program: &Program, left: ExprId, right: ExprId) -> Option<bool> {
    Some(equal(&program.types, program[left].ty, program.value(left)?, program.value(right)?))
}

#[inline(never)]
pub fn binary(
    program: &mut Program,
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
    result: Type,
) -> Option<()> {
    let a = program.value_range(left)?;
    let b = program.value_range(right)?;
    let ty = program[left].ty;
    let other = program[right].ty;
    let scalar = ty.scalar();
    let count = program.types.summary(result).components as usize;
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        let holds = are_equal(program, left, right)? == (op == BinaryOp::Equal);
        program.values.push(holds.into());
        return Some(());
    }

    if op == BinaryOp::Multiply
        && (ty.is_matrix() || other.is_matrix())
        && !ty.is_scalar()
        && !other.is_scalar()
    {
        let [a, b] = [a, b].map(|range| &program.values[range]);
        let rows = other.rows() as usize;
        let product = filled(count, |out| fold::matrix_product(scalar, a, b, rows, out))?;
        program.values.extend_from_slice(&product);
        return Some(());
    }

    // GLSL §5.9 leaves `%` of a negative number undefined. As in glslang, the constant `-7 % 3` is
    // -1, where the same operation gives 2 while the shader runs.
    let instruction = match binary_instruction(op, scalar) {
        Op::SMod if program[left].is_constant() && program[right].is_constant() => Op::SRem,
        other => other,
    };

    // What the language leaves undefined must still be a constant. These are glslang's values.
    let undefined = |a: u64, b: u64| match op {
        BinaryOp::Divide if b == 0 => scalar.mask() >> u32::from(scalar.is_signed()),
        BinaryOp::Divide => a,
        BinaryOp::Remainder if b == 0 => a,
        // A device looks only at the low bits of the count.
        BinaryOp::ShiftLeft | BinaryOp::ShiftRight => {
            fold::binary(instruction, scalar, a, b % u64::from(scalar.bits())).unwrap_or(0)
        }
        _ => 0,
    };

    for index in 0..count {
        // A scalar operand stands for each component.
        let lane =
            |operand: &Range<usize>| program.values[operand.start + index.min(operand.len() - 1)];
        let [a, b] = [lane(&a), lane(&b)];
        let bits = fold::binary(instruction, scalar, a, b).unwrap_or_else(|| undefined(a, b));
        program.values.push(bits);
    }
    Some(())
}

/// Floats are compared as numbers and not as bits, so each component needs its type.
fn equal(types: &Types, ty: Type, a: &[u64], b: &[u64]) -> bool {
    if !ty.is_aggregate() {
        let op = binary_instruction(BinaryOp::Equal, ty.scalar());
        return a.iter().zip(b).all(|(&a, &b)| fold::binary(op, ty.scalar(), a, b) == Some(1));
    }
    let mut start = 0;
    (0..types.parts(ty)).map(|index| types.part(ty, index)).all(|part| {
        let range = start..start + types.summary(part).components as usize;
        start = range.end;
        equal(types, part, &a[range.clone()], &b[range])
    })
}

#[inline(never)]
pub fn built_in(
    program: &mut Program,
    row: &FunctionRow,
    arguments: &[ExprId],
    result: Type,
) -> Option<()> {
    let values = call_value(program, row, arguments, result)?;
    program.values.extend_from_slice(&values);
    Some(())
}

/// The value of a call of a built-in function, where the evaluator knows it.
fn call_value(
    program: &Program,
    row: &FunctionRow,
    arguments: &[ExprId],
    result: Type,
) -> Option<Values> {
    let mut operands = SmallVec::<[Operand<'_>; 4]>::new();
    for &argument in arguments {
        let lanes = program.value(argument)?;
        let ty = program[argument].ty;
        if !ty.is_numeric() {
            return None;
        }
        operands.push(Operand { ty: ty.scalar(), lanes, rows: ty.rows() as usize });
    }
    if !result.is_numeric() {
        return None;
    }

    let count = result.size() as usize;
    let op = row.op(operands.first()?.ty);
    let operation = match (row.hook, row.set) {
        (Hook::None | Hook::FindBit, Set::Glsl) => Operation::GlslByFormula(Glsl(op.0.into())),
        (Hook::Dot, _) => Operation::Core(Op::Dot),
        (Hook::None | Hook::Componentwise, Set::Core) => Operation::Core(op),
        _ => return None,
    };
    match operation {
        // A constant does not change from one fragment to the next.
        Operation::Core(op) if op.has(OpTraits::DERIVATIVE) => return Some(smallvec![0; count]),
        // `mix(x, y, a)` is `OpSelect a y x`.
        Operation::Core(Op::Select) => operands.reverse(),
        _ => {}
    }
    filled(count, |out| fold::evaluate(operation, &operands, result.scalar(), out))
}
