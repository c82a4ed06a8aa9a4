//! Puts each global after what it uses, once linking has changed or added some.

use rustc_hash::FxHashSet;
use spirant_spirv::Op;

use crate::ir::{Id, NONE, Program};

/// Keeps the order as far as it is right.
pub fn sort_globals(program: &mut Program) {
    let is_forward = |inst: &Id| program[*inst].op == Op::TypeForwardPointer;
    let forward: FxHashSet<Id> = program
        .globals
        .iter()
        .filter(|inst| is_forward(inst))
        .map(|&inst| program.id(inst, 0))
        .collect();
    let mut waiting: FxHashSet<Id> =
        program.globals.iter().copied().filter(|&inst| !program.is_replaced(inst)).collect();

    // The forward declarations go first, each once, so that any type may name their pointers.
    let mut declared = FxHashSet::default();
    let mut sorted: Vec<Id> = program.globals.iter().copied().filter(is_forward).collect();
    sorted.retain(|&inst| declared.insert(program.id(inst, 0)));

    // The type of a cooperative matrix of workgroup scope must follow the size of the workgroup.
    let sizes = program.declared(Op::ExecutionModeId).flat_map(|mode| program.ids(mode));
    let roots: Vec<Id> =
        sizes.chain(program.globals.iter().copied().filter(|inst| !is_forward(inst))).collect();
    let mut stack: Vec<(Id, bool)> = roots.into_iter().rev().map(|inst| (inst, false)).collect();
    while let Some((inst, is_done)) = stack.pop() {
        if is_done {
            sorted.push(inst);
        } else if waiting.remove(&inst) {
            stack.push((inst, true));
            // Debug information may look ahead at itself, and is in the right order already.
            let is_extended =
                |id: Id| matches!(program[id].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
            let is_type = program[inst].ty == NONE;
            let operands = program.ids(inst).filter(|operand| {
                !(is_extended(inst) && is_extended(*operand)
                    || is_type && forward.contains(operand))
            });
            stack.extend(
                operands
                    .rev()
                    .chain([program.resolve(program[inst].ty)])
                    .map(|operand| (operand, false)),
            );
        }
    }
    program.globals = sorted;
}
