//! Makes `Private` variables local to the entry points that use them, and drops stores that nothing
//! reads.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Capability, Decoration, Op, StorageClass};

use super::calls::callees;
use super::{dead_globals, interfaces};
use crate::ir::operands::{AnyAccess, AnyAccessChain, OpEntryPoint, OpStore, OpVariable};
use crate::ir::{Function, Id, Memory, NoteFlags, Program};

/// How the module uses a global variable.
#[derive(Clone, Copy, Default)]
struct Uses {
    is_read: bool,
    /// Whether it is used by anything but loads, stores and access chains.
    escapes: bool,
    /// Whether a function that is no entry point uses it.
    is_in_callee: bool,
}

/// The variables that nothing but this module's code can see: those of the invocation or of the
/// workgroup.
fn own_variables(program: &Program) -> impl Iterator<Item = Id> {
    // With SPV_KHR_workgroup_memory_explicit_layout, workgroup variables overlap.
    let overlaps = program.has_capability(Capability::WorkgroupMemoryExplicitLayoutKHR);
    program.globals.iter().copied().filter(move |&id| {
        if program[id].op != Op::Variable || !program.traits.is_shader {
            return false;
        }
        let is_inside = match program.storage(id) {
            Some(StorageClass::Private) => true,
            Some(StorageClass::Workgroup) => !overlaps,
            _ => false,
        };
        is_inside
            && !program.has(id, NoteFlags::SHARED)
            && !program.facts(program.pointee(id)).is_shared
            && !program.is_decorated(id, Decoration::LinkageAttributes)
    })
}

/// Finds the uses of each of the module's own variables.
fn find_uses(
    program: &Program,
    functions: &[Function],
    is_entry: impl Fn(Id) -> bool,
) -> FxHashMap<Id, Uses> {
    let mut uses: FxHashMap<Id, Uses> =
        own_variables(program).map(|id| (id, Uses::default())).collect();
    if uses.is_empty() {
        return uses;
    }

    // Outside functions, a variable may be named by an initializer or by debug information.
    for &inst in program.globals.iter().chain(&program.epilogue) {
        for operand in program.ids(inst) {
            uses.entry(operand).and_modify(|uses| uses.escapes = true);
        }
    }

    for function in functions {
        let is_callee = !is_entry(function.id) || function.is_frozen;
        for inst in function.code() {
            for (index, operand) in program.ids(inst).enumerate() {
                if program.storage(operand).is_none() {
                    continue;
                }
                let root = program.root(operand);
                let Some(uses) = uses.get_mut(&root) else { continue };

                // In each of these the pointer is the first operand. Anywhere else it is a value.
                let is_access = matches!(program[inst].op, Op::Load | Op::Store)
                    && program.accessed_memory(inst) != Memory::Shared;
                let is_chain = program.is_access_chain(inst) && program.root(inst) == root;
                uses.escapes |= index > 0 || !(is_access || is_chain) || function.is_frozen;
                uses.is_read |= program[inst].op == Op::Load;
                uses.is_in_callee |= is_callee;
            }
        }
    }
    uses
}

/// The functions that start an invocation and that nothing else refers to.
pub fn uncalled_entry_points(program: &Program, functions: &[Function]) -> FxHashSet<Id> {
    let function_of = |entry_point| program.get(entry_point, OpEntryPoint::ENTRY_POINT);
    let mut entries: FxHashSet<Id> = program.declared(Op::EntryPoint).map(function_of).collect();
    entries.retain(|&id| !dead_globals::is_exported(program, id));
    for callee in callees(program, functions.iter().flat_map(Function::code)) {
        entries.remove(&callee);
    }
    entries
}

/// Moves the private variables that only entry points use into those.
pub fn move_into_entry_points(program: &mut Program) {
    let moved = program.with_functions(|program, functions| {
        let entries = uncalled_entry_points(program, functions);
        localize(program, functions, &entries)
    });
    program.retain_globals(|_, global| !moved.contains(&global));
    for entry_point in program.declared(Op::EntryPoint).collect::<Vec<_>>() {
        interfaces::retain(program, entry_point, |variable| !moved.contains(&variable));
    }
}

/// Gives each of the `entries` its own copy of the private variables that no other function uses.
/// Gives those variables, which nothing uses any more.
pub fn localize(
    program: &mut Program,
    functions: &mut [Function],
    entries: &FxHashSet<Id>,
) -> FxHashSet<Id> {
    let mut movable = find_uses(program, functions, |id| entries.contains(&id));
    movable.retain(|&id, uses| {
        !uses.escapes && !uses.is_in_callee && program.storage(id) == Some(StorageClass::Private)
    });
    let mut moved = FxHashSet::default();
    if movable.is_empty() {
        return moved;
    }

    for function in functions {
        if entries.contains(&function.id) && !function.blocks.is_empty() {
            localize_in(program, function, |variable| movable.contains_key(&variable), &mut moved);
            program.verify_function("making private variables local", function);
        }
    }
    moved
}

fn localize_in(
    program: &mut Program,
    function: &mut Function,
    is_movable: impl Fn(Id) -> bool,
    moved: &mut FxHashSet<Id>,
) {
    let with_pointer = |inst: Id| {
        let pointer = program
            .find(inst, AnyAccess::POINTER)
            .or_else(|| program.find(inst, AnyAccessChain::BASE))?;
        is_movable(program.root(pointer)).then_some((inst, pointer))
    };
    let accesses: Vec<(Id, Id)> = function.code().filter_map(with_pointer).collect();

    let mut copies = FxHashMap::default();
    let mut variables = Vec::new();
    for (inst, pointer) in accesses {
        if program.is_access_chain(inst) {
            program[inst].ty = program.pointer_type(StorageClass::Function, program.pointee(inst));
        }
        if program[pointer].is_global {
            let new_copy = || *variables.push_mut(local_copy(program, pointer));
            let copy = *copies.entry(pointer).or_insert_with(new_copy);
            program.substitute(inst, pointer, copy);
        }
    }
    function.blocks[0].insts.splice(..0, variables);
    moved.extend(copies.into_keys());
}

/// A variable of a function with the initializer and the notes of a global one.
fn local_copy(program: &mut Program, variable: Id) -> Id {
    let copy = program.duplicate(variable);
    // Only an invalid module has an access chain among its globals, and that is left as it is.
    if program[copy].op == Op::Variable {
        program.set(copy, OpVariable::STORAGE_CLASS, StorageClass::Function);
    }
    program[copy].ty = program.pointer_type(StorageClass::Function, program.pointee(variable));
    program[copy].is_global = false;
    copy
}

/// Removes the stores to variables that are never read, and gives the functions that lost any.
pub fn drop_unread_stores(program: &Program, functions: &mut [Function]) -> FxHashSet<Id> {
    let mut unread = find_uses(program, functions, |_| true);
    unread.retain(|_, uses| !uses.is_read && !uses.escapes);
    let mut changed = FxHashSet::default();
    if unread.is_empty() {
        return changed;
    }

    let is_dead = |inst: Id| {
        let pointer = program.find(inst, OpStore::POINTER);
        pointer.is_some_and(|pointer| unread.contains_key(&program.root(pointer)))
    };
    for function in functions.iter_mut().filter(|function| function.code().any(is_dead)) {
        for block in &mut function.blocks {
            block.insts.retain(|&inst| !is_dead(inst));
        }
        changed.insert(function.id);
    }
    changed
}
