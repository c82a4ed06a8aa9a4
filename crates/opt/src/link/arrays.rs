//! The sizes of arrays that a file declares without one (GLSL 4.1.9).

use spirant_spirv::file_facts::Declaration;
use spirant_spirv::{Decoration, Op};

use super::merge::statements;
use super::unify::{Difference, Rules, have_same_names, unify};
use crate::ir::operands::OpTypeArray;
use crate::ir::{Id, NONE, Program};

/// The type of a variable or a member, as one file has it. It need not be an array.
#[derive(Clone, Copy)]
pub struct Array {
    pub ty: Id,
    /// Whether its length is only the least that a file needs.
    pub is_unsized: bool,
}

/// The length, with a specialization constant at its default. `None` for a runtime array or an
/// expression.
pub fn length(program: &Program, array: Id) -> Option<u32> {
    program.default_word(program.array_length(array)?)
}

/// Of two arrays, the one whose length serves both files.
pub fn choose(program: &mut Program, a: Array, b: Array) -> Result<Array, Difference> {
    let exceeds = |a: Array, b: Array| {
        length(program, a.ty).zip(length(program, b.ty)).is_some_and(|(a, b)| a > b)
    };
    let [a_length, b_length] = [a, b].map(|array| program.array_length(array.ty).unwrap_or(NONE));

    match (a.is_unsized, b.is_unsized) {
        (true, true) if program[b.ty].op == Op::TypeRuntimeArray || exceeds(b, a) => Ok(b),
        (true, true) => Ok(a),
        // A declared size must cover every index that the other file uses.
        (true, false) if !exceeds(a, b) => Ok(b),
        (false, true) if !exceeds(b, a) => Ok(a),
        (false, false) if unify(program, a_length, b_length, Rules::Spirv) => Ok(a),
        _ => Err("array size"),
    }
}

/// Like [`choose`], for a member of two blocks, whose types must be alike in all else.
pub fn merge_members(program: &mut Program, a: Array, b: Array) -> Result<Array, Difference> {
    let elements = program.element_type(a.ty).zip(program.element_type(b.ty));
    let (a_element, b_element) = elements.unwrap_or((a.ty, b.ty));
    let has_one_stride = program.decoration(a.ty, Decoration::ArrayStride)
        == program.decoration(b.ty, Decoration::ArrayStride);
    if !has_one_stride || !unify(program, a_element, b_element, Rules::Glsl) {
        return Err("type or layout");
    }

    if elements.is_none() || unify(program, a.ty, b.ty, Rules::Glsl) {
        return Ok(Array { ty: program.resolve(a.ty), is_unsized: a.is_unsized && b.is_unsized });
    }
    choose(program, a, b)
}

/// One member of a block.
pub fn member(program: &Program, block: Id, declaration: &Declaration, index: u32) -> Array {
    Array {
        ty: program.part_type(block, index),
        is_unsized: declaration.unsized_members.contains(&index),
    }
}

/// Of two blocks with members of no size, the one that is large enough for both files. `first` is
/// told which members still have no size.
pub fn merge_blocks(
    program: &mut Program,
    (a, first): (Id, &mut Declaration),
    (b, second): (Id, &Declaration),
) -> Result<Id, Difference> {
    let count = program.member_count(a);
    if program[a].op != Op::TypeStruct
        || program[b].op != Op::TypeStruct
        || count != program.member_count(b)
        || !have_same_names(program, a, b)
    {
        return Err("type");
    }

    let mut members = Vec::new();
    for index in 0..count {
        let from_a = member(program, a, first, index);
        let from_b = member(program, b, second, index);
        members.push(merge_members(program, from_a, from_b)?);
    }
    first.unsized_members =
        (0..count).filter(|&index| members[index as usize].is_unsized).collect();

    // The places of the members after such an array follow from its size.
    let differs = |&index: &u32| program.part_type(a, index) != program.part_type(b, index);
    let resized = (0..count).find(differs).unwrap_or(count);
    let counts = |note: Id| match program.decoration_of(note) {
        (_, Decoration::RelaxedPrecision) => false,
        (Some(index), Decoration::Offset | Decoration::Location) => index <= resized,
        _ => true,
    };
    if statements(program, program[a].decorations, counts)
        != statements(program, program[b].decorations, counts)
    {
        return Err("type or layout");
    }
    if resized == count && unify(program, a, b, Rules::Glsl) {
        return Ok(program.resolve(a));
    }

    // The linker lays out no block, so one of the two must already have every size.
    let fits = |&block: &Id| {
        program.ids(block).eq(members.iter().map(|member| program.resolve(member.ty)))
    };
    [a, b]
        .into_iter()
        .find(fits)
        .ok_or("layout, as each file needs more of one of its unsized arrays,")
}

/// An array of the same length, with another element.
pub fn with_element(program: &mut Program, array: Id, element: Id) -> Id {
    if program.part_type(array, 0) == program.resolve(element) {
        return array;
    }
    // A runtime array has its element in the same place.
    let mut operands = program.args(array).to_vec();
    operands[OpTypeArray::ELEMENT_TYPE.index()] = element.into();
    program.add_global(program[array].op, NONE, &operands)
}
