//! Extended instructions, and those among them that describe a program to a debugger. Both sets
//! that have those number them alike.

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, NonSemanticShaderDebugInfo as Debug, Op};

use super::inst::{Arg, Args, ExtSet, NONE};
use super::operands::{AnyExtInst, DebugDeclare, DebugInlinedAt, DebugLine, DebugScope, OpLine};
use super::origin::Origin;
use super::program::Program;

/// No chain of inlinings is longer, but an invalid module may have a cycle.
const MAX_INLINING_CHAIN: usize = 1024;

impl Program {
    /// The set and the number of an extended instruction.
    #[inline(always)]
    pub fn extended(&self, inst: Id) -> Option<(ExtSet, u32)> {
        let set = self.imported_set(self.find(inst, AnyExtInst::SET)?)?;
        Some((set, self.get(inst, AnyExtInst::INSTRUCTION)))
    }

    /// Which instruction for a debugger this is, if any.
    #[inline]
    pub fn debug_op(&self, inst: Id) -> Option<Debug> {
        if !self.has_debug_info {
            return None;
        }
        let (set, number) = self.extended(inst)?;
        set.is_debug().then_some(Debug(number))
    }

    /// The variable of a `DebugDeclare`, or `NONE` if it names none. `None` for anything else.
    #[inline]
    pub fn declared_variable(&self, inst: Id) -> Option<Id> {
        if self.debug_op(inst) != Some(Debug::DebugDeclare) {
            return None;
        }
        Some(self.find(inst, DebugDeclare::VARIABLE).unwrap_or(NONE))
    }

    /// A new instruction of the set of `model`.
    fn add_debug(&mut self, model: Id, op: Debug, operands: &[Arg]) -> Id {
        let head = [self.get(model, AnyExtInst::SET).into(), Arg::Word(op.0)];
        let args: Args = head.iter().chain(operands).copied().collect();
        self.add_at(model, Op::ExtInst, self[model].ty, &args)
    }

    /// A `DebugValue` which says that the part of a declared variable at `indices` has a value.
    pub fn add_debug_value(&mut self, declare: Id, value: Id, indices: &[Id]) -> Id {
        let variable = self.find(declare, DebugDeclare::LOCAL_VARIABLE).unwrap_or(NONE);
        let expression = self.find(declare, DebugDeclare::EXPRESSION).unwrap_or(NONE);
        let head = [variable, value, expression];
        let operands: Args = head.iter().chain(indices).map(|&id| Arg::Id(id)).collect();
        self.add_debug(declare, Debug::DebugValue, &operands)
    }

    /// The `DebugScope` that `scope` becomes when its function is inlined at `call`.
    ///
    /// `made` is kept for one call. It maps each scope and each `DebugInlinedAt` of the callee to
    /// its copy, and `NONE` to the `DebugInlinedAt` of the call itself.
    pub fn inlined_scope(&mut self, scope: Id, call: Id, made: &mut FxHashMap<Id, Id>) -> Id {
        if scope == NONE || self.origin(call).scope == NONE {
            return NONE;
        }
        if let Some(&known) = made.get(&scope) {
            return known;
        }

        // The chain of earlier inlinings is copied, so that it can end in this one.
        let mut chain = Vec::new();
        let mut link = self.find(scope, DebugScope::INLINED_AT).unwrap_or(NONE);
        while link != NONE && !made.contains_key(&link) && chain.len() < MAX_INLINING_CHAIN {
            chain.push(link);
            link = self.find(link, DebugInlinedAt::INLINED).unwrap_or(NONE);
        }

        let mut place = made.get(&link).copied().unwrap_or_else(|| self.add_call_site(call));
        made.insert(link, place);
        for &link in chain.iter().rev() {
            // The line is an id in one set and a literal in the other, so it is copied as it is.
            let line = self.args(link).get(DebugInlinedAt::LINE.index());
            let line = line.copied().unwrap_or(Arg::Word(0));
            let caller = self.find(link, DebugInlinedAt::SCOPE).unwrap_or(NONE);
            place = self.add_inlined_at(scope, &[line, caller.into(), place.into()]);
            made.insert(link, place);
        }

        let lexical = self.find(scope, DebugScope::SCOPE).unwrap_or(NONE);
        let inlined = self.add_debug(scope, Debug::DebugScope, &[lexical.into(), place.into()]);
        self[inlined].is_global = true;
        made.insert(scope, inlined);
        inlined
    }

    /// A `DebugInlinedAt` with the line and the scope of a call.
    fn add_call_site(&mut self, call: Id) -> Id {
        let Origin { line, scope, .. } = self.origin(call);
        let number = self
            .find(line, OpLine::LINE)
            .or_else(|| self.index_value(self.find(line, DebugLine::LINE_START)?))
            .unwrap_or(0);
        let number = match self.extended(scope) {
            Some((ExtSet::ShaderDebug, _)) => self.uint_constant(number).into(),
            _ => Arg::Word(number),
        };

        // After the set, the ids of a scope are the last two operands of a `DebugInlinedAt`.
        let operands: Args =
            std::iter::once(number).chain(self.ids(scope).skip(1).map(Arg::Id)).collect();
        self.add_inlined_at(scope, &operands)
    }

    fn add_inlined_at(&mut self, model: Id, operands: &[Arg]) -> Id {
        let id = self.add_debug(model, Debug::DebugInlinedAt, operands);
        self[id].is_global = true;
        self.set_origin(id, Origin::default());
        self.globals.push(id);
        id
    }
}
