//! Passes a variable where a call has an access chain, since a pointer argument must be a memory
//! object declaration (SPIR-V 2.16.1). The value is copied in before the call, and back after it.

use rustc_hash::FxHashMap;
use spirant_spirv::{Op, StorageClass};

use crate::ir::operands::OpFunctionCall;
use crate::ir::{Function, Id, NONE, Program, id_args};

pub fn run(program: &mut Program, function: &mut Function) {
    let mut variables = Vec::new();
    for block in &mut function.blocks {
        for inst in std::mem::take(&mut block.insts) {
            let replaced = replace_chains(program, inst);
            for &(chain, variable) in &replaced {
                copy(program, inst, chain, variable, &mut block.insts);
            }
            block.insts.push(inst);
            for &(chain, variable) in &replaced {
                copy(program, inst, variable, chain, &mut block.insts);
                variables.push(variable);
            }
        }
    }
    function.blocks[0].insts.splice(..0, variables);
}

/// Gives a call a new variable for each of its chains, and gives each chain with its variable.
fn replace_chains(program: &mut Program, inst: Id) -> Vec<(Id, Id)> {
    let mut replaced = Vec::new();
    if program[inst].op != Op::FunctionCall {
        return replaced;
    }

    // A chain that is passed twice stays one object.
    let mut variables = FxHashMap::default();
    for index in OpFunctionCall::OPERANDS.index()..program.arg_count(inst) {
        // A variable of the function can stand in only for a pointer of its own class.
        if let Some(chain) = program.id_at(inst, index)
            && program.is_access_chain(chain)
            && program.storage(chain) == Some(StorageClass::Function)
            && program.facts(program.pointee(chain)).is_plain
        {
            let variable = *variables.entry(chain).or_insert_with(|| {
                let variable = program.local_variable(program.pointee(chain));
                program[variable].ty = program[chain].ty;
                replaced.push((chain, variable));
                variable
            });
            program.set_id_at(inst, index, variable);
        }
    }
    replaced
}

fn copy(program: &mut Program, call: Id, from: Id, to: Id, out: &mut Vec<Id>) {
    let value = program.add_at(call, Op::Load, program.pointee(from), &[from.into()]);
    out.extend([value, program.add_at(call, Op::Store, NONE, &id_args([to, value]))]);
}
