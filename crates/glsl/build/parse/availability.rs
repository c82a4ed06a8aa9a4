//! `@` lines: the versions, extensions, stages and targets in which the rows after them apply.

use super::scope::Scope;
use crate::cursor::Cursor;
use crate::rows::Availability;
use crate::source::Result;
use crate::vocabulary::{CONDITION, STAGE};

/// The prefix and the versions of GLSL, then those of ESSL.
const LANGUAGES: [(&str, &[u16]); 2] = [
    ("gl", &[110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460]),
    ("es", &[100, 300, 310, 320]),
];

pub fn parse(cursor: &mut Cursor<'_>, scope: &Scope) -> Result<Availability> {
    let mut availability = Availability::default();
    while !cursor.peek().is_empty() {
        let by_extension = cursor.eat("+");
        let word = cursor.word("a version, a stage, a condition or an extension")?;

        if let Some(range) = versions(cursor, word)? {
            let first =
                if by_extension { &mut availability.extended } else { &mut availability.from };
            if first[range.language].replace(range.first).is_some() {
                return Err(cursor.error(word, format!("`{word}` contradicts an earlier version")));
            }
            // A language has one version that removes the row, whichever word gives it.
            let until = &mut availability.until[range.language];
            *until = until.or(range.until);
        } else if by_extension {
            return Err(cursor.error(word, format!("expected a version after `+`, found `{word}`")));
        } else if let Some(stage) = STAGE.find(word) {
            availability.stages.push(stage);
        } else if let Some(condition) = CONDITION.find(word) {
            availability.conditions.push(condition);
        } else if word.starts_with(char::is_lowercase) {
            return Err(cursor.unknown(
                "stage or condition",
                word,
                STAGE.words().chain(CONDITION.words()),
            ));
        } else {
            availability.extensions.push(scope.extensions.find(cursor, word)?);
        }
    }
    Ok(availability)
}

struct Versions {
    /// A position in `LANGUAGES`.
    language: usize,
    first: u16,
    until: Option<u16>,
}

/// Reads a word such as `gl400` or `es100-300`. `None` if it is another kind of word.
fn versions(cursor: &Cursor<'_>, word: &str) -> Result<Option<Versions>> {
    let Some(language) = LANGUAGES.iter().position(|(prefix, _)| word.starts_with(prefix)) else {
        return Ok(None);
    };
    let (prefix, known) = LANGUAGES[language];
    let version = |digits: &str| match digits.parse() {
        Ok(number) if known.contains(&number) => Ok(number),
        _ => Err(cursor.error(word, format!("unknown version `{prefix}{digits}`"))),
    };

    let digits = &word[prefix.len()..];
    let (first, until) = match digits.split_once('-') {
        Some((first, until)) => (version(first)?, Some(version(until)?)),
        None => (version(digits)?, None),
    };
    Ok(Some(Versions { language, first, until }))
}
