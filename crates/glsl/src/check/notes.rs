//! Takes the [`Notes`] from which an editor's tables are made. A build has none, and takes none.

use spirant_syntax::ast::{self, Name};

use super::Checker;
use super::scope::Binding;
use crate::builtins::Meaning;
use crate::ir::*;

impl Checker<'_> {
    #[inline]
    pub(super) fn note_declaration(&mut self, name: Name, referent: Referent, ty: Type) {
        if let Some(notes) = &mut self.program.notes {
            notes.names.push(NameNote { name, referent, ty, is_declaration: true });
        }
    }

    #[inline]
    pub(super) fn note_use(&mut self, name: Name, referent: Referent, ty: Type) {
        if let Some(notes) = &mut self.program.notes {
            notes.names.push(NameNote { name, referent, ty, is_declaration: false });
        }
    }

    #[cold]
    pub(super) fn note_binding(&mut self, name: Name, binding: Binding) {
        match binding {
            Binding::Variable(id) => {
                self.note_use(name, Referent::Variable(id), self.program[id].ty)
            }
            Binding::Member(id, index) => {
                let Some(block) = self.program.block_of(&self.program[id]) else { return };
                let ty = self.program.types[block].members[index as usize].ty;
                self.note_use(name, Referent::Member(block, name.symbol), ty);
            }
            Binding::Function => self.note_callee(name),
            Binding::Type(ty) => self.note_use(name, Referent::Type(ty), ty),
            Binding::BlockName | Binding::Poison => {}
        }
    }

    /// For a call that has an error. No overload has been chosen, so the latest stands for all.
    #[cold]
    pub(super) fn note_callee(&mut self, name: Name) {
        let is_function = |meaning| matches!(meaning, Meaning::Function(_));
        if let Some(&id) = self.linkage.overloads.get(&name.symbol) {
            self.note_use(name, Referent::Function(id), self.program[id].result);
        } else if self.predefined(name.symbol).iter().any(|row| is_function(row.meaning)) {
            self.note_use(name, Referent::BuiltInFunction(name.symbol, Type::ERROR), Type::ERROR);
        }
    }

    pub(super) fn note_expression(&mut self, written: ast::ExprId, checked: ExprId) {
        let ty = self.ty(checked);
        if let Some(notes) = &mut self.program.notes {
            notes.expressions.push((self.ast[written].span, ty));
        }
    }
}
