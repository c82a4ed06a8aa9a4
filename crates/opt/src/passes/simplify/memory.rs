//! Forwards stores and loads to later loads, and drops a store that the next one overwrites.
//!
//! Each kind of memory has a version, which changes when anything may write to it. The invocation's
//! own memory keeps its versions along an edge that is a block's only way in. What other
//! invocations can write is read again after every branch: shaders that count on running in
//! lockstep have no barrier there.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use crate::ir::operands::{OpLoad, OpStore};
use crate::ir::{Block, Cfg, Id, Memory, NONE, NoteFlags, Notes, Program};

/// The kinds of [`Memory`] that can be written and tracked.
const KINDS: usize = Memory::ReadOnly as usize;

/// The first kinds, which no other invocation writes.
const OWN_KINDS: usize = Memory::Output as usize;

/// A pointer, in one version of its memory.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    pointer: Id,
    version: u32,
    /// Those of the load that read it. A store has none.
    decorations: Notes,
}

/// What a pointer holds, and the block that learned it.
#[derive(Clone, Copy)]
struct Held {
    value: Id,
    block: u32,
}

#[derive(Default)]
pub struct MemoryState {
    /// The present version of each kind of memory.
    versions: [u32; KINDS],
    /// The versions at the end of each block that has been left.
    at_exit: Vec<Option<[u32; KINDS]>>,
    last_version: u32,
    stretch: u32,
    known: FxHashMap<Key, Held>,
    /// The last store to each kind of memory, if it is in this block and nothing has read that
    /// memory since.
    unread: [Id; KINDS],
    /// Whether a store was overwritten in the present block, and in any that has been left.
    has_dead_stores: bool,
    has_dropped_stores: bool,
}

impl MemoryState {
    /// Starts a function with so many blocks, and perhaps so many accesses.
    pub fn reset(&mut self, blocks: usize, accesses: usize) {
        // Clearing takes as long as the table is large.
        if self.known.capacity() > super::MOST_SLACK * accesses {
            self.known = FxHashMap::default();
        }
        self.known.clear();
        self.known.reserve(accesses);
        self.at_exit.clear();
        self.at_exit.resize(blocks, None);
        self.last_version = 0;
        self.has_dropped_stores = false;
    }

    /// Without those stores, another walk may know more of what memory holds.
    pub fn has_dropped_stores(&self) -> bool {
        self.has_dropped_stores
    }

    /// A number for the present stretch of one block in which nothing has side effects.
    pub fn stretch(&self) -> u32 {
        self.stretch
    }

    /// Starts a block. `only_pred` is its one way in, if it has just one.
    pub fn enter(&mut self, only_pred: Option<u32>) {
        self.clobber();
        if let Some(versions) = only_pred.and_then(|pred| self.at_exit[pred as usize]) {
            self.versions[..OWN_KINDS].copy_from_slice(&versions[..OWN_KINDS]);
        }
    }

    /// Ends a block, and drops the stores in it that were overwritten.
    pub fn leave(&mut self, position: u32, program: &Program, block: &mut Block) {
        self.at_exit[position as usize] = Some(self.versions);
        if std::mem::take(&mut self.has_dead_stores) {
            block.insts.retain(|&inst| program[inst].op != Op::Nop);
            self.has_dropped_stores = true;
        }
    }

    /// Notes that any memory may have been read and written.
    pub fn clobber(&mut self) {
        self.last_version += 1;
        self.versions = [self.last_version; KINDS];
        self.stretch = self.last_version;
        self.unread = [NONE; KINDS];
    }

    /// The value of a load, if it is known.
    pub fn load(&mut self, program: &Program, cfg: &Cfg, load: Id) -> Option<Id> {
        let memory = program.accessed_memory(load);
        if memory == Memory::Shared {
            self.clobber();
            return None;
        }

        // Read-only memory has no versions.
        let version = self.versions.get(memory as usize).copied().unwrap_or(0);
        let pointer = program.get(load, OpLoad::POINTER);
        let key = Key { pointer, version, decorations: program[load].decorations };
        let block = program[load].block;
        let usable = |key: Key| {
            let held = self.known.get(&key)?;
            let fits =
                cfg.dominates(held.block, block) && program[held.value].ty == program[load].ty;
            fits.then_some(held.value)
        };

        // A load with nothing but hints can also take a value that has none.
        let mut value = usable(key);
        let has_only_hints =
            key.decorations != Notes::default() && !program.has(load, NoteFlags::SEMANTIC);
        if value.is_none() && has_only_hints {
            value = usable(Key { decorations: Notes::default(), ..key });
        }

        if value.is_none() {
            self.known.insert(key, Held { value: load, block });
            if let Some(store) = self.unread.get_mut(memory as usize) {
                *store = NONE;
            }
        }
        value
    }

    /// Notes a store, and gives whether it is needed.
    pub fn store(&mut self, program: &mut Program, store: Id) -> bool {
        let pointer = program.get(store, OpStore::POINTER);
        let value = program.get(store, OpStore::OBJECT);
        let memory = program.accessed_memory(store);
        let kind = memory as usize;
        if kind >= KINDS {
            self.clobber();
            return true;
        }

        // In the invocation's own memory, nothing can tell whether such a store took place.
        let key = Key { pointer, version: self.versions[kind], decorations: Notes::default() };
        if kind < OWN_KINDS {
            let is_there = self.known.get(&key).is_some_and(|held| held.value == value);
            if is_there || program[value].op == Op::Undef {
                return false;
            }
        }

        let earlier = std::mem::replace(&mut self.unread[kind], store);
        // Through an untyped pointer, a narrower value overwrites only a part.
        if program.find(earlier, OpStore::POINTER) == Some(pointer)
            && program[program.get(earlier, OpStore::OBJECT)].ty == program[value].ty
        {
            // The block is being walked, so the store stays in its list until `leave`.
            program.rewrite(earlier, Op::Nop, &[]);
            self.has_dead_stores = true;
        }

        self.last_version += 1;
        self.versions[kind] = self.last_version;
        // A conversion with a rounding mode may be used by stores alone.
        if !program.has(value, NoteFlags::SEMANTIC) {
            let held = Held { value, block: program[store].block };
            self.known.insert(Key { version: self.last_version, ..key }, held);
        }
        true
    }
}
