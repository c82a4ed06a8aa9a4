//! Messages for people. They quote users' text, which must not be able to control a terminal.

use std::io::Write;

/// The text with each control character but tab and newline spelled out, such as `\u{1b}`.
pub fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let reorders_text = matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if (c.is_control() && c != '\n' && c != '\t') || reorders_text {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Writes [`harmless`] text to standard error.
pub fn eprint(text: &str) {
    // There is nowhere left to report a failure.
    let _ = std::io::stderr().write_all(harmless(text).as_bytes());
}
