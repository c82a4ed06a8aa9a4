//! Unary and binary operators (GLSL §5.9 and §5.10).

use smallvec::SmallVec;
use spirant_fold::{ScalarType, encode_float};
use spirant_spirv::Op;
use spirant_syntax::Span;
use spirant_syntax::ast::{self, BinaryOp, UnaryOp};

use super::recent::Recent;
use super::{Checker, fold};
use crate::builtins::Feature;
use crate::ir::*;

/// The scalar type that both operands convert to, if they do, and the type of the result.
type Typing = (Option<ScalarType>, Type);

pub type RecentOperators = Recent<32, 3, Typing>;

fn question(op: BinaryOp, a: Type, b: Type) -> [u32; 3] {
    [op as u32, a.word(), b.word()]
}

impl Checker<'_> {
    /// Whether operators work on a type's numbers.
    #[inline]
    fn is_number(&self, ty: Type) -> bool {
        ty.has_scalar_in(Contents::NUMBER) && self.program.types.is_arithmetic(ty)
    }

    #[inline(never)]
    pub(super) fn unary(&mut self, op: UnaryOp, operand: ast::ExprId, span: Span) -> ExprId {
        let Some(value) = self.value(operand).present() else { return ExprId::NONE };
        let ty = self.ty(value);
        let scalar = ty.scalar();
        let is_number = self.is_number(ty);
        self.require_arithmetic(ty, span);
        let instruction = match op {
            UnaryOp::Plus if is_number => return self.rvalue(value),
            UnaryOp::Negate if is_number && scalar.is_float() => Op::FNegate,
            UnaryOp::Negate if is_number => Op::SNegate,
            // A negative literal of a type that has no arithmetic.
            UnaryOp::Negate
                if ty.is_numeric() && scalar.is_float() && self.program[value].is_constant() =>
            {
                Op::FNegate
            }
            UnaryOp::Not if ty == Type::BOOL => Op::LogicalNot,
            UnaryOp::Complement
                if is_number
                    && scalar.is_integer()
                    && !self.program.types.is_cooperative_matrix(ty) =>
            {
                self.require(Feature::IntegerOperators, span);
                Op::Not
            }
            UnaryOp::PreIncrement
            | UnaryOp::PreDecrement
            | UnaryOp::PostIncrement
            | UnaryOp::PostDecrement
                if is_number || ty.is_reference() =>
            {
                return self.increment(op, value, span);
            }
            _ => {
                error!(
                    self,
                    Operands,
                    span,
                    "`{}` cannot be used on `{}`",
                    op.text(),
                    self.spell(ty)
                );
                if op == UnaryOp::Not {
                    self.help_if(self.condition_advice(ty));
                }
                return ExprId::NONE;
            }
        };

        let expr = self.derived(ExprKind::Unary(instruction, value), ty, &[value]);
        self.settle_with(expr, !scalar.is_float() && ty.is_numeric(), |program| {
            let negated = |bits| encode_float(scalar, -spirant_fold::decode_float(scalar, bits));
            fold::each(program, value, |bits| {
                spirant_fold::unary(instruction, scalar, scalar, bits)
                    .unwrap_or_else(|| negated(bits))
            })
        })
    }

    /// The same value, as something that cannot be assigned to.
    pub(super) fn rvalue(&mut self, value: ExprId) -> ExprId {
        if self.program[value].constness != Constness::Runtime
            || matches!(self.program[value].kind, ExprKind::Convert(_))
        {
            return value;
        }
        let list = self.list(&[value]);
        self.add(Expr { kind: ExprKind::Sequence(list), ..self.program[value] })
    }

    /// `a + b + …` nests to the left without a limit, so it is followed in a loop.
    #[inline(never)]
    pub(super) fn binary_chain(&mut self, mut id: ast::ExprId) -> ExprId {
        let mut pending = SmallVec::<[(ast::ExprId, BinaryOp, ast::ExprId); 4]>::new();
        while let ast::ExprKind::Binary { op, left, right } = self.ast[id].kind {
            pending.push((id, op, right));
            id = left;
        }

        let mut value = self.value(id);
        for &(id, op, right) in pending.iter().rev() {
            let operand = self.value(right);
            // The operator is the token before the right operand, or before its parentheses.
            let operator = Span::token(self.ast[right].span.start - 1);
            value = self.binary(op, value, operand, operator);
            if self.places_expressions {
                self.note_expression(id, value);
            }
        }
        value
    }

    #[inline(never)]
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        use BinaryOp::*;
        if left == ExprId::NONE || right == ExprId::NONE {
            return ExprId::NONE;
        }

        let a = self.ty(left);
        let b = self.ty(right);
        if a.is_reference() || b.is_reference() {
            return self.reference_arithmetic(op, left, right, span);
        }
        let known = self.known.operators.get(question(op, a, b));
        let Some((scalar, ty)) = known.or_else(|| self.check_operand_types(op, a, b, span)) else {
            return ExprId::NONE;
        };

        let left = scalar.map_or(left, |scalar| self.convert(left, a.with_scalar(scalar)));
        let right = scalar.map_or(right, |scalar| self.convert(right, b.with_scalar(scalar)));
        let mut expr = self.derived(ExprKind::Binary(op, left, right), ty, &[left, right]);
        // GLSL §4.7: the count of a shift does not add to its precision.
        if matches!(op, ShiftLeft | ShiftRight) {
            expr.precision = self.program[left].precision;
        }

        if expr.constness == Constness::Runtime {
            return self.add(expr);
        }

        // GLSL §5.12: only operations on integers and Booleans are specialized.
        let is_comparison = matches!(op, Equal | NotEqual);
        let specializes = a.is_numeric()
            && b.is_numeric()
            && !self.ty(left).scalar().is_float()
            && (!is_comparison || a.is_scalar());
        if a.is_aggregate() {
            // SPIR-V cannot compare specialized arrays or structures before the shader runs.
            if !expr.is_constant() {
                return self.add(Expr { constness: Constness::Runtime, ..expr });
            }
            let is_equal = self.are_equal(left, right);
            return self.scalar(Type::BOOL, u64::from(is_equal == (op == Equal)));
        }
        self.settle_with(expr, specializes, |program| fold::binary(program, op, left, right, ty))
    }

    /// Reports what is wrong with an operator on these types. What goes without a word is
    /// remembered.
    #[inline(never)]
    fn check_operand_types(
        &mut self,
        op: BinaryOp,
        a: Type,
        b: Type,
        span: Span,
    ) -> Option<Typing> {
        use BinaryOp::*;
        let Some(typing) = self.binary_type(op, a, b) else {
            self.wrong_operands(op, a, b, span);
            return None;
        };

        let reported = self.diagnostics.len();
        self.require_arithmetic(a, span);
        self.require_arithmetic(b, span);
        match op {
            Remainder | ShiftLeft | ShiftRight | BitAnd | BitOr | BitXor => {
                _ = self.require(Feature::IntegerOperators, span)
            }
            Equal | NotEqual => self.check_whole_value(a, op.text(), span),
            _ => {}
        }

        // What other types hold can still change, as when a member gets its size.
        if self.diagnostics.len() == reported && a.is_numeric() && b.is_numeric() {
            self.known.operators.remember(question(op, a, b), typing);
        }
        Some(typing)
    }

    /// Compares two constant arrays or structures. They may be large, so each pair is compared
    /// once.
    #[inline(never)]
    fn are_equal(&mut self, left: ExprId, right: ExprId) -> bool {
        let key = (self.ty(left), [left, right].map(|operand| self.program[operand].value));
        let compare = || fold::are_equal(&self.program, left, right) == Some(true);
        *self.comparisons.entry(key).or_insert_with(compare)
    }

    #[cold]
    pub(super) fn wrong_operands(&mut self, op: BinaryOp, a: Type, b: Type, span: Span) -> ExprId {
        error!(
            self,
            Operands,
            span,
            "`{}` cannot be used on `{}` and `{}`",
            op.text(),
            self.spell(a),
            self.spell(b)
        );
        self.help_if(self.operand_advice(op, a, b));
        ExprId::NONE
    }

    #[inline]
    fn binary_type(&self, op: BinaryOp, a: Type, b: Type) -> Option<Typing> {
        use BinaryOp::*;
        let types = &self.program.types;
        match op {
            LogicalAnd | LogicalOr | LogicalXor => {
                return (a == Type::BOOL && b == Type::BOOL).then_some((None, Type::BOOL));
            }
            Equal | NotEqual => {
                let ty = self.common_type(a, b).filter(|&ty| {
                    ty != Type::VOID
                        && !matches!(types.base(ty).kind(), Kind::Intrinsic(_))
                        && !types.holds(ty, Contents::COOPERATIVE | Contents::NARROW)
                })?;
                return Some((ty.is_numeric().then(|| ty.scalar()), Type::BOOL));
            }
            _ if !self.is_number(a) || !self.is_number(b) => return None,
            // A shift converts neither operand, and has the type of the left one.
            ShiftLeft | ShiftRight if types.is_cooperative_matrix(a) => return None,
            ShiftLeft | ShiftRight => {
                return (a.scalar().is_integer()
                    && b.scalar().is_integer()
                    && (b.is_scalar() || a.same_shape(b)))
                .then_some((None, a));
            }
            _ => {}
        }

        let is_cooperative = |ty| types.holds(ty, Contents::COOPERATIVE);
        let scalar = self.common_scalar(a.scalar(), b.scalar())?;
        let shape = match op {
            Less | Greater | LessEqual | GreaterEqual => {
                return (a.is_scalar() && b.is_scalar()).then_some((Some(scalar), Type::BOOL));
            }
            Remainder | BitAnd | BitOr | BitXor
                if !scalar.is_integer() || types.is_cooperative_matrix(a) =>
            {
                return None;
            }
            // A cooperative type goes with its own type, or is scaled by its own scalar.
            _ if !(a.is_numeric() && b.is_numeric())
                && (is_cooperative(a) || is_cooperative(b)) =>
            {
                let (whole, other) = if is_cooperative(a) { (a, b) } else { (b, a) };
                let is_scaled = op == Multiply && other.is_scalar() && scalar == whole.scalar();
                return (a == b && (op != Multiply || types.class(a) != Some(Class::CoopMatNv))
                    || is_scaled)
                    .then_some((Some(scalar), whole));
            }
            _ if b.is_scalar() => a,
            _ if a.is_scalar() => b,
            // GLSL §5.10: a vector is a column on the right of a matrix, and a row on its left.
            Multiply if a.is_matrix() && b.is_numeric() => {
                (a.columns() == b.rows()).then(|| Type::numeric(scalar, b.columns(), a.rows()))?
            }
            Multiply if b.is_matrix() && a.is_numeric() => {
                (a.rows() == b.rows()).then(|| Type::vector(scalar, b.columns()))?
            }
            _ => a.same_shape(b).then_some(a)?,
        };
        Some((Some(scalar), shape.with_scalar(scalar)))
    }
}
