//! `spirant cfg`: the control flow of a module, for Graphviz.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::cfg::{GraphOptions, graphviz};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::module_input::{Inputs, Loaded, with_source_flags};
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    graph: GraphOptions,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
    inputs: Inputs,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "cfg [OPTIONS] [FILE]",
    example: "cfg --code blur.frag | dot -Tsvg > blur.svg",
    about: "Writes the control flow of a module, assembly text or GLSL as a graph for Graphviz.\n\
        Example: spirant cfg --code blur.frag | dot -Tsvg -o blur.svg",
    flags: with_source_flags![
        Flag::path("-o FILE", "Write the graph here [default: standard output]",
            |options, path| options.output = Some(path)),
        Flag::switch("--code", "Show the instructions and the source lines of each block",
            |options| options.graph.code = true),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    SYNTAX.parse_inputs(arguments, &mut options, |options| &mut options.inputs)?;
    if options.graph.code {
        options.inputs.keep_lines();
    }

    let grammar = grammar_files::load(&options.grammars)?;
    let [Loaded { path, module }] = &options.inputs.load(&grammar)?[..] else {
        return Err(SYNTAX.error("more than one input file"));
    };
    let text = graphviz(module, &options.graph).map_err(|error| Error::in_file(path, error))?;

    let inputs: Vec<&Path> =
        options.grammars.iter().map(PathBuf::as_path).chain(options.inputs.files()).collect();
    files::write(options.output.as_deref().unwrap_or(Path::new("-")), text.as_bytes(), &inputs)?;
    Ok(ExitCode::SUCCESS)
}
