//! Puts each global after what it uses, once linking has changed or added some.

use rustc_hash::FxHashSet;
use spirant_spirv::Op;

use crate::ir::operands::OpTypeForwardPointer;
use crate::ir::{Id, NONE, Program};

/// Keeps the order as far as it is right.
pub fn sort_globals(program: &mut Program) {
    // The forward declarations go first, each once, so that any type may name their pointers.
    let mut sorted = Vec::new();
    let mut others = Vec::new();
    let mut forward = FxHashSet::default();
    for &inst in &program.globals {
        match program.find(inst, OpTypeForwardPointer::POINTER_TYPE) {
            Some(pointer) if forward.insert(pointer) => sorted.push(inst),
            Some(_) => {}
            None => others.push(inst),
        }
    }
    let mut waiting: FxHashSet<Id> =
        program.globals.iter().copied().filter(|&inst| !program.is_replaced(inst)).collect();

    // The type of a cooperative matrix of workgroup scope must follow the size of the workgroup.
    let sizes = program.declared(Op::ExecutionModeId).flat_map(|mode| program.ids(mode));
    let mut stack: Vec<(Id, bool)> = sizes.chain(others).map(|inst| (inst, false)).collect();
    stack.reverse();

    let is_extended =
        |id: Id| matches!(program[id].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
    while let Some((inst, are_operands_done)) = stack.pop() {
        if are_operands_done {
            sorted.push(inst);
        } else if waiting.remove(&inst) {
            // Debug information may look ahead at itself, and is in the right order already.
            let is_type = program[inst].ty == NONE;
            let may_come_later = |operand: Id| {
                is_extended(inst) && is_extended(operand) || is_type && forward.contains(&operand)
            };
            let operands = program.ids(inst).filter(|&operand| !may_come_later(operand));
            stack.push((inst, true));
            stack.extend(operands.rev().map(|operand| (operand, false)));
            stack.push((program.resolve(program[inst].ty), false));
        }
    }
    program.globals = sorted;
}
