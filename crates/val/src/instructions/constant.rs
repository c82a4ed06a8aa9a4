//! Constants and specialization constants (SPIR-V 3.3.7, Constant-Creation Instructions).

use super::composite::{constituents, replicate};
use super::small_numbers::computable;
use crate::model::chains::is_access_chain;
use crate::prelude::*;

rules! { Op:
    ConstantTrue | ConstantFalse | SpecConstantTrue | SpecConstantFalse => gives(BOOL, &[]),
    Constant | SpecConstant => custom(computable),
    ConstantComposite | SpecConstantComposite | ConstantCompositeReplicateEXT
    | SpecConstantCompositeReplicateEXT => custom(composite),
    ConstantSampler => gives(declared(Op::TypeSampler), &[]),
    ConstantNull => custom(null),
    SpecConstantOp => custom(operation),
    ConstantSizeOfEXT => gives(I32.or_bits(64), &[]).and(size_of),
    ConstantDataKHR | SpecConstantDataKHR => gives(array(0, &INT), &[]).and(data),
}

fn composite(cx: &Context<'_>, site: &Site<'_>) -> Check {
    match site.op {
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            replicate(cx, site)?
        }
        _ if site.result.op == Op::TypeTensorARM => super::tensor::constant(cx, site)?,
        _ => constituents(cx, site)?,
    }

    let is_fixed = is!(site.op, Op: ConstantComposite | ConstantCompositeReplicateEXT);
    for id in site.ids(0) {
        ensure!(
            cx.is_constant(id) || is!(cx.op(id), Op: Undef | PoisonKHR),
            "the constituent {id} must be a constant or undefined"
        );
        ensure!(
            !is_fixed || !cx.is_spec_constant(id),
            "{} must not hold the specialization constant {id}",
            site.op
        );
    }
    computable(cx, site)
}

fn null(cx: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        !site.result.holds.any(Holds::NO_NULL),
        "the type {} has no null value",
        site.result.id
    );
    computable(cx, site)
}

/// SPIR-V 3.3.7, OpSpecConstantOp.
fn operation(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let op = Op(site.word(0) as u16);
    let may_convert_unsigned =
        || cx.version >= Version::V1_4 || cx.features.has_extension("SPV_AMD_gpu_shader_int16");
    let needed = match op {
        Op::UConvert if may_convert_unsigned() => None,
        Op::QuantizeToF16 => Some(Capability::Shader),
        _ if is_for_kernels(op) => Some(Capability::Kernel),
        _ if is_for_all(op) => None,
        _ => return broken!("{op} is not an operation of specialization constants"),
    };
    if let Some(capability) = needed {
        cx.need(capability, &format!("{op} in a specialization constant"))?;
    }
    computable(cx, site)?;

    // The operation is held to the row of its own opcode, unless it is an access chain.
    match (super::rule(op), cx.module.grammar().instruction(op.0)) {
        (Some(rule), Some(spec)) if !is_access_chain(op) => {
            rule.check(cx, &Site { op, spec, words: &site.words[1..], ..*site })
        }
        _ => Ok(()),
    }
}

fn is_for_kernels(op: Op) -> bool {
    is!(op, Op: UConvert | ConvertFToS | ConvertSToF | ConvertFToU | ConvertUToF | ConvertPtrToU
        | ConvertUToPtr | GenericCastToPtr | PtrCastToGeneric | Bitcast | FNegate | FAdd | FSub
        | FMul | FDiv | FRem | FMod)
        || is_access_chain(op)
}

fn is_for_all(op: Op) -> bool {
    is!(op, Op: SConvert | FConvert | SNegate | Not | IAdd | ISub | IMul | UDiv | SDiv | UMod | SRem
        | SMod | ShiftRightLogical | ShiftRightArithmetic | ShiftLeftLogical | BitwiseOr
        | BitwiseXor | BitwiseAnd | VectorShuffle | CompositeExtract | CompositeInsert | LogicalOr
        | LogicalAnd | LogicalNot | LogicalEqual | LogicalNotEqual | Select | IEqual | INotEqual
        | ULessThan | SLessThan | UGreaterThan | SGreaterThan | ULessThanEqual | SLessThanEqual
        | UGreaterThanEqual | SGreaterThanEqual | CooperativeMatrixLengthKHR
        | CooperativeMatrixLengthNV)
}

/// SPV_EXT_descriptor_heap.
fn size_of(_: &Context<'_>, site: &Site<'_>) -> Check {
    let is_descriptor = is!(site.named_type(0).op, Op: TypeBufferEXT | TypeImage | TypeSampler
        | TypeAccelerationStructureKHR | TypeTensorARM);
    ensure!(is_descriptor, "OpConstantSizeOfEXT needs a descriptor type");
    Ok(())
}

/// SPV_KHR_constant_data.
fn data(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let element = cx.element(site.result);
    let words = (u64::from(site.result.count) * u64::from(element.width)).div_ceil(32);
    ensure!(site.has(0), "{} needs at least one word of data", site.op);
    ensure!(
        words == 0 || words == site.len() as u64,
        "{} has {} words of data, but its type needs {words}",
        site.op,
        site.len()
    );
    Ok(())
}
