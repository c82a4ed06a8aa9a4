//! Sets, freezes and folds specialization constants.

use spirant_spirv::{Decoration, NumberType, Op};

use super::simplify::simplify;
use crate::error::{Error, Result};
use crate::ir::{Arg, Args, Id, NoteFlags, Program};

/// Sets the default of each constant whose `SpecId` is in the list. A value is a literal as in
/// assembly text.
pub fn set_defaults(program: &mut Program, values: &[(u32, String)]) -> Result<()> {
    for constant in program.globals.clone() {
        let spec_id = program.decoration(constant, Decoration::SpecId);
        let Some((spec_id, text)) = values.iter().rfind(|(id, _)| Some(*id) == spec_id) else {
            continue;
        };
        let invalid = |fault: &str| {
            Error::Option(format!(
                "the value `{text}` for specialization constant {spec_id} {fault}"
            ))
        };

        let ty = program[constant].ty;
        match (program[constant].op, text.as_str()) {
            (Op::SpecConstantTrue | Op::SpecConstantFalse, "true") => {
                program[constant].op = Op::SpecConstantTrue
            }
            (Op::SpecConstantTrue | Op::SpecConstantFalse, "false") => {
                program[constant].op = Op::SpecConstantFalse
            }
            (Op::SpecConstant, _) => {
                let declaration: Vec<u32> =
                    [program[ty].op.0.into(), 0].into_iter().chain(program.words(ty, 0)).collect();
                let number = NumberType::declared_by(&declaration)
                    .ok_or_else(|| invalid("is not for a number"))?;
                let bits = spirant_asm::parse_literal(text.as_bytes(), number).map_err(invalid)?;
                program.rewrite(constant, Op::SpecConstant, &program.literal(ty, bits));
            }
            _ => return Err(invalid("is neither `true` nor `false`")),
        }
    }
    Ok(())
}

/// Makes each scalar specialization constant a constant with its default value.
pub fn freeze(program: &mut Program) {
    program.reindex_globals(|program, inst| {
        program[inst].op = match program[inst].op {
            Op::SpecConstantTrue => Op::ConstantTrue,
            Op::SpecConstantFalse => Op::ConstantFalse,
            Op::SpecConstant => Op::Constant,
            _ => return,
        };
        program.retain_decorations(inst, |decoration| decoration != Decoration::SpecId);
    });
}

/// Evaluates the operations and composites of specialization constants whose operands are all
/// constants.
pub fn fold(program: &mut Program) {
    program.reindex_globals(|program, inst| {
        program.resolve_args(inst);
        match (program[inst].op, program.args(inst)) {
            _ if !program.ids(inst).all(|operand| program.is_constant(operand)) => {}
            (Op::SpecConstantComposite, _) => program[inst].op = Op::ConstantComposite,
            (Op::SpecConstantOp, [Arg::Word(op), operands @ ..])
                if !program.has(inst, NoteFlags::BINDING) =>
            {
                let op = Op(*op as u16);
                let operands = Args::from_slice(operands);
                let operation: Id = program.add(op, program[inst].ty, &operands);
                if let Some(value) =
                    simplify(program, operation).filter(|&value| program.is_constant(value))
                {
                    program.rewrite(
                        inst,
                        program[value].op,
                        &Args::from_slice(program.args(value)),
                    );
                }
            }
            _ => {}
        }
    });
}
