//! Moves what every trip of a loop computes alike to before that loop.

use spirant_spirv::{LoopControl, Op, OpTraits, StorageClass};

use crate::ir::operands::{AnyAccessChain, OpLoad, OpLoopMerge};
use crate::ir::{Block, Cfg, Effect, Function, Id, Memory, Program};

/// What is moved out of which loops.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hoisting {
    Everything,
    /// Numbers, out of the loops that ask to be unrolled. If only the driver knows their trips, it
    /// would otherwise copy that code for each. Making any other loop smaller can tempt a driver to
    /// unroll it.
    FromMarked,
}

impl Hoisting {
    fn takes_loop(self, program: &Program, block: &Block) -> bool {
        let control =
            block.header.and_then(|header| program.find(header.control, OpLoopMerge::LOOP_CONTROL));
        block.is_loop()
            && (self == Hoisting::Everything
                || control.is_some_and(|control| control.contains(LoopControl::Unroll)))
    }

    fn takes(self, program: &Program, inst: Id) -> bool {
        // A larger value would take many registers throughout the loop.
        let is_small = program.facts_of(inst).lanes > 0 || program.is_access_chain(inst);
        (self == Hoisting::Everything || is_small) && is_harmless(program, inst)
    }
}

pub fn run(program: &mut Program, function: &mut Function, cfg: &Cfg, hoisting: Hoisting) {
    let is_taken = |block: &Block| hoisting.takes_loop(program, block);
    if !program.traits.is_shader || !function.blocks.iter().any(is_taken) {
        return;
    }

    // For each block, the header of the innermost loop around it, if that loop is taken. A header
    // runs on every trip, so it is part of its own loop.
    let blocks = &function.blocks;
    let loop_of = |position: usize| {
        let header = match blocks[position].is_loop() {
            true => position as u32,
            false => cfg.nests[position].in_loop?,
        };
        (header > 0 && is_taken(&blocks[header as usize])).then_some(header)
    };
    let loops: Vec<Option<u32>> = (0..blocks.len()).map(loop_of).collect();
    program.place(function);

    // An instruction comes after its operands, so those have moved by the time that it is met.
    let blocks = &mut function.blocks;
    for (position, &innermost) in loops.iter().enumerate() {
        let Some(innermost) = innermost else { continue };
        let mut block = std::mem::take(&mut blocks[position]);
        block.retain(|inst| {
            // What is in no block, as a constant is, has the highest position of all.
            let places = program.ids(inst).map(|operand| program[operand].block);
            let last_operand = places.filter(|&block| (block as usize) < loops.len()).max();
            if last_operand >= Some(innermost) || !hoisting.takes(program, inst) {
                return true;
            }

            let mut place = cfg.dominator(innermost);
            while let Some(header) = loops[place as usize]
                && last_operand < Some(header)
            {
                place = cfg.dominator(header);
            }
            program[inst].block = place;
            blocks[place as usize].insts.push(inst);
            false
        });
        blocks[position] = block;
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
