//! `spirant val`: says whether modules are valid.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::spirv::Grammar;
use spirant::val;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::paths::{has_extension, is_standard_stream};
use crate::validation_flags::with_validation_flags;
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    validation: val::Options,
    grammars: Vec<PathBuf>,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "val [OPTIONS] [PATH...]",
    example: "val --target-env vulkan1.3 shader.spv",
    about: "Validates SPIR-V modules. A folder stands for each .spv file below it. Without PATH it \
        reads standard input.",
    flags: with_validation_flags![
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let mut pending = SYNTAX.parse(arguments, &mut options)?;
    if pending.is_empty() {
        pending.push("-".into());
    }
    let grammar = grammar_files::load(&options.grammars)?;

    // `pending` is a stack, so paths go onto it in reverse. A failure does not stop the others.
    pending.reverse();
    let mut status = ExitCode::SUCCESS;
    while let Some(path) = pending.pop() {
        let outcome = if !is_standard_stream(&path) && path.is_dir() {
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
        let is_module = has_extension(&path, "spv") && path.is_file();
        if is_module || entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}

fn validate(path: &Path, grammar: &Grammar, options: &val::Options) -> Result<()> {
    let module = files::read_module(path, grammar)?;
    val::validate_module(&module, options).map_err(|error| Error::in_file(path, error))
}
