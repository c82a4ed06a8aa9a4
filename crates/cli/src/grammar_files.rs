//! Loads the grammar files that `--grammar` names.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use spirant::grammar::{Grammar, GrammarDefinition, Problem};

use crate::error::{Error, Result};
use crate::{files, paths};

/// The help of `--grammar FILE`.
pub const HELP: &str = "Use this core or extended-instruction grammar; may be repeated";

/// A grammar file, with what is needed to point at a mistake in it.
pub struct GrammarFile {
    name: String,
    text: String,
    pub definition: GrammarDefinition,
}

impl GrammarFile {
    pub fn read(path: &Path) -> Result<GrammarFile> {
        let name = paths::input_name(path).into_owned();
        let text = encoding_rs::UTF_8.decode(&files::read(path)?).0.into_owned();
        // The name of the file tells which extended set it is.
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        match GrammarDefinition::from_json(&file_name, &text) {
            Ok(definition) => Ok(GrammarFile { name, text, definition }),
            Err(error) => Err(error_at(&name, &text, error.offset, &error.message)),
        }
    }

    /// An error for each problem. They must be in the order of the file, which is walked once.
    pub fn errors(&self, problems: &[Problem]) -> Vec<Error> {
        let mut place = Place::START;
        let error = |problem: &Problem| {
            place.advance(&self.text, problem.offset);
            place.error(&self.name, &problem.message)
        };
        problems.iter().map(error).collect()
    }
}

/// A byte offset with its line and column.
struct Place {
    offset: usize,
    line: usize,
    column: usize,
}

impl Place {
    const START: Place = Place { offset: 0, line: 1, column: 1 };

    fn advance(&mut self, text: &str, offset: usize) {
        for c in text[self.offset..offset].chars() {
            if c == '\n' {
                self.line += 1;
                self.column = 1;
            } else {
                self.column += 1;
            }
        }
        self.offset = offset;
    }

    fn error(&self, name: &str, message: &str) -> Error {
        Error::new(format!("{name}:{}:{}: {message}", self.line, self.column))
    }
}

fn error_at(name: &str, text: &str, offset: usize, message: &str) -> Error {
    let mut place = Place::START;
    place.advance(text, offset);
    place.error(name, message)
}

/// The built-in grammar, with the given files in place of or beside its own.
pub fn load(paths: &[PathBuf]) -> Result<Cow<'static, Grammar>> {
    if paths.is_empty() {
        return Ok(Cow::Borrowed(Grammar::builtin()));
    }
    let mut files = paths.iter().map(|path| GrammarFile::read(path)).collect::<Result<Vec<_>>>()?;
    let stems: Vec<_> = files.iter().map(|file| file.definition.stem.clone()).collect();
    let definitions = files.iter_mut().map(|file| std::mem::take(&mut file.definition)).collect();

    Grammar::with_definitions(definitions).map(Cow::Owned).map_err(|error| {
        // Of several files for one set, the last is the one in use.
        match files.iter().zip(stems).rfind(|(_, stem)| *stem == error.stem) {
            Some((file, _)) => error_at(&file.name, &file.text, error.offset, &error.message),
            None => Error::new(error),
        }
    })
}
