//! The numbers that OpenGL gives to types, such as `GL_FLOAT_VEC2`.

const CODES: &str = include_str!("codes.txt");

/// The number for a type as a shader spells it. A texture has that of its sampler.
pub fn of(name: &str) -> u32 {
    let name = name.replace("texture", "sampler");
    let mut rows = CODES.split_ascii_whitespace();
    let digits = rows.find_map(|row| row.strip_prefix(&name)?.strip_prefix(':'));
    digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()).unwrap_or(0)
}
