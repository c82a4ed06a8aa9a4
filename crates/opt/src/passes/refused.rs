//! Hides the constants that would make a module invalid.
//!
//! Some values are merely undefined behaviour when they are computed, in code that may never run,
//! but invalid as a constant operand. Such an operand stays an instruction.

use std::ops::Range;

use spirant_spirv::{Capability, Decoration, ExecutionMode, Op, RayFlags};

use crate::ir::operands::*;
use crate::ir::{Function, Id, Program};

/// Puts an `OpCopyObject` between each such constant and its use.
pub fn hide_constants(program: &mut Program, function: &mut Function) {
    for block in &mut function.blocks {
        if !block.insts.iter().any(|&inst| refused_operands(program, inst).next().is_some()) {
            continue;
        }
        for inst in std::mem::take(&mut block.insts) {
            for (index, constant) in refused_operands(program, inst).collect::<Vec<_>>() {
                let ty = program[constant].ty;
                let copy = program.add_at(inst, Op::CopyObject, ty, &[constant.into()]);
                program.set_id_at(inst, index, copy);
                block.insts.push(copy);
            }
            block.insts.push(inst);
        }
    }
}

/// Each constant that an instruction may not have, after its index among the operands.
#[inline]
fn refused_operands(program: &Program, inst: Id) -> impl Iterator<Item = (usize, Id)> {
    checked_operands(program, inst).filter_map(move |index| {
        let operand = program.id_at(inst, index)?;
        let value = program.scalar_value(operand)?;
        is_refused(program, inst, index, operand, value).then_some((index, operand))
    })
}

/// The operands whose value the validator looks at if they are constants.
#[inline]
fn checked_operands(program: &Program, inst: Id) -> Range<usize> {
    let only = |index: usize| index..index + 1;
    let from = |index: usize| index..program.arg_count(inst);
    match program[inst].op {
        Op::SetMeshOutputsEXT => from(OpSetMeshOutputsEXT::VERTEX_COUNT.index()),
        Op::TraceRayKHR => only(OpTraceRayKHR::RAY_FLAGS.index()),
        Op::RayQueryInitializeKHR => only(OpRayQueryInitializeKHR::RAY_FLAGS.index()),
        Op::CopyMemorySized => only(OpCopyMemorySized::SIZE.index()),
        Op::AccessChain | Op::InBoundsAccessChain => from(AnyAccessChain::INDEXES.index()),
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain => from(AnyPtrAccessChain::ELEMENT.index()),
        Op::UntypedAccessChainKHR | Op::UntypedInBoundsAccessChainKHR => {
            from(AnyUntypedAccessChain::INDEXES.index())
        }
        Op::UntypedPtrAccessChainKHR | Op::UntypedInBoundsPtrAccessChainKHR => {
            from(AnyUntypedPtrAccessChain::INDEXES.index())
        }
        _ => 0..0,
    }
}

/// These are the rules that spirv-val applies. `value` is that of the `operand` at `index`.
fn is_refused(program: &Program, inst: Id, index: usize, operand: Id, value: u64) -> bool {
    match program[inst].op {
        // SPV_EXT_mesh_shader: a shader sets no more outputs than its modes declare.
        Op::SetMeshOutputsEXT if index == OpSetMeshOutputsEXT::VERTEX_COUNT.index() => {
            exceeds_mode(program, ExecutionMode::OutputVertices, value)
        }
        Op::SetMeshOutputsEXT => exceeds_mode(program, ExecutionMode::OutputPrimitivesEXT, value),
        Op::TraceRayKHR | Op::RayQueryInitializeKHR => {
            RayFlags(value as u32).contains(RayFlags::ForceOpacityMicromap2StateKHR)
                && !program.has_capability(Capability::RayTracingOpacityMicromapKHR)
        }
        // SPIR-V 3.3.8, OpCopyMemorySized: a size is above zero. A shader copies whole words.
        Op::CopyMemorySized => {
            !(1..=i32::MAX as u64).contains(&value)
                || program.traits.is_shader && !value.is_multiple_of(4)
        }
        // A pointer to a block cannot step to a next one.
        Op::PtrAccessChain | Op::InBoundsPtrAccessChain
            if index == AnyPtrAccessChain::ELEMENT.index() =>
        {
            let pointee = program.pointee(program.get(inst, AnyPtrAccessChain::BASE));
            let has = |decoration| program.is_decorated(pointee, decoration);
            value != 0 && (has(Decoration::Block) || has(Decoration::BufferBlock))
        }
        // SPIR-V 2.16.1: a constant index of a chain must not be negative.
        _ => {
            let ty = program.facts_of(operand).scalar;
            program.traits.is_shader && ty.is_some_and(|ty| ty.integer_value(value) < 0)
        }
    }
}

/// Whether any entry point has this mode with a lower number.
fn exceeds_mode(program: &Program, mode: ExecutionMode, value: u64) -> bool {
    program.declared(Op::ExecutionMode).any(|inst| {
        program.get(inst, OpExecutionMode::MODE) == mode
            && program.literals(inst, OpExecutionMode::PARAMETERS).any(|limit| value > limit.into())
    })
}
