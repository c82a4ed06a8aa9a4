//! Gives each block members that WGSL lays out as SPIR-V does.
//!
//! A gap becomes a member of its own. A member that WGSL would lay out otherwise, such as a
//! row-major matrix or a `float[4]` under std140, becomes an array of words, and `words` takes each
//! access to it apart. The bytes of the buffer stay where they were.

use rustc_hash::FxHashMap;
use spirant_spirv::{Decoration, Op, StorageClass};

use super::super::code::{described, refuse};
use super::layout::{Layout, Layouts, Placement, is_aggregate};
use super::words;
use crate::error::Result;
use crate::ir::{Arg, Id, IdSet, NONE, Program, id_args};

/// Immediate data has no arrays, so padding takes a member for each 16 bytes.
const MAX_PUSHED_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Space {
    Uniform,
    Storage,
    Immediate,
}

/// What has become of a member of a block.
#[derive(Clone, Copy)]
pub struct Moved {
    /// The member that holds it now.
    pub index: u32,
    /// If that is an array of words, its offset.
    pub words_at: Option<u32>,
}

pub struct Block {
    pub space: Space,
    pub members: Vec<Moved>,
}

/// A member of the new structure.
struct Member {
    ty: Id,
    offset: u64,
    /// The old member whose name it takes, and whether it is that member unchanged.
    origin: Option<(u32, bool)>,
}

pub fn run(program: &mut Program) -> Result<()> {
    let layouts = Layouts::new(program);
    let mut blocks: FxHashMap<Id, Block> = FxHashMap::default();
    let mut new_members = Vec::new();
    for variable in program.globals.clone() {
        let Some(space) = space_of(program, variable) else { continue };
        let ty = program.pointee(variable);
        program.remove_decoration(variable, Decoration::NonReadable);
        program.remove_decoration(ty, Decoration::NonReadable);
        if program[ty].op == Op::TypeStruct && !blocks.contains_key(&ty) {
            let mut planner = Planner { program, block: ty, space, members: Vec::new(), end: 0 };
            blocks.insert(ty, Block { space, members: planner.plan(&layouts)? });
            new_members.push((ty, planner.members));
        }
    }

    words::rewrite_accesses(program, &layouts, &blocks)?;
    for (ty, members) in &new_members {
        replace_members(program, *ty, members);
    }
    drop_needless_decorations(program, &blocks);
    Ok(())
}

fn space_of(program: &Program, variable: Id) -> Option<Space> {
    let is_old_storage =
        || program.is_decorated(program.pointee(variable), Decoration::BufferBlock);
    match program.storage(variable).filter(|_| program[variable].op == Op::Variable)? {
        StorageClass::Uniform if is_old_storage() => Some(Space::Storage),
        StorageClass::Uniform => Some(Space::Uniform),
        StorageClass::StorageBuffer => Some(Space::Storage),
        StorageClass::PushConstant => Some(Space::Immediate),
        _ => None,
    }
}

struct Planner<'p> {
    program: &'p mut Program,
    block: Id,
    space: Space,
    members: Vec<Member>,
    /// Where WGSL ends the members so far.
    end: u64,
}

impl Planner<'_> {
    fn plan(&mut self, layouts: &Layouts) -> Result<Vec<Moved>> {
        let mut old: Vec<(u32, &(Id, Placement))> =
            (0..).zip(layouts.members(self.block)).collect();
        old.sort_by_key(|(_, (_, placement))| placement.offset);
        let laid_out = |(_, (ty, placement)): &(u32, &(Id, Placement))| {
            (u64::from(placement.offset), layouts.of(self.program, *ty, *placement))
        };
        let places: Vec<(u64, Layout)> = old.iter().map(laid_out).collect();
        let next_offset =
            |position: usize| places.get(position + 1).map_or(u64::MAX, |next| next.0);
        let stays: Vec<bool> = (0..old.len())
            .map(|position| self.stays(old[position].1.0, places[position], next_offset(position)))
            .collect();

        // The words of a uniform block come in fours. If those of some member would reach into
        // another, the whole block is one array.
        let unit = if self.space == Space::Uniform { 16 } else { 4 };
        let end_of = |(offset, own): (u64, Layout)| offset.saturating_add(own.span).min(1 << 32);
        let is_all_words = (0..old.len()).any(|position| {
            let end = end_of(places[position]).next_multiple_of(unit);
            !stays[position]
                && (!places[position].0.is_multiple_of(unit) || end > next_offset(position))
        });

        let mut moved = vec![Moved { index: 0, words_at: Some(0) }; old.len()];
        if is_all_words {
            let end = places.iter().map(|&place| end_of(place)).max().unwrap_or(0);
            let is_open =
                old.iter().any(|(_, (ty, _))| self.program[*ty].op == Op::TypeRuntimeArray);
            self.add_words(0, (!is_open).then_some(end), None)?;
            return Ok(moved);
        }

        for (position, &(index, &(ty, placement))) in old.iter().enumerate() {
            let (offset, own) = places[position];
            self.pad(offset, if stays[position] { own.alignment } else { unit })?;
            let words_at = (!stays[position]).then_some(placement.offset);
            moved[index as usize] = Moved { index: self.members.len() as u32, words_at };
            if stays[position] {
                self.members.push(Member { ty, offset, origin: Some((index, true)) });
                self.end = offset + own.size;
            } else {
                let is_open = self.program[ty].op == Op::TypeRuntimeArray;
                self.add_words(offset, (!is_open).then_some(own.span), Some((index, false)))?;
            }
        }
        Ok(moved)
    }

    /// Whether WGSL can have a member as it is.
    fn stays(&self, ty: Id, (offset, own): (u64, Layout), next_offset: u64) -> bool {
        let is_uniform = self.space == Space::Uniform;
        let unit = if is_uniform && is_aggregate(self.program, ty) { 16 } else { 1 };
        (if is_uniform { own.fits_uniform } else { own.fits_storage })
            && offset.is_multiple_of(own.alignment.max(unit))
            && offset + own.size <= next_offset
            // WGSL would put the next member too close, and naga writes no `@size`.
            && (own.size.is_multiple_of(unit) || next_offset == u64::MAX)
    }

    /// Adds an array of at least so many bytes, or a runtime array.
    fn add_words(
        &mut self,
        offset: u64,
        bytes: Option<u64>,
        origin: Option<(u32, bool)>,
    ) -> Result<()> {
        let word = self.program.unsigned_type(32);
        let (element, stride) = match self.space {
            Space::Storage => (word, 4),
            Space::Uniform => (self.program.vector_type(word, 4), 16),
            Space::Immediate => return self.refuse(),
        };
        let count = bytes.map(|bytes| bytes.div_ceil(stride).clamp(1, u32::MAX.into()));
        let length = count.map(|count| self.program.uint_constant(count as u32));

        let op = if length.is_some() { Op::TypeArray } else { Op::TypeRuntimeArray };
        let ty = self.program.add_global(op, NONE, &id_args([element].into_iter().chain(length)));
        self.program.set_decoration(ty, Decoration::ArrayStride, &[stride as u32]);
        self.members.push(Member { ty, offset, origin });
        self.end = offset + count.unwrap_or(0) * stride;
        Ok(())
    }

    /// Adds members until WGSL puts the next one, of this alignment, at `offset`.
    fn pad(&mut self, offset: u64, alignment: u64) -> Result<()> {
        while self.end.next_multiple_of(alignment) != offset {
            let start = self.end.next_multiple_of(4);
            let is_far = self.space == Space::Immediate && offset > MAX_PUSHED_BYTES;
            if start + 4 > offset || is_far {
                return self.refuse();
            }

            let fours = if start.is_multiple_of(16) { (offset - start) / 16 } else { 0 };
            if fours > 0 && self.space != Space::Immediate {
                self.add_words(start, Some(16 * fours), None)?;
                continue;
            }
            let word = self.program.unsigned_type(32);
            let ty = if fours > 0 { self.program.vector_type(word, 4) } else { word };
            self.members.push(Member { ty, offset: start, origin: None });
            self.end = start + if fours > 0 { 16 } else { 4 };
        }
        Ok(())
    }

    fn refuse(&self) -> Result<()> {
        refuse(format!("WebGPU lacks the layout of {}", described(self.program, self.block)))
    }
}

/// Each new member gets its offset, and the notes of the old one that still apply.
fn replace_members(program: &mut Program, block: Id, members: &[Member]) {
    let old = program.member_decorations(block);
    let is_read_only = (0..program.member_count(block))
        .all(|index| old.contains_key(&(index, Decoration::NonWritable)));

    let mut decorations = program.decorations(block).to_vec();
    decorations.retain(|&note| program.decoration_of(note).0.is_none());
    let (member_names, mut names): (Vec<Id>, Vec<Id>) = program
        .notes(program.names(block))
        .iter()
        .partition(|&&note| program[note].op == Op::MemberName);
    let by_index = |note: Id| (u32::from(program.args(note)[1]), note);
    let member_names: FxHashMap<u32, Id> = member_names.into_iter().map(by_index).collect();

    for (index, member) in (0..).zip(members) {
        let mut decorate = |decoration: Decoration, value: Option<u32>| {
            let mut args = vec![Arg::Id(NONE), Arg::Word(index), Arg::Word(decoration.0)];
            args.extend(value.map(Arg::Word));
            decorations.push(program.add(Op::MemberDecorate, NONE, &args));
        };
        decorate(Decoration::Offset, Some(member.offset as u32));
        if is_read_only {
            decorate(Decoration::NonWritable, None);
        }
        if let Some((origin, true)) = member.origin
            && let Some(&stride) = old.get(&(origin, Decoration::MatrixStride))
        {
            decorate(Decoration::MatrixStride, Some(stride));
            decorate(Decoration::ColMajor, None);
        }
        if let Some(&note) = member.origin.and_then(|(origin, _)| member_names.get(&origin)) {
            let mut args = program.args(note).to_vec();
            args[1] = Arg::Word(index);
            names.push(program.add(Op::MemberName, NONE, &args));
        }
    }
    program.rewrite(block, Op::TypeStruct, &id_args(members.iter().map(|member| member.ty)));
    program[block].decorations = program.intern_notes(&decorations);
    let names = program.add_notes(&names);
    program.set_names(block, names);
}

/// naga would apply the layout of a type that has left its block to values of that type. And WGSL
/// has no word for the other memory qualifiers.
fn drop_needless_decorations(program: &mut Program, blocks: &FxHashMap<Id, Block>) {
    use Decoration as D;
    let mut in_blocks = IdSet::default();
    let mut pending: Vec<Id> = blocks.keys().copied().collect();
    while let Some(ty) = pending.pop() {
        if is_aggregate(program, ty) && in_blocks.insert(ty) {
            pending.extend(program.ids(ty));
        }
    }

    for inst in program.globals.clone() {
        let is_value_type = is_aggregate(program, inst) && !in_blocks.contains(inst);
        program.retain_decorations(inst, |decoration| match decoration {
            D::Offset | D::ArrayStride | D::MatrixStride | D::RowMajor | D::ColMajor => {
                !is_value_type
            }
            D::Restrict => false,
            _ => true,
        });
    }
}
