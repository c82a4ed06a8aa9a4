//! Makes `Private` variables local to the entry points that use them, and drops stores that nothing
//! reads.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Capability, Op, StorageClass};

use crate::ir::{Arg, Args, Function, Id, Memory, NoteFlags, Program};

/// How the module uses a global variable.
#[derive(Clone, Copy, Default)]
struct Uses {
    is_read: bool,
    /// By anything but loads, stores and access chains.
    escapes: bool,
    is_in_callee: bool,
}

/// Finds the uses of each variable of the invocation's or the workgroup's own.
fn find_uses(
    program: &Program,
    functions: &[Function],
    is_entry: impl Fn(Id) -> bool,
) -> FxHashMap<Id, Uses> {
    // With an explicit layout, workgroup variables overlap.
    let overlaps = program.has_capability(Capability::WorkgroupMemoryExplicitLayoutKHR);
    let is_own = |&&id: &&Id| {
        let is_shared =
            program.has(id, NoteFlags::SHARED) || program.facts(program.pointee(id)).is_shared;
        let storage = program
            .storage(id)
            .filter(|_| program[id].op == Op::Variable && program.traits.is_shader && !is_shared);
        (storage == Some(StorageClass::Private)
            || storage == Some(StorageClass::Workgroup) && !overlaps)
            && program.decoration(id, spirant_spirv::Decoration::LinkageAttributes).is_none()
    };

    let mut uses: FxHashMap<Id, Uses> =
        program.globals.iter().filter(is_own).map(|&id| (id, Uses::default())).collect();
    if uses.is_empty() {
        return uses;
    }
    for operand in
        program.globals.iter().chain(&program.epilogue).flat_map(|&inst| program.ids(inst))
    {
        uses.entry(operand).and_modify(|uses| uses.escapes = true);
    }

    for function in functions {
        let is_callee = !is_entry(function.id) || function.is_frozen;
        for inst in function.code() {
            for (index, operand) in
                program.ids(inst).enumerate().filter(|&(_, it)| program.storage(it).is_some())
            {
                let Some(uses) = uses.get_mut(&program.root(operand)) else { continue };
                let is_access = matches!(program[inst].op, Op::Load | Op::Store)
                    && program.accessed_memory(inst) != Memory::Shared;
                let is_chain =
                    program.is_access_chain(inst) && program.root(inst) == program.root(operand);
                uses.is_read |= program[inst].op == Op::Load;
                uses.escapes |= index > 0 || !(is_access || is_chain) || function.is_frozen;
                uses.is_in_callee |= is_callee;
            }
        }
    }
    uses
}

/// Gives each function that `is_entry` accepts its own copy of the private variables that no other
/// kind uses.
pub fn localize(
    program: &mut Program,
    functions: &mut [Function],
    is_entry: impl Fn(Id) -> bool + Copy,
) {
    let mut movable = find_uses(program, functions, is_entry);
    movable.retain(|&id, uses| {
        !uses.escapes && !uses.is_in_callee && program.storage(id) == Some(StorageClass::Private)
    });
    for function in
        functions.iter_mut().filter(|function| is_entry(function.id) && !movable.is_empty())
    {
        let accesses: Vec<Id> = function
            .code()
            .filter(|&inst| movable.contains_key(&program.root(program.id(inst, 0))))
            .collect();
        let mut copies = FxHashMap::default();
        let mut variables = Vec::new();
        for inst in accesses {
            let pointer = program.id(inst, 0);
            if program.is_access_chain(inst) {
                program[inst].ty =
                    program.pointer_type(StorageClass::Function, program.pointee(inst));
            }
            if program[pointer].is_global {
                let copy = *copies.entry(pointer).or_insert_with(|| {
                    variables.push(local_copy(program, pointer));
                    variables[variables.len() - 1]
                });
                program.set_id(inst, 0, copy);
            }
        }
        for entry in function.blocks.iter_mut().take(1) {
            entry.insts.splice(..0, variables.drain(..));
        }
    }
}

fn local_copy(program: &mut Program, variable: Id) -> Id {
    let copy = program.duplicate(variable);
    let mut args = Args::from_slice(program.args(copy));
    args[0] = Arg::Word(StorageClass::Function.0);
    program.rewrite(copy, Op::Variable, &args);
    program[copy].ty = program.pointer_type(StorageClass::Function, program.pointee(variable));
    program[copy].is_global = false;
    copy
}

/// Removes the stores to variables that are never read, and gives the functions that lost any.
pub fn drop_unread_stores(program: &Program, functions: &mut [Function]) -> FxHashSet<Id> {
    let mut unread = find_uses(program, functions, |_| true);
    unread.retain(|_, uses| !uses.is_read && !uses.escapes);
    let is_dead = |inst: Id| {
        program[inst].op == Op::Store && unread.contains_key(&program.root(program.id(inst, 0)))
    };
    let mut changed = FxHashSet::default();
    for function in
        functions.iter_mut().filter(|function| !unread.is_empty() && function.code().any(is_dead))
    {
        for block in &mut function.blocks {
            block.insts.retain(|&inst| !is_dead(inst));
        }
        changed.insert(function.id);
    }
    changed
}
