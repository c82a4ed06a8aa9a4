//! `switch` and its labels (GLSL §6.2).

use super::Checker;
use crate::builtins::{AttributePlace, Feature};
use crate::ir::*;
use crate::limits::MAX_CASES;
use rustc_hash::FxHashSet;
use spirant_syntax::ast::{self, StmtKind};
use spirant_syntax::{Code, Span};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn switch(
        &mut self,
        attributes: ast::List<ast::Attribute>,
        selector: ast::ExprId,
        body: ast::List<ast::StmtId>,
        span: Span,
    ) {
        self.require(Feature::Switch, span.first_token());
        let control = self.control(attributes, AttributePlace::Selection).mask;
        let mut value = self.value(selector);
        if !self.ty(value).is_integer_scalar() && value != ExprId::NONE {
            value = invalid!(
                self,
                TypeMismatch,
                self.ast[selector].span,
                "a `switch` needs an integer, not `{}`",
                self.spell(self.ty(value))
            );
        }

        // This entry is replaced once the labels are known.
        let start = self.program.statements.len();
        self.emit(Statement::EndSwitch);
        self.scopes.enter();
        self.body.switches += 1;
        self.body.flow += 1;
        let mut labels = Vec::new();
        let mut seen = FxHashSet::default();
        let mut open_label = None;

        for &id in &self.ast[body] {
            let ast::Stmt { kind, span } = self.ast[id];
            let label = match kind {
                StmtKind::Case(label) => self.case_label(label, self.ty(value)),
                StmtKind::Default => Some(ExprId::NONE),
                _ => {
                    if self.program.statements.len() == start + 1 {
                        error!(
                            self,
                            ControlFlow,
                            span,
                            "a `switch` cannot have a statement before its first label"
                        );
                        self.emit(Statement::Case { count: 0 });
                    }
                    open_label = None;
                    self.statement(id);
                    continue;
                }
            };

            // GLSL §6.2: no two labels are equal, and there is one `default` at most.
            if label.is_some_and(|label| !seen.insert(self.program.integer(label))) {
                error!(self, ControlFlow, span, "this `switch` already has this label");
            } else if labels.len() == MAX_CASES {
                error!(
                    self,
                    Limit, span, "a `switch` has more labels than the limit of {MAX_CASES}"
                );
            }
            labels.push(label.unwrap_or(ExprId::NONE));
            // Labels in a row share one case.
            match (open_label.replace(span), self.program.statements.last_mut()) {
                (Some(_), Some(Statement::Case { count })) => *count += 1,
                _ => self.emit(Statement::Case { count: 1 }),
            }
        }

        // As in glslang, a few versions let a switch end in a label.
        let version = self.dialect.version;
        let may_end_in_label = if version.is_es() {
            version.number == 310
        } else {
            (440..460).contains(&version.number)
        };
        if open_label.is_some() && !may_end_in_label {
            self.report_mildly(
                Code::ControlFlow,
                span,
                "the last label of a `switch` needs a statement after it".into(),
            );
        }

        self.body.switches -= 1;
        self.body.flow -= 1;
        self.scopes.leave();
        self.program.statements[start] =
            Statement::Switch { selector: value, control, labels: self.list(&labels) };
        self.emit(Statement::EndSwitch);
    }

    /// A label as a constant of the selector's type.
    pub(super) fn case_label(&mut self, id: ast::ExprId, selector: Type) -> Option<ExprId> {
        let label = self.wanting_constant(true, |this| this.value(id)).present()?;
        let span = self.ast[id].span;
        let ty = self.ty(label);
        if !ty.is_integer_scalar() || !self.program[label].is_constant() {
            return invalid!(self, Constant, span, "a `case` label must be a constant integer");
        }
        if selector.is_error() {
            return Some(label);
        }

        if self.is_es()
            && ty != selector
            && !self.has(Feature::IntToUint)
            && !self.has(Feature::ExplicitTypes)
        {
            error!(
                self,
                TypeMismatch,
                span,
                "the label is `{}` and the selector `{}`",
                self.spell(ty),
                self.spell(selector)
            );
        }

        // A type that can only be stored has no constants.
        let label = self.convert(label, selector);
        if !self.program[label].is_constant() {
            return invalid!(
                self,
                Unavailable,
                span,
                "a `switch` on `{}` needs arithmetic in that type",
                self.spell(selector)
            );
        }
        Some(label)
    }
}
