//! The text of numeric literals, in both directions.

use std::io::Write;

use spirant_spirv::{NumberKind, NumberType};

use crate::decimal;
use crate::float::FloatFormat;

pub const UNSIGNED_WORD: NumberType = NumberType { kind: NumberKind::Unsigned, width: 32 };
pub const SIGNED_WORD: NumberType = NumberType { kind: NumberKind::Signed, width: 32 };
pub const FLOAT_WORD: NumberType = NumberType { kind: NumberKind::Float(None), width: 32 };

fn float_format(ty: NumberType) -> Option<FloatFormat> {
    let NumberKind::Float(encoding) = ty.kind else { return None };
    FloatFormat::find(encoding, ty.width).filter(|format| format.width == ty.width)
}

/// The type in words, such as `32-bit signed integer`.
pub fn describe(ty: NumberType) -> String {
    let kind = match ty.kind {
        NumberKind::Unsigned => "unsigned integer".into(),
        NumberKind::Signed => "signed integer".into(),
        NumberKind::Float(None) => "float".into(),
        NumberKind::Float(Some(encoding)) => format!("{encoding} float"),
    };
    format!("{}-bit {kind}", ty.width)
}

/// The bits of a literal, sign-extended if its type is signed, or the end of a sentence on why it
/// is not one.
pub fn parse(text: &[u8], ty: NumberType) -> Result<u64, &'static str> {
    match float_format(ty) {
        Some(format) => format.parse(&String::from_utf8_lossy(text)),
        None if ty.is_integer() && (1..=64).contains(&ty.width) => parse_integer(text, ty),
        None => Err("needs a type whose literals have a text form; write its words with `!`"),
    }
}

#[inline]
fn parse_integer(text: &[u8], ty: NumberType) -> Result<u64, &'static str> {
    let (is_negative, unsigned) = match text {
        [sign @ (b'-' | b'+'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    };
    let (radix, digits) = match unsigned {
        [b'0', b'x' | b'X', digits @ ..] => (16, digits),
        [b'0', _, ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    if digits.is_empty() {
        return Err("is not an integer");
    }

    let mut magnitude = 0u64;
    for &digit in digits {
        let digit = u64::from(char::from(digit).to_digit(radix).ok_or("is not an integer")?);
        magnitude = magnitude
            .checked_mul(radix.into())
            .and_then(|shifted| shifted.checked_add(digit))
            .ok_or("is out of range")?;
    }

    let spare = 64 - ty.width;
    let largest = u64::MAX >> spare;
    match (ty.kind, is_negative) {
        (NumberKind::Unsigned, false) if magnitude <= largest => Ok(magnitude),
        (NumberKind::Signed, true) if magnitude <= largest / 2 + 1 => Ok(magnitude.wrapping_neg()),
        // A hexadecimal literal gives the bits, so it may set the sign.
        (NumberKind::Signed, false)
            if magnitude <= largest / 2 || (radix == 16 && magnitude <= largest) =>
        {
            Ok(((magnitude << spare) as i64 >> spare) as u64)
        }
        _ => Err("is out of range"),
    }
}

#[inline]
pub fn print_integer(value: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Bytes that start with the digits of a number, and how many those are, if it has at most eight.
#[inline(always)]
pub fn word_digits(value: u32) -> Option<([u8; 8], usize)> {
    if value >= 100_000_000 {
        return None;
    }

    // Each step splits every field in two, until a byte holds a digit. A multiplication and a shift
    // divide all the fields at once, first by 100 and then by 10.
    let fours = u64::from(value / 10_000) | u64::from(value % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = hundreds | (fours - hundreds * 100) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    let digits = tens | (twos - tens * 10) << 8;

    // The first digit is the lowest byte. Zeros in front are dropped, but never the last digit.
    let zeros = (digits | 1 << 56).trailing_zeros() / 8;
    let text = (digits | u64::from_le_bytes([b'0'; 8])) >> (zeros * 8);
    Some((text.to_le_bytes(), 8 - zeros as usize))
}

/// Like [`print_integer`], and quicker for the small numbers that ids are.
#[inline]
pub fn print_word(value: u32, out: &mut Vec<u8>) {
    let Some((digits, len)) = word_digits(value) else { return print_integer(value, out) };
    out.extend_from_slice(&digits);
    out.truncate(out.len() - digits.len() + len);
}

/// Appends a literal, or its words as immediates if its type has no text form.
pub fn print(words: &[u32], ty: NumberType, out: &mut Vec<u8>) {
    // The usual constant is a normal 32-bit float, which needs no search for its format.
    if let (FLOAT_WORD, &[word]) = (ty, words)
        && f32::from_bits(word).is_normal()
    {
        if word >> 31 == 1 {
            out.push(b'-');
        }
        return decimal::print_single(f32::from_bits(word).abs(), out);
    }

    let wide = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
    match (ty.kind, words, float_format(ty)) {
        (NumberKind::Unsigned, &[word], _) => print_integer(word, out),
        (NumberKind::Unsigned, &[low, high], _) => print_integer(wide(low, high), out),
        (NumberKind::Signed, &[word], _) => print_integer(word as i32, out),
        (NumberKind::Signed, &[low, high], _) => print_integer(wide(low, high) as i64, out),
        (_, &[word], Some(format)) => format.print(word.into(), out),
        (_, &[low, high], Some(format)) => format.print(wide(low, high), out),
        _ => {
            for (index, word) in words.iter().enumerate() {
                let _ = write!(out, "{}!{word:#x}", if index == 0 { "" } else { " " });
            }
        }
    }
}

#[test]
fn a_word_is_printed_as_its_decimal_digits() {
    for value in (0..20_000).chain((0..200_000_000).step_by(9973)).chain([99_999_999, u32::MAX]) {
        let mut text = Vec::new();
        print_word(value, &mut text);
        assert_eq!(text, value.to_string().as_bytes());
    }
}
