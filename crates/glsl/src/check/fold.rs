//! Constant expressions. An expression has a value if all that it is made of has one, with
//! specialization constants at their defaults, and it is a constant if none of those is among its
//! parts.

use smallvec::{SmallVec, smallvec};
use spirant_fold as fold;
use spirant_spirv::{GLSLstd450 as Glsl, Op};
use spirant_syntax::ast::BinaryOp;

use super::Checker;
use crate::builtins::{FunctionRow, Hook, Set};
use crate::gather::Gather;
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
        let mut expr = Expr { constness: Constness::Constant, ..Expr::new(kind, ty) };
        for operand in operands.iter().filter_map(|id| id.present()).map(|id| &self.program[id]) {
            expr.constness = expr.constness.max(operand.constness);
            expr.has_effects |= operand.has_effects;
            expr.is_nonuniform |= operand.is_nonuniform;
            if !(operand.ty.is_numeric() && operand.ty.scalar().bits() != 32) {
                expr.precision = expr.precision.max(operand.precision);
            }
        }
        expr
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

    /// Like [`settle`](Self::settle), computing the value only where there can be one.
    #[inline]
    pub(super) fn settle_with(
        &mut self,
        mut expr: Expr,
        specializes: bool,
        compute: impl FnOnce(&Program) -> Option<Values>,
    ) -> ExprId {
        if expr.constness != Constness::Runtime
            && let Some(values) = compute(self.program)
        {
            expr.value = self.store(&values);
        }
        self.settle(expr, specializes)
    }
}

/// Applies a function to each component, repeating an operand that has only one.
fn each(
    count: usize,
    operands: &[&[u64]],
    apply: impl Fn(&[u64]) -> Option<u64>,
) -> Option<Values> {
    let at = |index: usize| {
        operands.iter().map(|operand| operand[index.min(operand.len() - 1)]).gather::<4>()
    };
    let mut values = Values::new();
    for index in 0..count {
        values.push(apply(&at(index))?);
    }
    Some(values)
}

fn filled(count: usize, fill: impl FnOnce(&mut [u64]) -> Option<()>) -> Option<Values> {
    let mut out = smallvec![0; count];
    fill(&mut out).map(|()| out)
}

pub fn binary(
    program: &Program,
    op: BinaryOp,
    left: ExprId,
    right: ExprId,
    result: Type,
) -> Option<Values> {
    let a = program.value(left)?;
    let b = program.value(right)?;
    let ty = program[left].ty;
    let other = program[right].ty;
    let scalar = ty.scalar();
    let count = program.types.summary(result).components as usize;
    if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
        return Some(smallvec![u64::from(
            equal(&program.types, ty, a, b) == (op == BinaryOp::Equal)
        )]);
    }

    if op == BinaryOp::Multiply
        && (ty.is_matrix() || other.is_matrix())
        && !ty.is_scalar()
        && !other.is_scalar()
    {
        return filled(count, |out| fold::matrix_product(scalar, a, b, other.rows() as usize, out));
    }

    let instruction = match binary_instruction(op, scalar) {
        Op::SMod if program[left].is_constant() && program[right].is_constant() => Op::SRem,
        other => other,
    };

    // What the language leaves undefined must still be a constant.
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

    each(count, &[a, b], |it| {
        Some(
            fold::binary(instruction, scalar, it[0], it[1])
                .unwrap_or_else(|| undefined(it[0], it[1])),
        )
    })
}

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

/// The value of a call of a built-in function, where the evaluator knows it.
pub fn built_in(
    program: &Program,
    row: &FunctionRow,
    arguments: &[ExprId],
    result: Type,
) -> Option<Values> {
    let values: SmallVec<[&[u64]; 4]> =
        arguments.iter().map(|&argument| program.value(argument)).collect::<Option<_>>()?;
    let ty = program[*arguments.first()?].ty;
    if !result.is_numeric() || !ty.is_numeric() {
        return None;
    }

    let scalar = ty.scalar();
    let count = result.size() as usize;
    let to = result.scalar();
    let one = |value: Option<u64>| value.map(|value| smallvec![value]);
    match (row.hook, row.set, row.op(scalar), &values[..]) {
        (Hook::None | Hook::FindBit, Set::Glsl, code, _) => {
            extended(Glsl(code.0.into()), ty, program[*arguments.last()?].ty, count, &values)
        }
        (Hook::Dot, _, _, [a, b]) => one(fold::dot(scalar, a, b)),
        (Hook::None | Hook::Componentwise, Set::Core, op, operands) => match (op, operands) {
            (Op::Select, _) => each(count, operands, |it| Some(it[it[2] as usize])),
            (Op::Any, [x]) => one(Some(x.contains(&1).into())),
            (Op::All, [x]) => one(Some((!x.contains(&0)).into())),
            (Op::Bitcast, [x]) => filled(count, |out| fold::bitcast(scalar, x, to, out)),
            (Op::OuterProduct, [a, b]) => {
                filled(count, |out| fold::outer_product(scalar, a, b, out))
            }
            (Op::Transpose, [x]) => {
                filled(count, |out| fold::transpose(x, ty.rows() as usize, out))
            }
            (
                Op::DPdx
                | Op::DPdy
                | Op::Fwidth
                | Op::DPdxFine
                | Op::DPdyFine
                | Op::FwidthFine
                | Op::DPdxCoarse
                | Op::DPdyCoarse
                | Op::FwidthCoarse,
                _,
            ) => Some(smallvec![0; count]),
            (Op::BitFieldSExtract | Op::BitFieldUExtract, _) => each(count, operands, |it| {
                fold::bit_field_extract(scalar, scalar.is_signed(), it[0], it[1], it[2])
            }),
            (Op::BitFieldInsert, _) => each(count, operands, |it| {
                fold::bit_field_insert(scalar, it[0], it[1], it[2], it[3])
            }),
            (_, [_]) => each(count, operands, |it| fold::unary(op, scalar, to, it[0])),
            (_, [_, _]) => each(count, operands, |it| fold::binary(op, scalar, it[0], it[1])),
            _ => None,
        },
        _ => None,
    }
}

fn extended(op: Glsl, ty: Type, last: Type, count: usize, operands: &[&[u64]]) -> Option<Values> {
    let scalar = ty.scalar();
    let one = |value: Option<u64>| value.map(|value| smallvec![value]);
    match (op, operands) {
        (Glsl::Length, [x]) => one(fold::length(scalar, x)),
        (Glsl::Distance, [a, b]) => one(fold::distance(scalar, a, b)),
        (Glsl::Determinant, [x]) => one(fold::determinant(scalar, x)),
        (Glsl::MatrixInverse, [x]) => filled(count, |out| fold::inverse(scalar, x, out)),
        (Glsl::Normalize, [x]) => filled(count, |out| fold::normalize(scalar, x, out)),
        (Glsl::Cross, [a, b]) => filled(count, |out| fold::cross(scalar, a, b, out)),
        (Glsl::FaceForward, [n, i, reference]) => {
            filled(count, |out| fold::face_forward(scalar, n, i, reference, out))
        }
        (Glsl::Reflect, [i, n]) => filled(count, |out| fold::reflect(scalar, i, n, out)),
        (Glsl::Refract, [i, n, eta]) => {
            filled(count, |out| fold::refract(scalar, i, n, eta[0], out))
        }
        (Glsl::Ldexp, _) => each(count, operands, |it| {
            Some(fold::ldexp(scalar, it[0], last.scalar().sign_extend(it[1])))
        }),
        (_, [x]) if (Glsl::PackSnorm4x8..=Glsl::PackDouble2x32).contains(&op) => {
            one(fold::pack(op, x))
        }
        (_, [x]) if (Glsl::UnpackSnorm2x16..=Glsl::UnpackDouble2x32).contains(&op) => {
            filled(count, |out| fold::unpack(op, x[0], out))
        }
        _ => each(count, operands, |lanes| fold::extended_by_formula(op, scalar, lanes)),
    }
}
