//! Value numbering: finds an earlier instruction that computes the same.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use spirant_spirv::OpTraits;

use crate::ir::{Arg, Cfg, Id, Program};

/// A value that was computed, under its hash.
struct Entry {
    hash: u64,
    inst: Id,
}

/// The values that a walk down the dominator tree has met.
pub struct Numbering {
    entries: HashTable<Entry>,
}

impl Numbering {
    pub fn with_capacity(capacity: usize) -> Numbering {
        Numbering { entries: HashTable::with_capacity(capacity) }
    }

    /// An instruction that dominates `inst`, and computes the same in the same `context`. If there
    /// is none, `inst` is noted for those that follow. Its operands must have no aliases.
    pub fn find_or_add(
        &mut self,
        program: &Program,
        cfg: &Cfg,
        inst: Id,
        context: u32,
    ) -> Option<Id> {
        let row = &program[inst];
        let commutes = row.op.has(OpTraits::COMMUTATIVE);

        // `a + b` and `b + a` must have one hash.
        let swapped;
        let mut args = program.args(inst);
        if commutes
            && let &[Arg::Id(a), Arg::Id(b)] = args
            && a > b
        {
            swapped = [Arg::Id(b), Arg::Id(a)];
            args = &swapped;
        }

        // The context is compared only as a part of the hash. That is exact, since the rest of the
        // hash is the same for two that are otherwise equal.
        let hash = FxBuildHasher.hash_one((row.op, row.ty, args)) ^ u64::from(context);
        let is_same = |entry: &Entry| {
            let other = &program[entry.inst];
            let other_args = program.args(entry.inst);
            entry.hash == hash
                && (other.op, other.ty, other.decorations) == (row.op, row.ty, row.decorations)
                && (other_args == args || commutes && other_args.iter().rev().eq(args))
        };

        match self.entries.find_mut(hash, is_same) {
            Some(entry) if cfg.dominates(program[entry.inst].block, row.block) => {
                return Some(entry.inst);
            }
            // The walk never returns to the blocks that the other one dominates.
            Some(entry) => entry.inst = inst,
            None => {
                self.entries.insert_unique(hash, Entry { hash, inst }, |entry| entry.hash);
            }
        }
        None
    }
}
