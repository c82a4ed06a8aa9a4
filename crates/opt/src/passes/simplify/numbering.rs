//! Value numbering: finds an earlier instruction that computes the same.

use std::hash::{Hash, Hasher};

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;
use spirant_spirv::OpTraits;

use crate::ir::{Arg, Cfg, Id, Program};

/// A value that was computed, under its hash.
struct Value {
    hash: u32,
    inst: Id,
}

impl Value {
    /// The table takes its buckets from the low bits, and its tags from the high ones.
    fn wide_hash(&self) -> u64 {
        u64::from(self.hash) << 32 | u64::from(self.hash)
    }
}

/// The values that a walk down the dominator tree has met.
#[derive(Default)]
pub struct Numbering {
    values: HashTable<Value>,
}

impl Numbering {
    /// Forgets all values, and makes room for so many.
    pub fn reset(&mut self, capacity: usize) {
        // Clearing takes as long as the table is large.
        if self.values.capacity() > super::MOST_SLACK * capacity {
            self.values = HashTable::new();
        }
        self.values.clear();
        self.values.reserve(capacity, Value::wide_hash);
    }

    /// An instruction that dominates `inst`, and computes the same in the same `context`. If there
    /// is none, `inst` is noted for those that follow. Its operands must have no aliases.
    #[inline]
    pub fn find_or_add(
        &mut self,
        program: &Program,
        cfg: &Cfg,
        inst: Id,
        context: u32,
    ) -> Option<Id> {
        let row = &program[inst];
        let args = program.args(inst);
        let mut hasher = FxHasher::default();
        (row.op, row.ty).hash(&mut hasher);
        match *args {
            // `a + b` and `b + a` must have one hash.
            [a, b] => {
                let [a, b] = [a, b].map(u32::from);
                (a.min(b), a.max(b)).hash(&mut hasher);
            }
            _ => Arg::hash_slice(args, &mut hasher),
        }

        // The context is compared only as a part of the hash. That is exact, since the rest of the
        // hash is the same for two that are otherwise equal.
        let new = Value { hash: hasher.finish() as u32 ^ context, inst };
        let is_same =
            |known: &Value| known.hash == new.hash && are_alike(program, known.inst, inst);
        match self.values.entry(new.wide_hash(), is_same, Value::wide_hash) {
            Entry::Occupied(entry) => {
                let known = entry.into_mut();
                if cfg.dominates(program[known.inst].block, row.block) {
                    return Some(known.inst);
                }
                // The walk never returns to the blocks that the other one dominates.
                known.inst = inst;
            }
            Entry::Vacant(entry) => {
                entry.insert(new);
            }
        }
        None
    }
}

fn are_alike(program: &Program, a: Id, b: Id) -> bool {
    let head = |inst: Id| (program[inst].op, program[inst].ty, program[inst].decorations);
    let is_swapped = || {
        program[a].op.has(OpTraits::COMMUTATIVE) && program.args(a).iter().rev().eq(program.args(b))
    };
    head(a) == head(b) && (program.args(a) == program.args(b) || is_swapped())
}
