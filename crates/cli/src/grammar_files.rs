//! Loads the grammar files that `--grammar` names.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use spirant::grammar::Grammar;
use spirant::grammar::definition::Definition;

use crate::error::{Error, Result};
use crate::files;

/// The help of `--grammar FILE`.
pub const HELP: &str = "Use this core or extended-instruction grammar; may be repeated";

pub struct GrammarFile {
    name: String,
    text: String,
    pub definition: Definition,
}

impl GrammarFile {
    pub fn read(path: &Path) -> Result<GrammarFile> {
        let name = files::input_name(path).into_owned();
        let text = encoding_rs::UTF_8.decode(&files::read(path)?).0.into_owned();
        match Definition::from_json(&path.file_name().unwrap_or_default().to_string_lossy(), &text)
        {
            Ok(definition) => Ok(GrammarFile { name, text, definition }),
            Err(error) => Err(error_at(&name, &text, error.offset, &error.message)),
        }
    }

    /// An error for each byte offset and message, which come in the order of the file.
    pub fn errors(&self, faults: impl Iterator<Item = (usize, String)>) -> Vec<Error> {
        let mut place = Place::START;
        faults
            .map(|(offset, message)| place.error(&self.name, &self.text, offset, &message))
            .collect()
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

    /// Moves forward to `offset`.
    fn error(&mut self, name: &str, text: &str, offset: usize, message: &str) -> Error {
        for c in text[self.offset..offset].chars() {
            (self.line, self.column) =
                if c == '\n' { (self.line + 1, 1) } else { (self.line, self.column + 1) };
        }
        self.offset = offset;
        Error::new(format!("{name}:{}:{}: {message}", self.line, self.column))
    }
}

fn error_at(name: &str, text: &str, offset: usize, message: &str) -> Error {
    { Place::START }.error(name, text, offset, message)
}

/// The built-in grammar, with the given files in place of or beside its own.
pub fn load(paths: &[PathBuf]) -> Result<Cow<'static, Grammar>> {
    if paths.is_empty() {
        return Ok(Cow::Borrowed(Grammar::builtin()));
    }
    let files = paths.iter().map(|path| GrammarFile::read(path)).collect::<Result<Vec<_>>>()?;
    let grammar =
        Grammar::with_definitions(files.iter().map(|file| file.definition.clone()).collect());
    grammar.map(Cow::Owned).map_err(|error| {
        match files.iter().rfind(|file| file.definition.stem == error.stem) {
            Some(file) => error_at(&file.name, &file.text, error.offset, &error.message),
            None => Error::new(error),
        }
    })
}
