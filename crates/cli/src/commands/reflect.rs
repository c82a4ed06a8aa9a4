//! `spirant reflect`: the interface of a module, as tables or as JSON.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::reflect::reflect_module;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::module_input::{Inputs, Loaded, with_source_flags};
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    json: bool,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
    inputs: Inputs,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "reflect [OPTIONS] [FILE]",
    about: "Lists a module's entry points, descriptors, block layouts, inputs, outputs and \
        specialization constants.",
    flags: with_source_flags![
        Flag::switch("--json", "Print JSON, with the field names of `spirv-cross --reflect`",
            |options| options.json = true),
        Flag::path("-o FILE", "Write the report here [default: standard output]",
            |options, path| options.output = Some(path)),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    SYNTAX.parse_inputs(arguments, &mut options, |options| &mut options.inputs)?;
    let grammar = grammar_files::load(&options.grammars)?;

    let [Loaded { path, module }] = &options.inputs.load(&grammar)?[..] else {
        return Err(SYNTAX.error("more than one input file"));
    };
    let reflection = reflect_module(module).map_err(|error| Error::in_file(path, error))?;

    let text = if options.json { reflection.to_json() } else { reflection.to_string() };
    let inputs: Vec<&Path> =
        options.grammars.iter().map(PathBuf::as_path).chain(options.inputs.files()).collect();
    files::write(options.output.as_deref().unwrap_or(Path::new("-")), text.as_bytes(), &inputs)?;
    Ok(ExitCode::SUCCESS)
}
