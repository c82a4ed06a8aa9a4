//! Prints the magnitude of a float as C's `%.9g` or `%.17g` does.

use std::io::Write;

/// The significant digits, and the power of ten of the first.
type Rounded = (u64, i32);

const POWERS_OF_TEN: [u64; 19] = {
    let mut powers = [1; 19];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

pub fn print_single(value: f32, out: &mut Vec<u8>) {
    print(round_usual_single(value).unwrap_or_else(|| round_any(value.into(), 9)), 9, out);
}

pub fn print_double(value: f64, out: &mut Vec<u8>) {
    print(round_any(value, 17), 17, out);
}

/// Rounds to nine digits in exact integer arithmetic, where that fits. Tables of constants fill
/// some modules.
fn round_usual_single(value: f32) -> Option<Rounded> {
    if !(1e-9..8e6).contains(&value) {
        return (value == 0.0).then_some((0, 0));
    }

    // The value is `significand` divided by 2 to the power of `shift`.
    let order = (value.to_bits() >> 23) as i32 - 127;
    let significand = u128::from(value.to_bits() & 0x7f_ffff | 0x80_0000);
    let shift = 23 - order;
    let digits_at = |exponent: i32| {
        let scaled = significand * u128::from(POWERS_OF_TEN[(8 - exponent) as usize]);
        // A half is rounded to the even neighbour.
        let is_odd = scaled >> shift & 1;
        (((scaled + (1 << (shift - 1)) - 1 + is_odd) >> shift) as u64, exponent)
    };

    // 1233 / 4096 is log10(2), so this is the power of ten or one less.
    let exponent = (order * 1233) >> 12;
    let (digits, _) = digits_at(exponent);
    Some(if digits < POWERS_OF_TEN[9] { (digits, exponent) } else { digits_at(exponent + 1) })
}

/// Rounds by way of the standard library's text, which is exact for any value.
fn round_any(value: f64, precision: usize) -> Rounded {
    let scientific = format!("{value:.*e}", precision - 1);
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
    (mantissa.replace('.', "").parse().unwrap_or_default(), exponent.parse().unwrap_or_default())
}

fn print((digits, exponent): Rounded, precision: i32, out: &mut Vec<u8>) {
    let mut buffer = itoa::Buffer::new();
    let digits = buffer.format(digits).as_bytes();
    let is_scientific = !(-4..precision).contains(&exponent);
    let whole_digits = if is_scientific { 1 } else { exponent + 1 };
    let (whole, fraction) = digits.split_at(whole_digits.max(0) as usize);

    // The pieces are a few bytes long, so a loop is quicker than a call to copy each.
    let mut push = |bytes: &[u8]| {
        for &byte in bytes {
            out.push(byte);
        }
    };
    push(if whole.is_empty() { b"0" } else { whole });
    if let Some(last) = fraction.iter().rposition(|&digit| digit != b'0') {
        // The point, and the zeros between it and the first digit.
        push(&b".000"[..=(-whole_digits).max(0) as usize]);
        out.extend_from_slice(&fraction[..=last]);
    }
    if is_scientific {
        let _ = write!(out, "e{exponent:+03}");
    }
}

#[test]
fn the_integer_path_rounds_as_the_general_one_does() {
    let near_powers =
        (-9..7).flat_map(|power| (0..6).map(move |step| 10_f32.powi(power).to_bits() - 3 + step));
    for bits in (1e-9_f32.to_bits()..8e6_f32.to_bits()).step_by(8192).chain(near_powers) {
        for value in [bits, bits + 4099].map(f32::from_bits) {
            assert!(
                round_usual_single(value)
                    .is_none_or(|rounded| rounded == round_any(value.into(), 9)),
                "{value}"
            );
        }
    }
}
