//! Changes a module an instruction or an operand at a time, since most changes of bytes only break
//! its framing.

use spirant::spirv::{Grammar, HEADER_WORDS, Module, Op, OperandClass, bytes_from_words};

pub fn mutate_module(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut below = crate::random(seed);
    let module = Module::from_bytes(&data[..size], Grammar::builtin())
        .ok()
        .filter(|it| it.instruction_count() > 0);
    let mutant = module
        .filter(|_| below(16) > 0)
        .map(|module| bytes_from_words(&mutated(&module, &mut below)));
    crate::deliver(mutant, data, size, max_size)
}

fn mutated(module: &Module<'_>, below: &mut impl FnMut(usize) -> usize) -> Vec<u32> {
    let mut header = module.words()[..HEADER_WORDS].to_vec();
    let mut list: Vec<Vec<u32>> =
        module.instructions().map(|instruction| instruction.words().to_vec()).collect();
    // Code is changed more often than declarations.
    let code = module
        .instructions()
        .position(|instruction| instruction.op() == Op::Function)
        .filter(|_| below(3) > 0)
        .unwrap_or(0);
    let index = code + below(list.len() - code);
    let instruction = module.instruction(index);
    let other = module.instruction(code + below(list.len() - code));
    let mut operands = Vec::new();
    let _ = module.operands(instruction, &mut operands);
    operands.retain(|operand| operand.class != OperandClass::ResultId);

    match (below(10), operands.get(below(operands.len()))) {
        (0, _) => drop(list.remove(index)),
        (1, _) => list.swap(index, other.index()),
        (2, _) => {
            let mut copy = list[index].clone();
            if instruction.result_id().is_some() {
                copy[1 + usize::from(instruction.result_type().is_some())] = header[3];
                header[3] = header[3].wrapping_add(1);
            }
            list.insert(other.index(), copy);
        }
        (3, _) => {
            list[index][0] = list[index][0] & 0xffff_0000
                | (u32::from(instruction.op().0) + below(9) as u32).wrapping_sub(4) & 0xffff
        }
        (4, _) if instruction.result_id().is_none() && other.result_id().is_none() => {
            list[index] = other.words().to_vec()
        }
        (_, Some(operand)) => {
            let word = &mut list[index][usize::from(operand.start)];
            // Another id of the same type, or of the same opcode if it has none, most often keeps
            // the module valid.
            let like = |it: spirant::spirv::Instruction<'_>| it.result_type().ok_or(it.op());
            let kind =
                module.def(operand.id(instruction.words())).map(like).filter(|_| below(8) > 0);
            let ids: Vec<_> = module
                .instructions()
                .filter(|&instruction| kind.is_none_or(|kind| like(instruction) == kind))
                .filter_map(|instruction| instruction.result_id())
                .collect();
            *word = match (operand.class, ids.get(below(ids.len()))) {
                (OperandClass::IdRef | OperandClass::ResultType, Some(id)) => id.0,
                _ => {
                    [below(50) as u32, below(4) as u32, *word ^ 1 << below(32), u32::MAX][below(4)]
                }
            };
        }
        _ => header[1] = 0x1_0000 | (below(7) as u32) << 8,
    }
    [header, list.concat()].concat()
}
