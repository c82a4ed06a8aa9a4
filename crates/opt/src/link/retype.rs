//! Mends the pointers into variables whose type has changed.

use rustc_hash::FxHashMap;
use spirant_spirv::{BuiltIn, Op};

use super::built_in_blocks;
use crate::ir::{Id, Ids, Program};

/// `earlier` has each such variable with the type that it held before.
///
/// Gives the first pointer to a built-in that its block no longer has, if there is one.
pub fn follow(program: &mut Program, mut earlier: FxHashMap<Id, Id>) -> Option<(Id, BuiltIn)> {
    if earlier.is_empty() {
        return None;
    }
    // A pointer comes after the one that it is made from.
    let is_derived =
        |inst: &Id| program.is_access_chain(*inst) || program[*inst].op == Op::CopyObject;
    let pointers: Vec<Id> = program.all().filter(is_derived).collect();

    for pointer in pointers {
        // A copy is like a chain without indices.
        let operands: Ids = program.ids(pointer).collect();
        let Some((&base, indices)) = operands.split_first() else { continue };
        let Some(mut old) = earlier.get(&base).copied() else { continue };
        let mut new = program.pointee(base);

        for (position, &index) in (1..).zip(indices) {
            let old_index = program.index_value(index).unwrap_or(0);
            let mut new_index = old_index;
            // Only in a block of built-ins can a member have moved.
            if old != new && built_in_blocks::is_one(program, old) {
                let Some(moved) = built_in_blocks::counterpart(program, old, old_index, new) else {
                    return Some((pointer, built_in_blocks::built_in(program, old, old_index)?));
                };
                new_index = moved;
                let constant = program.constant(program[index].ty, &[moved.into()]);
                program.set_id_at(pointer, position, constant);
            }
            old = program.part_type(old, old_index);
            new = program.part_type(new, new_index);
        }

        if let Some(storage) = program.storage(base) {
            program[pointer].ty = program.pointer_type(storage, new);
        }
        earlier.insert(pointer, old);
    }
    None
}
