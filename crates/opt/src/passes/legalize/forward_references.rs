//! Gives each non-semantic instruction outside functions the opcode that fits its operands:
//! `OpExtInstWithForwardRefsKHR` just if one of them is declared later
//! (SPV_KHR_relaxed_extended_instruction).

use spirant_spirv::Op;

use crate::ir::{Id, IdSet, Program};

const EXTENSION: &str = "SPV_KHR_relaxed_extended_instruction";

pub fn run(program: &mut Program) {
    let mut declared = IdSet::default();
    for &inst in &program.preamble {
        declared.insert(inst);
    }

    for index in 0..program.globals.len() {
        let inst = program.globals[index];
        if program.extended(inst).is_some_and(|(set, _)| set.is_non_semantic()) {
            let looks_ahead = program.ids(inst).any(|operand| !declared.contains(operand));
            program[inst].op =
                if looks_ahead { Op::ExtInstWithForwardRefsKHR } else { Op::ExtInst };
        }
        declared.insert(inst);
    }

    let needs_extension = |inst: Id| program[inst].op == Op::ExtInstWithForwardRefsKHR;
    if program.all().any(needs_extension) {
        program.require_extension(EXTENSION);
    } else {
        program.remove_extensions(&[EXTENSION]);
    }
}
