//! `spirant lint`: warns of derivatives in divergent control flow.

use std::path::PathBuf;
use std::process::ExitCode;

use spirant::lint::lint;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::module_input::{Inputs, Loaded, with_source_flags};
use crate::{grammar_files, paths, terminal};

#[derive(Default)]
pub struct Options {
    exit_code: bool,
    grammars: Vec<PathBuf>,
    inputs: Inputs,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "lint [OPTIONS] [FILE...]",
    example: "lint glass.frag",
    about: "Warns of derivatives and implicit levels of detail in divergent control flow, in \
        modules, assembly text or GLSL.\nExample: spirant lint shaders/*.frag",
    flags: with_source_flags![
        Flag::switch("--exit-code", "Exit with 1 if there is a warning",
            |options| options.exit_code = true),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    SYNTAX.parse_inputs(arguments, &mut options, |options| &mut options.inputs)?;
    options.inputs.keep_lines();
    let grammar = grammar_files::load(&options.grammars)?;

    // A failure does not stop the others.
    let mut status = ExitCode::SUCCESS;
    for input in options.inputs.arguments.inputs.clone() {
        match options.inputs.load_one(input, &grammar).and_then(|loaded| warn(&loaded)) {
            Ok(true) if options.exit_code => status = ExitCode::FAILURE,
            Ok(_) => {}
            Err(error) => status = error.report(),
        }
    }
    Ok(status)
}

/// Prints the warnings, and tells whether there are any.
fn warn(Loaded { path, module }: &Loaded<'_>) -> Result<bool> {
    let findings = lint(module).map_err(|error| Error::in_file(path, error))?;
    let name = paths::input_name(path);
    let text: String = findings.iter().map(|finding| finding.render(&name)).collect();
    terminal::eprint(&text);
    Ok(!findings.is_empty())
}
