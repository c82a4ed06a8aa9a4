//! Adds bits to the memory operands and the image operands of instructions.

use spirant_spirv::{Enumerant, Grammar, KindId, Op};

use crate::ir::{Arg, Args, Id, Program};

/// How many operands follow a mask with these bits.
pub fn parameter_count(kind: KindId, bits: u32) -> usize {
    let table = Grammar::builtin().kind(kind);
    let set = table.values_in(bits).filter_map(|bit| table.enumerant(bit));
    set.map(|enumerant| enumerant.parameters().len()).sum()
}

/// Where an opcode has its first operand of a kind.
pub fn position_of(op: Op, kind: KindId) -> Option<usize> {
    Grammar::builtin().instruction(op.0)?.arguments().iter().position(|spec| spec.kind == kind)
}

/// The mask at a position, which is empty if it is left out.
pub fn mask_at(program: &Program, inst: Id, position: usize) -> u32 {
    program.args(inst).get(position).map_or(0, |&arg| arg.into())
}

/// Sets one bit of the mask at a position. The parameter goes among those of the other bits, in
/// their order (SPIR-V 3.2.25). Nothing changes if operands before the mask are left out.
pub fn add_bit<K: Enumerant>(
    program: &mut Program,
    inst: Id,
    position: usize,
    bit: K,
    parameter: Option<Id>,
) {
    let mut args = Args::from_slice(program.args(inst));
    if args.len() == position {
        args.push(Arg::Word(0));
    }
    let Some(&Arg::Word(old)) = args.get(position) else { return };
    if old & bit.word() != 0 {
        return;
    }

    args[position] = Arg::Word(old | bit.word());
    if let Some(parameter) = parameter {
        let earlier = parameter_count(K::KIND, old & (bit.word() - 1));
        args.insert((position + 1 + earlier).min(args.len()), parameter.into());
    }
    program.rewrite(inst, program[inst].op, &args);
}
