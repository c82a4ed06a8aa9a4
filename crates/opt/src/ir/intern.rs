//! Keeps one instruction for each constant and each simple type, so that equal ones have equal ids.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use spirant_spirv::{Id, Op};

use super::inst::{Arg, NONE, Notes};
use super::program::Program;

/// Room for the constants and types that passes add.
const SPARE_GLOBALS: usize = 16;

impl Program {
    /// The global with these operands, which is declared if need be. Ids must have no aliases.
    pub fn intern(&mut self, op: Op, ty: Id, args: &[Arg]) -> Id {
        if let Some(known) =
            self.find_interned(FxBuildHasher.hash_one((op, ty, args)), op, ty, args)
        {
            return known;
        }
        let id = self.add_global(op, ty, args);
        self.register(id, false);
        id
    }

    /// A new instruction at the end of the globals.
    pub fn add_global(&mut self, op: Op, ty: Id, args: &[Arg]) -> Id {
        let id = self.add(op, ty, args);
        self[id].is_global = true;
        self.globals.push(id);
        id
    }

    /// Forgets the globals that have been removed, which `is_kept` turns down.
    pub fn forget_globals(&mut self, is_kept: impl Fn(Id) -> bool) {
        self.interned.retain(|&mut (_, id)| is_kept(id));
    }

    /// Registers every global anew, after some were changed.
    pub fn reindex_globals(&mut self) {
        self.rewrite_globals(|_, _| {});
    }

    /// Lets `rewrite` change each global in order, and registers the result. A constant that then
    /// equals an earlier one is replaced by that.
    pub fn rewrite_globals(&mut self, mut rewrite: impl FnMut(&mut Program, Id)) {
        self.interned.clear();
        self.interned.reserve(self.globals.len() + SPARE_GLOBALS, |&(hash, _)| hash);

        // A type other than an aggregate or a pointer may not be declared twice (SPIR-V 2.8). So
        // two that differ only in which of two equal constants they use must keep those apart.
        let must_stay_unique = |&&ty: &&Id| {
            self[ty].ty == NONE && !matches!(self[ty].op, Op::TypeArray | Op::TypeStruct)
        };
        let operands = self.globals.iter().filter(must_stay_unique).flat_map(|&ty| self.ids(ty));
        let pinned: FxHashSet<Id> = operands.filter(|&id| self[id].ty != NONE).collect();

        let room = Vec::with_capacity(self.globals.len() + SPARE_GLOBALS);
        for id in std::mem::replace(&mut self.globals, room) {
            rewrite(self, id);
            self.register(id, pinned.contains(&id));
            if !self.is_replaced(id) {
                self.globals.push(id);
            }
        }
    }

    fn find_interned(&self, hash: u64, op: Op, ty: Id, args: &[Arg]) -> Option<Id> {
        let is_same =
            |&(_, id): &(u64, Id)| self[id].op == op && self[id].ty == ty && self.args(id) == args;
        self.interned.find(hash, is_same).map(|&(_, id)| id)
    }

    /// Makes a global known. If it is a constant that another one equals, it is replaced by that
    /// unless `is_pinned`.
    fn register(&mut self, id: Id, is_pinned: bool) {
        self.resolve_args(id);
        if self[id].ty == NONE {
            self.learn_type(id);
        }

        let op = self[id].op;
        let is_value = self.is_constant(id) || op == Op::Undef;
        let is_undecorated = self[id].decorations == Notes::default();
        let can_be_shared = match op {
            // A second declaration of these is invalid, so the first serves whatever its
            // decorations.
            Op::TypeVoid | Op::TypeBool | Op::TypeInt | Op::TypeFloat => true,
            Op::TypeVector | Op::TypeMatrix | Op::TypeFunction => true,
            Op::TypeSampler | Op::TypeSampledImage => true,
            Op::TypePointer | Op::TypeArray | Op::TypeRuntimeArray => is_undecorated,
            _ => is_value && is_undecorated,
        };
        if !can_be_shared {
            return;
        }

        let hash = FxBuildHasher.hash_one((op, self[id].ty, self.args(id)));
        match self.find_interned(hash, op, self[id].ty, self.args(id)) {
            Some(first) if is_value && !is_pinned => self.replace(id, first),
            Some(_) => {}
            None => {
                self.interned.insert_unique(hash, (hash, id), |&(hash, _)| hash);
            }
        }
    }
}
