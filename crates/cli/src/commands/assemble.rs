//! `spirant as`: assembly text to a module.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::asm::{AssembleOptions, assemble};
use spirant::spirv::{Grammar, bytes_from_words};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::{files, grammar_files, terminal};

#[derive(Default)]
struct Options {
    assemble: AssembleOptions,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
}

const SYNTAX: Syntax<Options> = Syntax {
    usage: "as [OPTIONS] [FILE]",
    about: "Assembles SPIR-V text. Without FILE, or with `-`, it reads standard input.",
    flags: &[
        Flag::value(
            "-o FILE",
            "Write the module here, `-` for standard output [default: out.spv]",
            |options, value| {
                options.output = Some(value.path());
                Ok(())
            },
        ),
        Flag::value(
            "--target-env ENV",
            "Take the SPIR-V version from this environment, such as vulkan1.3 or spv1.4",
            |options, value| {
                options.assemble.version = Some(value.target_env()?.version);
                Ok(())
            },
        ),
        Flag::switch(
            "--preserve-numeric-ids",
            "Let `%12` be the id 12; other names fill the gaps",
            |options| {
                options.assemble.preserve_numeric_ids = true;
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
    let words = assemble_file(&input, &grammar, &options.assemble)?;
    let inputs: Vec<&Path> =
        options.grammars.iter().chain([&input]).map(PathBuf::as_path).collect();
    files::write(
        options.output.as_deref().unwrap_or(Path::new("out.spv")),
        &bytes_from_words(&words),
        &inputs,
    )?;
    Ok(ExitCode::SUCCESS)
}

/// Reads and assembles a file, and prints its error.
pub fn assemble_file(
    path: &Path,
    grammar: &Grammar,
    options: &AssembleOptions,
) -> Result<Vec<u32>> {
    let text = files::read(path)?;
    // As in spirv-as. In a build, it is what a step that failed has left.
    if text.is_empty() {
        return Err(Error::in_file(path, "the file is empty"));
    }
    assemble(&text, grammar, options).map_err(|error| {
        terminal::eprint(&error.render(&files::input_name(path)));
        Error::Exit(ExitCode::FAILURE)
    })
}
