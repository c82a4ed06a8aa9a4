//! Compiles one case and validates its modules.

use std::cell::RefCell;
use std::error::Error;
use std::panic::{self, AssertUnwindSafe};

use spirant::glsl::{DebugInfo, NoIncludes, Optimization, Report, Severity};
use spirant::spirv::{Grammar, Module};
use spirant::val;
use spirant_shadergen::case::Case;
use spirant_shadergen::lines;

use super::{Bench, reference};

/// How often the refused lines of a shader are dropped before it is given up.
const ROUNDS: usize = 8;

pub const PANIC: &str = "panic";
pub const ONLY_REFERENCE: &str = "only the reference validator refuses";
pub const REFUSED: &str = "the checker refuses";

pub struct Fault {
    /// The same for faults that are likely to have one cause.
    pub kind: String,
    pub detail: String,
}

impl Fault {
    pub fn new(what: &str, detail: String) -> Self {
        Self { kind: format!("{what}: {}", normalize(&detail)), detail }
    }
}

pub enum Verdict {
    Valid,
    /// The errors of the checker, of which there is at least one.
    Refused(Vec<Report>),
    Faulty(Fault),
}

/// What became of a generated shader.
pub struct Trial {
    /// The shader without the lines that were refused.
    pub case: Case,
    pub verdict: Verdict,
    /// The error for which the first line was dropped.
    pub first_error: Option<Report>,
}

thread_local! {
    /// Where the latest panic was, while a case is examined.
    static PANIC_PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Keeps the panics of the compiler off the terminal. Those of the runner are still printed.
pub fn record_panics() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        PANIC_PLACE.with_borrow_mut(|place| match place {
            Some(place) => *place = info.to_string(),
            None => print(info),
        });
    }));
}

impl Bench {
    /// Drops the lines that the checker refuses until the rest compiles.
    ///
    /// So the generators need not know every rule of GLSL, and whatever the checker lets through is
    /// generated.
    pub fn try_out(&self, mut case: Case) -> Trial {
        let mut first_error = None;
        let mut verdict = self.examine(&case);
        for _ in 0..ROUNDS {
            let Verdict::Refused(errors) = &verdict else { break };
            first_error.get_or_insert_with(|| errors[0].clone());
            if !drop_refused_lines(&mut case, errors) {
                break;
            }
            verdict = self.examine(&case);
        }
        Trial { case, verdict, first_error }
    }

    pub fn examine(&self, case: &Case) -> Verdict {
        PANIC_PLACE.set(Some(String::new()));
        let verdict = panic::catch_unwind(AssertUnwindSafe(|| self.compile_and_validate(case)));
        let message = PANIC_PLACE.take().unwrap_or_default();
        verdict.unwrap_or_else(|_| {
            // The place tells panics apart, so its numbers stay.
            let place =
                message.lines().next().unwrap_or_default().trim_start_matches("panicked at ");
            Verdict::Faulty(Fault { kind: format!("{PANIC}: {place}"), detail: message.clone() })
        })
    }

    fn compile_and_validate(&self, case: &Case) -> Verdict {
        let mut compiler = case.compiler();
        // What a shader spells out in SPIR-V has no checker but the validator.
        if !has_intrinsics(case) {
            compiler = compiler.skip_validation();
        }
        // The plain module comes first, since the optimizer may remove what is wrong with it.
        let mut levels = vec![Optimization::None, case.optimization];
        levels.dedup();
        for level in levels {
            compiler = compiler.optimize(level);
            let outcome = compiler.compile_program(case.units(), &mut NoIncludes);
            let mut errors = outcome.reports;
            errors.retain(|report| report.severity == Severity::Error);

            let fault = match (errors.first(), level) {
                (None, _) => outcome
                    .modules
                    .iter()
                    .find_map(|module| self.validate(&module.words, case).err()),
                (Some(error), Optimization::None) if !is_internal(error) => {
                    return Verdict::Refused(errors);
                }
                // The optimizer refuses an instruction that it does not know.
                (Some(error), _)
                    if has_intrinsics(case) && error.message.starts_with("cannot optimize") =>
                {
                    None
                }
                (Some(error), _) => Some(Fault::new("no module", error.message.clone())),
            };

            if let Some(mut fault) = fault {
                fault.kind += if level == Optimization::None { "" } else { " (once optimized)" };
                return Verdict::Faulty(fault);
            }
        }

        match case.links_modules.then(|| self.link_modules(case)) {
            Some(Err(fault)) => {
                Verdict::Faulty(Fault { kind: fault.kind + " (compiled apart)", ..fault })
            }
            _ => Verdict::Valid,
        }
    }

    /// Files that compile together, and each by itself, must link into a valid module.
    fn link_modules(&self, case: &Case) -> Result<(), Fault> {
        let compiler = case.compiler().optimize(Optimization::None).library(true);
        let mut libraries = Vec::new();
        for unit in case.units() {
            match compiler.compile_unit(unit, &mut NoIncludes) {
                Ok(library) => libraries.push(library.words),
                Err(refusal) => {
                    // A file may rely on what only another declares.
                    let internal = refusal.reports.into_iter().find(is_internal);
                    return internal
                        .map_or(Ok(()), |error| Err(Fault::new("no module", error.message)));
                }
            }
        }

        let libraries: Vec<&[u32]> = libraries.iter().map(Vec::as_slice).collect();
        match spirant::link(&libraries).map_err(|error| error.to_string()) {
            Ok(linked) => self.validate(&linked, case),
            // `link` cannot move code to another memory model, or invert a position in a file that
            // has none.
            Err(message) if message.contains("memory model") || message.contains("--invert-y") => {
                Ok(())
            }
            // Under `-R`, each file has made its own block of loose uniforms.
            Err(message)
                if message.contains("gl_DefaultUniformBlock")
                    || message.contains("gl_AtomicCounterBlock") =>
            {
                Ok(())
            }
            // Only the linker sees whether the files spell out the same decorations.
            Err(_) if has_intrinsics(case) => Ok(()),
            Err(message) => Err(Fault::new("no module", message)),
        }
    }

    fn validate(&self, words: &[u32], case: &Case) -> Result<(), Fault> {
        // Intrinsics are also for what no validator knows yet.
        if has_intrinsics(case)
            && Module::parse(words, Grammar::builtin()).is_ok_and(|module| module.outruns_grammar())
        {
            return Ok(());
        }

        let ours = validate_ourselves(words, case);
        // The reference crashes as it words an error in a module whose debug information lacks the
        // source.
        let would_crash = ours.is_err() && case.debug_info == DebugInfo::Variables;
        let theirs = self
            .validator
            .as_ref()
            .filter(|_| !would_crash)
            .map(|validator| validator.validate(words, case.target));
        match (ours, theirs) {
            (Ok(()), None | Some(Ok(()))) => Ok(()),
            (Ok(()), Some(Err(message))) => Err(Fault::new(ONLY_REFERENCE, message)),
            (Err(message), Some(Ok(()))) => Err(Fault::new("only our validator refuses", message)),
            (Err(message), _) => Err(Fault::new("invalid", message)),
        }
    }

    /// Whether glslang makes a valid module of the case. False if there is no glslang to ask.
    pub fn is_valid_for_glslang(&self, case: &Case) -> Result<bool, Box<dyn Error>> {
        let Some(glslang) = &self.glslang else { return Ok(false) };
        Ok(reference::compile(glslang, case)?.is_some_and(|words| match &self.validator {
            Some(validator) => validator.validate(&words, case.target).is_ok(),
            None => validate_ourselves(&words, case).is_ok(),
        }))
    }
}

fn has_intrinsics(case: &Case) -> bool {
    case.files.iter().any(|file| file.contains("GL_EXT_spirv_intrinsics"))
}

fn is_internal(error: &Report) -> bool {
    error.message.starts_with("internal error")
}

fn validate_ourselves(words: &[u32], case: &Case) -> Result<(), String> {
    let options = val::Options::new(case.target).with_optional_features();
    val::validate(words, &options).map_err(|error| {
        let instruction = error.instruction.map(|instruction| instruction.text).unwrap_or_default();
        format!("{}\n{instruction}", error.message)
    })
}

/// Gives whether there was any line to drop.
fn drop_refused_lines(case: &mut Case, errors: &[Report]) -> bool {
    let before = case.files.clone();
    for index in 0..case.files.len() {
        let name = case.file_name(index);
        let places = errors
            .iter()
            .filter_map(|error| error.place.as_ref())
            .filter(|place| place.file == name);
        case.files[index] =
            lines::blank(&case.files[index], places.map(|place| place.line as usize));
    }
    case.files != before
}

/// The first line of a message without its names, numbers and stage.
pub fn normalize(message: &str) -> String {
    let first = message.lines().next().unwrap_or_default();
    let first = first.split(", but runs in ").next().unwrap_or_default();
    let unquoted: Vec<&str> = first.split('`').step_by(2).collect();
    let unquoted = unquoted.join("_");
    let is_name =
        |word: &str| word.contains(|letter: char| letter == '%' || letter.is_ascii_digit());
    let words = unquoted.split_whitespace().map(|word| if is_name(word) { "_" } else { word });
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn messages_that_differ_in_names_and_numbers_are_of_one_kind() {
    assert_eq!(
        normalize("`a` of %light has 3 members\n %7 = OpLoad %float %8"),
        "_ of _ has _ members"
    );
}
