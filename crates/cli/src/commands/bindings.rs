//! `spirant bindings`: the host's structures and constants for a pipeline.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::bindings::{BindingsOptions, HostLanguage, generate};
use spirant::reflect::Pipeline;

use super::reflect::reflect_inputs;
use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::module_input::{Inputs, with_source_flags};
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    language: Option<HostLanguage>,
    name: Option<String>,
    derives_bytemuck: bool,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
    inputs: Inputs,
}

const LANGUAGES: [(&str, HostLanguage); 4] = [
    ("rust", HostLanguage::Rust),
    ("c", HostLanguage::C),
    ("cpp", HostLanguage::Cpp),
    ("c++", HostLanguage::Cpp),
];

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "bindings --language LANGUAGE [OPTIONS] [FILE...]",
    example: "bindings --language rust mesh.vert mesh.frag -o mesh.rs",
    about: "Writes the host's structures for the blocks of a pipeline, constants for where things \
        are bound, and its layout as data. Each FILE is a stage, as a module, assembly text or \
        GLSL.",
    flags: with_source_flags![
        Flag::value("--language LANGUAGE", "rust, c or cpp",
            |options, value| {
                options.language = Some(value.choice("rust, c or cpp", &LANGUAGES)?);
                Ok(())
            }),
        Flag::value("--name NAME",
            "The prefix in C, or the namespace in C++ [default: the first FILE's name]",
            |options, value| {
                options.name = Some(value.text()?.into());
                Ok(())
            }),
        Flag::switch("--bytemuck", "In Rust, derive bytemuck's Pod and Zeroable",
            |options| options.derives_bytemuck = true),
        Flag::path("-o FILE", "Write the code here [default: standard output]",
            |options, path| options.output = Some(path)),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    options.inputs.arguments.keeps_names = true;
    SYNTAX.parse_inputs(arguments, &mut options, |options| &mut options.inputs)?;
    let language = options.language.ok_or_else(|| SYNTAX.error("`--language` is needed"))?;
    if options.derives_bytemuck && language != HostLanguage::Rust {
        return Err(SYNTAX.error("`--bytemuck` is only for Rust"));
    }

    let modules = reflect_inputs(&mut options.inputs, &options.grammars)?;
    let pipeline = Pipeline::new(modules).map_err(Error::new)?;
    let name = options.name.unwrap_or_else(|| {
        let first = options.inputs.files().next().and_then(Path::file_prefix);
        first.unwrap_or_default().to_string_lossy().into()
    });
    let settings = BindingsOptions::new(language).name(name).bytemuck(options.derives_bytemuck);
    let code = generate(&pipeline, &settings).map_err(Error::new)?;

    let inputs: Vec<&Path> =
        options.grammars.iter().map(PathBuf::as_path).chain(options.inputs.files()).collect();
    files::write(options.output.as_deref().unwrap_or(Path::new("-")), code.as_bytes(), &inputs)?;
    Ok(ExitCode::SUCCESS)
}
