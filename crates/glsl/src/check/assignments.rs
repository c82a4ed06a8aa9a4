//! Assignments and increments (GLSL §5.8).

use super::Checker;
use crate::ir::*;
use spirant_fold::encode_float;
use spirant_syntax::Span;
use spirant_syntax::ast::{self, BinaryOp, UnaryOp};

impl Checker<'_> {
    pub(super) fn increment(&mut self, op: UnaryOp, target: ExprId, span: Span) -> ExprId {
        let ty = self.ty(target);
        let one = if ty.is_reference() {
            self.scalar(Type::INT, 1)
        } else {
            self.scalar(ty.component(), encode_float(ty.scalar(), 1.0))
        };

        let is_up = matches!(op, UnaryOp::PreIncrement | UnaryOp::PostIncrement);
        let step = if is_up { BinaryOp::Add } else { BinaryOp::Subtract };
        let gives_old = matches!(op, UnaryOp::PostIncrement | UnaryOp::PostDecrement);
        self.update(step, target, one, gives_old, span)
    }

    #[inline(never)]
    pub(super) fn assignment(
        &mut self,
        op: Option<BinaryOp>,
        target: ast::ExprId,
        value: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let place = self.expression(target);
        let operand = self.value(value);
        if place == ExprId::NONE || operand == ExprId::NONE {
            return ExprId::NONE;
        }
        if self.program[operand].precision == Precision::None {
            self.narrow_conversion(operand, place);
        }

        let from = self.ty(operand);
        if let Some(op) = op {
            if self.has_unreadable {
                self.check_mesh_read(place, self.ast[target].span);
            }
            let operand = self.widen_stored(operand, self.ty(place));
            let operator = Span::token(self.ast[value].span.start - 1);
            return self.update(op, place, operand, false, operator);
        }

        let ty = self.ty(place);
        if !self.check_writable(place, self.ast[target].span) {
            return ExprId::NONE;
        }
        self.check_whole_value(ty, "=", span);
        if ty.is_aggregate() {
            self.require_arithmetic(ty, span);
        }

        let Some(operand) = self.coerce(operand, ty, self.ast[value].span).present() else {
            return ExprId::NONE;
        };
        if from != ty && !self.program[operand].precision.is_relaxed() {
            self.narrow_conversion(operand, place);
        }

        let precision = self.program[place].precision;
        let is_nonuniform = self.program[operand].is_nonuniform;
        self.add(Expr {
            has_effects: true,
            precision,
            is_nonuniform,
            ..Expr::new(ExprKind::Assign(place, operand), ty)
        })
    }

    /// A conversion need not be more precise than what it is stored in.
    pub(super) fn narrow_conversion(&mut self, value: ExprId, target: ExprId) {
        if matches!(self.program[value].kind, ExprKind::Convert(_))
            && self.program[value].constness == Constness::Runtime
        {
            self.program[value].precision = self.program[target].precision;
        }
    }

    /// GLSL §5.8: `a op= b` is `a = a op b`, with `a` evaluated once.
    pub(super) fn update(
        &mut self,
        op: BinaryOp,
        target: ExprId,
        operand: ExprId,
        gives_old: bool,
        span: Span,
    ) -> ExprId {
        if !self.check_writable(target, span) {
            return ExprId::NONE;
        }
        let Expr { ty, precision, is_nonuniform, .. } = self.program[target];
        let current =
            self.add(Expr { precision, is_nonuniform, ..Expr::new(ExprKind::Current, ty) });
        let Some(value) = self.binary(op, current, operand, span).present() else {
            return ExprId::NONE;
        };
        if self.ty(value) != ty {
            return invalid!(
                self,
                TypeMismatch,
                span,
                "`{}=` gives `{}`, which cannot be stored in `{}`",
                op.text(),
                self.spell(self.ty(value)),
                self.spell(ty)
            );
        }

        // A converted operand brings no precision of its own.
        if matches!(self.program[operand].kind, ExprKind::Convert(_))
            || self.ty(operand).scalar() != ty.scalar()
        {
            self.program[value].precision = precision;
        }
        let kind = ExprKind::Update { target, value, gives_old };
        let is_nonuniform = self.program[value].is_nonuniform;
        self.add(Expr { has_effects: true, precision, is_nonuniform, ..Expr::new(kind, ty) })
    }
}
