//! `spirant reflect`: the interface of a module or a pipeline, as tables or as JSON.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::reflect::{Pipeline, Reflection, reflect_module};

use crate::error::{Error, Result};
use crate::flags::{Configure, Flag, Syntax};
use crate::module_input::{Inputs, with_source_flags};
use crate::paths::input_name;
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    json: bool,
    is_pipeline: bool,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
    inputs: Inputs,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "reflect [OPTIONS] [FILE...]",
    example: "reflect mesh.vert mesh.frag",
    about: "Lists a module's entry points, descriptors, block layouts, inputs, outputs and \
        specialization constants. Several files are the stages of a pipeline, whose layouts are \
        merged and checked. A FILE is a module, assembly text or GLSL.",
    flags: with_source_flags![
        Flag::switch("--json", "Print JSON, with the field names of `spirv-cross --reflect`",
            |options| options.json = true),
        Flag::switch("--pipeline", "Print the report of a pipeline, even for one file",
            |options| options.is_pipeline = true),
        Flag::path("-o FILE", "Write the report here [default: standard output]",
            |options, path| options.output = Some(path)),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    options.inputs.arguments.keeps_names = true;
    SYNTAX.parse_inputs(arguments, &mut options, |options| &mut options.inputs)?;
    let modules = reflect_inputs(&mut options.inputs, &options.grammars)?;

    let text = match &modules[..] {
        [(_, only)] if !options.is_pipeline && options.json => only.to_json(),
        [(_, only)] if !options.is_pipeline => only.to_string(),
        _ => {
            let pipeline = Pipeline::new(modules).map_err(Error::new)?;
            if options.json { pipeline.to_json() } else { pipeline.to_string() }
        }
    };
    let inputs: Vec<&Path> =
        options.grammars.iter().map(PathBuf::as_path).chain(options.inputs.files()).collect();
    files::write(options.output.as_deref().unwrap_or(Path::new("-")), text.as_bytes(), &inputs)?;
    Ok(ExitCode::SUCCESS)
}

/// The name and the interface of each input.
pub fn reflect_inputs(
    inputs: &mut Inputs,
    grammars: &[PathBuf],
) -> Result<Vec<(String, Reflection)>> {
    let grammar = grammar_files::load(grammars)?;
    inputs.arguments.configure(|compiler| compiler.for_reflection(true));
    let mut modules = Vec::new();
    for input in inputs.load(&grammar)? {
        let reflection =
            reflect_module(&input.module).map_err(|error| Error::in_file(&input.path, error))?;
        modules.push((input_name(&input.path).into_owned(), reflection));
    }
    Ok(modules)
}
