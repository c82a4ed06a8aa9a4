//! Loads only the parts of a structure or an array that are used.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Op, StorageClass};

use crate::ir::operands::{OpCompositeExtract, OpLoad};
use crate::ir::{Effect, Function, Id, Memory, Program, id_args};

/// The share of its parts below which a load is taken apart, unless another is asked for.
pub const USUAL_PERCENT: u32 = 90;

/// Takes each load of which less than `percent` of the parts are extracted, and nothing else is
/// made.
pub fn run(program: &mut Program, function: &mut Function, percent: u32) {
    let is_load = |&inst: &Id| is_candidate(program, inst);
    let mut extractions: FxHashMap<Id, Vec<Id>> =
        function.code().filter(is_load).map(|load| (load, Vec::new())).collect();
    if extractions.is_empty() {
        return;
    }
    for user in function.code() {
        for operand in program.ids(user) {
            if first_index(program, user).is_some() {
                extractions.entry(operand).and_modify(|users| users.push(user));
            } else if program[operand].op == Op::Load {
                extractions.remove(&operand);
            }
        }
    }
    extractions.retain(|&load, users| {
        let used: FxHashSet<_> = users.iter().map(|&user| first_index(program, user)).collect();
        // The length of an array may be a specialization constant, and then counts as large.
        let parts = Some(program.facts_of(load).parts).filter(|&parts| parts > 0);
        let allowed = u64::from(parts.unwrap_or(u32::MAX)) * u64::from(percent);
        !users.is_empty() && used.len() as u64 * 100 < allowed
    });

    // Each part is read where the whole was, so no store can come between.
    let moved: FxHashSet<Id> = extractions.values().flatten().copied().collect();
    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            match extractions.get(&inst) {
                Some(users) => {
                    for &user in users {
                        let chain =
                            chain_to_part(program, program.get(inst, OpLoad::POINTER), user);
                        program.pass_non_uniform(inst, user);
                        program.rewrite(user, Op::Load, &[chain.into()]);
                        block.insts.extend([chain, user]);
                    }
                }
                None if moved.contains(&inst) => {}
                None => block.insts.push(inst),
            }
        }
    }
}

/// Whether an instruction loads a structure or an array from outside the invocation.
fn is_candidate(program: &Program, inst: Id) -> bool {
    program.effect(inst) == Effect::Load
        && matches!(program[program[inst].ty].op, Op::TypeStruct | Op::TypeArray)
        && program.memory_operands(inst).is_none()
        && matches!(program.accessed_memory(inst), Memory::ReadOnly | Memory::Other)
        && program.pointee(program.get(inst, OpLoad::POINTER)) == program[inst].ty
}

fn first_index(program: &Program, inst: Id) -> Option<u32> {
    program.find(inst, OpCompositeExtract::COMPOSITE)?;
    program.item(inst, OpCompositeExtract::INDEXES, 0)
}

/// A new access chain to the part that an `OpCompositeExtract` takes of what a pointer holds.
pub fn chain_to_part(program: &mut Program, pointer: Id, extraction: Id) -> Id {
    let path: Vec<u32> = program.list(extraction, OpCompositeExtract::INDEXES).collect();
    let mut operands = id_args([pointer]);
    operands.extend(id_args(path.into_iter().map(|index| program.uint_constant(index))));

    let storage = program.storage(pointer).unwrap_or(StorageClass::Function);
    let ty = program.pointer_type(storage, program[extraction].ty);
    let chain = program.add_at(extraction, Op::AccessChain, ty, &operands);
    program.pass_non_uniform(pointer, chain);
    chain
}
