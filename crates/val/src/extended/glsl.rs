//! The extended instructions of `GLSL.std.450`, as its specification describes them.

use crate::prelude::*;

const SAME: &[Want] = &[RESULT; 3];
const SAME_SIZE: &[Want] = &[INTS.like_result(COUNT | WIDTH); 3];
const MATRIX: Want = FLOAT.shaped(Shape::Matrix);
const PAIR: Want = declared(Op::TypeStruct);
const INTERPOLANT: Want = pointer(&[StorageClass::Input], &RESULT);

rules! { GLSLstd450:
    Round | RoundEven | FAbs | Trunc | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | FMin
    | FMax | FClamp | FMix | Step | SmoothStep | Fma | Normalize | FaceForward | Reflect | NMin
    | NMax | NClamp => gives(FLOATS, SAME),
    Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh
    | Atanh | Exp | Exp2 | Log | Log2 | Atan2 | Pow => gives(FLOATS.bits(16).or_bits(32), SAME),
    SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => gives(INTS, SAME_SIZE),
    FindUMsb | FindSMsb => gives(INTS.bits(32), SAME_SIZE),

    Determinant => gives(FLOAT, &[MATRIX.like_result(COMPONENT)]).and(square),
    MatrixInverse => gives(MATRIX, SAME).and(square),

    Modf => gives(FLOATS, &[RESULT, pointer(&[], &RESULT)]),
    Frexp => gives(FLOATS, &[RESULT, POINTER]).and(exponent_by_pointer),
    ModfStruct => gives(PAIR, &[FLOATS]).and(whole_part),
    FrexpStruct
        => gives(PAIR, &[FLOATS]).and(|cx, site| exponent(cx, site, second_part(cx, site)?)),
    Ldexp => gives(FLOATS, &[RESULT, INTS.like_result(COUNT)]),

    PackSnorm4x8 | PackUnorm4x8 => gives(I32, &[F32.vector_of(4)]),
    PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => gives(I32, &[F32.vector_of(2)]),
    PackDouble2x32 => gives(FLOAT.bits(64), &[I32.vector_of(2)]),
    UnpackSnorm4x8 | UnpackUnorm4x8 => gives(F32.vector_of(4), &[I32]),
    UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => gives(F32.vector_of(2), &[I32]),
    UnpackDouble2x32 => gives(I32.vector_of(2), &[FLOAT.bits(64)]),

    Length | Distance
        => gives(FLOAT, &[FLOATS.like_result(COMPONENT), FLOATS.like(0, COMPONENT | COUNT)]),
    Cross => gives(FLOAT.vector_of(3), SAME),
    Refract => gives(FLOATS, &[RESULT, RESULT, FLOAT]),

    InterpolateAtCentroid | InterpolateAtSample
        => action(&[ANY, I32]).only_in(Stages::FRAGMENT).and(interpolate),
    InterpolateAtOffset => custom(interpolate_at_offset).only_in(Stages::FRAGMENT),
}

fn square(cx: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        site.ty(0).count == cx.element(site.ty(0)).count,
        "{} needs a square matrix",
        site.spec.name()
    );
    Ok(())
}

/// Checks a result that is a pair, and gives the type of its second member.
fn second_part<'a>(cx: &'a Context<'_>, site: &Site<'_>) -> Check<&'a Type> {
    let is_pair = site.result.count == 2 && cx.member(site.result, 0).id == site.ty(0).id;
    ensure!(
        is_pair,
        "the result of {} must have two members, the first with the type of the operand",
        site.spec.name()
    );
    Ok(cx.member(site.result, 1))
}

fn whole_part(cx: &Context<'_>, site: &Site<'_>) -> Check {
    site.expect_type(second_part(cx, site)?, ANY.like(0, TYPE), "the whole part")
}

fn exponent_by_pointer(cx: &Context<'_>, site: &Site<'_>) -> Check {
    // An untyped pointer says nothing of the exponent.
    let pointer = site.ty(1);
    if pointer.op == Op::TypePointer { exponent(cx, site, cx.element(pointer)) } else { Ok(()) }
}

fn exponent(cx: &Context<'_>, site: &Site<'_>, ty: &Type) -> Check {
    let mut want = I32.or_vector().like(0, COUNT);
    if cx.features.has_extension("SPV_AMD_gpu_shader_int16") {
        want = want.or_bits(16);
    }
    site.expect_type(ty, want, "the exponent")
}

/// The scalars that can be interpolated.
fn interpolated(cx: &Context<'_>) -> Want {
    if cx.features.has_extension("SPV_AMD_gpu_shader_half_float") { F32.or_bits(16) } else { F32 }
}

fn interpolate(cx: &Context<'_>, site: &Site<'_>) -> Check {
    site.expect_result(interpolated(cx).or_vector())?;
    // HLSL compilers pass the loaded value until they legalize.
    if cx.options.before_hlsl_legalization && cx.op(site.id(0)) == Op::Load {
        let pointer = cx.argument_id(site.id(0), 0);
        return site.expect_type(cx.type_of(pointer), INTERPOLANT, "the interpolant");
    }
    site.expect(0, INTERPOLANT)
}

fn interpolate_at_offset(cx: &Context<'_>, site: &Site<'_>) -> Check {
    interpolate(cx, site)?;
    site.expect(1, interpolated(cx).vector_of(2))
}
