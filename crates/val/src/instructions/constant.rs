//! Constants and specialization constants.

use super::composite::{computable, constituents, replicate};
use crate::prelude::*;

rules! { Op:
    ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => gives(BOOL, &[]),
    Constant | SpecConstant => custom(computable),
    ConstantComposite | SpecConstantComposite | ConstantCompositeReplicateEXT | SpecConstantCompositeReplicateEXT
        => custom(composite),
    ConstantSampler => gives(declared(Op::TypeSampler), &[]),
    ConstantNull => custom(null),
    SpecConstantOp => custom(operation),
    ConstantSizeOfEXT => gives(I32.or_bits(64), &[]).and(size_of),
    ConstantDataKHR | SpecConstantDataKHR => gives(array(0, &INT), &[]).and(data),
}

/// Checks the bits of a literal beyond the width of its type.
pub fn literal(cx: &Context<'_>, words: &[u32], operand: Operand) -> Check {
    let (Ok(ty), Some(&last)) = (cx.module.literal_type(words), operand.words(words).last()) else {
        return Ok(());
    };
    let spare = ty.width.wrapping_neg() % 32;
    let is_signed = ty.kind == NumberKind::Signed;
    let extended =
        if is_signed { ((last << spare) as i32 >> spare) as u32 } else { last << spare >> spare };
    ensure!(
        last == extended,
        "the unused high bits of a literal must be {}",
        if is_signed { "copies of its sign" } else { "0" }
    );
    Ok(())
}

fn composite(cx: &Context<'_>, it: &Site<'_>) -> Check {
    match it.op {
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            replicate(cx, it)?
        }
        _ if it.result.op == Op::TypeTensorARM => super::tensor::constant(cx, it)?,
        _ => constituents(cx, it)?,
    }

    let is_fixed = is!(it.op, Op: ConstantComposite | ConstantCompositeReplicateEXT);
    for id in it.ids(0) {
        ensure!(
            cx.is_constant(id) || is!(cx.op(id), Op: Undef | PoisonKHR),
            "the constituent {id} must be a constant or undefined"
        );
        ensure!(
            !is_fixed || !cx.is_spec_constant(id),
            "{} must not hold the specialization constant {id}",
            it.op
        );
    }
    computable(cx, it)
}

fn null(cx: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(!it.result.holds.any(Holds::NO_NULL), "the type {} has no null value", it.result.id);
    computable(cx, it)
}

fn operation(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let op = Op(it.word(0) as u16);
    let needed = match op {
        Op::UConvert
            if cx.version >= Version::V1_4
                || cx.features.has_extension("SPV_AMD_gpu_shader_int16") =>
        {
            None
        }
        Op::QuantizeToF16 => Some(Capability::Shader),
        _ if is_for_kernels(op) => Some(Capability::Kernel),
        _ if is_for_all(op) => None,
        _ => return broken!("{op} is not an operation of specialization constants"),
    };
    needed.map_or(Ok(()), |capability| {
        cx.need(capability, &format!("{op} in a specialization constant"))
    })?;
    computable(cx, it)?;
    match (super::rule(op), cx.module.grammar().instruction(op.0)) {
        (Some(rule), Some(spec)) if !super::access_chain::is_access_chain(op) => {
            rule.check(cx, &Site { op, spec, words: &it.words[1..], ..*it })
        }
        _ => Ok(()),
    }
}

fn is_for_kernels(op: Op) -> bool {
    is!(op, Op: UConvert | ConvertFToS | ConvertSToF | ConvertFToU | ConvertUToF | ConvertPtrToU | ConvertUToPtr
        | GenericCastToPtr | PtrCastToGeneric | Bitcast | FNegate | FAdd | FSub | FMul | FDiv | FRem | FMod)
        || super::access_chain::is_access_chain(op)
}

fn is_for_all(op: Op) -> bool {
    is!(op, Op: SConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem | SMod
        | VectorShuffle | CompositeExtract | CompositeInsert | CooperativeMatrixLengthKHR | CooperativeMatrixLengthNV)
        || (Op::LogicalEqual..=Op::SLessThanEqual).contains(&op)
        || (Op::ShiftRightLogical..=Op::BitwiseAnd).contains(&op)
}

fn size_of(_: &Context<'_>, it: &Site<'_>) -> Check {
    let is_descriptor = is!(it.named_type(0).op, Op: TypeBufferEXT | TypeImage | TypeSampler
        | TypeAccelerationStructureKHR | TypeTensorARM);
    ensure!(is_descriptor, "OpConstantSizeOfEXT needs a descriptor type");
    Ok(())
}

fn data(_: &Context<'_>, it: &Site<'_>) -> Check {
    let element = it.cx.element(it.result);
    let words = (u64::from(it.result.count) * u64::from(element.width)).div_ceil(32);
    ensure!(it.has(0), "{} needs at least one word of data", it.op);
    ensure!(
        words == 0 || words == it.len() as u64,
        "{} has {} words of data, but its type needs {words}",
        it.op,
        it.len()
    );
    Ok(())
}
