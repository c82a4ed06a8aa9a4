//! Modules as text for a C compiler.

use std::fmt::Write;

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
        let _ = write!(text, "{word:#010x}");
    }
    text
}
