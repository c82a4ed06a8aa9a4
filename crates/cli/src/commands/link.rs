//! `spirant link`: several modules to one.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::opt::{self, LinkOptions};
use spirant::spirv::{TargetEnv, bytes_from_words};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax, Values};
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    link: LinkOptions,
    env: TargetEnv,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
    has_variants: bool,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "link [OPTIONS] FILE...",
    example: "link main.spv library.spv -o whole.spv",
    about: "Merges SPIR-V modules, and resolves each import to the export of its name.",
    flags: &[
        Flag::path("-o FILE", "Write the module here, `-` for standard output [default: out.spv]",
            |options, path| options.output = Some(path)),
        Flag::values("--create-library", "Keep the exports",
            |options, values| set(&mut options.link.create_library, values)),
        Flag::values("--allow-partial-linkage", "Keep imports that nothing exports",
            |options, values| set(&mut options.link.allow_partial_linkage, values)),
        Flag::values("--allow-pointer-mismatch",
            "Cast pointer arguments that an export types differently",
            |options, values| set(&mut options.link.allow_pointer_mismatch, values)),
        Flag::values("--use-highest-version", "Take modules of different SPIR-V versions",
            |options, values| set(&mut options.link.use_highest_version, values)),
        Flag::values("--verify-ids", "Check that each id is defined once, which is always done",
            |_, values| set(&mut false, values)),
        Flag::switch("--skip-validation", "Do not validate the result",
            |options| options.link.validation = None),
        Flag::value("--target-env ENV",
            "Validate for this environment, and refuse modules of a later version",
            |options, value| {
                options.env = value.target_env()?;
                Ok(())
            }),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
        Flag::switch("--fnvar-targets, --fnvar-architectures, --fnvar-capabilities", "",
            |options| options.has_variants = true),
    ],
};

/// As in spirv-link, a switch also takes `=true` and `=false`, and the last one counts.
fn set(switch: &mut bool, values: &mut Values<'_>) -> Result<()> {
    *switch = values.attached.is_none()
        || values.required()?.parse("`true` or `false`", |text| text.parse().ok())?;
    Ok(())
}

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let inputs = SYNTAX.parse(arguments, &mut options)?;
    if options.has_variants {
        return Err(Error::new("linking function variants (`--fnvar-…`) is not implemented yet"));
    }
    if inputs.is_empty() {
        return Err(SYNTAX.error("no input file"));
    }

    let grammar = grammar_files::load(&options.grammars)?;
    let mut modules = Vec::new();
    for input in &inputs {
        let module = files::read_module(input, &grammar)?;
        let version = module.header().version;
        if version > options.env.version {
            let message = format!("{} does not take SPIR-V {version}", options.env);
            return Err(Error::in_file(input, message));
        }
        modules.push(module);
    }

    if let Some(rules) = &mut options.link.validation {
        rules.target_env = options.env;
    }
    let names: Vec<String> = inputs.iter().map(|input| input.display().to_string()).collect();
    let words = opt::link_named(&modules, &names, &options.link).map_err(|error| match error {
        opt::OptimizeError::Input(index, error) => Error::in_file(&inputs[index], error),
        error => Error::new(error),
    })?;
    // The output may replace one of the modules, since they have all been read.
    let output = options.output.as_deref().unwrap_or(Path::new("out.spv"));
    let grammars: Vec<&Path> = options.grammars.iter().map(PathBuf::as_path).collect();
    files::write(output, &bytes_from_words(&words), &grammars)?;
    Ok(ExitCode::SUCCESS)
}
