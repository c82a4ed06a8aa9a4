//! Forwards stores and loads to later loads, and drops a store that the next one overwrites.
//!
//! Each kind of memory has a version, which changes when anything may write to it. The invocation's
//! own memory keeps its versions along an edge that is a block's only way in. What other
//! invocations can write is read again after every branch: shaders that count on running in
//! lockstep have no barrier there.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use crate::ir::{Block, Cfg, Id, Memory, NONE, NoteFlags, Notes, Program};

/// The kinds of [`Memory`] that can be written and tracked.
const KINDS: usize = Memory::ReadOnly as usize;

/// The first kinds, which no other invocation writes.
const OWN_KINDS: usize = Memory::Output as usize;

pub struct MemoryState {
    versions: [u32; KINDS],
    at_exit: Vec<Option<[u32; KINDS]>>,
    last_version: u32,
    /// Names the present stretch of one block in which nothing has side effects.
    run: u32,
    /// What a pointer holds in a version, and the block that learned it. A load's own decorations
    /// are part of the key.
    known: FxHashMap<(Id, u32, Notes), (Id, u32)>,
    /// The last store to each kind of memory, if it is in this block and nothing has read that
    /// memory since.
    unread: [Id; KINDS],
    has_dead_stores: bool,
}

impl MemoryState {
    pub fn new(blocks: usize) -> MemoryState {
        MemoryState {
            versions: [0; KINDS],
            at_exit: vec![None; blocks],
            last_version: 0,
            run: 0,
            known: FxHashMap::default(),
            unread: [NONE; KINDS],
            has_dead_stores: false,
        }
    }

    pub fn run(&self) -> u32 {
        self.run
    }

    pub fn enter(&mut self, only_pred: Option<u32>) {
        self.clobber();
        if let Some(versions) = only_pred.and_then(|pred| self.at_exit[pred as usize]) {
            self.versions[..OWN_KINDS].copy_from_slice(&versions[..OWN_KINDS]);
        }
    }

    pub fn leave(&mut self, position: u32, program: &Program, block: &mut Block) {
        self.at_exit[position as usize] = Some(self.versions);
        if std::mem::take(&mut self.has_dead_stores) {
            block.insts.retain(|&inst| program[inst].op != Op::Nop);
        }
    }

    /// Notes that any memory may have been read and written.
    pub fn clobber(&mut self) {
        self.last_version += 1;
        self.versions = [self.last_version; KINDS];
        self.run = self.last_version;
        self.unread = [NONE; KINDS];
    }

    /// The value of a load, if it is known.
    pub fn load(&mut self, program: &Program, cfg: &Cfg, load: Id) -> Option<Id> {
        let pointer = program.id(load, 0);
        let memory = program.accessed_memory(load);
        let block = program[load].block;
        if memory == Memory::Shared {
            self.clobber();
            return None;
        }

        let version = self.versions.get(memory as usize).copied().unwrap_or(0);
        let key = (pointer, version, program[load].decorations);
        let stored = (key.2 != Notes::default() && !program.has(load, NoteFlags::BINDING))
            .then(|| self.known.get(&(pointer, version, Notes::default())))
            .flatten();
        let is_usable = |&&(value, from): &&(Id, u32)| {
            cfg.dominates(from, block) && program[value].ty == program[load].ty
        };
        let value = self
            .known
            .get(&key)
            .filter(is_usable)
            .or(stored.filter(is_usable))
            .map(|&(value, _)| value);
        if value.is_none() {
            self.known.insert(key, (load, block));
            if let Some(store) = self.unread.get_mut(memory as usize) {
                *store = NONE;
            }
        }
        value
    }

    /// Whether a store is needed.
    pub fn store(&mut self, program: &mut Program, store: Id) -> bool {
        let pointer = program.id(store, 0);
        let value = program.id(store, 1);
        let memory = program.accessed_memory(store);
        let kind = memory as usize;
        if kind >= KINDS {
            self.clobber();
            return true;
        }

        if matches!(memory, Memory::Function | Memory::Private) {
            let held = self.known.get(&(pointer, self.versions[kind], Notes::default()));
            if program[value].op == Op::Undef || held.is_some_and(|&(held, _)| held == value) {
                return false;
            }
        }

        let earlier = std::mem::replace(&mut self.unread[kind], store);
        // Through an untyped pointer, a narrower value overwrites only a part.
        if program.id(earlier, 0) == pointer
            && program[program.id(earlier, 1)].ty == program[value].ty
        {
            program.rewrite(earlier, Op::Nop, &[]);
            self.has_dead_stores = true;
        }

        self.last_version += 1;
        self.versions[kind] = self.last_version;
        // A conversion with a rounding mode may be used by stores alone.
        if !program.has(value, NoteFlags::BINDING) {
            self.known.insert(
                (pointer, self.last_version, Notes::default()),
                (value, program[store].block),
            );
        }
        true
    }
}
