//! In SPIR-V the opcode says whether integers have a sign, and in WGSL their type does. So each
//! operand and result is cast to the type that its opcode means.

use spirant_spirv::{GLSLstd450 as Glsl, Op};

use super::super::code::{Emitter, Fate, rewrite_code};
use super::{integers, scalar_of};
use crate::error::Result;
use crate::ir::{ExtSet, Id, Program};

#[derive(Clone, Copy)]
enum Sign {
    Signed,
    Unsigned,
    /// Either does, so all follow the first operand.
    AsFirst,
}
use Sign::{AsFirst, Signed, Unsigned};

/// The sign of the result, and of the operands. The last of those also stands for any after it.
fn signs_of(program: &Program, inst: Id) -> Option<(Sign, &'static [Sign])> {
    if let Some((ExtSet::Glsl, number)) = program.extended(inst) {
        return Some(match Glsl(number) {
            Glsl::SAbs | Glsl::SSign | Glsl::SMin | Glsl::SMax | Glsl::SClamp => {
                (Signed, &[Signed])
            }
            Glsl::FindSMsb | Glsl::Ldexp => (Signed, &[Signed]),
            Glsl::UMin | Glsl::UMax | Glsl::UClamp | Glsl::FindUMsb => (Unsigned, &[Unsigned]),
            Glsl::FindILsb => (AsFirst, &[AsFirst]),
            _ => return None,
        });
    }
    Some(match program[inst].op {
        Op::IAdd | Op::ISub | Op::IMul | Op::IEqual | Op::INotEqual | Op::Not => {
            (AsFirst, &[AsFirst])
        }
        Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor => (AsFirst, &[AsFirst]),
        Op::BitReverse | Op::BitCount => (AsFirst, &[AsFirst]),
        Op::SDiv | Op::SRem | Op::SNegate | Op::ConvertSToF | Op::ConvertFToS => {
            (Signed, &[Signed])
        }
        Op::SLessThan | Op::SLessThanEqual => (Signed, &[Signed]),
        Op::SGreaterThan | Op::SGreaterThanEqual => (Signed, &[Signed]),
        Op::UDiv | Op::UMod | Op::ConvertUToF | Op::ConvertFToU => (Unsigned, &[Unsigned]),
        Op::ULessThan | Op::ULessThanEqual => (Unsigned, &[Unsigned]),
        Op::UGreaterThan | Op::UGreaterThanEqual => (Unsigned, &[Unsigned]),
        Op::ShiftRightLogical | Op::BitFieldUExtract => (Unsigned, &[Unsigned]),
        Op::ShiftRightArithmetic | Op::BitFieldSExtract => (Signed, &[Signed, Unsigned]),
        Op::ShiftLeftLogical => (AsFirst, &[AsFirst, Unsigned]),
        Op::BitFieldInsert => (AsFirst, &[AsFirst, AsFirst, Unsigned]),
        _ => return None,
    })
}

/// Whether a type of integers has a sign. `None` for any other type.
fn is_signed(program: &Program, ty: Id) -> Option<bool> {
    let scalar = scalar_of(program, ty);
    (program[scalar].op == Op::TypeInt).then(|| u32::from(program.args(scalar)[1]) == 1)
}

/// The bits of a value as another type of its size.
pub fn cast(code: &mut Emitter<'_>, value: Id, ty: Id) -> Id {
    let program = &mut *code.program;
    if program[value].ty == ty {
        return value;
    }
    match program.lanes(value) {
        Some(lanes) => program.constant(ty, &lanes),
        None => code.emit(Op::Bitcast, ty, &[value]),
    }
}

pub fn run(program: &mut Program) -> Result<()> {
    rewrite_code(program, |code, inst| {
        let Some((result, operands)) = signs_of(code.program, inst) else { return Ok(Fate::Stays) };
        let start = if code.program[inst].op == Op::ExtInst { 2 } else { 0 };
        let first = code.program.id_at(inst, start).unwrap_or_default();
        let is_first_signed = is_signed(code.program, code.program[first].ty) == Some(true);
        let wanted = |program: &mut Program, sign: Sign, ty: Id| {
            is_signed(program, ty)?;
            let is_signed = matches!(sign, Signed) || matches!(sign, AsFirst) && is_first_signed;
            Some(integers(program, is_signed, ty)).filter(|&wanted| wanted != ty)
        };

        for position in start..code.program.arg_count(inst) {
            let Some(operand) = code.program.id_at(inst, position) else { continue };
            let sign = operands[(position - start).min(operands.len() - 1)];
            let own = code.program[operand].ty;
            if let Some(ty) = wanted(code.program, sign, own) {
                let converted = cast(code, operand, ty);
                code.program.set_id_at(inst, position, converted);
            }
        }

        let own = code.program[inst].ty;
        if let Some(ty) = wanted(code.program, result, own) {
            let operation = code.program.duplicate(inst);
            code.program[operation].ty = ty;
            code.out.push(operation);
            code.program.rewrite(inst, Op::Bitcast, &[operation.into()]);
            code.program.retain_decorations(inst, |_| false);
        }
        Ok(Fate::Stays)
    })
}
