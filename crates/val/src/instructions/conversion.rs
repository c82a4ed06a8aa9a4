//! Conversions between numbers, and between pointers (SPIR-V 3.3.11, Conversion Instructions).

use spirant_spirv::StorageClass as Class;

use super::cooperative_conversion;
use super::small_numbers::computable;
use crate::prelude::*;

const SOME_INTS: Want = INTS.or_cooperative();
const SOME_FLOATS: Want = ANY_FLOAT.or_vector().or_cooperative();
const GENERIC: Want = pointer(&[Class::Generic], &ANY);
const SPECIFIC: Want = pointer(
    &[Class::Workgroup, Class::CrossWorkgroup, Class::Function, Class::CodeSectionINTEL],
    &ANY,
);
const BITS: Want = either(&NUMBERS.or_cooperative(), &POINTER);

rules! { Op:
    ConvertFToU => gives(UINTS.or_cooperative(), &[SOME_FLOATS]).and(numeric),
    ConvertFToS => gives(SOME_INTS, &[SOME_FLOATS]).and(numeric),
    ConvertSToF | ConvertUToF => gives(SOME_FLOATS, &[SOME_INTS]).and(numeric),
    UConvert => gives(UINTS.or_cooperative(), &[SOME_INTS]).and(numeric),
    SConvert => gives(SOME_INTS, &[SOME_INTS]).and(numeric),
    FConvert => gives(SOME_FLOATS, &[SOME_FLOATS]).and(numeric),
    QuantizeToF16 => gives(F32.or_vector(), &[RESULT]),
    SatConvertSToU | SatConvertUToS => gives(INTS, &[INTS.like_result(COUNT)]),
    ConvertPtrToU => gives(UINTS, &[]).and(|cx, site| address(cx, site, site.ty(0), site.result)),
    ConvertUToPtr => action(&[INTS]).and(|cx, site| address(cx, site, site.result, site.ty(0))),
    PtrCastToGeneric => gives(GENERIC, &[SPECIFIC]).and(same_pointee),
    GenericCastToPtr | GenericCastToPtrExplicit => gives(SPECIFIC, &[GENERIC]).and(same_pointee),
    Bitcast => gives(BITS, &[BITS]).and(bitcast),
    BitcastExtractEXT => gives(NUMBERS, &[NUMBERS.like_result(COUNT), INT]).and(bitcast_extract),
}

fn numeric(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let op = site.op;
    let from = site.ty(0);
    let to = site.result;
    if to.op == Op::TypeCooperativeMatrixKHR && from.op == to.op {
        cooperative_conversion::converted(cx, site)?;
    } else if !are_alike(cx, from, to, COUNT) {
        site.expect(0, ANY.like_result(COUNT))?;
    }

    match op {
        Op::UConvert | Op::SConvert => {
            ensure!(from.width != to.width, "{op} must change the width")
        }
        Op::FConvert => {
            ensure!(from.component != to.component, "{op} must change the component type");
            vulkan!(
                cx,
                "OpFConvert-12466",
                !cx.is_microscaling(to),
                "{op} must not give a microscaling type"
            );
        }
        _ => {
            let is_scaled = cx.is_microscaling(from) || cx.is_microscaling(to);
            vulkan!(
                cx,
                "OpConvertFToU-12465",
                !is_scaled,
                "{op} must not take or give a microscaling type"
            );

            // Numbers that may only be stored can be converted in width, and in no other way.
            computable(cx, site)?;
        }
    }
    Ok(())
}

/// Checks a conversion between pointers and integers, in either direction.
fn address(cx: &Context<'_>, site: &Site<'_>, pointers: &Type, integers: &Type) -> Check {
    // SPV_INTEL_masked_gather_scatter has vectors of pointers.
    let is_vector = pointers.shape == Shape::Vector;
    let pointer = if is_vector { cx.element(pointers) } else { pointers };
    site.expect_type(pointer, POINTER, "the address")?;
    let is_as_many = if is_vector {
        are_alike(cx, pointers, integers, COUNT)
    } else {
        integers.shape == Shape::Scalar
    };
    ensure!(is_as_many, "{} must have as many integers as pointers", site.op);

    ensure!(cx.addressing != AddressingModel::Logical, "{} needs physical addressing", site.op);
    if cx.addressing == AddressingModel::PhysicalStorageBuffer64 {
        ensure!(
            pointer.class == StorageClass::PhysicalStorageBuffer,
            "only a PhysicalStorageBuffer pointer has an address"
        );
        vulkan!(
            cx,
            "PhysicalStorageBuffer64-04710",
            integers.width == 64,
            "an address must be 64 bits wide"
        );
    }
    Ok(())
}

fn same_pointee(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        site.result.element == site.ty(0).element,
        "{} must keep the type that is pointed to",
        site.op
    );
    // Only `OpGenericCastToPtrExplicit` names a storage class.
    ensure!(
        !site.has(1) || site.word(1) == site.result.class.0,
        "the result of {} must be in the storage class that it names",
        site.op
    );
    Ok(())
}

fn bitcast(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let from = site.ty(0);
    let to = site.result;
    computable(cx, site)?;
    if from.shape == Shape::Cooperative || to.shape == Shape::Cooperative {
        return site.expect(0, ANY.like_result(COUNT | WIDTH));
    }
    if from.is_pointer() != to.is_pointer() {
        // SPIR-V 2.16.1: a vector that stands for a pointer must be of 32-bit integers.
        let takes_vectors = cx.version >= Version::V1_5
            || cx.features.has_extension("SPV_KHR_physical_storage_buffer");
        let want = if takes_vectors { either(&INT, const { &I32.vector() }) } else { INT };
        return site.expect_type(if to.is_pointer() { from } else { to }, want, "the address");
    }

    let bits = |ty: &Type| u64::from(ty.width) * u64::from(ty.count);
    ensure!(
        from.count == 0 || to.count == 0 || bits(from) == bits(to),
        "OpBitcast must keep the number of bits"
    );
    Ok(())
}

/// SPV_EXT_ocp_microscaling_types.
fn bitcast_extract(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_sub_byte = site.result.holds.any(Holds::SUB_BYTE_FLOAT);
    vulkan!(
        cx,
        "Result-12468",
        is_sub_byte,
        "the result of {} must be of a 4- or 6-bit floating-point type",
        site.op
    );
    vulkan!(
        cx,
        "Base-12469",
        site.ty(0).traits.any(Traits::INT),
        "the base of {} must be of an integer type",
        site.op
    );
    ensure!(
        site.ty(0).width > site.result.width,
        "the base of {} must be wider than its result",
        site.op
    );
    Ok(())
}

/// Checks a shader's use of a conversion that has a rounding mode (SPIR-V 2.16.2, Decorations).
pub fn rounded_store(cx: &Context<'_>, site: &Site<'_>, id: Id) -> Check {
    ensure!(
        site.op == Op::Store && site.id(1) == id,
        "{id} has an FPRoundingMode, so it may only be stored"
    );

    let is_shared = is!(site.ty(0).class, StorageClass: StorageBuffer | Uniform | PushConstant
        | Input | Output | PhysicalStorageBuffer);
    let is_half = FLOATS.bits(16).admits(cx.type_of(id));
    ensure!(
        is_shared && is_half,
        "{id} has an FPRoundingMode, so it must be 16 bits wide and go to a buffer or an interface"
    );
    Ok(())
}
