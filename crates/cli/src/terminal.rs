//! Messages for people. They quote users' text, which must not be able to control a terminal.

use std::io::{IsTerminal, Write};

use crate::error::Result;
use crate::files;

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

/// Writes text that is harmless already but for its own colours, which are dropped where they are not wanted.
pub fn eprint_styled(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// Writes users' text to standard output: unchanged to a file or a pipe, and [`harmless`] to a terminal.
pub fn print_text(text: &[u8]) -> Result<()> {
    if std::io::stdout().is_terminal() {
        return files::print(harmless(&String::from_utf8_lossy(text)).as_bytes());
    }
    files::print(text)
}
