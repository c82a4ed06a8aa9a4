//! From definition files to plain lines: `let` names are replaced, and alternatives multiplied out.

use std::collections::HashMap;

use crate::source::{File, Line, Result, is_word_break};

/// The text of one row, with no `let` names or alternatives left.
pub struct PlainLine<'a> {
    /// The `@` line in force, without its `@`.
    pub availability: Line<'a>,
    pub row: Line<'a>,
}

pub fn plain_lines(files: &[File]) -> Result<Vec<PlainLine<'_>>> {
    let mut names = Names::default();
    let mut plain = Vec::new();
    for file in files {
        let mut availability = None;
        for line in file.lines()? {
            if let Some(definition) = line.text.strip_prefix("let ") {
                names.define(&line, definition)?;
            } else if let Some(words) = line.text.strip_prefix('@') {
                availability = Some(line.with_text(names.replace(words)));
            } else {
                let whole = PlainLine {
                    availability: availability_of(&line, availability.as_ref())?,
                    row: line.with_text(names.replace(&line.text)),
                };
                for half_expanded in whole.alternatives('{', '}')? {
                    plain.extend(half_expanded.alternatives('[', ']')?);
                }
            }
        }
    }
    Ok(plain)
}

fn availability_of<'a>(row: &Line<'a>, in_force: Option<&Line<'a>>) -> Result<Line<'a>> {
    match in_force {
        Some(line) => Ok(line.clone()),
        // A limit is a setting of the compiler, so it exists in every version.
        None if row.text.starts_with("limit ") => Ok(row.with_text(String::new())),
        None => Err(row.error("a row needs an `@` line before it")),
    }
}

/// What each `let` name stands for.
#[derive(Default)]
struct Names(HashMap<String, String>);

impl Names {
    fn define(&mut self, line: &Line<'_>, definition: &str) -> Result<()> {
        let is_name = |name: &str| {
            name.starts_with(char::is_uppercase)
                && !name.contains(char::is_lowercase)
                && !name.contains(is_word_break)
        };
        let Some((name, text)) = definition.split_once(" = ").filter(|(name, _)| is_name(name))
        else {
            return Err(line.error("expected `let NAME = text`, with the name in capitals"));
        };
        match self.0.insert(name.into(), self.replace(text)) {
            Some(_) => Err(line.error(format!("`{name}` is declared twice"))),
            None => Ok(()),
        }
    }

    fn replace(&self, text: &str) -> String {
        let mut replaced = String::new();
        for piece in text.split_inclusive(is_word_break) {
            let word = piece.trim_end_matches(is_word_break);
            replaced += self.0.get(word).map_or(word, String::as_str);
            replaced += &piece[word.len()..];
        }
        replaced
    }
}

impl PlainLine<'_> {
    /// A line for each alternative. All groups in these brackets advance together, those of the
    /// `@` line too.
    fn alternatives(&self, open: char, close: char) -> Result<Vec<Self>> {
        let availability = pieces(&self.availability.text, open, close);
        let row = pieces(&self.row.text, open, close);

        let lengths = || availability.iter().chain(&row).map(Vec::len);
        let count = lengths().max().unwrap_or(1);
        if let Some(other) = lengths().find(|&length| length != 1 && length != count) {
            return Err(self.row.error(format!(
                "one `{open}{close}` group has {count} alternatives and another has {other}"
            )));
        }

        let choose = |pieces: &[Vec<&str>], index: usize| {
            pieces.iter().map(|piece| piece[index % piece.len()]).collect()
        };
        let alternative = |index| Self {
            availability: self.availability.with_text(choose(&availability, index)),
            row: self.row.with_text(choose(&row, index)),
        };
        Ok((0..count).map(alternative).collect())
    }
}

/// Cuts text into groups of alternatives. The text between two groups is a group of one.
fn pieces(text: &str, open: char, close: char) -> Vec<Vec<&str>> {
    let mut pieces = Vec::new();
    let mut rest = text;
    while let Some(start) = rest.find(open)
        && let Some(length) = rest[start..].find(close)
    {
        let end = start + length;
        let inside = &rest[start + 1..end];
        if inside.contains('|') {
            pieces.push(vec![&rest[..start]]);
            // A group may be broken over lines, which leaves a space beside a bar.
            pieces.push(inside.split('|').map(str::trim).collect());
        } else {
            // Brackets without a bar are an array's size.
            pieces.push(vec![&rest[..=end]]);
        }
        rest = &rest[end + 1..];
    }
    pieces.push(vec![rest]);
    pieces
}
