//! `spirant opt`: a module to a better one, with the arguments of spirv-opt.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lexopt::Parser;
use spirant::opt::{
    KeepDebug, Level, NamedStep, OptimizeError, OptimizeOptions, PASS_FLAGS, Pass, PassAction,
    PassFlag, Watcher, optimize_watched,
};
use spirant::spirv::bytes_from_words;
use spirant::val;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax, Value, Values};
use crate::validation_flags::with_validation_flags;
use crate::{files, grammar_files, terminal};

#[derive(Default)]
pub struct Options {
    optimize: OptimizeOptions,
    validation: val::Options,
    skips_validation: bool,
    validates_each_pass: bool,
    prints_each_pass: bool,
    times_each_pass: bool,
    /// The flags that have added passes.
    steps: Vec<NamedStep>,
    keeps_names: bool,
    is_in_config: bool,
    configs: Vec<PathBuf>,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
}

impl Options {
    fn add(&mut self, flag: &str, passes: impl IntoIterator<Item = Pass>) {
        self.optimize.passes.extend(passes);
        self.steps.push(NamedStep::new(flag, self.optimize.passes.len()));
    }
}

pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "opt [OPTIONS] [FILE] -o OUTPUT",
    example: "opt -O shader.spv -o fast.spv",
    about: "Optimizes a SPIR-V module. Passes run in the order of their flags, and each does \
        only its own work.\n\
        Without FILE, or with `-`, it reads standard input.",
    flags: &FLAGS,
};

/// The flags that the help lists before those of the passes.
#[rustfmt::skip]
const LEADING: &[Flag<Options>] = &[
    Flag::path("-o FILE", "Write the module here, `-` for standard output",
        |options, path| options.output = Some(path)),
    Flag::switch("-O", "Optimize for speed",
        |options| options.add("-O", [Pass::Optimize(Level::Performance)])),
    Flag::switch("-Os", "Optimize for size",
        |options| options.add("-Os", [Pass::Optimize(Level::Size)])),
    Flag::value("-Oconfig=FILE", "Read flags from this file",
        |options, value| read_config(options, &value.path())),
];

#[rustfmt::skip]
const TRAILING: &[Flag<Options>] = with_validation_flags![
    Flag::switch("--keep-names", "Spare the names of the interface in --strip-debug",
        |options| options.keeps_names = true),
    Flag::switch("--preserve-bindings", "Keep unused resources",
        |options| options.optimize.preserve.bindings = true),
    Flag::switch("--preserve-interface", "Keep unused inputs",
        |options| options.optimize.preserve.interface = true),
    Flag::switch("--preserve-spec-constants", "Keep unused specialization constants",
        |options| options.optimize.preserve.spec_constants = true),
    Flag::switch("--skip-validation", "Validate neither the input nor the result",
        |options| options.skips_validation = true),
    Flag::switch("--validate-after-all", "Validate after each pass",
        |options| options.validates_each_pass = true),
    Flag::switch("--print-all", "Print the module before each pass, and after the last",
        |options| options.prints_each_pass = true),
    Flag::switch("--time-report", "Print how long each pass takes",
        |options| options.times_each_pass = true),
    Flag::path("--grammar FILE", grammar_files::HELP, |options, path| options.grammars.push(path)),
];

const FLAG_COUNT: usize = LEADING.len() + PASS_FLAGS.len() + TRAILING.len();

/// All flags, put together at compile time. Those of the passes come from the optimizer's own
/// table.
static FLAGS: [Flag<Options>; FLAG_COUNT] = {
    let mut flags = [LEADING[0]; FLAG_COUNT];
    let (leading, rest) = flags.split_at_mut(LEADING.len());
    let (passes, trailing) = rest.split_at_mut(PASS_FLAGS.len());
    leading.copy_from_slice(LEADING);
    trailing.copy_from_slice(TRAILING);

    let mut row = 0;
    while row < PASS_FLAGS.len() {
        passes[row] = flag_of(&PASS_FLAGS[row]);
        row += 1;
    }
    flags
};

const fn flag_of(row: &PassFlag) -> Flag<Options> {
    Flag::values(row.usage, row.help, add_passes)
}

fn add_passes(options: &mut Options, values: &mut Values<'_>) -> Result<()> {
    let name = values.flag.clone();
    if let Some(row) = PassFlag::named(&name.to_ascii_lowercase()) {
        let has_value = values.attached.is_some() || matches!(row.action, PassAction::Parse(..));
        let value = has_value.then(|| values.required()).transpose()?;
        let text = value.as_ref().map(Value::text).transpose()?;
        let passes = row.passes(&name, text).map_err(|error| Error::new(error.to_string()))?;
        options.add(&name, passes);
    }
    Ok(())
}

/// Applies the flags in a file. White space separates them, and `#` starts a comment.
fn read_config(options: &mut Options, path: &Path) -> Result<()> {
    if std::mem::replace(&mut options.is_in_config, true) {
        return Err(Error::in_file(path, "`-Oconfig` may not be used in a file of flags"));
    }
    options.configs.push(path.into());

    let text = encoding_rs::UTF_8.decode(&files::read(path)?).0.into_owned();
    let words =
        text.lines().flat_map(|line| line.split('#').next().unwrap_or_default().split_whitespace());
    let others = SYNTAX.parse(Parser::from_args(words), options).map_err(|error| match error {
        Error::Message(message) => Error::in_file(path, message),
        exit => exit,
    })?;
    options.is_in_config = false;
    match others.first() {
        Some(other) => Err(Error::in_file(path, format!("`{}` is not a flag", other.display()))),
        None => Ok(()),
    }
}

pub fn run(arguments: Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let input = SYNTAX.parse_one_input(arguments, &mut options)?;
    let output = options.output.as_deref().ok_or_else(|| SYNTAX.error("`-o` is missing"))?;
    options.optimize.max_id_bound = options.validation.limits.id_bound;

    // `--keep-names` holds wherever it stands among the flags.
    for pass in &mut options.optimize.passes {
        if options.keeps_names
            && let Pass::StripDebug(keep) = pass
        {
            *keep = KeepDebug::InterfaceNames;
        }
    }

    // What an HLSL compiler writes becomes valid only on the way.
    let mut input_rules = options.validation;
    input_rules.before_hlsl_legalization |= options.optimize.passes.contains(&Pass::LegalizeHlsl);

    let grammar = grammar_files::load(&options.grammars)?;
    let module = files::read_module(&input, &grammar)?;
    if !options.skips_validation
        && let Err(fault) = val::validate_module(&module, &input_rules)
    {
        return Err(Error::in_file(&input, OptimizeError::InvalidInput(Box::new(fault))));
    }

    let validates_result = options.validates_each_pass || !options.skips_validation;
    options.optimize.validation =
        validates_result.then(|| options.validation.with_optional_features());

    let print: &dyn Fn(&str) = &terminal::eprint;
    let mut watcher = Watcher::new(&options.steps)
        .listings(options.prints_each_pass.then_some(print))
        .times(options.times_each_pass.then_some(print))
        .rules(options.validates_each_pass.then(|| input_rules.with_optional_features()));
    let words =
        optimize_watched(&module, &options.optimize, &mut |progress| watcher.watch(progress));
    let words = words.map_err(|error| Error::in_file(&input, watcher.explain(&error)))?;
    // The output may replace the module, but no other file that was read.
    let inputs: Vec<&Path> =
        options.grammars.iter().chain(&options.configs).map(PathBuf::as_path).collect();
    files::write(output, &bytes_from_words(&words), &inputs)?;
    Ok(ExitCode::SUCCESS)
}
