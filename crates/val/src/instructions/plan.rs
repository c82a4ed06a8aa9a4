//! How the operands of an opcode are checked. It is worked out once for each opcode of a module.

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
    /// How many operands at the start are ids that must be there.
    pub leading_ids: usize,
    pub rest: Rest,
}

impl<'g> Plan<'g> {
    pub fn new(grammar: &Grammar, opcode: &Opcode<'g>, rule: Option<&'static Rule>) -> Plan<'g> {
        let Opcode { op, spec, role } = *opcode;
        let operands = spec.arguments();
        let is_needed_id = |operand: &&OperandSpec| {
            operand.class == OperandClass::IdRef && operand.quantifier == Quantifier::One
        };
        let leading_ids = operands.iter().take_while(is_needed_id).count();
        let rest = rest(grammar, &operands[leading_ids..]);
        Plan { spec, role, rule, watches: watches(op, role), leading_ids, rest }
    }
}

/// The common ways for an instruction to go on after its ids, which need no general decoding.
#[derive(Clone, Copy)]
pub enum Rest {
    /// Nothing that must be there.
    Optional,
    Ids,
    Integers,
    Number,
    Text,
    /// A member's index and its name.
    IntegerAndText,
    /// An enumerant without parameters, and nothing else that must be there.
    Enumerant(KindId),
    Other,
}

fn rest(grammar: &Grammar, operands: &[OperandSpec]) -> Rest {
    use Quantifier::{One, Variadic};
    let Some((first, others)) = operands.split_first() else { return Rest::Optional };
    if let [second] = others
        && (first.class, first.quantifier) == (OperandClass::Integer, One)
        && (second.class, second.quantifier) == (OperandClass::Text, One)
    {
        return Rest::IntegerAndText;
    }
    if others.iter().any(|operand| operand.quantifier == One) {
        return Rest::Other;
    }

    let is_last = others.is_empty();
    match (first.class, first.quantifier) {
        (OperandClass::IdRef | OperandClass::PairIdId, Variadic) if is_last => Rest::Ids,
        (OperandClass::Integer, Variadic) if is_last => Rest::Integers,
        (OperandClass::TypedNumber, One) if is_last => Rest::Number,
        (OperandClass::Text, One) if is_last => Rest::Text,
        (OperandClass::ValueEnum, One) if !grammar.kind(first.kind).has_parameters() => {
            Rest::Enumerant(first.kind)
        }
        (_, One) => Rest::Other,
        _ => Rest::Optional,
    }
}
