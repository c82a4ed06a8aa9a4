//! The decorations and names of an instruction, as shared lists of the instructions that state
//! them.
//!
//! The first operand of such an instruction, its target, is ignored. Equal lists of decorations are
//! one list.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use spirant_spirv::{Decoration, Op};

use super::{Arg, Id, Ids, NONE, Program};

/// A list. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Notes(u32);

/// The decorations that passes often ask about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NoteFlags(u8);

impl NoteFlags {
    pub const RELAXED: NoteFlags = NoteFlags(1);
    pub const NON_UNIFORM: NoteFlags = NoteFlags(2);
    /// `Volatile` or `Coherent`.
    pub const SHARED: NoteFlags = NoteFlags(4);
    /// Anything but `RelaxedPrecision` and `NonUniform`. It may change what an instruction
    /// computes.
    pub const BINDING: NoteFlags = NoteFlags(8);

    fn of(decoration: Decoration) -> u8 {
        match decoration {
            Decoration::RelaxedPrecision => Self::RELAXED.0,
            Decoration::NonUniform => Self::NON_UNIFORM.0,
            Decoration::Volatile | Decoration::Coherent => Self::SHARED.0 | Self::BINDING.0,
            _ => Self::BINDING.0,
        }
    }
}

pub(super) struct Table {
    /// A start and an end in `members`, and the flags.
    lists: Vec<(u32, u32, u8)>,
    members: Vec<Id>,
    by_hash: FxHashMap<u64, Notes>,
}

impl Default for Table {
    fn default() -> Table {
        Table { lists: vec![(0, 0, 0)], members: Vec::new(), by_hash: FxHashMap::default() }
    }
}

impl Program {
    pub fn notes(&self, notes: Notes) -> &[Id] {
        let (start, end, _) = self.notes.lists[notes.0 as usize];
        &self.notes.members[start as usize..end as usize]
    }

    /// Whether an instruction, or a member of it, has such a decoration.
    #[inline]
    pub fn has(&self, inst: Id, flag: NoteFlags) -> bool {
        self.notes.lists[self[inst].decorations.0 as usize].2 & flag.0 != 0
    }

    /// The member that a decorating instruction is about, if any, and its decoration.
    pub fn decoration_of(&self, note: Id) -> (Option<u32>, Decoration) {
        match self[note].op {
            Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
                (Some(self.word(note, 1)), Decoration(self.word(note, 2)))
            }
            _ => (None, Decoration(self.word(note, 1))),
        }
    }

    /// The instruction that gives `inst`, or one of its members, this decoration.
    pub fn find_decoration(
        &self,
        inst: Id,
        member: Option<u32>,
        decoration: Decoration,
    ) -> Option<Id> {
        let notes = self.notes(self[inst].decorations);
        notes.iter().copied().find(|&note| self.decoration_of(note) == (member, decoration))
    }

    /// The first parameter of a decoration.
    pub fn decoration(&self, inst: Id, decoration: Decoration) -> Option<u32> {
        self.find_decoration(inst, None, decoration).map(|note| self.word(note, 2))
    }

    /// The first parameter of each decoration of each member.
    pub fn member_decorations(&self, ty: Id) -> FxHashMap<(u32, Decoration), u32> {
        let of_member = |&note: &Id| {
            let (member, decoration) = self.decoration_of(note);
            Some(((member?, decoration), self.word(note, 3)))
        };
        self.notes(self[ty].decorations).iter().filter_map(of_member).collect()
    }

    /// What `OpName` calls an instruction.
    pub fn name_of(&self, inst: Id) -> Option<String> {
        self.notes(self[inst].names)
            .iter()
            .find(|&&note| self[note].op == Op::Name)
            .map(|&note| self.string(note, 1))
    }

    /// Gives an instruction a decoration, in place of any of that kind.
    pub fn set_decoration(&mut self, inst: Id, decoration: Decoration, parameters: &[u32]) {
        let mut args = vec![Arg::Id(NONE), Arg::Word(decoration.0)];
        args.extend(parameters.iter().copied().map(Arg::Word));
        let note = self.add(Op::Decorate, NONE, &args);
        let mut notes = Ids::from_slice(self.notes(self[inst].decorations));
        match notes.iter().position(|&old| self.decoration_of(old) == (None, decoration)) {
            Some(position) => notes[position] = note,
            None => notes.push(note),
        }
        self[inst].decorations = self.intern_notes(&notes);
    }

    /// Gives `inst` each kind of decoration that only `model` has.
    pub fn add_missing_decorations(&mut self, inst: Id, model: Id) {
        let mut notes = Ids::from_slice(self.notes(self[inst].decorations));
        let kinds: FxHashSet<_> = notes.iter().map(|&note| self.decoration_of(note)).collect();
        notes.extend(
            self.notes(self[model].decorations)
                .iter()
                .copied()
                .filter(|&note| !kinds.contains(&self.decoration_of(note))),
        );
        self[inst].decorations = self.intern_notes(&notes);
    }

    /// A list that is not shared.
    pub fn add_notes(&mut self, notes: &[Id]) -> Notes {
        if notes.is_empty() {
            return Notes::default();
        }
        let is_decoration = |note: &&Id| !matches!(self[**note].op, Op::Name | Op::MemberName);
        let flags = notes
            .iter()
            .filter(is_decoration)
            .fold(0, |all, &it| all | NoteFlags::of(self.decoration_of(it).1));
        let table = &mut self.notes;
        table.lists.push((
            table.members.len() as u32,
            (table.members.len() + notes.len()) as u32,
            flags,
        ));
        table.members.extend_from_slice(notes);
        Notes(table.lists.len() as u32 - 1)
    }

    /// What a note says of its target.
    pub fn statement(&self, note: Id) -> (Op, &[Arg]) {
        (self[note].op, self.args(note).get(1..).unwrap_or_default())
    }

    /// The one list of these decorations.
    pub fn intern_notes(&mut self, notes: &[Id]) -> Notes {
        let mut hasher = FxHasher::default();
        for &note in notes {
            self.statement(note).hash(&mut hasher);
        }

        let says_the_same = |list: &Notes| {
            let statement = |&note: &Id| self.statement(note);
            self.notes(*list).iter().map(statement).eq(notes.iter().map(statement))
        };
        self.notes.by_hash.get(&hasher.finish()).copied().filter(says_the_same).unwrap_or_else(
            || {
                let list = self.add_notes(notes);
                self.notes.by_hash.insert(hasher.finish(), list);
                list
            },
        )
    }

    /// Keeps the decorations of an instruction that `keep` accepts.
    pub fn retain_decorations(&mut self, inst: Id, keep: impl Fn(Decoration) -> bool) {
        let all = self.notes(self[inst].decorations);
        let kept: Ids =
            all.iter().copied().filter(|&note| keep(self.decoration_of(note).1)).collect();
        if kept.len() < all.len() {
            self[inst].decorations = self.intern_notes(&kept);
        }
    }

    /// Gives `inst` the `RelaxedPrecision` and `NonUniform` of `model`, and nothing else.
    #[inline]
    pub fn inherit_hints(&mut self, inst: Id, model: Id) {
        self[inst].decorations = self[model].decorations;
        if self.has(inst, NoteFlags::BINDING) {
            self.retain_decorations(inst, |it| {
                matches!(it, Decoration::RelaxedPrecision | Decoration::NonUniform)
            });
        }
    }

    /// The list that is `RelaxedPrecision` alone.
    pub fn relaxed_precision(&mut self) -> Notes {
        let note = self.add(
            Op::Decorate,
            NONE,
            &[Arg::Id(NONE), Arg::Word(Decoration::RelaxedPrecision.0)],
        );
        self.intern_notes(&[note])
    }

    /// `NonUniform` belongs to a value, so `inst` takes it over from the `model` that it stands in
    /// for.
    #[inline]
    pub fn pass_non_uniform(&mut self, model: Id, inst: Id) {
        if self.has(model, NoteFlags::NON_UNIFORM)
            && !self.has(inst, NoteFlags::NON_UNIFORM)
            && !self[inst].is_global
        {
            let mut notes = Ids::from_slice(self.notes(self[inst].decorations));
            notes.extend(self.find_decoration(model, None, Decoration::NonUniform));
            self[inst].decorations = self.intern_notes(&notes);
        }
    }
}
