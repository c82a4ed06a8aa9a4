//! The component-wise instructions of GLSL.std.450.

use spirant_spirv::GLSLstd450 as Glsl;

use crate::ScalarType::{self, *};
use crate::float::{decode_float, encode_float, round};

/// Evaluates one component of an instruction whose operands and result have type `ty`, unless that
/// is undefined.
///
/// The exponent of `Ldexp` is an `I32`; [`ldexp`] takes any. [`modf`] and [`frexp`] give their two
/// results.
pub fn extended(op: Glsl, ty: ScalarType, operands: &[u64]) -> Option<u64> {
    if !is_in_domain(op, ty, operands) {
        return None;
    }
    extended_by_formula(op, ty, operands)
}

/// Like [`extended`], and where the result is undefined it is what the function's formula gives
/// (GLSL 8.1 to 8.3). Shaders rely on that, as in a `smoothstep` with its edges reversed.
pub fn extended_by_formula(op: Glsl, ty: ScalarType, operands: &[u64]) -> Option<u64> {
    if !ty.is_float() {
        return integer(op, ty, operands).map(|bits| ty.truncate(bits));
    }
    let number = |bits| decode_float(ty, bits);
    let value = match *operands {
        [x] => one_float(op, number(x)),
        [x, exponent] if op == Glsl::Ldexp => return Some(ldexp(ty, x, I32.sign_extend(exponent))),
        [x, y] => two_floats(op, number(x), number(y)),
        [x, y, z] => three_floats(op, ty, number(x), number(y), number(z)),
        _ => None,
    };
    Some(encode_float(ty, value?))
}

/// Whether GLSL.std.450 defines the result for these operands.
fn is_in_domain(op: Glsl, ty: ScalarType, operands: &[u64]) -> bool {
    let number = |bits| decode_float(ty, bits);
    match (op, operands) {
        (Glsl::Asin | Glsl::Acos, &[x]) => number(x).abs() <= 1.0,
        (Glsl::Acosh, &[x]) => number(x) >= 1.0,
        (Glsl::Atanh, &[x]) => number(x).abs() < 1.0,
        (Glsl::Log | Glsl::Log2 | Glsl::InverseSqrt, &[x]) => number(x) > 0.0,
        (Glsl::Sqrt, &[x]) => number(x) >= 0.0,
        (Glsl::Atan2, &[y, x]) => number(y) != 0.0 || number(x) != 0.0,
        (Glsl::Pow, &[x, y]) => number(x) > 0.0 || (number(x) == 0.0 && number(y) > 0.0),
        (Glsl::SmoothStep, &[low, high, _]) => number(low) < number(high),
        (Glsl::FClamp | Glsl::NClamp, &[_, low, high]) => number(low) <= number(high),
        (Glsl::UClamp, &[_, low, high]) => ty.truncate(low) <= ty.truncate(high),
        (Glsl::SClamp, &[_, low, high]) => ty.sign_extend(low) <= ty.sign_extend(high),
        _ => true,
    }
}

fn integer(op: Glsl, ty: ScalarType, operands: &[u64]) -> Option<u64> {
    let signed = |bits| ty.sign_extend(bits);
    let unsigned = |bits| ty.truncate(bits);
    // With no bit set, the searches for a bit give -1.
    let highest = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    Some(match (op, operands) {
        (Glsl::SAbs, &[x]) => signed(x).unsigned_abs(),
        (Glsl::SSign, &[x]) => signed(x).signum() as u64,
        (Glsl::FindILsb, &[x]) => highest(unsigned(x & x.wrapping_neg())),
        (Glsl::FindUMsb, &[x]) => highest(unsigned(x)),
        (Glsl::FindSMsb, &[x]) => highest(unsigned(if signed(x) < 0 { !x } else { x })),
        (Glsl::UMin, &[x, y]) => unsigned(x).min(unsigned(y)),
        (Glsl::UMax, &[x, y]) => unsigned(x).max(unsigned(y)),
        (Glsl::SMin, &[x, y]) => signed(x).min(signed(y)) as u64,
        (Glsl::SMax, &[x, y]) => signed(x).max(signed(y)) as u64,
        (Glsl::UClamp, &[x, low, high]) => unsigned(x).max(unsigned(low)).min(unsigned(high)),
        (Glsl::SClamp, &[x, low, high]) => signed(x).max(signed(low)).min(signed(high)) as u64,
        _ => return None,
    })
}

fn one_float(op: Glsl, x: f64) -> Option<f64> {
    Some(match op {
        // Round may take a half either way; devices take it to even.
        Glsl::Round | Glsl::RoundEven => libm::rint(x),
        Glsl::Trunc => libm::trunc(x),
        Glsl::FAbs => x.abs(),
        Glsl::FSign if x == 0.0 => 0.0,
        Glsl::FSign => x.signum(),
        Glsl::Floor => libm::floor(x),
        Glsl::Ceil => libm::ceil(x),
        Glsl::Fract => x - libm::floor(x),

        Glsl::Radians => x.to_radians(),
        Glsl::Degrees => x.to_degrees(),
        Glsl::Sin => libm::sin(x),
        Glsl::Cos => libm::cos(x),
        Glsl::Tan => libm::tan(x),
        Glsl::Asin => libm::asin(x),
        Glsl::Acos => libm::acos(x),
        Glsl::Atan => libm::atan(x),
        Glsl::Sinh => libm::sinh(x),
        Glsl::Cosh => libm::cosh(x),
        Glsl::Tanh => libm::tanh(x),
        Glsl::Asinh => libm::asinh(x),
        Glsl::Acosh => libm::acosh(x),
        Glsl::Atanh => libm::atanh(x),

        Glsl::Exp => libm::exp(x),
        Glsl::Exp2 => libm::exp2(x),
        Glsl::Log => libm::log(x),
        Glsl::Log2 => libm::log2(x),
        Glsl::Sqrt => libm::sqrt(x),
        Glsl::InverseSqrt => 1.0 / libm::sqrt(x),
        _ => return None,
    })
}

/// The smaller number, or the one that is not NaN. Unlike `f64::min`, it picks the same zero
/// everywhere.
fn min(x: f64, y: f64) -> f64 {
    if y < x || x.is_nan() { y } else { x }
}

fn max(x: f64, y: f64) -> f64 {
    if x < y || x.is_nan() { y } else { x }
}

fn two_floats(op: Glsl, x: f64, y: f64) -> Option<f64> {
    Some(match op {
        Glsl::Atan2 => libm::atan2(x, y),
        Glsl::Pow => libm::pow(x, y),
        Glsl::FMin | Glsl::NMin => min(x, y),
        Glsl::FMax | Glsl::NMax => max(x, y),
        Glsl::Step if y < x => 0.0,
        Glsl::Step => 1.0,
        _ => return None,
    })
}

fn three_floats(op: Glsl, ty: ScalarType, x: f64, y: f64, z: f64) -> Option<f64> {
    Some(match op {
        Glsl::FClamp | Glsl::NClamp => min(max(x, y), z),
        Glsl::FMix => round(ty, x * round(ty, 1.0 - z)) + round(ty, y * z),
        Glsl::SmoothStep => {
            let t = min(max((z - x) / (y - x), 0.0), 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        // A sum in double precision would be rounded twice.
        Glsl::Fma if ty == F32 => libm::fmaf(x as f32, y as f32, z as f32).into(),
        Glsl::Fma => libm::fma(x, y, z),
        _ => return None,
    })
}

/// Multiplies by a power of two.
pub fn ldexp(ty: ScalarType, x: u64, exponent: i64) -> u64 {
    let exponent = exponent.clamp(i32::MIN.into(), i32::MAX.into()) as i32;
    encode_float(ty, libm::scalbn(decode_float(ty, x), exponent))
}

/// The fraction and the whole part.
pub fn modf(ty: ScalarType, x: u64) -> [u64; 2] {
    let (fraction, whole) = libm::modf(decode_float(ty, x));
    [encode_float(ty, fraction), encode_float(ty, whole)]
}

/// The significand, of magnitude 0.5 to 1, and the exponent. Undefined for infinities and NaN.
pub fn frexp(ty: ScalarType, x: u64) -> Option<(u64, i32)> {
    let (significand, exponent) = libm::frexp(decode_float(ty, x));
    significand.is_finite().then(|| (encode_float(ty, significand), exponent))
}
