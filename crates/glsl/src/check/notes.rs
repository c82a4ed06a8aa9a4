//! Takes the [`Notes`] from which an editor's tables are made. A build has none, and takes none.

use spirant_syntax::Symbol;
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
        if let Some((referent, ty)) = self.referent_of(name.symbol, binding) {
            self.note_use(name, referent, ty);
        }
    }

    /// What a name is bound to, with its type. The latest overload of a function stands for all.
    fn referent_of(&self, symbol: Symbol, binding: Binding) -> Option<(Referent, Type)> {
        Some(match binding {
            Binding::SubroutineType(id) => (Referent::Function(id), self.program[id].result),
            Binding::Variable(id) | Binding::SubroutineUniform(id, _) => {
                (Referent::Variable(id), self.program[id].ty)
            }
            Binding::Member(id, index) => {
                let block = self.program.block_of(&self.program[id])?;
                let member = self.program.types[block].members.get(index as usize)?;
                (Referent::Member(block, symbol), member.ty)
            }
            Binding::Function => {
                let id = self.linkage.functions.latest(symbol)?;
                (Referent::Function(id), self.program[id].result)
            }
            Binding::Type(ty) => (Referent::Type(ty), ty),
            Binding::BlockName | Binding::Poison => return None,
        })
    }

    /// If a name is the [`CURSOR`], notes what could stand in its place. `owner` is the type of the
    /// value that it is a member of.
    #[cold]
    pub(super) fn note_cursor(&mut self, name: Name, owner: Option<Type>) {
        let is_first = self.program.notes.as_ref().is_some_and(|notes| notes.cursor.is_none());
        if !is_first || self.text(name.symbol) != CURSOR {
            return;
        }

        let declared = |(symbol, binding)| {
            let (referent, ty) = self.referent_of(symbol, binding)?;
            let name = Name { symbol, ..name };
            Some(NameNote { name, referent, ty, is_declaration: false })
        };
        let in_scope = || Cursor::Name(self.scopes.visible().filter_map(declared).collect());
        let cursor = owner.map_or_else(in_scope, Cursor::Member);
        if let Some(notes) = &mut self.program.notes {
            notes.cursor = Some(cursor);
            notes.dialect = Some(self.dialect);
        }
    }

    /// For a call that has an error. No overload has been chosen, so the latest stands for all.
    #[cold]
    pub(super) fn note_callee(&mut self, name: Name) {
        let is_function = |meaning| matches!(meaning, Meaning::Function(_));
        if let Some((referent, ty)) = self.referent_of(name.symbol, Binding::Function) {
            self.note_use(name, referent, ty);
        } else if self.predefined(name.symbol).iter().any(|row| is_function(row.meaning)) {
            self.note_use(name, Referent::BuiltInFunction(name.symbol, Type::ERROR), Type::ERROR);
        }
    }

    pub(super) fn note_expression(&mut self, written: ast::ExprId, checked: ExprId) {
        if let Some(notes) = &mut self.program.notes {
            let ty = self.program.exprs[checked.0 as usize].ty;
            notes.expressions.push((self.ast[written].span, ty));
        }
    }
}
