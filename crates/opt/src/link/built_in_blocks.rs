//! Merges blocks such as `gl_PerVertex`, of which each file has the members and the sizes that it
//! needs.

use spirant_spirv::file_facts::Declaration;
use spirant_spirv::{BuiltIn, Decoration, Op};

use super::arrays;
use super::declarations::Difference;
use crate::ir::{Arg, Args, Id, Ids, NONE, Program};

/// No block of built-ins has more members.
const MAX_MEMBERS: usize = 64;

pub fn is_one(program: &Program, ty: Id) -> bool {
    program[ty].op == Op::TypeStruct
        && program.arg_count(ty) <= MAX_MEMBERS
        && built_in(program, ty, 0).is_some()
}

pub fn built_in(program: &Program, block: Id, index: u32) -> Option<BuiltIn> {
    program
        .find_decoration(block, Some(index), Decoration::BuiltIn)
        .map(|note| BuiltIn(program.word(note, 3)))
}

/// The position that a member of one block has in another.
pub fn counterpart(program: &Program, block: Id, index: u32, other: Id) -> Option<u32> {
    let wanted = built_in(program, block, index)?;
    (0..program.arg_count(other) as u32)
        .find(|&index| built_in(program, other, index) == Some(wanted))
}

/// A block with the members of both. If the first file redeclares its block, that decides which
/// there are.
pub fn merge(
    program: &mut Program,
    (a, first): (Id, &mut Declaration),
    (b, second): (Id, &Declaration),
) -> Result<Id, Difference> {
    let indices = |block: Id| 0..program.arg_count(block) as u32;
    // Each member, by its positions in the two blocks.
    let mut members: Vec<[Option<u32>; 2]> =
        indices(a).map(|index| [Some(index), counterpart(program, a, index, b)]).collect();
    let extra: Vec<u32> =
        indices(b).filter(|&index| counterpart(program, b, index, a).is_none()).collect();

    // GLSL 4.60 §7.1.6: all that redeclare a block must do so alike.
    if first.is_kept
        && second.is_kept
        && (!extra.is_empty() || members.len() != program.arg_count(b))
    {
        return Err("list of members");
    }
    if !first.is_kept {
        members.extend(extra.into_iter().map(|index| [None, Some(index)]));
    }

    let mut types = Args::new();
    let mut unsized_members = Vec::new();
    for (index, &[in_a, in_b]) in (0..).zip(&members) {
        let from_a = in_a.map(|own| arrays::member(program, a, first, own));
        let from_b = in_b.map(|own| arrays::member(program, b, second, own));
        let member = match from_a.zip(from_b) {
            Some((from_a, from_b))
                if is_nested(program, from_a.ty) && is_nested(program, from_b.ty) =>
            {
                // The distances of each view. Only a redeclaration fixes how many there are.
                let [x, y] =
                    [(from_a, first.is_kept), (from_b, second.is_kept)].map(|(array, is_kept)| {
                        arrays::Array { ty: program.id(array.ty, 0), is_unsized: !is_kept }
                    });
                if arrays::choose(program, x, y)?.ty == x.ty { from_a } else { from_b }
            }
            Some((from_a, from_b)) => arrays::merge_members(program, from_a, from_b)?,
            None => from_a.or(from_b).ok_or("list of members")?,
        };
        types.push(member.ty.into());
        unsized_members.extend(member.is_unsized.then_some(index));
    }

    first.unsized_members = unsized_members;

    let block = program.add_global(Op::TypeStruct, NONE, &types);
    let names = merge_notes(
        program,
        [a, b].map(|side| Ids::from_slice(program.notes(program[side].names))),
        &members,
    );
    program[block].names = program.add_notes(&names);

    let decorations = [a, b].map(|side| Ids::from_slice(program.notes(program[side].decorations)));
    let decorations = merge_notes(program, decorations, &members);
    program[block].decorations = program.intern_notes(&decorations);
    Ok(block)
}

fn is_nested(program: &Program, ty: Id) -> bool {
    program.is_array(ty) && program.is_array(program.id(ty, 0))
}

/// The notes of both blocks, with each member at its new position. Of two that say the same kind of
/// thing, the first.
fn merge_notes(program: &mut Program, lists: [Ids; 2], members: &[[Option<u32>; 2]]) -> Ids {
    let mut merged = Ids::new();
    let mut seen = rustc_hash::FxHashSet::default();
    for (side, notes) in lists.into_iter().enumerate() {
        for note in notes {
            let op = program[note].op;
            let (member, kind) = match op {
                Op::Name => (None, None),
                Op::MemberName => (Some(program.word(note, 1)), None),
                _ => (program.decoration_of(note).0, Some(program.decoration_of(note).1)),
            };
            let position =
                member.and_then(|own| members.iter().position(|member| member[side] == Some(own)));
            if member.is_some() && position.is_none() || !seen.insert((position, kind)) {
                continue;
            }

            let copy = program.duplicate(note);
            if let Some(position) = position {
                program.args_mut(copy)[1] = Arg::Word(position as u32);
            }
            merged.push(copy);
        }
    }
    merged
}
