//! The core instructions on scalars. As in SPIR-V, the opcode and not the type says whether an
//! integer is signed.

use spirant_spirv::Op;

use crate::ScalarType::{self, *};
use crate::float::{decode_float, encode_float, encode_from_integer, round};

/// Converts as a GLSL constructor does.
///
/// A float out of an integer type's range, which GLSL leaves undefined, saturates; a negative one
/// wraps into an unsigned type.
pub fn convert(from: ScalarType, to: ScalarType, bits: u64) -> u64 {
    if from == to {
        return to.truncate(bits);
    }
    if from.is_float() {
        return encode_float(to, decode_float(from, bits));
    }
    let value = from.integer_value(bits);
    match to {
        Bool => u64::from(value != 0),
        _ if to.is_float() => encode_from_integer(to, value),
        _ => to.truncate(value as u64),
    }
}

/// Evaluates an instruction of one operand: negation, conversion, classification, `OpBitReverse` or
/// `OpBitCount`.
pub fn unary(op: Op, operand: ScalarType, result: ScalarType, a: u64) -> Option<u64> {
    let a = operand.truncate(a);
    let bits = match op {
        Op::CopyObject | Op::Bitcast if operand.bits() == result.bits() => a,
        Op::LogicalNot if operand.is_bool() => a ^ 1,
        _ if operand.is_float() => unary_float(op, operand, result, a)?,
        _ if operand.is_integer() => unary_integer(op, operand, result, a)?,
        _ => return None,
    };
    Some(result.truncate(bits))
}

fn unary_integer(op: Op, operand: ScalarType, result: ScalarType, a: u64) -> Option<u64> {
    let signed = operand.sign_extend(a);
    Some(match op {
        Op::SNegate => a.wrapping_neg(),
        Op::Not => !a,
        Op::BitReverse => a.reverse_bits() >> (64 - operand.bits()),
        Op::BitCount => a.count_ones().into(),
        Op::UConvert => a,
        Op::SConvert => signed as u64,
        Op::SatConvertSToU => (signed.max(0) as u64).min(result.mask()),
        Op::SatConvertUToS => a.min(result.mask() >> 1),
        Op::ConvertSToF if result.is_float() => encode_from_integer(result, signed.into()),
        Op::ConvertUToF if result.is_float() => encode_from_integer(result, a.into()),
        _ => return None,
    })
}

fn unary_float(op: Op, operand: ScalarType, result: ScalarType, a: u64) -> Option<u64> {
    let x = decode_float(operand, a);
    // SPIR-V 3.3.11: a conversion to an integer type that cannot hold the value is undefined.
    let within = |least: i128, most: u64| {
        let whole = x as i128;
        (!x.is_nan() && (least..=most.into()).contains(&whole)).then_some(whole as u64)
    };
    Some(match op {
        // These two encodings have no sign bit to flip.
        Op::FNegate if matches!(operand, UE8M0 | MXINT8) => return None,
        Op::FNegate => a ^ 1 << (operand.bits() - 1),
        Op::FConvert if result.is_float() => encode_float(result, x),
        Op::ConvertFToU => within(0, result.mask())?,
        Op::ConvertFToS => within(-1 << (result.bits() - 1), result.mask() >> 1)?,
        Op::QuantizeToF16 => {
            // SPIR-V 3.3.11, OpQuantizeToF16: what is too small for a normal half becomes zero.
            let half = round(F16, x);
            let is_tiny = half.abs() < least_normal(F16)?;
            encode_float(result, if is_tiny { 0f64.copysign(x) } else { half })
        }
        Op::IsNan => x.is_nan().into(),
        Op::IsInf => x.is_infinite().into(),
        Op::IsFinite => x.is_finite().into(),
        Op::IsNormal => (x.is_finite() && x.abs() >= least_normal(operand)?).into(),
        Op::SignBitSet => a >> (operand.bits() - 1),
        _ => return None,
    })
}

fn least_normal(ty: ScalarType) -> Option<f64> {
    match ty {
        F16 | E5M2 => Some(libm::scalbn(1.0, -14)),
        F32 | BF16 => Some(f32::MIN_POSITIVE.into()),
        F64 => Some(f64::MIN_POSITIVE),
        _ => None,
    }
}

/// Evaluates an instruction of two operands of type `ty`. A comparison gives 0 or 1, and anything
/// else a value of `ty`.
///
/// The count of a shift may have any integer type.
pub fn binary(op: Op, ty: ScalarType, a: u64, b: u64) -> Option<u64> {
    if ty.is_float() {
        binary_float(op, ty, decode_float(ty, a), decode_float(ty, b))
    } else if ty.is_integer() {
        binary_integer(op, ty, ty.truncate(a), b).map(|bits| ty.truncate(bits))
    } else {
        let a = a & 1;
        let b = b & 1;
        match op {
            Op::LogicalAnd => Some(a & b),
            Op::LogicalOr => Some(a | b),
            Op::LogicalNotEqual => Some(a ^ b),
            Op::LogicalEqual => Some(a ^ b ^ 1),
            _ => None,
        }
    }
}

/// `a` and `b` are the operands without a sign, and `x` and `y` the same with one.
fn binary_integer(op: Op, ty: ScalarType, a: u64, second: u64) -> Option<u64> {
    let b = ty.truncate(second);
    let x = ty.sign_extend(a);
    let y = ty.sign_extend(b);

    // SPIR-V 3.3.14 leaves a shift by the width or more undefined, and 3.3.13 a division by zero
    // and that of the least number by -1.
    let shift = (second < ty.bits().into()).then_some(second);
    let divides = y != 0 && !(y == -1 && a == 1 << (ty.bits() - 1));

    Some(match op {
        Op::IAdd => a.wrapping_add(b),
        Op::ISub => a.wrapping_sub(b),
        Op::IMul => a.wrapping_mul(b),
        Op::UDiv => a.checked_div(b)?,
        Op::UMod => a.checked_rem(b)?,
        Op::SDiv if divides => (x / y) as u64,
        Op::SRem if divides => (x % y) as u64,
        // The remainder of `%` has the sign of the dividend, and this one that of the divisor.
        Op::SMod if divides => match x % y {
            remainder if remainder != 0 && (remainder < 0) != (y < 0) => (remainder + y) as u64,
            remainder => remainder as u64,
        },
        Op::ShiftLeftLogical => a << shift?,
        Op::ShiftRightLogical => a >> shift?,
        Op::ShiftRightArithmetic => (x >> shift?) as u64,
        Op::BitwiseAnd => a & b,
        Op::BitwiseOr => a | b,
        Op::BitwiseXor => a ^ b,
        Op::IEqual => (a == b).into(),
        Op::INotEqual => (a != b).into(),
        Op::ULessThan => (a < b).into(),
        Op::ULessThanEqual => (a <= b).into(),
        Op::UGreaterThan => (a > b).into(),
        Op::UGreaterThanEqual => (a >= b).into(),
        Op::SLessThan => (x < y).into(),
        Op::SLessThanEqual => (x <= y).into(),
        Op::SGreaterThan => (x > y).into(),
        Op::SGreaterThanEqual => (x >= y).into(),
        _ => return None,
    })
}

/// An `f64` has over twice the digits of any narrower type, so computing in it and then rounding is
/// correctly rounded.
fn binary_float(op: Op, ty: ScalarType, x: f64, y: f64) -> Option<u64> {
    let value = match op {
        Op::FAdd => x + y,
        Op::FSub => x - y,
        Op::FMul => x * y,
        Op::FDiv => x / y,
        // Vulkan defines these by the formula, and not as the exact remainder: `mod(1.0, 0.1)` is
        // 0.
        Op::FRem => x - round(ty, y * libm::trunc(round(ty, x / y))),
        Op::FMod => x - round(ty, y * libm::floor(round(ty, x / y))),
        _ => return compare_floats(op, x, y).map(u64::from),
    };
    Some(encode_float(ty, value))
}

fn compare_floats(op: Op, x: f64, y: f64) -> Option<bool> {
    let unordered = x.is_nan() || y.is_nan();
    Some(match op {
        Op::Ordered => !unordered,
        Op::Unordered => unordered,
        Op::FOrdEqual => x == y,
        Op::FOrdNotEqual | Op::LessOrGreater => !unordered && x != y,
        Op::FOrdLessThan => x < y,
        Op::FOrdLessThanEqual => x <= y,
        Op::FOrdGreaterThan => x > y,
        Op::FOrdGreaterThanEqual => x >= y,
        Op::FUnordEqual => unordered || x == y,
        Op::FUnordNotEqual => x != y,
        Op::FUnordLessThan => unordered || x < y,
        Op::FUnordLessThanEqual => unordered || x <= y,
        Op::FUnordGreaterThan => unordered || x > y,
        Op::FUnordGreaterThanEqual => unordered || x >= y,
        _ => return None,
    })
}

/// Evaluates `OpIAddCarry`, `OpISubBorrow`, `OpUMulExtended` or `OpSMulExtended`, giving the two
/// members in order.
pub fn binary_extended(op: Op, ty: ScalarType, a: u64, b: u64) -> Option<[u64; 2]> {
    let x = u128::from(ty.truncate(a));
    let y = u128::from(ty.truncate(b));
    let wide = match op {
        Op::IAddCarry => x + y,
        Op::ISubBorrow => return Some([ty.truncate(a.wrapping_sub(b)), (x < y).into()]),
        Op::UMulExtended => x * y,
        Op::SMulExtended => (i128::from(ty.sign_extend(a)) * i128::from(ty.sign_extend(b))) as u128,
        _ => return None,
    };
    Some([ty.truncate(wide as u64), ty.truncate((wide >> ty.bits()) as u64)])
}

/// The bits of a field, which must lie within the type.
fn field(ty: ScalarType, offset: u64, count: u64) -> Option<u64> {
    if offset.checked_add(count)? > ty.bits().into() {
        return None;
    }
    Some((((1u128 << count) - 1) << offset) as u64)
}

/// Evaluates `OpBitFieldInsert`.
pub fn bit_field_insert(
    ty: ScalarType,
    base: u64,
    insert: u64,
    offset: u64,
    count: u64,
) -> Option<u64> {
    let field = field(ty, offset, count)?;
    Some(ty.truncate(base & !field | insert.wrapping_shl(offset as u32) & field))
}

/// Evaluates `OpBitFieldSExtract` if `signed`, or else `OpBitFieldUExtract`.
pub fn bit_field_extract(
    ty: ScalarType,
    signed: bool,
    base: u64,
    offset: u64,
    count: u64,
) -> Option<u64> {
    if field(ty, offset, count)? == 0 {
        return Some(0);
    }
    // With the field at the top, the shift back down extends it.
    let top = base << (64 - offset - count);
    let extended = if signed { (top as i64 >> (64 - count)) as u64 } else { top >> (64 - count) };
    Some(ty.truncate(extended))
}
