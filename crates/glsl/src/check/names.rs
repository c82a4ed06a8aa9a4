//! What a name stands for in an expression.

use spirant_syntax::ast::Name;
use spirant_syntax::{Span, Symbol};

use super::Checker;
use super::scope::Binding;
use super::suggestions::Wanted;
use crate::builtins::{Feature, Meaning};
use crate::ir::*;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn name(&mut self, symbol: Symbol, span: Span) -> ExprId {
        match self.scopes.get(symbol) {
            Some(Binding::Variable(id)) if self.program.notes.is_none() => self.use_variable(id),
            _ => self.any_name(Name { symbol, span }),
        }
    }

    /// Kept out of line, since nearly every name is a variable of which nothing is noted.
    #[inline(never)]
    fn any_name(&mut self, name: Name) -> ExprId {
        let binding = self.scopes.get(name.symbol).or_else(|| self.used_built_in(name));
        if self.places_expressions
            && let Some(binding) = binding
        {
            self.note_binding(name, binding);
        }

        match binding {
            Some(Binding::Variable(id)) => self.use_variable(id),
            Some(Binding::Member(id, index)) => {
                let block = self.use_variable(id);
                self.select_member(block, index)
            }
            Some(Binding::Poison) => ExprId::NONE,
            // GL_NV_cooperative_matrix2 passes functions as arguments.
            Some(Binding::Function) if self.has(Feature::MatrixUseConversion) => {
                self.function_value(name)
            }
            Some(_) => {
                error!(
                    self,
                    WrongKindOfName,
                    name.span,
                    "`{}` is not a variable",
                    self.text(name.symbol)
                );
                self.suggest_instance(name.symbol);
                ExprId::NONE
            }
            None => {
                let Some(constant) = self.built_in_constant(name) else {
                    return self.unknown_name(name);
                };
                self.note_use(name, Referent::BuiltInConstant(name.symbol), self.ty(constant));
                constant
            }
        }
    }

    #[cold]
    fn unknown_name(&mut self, name: Name) -> ExprId {
        self.note_cursor(name, None);
        let rows = self.predefined(name.symbol);
        if rows.iter().any(|row| {
            !matches!(row.meaning, Meaning::Reserved | Meaning::Member(_)) && self.allows(row.gate)
        }) {
            return invalid!(
                self,
                WrongKindOfName,
                name.span,
                "`{}` is not a variable",
                self.text(name.symbol)
            );
        }
        self.unknown_use(name, Wanted::Value);
        ExprId::NONE
    }

    fn function_value(&mut self, name: Name) -> ExprId {
        match self.linkage.functions.latest(name.symbol) {
            Some(id) if self.program[id].overload.is_none() => {
                self.program.calls.push((id, name.span));
                self.add(Expr::new(ExprKind::Function(id), Type::simple(Simple::Function)))
            }
            _ => invalid!(
                self,
                Argument,
                name.span,
                "a function that is passed as an argument cannot be overloaded"
            ),
        }
    }

    #[inline]
    pub(super) fn use_variable(&mut self, id: VarId) -> ExprId {
        let next = ExprId(self.program.exprs.len() as u32);
        let variable = &mut self.program[id];
        if !std::mem::replace(&mut variable.is_used, true) {
            variable.first_use = next;
        }

        let Variable { ty, value, ref qualifiers, .. } = *variable;
        if ty.is_error() {
            return ExprId::NONE;
        }

        let precision = qualifiers.precision;
        let is_nonuniform = qualifiers.flags.has(Flags::NONUNIFORM);
        // The name of a constant stands for its value.
        match value.filter(|_| qualifiers.storage == Storage::Const) {
            Some(value) => value,
            None => {
                self.add(Expr { precision, is_nonuniform, ..Expr::new(ExprKind::Variable(id), ty) })
            }
        }
    }
}
