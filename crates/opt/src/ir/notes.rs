//! The decorations and names of an instruction.
//!
//! A *note* is an instruction that states one of them. Its first operand, the target, is ignored:
//! it applies to whatever has it in its list. Equal lists of decorations are one list, so comparing
//! two is comparing their handles.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use spirant_spirv::{BuiltIn, Decoration, Id, Op};

use super::inst::{Arg, Ids, NONE, Notes};
use super::note_table::NoteFlags;
use super::operands::{AnyDecorate, AnyMemberDecorate, OpName};
use super::program::Program;

impl Program {
    /// The notes in a list.
    #[inline]
    pub fn notes(&self, notes: Notes) -> &[Id] {
        self.note_table.members(notes)
    }

    /// The notes that decorate an instruction or its members.
    #[inline]
    pub fn decorations(&self, inst: Id) -> &[Id] {
        self.notes(self[inst].decorations)
    }

    /// Whether an instruction, or a member of it, has such a decoration.
    #[inline]
    pub fn has(&self, inst: Id, flag: NoteFlags) -> bool {
        let notes = self[inst].decorations;
        notes != Notes::default() && self.note_table.has(notes, flag)
    }

    /// Whether a note gives a name, and not a decoration.
    #[inline]
    pub fn is_name(&self, note: Id) -> bool {
        matches!(self[note].op, Op::Name | Op::MemberName)
    }

    /// The member that a decorating note is about, if any, and its decoration.
    #[inline]
    pub fn decoration_of(&self, note: Id) -> (Option<u32>, Decoration) {
        match self.find(note, AnyMemberDecorate::MEMBER) {
            Some(member) => (Some(member), self.get(note, AnyMemberDecorate::DECORATION)),
            None => (None, self.get(note, AnyDecorate::DECORATION)),
        }
    }

    /// What follows the decoration in a decorating note.
    pub fn parameters_of(&self, note: Id) -> &[Arg] {
        match self.find(note, AnyMemberDecorate::MEMBER) {
            Some(_) => self.list_args(note, AnyMemberDecorate::PARAMETERS),
            None => self.list_args(note, AnyDecorate::PARAMETERS),
        }
    }

    /// The first parameter of a decorating note. It is 0 for a decoration that takes no number.
    pub fn value_of(&self, note: Id) -> u32 {
        match self.parameters_of(note) {
            [Arg::Word(value), ..] => *value,
            _ => 0,
        }
    }

    /// The note that gives `inst`, or one of its members, this decoration.
    #[inline]
    pub fn find_decoration(
        &self,
        inst: Id,
        member: Option<u32>,
        decoration: Decoration,
    ) -> Option<Id> {
        let notes = self[inst].decorations;
        if notes == Notes::default() { None } else { self.find_note(notes, member, decoration) }
    }

    fn find_note(&self, notes: Notes, member: Option<u32>, decoration: Decoration) -> Option<Id> {
        let mut notes = self.notes(notes).iter().copied();
        notes.find(|&note| self.decoration_of(note) == (member, decoration))
    }

    /// Whether an instruction itself has a decoration.
    #[inline]
    pub fn is_decorated(&self, inst: Id, decoration: Decoration) -> bool {
        self.find_decoration(inst, None, decoration).is_some()
    }

    /// The [value](Self::value_of) of a decoration, if an instruction has it.
    pub fn decoration(&self, inst: Id, decoration: Decoration) -> Option<u32> {
        self.find_decoration(inst, None, decoration).map(|note| self.value_of(note))
    }

    /// The built-in that a variable or a constant is.
    pub fn built_in(&self, inst: Id) -> Option<BuiltIn> {
        self.decoration(inst, Decoration::BuiltIn).map(BuiltIn)
    }

    /// The value of each decoration of each member.
    pub fn member_decorations(&self, ty: Id) -> FxHashMap<(u32, Decoration), u32> {
        let of_member = |&note: &Id| {
            let (member, decoration) = self.decoration_of(note);
            Some(((member?, decoration), self.value_of(note)))
        };
        self.decorations(ty).iter().filter_map(of_member).collect()
    }

    /// What `OpName` calls an instruction.
    pub fn name_of(&self, inst: Id) -> Option<String> {
        let note = self.notes(self.names(inst)).iter().find(|&&note| self[note].op == Op::Name)?;
        Some(self.text(*note, OpName::NAME))
    }

    /// What a note says of its target.
    pub fn statement(&self, note: Id) -> (Op, &[Arg]) {
        (self[note].op, &self.args(note)[1..])
    }

    /// Gives an instruction a decoration, in place of any of that kind.
    pub fn set_decoration(&mut self, inst: Id, decoration: Decoration, parameters: &[u32]) {
        let note = self.add_decorating_note(decoration, parameters);
        let mut notes = Ids::from_slice(self.decorations(inst));
        match notes.iter().position(|&old| self.decoration_of(old) == (None, decoration)) {
            Some(position) => notes[position] = note,
            None => notes.push(note),
        }
        self[inst].decorations = self.intern_notes(&notes);
    }

    fn add_decorating_note(&mut self, decoration: Decoration, parameters: &[u32]) -> Id {
        let mut args = vec![Arg::Id(NONE), Arg::Word(decoration.0)];
        args.extend(parameters.iter().copied().map(Arg::Word));
        self.add(Op::Decorate, NONE, &args)
    }

    /// Gives `inst` each kind of decoration that only `model` has.
    pub fn add_missing_decorations(&mut self, inst: Id, model: Id) {
        let mut notes = Ids::from_slice(self.decorations(inst));
        let kinds: FxHashSet<_> = notes.iter().map(|&note| self.decoration_of(note)).collect();
        let offered = self.decorations(model).iter().copied();
        notes.extend(offered.filter(|&note| !kinds.contains(&self.decoration_of(note))));
        self[inst].decorations = self.intern_notes(&notes);
    }

    /// Keeps the decorations of an instruction that `keep` accepts.
    pub fn retain_decorations(&mut self, inst: Id, keep: impl Fn(Decoration) -> bool) {
        let is_kept = |note: &Id| {
            let (_, decoration) = self.decoration_of(*note);
            keep(decoration)
        };
        let all = self.decorations(inst);
        if !all.iter().all(is_kept) {
            let kept: Ids = all.iter().copied().filter(is_kept).collect();
            self[inst].decorations = self.intern_notes(&kept);
        }
    }

    /// Takes a decoration from an instruction and from its members.
    pub fn remove_decoration(&mut self, inst: Id, unwanted: Decoration) {
        self.retain_decorations(inst, |decoration| decoration != unwanted);
    }

    /// A list that is not shared. This is for names, which are seldom alike.
    pub fn add_notes(&mut self, notes: &[Id]) -> Notes {
        if notes.is_empty() {
            return Notes::default();
        }
        let mut flags = NoteFlags::default();
        for &note in notes.iter().filter(|&&note| !self.is_name(note)) {
            let (_, decoration) = self.decoration_of(note);
            flags = flags.with(decoration);
        }
        self.note_table.add(notes, flags)
    }

    /// The one list of these decorations.
    pub fn intern_notes(&mut self, notes: &[Id]) -> Notes {
        let mut hasher = FxHasher::default();
        for &note in notes {
            self.statement(note).hash(&mut hasher);
        }
        let hash = hasher.finish();

        let statement = |&note: &Id| self.statement(note);
        if let Some(&known) = self.note_table.by_hash.get(&hash)
            && self.notes(known).iter().map(statement).eq(notes.iter().map(statement))
        {
            return known;
        }
        let list = self.add_notes(notes);
        self.note_table.by_hash.insert(hash, list);
        list
    }

    /// Gives `inst` the `RelaxedPrecision` and `NonUniform` of `model`, and nothing else.
    #[inline]
    pub fn inherit_hints(&mut self, inst: Id, model: Id) {
        self[inst].decorations = self[model].decorations;
        if self.has(inst, NoteFlags::SEMANTIC) {
            self.retain_decorations(inst, |decoration| {
                matches!(decoration, Decoration::RelaxedPrecision | Decoration::NonUniform)
            });
        }
    }

    /// The list that is `RelaxedPrecision` alone.
    pub fn relaxed_precision(&mut self) -> Notes {
        let note = self.add_decorating_note(Decoration::RelaxedPrecision, &[]);
        self.intern_notes(&[note])
    }

    /// `NonUniform` belongs to a value, so `inst` takes it over from the `model` that it stands in
    /// for. A global is the same in every invocation, and does not.
    #[inline]
    pub fn pass_non_uniform(&mut self, model: Id, inst: Id) {
        if self.has(model, NoteFlags::NON_UNIFORM)
            && !self.has(inst, NoteFlags::NON_UNIFORM)
            && !self[inst].is_global
        {
            self.add_non_uniform(model, inst);
        }
    }

    #[cold]
    fn add_non_uniform(&mut self, model: Id, inst: Id) {
        let mut notes = Ids::from_slice(self.decorations(inst));
        notes.extend(self.find_decoration(model, None, Decoration::NonUniform));
        self[inst].decorations = self.intern_notes(&notes);
    }
}
