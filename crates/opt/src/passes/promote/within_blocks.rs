//! Forwards the stores and loads of local variables within each block, and drops a store that the
//! block overwrites before anything reads it.

use rustc_hash::FxHashSet;

use super::locals::Locals;
use crate::ir::operands::{AnyAccess, OpStore};
use crate::ir::{Function, Id, NONE, NoteFlags, Program};

/// What one block knows of a variable.
#[derive(Clone, Copy, Default)]
struct Known {
    /// The label of that block.
    block: Id,
    /// What the whole variable holds, or `NONE`.
    value: Id,
    /// A store of all of it that nothing has read from memory, or `NONE`.
    unread_store: Id,
}

pub fn run(program: &mut Program, function: &mut Function, locals: &Locals<'_>) {
    let mut all_known = vec![Known::default(); locals.variables.len()];
    let mut removed = FxHashSet::default();
    for block in &mut function.blocks {
        for &inst in &block.insts {
            let pointer = program.find(inst, AnyAccess::POINTER);
            let Some(pointer) = pointer.and_then(|pointer| locals.find(pointer)) else { continue };
            let variable = &locals.variables[pointer.variable as usize];
            if variable.escapes || program.facts(program.pointee(variable.id)).is_shared {
                continue;
            }

            let nothing = Known { block: block.label, ..Known::default() };
            let known = &mut all_known[pointer.variable as usize];
            if known.block != block.label {
                *known = nothing;
            }
            let is_whole = pointer.inst == variable.id;
            let is_plain = !program.has(inst, NoteFlags::SEMANTIC);
            match program.find(inst, OpStore::OBJECT) {
                Some(value) if is_whole => {
                    // A debugger may look at each value that a variable has had.
                    if known.unread_store != NONE && variable.declare == NONE {
                        removed.insert(known.unread_store);
                    }
                    *known = Known { value, unread_store: inst, ..nothing };
                }
                Some(_) => *known = nothing,
                None if is_whole && is_plain && program[known.value].ty == program[inst].ty => {
                    program.replace(inst, known.value);
                    removed.insert(inst);
                }
                None if is_whole => *known = Known { value: inst, ..nothing },
                None => known.unread_store = NONE,
            }
        }

        if !removed.is_empty() {
            block.insts.retain(|inst| !removed.contains(inst));
            removed = FxHashSet::default();
        }
    }
}
