//! Hides the constants that would make a module invalid.
//!
//! Some values are merely undefined behaviour when they are computed, in code that may never run,
//! but invalid as a constant operand. Such an operand stays an instruction.

use spirant_spirv::{Capability, Decoration, ExecutionMode, Op, RayFlags};

use crate::ir::{Function, Id, Program};

pub fn hide_constants(program: &mut Program, function: &mut Function) {
    for block in &mut function.blocks {
        if !block.insts.iter().any(|&inst| refused_operands(program, inst).next().is_some()) {
            continue;
        }
        for inst in std::mem::take(&mut block.insts) {
            for index in refused_operands(program, inst).collect::<Vec<_>>() {
                let constant = program.id(inst, index);
                let copy =
                    program.add_at(inst, Op::CopyObject, program[constant].ty, &[constant.into()]);
                program.set_id(inst, index, copy);
                block.insts.push(copy);
            }
            block.insts.push(inst);
        }
    }
}

#[inline]
fn refused_operands(program: &Program, inst: Id) -> impl Iterator<Item = usize> {
    let checked = match program[inst].op {
        Op::SetMeshOutputsEXT => 0..2,
        Op::TraceRayKHR => 1..2,
        Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::PtrAccessChain
        | Op::InBoundsPtrAccessChain => 1..program.arg_count(inst),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => 2..program.arg_count(inst),
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
            3..program.arg_count(inst)
        }
        Op::RayQueryInitializeKHR | Op::CopyMemorySized => 2..3,
        _ => 0..0,
    };
    let value = move |index| program.scalar_value(program.id(inst, index));
    checked.filter(move |&index| {
        value(index).is_some_and(|value| is_refused(program, inst, index, value))
    })
}

fn is_refused(program: &Program, inst: Id, index: usize, value: u64) -> bool {
    match program[inst].op {
        Op::SetMeshOutputsEXT => {
            let limit = [ExecutionMode::OutputVertices, ExecutionMode::OutputPrimitivesEXT][index];
            let mut modes = program
                .declared(Op::ExecutionMode)
                .filter(|&mode| program.word(mode, 1) == limit.0);
            modes.any(|mode| value > program.word(mode, 2).into())
        }
        Op::TraceRayKHR | Op::RayQueryInitializeKHR => {
            RayFlags(value as u32).contains(RayFlags::ForceOpacityMicromap2StateKHR)
                && !program.has_capability(Capability::RayTracingOpacityMicromapKHR)
        }
        Op::CopyMemorySized => {
            !(1..=i32::MAX as u64).contains(&value)
                || program.traits.is_shader && !value.is_multiple_of(4)
        }
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain if index == 1 => {
            let has = |decoration| {
                program.decoration(program.pointee(program.id(inst, 0)), decoration).is_some()
            };
            value != 0 && (has(Decoration::Block) || has(Decoration::BufferBlock))
        }
        // An index of a chain must not be negative.
        _ => {
            let ty = program.facts_of(program.id(inst, index)).scalar;
            program.traits.is_shader && ty.is_some_and(|ty| ty.integer_value(value) < 0)
        }
    }
}
