//! Modules as text for a C compiler.

/// The words in hexadecimal with commas between them, `per_line` to a line, and `indent` before
/// each line.
pub fn hexadecimal(words: &[u32], per_line: usize, indent: &str) -> String {
    let mut text = String::with_capacity(words.len() * 12);
    for (index, word) in words.iter().enumerate() {
        if index > 0 {
            text.push(',');
        }
        if index % per_line == 0 {
            if index > 0 {
                text.push('\n');
            }
            text.push_str(indent);
        }
        // `write!` would take half as long as compiling the words did.
        text.push_str("0x");
        let digit = |place: u32| char::from_digit(word >> (4 * place) & 0xf, 16);
        text.extend((0..8).rev().filter_map(digit));
    }
    text
}
