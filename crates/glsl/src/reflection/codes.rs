//! The numbers that OpenGL gives to types, such as `GL_FLOAT_VEC2`.

const CODES: &str = include_str!("codes.txt");

/// The number in hexadecimal for a type as a shader spells it. A texture has that of its sampler.
pub fn of(name: &str) -> &'static str {
    let name = name.replace("texture", "sampler");
    let mut rows = CODES.split_ascii_whitespace();
    rows.find_map(|row| row.strip_prefix(&name)?.strip_prefix(':')).unwrap_or("0")
}
