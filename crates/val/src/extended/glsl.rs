//! `GLSL.std.450`.

use crate::prelude::*;

const SAME: &[Want] = &[RESULT; 3];
const SAME_SIZE: &[Want] = &[INTS.like_result(COUNT | WIDTH); 3];
const MATRIX: Want = FLOAT.shaped(Shape::Matrix);
const PAIR: Want = declared(Op::TypeStruct);
const INTERPOLANT: Want = pointer(&[StorageClass::Input], &RESULT);

rules! { GLSLstd450:
    Round | RoundEven | FAbs | Trunc | FSign | Floor | Ceil | Fract | Sqrt | InverseSqrt | FMin | FMax | FClamp | FMix
    | Step | SmoothStep | Fma | Normalize | FaceForward | Reflect | NMin | NMax | NClamp => gives(FLOATS, SAME),
    Radians | Degrees | Sin | Cos | Tan | Asin | Acos | Atan | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Exp | Exp2
    | Log | Log2 | Atan2 | Pow => gives(FLOATS.bits(16).or_bits(32), SAME),
    SAbs | SSign | UMin | SMin | UMax | SMax | UClamp | SClamp | FindILsb => gives(INTS, SAME_SIZE),
    FindUMsb | FindSMsb => gives(INTS.bits(32), SAME_SIZE),
    Determinant => gives(FLOAT, &[MATRIX.like_result(COMPONENT)]).and(square),
    MatrixInverse => gives(MATRIX, SAME).and(square),
    Modf => gives(FLOATS, &[RESULT, pointer(&[], &RESULT)]),
    Frexp => gives(FLOATS, &[RESULT, POINTER])
        .and(|cx, it| if it.ty(1).op == Op::TypePointer { exponent(cx, it, cx.element(it.ty(1))) } else { Ok(()) }),
    ModfStruct => gives(PAIR, &[FLOATS])
        .and(|cx, it| it.expect_type(second_part(cx, it)?, ANY.like(0, TYPE), "the whole part")),
    FrexpStruct => gives(PAIR, &[FLOATS]).and(|cx, it| exponent(cx, it, second_part(cx, it)?)),
    Ldexp => gives(FLOATS, &[RESULT, INTS.like_result(COUNT)]),
    PackSnorm4x8 | PackUnorm4x8 => gives(I32, &[F32.vector_of(4)]),
    PackSnorm2x16 | PackUnorm2x16 | PackHalf2x16 => gives(I32, &[F32.vector_of(2)]),
    PackDouble2x32 => gives(FLOAT.bits(64), &[I32.vector_of(2)]),
    UnpackSnorm4x8 | UnpackUnorm4x8 => gives(F32.vector_of(4), &[I32]),
    UnpackSnorm2x16 | UnpackUnorm2x16 | UnpackHalf2x16 => gives(F32.vector_of(2), &[I32]),
    UnpackDouble2x32 => gives(I32.vector_of(2), &[FLOAT.bits(64)]),
    Length | Distance => gives(FLOAT, &[FLOATS.like_result(COMPONENT), FLOATS.like(0, COMPONENT | COUNT)]),
    Cross => gives(FLOAT.vector_of(3), SAME),
    Refract => gives(FLOATS, &[RESULT, RESULT, FLOAT]),
    InterpolateAtCentroid | InterpolateAtSample => action(&[ANY, I32]).only_in(Stages::FRAGMENT).and(interpolate),
    InterpolateAtOffset => custom(interpolate_at_offset).only_in(Stages::FRAGMENT),
}

fn square(cx: &Context<'_>, it: &Site<'_>) -> Check {
    ensure!(
        it.ty(0).count == cx.element(it.ty(0)).count,
        "{} needs a square matrix",
        it.spec.name()
    );
    Ok(())
}

fn second_part<'a>(cx: &'a Context<'_>, it: &Site<'_>) -> Check<&'a Type> {
    let is_pair = it.result.count == 2 && cx.member(it.result, 0).id == it.ty(0).id;
    ensure!(
        is_pair,
        "the result of {} must have two members, the first with the type of the operand",
        it.spec.name()
    );
    Ok(cx.member(it.result, 1))
}

fn exponent(cx: &Context<'_>, it: &Site<'_>, ty: &Type) -> Check {
    let want = I32.or_vector().like(0, COUNT);
    it.expect_type(
        ty,
        if cx.features.has_extension("SPV_AMD_gpu_shader_int16") { want.or_bits(16) } else { want },
        "the exponent",
    )
}

fn interpolated(cx: &Context<'_>) -> Want {
    if cx.features.has_extension("SPV_AMD_gpu_shader_half_float") { F32.or_bits(16) } else { F32 }
}

fn interpolate(cx: &Context<'_>, it: &Site<'_>) -> Check {
    it.expect_result(interpolated(cx).or_vector())?;
    // HLSL compilers pass the loaded value until they legalize.
    if cx.options.before_hlsl_legalization && cx.op(it.id(0)) == Op::Load {
        return it.expect_type(
            cx.type_of(cx.argument_id(it.id(0), 0)),
            INTERPOLANT,
            "the interpolant",
        );
    }
    it.expect(0, INTERPOLANT)
}

fn interpolate_at_offset(cx: &Context<'_>, it: &Site<'_>) -> Check {
    interpolate(cx, it)?;
    it.expect(1, interpolated(cx).vector_of(2))
}
