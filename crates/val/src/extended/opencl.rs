//! The extended instructions of `OpenCL.std`.

use spirant_spirv::StorageClass as Class;

use crate::prelude::*;

const SAME: &[Want] = &[RESULT; 3];
const WRITABLE: &[StorageClass] =
    &[Class::Generic, Class::CrossWorkgroup, Class::Workgroup, Class::Function];
const READABLE: &[StorageClass] = &[
    Class::UniformConstant,
    Class::Generic,
    Class::CrossWorkgroup,
    Class::Workgroup,
    Class::Function,
];
const EXPONENT: Want = I32.or_vector().like_result(COUNT);
/// The operand of a geometric function: a scalar, or a vector of up to four components.
const POINT: Want =
    FLOAT.vector_of(1).or_count(2).or_count(3).or_count(4).also(Traits::of_shape(Shape::Scalar));
const HALF: Want = FLOAT.bits(16);
const WIDE: Want = F32.or_bits(64);
const SHUFFLED: Want = NUMBER.vector_of(2).or_count(4).or_count(8).or_count(16);
const MASK: Want = INTS.like_result(COUNT | WIDTH);

rules! { OpenCLstd:
    // Mathematical and common functions.
    acos | acosh | acospi | asin | asinh | asinpi | atan | atan2 | atanh | atanpi | atan2pi | cbrt
    | ceil | copysign | cos | cosh | cospi | erfc | erf | exp | exp2 | exp10 | expm1 | fabs | fdim
    | floor | fma | fmax | fmin | fmod | hypot | lgamma | log | log2 | log10 | log1p | logb | mad
    | maxmag | minmag | nextafter | pow | powr | remainder | rint | round | rsqrt | sin | sinh
    | sinpi | sqrt | tan | tanh | tanpi | tgamma | trunc | half_cos | half_divide | half_exp
    | half_exp2 | half_exp10 | half_log | half_log2 | half_log10 | half_powr | half_recip
    | half_rsqrt | half_sin | half_sqrt | half_tan | native_cos | native_divide | native_exp
    | native_exp2 | native_exp10 | native_log | native_log2 | native_log10 | native_powr
    | native_recip | native_rsqrt | native_sin | native_sqrt | native_tan | fclamp | degrees
    | fmax_common | fmin_common | mix | radians | step | smoothstep | sign => gives(FLOATS, SAME),
    fract | modf | sincos => gives(FLOATS, &[RESULT, pointer(WRITABLE, &RESULT)]),
    frexp | lgamma_r => gives(FLOATS, &[RESULT, pointer(WRITABLE, &EXPONENT)]),
    remquo => gives(FLOATS, &[RESULT, RESULT, pointer(WRITABLE, &EXPONENT)]),
    ilogb => gives(I32.or_vector(), &[FLOATS.like_result(COUNT)]),
    ldexp | pown | rootn => gives(FLOATS, &[RESULT, EXPONENT]),
    nan => gives(FLOATS, &[MASK]),

    // Integer functions.
    s_abs | s_abs_diff | s_add_sat | u_add_sat | s_hadd | u_hadd | s_rhadd | u_rhadd | s_clamp
    | u_clamp | clz | ctz | s_mad_hi | u_mad_sat | s_mad_sat | s_max | u_max | s_min | u_min
    | s_mul_hi | rotate | s_sub_sat | u_sub_sat | popcount | u_abs | u_abs_diff | u_mul_hi
    | u_mad_hi => gives(INTS, SAME),
    s_mad24 | u_mad24 | s_mul24 | u_mul24 => gives(INTS.bits(32), SAME),
    u_upsample | s_upsample
        => gives(INTS.bits(16).or_bits(32).or_bits(64), &[
            INTS.like_result(COUNT), ANY.like(0, TYPE),
        ])
        .and(upsample),

    // Geometric and relational functions, and shuffles.
    cross => gives(FLOAT.vector_of(3).or_count(4), SAME),
    distance | fast_distance | length | fast_length
        => gives(FLOAT, &[POINT.like_result(COMPONENT), ANY.like(0, TYPE)]),
    normalize | fast_normalize => gives(POINT, SAME),
    bitselect => gives(NUMBERS, SAME),
    select => gives(NUMBERS, &[RESULT, RESULT, MASK]),
    shuffle => gives(SHUFFLED, &[SHUFFLED.like_result(COMPONENT), MASK]),
    shuffle2 => gives(SHUFFLED, &[SHUFFLED.like_result(COMPONENT), ANY.like(0, TYPE), MASK]),

    // Functions on memory.
    vloadn
        => gives(NUMBER.vector(), &[SIZE, pointer(READABLE, &NUMBER.like_result(COMPONENT))])
        .and(loaded_count),
    vload_half => gives(FLOAT, &[SIZE, pointer(READABLE, &HALF)]),
    vload_halfn | vloada_halfn
        => gives(FLOAT.vector(), &[SIZE, pointer(READABLE, &HALF)]).and(loaded_count),
    vstoren => gives(VOID, &[NUMBER.vector(), SIZE, pointer(WRITABLE, &NUMBER.like(0, COMPONENT))]),
    vstore_half | vstore_half_r => gives(VOID, &[WIDE, SIZE, pointer(WRITABLE, &HALF)]),
    vstore_halfn | vstore_halfn_r | vstorea_halfn | vstorea_halfn_r
        => gives(VOID, &[WIDE.vector(), SIZE, pointer(WRITABLE, &HALF)]),
    printf
        => gives(I32, &[pointer(READABLE, &either(&INT.bits(8), &array(0, &INT.bits(8))))])
        .and(format_storage),
    prefetch => gives(VOID, &[pointer(&[Class::CrossWorkgroup], &NUMBERS), SIZE]),
}

fn upsample(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(
        site.result.width / 2 == site.ty(0).width,
        "the operands of {} must be half as wide as its result",
        site.spec.name()
    );
    Ok(())
}

fn loaded_count(_: &Context<'_>, site: &Site<'_>) -> Check {
    ensure!(site.word(2) == site.result.count, "n must be the number of components of the result");
    Ok(())
}

fn format_storage(cx: &Context<'_>, site: &Site<'_>) -> Check {
    let is_relaxed = cx.features.has_extension("SPV_EXT_relaxed_printf_string_address_space");
    ensure!(
        is_relaxed || site.ty(0).class == Class::UniformConstant,
        "the format of printf must be in UniformConstant storage"
    );
    Ok(())
}
