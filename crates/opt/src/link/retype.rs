//! Mends the pointers into variables whose type has changed.

use rustc_hash::FxHashMap;
use spirant_spirv::{BuiltIn, Op};

use super::built_in_blocks;
use crate::ir::{Id, Program};

/// Takes each such variable with the type that it held before.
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
        let base = program.id(pointer, 0);
        let Some(mut old) = earlier.get(&base).copied() else { continue };
        let mut new = program.pointee(base);
        for operand in 1..program.arg_count(pointer) {
            let old_index = program.index_value(program.id(pointer, operand)).unwrap_or(0);
            let mut new_index = old_index;
            if old != new && built_in_blocks::is_one(program, old) {
                let Some(index) = built_in_blocks::counterpart(program, old, old_index, new) else {
                    return Some((pointer, built_in_blocks::built_in(program, old, old_index)?));
                };
                new_index = index;
                let constant =
                    program.constant(program[program.id(pointer, operand)].ty, &[index.into()]);
                program.set_id(pointer, operand, constant);
            }
            old = program.part_type(old, old_index);
            new = program.part_type(new, new_index);
        }
        program.retype_chain(pointer);
        earlier.insert(pointer, old);
    }
    None
}
