//! Puts into variables the values that cross from one block to another, so that edges can be
//! changed without a thought for phis and dominance.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use super::super::code::Emitter;
use super::prepend;
use crate::ir::{Function, Id, NONE, Program};

/// Each block must already make its own pointers and textures.
pub fn replace_values(program: &mut Program, function: &mut Function) {
    let mut variables = replace_phis(program, function);

    // The entry dominates every block, whatever becomes of the edges.
    let mut homes: FxHashMap<Id, Id> = FxHashMap::default();
    for block in function.blocks.iter().skip(1) {
        homes.extend(block.insts.iter().map(|&inst| (inst, block.label)));
    }

    let mut holders: FxHashMap<Id, Id> = FxHashMap::default();
    for block in &mut function.blocks {
        let mut code = Emitter { program, label: block.label, model: NONE, out: Vec::new() };
        for user in block.code() {
            for position in 0..code.program.arg_count(user) {
                let is_foreign = |id: &Id| homes.get(id).is_some_and(|&home| home != block.label);
                let Some(value) = code.program.id_at(user, position).filter(is_foreign) else {
                    continue;
                };
                let ty = code.program[value].ty;
                let holder = *holders.entry(value).or_insert_with(|| {
                    variables.push(code.program.local_variable(ty));
                    variables[variables.len() - 1]
                });
                let loaded = code.emit(Op::Load, ty, &[holder]);
                code.program.set_id_at(user, position, loaded);
            }
            code.out.extend(Some(user).filter(|&user| user != block.exit));
        }
        block.insts = code.out;
    }

    for block in &mut function.blocks {
        for value in block.insts.clone() {
            if let Some(&holder) = holders.get(&value) {
                block.insts.push(program.add(Op::Store, NONE, &[holder.into(), value.into()]));
            }
        }
    }
    prepend(program, function, variables);
}

/// A phi becomes a load of a variable that each predecessor stores to. It gives the variables.
fn replace_phis(program: &mut Program, function: &mut Function) -> Vec<Id> {
    let mut variables = Vec::new();
    let mut stores: FxHashMap<Id, Vec<Id>> = FxHashMap::default();
    for block in &function.blocks {
        for &phi in block.phis(program) {
            let variable = program.local_variable(program[phi].ty);
            for (value, label) in program.incoming(phi).collect::<Vec<_>>() {
                let store = program.add(Op::Store, NONE, &[variable.into(), value.into()]);
                stores.entry(label).or_default().push(store);
            }
            program.rewrite(phi, Op::Load, &[variable.into()]);
            variables.push(variable);
        }
    }
    for block in &mut function.blocks {
        block.insts.extend(stores.remove(&block.label).unwrap_or_default());
    }
    variables
}
