//! GLSL from a syntax tree to SPIR-V: the checker, the linker and the code generator.
//!
//! All files of a stage are checked into one program. That is linked, and the code generator writes
//! its module.

#![deny(missing_docs)]

mod builtins;
mod check;
mod codegen;
mod debug;
mod gather;
mod ir;
mod limits;
mod link;
mod options;
mod reflection;
mod resource_limits;
mod resources;
mod validate;

#[cfg(feature = "samples")]
pub use builtins::samples;
pub use options::{DebugInfo, Options, Outcome, StageModule, Unit};
pub use reflection::ReflectionOptions;
pub use resource_limits::{ResourceLimits, UnknownLimit};
pub use resources::{Backing, BindingShift, Placement, RelaxedRules, ResourceKind};
use spirant_syntax::{
    Client, Diagnostic, Includer, Preprocessed, PreprocessorOptions, Report, Session, Span, Version,
};
pub use validate::validate;

use crate::builtins::Extension;
use crate::check::Linkage;
use crate::ir::Program;

/// A step of a compilation. The first three run once for each file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Reads the includes, and expands the macros.
    Preprocess,
    /// Builds the syntax tree.
    Parse,
    /// Finds names, types and errors.
    Check,
    /// Checks the files of each stage together, and the stages against each other.
    Link,
    /// Writes the modules.
    Generate,
}

/// Checks the units, links those of each stage, and generates a module for each stage.
pub fn compile(units: Vec<Unit>, options: &Options, includer: &mut dyn Includer) -> Outcome {
    compile_in_phases(units, options, includer, &mut |_| {})
}

/// Like [`compile`], and calls `finished` as each phase ends, so that a caller can time them.
pub fn compile_in_phases(
    units: Vec<Unit>,
    options: &Options,
    includer: &mut dyn Includer,
    finished: &mut dyn FnMut(Phase),
) -> Outcome {
    if units.len() == 1 && !options.relaxed_errors {
        return attempt(units, options, includer, finished).0;
    }
    let mut options = options.clone();
    let mut assumed = Vec::new();
    let mut outcome = loop {
        let (outcome, missing) = attempt(units.clone(), &options, includer, finished);
        let Some(extension) =
            missing.filter(|missing| options.relaxed_errors && !assumed.contains(missing))
        else {
            break outcome;
        };
        options.preamble += &format!("\n#extension {} : warn\n", extension.name());
        assumed.push(extension);
    };

    // Files that are each right may still contradict one another, which is an error of linking.
    if !outcome.files_compiled && units.len() > 1 {
        outcome.files_compiled = units
            .into_iter()
            .all(|unit| attempt(vec![unit], &options, includer, finished).0.files_compiled);
    }
    outcome
}

/// Also gives the first extension that was needed and not enabled.
fn attempt(
    units: Vec<Unit>,
    options: &Options,
    includer: &mut dyn Includer,
    finished: &mut dyn FnMut(Phase),
) -> (Outcome, Option<Extension>) {
    let mut session = Session::default();
    let links = options.links();
    // Each with the end of its last file.
    let mut stages: Vec<(Program, Linkage, Span)> = Vec::new();
    let mut lacks_stage = false;
    for unit in units {
        let file = run_preprocessor(&mut session, unit, options, includer);
        finished(Phase::Preprocess);
        let Some(stage) = file.stage else {
            // An earlier error may have kept a `#pragma shader_stage` from being read.
            if session.has_errors() {
                continue;
            }
            lacks_stage = true;
            let message = "the stage is not known: name it by the file's extension, a flag or `#pragma shader_stage`";
            session.diagnostics.push(Diagnostic::error(file.version_span, message));
            continue;
        };
        let Some(declarations) = session.parse(&file) else { continue };
        finished(Phase::Parse);

        let known = stages.iter().position(|it| it.0.stage == stage).filter(|_| links);
        let index = known.unwrap_or_else(|| {
            stages.push((Program::new(stage, file.version), Linkage::default(), Span::NONE));
            stages.len() - 1
        });
        let (program, linkage, end) = &mut stages[index];
        if program.version.is_es() != file.version.is_es() {
            session
                .diagnostics
                .push(Diagnostic::error(file.version_span, "GLSL and ESSL files cannot be linked"));
        }
        program.version.number = program.version.number.max(file.version.number);
        *end = file.tokens.last_token();
        check::check_file(&mut session, &file, declarations, options, program, linkage);
        finished(Phase::Check);
    }

    stages.sort_by_key(|stage| stage.0.stage);
    let files_compiled = !session.has_errors();
    if !links {
        for (program, _, end) in &mut stages {
            link::check_feedback(&mut session, program, options, *end);
        }
    } else if !session.has_errors() {
        for (program, _, end) in &mut stages {
            link::link_stage(&mut session, program, options, *end);
        }
        if stages.len() > 1 {
            link::link_stages(
                &mut session,
                &stages.iter().map(|stage| &stage.0).collect::<Vec<_>>(),
                options,
            );
        }
    }

    let mut reflection = None;
    if links && !session.has_errors() {
        reflection = link::arrange(
            &mut session,
            &mut stages.iter_mut().map(|stage| &mut stage.0).collect::<Vec<_>>(),
            options,
        );
    }

    finished(Phase::Link);
    let mut modules = Vec::new();
    if options.client != Client::None && !session.has_errors() {
        for (program, _, end) in &mut stages {
            match codegen::generate(program, &session, options)
                .and_then(|words| debug::add(words, &session, *end, options))
                .and_then(|words| {
                    validate::check(&words, program, &session, options).map(|()| words)
                }) {
                Ok(words) => modules.push(StageModule { stage: program.stage, words }),
                // What is wrong with the whole module is reported where it ends.
                Err(error) if error.span == Span::NONE => {
                    session.diagnostics.push(Diagnostic { span: *end, ..*error })
                }
                Err(error) => session.diagnostics.push(*error),
            }
        }
    }

    finished(Phase::Generate);
    if session.has_errors() {
        modules.clear();
    }

    let missing = stages.iter().find_map(|stage| stage.1.missing_extension);
    (
        Outcome { modules, reports: session.reports(), files_compiled, lacks_stage, reflection },
        missing,
    )
}

/// The preprocessed text of a unit, unless there was an error.
pub fn preprocess(
    unit: Unit,
    options: &Options,
    includer: &mut dyn Includer,
) -> (Option<String>, Vec<Report>) {
    let mut session = Session::default();
    let file = run_preprocessor(&mut session, unit, options, includer);
    ((!session.has_errors()).then(|| session.preprocessed_text(&file)), session.reports())
}

fn run_preprocessor(
    session: &mut Session,
    unit: Unit,
    options: &Options,
    includer: &mut dyn Includer,
) -> Preprocessed {
    let has_extension = |name: &str, version: Version| {
        Extension::find(name).is_some_and(|it| {
            version.number >= it.row().gate.get().from[usize::from(version.is_es())]
        })
    };

    let options = PreprocessorOptions {
        stage: unit.stage,
        default_stage: unit.default_stage,
        client: options.client,
        default_version: options.default_version,
        forced_version: options.forced_version,
        defines: &options.defines,
        preamble: &options.preamble,
        always_include: options.always_include,
        relaxed_errors: options.relaxed_errors,
        has_extension: &has_extension,
    };
    session.preprocess(unit.source, &options, includer)
}
