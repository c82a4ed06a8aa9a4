//! Sets, freezes and folds specialization constants (SPIR-V 2.12).

use spirant_analysis::Constant;
use spirant_spirv::{Decoration, NumberType, Op};

use super::simplify::simplify;
use crate::error::{Error, Result};
use crate::ir::{Arg, Args, Id, NoteFlags, Program};

/// Reads a list such as `1:100 2:true`.
pub fn parse_defaults(text: &str) -> Option<Vec<(u32, String)>> {
    let pair = |pair: &str| {
        let (spec_id, value) = pair.split_once(':')?;
        Some((spec_id.parse().ok()?, value.into()))
    };
    text.split_whitespace().map(pair).collect()
}

/// Sets the default of each constant whose `SpecId` is in the list. A value is a literal as in
/// assembly text.
pub fn set_defaults(program: &mut Program, values: &[(u32, String)]) -> Result<()> {
    for (constant, (spec_id, text)) in constants_with_values(program, values) {
        set_default(program, constant, text).map_err(|fault| {
            Error::Option(format!(
                "the value `{text}` for specialization constant {spec_id} {fault}"
            ))
        })?;
    }
    Ok(())
}

/// Like [`set_defaults`], for values that are the words of a literal.
pub fn set_default_bits(program: &mut Program, values: &[(u32, Vec<u32>)]) -> Result<()> {
    for (constant, (spec_id, words)) in constants_with_values(program, values) {
        let op = program[constant].op;
        if matches!(op, Op::SpecConstantTrue | Op::SpecConstantFalse) {
            let is_true = words.iter().any(|&word| word != 0);
            program[constant].op =
                if is_true { Op::SpecConstantTrue } else { Op::SpecConstantFalse };
            continue;
        }
        // The length of such an array may itself be specialized, so the validator checks it later.
        if op == Op::SpecConstantDataKHR && !words.is_empty() {
            program.rewrite(constant, op, &words.iter().copied().map(Arg::Word).collect::<Args>());
            continue;
        }

        let ty = program[constant].ty;
        let number = program.number_type(ty).filter(|_| op == Op::SpecConstant);
        let bits = match (number.map(NumberType::word_count), &words[..]) {
            (Some(1), &[low]) => u64::from(low),
            (Some(2), &[low, high]) => u64::from(high) << 32 | u64::from(low),
            _ => {
                return Err(Error::Option(format!(
                    "a value of {} bits does not fit specialization constant {spec_id}",
                    words.len() * 32
                )));
            }
        };
        program.rewrite(constant, op, &program.literal(ty, bits));
    }
    Ok(())
}

/// Each constant whose `SpecId` is in the list, with its entry. Of two entries, the last counts.
fn constants_with_values<'v, V>(
    program: &Program,
    values: &'v [(u32, V)],
) -> Vec<(Id, &'v (u32, V))> {
    let with_value = |&constant: &Id| {
        let spec_id = program.decoration(constant, Decoration::SpecId)?;
        Some((constant, values.iter().rfind(|(id, _)| *id == spec_id)?))
    };
    program.globals.iter().filter_map(with_value).collect()
}

/// The error ends a sentence about the value.
fn set_default(program: &mut Program, constant: Id, text: &str) -> Result<(), &'static str> {
    let op = program[constant].op;
    if op == Op::SpecConstant {
        let ty = program[constant].ty;
        let number = program.number_type(ty).ok_or("is not for a number")?;
        let bits = spirant_asm::parse_literal(text.as_bytes(), number)?;
        program.rewrite(constant, op, &program.literal(ty, bits));
        return Ok(());
    }

    let is_boolean = matches!(op, Op::SpecConstantTrue | Op::SpecConstantFalse);
    program[constant].op = match text {
        "true" if is_boolean => Op::SpecConstantTrue,
        "false" if is_boolean => Op::SpecConstantFalse,
        _ => return Err("is neither `true` nor `false`"),
    };
    Ok(())
}

/// Makes each specialization constant that can be set a constant with its default value.
pub fn freeze(program: &mut Program) {
    program.rewrite_globals(|program, inst| {
        program[inst].op = match program[inst].op {
            Op::SpecConstantTrue => Op::ConstantTrue,
            Op::SpecConstantFalse => Op::ConstantFalse,
            Op::SpecConstant => Op::Constant,
            Op::SpecConstantDataKHR => Op::ConstantDataKHR,
            _ => return,
        };
        program.remove_decoration(inst, Decoration::SpecId);
    });
}

/// Evaluates the operations and composites of specialization constants whose operands are all
/// constants. Each global follows its operands, so one walk does.
pub fn fold(program: &mut Program) {
    program.rewrite_globals(|program, inst| {
        program.resolve_args(inst);
        if !program.ids(inst).all(|operand| program.is_constant(operand)) {
            return;
        }
        if program[inst].op == Op::SpecConstantComposite {
            program[inst].op = Op::ConstantComposite;
        } else if program[inst].op == Op::SpecConstantCompositeReplicateEXT {
            program[inst].op = Op::ConstantCompositeReplicateEXT;
        } else if let Some(value) = value_of_operation(program, inst) {
            program.rewrite(inst, program[value].op, &Args::from_slice(program.args(value)));
        }
    });
}

/// The constant that an `OpSpecConstantOp` comes to, by the rules for the same instruction in code.
fn value_of_operation(program: &mut Program, inst: Id) -> Option<Id> {
    let Constant::Operation(op, operands) = program.decode_constant(inst)? else { return None };
    if program.has(inst, NoteFlags::SEMANTIC) {
        return None;
    }
    let operands = Args::from_slice(operands);
    let operation = program.add(op, program[inst].ty, &operands);
    simplify(program, operation).filter(|&value| program.is_constant(value))
}
