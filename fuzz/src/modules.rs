//! Changes a module an instruction or an operand at a time, since most changes of bytes only break
//! its framing.

use spirant::spirv::{
    Grammar, HEADER_WORDS, Instruction, Module, Op, Operand, OperandClass, Version,
    bytes_from_words,
};

// Words of the header (SPIR-V 2.3).
const VERSION: usize = 1;
const BOUND: usize = 3;

pub fn mutate_module(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut below = crate::random(seed);
    // One time in sixteen, and for what is no module, libFuzzer changes the bytes instead.
    let mutant = match Module::from_bytes(&data[..size], Grammar::builtin()) {
        Ok(module) if module.instruction_count() > 0 && below(16) > 0 => {
            Some(bytes_from_words(&mutated(&module, &mut below)))
        }
        _ => None,
    };
    crate::deliver(mutant, data, size, max_size)
}

fn mutated(module: &Module<'_>, below: &mut impl FnMut(usize) -> usize) -> Vec<u32> {
    let mut header = module.words()[..HEADER_WORDS].to_vec();
    let mut list: Vec<Vec<u32>> =
        module.instructions().map(|instruction| instruction.words().to_vec()).collect();
    // Code is changed more often than declarations.
    let first_function =
        module.instructions().position(|instruction| instruction.op() == Op::Function);
    let code = match first_function {
        Some(index) if below(3) > 0 => index,
        _ => 0,
    };
    let index = code + below(list.len() - code);
    let instruction = module.instruction(index);
    let other = module.instruction(code + below(list.len() - code));

    let mut operands = Vec::new();
    let _ = module.operands(instruction, &mut operands);
    operands.retain(|operand| operand.class != OperandClass::ResultId);

    match (below(10), operands.get(below(operands.len()))) {
        (0, _) => {
            list.remove(index);
        }
        (1, _) => list.swap(index, other.index()),
        // A copy gets a new id.
        (2, _) => {
            let mut copy = list[index].clone();
            if instruction.result_id().is_some() {
                copy[1 + usize::from(instruction.result_type().is_some())] = header[BOUND];
                header[BOUND] = header[BOUND].wrapping_add(1);
            }
            list.insert(other.index(), copy);
        }
        // Opcodes that are close often take the same operands.
        (3, _) => {
            let opcode = instruction.op().0.wrapping_add(below(9) as u16).wrapping_sub(4);
            list[index][0] = list[index][0] & 0xffff_0000 | u32::from(opcode);
        }
        (4, _) if instruction.result_id().is_none() && other.result_id().is_none() => {
            list[index] = other.words().to_vec()
        }
        (_, Some(&operand)) => {
            list[index][usize::from(operand.start)] =
                other_word(module, instruction, operand, below);
        }
        _ => header[VERSION] = Version::new(1, below(7) as u8).0,
    }
    [header, list.concat()].concat()
}

/// A word to stand in place of an operand's first.
fn other_word(
    module: &Module<'_>,
    instruction: Instruction<'_>,
    operand: Operand,
    below: &mut impl FnMut(usize) -> usize,
) -> u32 {
    // Another id of the same type, or of the same opcode if it has none, most often keeps
    // the module valid. One time in eight, any id will do.
    let sort = |definition: Instruction<'_>| definition.result_type().ok_or(definition.op());
    let old = module.def(operand.id(instruction.words()));
    let wanted = if below(8) > 0 { old.map(sort) } else { None };
    let ids: Vec<_> = module
        .instructions()
        .filter(|&definition| wanted.is_none_or(|wanted| sort(definition) == wanted))
        .filter_map(Instruction::result_id)
        .collect();

    match (operand.class, ids.get(below(ids.len()))) {
        (OperandClass::IdRef | OperandClass::ResultType, Some(id)) => id.0,
        _ => {
            let flipped = instruction.word(operand.start.into()) ^ 1 << below(32);
            [below(50) as u32, below(4) as u32, flipped, u32::MAX][below(4)]
        }
    }
}
