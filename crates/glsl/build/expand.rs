//! From a definition file to plain rows: `let` names are replaced, and alternatives multiplied out.
//!
//! All `{a|b}` groups of a row and its `@` clause advance together, and so do all `[a|b]` groups.

use std::collections::HashMap;

pub struct Line {
    /// The `@` clause in force.
    pub availability: String,
    pub kind: String,
    pub text: String,
}

#[derive(Default)]
pub struct Expander {
    names: HashMap<String, String>,
}

impl Expander {
    pub fn file(&mut self, text: &str) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut clause = String::new();
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some((name, words)) =
                line.strip_prefix("let ").and_then(|rest| rest.split_once(" = "))
            {
                self.names.insert(name.into(), self.substitute(words));
            } else if let Some(rest) = line.strip_prefix('@') {
                clause = self.substitute(rest);
            } else {
                let whole = format!("{clause}\n{}", self.substitute(line));
                for row in alternatives(&whole, '{', '}')
                    .iter()
                    .flat_map(|row| alternatives(row, '[', ']'))
                {
                    let (availability, row) = row.split_once('\n').expect("joined above");
                    let (kind, text) = row.split_once(' ').expect("a row has a kind and a name");
                    lines.push(Line {
                        availability: availability.into(),
                        kind: kind.into(),
                        text: text.into(),
                    });
                }
            }
        }
        lines
    }

    fn substitute(&self, text: &str) -> String {
        let is_break = |c: char| !c.is_alphanumeric() && c != '_';
        let replace = |piece: &str| {
            let word = piece.trim_end_matches(is_break);
            self.names
                .get(word)
                .map_or(piece.into(), |words| format!("{words}{}", &piece[word.len()..]))
        };
        text.split_inclusive(is_break).map(replace).collect()
    }
}

fn alternatives(text: &str, open: char, close: char) -> Vec<String> {
    let mut pieces: Vec<Vec<&str>> = Vec::new();
    let mut rest = text;
    while let Some((start, length)) =
        rest.find(open).and_then(|start| Some((start, rest[start..].find(close)?)))
    {
        let inside = &rest[start + 1..start + length];
        if inside.contains('|') {
            pieces.extend([vec![&rest[..start]], inside.split('|').collect()]);
        } else {
            pieces.push(vec![&rest[..=start + length]]);
        }
        rest = &rest[start + length + 1..];
    }

    pieces.push(vec![rest]);
    let count = pieces.iter().map(Vec::len).max().unwrap_or(1);
    assert!(
        pieces.iter().all(|piece| piece.len() == 1 || piece.len() == count),
        "groups differ in length: {text}"
    );
    (0..count)
        .map(|index| pieces.iter().map(|piece| piece[index % piece.len()]).collect())
        .collect()
}
