//! `spirant as`: assembly text to a module.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::asm::{AssembleOptions, assemble};
use spirant::spirv::bytes_from_words;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::{files, grammar_files, paths, terminal};

#[derive(Default)]
pub struct Options {
    assemble: AssembleOptions,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "as [OPTIONS] [FILE]",
    example: "as --target-env vulkan1.3 shader.spvasm -o shader.spv",
    about: "Assembles SPIR-V text. Without FILE, or with `-`, it reads standard input.",
    flags: &[
        Flag::path("-o FILE", "Write the module here, `-` for standard output [default: out.spv]",
            |options, path| options.output = Some(path)),
        Flag::value("--target-env ENV",
            "Take the SPIR-V version from this environment, such as vulkan1.3 or spv1.4",
            |options, value| {
                options.assemble.version = Some(value.target_env()?.version);
                Ok(())
            }),
        Flag::switch("--preserve-numeric-ids", "Let `%12` be the id 12; other names fill the gaps",
            |options| options.assemble.preserve_numeric_ids = true),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let input = SYNTAX.parse_one_input(arguments, &mut options)?;
    let grammar = grammar_files::load(&options.grammars)?;
    // As in spirv-as, an empty file is refused. In a build, it is what a failed step has left.
    let text = files::read_text(&input)?;
    if text.is_empty() {
        return Err(Error::in_file(&input, "the file is empty"));
    }
    let words = assemble(&text, &grammar, &options.assemble).map_err(|error| {
        terminal::eprint(&error.render(&paths::input_name(&input)));
        Error::Exit(ExitCode::FAILURE)
    })?;

    let output = options.output.as_deref().unwrap_or(Path::new("out.spv"));
    let inputs: Vec<&Path> =
        options.grammars.iter().chain([&input]).map(PathBuf::as_path).collect();
    files::write(output, &bytes_from_words(&words), &inputs)?;
    Ok(ExitCode::SUCCESS)
}
