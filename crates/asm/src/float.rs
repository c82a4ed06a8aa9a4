//! The text of floating-point literals, for every width and encoding.
//!
//! Values pass through an exact form, a significand and a power of two. Infinities and NaNs are
//! written as if the largest exponent were an ordinary one, such as `0x1.8p+128`. Bits that a
//! format cannot hold are cut off.

use std::io::Write;

use spirant_spirv::FPEncoding;

use crate::decimal;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Family {
    /// The largest exponent is for infinities and NaNs.
    Ieee,
    /// Only the magnitude with every bit set is a NaN.
    OneNan,
    /// Every bit pattern is a number.
    Finite,
    /// An exponent alone.
    PowerOfTwo,
    /// A two's-complement integer with binary places.
    Fixed,
}

#[derive(Clone, Copy)]
pub struct FloatFormat {
    /// The friendly name of the type.
    pub name: &'static str,
    pub width: u32,
    encoding: Option<FPEncoding>,
    exponent_bits: u32,
    fraction_bits: u32,
    family: Family,
}

const fn format(
    name: &'static str,
    encoding: Option<FPEncoding>,
    [width, exponent_bits, fraction_bits]: [u32; 3],
    family: Family,
) -> FloatFormat {
    FloatFormat { name, encoding, width, exponent_bits, fraction_bits, family }
}

const SINGLE: FloatFormat = format("float", None, [32, 8, 23], Family::Ieee);
const DOUBLE: FloatFormat = format("double", None, [64, 11, 52], Family::Ieee);
static FORMATS: [FloatFormat; 11] = [
    SINGLE,
    DOUBLE,
    format("half", None, [16, 5, 10], Family::Ieee),
    format("bfloat16", Some(FPEncoding::BFloat16KHR), [16, 8, 7], Family::Ieee),
    format("fp8e4m3", Some(FPEncoding::Float8E4M3EXT), [8, 4, 3], Family::OneNan),
    format("fp8e5m2", Some(FPEncoding::Float8E5M2EXT), [8, 5, 2], Family::Ieee),
    format("fp6e2m3", Some(FPEncoding::Float6E2M3EXT), [6, 2, 3], Family::Finite),
    format("fp6e3m2", Some(FPEncoding::Float6E3M2EXT), [6, 3, 2], Family::Finite),
    format("fp4e2m1", Some(FPEncoding::Float4E2M1EXT), [4, 2, 1], Family::Finite),
    format("fp8e8m0", Some(FPEncoding::Float8UnsignedE8M0EXT), [8, 8, 0], Family::PowerOfTwo),
    format("mxint8", Some(FPEncoding::MXInt8EXT), [8, 0, 6], Family::Fixed),
];

/// ±`significand` × 2^`exponent`.
#[derive(Clone, Copy)]
struct Exact {
    is_negative: bool,
    significand: u64,
    exponent: i64,
}

impl Exact {
    /// The exponent of the leading bit.
    fn order(self) -> i64 {
        self.exponent + 63 - i64::from(self.significand.leading_zeros())
    }

    /// The magnitude in whole units of 2^`unit`, which the caller keeps within 64 bits.
    fn units(self, unit: i64) -> u64 {
        match self.exponent - unit {
            shift @ 0..64 => self.significand << shift,
            shift @ -63..0 => self.significand >> -shift,
            _ => 0,
        }
    }

    /// Whether the value is a whole number of units of 2^`unit`.
    fn is_multiple_of(self, unit: i64) -> bool {
        self.significand == 0
            || self.exponent + i64::from(self.significand.trailing_zeros()) >= unit
    }
}

impl FloatFormat {
    /// The format with this encoding, whatever its width; without an encoding, IEEE 754's of this
    /// width.
    pub fn find(encoding: Option<FPEncoding>, width: u32) -> Option<FloatFormat> {
        let fits = |format: &&FloatFormat| {
            format.encoding == encoding && (encoding.is_some() || format.width == width)
        };
        FORMATS.iter().find(fits).copied()
    }

    fn bias(self) -> i64 {
        (1 << self.exponent_bits >> 1) - 1
    }

    fn top_exponent(self) -> u64 {
        (1 << self.exponent_bits) - 1
    }

    fn sign_bit(self) -> u64 {
        1 << (self.width - 1)
    }

    fn decode(self, bits: u64) -> Exact {
        let is_negative = bits & self.sign_bit() != 0;
        let places = i64::from(self.fraction_bits);
        let biased = (bits >> places & self.top_exponent()) as i64;
        let one = 1 << places;
        match self.family {
            Family::PowerOfTwo => {
                Exact { is_negative: false, significand: 1, exponent: biased - self.bias() }
            }
            Family::Fixed => Exact {
                is_negative,
                significand: (bits as i8).unsigned_abs().into(),
                exponent: -places,
            },
            // A subnormal number has no leading 1, and the exponent of the smallest normal one.
            _ => Exact {
                is_negative,
                significand: bits & (one - 1) | if biased == 0 { 0 } else { one },
                exponent: biased.max(1) - self.bias() - places,
            },
        }
    }

    /// The bits of a value, or `None` if it is out of range. Only hexadecimal text may reach
    /// infinities and NaNs.
    fn encode(self, value: Exact, is_hex: bool) -> Option<u64> {
        match self.family {
            Family::PowerOfTwo => self.encode_power_of_two(value, is_hex),
            Family::Fixed => self.encode_fixed(value),
            _ => self.encode_floating(value, is_hex),
        }
    }

    fn encode_power_of_two(self, value: Exact, is_hex: bool) -> Option<u64> {
        // The top exponent is the NaN.
        let biased = value.order() + self.bias();
        let is_in_range = (0..self.top_exponent() as i64 + i64::from(is_hex)).contains(&biased);
        let fits = !value.is_negative && value.significand.is_power_of_two() && is_in_range;
        fits.then_some(biased as u64)
    }

    fn encode_fixed(self, value: Exact) -> Option<u64> {
        if value.significand == 0 {
            return Some(0);
        }
        let unit = -i64::from(self.fraction_bits);
        if value.order() >= 8 || !value.is_multiple_of(unit) {
            return None;
        }
        let units = value.units(unit) as i64;
        let byte = i8::try_from(if value.is_negative { -units } else { units }).ok()?;
        Some(u64::from(byte as u8))
    }

    fn encode_floating(self, value: Exact, is_hex: bool) -> Option<u64> {
        let places = i64::from(self.fraction_bits);
        let sign = if value.is_negative { self.sign_bit() } else { 0 };
        if value.significand == 0 {
            return Some(sign);
        }
        let biased = value.order() + self.bias();
        if biased > self.top_exponent() as i64 {
            let infinity = sign | self.top_exponent() << places;
            return (is_hex && self.family == Family::Ieee).then_some(infinity);
        }

        // The leading 1 of a normal number carries into the exponent, which so starts one
        // lower.
        let unit = biased.max(1) - self.bias() - places;
        let magnitude = (((biased.max(1) - 1) as u64) << places) + value.units(unit);
        let rounded_up = magnitude + u64::from(!value.is_multiple_of(unit));
        let is_finite = match self.family {
            Family::Ieee => magnitude >> places < self.top_exponent(),
            Family::OneNan => rounded_up < self.sign_bit() - 1,
            _ => rounded_up < self.sign_bit(),
        };
        (is_hex || is_finite).then_some(sign | magnitude)
    }

    /// The bits of a decimal or hexadecimal literal, or why it is not one.
    pub fn parse(self, text: &str) -> Result<u64, &'static str> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let hex = unsigned.strip_prefix("0x").or_else(|| unsigned.strip_prefix("0X"));
        let value = match hex {
            Some(digits) => parse_hex(text.starts_with('-'), digits),
            // The standard library would also read words such as `inf`.
            None if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => None,
            None if self.width == 64 => {
                text.parse().ok().map(|value: f64| DOUBLE.decode(value.to_bits()))
            }
            // As in spirv-as, decimal text for a narrow format is first rounded to 32 bits.
            None => text.parse().ok().map(|value: f32| SINGLE.decode(value.to_bits().into())),
        };
        let value = value.ok_or("is not a number such as `1.5` or `0x1.8p+0`")?;
        self.encode(value, hex.is_some()).ok_or("is out of range")
    }

    /// Appends text that [`parse`](Self::parse) turns back into the same bits.
    pub fn print(self, bits: u64, out: &mut Vec<u8>) {
        let value = self.decode(bits);
        let biased = bits >> self.fraction_bits & self.top_exponent();
        let is_ordinary = value.significand == 0 || (biased != 0 && biased != self.top_exponent());
        if value.is_negative {
            out.push(b'-');
        }
        match self.width {
            32 if is_ordinary => decimal::print_single(f32::from_bits(bits as u32).abs(), out),
            64 if is_ordinary => decimal::print_double(f64::from_bits(bits).abs(), out),
            _ => print_hex(value, out),
        }
    }
}

/// Reads what follows `0x`, such as `1.8p+3`.
fn parse_hex(is_negative: bool, text: &str) -> Option<Exact> {
    let (digits, exponent) = text.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let exponent = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
    let mut value = Exact { is_negative, significand: 0, exponent };
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u64::from(digit.to_digit(16)?);
        // Digits beyond 64 bits are cut off.
        match value.significand >> 60 {
            0 => value.significand = value.significand << 4 | digit,
            _ => value.exponent += 4,
        }
    }
    (whole.len() + fraction.len() > 0).then_some(value)
}

fn print_hex(value: Exact, out: &mut Vec<u8>) {
    if value.significand == 0 {
        return out.extend_from_slice(b"0x0p+0");
    }
    // The shifts drop the leading 1, and leave the fraction at the top of the word.
    let fraction = format!("{:016x}", value.significand << value.significand.leading_zeros() << 1);
    let fraction = fraction.trim_end_matches('0');
    let point = if fraction.is_empty() { "" } else { "." };
    let _ = write!(out, "0x1{point}{fraction}p{:+}", value.order());
}
