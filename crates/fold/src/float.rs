//! Floating-point encodings. One routine rounds an `f64` to any narrower format, once, to nearest
//! even.

use crate::ScalarType::{self, *};

/// What a format does with its largest exponent.
#[derive(Clone, Copy, PartialEq)]
enum Top {
    /// Infinities and NaNs, as in IEEE 754.
    Reserved,
    /// Numbers, except that all ones is NaN. Overflow gives NaN.
    OneNan,
    /// Numbers. Overflow saturates.
    Finite,
}

/// A sign, a biased exponent and a fraction, with subnormals.
#[derive(Clone, Copy)]
struct Format {
    exponent_bits: u32,
    fraction_bits: u32,
    top: Top,
}

impl Format {
    fn of(ty: ScalarType) -> Option<Self> {
        let (exponent_bits, fraction_bits, top) = match ty {
            F16 => (5, 10, Top::Reserved),
            BF16 => (8, 7, Top::Reserved),
            E5M2 => (5, 2, Top::Reserved),
            E4M3 => (4, 3, Top::OneNan),
            E2M1 => (2, 1, Top::Finite),
            E2M3 => (2, 3, Top::Finite),
            E3M2 => (3, 2, Top::Finite),
            _ => return None,
        };
        Some(Self { exponent_bits, fraction_bits, top })
    }

    fn sign_bit(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    fn least_exponent(self) -> i32 {
        2 - (1 << (self.exponent_bits - 1))
    }

    /// The magnitude that everything too large becomes.
    fn overflow(self) -> u64 {
        match self.top {
            Top::Reserved => self.sign_bit() - (1 << self.fraction_bits),
            Top::OneNan | Top::Finite => self.sign_bit() - 1,
        }
    }

    fn encode(self, value: f64) -> u64 {
        if value.is_nan() {
            return self.overflow() | 1 << (self.fraction_bits - 1);
        }
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        if value.is_infinite() {
            return sign | self.overflow();
        }

        let exponent = libm::ilogb(value).max(self.least_exponent());
        let significand =
            libm::rint(libm::scalbn(value.abs(), self.fraction_bits as i32 - exponent)) as u64;
        // The significand's leading one, and any carry out of the rounding, add to the exponent
        // field.
        let magnitude =
            (((exponent - self.least_exponent()) as u64) << self.fraction_bits) + significand;
        sign | magnitude.min(self.overflow())
    }

    fn decode(self, bits: u64) -> f64 {
        let magnitude = bits & (self.sign_bit() - 1);
        let value = if self.top == Top::Reserved && magnitude == self.overflow() {
            f64::INFINITY
        } else if self.top != Top::Finite && magnitude >= self.overflow() {
            return f64::NAN;
        } else {
            // This undoes the sum in `encode`. Subnormals and the least normals share a step.
            let steps = (magnitude >> self.fraction_bits).saturating_sub(1);
            let significand = magnitude - (steps << self.fraction_bits);
            let exponent = steps as i32 + self.least_exponent() - self.fraction_bits as i32;
            libm::scalbn(significand as f64, exponent)
        };
        if bits & self.sign_bit() == 0 { value } else { -value }
    }
}

// Processors differ in the NaN that an invalid operation makes, so results use these.
const F32_NAN: u64 = 0x7fc0_0000;
const F64_NAN: u64 = 0x7ff8 << 48;
const UE8M0_NAN: u64 = 0xff;
const UE8M0_BIAS: i32 = 127;
const MXINT8_SCALE: f64 = 64.0;

/// The value of a type nearest to a number, ties to even.
///
/// Overflow gives infinity, or NaN in a format that has only that, or else the largest value. For
/// an integer or Boolean type this is [`convert`](crate::convert) from `F64`.
pub fn encode_float(ty: ScalarType, value: f64) -> u64 {
    match ty {
        F32 if value.is_nan() => F32_NAN,
        F64 if value.is_nan() => F64_NAN,
        F32 => (value as f32).to_bits().into(),
        F64 => value.to_bits(),
        UE8M0 if !value.is_finite() => UE8M0_NAN,
        UE8M0 if value == 0.0 => 0,
        UE8M0 => {
            // Only powers of two exist. The fraction is from 0.5 to 1, and 0.75 is the middle.
            let (fraction, exponent) = libm::frexp(value.abs());
            (exponent - i32::from(fraction < 0.75) + UE8M0_BIAS).clamp(0, UE8M0_NAN as i32) as u64
        }
        MXINT8 => u64::from(libm::rint(value * MXINT8_SCALE) as i8 as u8),
        Bool => u64::from(value != 0.0),
        _ => match Format::of(ty) {
            Some(format) => format.encode(value),
            None => encode_integer(ty, value),
        },
    }
}

/// Truncates toward zero. GLSL leaves a value out of range undefined: it saturates, except that a
/// negative value wraps into an unsigned type, as it would by way of the signed one.
fn encode_integer(ty: ScalarType, value: f64) -> u64 {
    let largest = if ty.is_signed() { ty.mask() >> 1 } else { ty.mask() };
    ty.truncate((value as i128).clamp(-1 << (ty.bits() - 1), largest.into()) as u64)
}

/// The number that a value stands for. Exact for every type but the 64-bit integers.
pub fn decode_float(ty: ScalarType, bits: u64) -> f64 {
    match ty {
        F32 => f32::from_bits(bits as u32).into(),
        F64 => f64::from_bits(bits),
        UE8M0 if ty.truncate(bits) == UE8M0_NAN => f64::NAN,
        UE8M0 => libm::scalbn(1.0, i32::from(bits as u8) - UE8M0_BIAS),
        MXINT8 => f64::from(bits as i8) / MXINT8_SCALE,
        _ => match Format::of(ty) {
            Some(format) => format.decode(bits),
            None => ty.integer_value(bits) as f64,
        },
    }
}

/// Rounds a number to a type's precision.
pub(crate) fn round(ty: ScalarType, value: f64) -> f64 {
    decode_float(ty, encode_float(ty, value))
}

/// Rounds an integer to a float type once.
pub(crate) fn encode_from_integer(ty: ScalarType, value: i128) -> u64 {
    if ty == F64 {
        return (value as f64).to_bits();
    }
    // Keep 53 bits, and set the last if any dropped bit is set. A number just above a tie then
    // stays above it, so that the one real rounding goes the right way.
    let magnitude = value.unsigned_abs();
    let dropped = (128 - magnitude.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
    let kept = (magnitude >> dropped) | u128::from(magnitude & ((1 << dropped) - 1) != 0);
    let rounded = libm::scalbn(kept as f64, dropped as i32);
    encode_float(ty, if value < 0 { -rounded } else { rounded })
}
