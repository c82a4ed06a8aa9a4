//! Rules of dependencies, which Make and Ninja read.

use std::path::Path;

use crate::error::{Error, Result};

/// A path as one word of a rule.
pub fn escape(path: &Path) -> Result<String> {
    // Neither tool has an escape for a line break, and Make would run what follows a `;` as a command.
    let text = path.to_str().filter(|text| !text.contains(|c: char| c.is_control() || c == ';'));
    let text = text.ok_or_else(|| Error::new(format!("a depfile cannot hold the name {path:?}")))?;
    let (mut word, mut backslashes) = (String::with_capacity(text.len()), 0);
    for (index, c) in text.char_indices() {
        let ends_drive = index == 1 && cfg!(windows);
        match c {
            ' ' | '#' => word += &"\\".repeat(backslashes + 1),
            ':' if !ends_drive => word += &"\\".repeat(backslashes + 1),
            '$' => word.push('$'),
            _ => {}
        }
        backslashes = if c == '\\' { backslashes + 1 } else { 0 };
        word.push(c);
    }
    Ok(word + &"\\".repeat(backslashes))
}

/// The rule that `targets`, which are escaped already, depend on `inputs`.
pub fn rule(targets: &str, inputs: &[&Path]) -> Result<String> {
    let mut rule = format!("{targets}:");
    for input in inputs {
        rule.extend([" ", &escape(input)?]);
    }
    Ok(rule + "\n")
}
