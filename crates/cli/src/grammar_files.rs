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
        match Definition::from_json(&path.file_name().unwrap_or_default().to_string_lossy(), &text) {
            Ok(definition) => Ok(GrammarFile { name, text, definition }),
            Err(error) => Err(error_at(&name, &text, error.offset, &error.message)),
        }
    }

    /// An error that gives the line and column of a byte offset.
    pub fn error(&self, offset: usize, message: &str) -> Error {
        error_at(&self.name, &self.text, offset, message)
    }
}

fn error_at(name: &str, text: &str, offset: usize, message: &str) -> Error {
    let before = &text[..offset];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    Error::new(format!("{name}:{}:{column}: {message}", before.matches('\n').count() + 1))
}

/// The built-in grammar, with the given files in place of or beside its own.
pub fn load(paths: &[PathBuf]) -> Result<Cow<'static, Grammar>> {
    if paths.is_empty() {
        return Ok(Cow::Borrowed(Grammar::builtin()));
    }
    let files = paths.iter().map(|path| GrammarFile::read(path)).collect::<Result<Vec<_>>>()?;
    let grammar = Grammar::with_definitions(files.iter().map(|file| file.definition.clone()).collect());
    grammar.map(Cow::Owned).map_err(|error| match files.iter().rfind(|file| file.definition.stem == error.stem) {
        Some(file) => file.error(error.offset, &error.message),
        None => Error::new(error),
    })
}
