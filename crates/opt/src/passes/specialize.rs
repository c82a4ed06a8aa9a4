//! Sets, freezes and folds specialization constants (SPIR-V 2.12).

use spirant_analysis::Constant;
use spirant_spirv::{Decoration, Op};

use super::simplify::simplify;
use crate::error::{Error, Result};
use crate::ir::{Args, Id, NoteFlags, Program};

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
    for constant in program.globals.clone() {
        let Some(spec_id) = program.decoration(constant, Decoration::SpecId) else { continue };
        // Of two values for one constant, the last counts.
        if let Some((_, text)) = values.iter().rfind(|&&(id, _)| id == spec_id) {
            set_default(program, constant, text).map_err(|fault| {
                Error::Option(format!(
                    "the value `{text}` for specialization constant {spec_id} {fault}"
                ))
            })?;
        }
    }
    Ok(())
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

/// Makes each scalar specialization constant a constant with its default value.
pub fn freeze(program: &mut Program) {
    program.rewrite_globals(|program, inst| {
        program[inst].op = match program[inst].op {
            Op::SpecConstantTrue => Op::ConstantTrue,
            Op::SpecConstantFalse => Op::ConstantFalse,
            Op::SpecConstant => Op::Constant,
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
