//! Definition files, their lines, and errors that point into them.

use std::fmt;

/// The width of the Rust code, which holds for the definitions too.
const MAX_COLUMNS: usize = 100;

pub struct File {
    pub name: String,
    pub text: String,
}

#[derive(Debug)]
pub struct Error {
    file: String,
    line: usize,
    message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.file, self.line, self.message)
    }
}

/// A line of a file, with the indented lines that continue it.
#[derive(Clone)]
pub struct Line<'a> {
    pub text: String,
    file: &'a File,
    /// The numbers of its first and last lines in the file, from 1.
    first: usize,
    last: usize,
}

impl Line<'_> {
    /// The same place with other text, such as one of its alternatives.
    pub fn with_text(&self, text: String) -> Self {
        Self { text, ..*self }
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error { file: self.file.name.clone(), line: self.first, message: message.into() }
    }

    /// An error on the line where `word` stands. A word that only expansion made gets the first.
    pub fn error_at(&self, word: &str, message: impl Into<String>) -> Error {
        let has_word = |text: &str| text.split(is_word_break).any(|own| own == word);
        let mut written = self.file.text.lines().take(self.last).skip(self.first - 1);
        let line = self.first + written.position(has_word).unwrap_or(0);
        Error { line, ..self.error(message) }
    }
}

pub fn is_word_break(character: char) -> bool {
    !character.is_ascii_alphanumeric() && character != '_'
}

impl File {
    /// The lines that are neither blank nor comments.
    pub fn lines(&self) -> Result<Vec<Line<'_>>> {
        let mut lines: Vec<Line<'_>> = Vec::new();
        for (text, number) in self.text.lines().zip(1..) {
            let line = Line { text: text.trim().into(), file: self, first: number, last: number };
            if text.chars().count() > MAX_COLUMNS {
                return Err(line.error(format!("the line is wider than {MAX_COLUMNS} columns")));
            }
            if line.text.is_empty() || line.text.starts_with('#') {
                continue;
            }
            if !text.starts_with(char::is_whitespace) {
                lines.push(line);
                continue;
            }

            let Some(continued) = lines.last_mut().filter(|above| above.last + 1 == number) else {
                return Err(line.error("an indented line must continue the line above it"));
            };
            continued.text = format!("{} {}", continued.text, line.text);
            continued.last = number;
        }
        Ok(lines)
    }
}
