//! Messages for people. They quote users' text, which must not be able to control a terminal.

use std::io::Write;

/// Whether a character could move the cursor, or is a mark that reorders text.
fn is_harmful(c: char) -> bool {
    let reorders_text = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    (c.is_control() && c != '\n' && c != '\t') || reorders_text
}

/// The text with each control character but tab and newline spelled out, such as `\u{1b}`.
pub fn harmless(text: &str) -> String {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_harmful(c) {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Whether standard output gets colours. `asked` is what the flags say.
pub fn uses_color(asked: Option<bool>, is_terminal: bool) -> bool {
    // A console of Windows prints the codes of colours as text until it is told to obey them.
    let obeys = is_terminal
        && (anstyle_query::windows::enable_ansi_colors().unwrap_or(true)
            || anstyle_query::term_supports_ansi_color());
    asked.unwrap_or_else(|| obeys && !anstyle_query::no_color())
}

/// Writes [`harmless`] text to standard error.
pub fn eprint(text: &str) {
    // There is nowhere left to report a failure.
    let _ = std::io::stderr().write_all(harmless(text).as_bytes());
}

/// Writes a line of JSON to standard error, with the escapes of JSON in place of those of
/// [`harmless`].
pub fn eprint_json(value: &serde_json::Value) {
    let mut line = String::new();
    for c in value.to_string().chars() {
        if is_harmful(c) {
            line += &format!("\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    eprint(&(line + "\n"));
}

/// Writes text that is harmless already but for its own colours, which are dropped where they are
/// not wanted.
pub fn eprint_styled(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}
