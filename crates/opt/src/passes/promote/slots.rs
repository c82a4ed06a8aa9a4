//! The slots of the variables that become values. A variable that is split has one for each part
//! that is no structure or array, in the order of the parts. Any other has one for its whole value.

use spirant_spirv::{Decoration, Op};

use super::locals::{Locals, Pointer};
use crate::ir::{Id, NONE, NoteFlags, Notes, Program};

/// A value that a variable, or a part of one, holds.
pub struct Slot {
    pub ty: Id,
    /// The `RelaxedPrecision` of its phis.
    pub precision: Notes,
    /// The index of its variable.
    pub variable: usize,
    /// Its value at this point of the walk, or `NONE` while it is undefined.
    pub value: Id,
    /// The variable that holds it if it stays in memory, or `NONE` until that is needed.
    pub cell: Id,
}

/// Makes the slots, and tells each variable where its own start.
pub fn assign(program: &mut Program, locals: &mut Locals<'_>) -> Vec<Slot> {
    let mut slots = Vec::with_capacity(locals.variables.len());
    for (index, variable) in locals.variables.iter_mut().enumerate() {
        if !variable.is_promoted {
            continue;
        }
        variable.first_slot = slots.len() as u32;
        let mut add = |program: &mut Program, ty, is_relaxed| {
            let precision = if is_relaxed { program.relaxed_precision() } else { Notes::default() };
            slots.push(Slot { ty, precision, variable: index, value: NONE, cell: NONE });
        };

        let ty = variable.ty;
        let is_relaxed = program.has(variable.id, NoteFlags::RELAXED);
        if variable.is_split {
            each_leaf(program, ty, is_relaxed, &mut add);
        } else {
            add(program, ty, is_relaxed);
        }
    }
    slots
}

/// Whether a split variable has slots for the parts of this type.
pub fn is_aggregate(program: &Program, ty: Id) -> bool {
    matches!(program[ty].op, Op::TypeStruct | Op::TypeArray) && program.facts(ty).parts > 0
}

/// Visits the type of each slot, with whether it has relaxed precision. Only types of bounded depth
/// are split, so this may recurse.
fn each_leaf(
    program: &mut Program,
    ty: Id,
    is_relaxed: bool,
    visit: &mut impl FnMut(&mut Program, Id, bool),
) {
    if !is_aggregate(program, ty) {
        return visit(program, ty, is_relaxed);
    }
    for part in 0..program.facts(ty).parts {
        // SPIR-V 2.14: a member of a structure may have the decoration by itself.
        let is_relaxed = is_relaxed
            || program.find_decoration(ty, Some(part), Decoration::RelaxedPrecision).is_some();
        each_leaf(program, program.part_type(ty, part), is_relaxed, visit);
    }
}

/// Where a pointer leads.
pub struct Place<'a> {
    pub slot: u32,
    /// The type of the slot, or of the slots from it on if `is_spread`.
    pub ty: Id,
    /// Whether it is a structure or an array whose parts have slots of their own.
    pub is_spread: bool,
    /// The indices within the slot's value.
    pub rest: &'a [Id],
}

#[inline]
pub fn locate<'a>(program: &Program, locals: &'a Locals<'_>, pointer: &Pointer) -> Place<'a> {
    let variable = &locals.variables[pointer.variable as usize];
    let is_spread = |ty| variable.is_split && is_aggregate(program, ty);
    let mut slot = variable.first_slot;
    let mut ty = variable.ty;
    let mut rest = locals.path(pointer);

    while let [index, after @ ..] = rest
        && is_spread(ty)
    {
        // A variable with any other index into a structure or an array is not promoted.
        let index = program.index_value(*index).unwrap_or(0);
        let leaves = |part| program.facts(program.part_type(ty, part)).leaves.max(1);
        slot += match program[ty].op {
            Op::TypeArray => index * leaves(0),
            _ => (0..index).map(leaves).sum(),
        };
        ty = program.part_type(ty, index);
        rest = after;
    }
    Place { slot, ty, is_spread: is_spread(ty), rest }
}
