//! `spirant reflect`: the interface of a module, as tables or as JSON.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::reflect::reflect_module;
use spirant::spirv::Module;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::{files, grammar_files};

#[derive(Default)]
struct Options {
    json: bool,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
}

const SYNTAX: Syntax<Options> = Syntax {
    usage: "reflect [OPTIONS] [FILE]",
    about: "Lists a module's entry points, descriptors, block layouts, inputs, outputs and specialization constants.",
    flags: &[
        Flag::switch(
            "--json",
            "Print JSON, with the field names of `spirv-cross --reflect`",
            |it| it.json = true,
        ),
        Flag::value(
            "-o FILE",
            "Write the report here [default: standard output]",
            |options, value| {
                options.output = Some(value.path());
                Ok(())
            },
        ),
        Flag::value("--grammar FILE", grammar_files::HELP, |options, value| {
            options.grammars.push(value.path());
            Ok(())
        }),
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
