//! Makes `Private` variables local to the entry points that use them, and drops stores that nothing
//! reads.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Capability, Decoration, Op, StorageClass};

use super::calls::callees_of;
use super::{dead_globals, interfaces};
use crate::ir::operands::{OpEntryPoint, OpVariable};
use crate::ir::{Function, Id, NoteFlags, Program};

/// How the module uses a global variable.
#[derive(Clone, Copy, Default)]
struct Uses {
    is_read: bool,
    /// Whether it is used by anything but loads, stores and access chains.
    escapes: bool,
    /// Whether a function that is no entry point uses it.
    is_in_callee: bool,
}

/// A load, a store or an access chain.
#[derive(Clone, Copy)]
struct Access {
    /// The position of its function.
    function: usize,
    inst: Id,
    /// Its first operand, and the variable that this leads into.
    pointer: Id,
    variable: Id,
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

/// Finds the uses of each of the module's own variables that is in one of these classes. The
/// accesses are in the order of the code.
fn find_uses(
    program: &Program,
    functions: &[Function],
    classes: &[StorageClass],
    is_entry: impl Fn(Id) -> bool,
) -> (FxHashMap<Id, Uses>, Vec<Access>) {
    let is_meant = |&id: &Id| program.storage(id).is_some_and(|class| classes.contains(&class));
    let mut uses: FxHashMap<Id, Uses> =
        own_variables(program).filter(is_meant).map(|id| (id, Uses::default())).collect();
    let mut accesses = Vec::new();
    if uses.is_empty() {
        return (uses, accesses);
    }

    // Outside functions, a variable may be named by an initializer or by debug information.
    for &inst in program.globals.iter().chain(&program.epilogue) {
        for operand in program.ids(inst).filter(|&id| program[id].op == Op::Variable) {
            uses.entry(operand).and_modify(|uses| uses.escapes = true);
        }
    }

    // Few operands have the type of a pointer into one of these, so that is looked at first.
    let mut is_watched = vec![false; program.next_id().0 as usize];
    for &ty in &program.globals {
        let class = program.decode_type(ty).storage_class();
        is_watched[ty.0 as usize] = class.is_some_and(|class| classes.contains(&class));
    }

    for (position, function) in functions.iter().enumerate() {
        let is_callee = !is_entry(function.id) || function.is_frozen;
        function.visit_code(|inst| {
            if program.takes_only_numbers(inst) {
                return;
            }
            for (index, operand) in program.ids(inst).enumerate() {
                if !is_watched[program[operand].ty.0 as usize] {
                    continue;
                }
                let root = program.root(operand);
                let Some(uses) = uses.get_mut(&root) else { continue };

                // In each of these the pointer is the first operand. Anywhere else it is a value.
                let is_access = matches!(program[inst].op, Op::Load | Op::Store)
                    && !program.is_shared_access(inst);
                let is_chain = program.is_access_chain(inst) && program.root(inst) == root;
                uses.escapes |= index > 0 || !(is_access || is_chain) || function.is_frozen;
                uses.is_read |= program[inst].op == Op::Load;
                uses.is_in_callee |= is_callee;
                if !uses.escapes {
                    accesses.push(Access {
                        function: position,
                        inst,
                        pointer: operand,
                        variable: root,
                    });
                }
            }
        });
    }
    (uses, accesses)
}

/// The functions that start an invocation and that nothing else refers to.
pub fn uncalled_entry_points(program: &Program, functions: &[Function]) -> FxHashSet<Id> {
    let function_of = |entry_point| program.get(entry_point, OpEntryPoint::ENTRY_POINT);
    let mut entries: FxHashSet<Id> = program.declared(Op::EntryPoint).map(function_of).collect();
    entries.retain(|&id| !dead_globals::is_exported(program, id));
    for callee in functions.iter().flat_map(|function| callees_of(program, function)) {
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
    let (uses, mut accesses) =
        find_uses(program, functions, &[StorageClass::Private], |id| entries.contains(&id));
    accesses.retain(|access| {
        let Uses { escapes, is_in_callee, .. } = uses[&access.variable];
        !escapes && !is_in_callee
    });

    let mut moved = FxHashSet::default();
    for accesses in accesses.chunk_by(|a, b| a.function == b.function) {
        let function = &mut functions[accesses[0].function];
        localize_in(program, function, accesses, &mut moved);
        program.verify_function("making private variables local", function);
    }
    moved
}

fn localize_in(
    program: &mut Program,
    function: &mut Function,
    accesses: &[Access],
    moved: &mut FxHashSet<Id>,
) {
    let mut copies = FxHashMap::default();
    let mut variables = Vec::new();
    for &Access { inst, pointer, .. } in accesses {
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
    let classes = [StorageClass::Private, StorageClass::Workgroup];
    let (uses, mut stores) = find_uses(program, functions, &classes, |_| true);
    stores.retain(|access| {
        let Uses { is_read, escapes, .. } = uses[&access.variable];
        !is_read && !escapes && program[access.inst].op == Op::Store
    });

    let mut changed = FxHashSet::default();
    for stores in stores.chunk_by(|a, b| a.function == b.function) {
        let dead: FxHashSet<Id> = stores.iter().map(|store| store.inst).collect();
        let function = &mut functions[stores[0].function];
        for block in &mut function.blocks {
            block.retain(|inst| program[inst].op != Op::Store || !dead.contains(&inst));
        }
        changed.insert(function.id);
    }
    changed
}
