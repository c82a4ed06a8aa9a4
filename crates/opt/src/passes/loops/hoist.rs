//! Moves what every trip of a loop computes alike to before that loop.

use spirant_spirv::{Op, OpTraits, StorageClass};

use crate::ir::operands::{AnyAccessChain, OpLoad};
use crate::ir::{Cfg, Effect, Function, Id, Memory, Program};

pub fn run(program: &mut Program, function: &mut Function, cfg: &Cfg) {
    if !program.traits.is_shader {
        return;
    }
    program.place(function);
    let blocks = &mut function.blocks;
    // The header of a loop runs on every trip, so it is part of its own loop.
    let loops: Vec<Option<u32>> = (0..)
        .zip(blocks.iter().zip(&cfg.nests))
        .map(
            |(position, (block, nest))| if block.is_loop() { Some(position) } else { nest.in_loop },
        )
        .collect();

    // An instruction comes after its operands, so those have moved by the time that it is met.
    for position in (0..blocks.len()).filter(|&position| loops[position].is_some()) {
        for inst in std::mem::take(&mut blocks[position].insts) {
            let mut place = position as u32;
            if is_harmless(program, inst) {
                // What is in no block, as a constant is, has the highest position of all.
                let places = program.ids(inst).map(|operand| program[operand].block);
                let last_operand = places.filter(|&block| (block as usize) < loops.len()).max();
                while let Some(header) = loops[place as usize]
                    && last_operand < Some(header)
                    && header > 0
                {
                    place = cfg.dominator(header);
                }
            }
            program[inst].block = place;
            blocks[place as usize].insts.push(inst);
        }
    }
}

/// Whether an instruction may run where the source would not have run it.
fn is_harmless(program: &Program, inst: Id) -> bool {
    let op = program[inst].op;
    match (program.effect(inst), op) {
        // SPIR-V 3.3.13: a division by zero is undefined behaviour, as is one that overflows.
        (_, Op::UDiv | Op::SDiv | Op::UMod | Op::SMod | Op::SRem) => {
            let divisor = program.id_at(inst, 1).and_then(|divisor| program.index_value(divisor));
            divisor.is_some_and(|divisor| divisor > 0)
        }
        // So is an index that is out of range, and a float that no integer holds.
        (_, Op::VectorExtractDynamic | Op::VectorInsertDynamic) => false,
        (_, Op::ConvertFToS | Op::ConvertFToU | Op::Phi) => false,
        (_, Op::AccessChain | Op::InBoundsAccessChain) => has_fixed_place(program, inst),
        (Effect::Pure, _) => {
            let takes_numbers = |operand: Id| {
                program[operand].op == Op::ExtInstImport || program.facts_of(operand).is_plain
            };
            !op.has(OpTraits::IMAGE_LOOKUP)
                && program.facts_of(inst).is_plain
                && program.ids(inst).all(takes_numbers)
        }
        (Effect::Load, _) => {
            program.accessed_memory(inst) == Memory::ReadOnly
                && program.facts_of(inst).is_plain
                && has_fixed_place(program, program.get(inst, OpLoad::POINTER))
        }
        _ => false,
    }
}

/// Whether a pointer is a variable, or a chain of constants into one. An element of an array of
/// descriptors does not count, since it may be unbound.
fn has_fixed_place(program: &Program, pointer: Id) -> bool {
    let Some(base) = program.find(pointer, AnyAccessChain::BASE) else {
        return program[pointer].op == Op::Variable;
    };
    let is_descriptor = matches!(
        program.storage(base),
        Some(StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer)
    );
    program[base].op == Op::Variable
        && !(is_descriptor && program.element_type(program.pointee(base)).is_some())
        && program.list(pointer, AnyAccessChain::INDEXES).all(|index| program.is_constant(index))
}
