//! `spirant opt`: a module to a better one, with the arguments of spirv-opt.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lexopt::Parser;
use spirant::asm::bytes_from_hex_stream;
use spirant::opt::{self, DebugInfo, Level, Pass, Stages, optimize_module};
use spirant::spirv::{Module, bytes_from_words};
use spirant::val;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax, Values};
use crate::validation_flags::with_validation_flags;
use crate::{files, grammar_files};

#[derive(Default)]
pub struct Options {
    optimize: opt::Options,
    validation: val::Options,
    skips_validation: bool,
    validates_each_pass: bool,
    keeps_names: bool,
    is_in_config: bool,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
}

impl Options {
    fn add(&mut self, pass: Pass) {
        self.optimize.passes.push(pass);
    }
}

/// Flags that name a plain optimization, and the passes of ours that cover it. A value after `=` is
/// only a threshold.
macro_rules! covered {
    ($names:literal => $($pass:expr),+) => {
        Flag::values($names, "", |options, _| {
            options.optimize.passes.extend([$($pass),+]);
            Ok(())
        })
    };
}

const VALUES: Stages = Stages { promote: true, simplify: true, dead_code: true, ..Stages::NONE };

pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "opt [OPTIONS] [FILE] -o OUTPUT",
    about: "Optimizes a SPIR-V module. Passes run in the order of their flags, and spirv-opt's names for plain\n\
        optimizations are taken too. Without FILE, or with `-`, it reads standard input.",
    flags: with_validation_flags![
        Flag::value(
            "-o FILE",
            "Write the module here, `-` for standard output",
            |options, value| {
                options.output = Some(value.path());
                Ok(())
            }
        ),
        Flag::switch("-O", "Optimize for speed", |it| it.add(Pass::Optimize(Level::Performance))),
        Flag::switch("-Os", "Optimize for size", |it| it.add(Pass::Optimize(Level::Size))),
        Flag::value("-Oconfig=FILE", "Read flags from this file", |options, value| read_config(
            options,
            &value.path()
        )),
        Flag::switch("--strip-debug", "Remove names, lines and sources", |it| it
            .add(Pass::StripDebug(DebugInfo::None))),
        Flag::switch("--keep-names", "Spare the names of the interface in --strip-debug", |it| {
            it.keeps_names = true
        }),
        Flag::switch(
            "--strip-nonsemantic, --strip-reflect",
            "Remove non-semantic instructions",
            |it| {
                it.add(Pass::StripNonSemantic);
            }
        ),
        Flag::switch("--compact-ids", "Number ids from 1 without gaps", |it| it
            .add(Pass::CompactIds)),
        Flag::switch("--canonicalize-ids", "Number ids so that modules compress well", |it| it
            .add(Pass::CanonicalizeIds)),
        Flag::value(
            "--set-spec-const-default-value LIST",
            "Set defaults, as in \"1:100 2:true\"",
            |options, value| {
                let pair = |text: &str| {
                    text.split_once(':')
                        .and_then(|(id, value)| Some((id.parse().ok()?, value.into())))
                };
                let pairs = value.parse("pairs such as `1:100 2:true`", |text| {
                    text.split_whitespace().map(pair).collect()
                })?;
                options.add(Pass::SetSpecConstants(pairs));
                Ok(())
            }
        ),
        Flag::switch("--freeze-spec-const", "Make specialization constants plain", |it| it
            .add(Pass::FreezeSpecConstants)),
        Flag::switch(
            "--fold-spec-const-op-composite",
            "Evaluate what depends on frozen ones",
            |it| {
                it.add(Pass::FoldSpecConstants);
            }
        ),
        Flag::switch("--trim-capabilities", "Remove unused capabilities", |it| it
            .add(Pass::TrimCapabilities)),
        Flag::switch(
            "--remove-unused-interface-variables",
            "List only what an entry point uses",
            |it| {
                it.add(Pass::TrimInterfaces);
            }
        ),
        Flag::switch("--merge-return", "Leave each function with one return", |it| it
            .add(Pass::MergeReturns)),
        Flag::switch("--wrap-opkill", "Move kills that prevent inlining into a function", |it| it
            .add(Pass::WrapKills)),
        Flag::switch("--remove-duplicates", "Merge equal types and the like", |it| it
            .add(Pass::RemoveDuplicates)),
        Flag::switch("--preserve-bindings", "Keep unused resources", |it| it
            .optimize
            .preserve
            .bindings = true),
        Flag::switch("--preserve-interface", "Keep unused inputs", |it| it
            .optimize
            .preserve
            .interface = true),
        Flag::switch("--preserve-spec-constants", "Keep unused specialization constants", |it| {
            it.optimize.preserve.spec_constants = true;
        }),
        Flag::switch("--skip-validation", "Validate neither the input nor the result", |it| it
            .skips_validation =
            true),
        Flag::switch("--validate-after-all", "Validate after each pass", |it| it
            .validates_each_pass =
            true),
        Flag::value("--grammar FILE", grammar_files::HELP, |options, value| {
            options.grammars.push(value.path());
            Ok(())
        }),
        covered!("--inline-entry-points-exhaustive --inline-entry-points-opaque"
            => Pass::Code(Stages { inline: true, ..Stages::NONE })),
        covered!("--ssa-rewrite --scalar-replacement --private-to-local --convert-local-access-chains \
            --eliminate-local-single-block --eliminate-local-single-store --eliminate-local-multi-store \
            --copy-propagate-arrays --ccp --simplify-instructions --combine-access-chains --eliminate-insert-extract \
            --redundancy-elimination --local-redundancy-elimination --reduce-load-size --strength-reduction"
            => Pass::Code(VALUES)),
        covered!("--eliminate-dead-branches --cfg-cleanup --merge-blocks --if-conversion"
            => Pass::Code(Stages { simplify: true, flow: true, ..Stages::NONE })),
        covered!("--loop-unroll" => Pass::Code(Stages { unroll: true, flow: true, ..VALUES })),
        covered!("--eliminate-dead-inserts --vector-dce" => Pass::Code(Stages { dead_code: true, ..Stages::NONE })),
        covered!("--eliminate-dead-code-aggressive"
            => Pass::Code(Stages { dead_code: true, ..Stages::NONE }), Pass::DeadGlobals),
        covered!("--eliminate-dead-functions --eliminate-dead-const --eliminate-dead-variables" => Pass::DeadGlobals),
        // Every module that is written has had these done to it.
        covered!("--unify-const --flatten-decorations" => Pass::CompactIds),
        Flag::values(NOT_BUILT, "", not_built),
    ],
};

const NOT_BUILT: &str = "--amd-ext-to-khr --code-sink --convert-relaxed-to-half --convert-to-sampled-image \
    --descriptor-array-scalar-replacement --descriptor-composite-scalar-replacement --descriptor-scalar-replacement \
    --eliminate-dead-input-components --eliminate-dead-members --fix-func-call-param --fix-opextinst-opcodes \
    --fix-storage-class --graphics-robust-access --interpolate-fixup --legalize-hlsl --legalize-multidim-array \
    --loop-fission --loop-fusion --loop-invariant-code-motion --loop-peeling --loop-peeling-threshold \
    --loop-unroll-partial --loop-unswitch --modify-maximal-reconvergence --print-all --relax-float-ops \
    --remove-dont-inline --replace-desc-array-access-using-var-index --replace-invalid-opcode \
    --resolve-binding-conflicts --split-combined-image-sampler --spread-volatile-semantics --struct-packing \
    --switch-descriptorset --time-report --upgrade-memory-model --workaround-1209";

fn not_built(_: &mut Options, values: &mut Values<'_>) -> Result<()> {
    Err(Error::new(format!("`{}` is not implemented yet", values.flag)))
}

/// Applies the flags in a file. White space separates them, and `#` starts a comment.
fn read_config(options: &mut Options, path: &Path) -> Result<()> {
    if std::mem::replace(&mut options.is_in_config, true) {
        return Err(Error::in_file(path, "`-Oconfig` may not be used in a file of flags"));
    }
    let text = encoding_rs::UTF_8.decode(&files::read(path)?).0.into_owned();
    let words =
        text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    let others = SYNTAX.parse(Parser::from_args(words), options).map_err(|error| match error {
        Error::Message(message) => Error::in_file(path, message),
        exit => exit,
    })?;
    options.is_in_config = false;
    others.first().map_or(Ok(()), |other| {
        Err(Error::in_file(path, format!("`{}` is not a flag", other.display())))
    })
}

pub fn run(arguments: Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let input = SYNTAX.parse_one_input(arguments, &mut options)?;
    let output = options.output.as_deref().ok_or_else(|| SYNTAX.error("`-o` is missing"))?;
    options.optimize.max_id_bound = options.validation.limits.id_bound;
    for pass in options
        .optimize
        .passes
        .iter_mut()
        .filter(|pass| options.keeps_names && matches!(pass, Pass::StripDebug(_)))
    {
        *pass = Pass::StripDebug(DebugInfo::InterfaceNames);
    }

    let grammar = grammar_files::load(&options.grammars)?;
    let words = files::read_words(&input, bytes_from_hex_stream)?;
    let module = Module::parse(words, &grammar).map_err(|error| Error::in_file(&input, error))?;
    if !options.skips_validation {
        let verdict = val::validate_module(&module, &options.validation);
        verdict
            .map_err(|error| Error::in_file(&input, opt::Error::InvalidInput(Box::new(error))))?;
    }

    let validates_result = options.validates_each_pass || !options.skips_validation;
    options.optimize.validation =
        validates_result.then(|| options.validation.with_optional_features());

    // Each step starts from the input, so that checking does not change the result.
    for done in (1..options.optimize.passes.len()).filter(|_| options.validates_each_pass) {
        let step =
            opt::Options { passes: options.optimize.passes[..done].to_vec(), ..options.optimize };
        optimize_module(&module, &step)
            .map_err(|error| Error::in_file(&input, format!("after pass {done}: {error}")))?;
    }

    let words = optimize_module(&module, &options.optimize)
        .map_err(|error| Error::in_file(&input, error))?;
    let grammars: Vec<&Path> = options.grammars.iter().map(PathBuf::as_path).collect();
    files::write(output, &bytes_from_words(&words), &grammars)?;
    Ok(ExitCode::SUCCESS)
}
