//! `,` and `?:`, and the dispatch over every other kind of expression.

use smallvec::SmallVec;
use spirant_syntax::Span;
use spirant_syntax::ast::{self};

use super::Checker;
use crate::DebugInfo;
use crate::builtins::Feature;
use crate::gather::Gather;
use crate::ir::*;

pub type Exprs = SmallVec<[ExprId; 16]>;

impl Checker<'_> {
    /// An expression whose value is read.
    #[inline]
    pub(super) fn value(&mut self, id: ast::ExprId) -> ExprId {
        let expr = self.expression(id);
        if self.has_unreadable {
            self.check_readable(expr, self.ast[id].span);
        }
        expr
    }

    /// Checks something with everything folded that can be, even what is otherwise left to the
    /// device.
    pub(super) fn wanting_constant<T>(
        &mut self,
        is_wanted: bool,
        check: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.wants_constant, is_wanted);
        let result = check(self);
        self.wants_constant = outer;
        result
    }

    #[inline]
    pub(super) fn expression(&mut self, id: ast::ExprId) -> ExprId {
        if self.places_expressions { self.placed_expression(id) } else { self.any_expression(id) }
    }

    /// Also records the span of what the expression adds to the program.
    #[inline(never)]
    fn placed_expression(&mut self, id: ast::ExprId) -> ExprId {
        if !self.options.needs_expression_spans() {
            let expr = self.any_expression(id);
            self.note_expression(id, expr);
            return expr;
        }

        self.place_new_expressions(Span::NONE);
        let expr = self.any_expression(id);
        self.note_expression(id, expr);

        // For a debugger, an operation happens once its last operand is known.
        let span = match self.ast[id] {
            ast::Expr { span, .. } if self.options.debug_info == DebugInfo::None => span,
            ast::Expr { kind: ast::ExprKind::Assign { target, .. }, .. } => {
                self.ast[target].span.last_token()
            }
            ast::Expr { span, .. } => span.last_token(),
        };
        self.place_new_expressions(span);
        expr
    }

    /// There is mostly one or none, for which `resize` is slow.
    #[inline]
    fn place_new_expressions(&mut self, span: Span) {
        while self.program.expression_spans.len() < self.program.exprs.len() {
            self.program.expression_spans.push(span);
        }
    }

    #[inline(never)]
    fn any_expression(&mut self, id: ast::ExprId) -> ExprId {
        use ast::ExprKind as Syntax;
        let ast::Expr { ref kind, span } = self.ast[id];
        match *kind {
            Syntax::Name(symbol) => self.name(symbol, span),
            Syntax::Int { value, suffix, decimal } => {
                self.integer_literal(value, suffix, decimal, span)
            }
            Syntax::Float { value, single, suffix } => {
                self.float_literal(value, single, suffix, span)
            }
            Syntax::Unary { op, operand } => self.unary(op, operand, span),
            Syntax::Binary { .. } => self.binary_chain(id),
            Syntax::Assign { op, target, value } => self.assignment(op, target, value, span),
            Syntax::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise, span)
            }
            Syntax::Sequence(items) => self.sequence(items),
            Syntax::Index { base, index } => self.index(base, index),
            Syntax::Field { base, name } => self.field(base, name),
            Syntax::Method { base, name } => self.method(base, name),
            Syntax::Call { callee, arguments } => self.call(callee, arguments, span),
            Syntax::Error => ExprId::NONE,
            _ => self.rare_expression(kind, span),
        }
    }

    /// Kept out of line, so that each level of a deep expression takes little stack.
    #[inline(never)]
    fn rare_expression(&mut self, kind: &ast::ExprKind, span: Span) -> ExprId {
        match *kind {
            ast::ExprKind::Bool(value) => self.scalar(Type::BOOL, value.into()),
            ast::ExprKind::String(_) if !self.require(Feature::Strings, span) => ExprId::NONE,
            ast::ExprKind::String(text) => {
                self.add(Expr::new(ExprKind::String(text), Type::simple(Simple::String)))
            }
            ast::ExprKind::Cast { ty, operand } => {
                let ty = self.type_specifier(ty);
                let operand = self.value(operand);
                if !self.require(Feature::Cast, span) {
                    self.help_if(
                        (!ty.is_error()).then(|| {
                            format!("convert with a constructor: `{}(…)`", self.spell(ty))
                        }),
                    );
                    ExprId::NONE
                } else if ty.is_error() {
                    ExprId::NONE
                } else if ty.is_numeric() || ty.is_reference() {
                    self.construct(ty, &[operand], span)
                } else {
                    invalid!(
                        self,
                        Constructor,
                        span,
                        "a cast is to a scalar, vector, matrix or buffer reference, not `{}`",
                        self.spell(ty)
                    )
                }
            }
            _ => invalid!(
                self,
                WrongKindOfName,
                span,
                "expected a value, not a type or an initializer list"
            ),
        }
    }

    /// GLSL §5.9: `a, b` has the value of `b`. Only in the first versions can it be a constant.
    #[inline(never)]
    fn sequence(&mut self, items: ast::List<ast::ExprId>) -> ExprId {
        let parts: Exprs = self.ast[items].iter().map(|&item| self.value(item)).gather();
        let Some(&last) = parts.last().filter(|_| !parts.contains(&ExprId::NONE)) else {
            return ExprId::NONE;
        };
        if self.generates_code()
            && self.program.types.holds(self.ty(last), Contents::OPAQUE | Contents::UNSIZED)
        {
            return invalid!(
                self,
                Operands,
                self.ast[self.ast[items][0]].span,
                "`,` cannot give `{}`, which cannot be copied",
                self.spell(self.ty(last))
            );
        }

        let is_early = !self.dialect.version.at_least(120, 300);
        if is_early && parts.iter().all(|&part| self.program[part].is_constant()) {
            return last;
        }

        let list = self.list(&parts);
        let expr = self.derived(ExprKind::Sequence(list), self.ty(last), &parts);
        self.add(Expr {
            constness: Constness::Runtime,
            precision: self.program[last].precision,
            ..expr
        })
    }

    /// GLSL §5.9: the two results of `?:` convert to one type.
    #[inline(never)]
    fn conditional(
        &mut self,
        condition: ast::ExprId,
        then: ast::ExprId,
        otherwise: ast::ExprId,
        span: Span,
    ) -> ExprId {
        let condition = self.condition(condition);
        self.body.flow += 1;
        let [a, b] = [self.value(then), self.value(otherwise)];
        self.body.flow -= 1;
        if [condition, a, b].contains(&ExprId::NONE) {
            return ExprId::NONE;
        }

        let Some(ty) = self.common_type(self.ty(a), self.ty(b)) else {
            return invalid!(
                self,
                TypeMismatch,
                span,
                "the two results of `?:` are `{}` and `{}`",
                self.spell(self.ty(a)),
                self.spell(self.ty(b))
            );
        };
        self.check_whole_value(ty, "?:", span);
        self.require_arithmetic(ty, span);

        let [a, b] = [a, b].map(|result| self.convert(result, ty));
        if ty.is_reference() && self.program[condition].is_constant() {
            return self.rvalue(if self.program.integer(condition) == Some(0) { b } else { a });
        }

        let mut expr = self.derived(ExprKind::Conditional(condition, a, b), ty, &[condition, a, b]);
        if let Some(holds) = self.program.integer(condition) {
            expr.value = self.program[if holds != 0 { a } else { b }].value;
        }
        self.settle(expr, ty.is_scalar() || ty.is_vector())
    }

    /// Checks a type that an operator copies or compares as a whole.
    #[inline]
    pub(super) fn check_whole_value(&mut self, ty: Type, operator: &str, span: Span) {
        if !ty.is_numeric() {
            self.check_copied(ty, operator, span);
        }
    }

    #[inline(never)]
    fn check_copied(&mut self, ty: Type, operator: &str, span: Span) {
        let contents = self.program.types.contents(ty);
        if contents.has(Contents::ARRAY) {
            self.require(Feature::ArrayObjects, span);
        }
        if !self.can_copy(ty) {
            error!(self, Operands, span, "`{operator}` cannot be used on `{}`", self.spell(ty));
        }
    }

    /// GLSL §4.1.7 and §5.7: what is opaque, a block or without a size is no value.
    pub(super) fn can_copy(&self, ty: Type) -> bool {
        let contents = self.program.types.contents(ty);
        let is_block = self.program.types.as_block(ty).is_some();
        let is_text = matches!(ty.kind(), Kind::Simple(Simple::String | Simple::Function));
        let is_opaque = contents.has(Contents::OPAQUE) && !self.is_bindless(ty);
        !(is_opaque || contents.has(Contents::UNSIZED) || is_block || is_text)
    }
}
