//! Where the lists of names and decorations are stored.

use rustc_hash::FxHashMap;
use spirant_spirv::{Decoration, Id};

use super::inst::Notes;

/// The decorations that passes often ask about, as a set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoteFlags(u8);

impl NoteFlags {
    pub const RELAXED: NoteFlags = NoteFlags(1);
    pub const NON_UNIFORM: NoteFlags = NoteFlags(2);
    /// `Volatile` or `Coherent`.
    pub const SHARED: NoteFlags = NoteFlags(4);
    /// Anything but `RelaxedPrecision` and `NonUniform`. It may change what an instruction
    /// computes, as `NoContraction` does, so no rule looks through that instruction.
    pub const SEMANTIC: NoteFlags = NoteFlags(8);

    /// The set with the flags of one more decoration.
    pub(super) fn with(self, decoration: Decoration) -> NoteFlags {
        let added = match decoration {
            Decoration::RelaxedPrecision => Self::RELAXED.0,
            Decoration::NonUniform => Self::NON_UNIFORM.0,
            Decoration::Volatile | Decoration::Coherent => Self::SHARED.0 | Self::SEMANTIC.0,
            _ => Self::SEMANTIC.0,
        };
        NoteFlags(self.0 | added)
    }
}

/// A range of [`NoteTable::members`], and the flags of the decorations in it.
#[derive(Clone, Copy, Default)]
struct List {
    start: u32,
    end: u32,
    flags: NoteFlags,
}

pub(super) struct NoteTable {
    /// The first is the empty one.
    lists: Vec<List>,
    members: Vec<Id>,
    /// The lists of decorations, by the hash of what they say.
    pub by_hash: FxHashMap<u64, Notes>,
}

impl Default for NoteTable {
    fn default() -> NoteTable {
        let lists = vec![List::default()];
        NoteTable { lists, members: Vec::new(), by_hash: FxHashMap::default() }
    }
}

impl NoteTable {
    #[inline]
    pub fn members(&self, notes: Notes) -> &[Id] {
        let List { start, end, .. } = self.lists[notes.0 as usize];
        &self.members[start as usize..end as usize]
    }

    #[inline]
    pub fn has(&self, notes: Notes, flag: NoteFlags) -> bool {
        self.lists[notes.0 as usize].flags.0 & flag.0 != 0
    }

    /// Whether any list has such a decoration.
    pub fn any_has(&self, flag: NoteFlags) -> bool {
        self.lists.iter().any(|list| list.flags.0 & flag.0 != 0)
    }

    pub fn add(&mut self, members: &[Id], flags: NoteFlags) -> Notes {
        let start = self.members.len() as u32;
        self.members.extend_from_slice(members);
        self.lists.push(List { start, end: self.members.len() as u32, flags });
        Notes(self.lists.len() as u32 - 1)
    }
}
