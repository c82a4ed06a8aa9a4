//! Removes the copies that a compiler makes in order to index an array by a variable.
//!
//! A copy of a constant becomes one initialized variable for all its uses. A copy of read-only memory is read in place.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, Op, StorageClass};

use super::locals::Locals;
use crate::ir::{Arg, Function, Id, Memory, NONE, NoteFlags, Program};

pub fn run(program: &mut Program, function: &mut Function, locals: &Locals) {
    let (mut tables, mut moved, mut removed) = (FxHashMap::default(), Vec::new(), FxHashSet::default());
    let mut storages = FxHashMap::default();
    let is_copy = |it: &&super::locals::Variable| it.is_stored_once() && !it.is_promoted && it.declare == NONE;
    for variable in locals.variables.iter().filter(is_copy) {
        let (id, store) = (variable.id, variable.first_store.map_or(NONE, |(store, _)| store));
        let value = program.id(store, 1);
        if program.is_constant(value) {
            let table = *tables.entry((program[id].ty, program[id].decorations, value)).or_insert(id);
            program.rewrite(id, Op::Variable, &[Arg::Word(StorageClass::Function.0), value.into()]);
            program.replace(id, table);
            moved.extend((table == id).then_some(id));
        } else if let Some((source, storage)) = read_only_source(program, value) {
            storages.insert(id, storage);
            program.replace(id, source);
        } else {
            continue;
        }
        removed.extend([id, store]);
    }
    if removed.is_empty() {
        return;
    }
    for pointer in &locals.pointers {
        if let Some(&storage) = storages.get(&locals.variables[pointer.variable as usize].id) {
            program[pointer.inst].ty = program.pointer_type(storage, program.pointee(pointer.inst));
        }
    }
    function.blocks.iter_mut().for_each(|block| block.insts.retain(|inst| !removed.contains(inst)));
    function.blocks[0].insts.splice(..0, moved);
}

/// Where a value was loaded from, if that cannot change and may be indexed by any value.
fn read_only_source(program: &Program, value: Id) -> Option<(Id, StorageClass)> {
    (program[value].op == Op::Load && program.accessed_memory(value) == Memory::ReadOnly).then_some(())?;
    let source = program.id(value, 0);
    let (root, storage) = (program.root(source), program.storage(source)?);
    // Push constants and arrays of descriptors need an index that all invocations agree on.
    let takes_any_index = match storage {
        StorageClass::Uniform => source != root && !program.has(source, NoteFlags::NON_UNIFORM),
        StorageClass::Input => program.decoration(root, Decoration::Location).is_some(),
        _ => false,
    };
    takes_any_index.then_some((source, storage))
}
