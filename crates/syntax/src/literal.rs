//! The values of integers (GLSL 4.1.3), floats (GLSL 4.1.4) and strings.

use crate::ast::{ExprKind, FloatSuffix, IntSuffix};
use crate::lexer::end_of_run;

/// Those after `u` are from `GL_EXT_shader_explicit_arithmetic_types`.
const INT_SUFFIXES: [(&str, IntSuffix); 6] = [
    ("", IntSuffix::None),
    ("u", IntSuffix::U),
    ("l", IntSuffix::L),
    ("ul", IntSuffix::Ul),
    ("s", IntSuffix::S),
    ("us", IntSuffix::Us),
];

/// Those after `lf` are from the extensions of their types.
const FLOAT_SUFFIXES: [(&str, FloatSuffix); 9] = [
    ("", FloatSuffix::None),
    ("f", FloatSuffix::F),
    ("lf", FloatSuffix::Lf),
    ("hf", FloatSuffix::Hf),
    ("fe2m1", FloatSuffix::Fe2m1),
    ("fe3m2", FloatSuffix::Fe3m2),
    ("fe2m3", FloatSuffix::Fe2m3),
    ("fue8m0", FloatSuffix::Fue8m0),
    ("fmxint8", FloatSuffix::Fmxint8),
];

fn suffix<T: Copy>(table: &[(&str, T)], text: &str) -> Option<T> {
    table.iter().find(|(letters, _)| letters.eq_ignore_ascii_case(text)).map(|&(_, suffix)| suffix)
}

/// An [`ExprKind::Int`] or [`ExprKind::Float`], or why the text is neither.
pub(crate) fn number(text: &str) -> Result<ExprKind, String> {
    let bytes = text.as_bytes();
    // One digit is by far the most common number.
    if let [digit @ b'0'..=b'9'] = bytes {
        return Ok(ExprKind::Int {
            value: u64::from(digit - b'0'),
            suffix: IntSuffix::None,
            decimal: true,
        });
    }

    if let [b'0', b'x' | b'X', ..] = bytes {
        return integer(text, 2, end_of_run(bytes, 2, |byte| byte.is_ascii_hexdigit()), 16);
    }

    let digits = |at| end_of_run(bytes, at, |byte| byte.is_ascii_digit());
    let whole = digits(0);
    let mut end = if bytes.get(whole) == Some(&b'.') { digits(whole + 1) } else { whole };
    match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            end = digits(end + 2)
        }
        [b'e' | b'E', ..] => return Err(format!("the exponent of `{text}` has no digits")),
        _ => {}
    }

    // A point or an exponent makes a float. An integer with a leading zero is octal.
    if end > whole {
        float(text, end)
    } else {
        integer(text, 0, end, if bytes[0] == b'0' && end > 1 { 8 } else { 10 })
    }
}

/// The digits are `text[start..end]`, and the rest is the suffix.
fn integer(text: &str, start: usize, end: usize, radix: u32) -> Result<ExprKind, String> {
    let digits = &text[start..end];
    let letters = &text[end..];
    let Some(suffix) = suffix(&INT_SUFFIXES, letters) else {
        return Err(match self::suffix(&FLOAT_SUFFIXES, letters) {
            Some(_) if radix != 16 => {
                format!(
                    "`{text}` needs a decimal point or an exponent, as in `{digits}.0{letters}`"
                )
            }
            _ => format!("`{letters}` is not a suffix of an integer"),
        });
    };

    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::Empty => format!("`{text}` has no digits"),
        std::num::IntErrorKind::InvalidDigit => {
            format!("`{text}` starts with 0, so its digits must be octal")
        }
        _ => format!("the integer `{text}` does not fit in 64 bits"),
    })?;
    Ok(ExprKind::Int { value, suffix, decimal: radix == 10 })
}

fn float(text: &str, end: usize) -> Result<ExprKind, String> {
    let (digits, letters) = text.split_at(end);
    let (Ok(value), Some(suffix)) = (digits.parse(), suffix(&FLOAT_SUFFIXES, letters)) else {
        return Err(format!("`{letters}` is not a suffix of a floating-point number"));
    };

    // Rounding the double again can be off by one bit if it lies halfway between two floats. Its
    // last 28 bits are then zero, and it is no float itself.
    let mut single = value as f32;
    if f64::to_bits(value).trailing_zeros() >= 28 && f64::from(single) != value {
        single = digits.parse().unwrap_or(single);
    }
    Ok(ExprKind::Float { value, single, suffix })
}

/// The text of a string token, with its quotes removed and its escapes resolved.
pub(crate) fn string(quoted: &str) -> Result<String, String> {
    let mut rest = &quoted[1..quoted.len() - 1];
    let mut text = String::with_capacity(rest.len());
    while let Some((plain, escape)) = rest.split_once('\\') {
        text.push_str(plain);
        let (character, length) = unescape(escape)?;
        text.push(character);
        rest = &escape[length..];
    }
    Ok(text + rest)
}

/// Reads what follows a backslash, as C does. Gives the character and how many bytes spell it.
fn unescape(escape: &str) -> Result<(char, usize), String> {
    let first = escape.chars().next().unwrap_or('\\');
    let (start, most, radix) = match first {
        'x' => (1, usize::MAX, 16),
        '0'..='7' => (0, 3, 8),
        _ => {
            // `\a` to `\r` are the characters 7 to 13. Any other character stands for itself.
            let control = "abtnvfr".find(first).map(|index| char::from(7 + index as u8));
            return Ok((control.unwrap_or(first), first.len_utf8().min(escape.len())));
        }
    };
    let end = start
        + escape[start..].chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    match u8::from_str_radix(&escape[start..end], radix) {
        // A zero would end the string in a SPIR-V module.
        Ok(code @ 1..) => Ok((char::from(code), end)),
        _ => Err(format!("`\\{}` is not a character that a string can hold", &escape[..end])),
    }
}

#[test]
fn a_float_is_rounded_once() {
    // Each is just off the middle between two floats, which is the double nearest to it.
    let texts = [
        "1.00000005960464477539062501",
        "1.00000017881393432617187499",
        "7.0064923216240853546186480e-46",
        "340282356779733661637539395458142568447.9",
    ];
    for text in texts {
        let Ok(ExprKind::Float { value, single, .. }) = number(text) else { panic!("{text}") };
        assert_eq!(Ok(single), text.parse(), "{text}");
        assert_ne!(single, value as f32, "{text}");
    }
}
