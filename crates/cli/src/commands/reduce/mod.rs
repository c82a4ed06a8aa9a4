//! `spirant reduce`: shrinks a module or a shader while a test command still succeeds.

mod runner;
mod shell;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lexopt::Parser;
use spirant::glsl::{Detail, Severity, Unit};
use spirant::reduce::{ReduceError, ReduceOptions, reduce_module};
use spirant::spirv::{Grammar, Id, bytes_from_words};

use crate::commands::compile::{Arguments, Input};
use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::module_input::{Inputs, is_glsl, with_source_flags};
use crate::{files, paths, terminal};
use runner::{Runner, Settings};

#[derive(Default)]
pub struct Options {
    output: Option<PathBuf>,
    settings: Settings,
    module: ReduceOptions,
    names_target: bool,
    inputs: Inputs,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "reduce [OPTIONS] FILE -o OUTPUT -- TEST [ARGUMENT...]",
    example: "reduce big.spv -o small.spv -- ./crashes.sh",
    about: "Shrinks a module or a GLSL shader while TEST exits with 0. It gets the path of each \
        candidate as its last argument.\n\
        Example: spirant reduce big.frag -o small.frag -- ./crashes.sh",
    flags: with_source_flags![
        Flag::path("-o OUTPUT", "Keep the best result here",
            |options, path| options.output = Some(path)),
        Flag::value("--step-limit=N", "Stop after testing N candidates",
            |options, value| {
                options.settings.step_limit = Some(value.number()?);
                Ok(())
            }),
        Flag::value("--target-function=ID", "Change only this function of a module",
            |options, value| {
                options.module.target_function = Some(Id(value.number()?)).filter(|id| id.0 != 0);
                Ok(())
            }),
        Flag::path("--temp-file-prefix=PREFIX", "Keep each candidate, as PREFIX0001.spv and so on",
            |options, path| options.settings.prefix = Some(path)),
        Flag::switch("-q, --quiet", "Print no progress",
            |options| options.settings.is_quiet = true),
        Flag::values("--target-env=ENV", "What each candidate must be valid for",
            |options, flag| {
                options.names_target = true;
                options.inputs.apply(flag)
            }),
        Flag::switch("--before-hlsl-legalization", "As in `spirant val`",
            |options| options.module.validation.before_hlsl_legalization = true),
        Flag::switch("--relax-block-layout", "As in `spirant val`",
            |options| options.module.validation.relax_block_layout = true),
        Flag::switch("--relax-logical-pointer", "As in `spirant val`",
            |options| options.module.validation.relax_logical_pointer = true),
        Flag::switch("--relax-struct-store", "As in `spirant val`",
            |options| options.module.validation.relax_struct_store = true),
        Flag::switch("--scalar-block-layout", "As in `spirant val`",
            |options| options.module.validation.scalar_block_layout = true),
        Flag::switch("--skip-block-layout", "As in `spirant val`",
            |options| options.module.validation.skip_block_layout = true),
        // No candidate that fails validation gets as far as the test.
        Flag::switch("--fail-on-validation-error", "", |_| {}),
    ],
};

/// Fills in the options, and gives the input and the test's command line.
fn parse(mut arguments: Parser, options: &mut Options) -> Result<(Input, Vec<OsString>)> {
    // What follows `--` may look like any flag.
    let program = OsString::from(arguments.bin_name().unwrap_or_default());
    let mut rest = arguments.raw_args()?;
    let own: Vec<OsString> = rest.by_ref().take_while(|argument| argument != "--").collect();
    let add = |options: &mut Options, path| options.inputs.arguments.add_input(path);
    SYNTAX.parse_in_order(
        Parser::from_iter([program].into_iter().chain(own)),
        options,
        |_| None,
        add,
    )?;
    for argument in rest {
        add(options, argument.into());
    }

    let arguments = &mut options.inputs.arguments;
    arguments.settle();
    if arguments.inputs.len() < 2 {
        return Err(SYNTAX.error("give a file and a test command"));
    }
    let command = arguments.inputs.drain(1..).map(|word| word.path.into()).collect();
    Ok((arguments.inputs[0].clone(), command))
}

pub fn run(arguments: Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let (input, command) = parse(arguments, &mut options)?;
    let output = options.output.take().ok_or_else(|| SYNTAX.error("give the output with `-o`"))?;
    let bytes = files::read(&input.path)?;
    if is_glsl(&input, &bytes) {
        reduce_source(options, &input, &bytes, output, command)
    } else {
        reduce_words(options, &input, bytes, output, command)
    }
}

fn reduce_words(
    mut options: Options,
    input: &Input,
    bytes: Vec<u8>,
    output: PathBuf,
    command: Vec<OsString>,
) -> Result<ExitCode> {
    let words = options.inputs.words(input, bytes, Grammar::builtin())?;
    if let Some(target) =
        options.inputs.arguments.compiler.get_target().filter(|_| options.names_target)
    {
        options.module.validation.target_env = target;
    }

    let mut runner =
        Runner::new(command, output, ".spv", options.settings, options.inputs.files())?;
    let outcome =
        reduce_module(&words, &options.module, &mut |words| runner.test(bytes_from_words(words)));
    finish(runner, &input.path, outcome.err())
}

fn reduce_source(
    mut options: Options,
    input: &Input,
    bytes: &[u8],
    output: PathBuf,
    command: Vec<OsString>,
) -> Result<ExitCode> {
    if options.module.target_function.is_some() {
        return Err(SYNTAX.error("`--target-function` is for modules, and not for GLSL"));
    }
    // The output must not replace an include, so these are found first.
    let source = files::source(&input.path, bytes);
    let Arguments { compiler, includer, .. } = &mut options.inputs.arguments;
    let unit = Unit::new(source.clone()).stage(input.stage);
    let reports = compiler.analyze(vec![unit], includer, Detail::Tables).reports;
    if let Some(error) = reports.iter().find(|report| report.severity == Severity::Error) {
        let note = "note: candidates need not compile, since the shader does not";
        terminal::eprint(&format!("{note}: {}\n", error.message));
    }

    let ending = source_ending(input);
    let mut runner =
        Runner::new(command, output, &ending, options.settings, options.inputs.files())?;

    let Arguments { compiler, includer, .. } = &mut options.inputs.arguments;
    let outcome =
        compiler.reduce(source, input.stage, includer, &mut |text| runner.test(text.into()));
    finish(runner, &input.path, outcome.err())
}

/// The end of a shader's name, by which compilers know its stage: `.frag` or `.frag.glsl`.
fn source_ending(input: &Input) -> String {
    let extension = |path: &Path| path.extension().map(|found| format!(".{}", found.display()));
    let inner = input.path.file_stem().filter(|_| paths::has_extension(&input.path, "glsl"));
    let inner = inner.and_then(|stem| extension(Path::new(stem))).unwrap_or_default();
    let of_stage = || format!(".{}", input.stage.map_or("glsl", |stage| stage.extension()));
    inner + &extension(&input.path).unwrap_or_else(of_stage)
}

fn finish(runner: Runner, input: &Path, error: Option<ReduceError>) -> Result<ExitCode> {
    let status = runner.finish()?;
    match (error, status) {
        (None, _) => Ok(ExitCode::SUCCESS),
        (Some(error @ ReduceError::Uninteresting), Some(status)) => {
            Err(Error::in_file(input, format!("{error}: it must exit with 0, and gave {status}")))
        }
        (Some(error), _) => Err(Error::in_file(input, error)),
    }
}
