//! Conversions between numbers, and between pointers.

use spirant_spirv::StorageClass as Class;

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
    ConvertPtrToU => gives(UINTS, &[]).and(|cx, it| address(cx, it, it.ty(0), it.result)),
    ConvertUToPtr => action(&[INTS]).and(|cx, it| address(cx, it, it.result, it.ty(0))),
    PtrCastToGeneric => gives(GENERIC, &[SPECIFIC]).and(same_pointee),
    GenericCastToPtr | GenericCastToPtrExplicit => gives(SPECIFIC, &[GENERIC]).and(same_pointee),
    Bitcast => gives(BITS, &[BITS]).and(bitcast),
    BitcastExtractEXT => gives(NUMBERS, &[NUMBERS.like_result(COUNT), INT]).and(bitcast_extract),
}

/// Whether a type has one of the microscaling encodings.
pub fn is_microscaling(cx: &Context<'_>, ty: &Type) -> bool {
    ty.traits.any(Traits::TINY_FLOAT)
        && !is!(FPEncoding(cx.argument(ty.component, 1)), FPEncoding: Float8E4M3EXT | Float8E5M2EXT)
}

fn numeric(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let op = it.op;
    let from = it.ty(0);
    let to = it.result;
    if to.op == Op::TypeCooperativeMatrixKHR && from.op == to.op {
        super::cooperative::converted(cx, it)?;
    } else if !are_alike(cx, from, to, COUNT) {
        it.expect(0, ANY.like_result(COUNT))?;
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
                !is_microscaling(cx, to),
                "{op} must not give a microscaling type"
            );
        }
        _ => {
            let is_scaled = is_microscaling(cx, from) || is_microscaling(cx, to);
            vulkan!(
                cx,
                "OpConvertFToU-12465",
                !is_scaled,
                "{op} must not take or give a microscaling type"
            );
            super::composite::computable(cx, it)?;
        }
    }
    Ok(())
}

fn address(cx: &Context<'_>, it: &Site<'_>, pointers: &Type, integers: &Type) -> Check {
    let is_vector = pointers.shape == Shape::Vector;
    let pointer = if is_vector { cx.element(pointers) } else { pointers };
    it.expect_type(pointer, POINTER, "the address")?;
    let is_as_many = if is_vector {
        are_alike(cx, pointers, integers, COUNT)
    } else {
        integers.shape == Shape::Scalar
    };
    ensure!(is_as_many, "{} must have as many integers as pointers", it.op);
    ensure!(cx.addressing != AddressingModel::Logical, "{} needs physical addressing", it.op);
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

fn same_pointee(_: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(
        it.result.element == it.ty(0).element,
        "{} must keep the type that is pointed to",
        it.op
    );
    ensure!(
        !it.has(1) || it.word(1) == it.result.class.0,
        "the result of {} must be in the storage class that it names",
        it.op
    );
    Ok(())
}

fn bitcast(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let from = it.ty(0);
    let to = it.result;
    super::composite::computable(cx, it)?;
    if from.shape == Shape::Cooperative || to.shape == Shape::Cooperative {
        return it.expect(0, ANY.like_result(COUNT | WIDTH));
    }
    if from.is_pointer() != to.is_pointer() {
        let takes_vectors = cx.version >= Version::V1_5
            || cx.features.has_extension("SPV_KHR_physical_storage_buffer");
        let want = if takes_vectors { either(&INT, const { &I32.vector() }) } else { INT };
        return it.expect_type(if to.is_pointer() { from } else { to }, want, "the address");
    }

    let bits = |ty: &Type| u64::from(ty.width) * u64::from(ty.count);
    ensure!(
        from.count == 0 || to.count == 0 || bits(from) == bits(to),
        "OpBitcast must keep the number of bits"
    );
    Ok(())
}

fn bitcast_extract(cx: &Context<'_>, it: &Site<'_>) -> Check {
    let is_sub_byte = it.result.holds.any(Holds::SUB_BYTE_FLOAT);
    vulkan!(
        cx,
        "Result-12468",
        is_sub_byte,
        "the result of {} must be of a 4- or 6-bit floating-point type",
        it.op
    );
    vulkan!(
        cx,
        "Base-12469",
        it.ty(0).traits.any(Traits::INT),
        "the base of {} must be of an integer type",
        it.op
    );
    ensure!(
        it.ty(0).width > it.result.width,
        "the base of {} must be wider than its result",
        it.op
    );
    Ok(())
}

/// Checks a shader's use of a conversion that has a rounding mode.
pub fn rounded_store(cx: &Context<'_>, it: &Site<'_>, id: Id) -> Check {
    ensure!(
        it.op == Op::Store && it.id(1) == id,
        "{id} has an FPRoundingMode, so it may only be stored"
    );
    let is_shared = is!(it.ty(0).class, StorageClass: StorageBuffer | Uniform | PushConstant | Input | Output
        | PhysicalStorageBuffer);
    let is_half = FLOATS.bits(16).admits(cx.type_of(id));
    ensure!(
        is_shared && is_half,
        "{id} has an FPRoundingMode, so it must be 16 bits wide and go to a buffer or an interface"
    );
    Ok(())
}
