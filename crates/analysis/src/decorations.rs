//! The decorations of each id and member, with groups expanded (SPIR-V 3.3.3, Annotation
//! Instructions).

use std::fmt;

use spirant_spirv::{BuiltIn, Decoration, Id, IdMap, Instruction, Module, Op};

/// One decoration of an id or of a structure's member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Applied<'a> {
    /// The id, or the structure whose member it is.
    pub target: Id,
    /// The index of the member, if it decorates one.
    pub member: Option<u32>,
    /// Which decoration it is.
    pub kind: Decoration,
    /// The words after the kind: literals, ids or strings.
    pub parameters: &'a [u32],
}

impl<'a> Applied<'a> {
    /// What an instruction of the `OpDecorate` or `OpMemberDecorate` families states.
    #[inline]
    pub fn stated_by(instruction: Instruction<'a>) -> Option<Applied<'a>> {
        let (member, start) = match instruction.op() {
            Op::Decorate | Op::DecorateId | Op::DecorateString => (None, 2),
            Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString => {
                (Some(instruction.word(2)), 3)
            }
            _ => return None,
        };
        let (&kind, parameters) = instruction.words().get(start..)?.split_first()?;
        Some(Applied { target: instruction.id(1), member, kind: Decoration(kind), parameters })
    }

    /// The first parameter, or 0 if there is none.
    #[inline]
    pub fn value(&self) -> u32 {
        self.parameters.first().copied().unwrap_or(0)
    }

    /// What decorations are sorted by. Two with one key repeat or contradict each other.
    #[inline]
    pub fn key(&self) -> (Id, Option<u32>, Decoration) {
        (self.target, self.member, self.kind)
    }
}

/// The decoration groups of a module stand for more decorations than its size justifies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyDecorations;

impl fmt::Display for TooManyDecorations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the decoration groups apply too many decorations for a module of this size")
    }
}

impl std::error::Error for TooManyDecorations {}

/// How many decorations [`Decorations::read`] copies out of groups, besides one for each word of
/// the module.
const FREE_COPIES: usize = 1 << 20;

/// The decorations of one id and its members.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    /// The [`kind_bit`] of each, so that most questions are answered without a search.
    kinds: u64,
}

/// The bit that all the kinds from 63 up share. Those of SPIR-V 1.0 have a bit each.
const SHARED_BIT: u64 = 1 << 63;

#[inline]
fn kind_bit(kind: Decoration) -> u64 {
    1 << kind.0.min(63)
}

/// The decorations of a module, indexed by their targets.
#[derive(Default)]
pub struct Decorations<'a> {
    /// Sorted by [`Applied::key`], and then in the order of the module.
    all: Vec<Applied<'a>>,
    runs: Vec<Run>,
    /// One more than the index of each id's run, or 0.
    run_of: IdMap<u32>,
}

impl<'a> Decorations<'a> {
    /// Reads the decorations that come before a module's first function.
    pub fn read(module: &'a Module<'_>) -> Result<Decorations<'a>, TooManyDecorations> {
        let mut stated = Vec::new();
        let mut has_groups = false;
        for instruction in module.declarations() {
            stated.extend(Applied::stated_by(instruction));
            has_groups |= instruction.op() == Op::DecorationGroup;
        }

        let decorations = Decorations::new(module, stated);
        if !has_groups {
            return Ok(decorations);
        }
        let mut copies_left = FREE_COPIES + module.words().len();
        decorations.expand_groups(module, |copies| {
            copies_left = copies_left.checked_sub(copies).ok_or(TooManyDecorations)?;
            Ok(())
        })
    }

    /// Indexes decorations that the caller collected in a pass of its own. A group keeps its
    /// decorations until [`expand_groups`](Self::expand_groups).
    pub fn new(module: &Module<'_>, mut all: Vec<Applied<'a>>) -> Decorations<'a> {
        if all.is_empty() {
            return Decorations::default();
        }
        all.sort_by_key(Applied::key);

        let mut runs = Vec::with_capacity(all.len());
        let mut run_of = module.id_map();
        let mut start = 0;
        for run in all.chunk_by(|a, b| a.target == b.target) {
            let end = start + run.len() as u32;
            let kinds = run.iter().fold(0, |kinds, applied| kinds | kind_bit(applied.kind));
            runs.push(Run { start, end, kinds });
            run_of[run[0].target] = runs.len() as u32;
            start = end;
        }
        Decorations { all, runs, run_of }
    }

    /// Moves the decorations of each group to the ids and members that it is applied to.
    ///
    /// The copies can be as many as the square of the module's size. So `spend` is told the number
    /// of each batch before it is made, and can end the work with an error.
    pub fn expand_groups<E>(
        self,
        module: &Module<'_>,
        mut spend: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Decorations<'a>, E> {
        let is_group = |id| module.def(id).is_some_and(|def| def.op() == Op::DecorationGroup);
        let mut all = self.all.clone();
        all.retain(|applied| !is_group(applied.target));

        for instruction in module.instructions() {
            let words_per_target = match instruction.op() {
                Op::GroupDecorate => 1,
                Op::GroupMemberDecorate => 2,
                _ => continue,
            };
            let group = instruction.id(1);
            let grouped = if is_group(group) { self.of(group) } else { &[] };
            let targets = instruction.words().get(2..).unwrap_or_default();
            for words in targets.chunks(words_per_target) {
                spend(grouped.len())?;
                let target = Id(words[0]);
                let member = words.get(1).copied();
                all.extend(grouped.iter().map(|applied| Applied { target, member, ..*applied }));
            }
        }
        Ok(Decorations::new(module, all))
    }

    /// Every decoration, sorted by target, member and kind.
    #[inline]
    pub fn all(&self) -> &[Applied<'a>] {
        &self.all
    }

    /// The decorations of an id, then those of its members.
    #[inline]
    pub fn of(&self, id: Id) -> &[Applied<'a>] {
        self.run(id).map_or(&[], |run| self.slice(run))
    }

    /// One decoration of an id, or of a member of it. Of several, the last counts.
    #[inline]
    pub fn find(&self, id: Id, member: Option<u32>, kind: Decoration) -> Option<&Applied<'a>> {
        let run = self.run(id).filter(|run| run.kinds & kind_bit(kind) != 0)?;
        self.search(run, member, kind)
    }

    /// The [`value`](Applied::value) of an id's decoration.
    #[inline]
    pub fn value(&self, id: Id, kind: Decoration) -> Option<u32> {
        self.find(id, None, kind).map(Applied::value)
    }

    /// The [`value`](Applied::value) of a member's decoration.
    #[inline]
    pub fn member_value(&self, structure: Id, member: u32, kind: Decoration) -> Option<u32> {
        self.find(structure, Some(member), kind).map(Applied::value)
    }

    /// Whether an id itself has a decoration.
    #[inline]
    pub fn has(&self, id: Id, kind: Decoration) -> bool {
        self.find(id, None, kind).is_some()
    }

    /// Whether an id or any of its members has a decoration. For a decoration of an extension, this
    /// may look at each that the id has.
    #[inline]
    pub fn has_anywhere(&self, id: Id, kind: Decoration) -> bool {
        let bit = kind_bit(kind);
        let Some(run) = self.run(id).filter(|run| run.kinds & bit != 0) else { return false };
        bit != SHARED_BIT || self.slice(run).iter().any(|applied| applied.kind == kind)
    }

    /// The built-in that an id itself is.
    #[inline]
    pub fn built_in(&self, id: Id) -> Option<BuiltIn> {
        self.value(id, Decoration::BuiltIn).map(BuiltIn)
    }

    /// Whether a structure has `Block` or `BufferBlock`.
    #[inline]
    pub fn is_block(&self, structure: Id) -> bool {
        self.has(structure, Decoration::Block) || self.has(structure, Decoration::BufferBlock)
    }

    #[inline]
    fn run(&self, id: Id) -> Option<&Run> {
        self.runs.get((self.run_of[id] as usize).checked_sub(1)?)
    }

    #[inline]
    fn slice(&self, run: &Run) -> &[Applied<'a>] {
        &self.all[run.start as usize..run.end as usize]
    }

    fn search(&self, run: &Run, member: Option<u32>, kind: Decoration) -> Option<&Applied<'a>> {
        let sorted = self.slice(run);
        let is_wanted = |other: &&Applied<'_>| other.member == member && other.kind == kind;
        let is_up_to = |other: &Applied<'_>| (other.member, other.kind) <= (member, kind);

        // In a long structure most members have one decoration, so the place is guessed from the
        // end first.
        let members_after =
            sorted.last()?.member.zip(member).map(|(last, own)| last.wrapping_sub(own));
        let guess = sorted.len().saturating_sub(members_after.unwrap_or(0) as usize);
        let (before, after) = sorted.split_at(guess);
        if let Some(found) = before.last().filter(is_wanted)
            && !after.first().is_some_and(is_up_to)
        {
            return Some(found);
        }
        sorted[..sorted.partition_point(is_up_to)].last().filter(is_wanted)
    }
}
