//! The extended instructions that describe a program to a debugger. Both sets that have them number
//! them alike.

use rustc_hash::FxHashMap;
use spirant_spirv::{NonSemanticShaderDebugInfo as Debug, Op};

use super::{Arg, Args, ExtSet, Id, NONE, Program};

impl Program {
    #[inline]
    pub fn debug_op(&self, inst: Id) -> Option<Debug> {
        match self.extended(inst)? {
            (ExtSet::ShaderDebug | ExtSet::OpenClDebug, number) => Some(Debug(number)),
            _ => None,
        }
    }

    /// The variable of a `DebugDeclare`, or the value of a `DebugValue`.
    pub fn debugged_value(&self, inst: Id) -> Id {
        self.id(inst, 3)
    }

    /// A new instruction of the set of `model`.
    pub fn add_debug(&mut self, model: Id, op: Debug, operands: &[Arg]) -> Id {
        let args: Args =
            [self.id(model, 0).into(), Arg::Word(op.0)].iter().chain(operands).copied().collect();
        self.add_at(model, Op::ExtInst, self[model].ty, &args)
    }

    /// A `DebugValue` which says that the part of a declared variable at `indices` has a value.
    pub fn add_debug_value(&mut self, declare: Id, value: Id, indices: &[Id]) -> Id {
        let start = [self.id(declare, 2), value, self.id(declare, 4)];
        let operands: Args = start.iter().chain(indices).map(|&id| Arg::Id(id)).collect();
        self.add_debug(declare, Debug::DebugValue, &operands)
    }

    /// The `DebugScope` that `scope` becomes when its function is inlined at `call`. `made` is kept
    /// for one call.
    pub fn inlined_scope(&mut self, scope: Id, call: Id, made: &mut FxHashMap<Id, Id>) -> Id {
        if scope == NONE || self[call].scope == NONE {
            return NONE;
        }
        if let Some(&known) = made.get(&scope) {
            return known;
        }

        // The chain of earlier inlinings is copied, so that it can end in this one.
        let mut chain = Vec::new();
        let mut link = self.id(scope, 3);
        while link != NONE && !made.contains_key(&link) && chain.len() < 1024 {
            chain.push(link);
            link = self.id(link, 4);
        }

        let mut place = made.get(&link).copied().unwrap_or_else(|| self.add_call_site(call));
        made.insert(link, place);
        for &link in chain.iter().rev() {
            let line = self.args(link).get(2).copied().unwrap_or(Arg::Word(0));
            place = self.add_inlined_at(scope, &[line, self.id(link, 3).into(), place.into()]);
            made.insert(link, place);
        }

        let inlined =
            self.add_debug(scope, Debug::DebugScope, &[self.id(scope, 2).into(), place.into()]);
        self[inlined].is_global = true;
        made.insert(scope, inlined);
        inlined
    }

    fn add_call_site(&mut self, call: Id) -> Id {
        let line = self[call].line;
        let scope = self[call].scope;
        let number = match self[line].op {
            Op::Line => self.word(line, 1),
            _ => self.index_value(self.id(line, 3)).unwrap_or(0),
        };
        let number = match self.extended(scope) {
            Some((ExtSet::ShaderDebug, _)) => self.uint_constant(number).into(),
            _ => Arg::Word(number),
        };
        let operands: Args =
            std::iter::once(number).chain(self.ids(scope).skip(1).map(Arg::Id)).collect();
        self.add_inlined_at(scope, &operands)
    }

    fn add_inlined_at(&mut self, model: Id, operands: &[Arg]) -> Id {
        let id = self.add_debug(model, Debug::DebugInlinedAt, operands);
        self[id].is_global = true;
        self[id].line = NONE;
        self[id].scope = NONE;
        self.globals.push(id);
        id
    }
}
