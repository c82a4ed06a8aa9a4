//! Removes the copies that a compiler makes in order to index an array by a variable.
//!
//! A copy of a constant becomes one initialized variable for all its uses. A copy of read-only
//! memory is read in place.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Decoration, Op, StorageClass};

use super::locals::{Locals, stored_value};
use super::variable::{Promotion, Variable};
use crate::ir::operands::{OpCopyLogical, OpLoad};
use crate::ir::{Arg, Function, Id, Memory, NONE, NoteFlags, Program};

pub fn run(
    program: &mut Program,
    function: &mut Function,
    locals: &Locals<'_>,
    promotion: Promotion,
) {
    // The one variable for each constant, and those variables in order.
    let mut tables = FxHashMap::default();
    let mut moved = Vec::new();
    let mut removed = FxHashSet::default();
    let mut read_in_place = FxHashSet::default();
    // A variable that a debugger knows of has to stay.
    let is_copy = |variable: &&Variable| {
        variable.is_stored_once() && !variable.is_promoted && variable.declare == NONE
    };

    for variable in locals.variables.iter().filter(is_copy) {
        let id = variable.id;
        let Some((store, _)) = variable.first_store else { continue };
        let Some(value) = stored_value(program, store) else { continue };

        if program.is_constant(value) && promotion != Promotion::Copies {
            let key = (program[id].ty, program[id].decorations, value);
            let table = *tables.entry(key).or_insert(id);
            program.rewrite(id, Op::Variable, &[Arg::Word(StorageClass::Function.0), value.into()]);
            program.replace(id, table);
            if table == id {
                moved.push(id);
            }
        } else if let Some(source) = read_only_source(program, value, promotion) {
            read_in_place.insert(id);
            program.replace(id, source);
        } else {
            continue;
        }
        removed.extend([id, store]);
    }
    if removed.is_empty() {
        return;
    }

    // A chain into what is now read in place has another storage class.
    for pointer in &locals.pointers {
        let variable = locals.variables[pointer.variable as usize].id;
        if pointer.inst != variable && read_in_place.contains(&variable) {
            program.retype_chain(pointer.inst);
        }
    }
    for block in &mut function.blocks {
        let may_go = |inst: Id| matches!(program[inst].op, Op::Variable | Op::Store);
        block.retain(|inst| !(may_go(inst) && removed.contains(&inst)));
        if !read_in_place.is_empty() {
            convert_loads(program, &mut block.insts);
        }
    }
    // In the entry block, a table dominates the uses of every copy that it stands for.
    function.blocks[0].insts.splice(..0, moved);
}

/// In a block of memory, an array or a structure has a type with a layout. A load of it is followed
/// by a conversion.
fn convert_loads(program: &mut Program, insts: &mut Vec<Id>) {
    for inst in std::mem::take(insts) {
        let pointee =
            program.find(inst, OpLoad::POINTER).map_or(NONE, |from| program.pointee(from));
        if pointee != NONE && pointee != program[inst].ty {
            let load = program.duplicate(inst);
            program[load].ty = pointee;
            program.rewrite(inst, Op::CopyLogical, &[load.into()]);
            insts.push(load);
        }
        insts.push(inst);
    }
}

/// Where a value was loaded from, if that cannot change and may be indexed by any value.
fn read_only_source(program: &Program, value: Id, promotion: Promotion) -> Option<Id> {
    let load = program.find(value, OpCopyLogical::OPERAND).unwrap_or(value);
    let source = program.find(load, OpLoad::POINTER)?;
    if program.accessed_memory(load) != Memory::ReadOnly {
        return None;
    }
    let root = program.root(source);
    let storage = program.storage(source)?;

    // Push constants and arrays of descriptors need an index that all invocations agree on.
    let takes_any_index = match storage {
        StorageClass::Uniform => source != root && !program.has(source, NoteFlags::NON_UNIFORM),
        StorageClass::Input => program.is_decorated(root, Decoration::Location),
        // No shader may have a copy of descriptors, so an index into one was meant for them.
        StorageClass::UniformConstant => {
            promotion != Promotion::Everything && !program.facts_of(value).is_plain
        }
        _ => false,
    };
    takes_any_index.then_some(source)
}
