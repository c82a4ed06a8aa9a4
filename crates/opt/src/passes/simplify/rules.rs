//! Leads a pure instruction to the rules for its opcode.

use spirant_spirv::Op;

use super::fold::fold;
use super::outcome::Outcome;
use super::{algebra, composite, vector};
use crate::ir::operands::OpCopyObject;
use crate::ir::{Id, NoteFlags, Program};

/// Rules only ever simplify, so this is reached in an invalid module alone.
const MAX_REWRITES: usize = 8;

/// Applies the rules to a pure instruction, and gives the value that it equals, if there is one.
#[inline]
pub fn simplify(program: &mut Program, inst: Id) -> Option<Id> {
    if program.has(inst, NoteFlags::SEMANTIC) {
        return None;
    }
    for _ in 0..MAX_REWRITES {
        let Outcome::Value(value) = apply(program, inst)? else { continue };
        if program[value].ty == program[inst].ty {
            return Some(value);
        }

        // SPIR-V 2.8.1: integer instructions take operands of either signedness, so the value may
        // have the right bits and still need a cast.
        if !program.facts_of(inst).scalar?.is_integer() {
            return None;
        }
        program.rewrite(inst, Op::Bitcast, &[value.into()]);
    }
    None
}

#[inline]
fn apply(program: &mut Program, inst: Id) -> Option<Outcome> {
    match program[inst].op {
        Op::AccessChain | Op::InBoundsAccessChain => composite::access_chain(program, inst),
        Op::CopyObject => Some(Outcome::Value(program.get(inst, OpCopyObject::OPERAND))),
        Op::CopyLogical => composite::logical_copy(program, inst),
        Op::Undef => Some(Outcome::Value(program.undef(program[inst].ty))),
        // The other rules may make a constant, or an instruction, that such a type cannot have.
        _ if program.facts_of(inst).is_storage_only => None,
        Op::CompositeExtract => composite::extract(program, inst),
        Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle
            if program.vector_length(inst) > 0 =>
        {
            vector::gather(program, inst)
        }
        Op::CompositeConstruct => composite::construct(program, inst),
        Op::CompositeInsert => composite::insert(program, inst),
        Op::VectorExtractDynamic => composite::extract_at_constant(program, inst),
        Op::VectorInsertDynamic => composite::insert_at_constant(program, inst),
        _ => fold(program, inst).map(Outcome::Value).or_else(|| algebra::apply(program, inst)),
    }
}
