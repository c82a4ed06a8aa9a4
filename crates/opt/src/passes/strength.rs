//! Replaces a multiplication or an unsigned division by a power of two with a shift or a mask.

use spirant_spirv::Op;

use crate::ir::{Function, Id, NoteFlags, Program, id_args};

pub fn run(program: &mut Program, function: &mut Function) {
    for inst in function.code() {
        if let Some((op, x, number)) = cheaper_form(program, inst)
            && let Some(constant) = program.splat(program[inst].ty, number)
        {
            program.rewrite(inst, op, &id_args([x, constant]));
        }
    }
}

/// The opcode, the operand and the number that give the same.
fn cheaper_form(program: &Program, inst: Id) -> Option<(Op, Id, u64)> {
    let op = program[inst].op;
    // A promise not to wrap means something else for a shift.
    if !matches!(op, Op::IMul | Op::UDiv | Op::UMod) || program.has(inst, NoteFlags::SEMANTIC) {
        return None;
    }
    let [a, b] = program.exact_ids(inst)?;
    let power = |value: Id| program.splat_value(value).filter(|bits| bits.is_power_of_two());
    let (x, power) = match power(b) {
        Some(power) => (a, power),
        None if op == Op::IMul => (b, power(a)?),
        None => return None,
    };

    Some(match op {
        Op::IMul => (Op::ShiftLeftLogical, x, power.ilog2().into()),
        Op::UDiv => (Op::ShiftRightLogical, x, power.ilog2().into()),
        _ => (Op::BitwiseAnd, x, power - 1),
    })
}
