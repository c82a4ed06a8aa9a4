//! Merges blocks such as `gl_PerVertex`, of which each file has the members and the sizes that it
//! needs.

use rustc_hash::FxHashSet;
use spirant_spirv::file_facts::Declaration;
use spirant_spirv::{BuiltIn, Decoration, Op};

use super::arrays::{self, Array};
use super::unify::Difference;
use crate::ir::operands::{AnyMemberDecorate, OpMemberName};
use crate::ir::{Args, Id, Ids, NONE, Notes, Program};

/// No block of built-ins has more members.
const MAX_MEMBERS: u32 = 64;

/// A member of the merged block, by its positions in the two that it is made of.
type Origin = [Option<u32>; 2];

/// Whether a type is a block of built-ins.
pub fn is_one(program: &Program, ty: Id) -> bool {
    program[ty].op == Op::TypeStruct
        && program.member_count(ty) <= MAX_MEMBERS
        && built_in(program, ty, 0).is_some()
}

/// The built-in that a member is.
pub fn built_in(program: &Program, block: Id, index: u32) -> Option<BuiltIn> {
    let note = program.find_decoration(block, Some(index), Decoration::BuiltIn)?;
    Some(BuiltIn(program.value_of(note)))
}

/// The position that a member of one block has in another.
pub fn counterpart(program: &Program, block: Id, index: u32, other: Id) -> Option<u32> {
    let wanted = built_in(program, block, index)?;
    (0..program.member_count(other)).find(|&index| built_in(program, other, index) == Some(wanted))
}

/// A block with the members of both. If the first file redeclares its block, that decides which
/// there are. `first` is told which members still have no size.
pub fn merge(
    program: &mut Program,
    (a, first): (Id, &mut Declaration),
    (b, second): (Id, &Declaration),
) -> Result<Id, Difference> {
    // A file keeps such a block just if it redeclares it.
    let are_redeclared = [first.is_kept, second.is_kept];
    let members = origins(program, a, b, are_redeclared)?;

    let mut types = Args::new();
    let mut unsized_members = Vec::new();
    for (index, &[in_a, in_b]) in (0..).zip(&members) {
        let from_a = in_a.map(|own| arrays::member(program, a, first, own));
        let from_b = in_b.map(|own| arrays::member(program, b, second, own));
        let member = match from_a.zip(from_b) {
            Some((from_a, from_b)) => merge_members(program, from_a, from_b, are_redeclared)?,
            None => from_a.or(from_b).ok_or("list of members")?,
        };
        types.push(member.ty.into());
        if member.is_unsized {
            unsized_members.push(index);
        }
    }
    first.unsized_members = unsized_members;

    let block = program.add_global(Op::TypeStruct, NONE, &types);
    let names = merge_notes(program, [program.names(a), program.names(b)], &members);
    let names = program.add_notes(&names);
    program.set_names(block, names);
    let decorations =
        merge_notes(program, [program[a].decorations, program[b].decorations], &members);
    program[block].decorations = program.intern_notes(&decorations);
    Ok(block)
}

/// The members that the merged block has.
fn origins(
    program: &Program,
    a: Id,
    b: Id,
    are_redeclared: [bool; 2],
) -> Result<Vec<Origin>, Difference> {
    let indices = |block: Id| 0..program.member_count(block);
    let mut members: Vec<Origin> =
        indices(a).map(|index| [Some(index), counterpart(program, a, index, b)]).collect();
    let only_in_b: Vec<u32> =
        indices(b).filter(|&index| counterpart(program, b, index, a).is_none()).collect();

    // GLSL, Redeclaring Built-In Blocks: all files that redeclare a block must do so alike.
    let are_alike = only_in_b.is_empty() && members.len() == indices(b).len();
    match are_redeclared {
        [true, true] if !are_alike => return Err("list of members"),
        [true, _] => {}
        [false, _] => members.extend(only_in_b.into_iter().map(|index| [None, Some(index)])),
    }
    Ok(members)
}

fn merge_members(
    program: &mut Program,
    a: Array,
    b: Array,
    are_redeclared: [bool; 2],
) -> Result<Array, Difference> {
    let inner = |outer: Array, is_redeclared: bool| {
        let ty = program.element_type(outer.ty)?;
        program.element_type(ty).map(|_| Array { ty, is_unsized: !is_redeclared })
    };
    let Some((inner_a, inner_b)) = inner(a, are_redeclared[0]).zip(inner(b, are_redeclared[1]))
    else {
        return arrays::merge_members(program, a, b);
    };

    // An array of arrays holds the distances of each view. Only a redeclaration fixes how many
    // distances there are.
    let chosen = arrays::choose(program, inner_a, inner_b)?;
    Ok(if chosen.ty == inner_a.ty { a } else { b })
}

/// The notes of both blocks, with each member at its new position. Of two that say the same kind of
/// thing, the first.
fn merge_notes(program: &mut Program, lists: [Notes; 2], members: &[Origin]) -> Ids {
    let mut merged = Ids::new();
    let mut seen = FxHashSet::default();
    for (side, notes) in lists.into_iter().enumerate() {
        for note in Ids::from_slice(program.notes(notes)) {
            let (member, decoration) = if program.is_name(note) {
                (program.find(note, OpMemberName::MEMBER), None)
            } else {
                let (member, decoration) = program.decoration_of(note);
                (member, Some(decoration))
            };
            let position =
                member.and_then(|own| members.iter().position(|origin| origin[side] == Some(own)));
            let is_left_out = member.is_some() && position.is_none();
            if is_left_out || !seen.insert((position, decoration)) {
                continue;
            }

            let copy = program.duplicate(note);
            if let Some(position) = position {
                let operand = if decoration.is_some() {
                    AnyMemberDecorate::MEMBER
                } else {
                    OpMemberName::MEMBER
                };
                program.set(copy, operand, position as u32);
            }
            merged.push(copy);
        }
    }
    merged
}
