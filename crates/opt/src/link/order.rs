//! Puts each global after what it uses, once linking has changed or added some.

use rustc_hash::FxHashSet;
use spirant_spirv::Op;

use crate::ir::operands::OpTypeForwardPointer;
use crate::ir::{Id, NONE, Program};

/// Keeps the order as far as it is right.
pub fn sort_globals(program: &mut Program) {
    // The forward declarations go first, each once, so that any type may name their pointers.
    let mut sorted = Vec::with_capacity(program.globals.len());
    let mut forward = FxHashSet::default();
    let mut is_waiting = vec![false; program.next_id().0 as usize];
    for &inst in &program.globals {
        is_waiting[inst.0 as usize] = !program.is_replaced(inst);
        if let Some(pointer) = program.find(inst, OpTypeForwardPointer::POINTER_TYPE)
            && forward.insert(pointer)
        {
            sorted.push(inst);
        }
    }

    // The type of a cooperative matrix of workgroup scope must follow the size of the workgroup.
    let sizes = program.declared(Op::ExecutionModeId).flat_map(|mode| program.ids(mode));
    let others = program.globals.iter().filter(|&&inst| program[inst].op != Op::TypeForwardPointer);

    let is_extended =
        |id: Id| matches!(program[id].op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
    let mut stack = Vec::new();
    for first in sizes.chain(others.copied()) {
        stack.push((first, false));
        while let Some((inst, are_operands_done)) = stack.pop() {
            if are_operands_done {
                sorted.push(inst);
            } else if std::mem::take(&mut is_waiting[inst.0 as usize]) {
                // Debug information may look ahead at itself, and is in the right order already.
                let ty = program.resolve(program[inst].ty);
                let may_come_later = |operand: Id| {
                    is_extended(inst) && is_extended(operand)
                        || ty == NONE && forward.contains(&operand)
                };
                stack.push((inst, true));
                for operand in program.ids(inst).rev() {
                    if is_waiting[operand.0 as usize] && !may_come_later(operand) {
                        stack.push((operand, false));
                    }
                }
                if is_waiting[ty.0 as usize] {
                    stack.push((ty, false));
                }
            }
        }
    }
    program.globals = sorted;
}
