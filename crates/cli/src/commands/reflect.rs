//! `spirant reflect`: the interface of a module, as tables or as JSON.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::reflect::reflect_module;
use spirant::spirv::Module;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    json: bool,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "reflect [OPTIONS] [FILE]",
    about: "Lists a module's entry points, descriptors, block layouts, inputs, outputs and \
        specialization constants.",
    flags: &[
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
    let input = SYNTAX.parse_one_input(arguments, &mut options)?;
    let grammar = grammar_files::load(&options.grammars)?;

    let module = Module::from_bytes(&files::read(&input)?, &grammar)
        .map_err(|error| Error::in_file(&input, error))?;
    let reflection = reflect_module(&module).map_err(|error| Error::in_file(&input, error))?;

    let text = if options.json { reflection.to_json() } else { reflection.to_string() };
    let inputs: Vec<&Path> =
        options.grammars.iter().chain([&input]).map(PathBuf::as_path).collect();
    files::write(options.output.as_deref().unwrap_or(Path::new("-")), text.as_bytes(), &inputs)?;
    Ok(ExitCode::SUCCESS)
}
