//! Binary operators (GLSL §5.9 and §5.10).

use smallvec::SmallVec;
use spirant_fold::{ScalarType, encode_float};
use spirant_spirv::{Id, Op, SelectionControl};
use spirant_syntax::ast::BinaryOp;

use super::{Generator, Ids};
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    /// `a + b + …` nests to the left without a limit, so it is followed in a loop.
    #[inline(never)]
    pub(super) fn binary_chain(&mut self, id: ExprId) -> Option<Id> {
        let constness = self.program[id].constness;
        let mut pending = SmallVec::<[(ExprId, BinaryOp, ExprId); 4]>::new();
        let mut first = id;
        while let Expr { kind: ExprKind::Binary(op, left, right), .. } = self.program[first]
            && self.program[first].constness == constness
            && !(self.is_specializing && self.declared.expression(first).is_some())
        {
            pending.push((first, op, right));
            first = left;
        }

        // A compound assignment reads its target after its right side has run.
        let mut value =
            (!matches!(self.program[first].kind, ExprKind::Current)).then(|| self.value(first));
        let mut left = first;
        for &(id, op, right) in pending.iter().rev() {
            let is_lazy = matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr)
                && !self.is_trivial(right, 2);
            value = Some(match value {
                Some(left) if is_lazy => self.short_circuit(op, left, right),
                _ => {
                    let b = (self.value(right), self.program[right].ty);
                    let a = (value.unwrap_or_else(|| self.value(left)), self.program[left].ty);
                    self.begin_operation(id);
                    self.binary(op, self.program[id].ty, a, b)
                }
            });
            self.function.style = super::Style::default();
            left = id;
        }
        value
    }

    /// GLSL §5.9: `&&` and `||` evaluate their right operand only if the left does not decide.
    #[inline(never)]
    fn short_circuit(&mut self, op: BinaryOp, left: Id, right: ExprId) -> Id {
        let goes_on = if op == BinaryOp::LogicalOr {
            self.typed(Op::LogicalNot, Type::BOOL, &[left])
        } else {
            left
        };
        let before = self.current_block();
        self.function.begin_if(&mut self.module, goes_on, SelectionControl::None, false);
        let right = self.value(right);
        let after = self.current_block();
        self.function.end_if();
        self.typed(Op::Phi, Type::BOOL, &[left, before, right, after])
    }
    /// The block of an expression. Statements that cannot be reached are not written, so it has
    /// one.
    fn current_block(&mut self) -> Id {
        self.function.block.unwrap_or_else(|| self.module.dangling_id())
    }

    #[inline(never)]
    fn binary(&mut self, op: BinaryOp, ty: Type, left: (Id, Type), right: (Id, Type)) -> Id {
        let (a, a_type) = left;
        let (b, b_type) = right;
        self.note_arithmetic(a_type);
        self.note_arithmetic(b_type);
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            return self.compare(op, a_type, a, b);
        }

        // One division is within the precision that is asked of each, and rounds as glslang's
        // modules do.
        if op == BinaryOp::Divide && a_type.is_matrix() && b_type.is_scalar() {
            let one = self.scalar(b_type, encode_float(b_type.scalar(), 1.0));
            let reciprocal = self.typed(Op::FDiv, b_type, &[one, b]);
            return self.typed(Op::MatrixTimesScalar, ty, &[a, reciprocal]);
        }

        if op == BinaryOp::Multiply
            && let Some((product, operands)) = self.product(left, right)
        {
            return self.typed(product, ty, &operands);
        }
        self.componentwise(binary_instruction(op, a_type.scalar()), ty, &[left, right])
    }

    /// The instruction of linear algebra for a product, if there is one, with its operands.
    #[inline]
    fn product(&self, (a, a_type): (Id, Type), (b, b_type): (Id, Type)) -> Option<(Op, [Id; 2])> {
        // SPIR-V has the scalar second.
        let scaled = |ty: Type, operands| {
            if ty.is_matrix() || self.program.types.is_cooperative_matrix(ty) {
                Some((Op::MatrixTimesScalar, operands))
            } else {
                ty.scalar().is_float().then_some((Op::VectorTimesScalar, operands))
            }
        };

        match (a_type.is_matrix(), b_type.is_matrix()) {
            _ if a_type.is_scalar() && b_type.is_scalar() => None,
            _ if a_type.is_scalar() => scaled(b_type, [b, a]),
            _ if b_type.is_scalar() => scaled(a_type, [a, b]),
            (true, true) => Some((Op::MatrixTimesMatrix, [a, b])),
            (true, false) => Some((Op::MatrixTimesVector, [a, b])),
            (false, true) => Some((Op::VectorTimesMatrix, [a, b])),
            (false, false) => None,
        }
    }

    /// Applies an instruction for scalars and vectors to one or two operands, widening scalars and
    /// taking matrices by column.
    #[inline]
    pub(super) fn componentwise(&mut self, op: Op, ty: Type, operands: &[(Id, Type)]) -> Id {
        self.note_arithmetic(ty);
        let shape = if ty.is_matrix() { ty.column() } else { ty };
        let mut widened = [Id(0); 2];
        let widened = &mut widened[..operands.len()];
        for (wide, &(value, own)) in widened.iter_mut().zip(operands) {
            *wide = value;
            if own.is_scalar() {
                *wide = self.splat(value, shape.with_scalar(own.scalar()));
            }
        }
        if ty.is_matrix() {
            self.by_column(op, ty, widened, operands)
        } else {
            self.typed(op, ty, widened)
        }
    }

    #[inline(never)]
    fn by_column(&mut self, op: Op, ty: Type, widened: &[Id], operands: &[(Id, Type)]) -> Id {
        let mut columns = Ids::new();
        for column in 0..ty.columns() {
            let part = |(&value, &(_, own)): (&Id, &(Id, Type))| {
                if own.is_matrix() { self.extract(value, own.column(), &[column]) } else { value }
            };
            let parts: Ids = widened.iter().zip(operands).map(part).gather();
            columns.push(self.typed(op, ty.column(), &parts));
        }
        self.composite(ty, &columns)
    }

    /// `==` or `!=`, which give one Boolean for values of any type.
    #[inline(never)]
    fn compare(&mut self, op: BinaryOp, ty: Type, a: Id, b: Id) -> Id {
        let types = &self.program.types;
        let is_equal = op == BinaryOp::Equal;
        if ty.is_reference() {
            let [a, b] =
                [a, b].map(|reference| self.convert(reference, ty, Type::of(ScalarType::U64)));
            return self.compare(op, Type::of(ScalarType::U64), a, b);
        }
        if ty.is_scalar() || types.is_vector(ty) {
            let booleans = ty.with_scalar(ScalarType::Bool);
            let each = self.typed(binary_instruction(op, ty.scalar()), booleans, &[a, b]);
            if ty.is_scalar() {
                return each;
            }
            let reduce = if is_equal { Op::All } else { Op::Any };
            return self.plain(|this| this.typed(reduce, Type::BOOL, &[each]));
        }

        let connective = if is_equal { Op::LogicalAnd } else { Op::LogicalOr };
        let join = |this: &mut Self, so_far: Id, next: Id| {
            this.plain(|this| this.typed(connective, Type::BOOL, &[so_far, next]))
        };

        // A long array is compared in a loop, so that the code does not grow with it.
        if let Some(size) = self.looped_size(ty) {
            let element = types.element(ty);
            let start = self.scalar(Type::BOOL, is_equal.into());
            let mut result = self.spill(start, Type::BOOL);
            let arrays = [a, b].map(|array| self.spill(array, ty));
            self.function.style = super::Style::default();
            self.count_up(size, |this, index| {
                let [a, b] = arrays.map(|mut array| {
                    this.step_to_element(&mut array, index, None);
                    this.load(&mut array)
                });
                let next = this.compare(op, element, a, b);
                let so_far = this.load(&mut result);
                let joined = join(this, so_far, next);
                this.store(&mut result, joined);
            });
            return self.load(&mut result);
        }

        let mut result = None;
        for index in 0..types.parts(ty) {
            let part = types.part(ty, index);
            if self.module.is_too_large() {
                break;
            }
            let [a, b] = [a, b].map(|whole| self.extract(whole, part, &[index]));
            let next = self.compare(op, part, a, b);
            result = Some(result.map_or(next, |so_far| join(self, so_far, next)));
        }
        result.unwrap_or_else(|| self.module.dangling_id())
    }
}
