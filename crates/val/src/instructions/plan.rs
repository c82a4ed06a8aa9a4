//! How the operands of an opcode are checked. It is worked out once for each opcode of a module.

use std::ops::Range;

use spirant_spirv::grammar::{OperandSpec, Quantifier};

use super::id_sorts::watches;
use crate::model::{Marks, Opcode, Role};
use crate::prelude::*;

pub struct Plan<'g> {
    pub spec: grammar::InstructionSpec<'g>,
    pub role: Role,
    pub rule: Option<&'static Rule>,
    /// The marks of its operands that need a closer look.
    pub watches: Marks,
    /// Whether any of its ids may be defined later, or in a block that does not dominate it.
    pub looks_ahead: bool,
    /// The words that must be there and are ids, which come first after its results.
    pub leading_ids: Range<usize>,
    /// Whether the instruction may end after those.
    pub may_end: bool,
    pub rest: Rest,
}

impl<'g> Plan<'g> {
    pub fn new(opcode: &Opcode<'g>, rule: Option<&'static Rule>) -> Plan<'g> {
        let Opcode { op, spec, role } = *opcode;
        let operands = spec.arguments();
        let is_needed = |operand: &OperandSpec| operand.quantifier == Quantifier::One;
        let is_needed_id =
            |operand: &&OperandSpec| operand.class == OperandClass::IdRef && is_needed(operand);
        let (ids, others) = operands.split_at(operands.iter().take_while(is_needed_id).count());
        let first = 1 + usize::from(spec.has_result_type()) + usize::from(spec.has_result());
        Plan {
            spec,
            role,
            rule,
            watches: watches(op, role),
            looks_ahead: looks_ahead(op, role),
            leading_ids: first..first + ids.len(),
            may_end: !others.iter().any(is_needed),
            rest: rest(op, others),
        }
    }
}

/// SPIR-V 2.4 lists what may refer forward. `Flow` checks the labels among these ids, and `OpPhi`
/// has a rule of its own.
fn looks_ahead(op: Op, role: Role) -> bool {
    match op {
        Op::Branch | Op::Phi => true,
        Op::GroupDecorate | Op::GroupMemberDecorate => false,
        _ => matches!(
            role,
            Role::EntryPoint | Role::Mode | Role::Name | Role::Annotation | Role::Merge
        ),
    }
}

/// The common ways for an instruction to go on after its ids, which need no general decoding.
#[derive(Clone, Copy)]
pub enum Rest {
    Ids,
    Integers,
    Number,
    /// A string, after so many integers.
    Text(u8),
    /// An enumerant or an embedded opcode, after so many integers. It decides what follows.
    Choice(u8),
    Other,
}

fn rest(op: Op, operands: &[OperandSpec]) -> Rest {
    use OperandClass::*;
    use Quantifier::{One, Variadic};

    let shape = |operand: &OperandSpec| (operand.class, operand.quantifier);
    let integers =
        operands.iter().take(2).take_while(|&next| shape(next) == (Integer, One)).count();
    let Some((next, others)) = operands[integers..].split_first() else { return Rest::Other };
    let is_last = others.is_empty();
    let is_alone = is_last && integers == 0;
    match shape(next) {
        // Its rule on forward references needs the general decoding.
        _ if op == Op::ExtInstWithForwardRefsKHR => Rest::Other,
        (IdRef | PairIdId, Variadic) if is_alone => Rest::Ids,
        (Integer, Variadic) if is_alone => Rest::Integers,
        (TypedNumber, One) if is_alone => Rest::Number,
        (Text, One) if is_last => Rest::Text(integers as u8),
        (ValueEnum | BitEnum | ExtOpcode, _) => Rest::Choice(integers as u8),
        _ => Rest::Other,
    }
}
