//! Rules of dependencies, which Make and Ninja read.

use std::path::Path;

use spirant::glsl::{name_from_path, name_to_bytes};

use crate::error::{Error, Result};

/// A path as one word of a rule.
pub fn escape(path: &Path) -> Result<String> {
    // Neither tool has an escape for a line break, and Make would run what follows a `;` as a
    // command.
    let mut text = name_from_path(path);
    if text.contains(|c: char| c.is_control() || c == ';') {
        return Err(Error::new(format!("a depfile cannot hold the name {path:?}")));
    }

    // The two tools disagree on a backslash before these, and Windows takes a slash as well.
    if cfg!(windows) {
        for escaped in [' ', '#', '$'] {
            text = text.replace(&format!("\\{escaped}"), &format!("/{escaped}"));
        }
    }

    // Backslashes stand for themselves, except before an escaped character or at the end of the
    // word. There each is doubled.
    let mut word = String::with_capacity(text.len());
    let mut backslashes = 0;
    for c in text.chars() {
        match c {
            // On Windows a colon follows a drive, where both tools expect it.
            ':' if cfg!(windows) => {}
            ' ' | '#' | ':' => word += &"\\".repeat(backslashes + 1),
            '$' => word.push('$'),
            _ => {}
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
        word.push(c);
    }
    Ok(word + &"\\".repeat(backslashes))
}

/// The rule that `targets`, which are escaped already, depend on `inputs`.
pub fn rule(targets: &str, inputs: &[&Path]) -> Result<Vec<u8>> {
    let mut rule = format!("{targets}:");
    for input in inputs {
        rule.extend([" ", &escape(input)?]);
    }
    Ok(name_to_bytes(&(rule + "\n")).into())
}
