//! `spirant val`: says whether modules are valid.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::spirv::{Grammar, Module};
use spirant::val;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::validation_flags::with_validation_flags;
use crate::{files, grammar_files};

#[derive(Default)]
struct Options {
    validation: val::Options,
    grammars: Vec<PathBuf>,
}

const SYNTAX: Syntax<Options> = Syntax {
    usage: "val [OPTIONS] [PATH...]",
    about: "Validates SPIR-V modules. A folder stands for each .spv file below it. Without PATH it reads standard input.",
    flags: with_validation_flags![Flag::value(
        "--grammar FILE",
        grammar_files::HELP,
        |options, value| {
            options.grammars.push(value.path());
            Ok(())
        }
    )],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let mut pending = SYNTAX.parse(arguments, &mut options)?;
    if pending.is_empty() {
        pending.push("-".into());
    }
    pending.reverse();
    let grammar = grammar_files::load(&options.grammars)?;
    let mut status = ExitCode::SUCCESS;
    while let Some(path) = pending.pop() {
        let outcome = if !files::is_standard_stream(&path) && path.is_dir() {
            entries(&path).map(|found| pending.extend(found.into_iter().rev()))
        } else {
            validate(&path, &grammar, &options.validation)
        };
        if let Err(error) = outcome {
            status = error.report();
        }
    }
    Ok(status)
}

/// The modules and folders in a folder, in order of name. Links to folders are left out, since they
/// can form a cycle.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir().map_err(|error| Error::in_file(folder, error))? {
        let entry = entry.map_err(|error| Error::in_file(folder, error))?;
        let path = entry.path();
        let is_module =
            path.extension().is_some_and(|it| it.eq_ignore_ascii_case("spv")) && path.is_file();
        if is_module || entry.file_type().is_ok_and(|it| it.is_dir()) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn validate(path: &Path, grammar: &Grammar, options: &val::Options) -> Result<()> {
    let bytes = files::read(path)?;
    let bytes = spirant::asm::bytes_from_hex_stream(&bytes).unwrap_or(bytes);
    let module =
        Module::from_bytes(&bytes, grammar).map_err(|error| Error::in_file(path, error))?;
    drop(bytes);
    val::validate_module(&module, options).map_err(|error| Error::in_file(path, error))
}
