//! GLSL from a syntax tree to SPIR-V: the checker, the linker and the code generator.
//!
//! All files of a stage are checked into one program. That is linked, and the code generator writes
//! its module.

#![deny(missing_docs)]

mod analysis;
mod builtins;
mod check;
mod codegen;
mod debug;
mod gather;
mod ir;
mod limits;
mod link;
mod lints;
mod options;
mod reflection;
mod resource_limits;
mod resources;
mod sort;
mod steps;
mod table;
mod unique;
mod validate;
mod webgpu;

use std::borrow::Cow;

pub use analysis::{
    Analysis, Candidate, Definition, DefinitionKind, Description, Detail, MemberPlace, Occurrence,
    Overload, SourceTables,
};
#[cfg(feature = "samples")]
pub use builtins::samples;
pub use options::{DebugInfo, DebugNotes, Options, Outcome, StageModule, Unit};
pub use reflection::{ActiveResource, ActiveResources, ReflectionOptions, ResourceList};
pub use resource_limits::{ResourceLimits, UnknownLimit};
pub use resources::{Backing, BindingShift, Placement, RelaxedRules, ResourceKind};
use spirant_syntax::{
    Client, Code, Diagnostic, GlslVersion, Includer, Preprocessed, PreprocessorOptions, Report,
    Session,
};
pub use steps::{CheckedUnit, LinkedProgram, check, link_units};
pub use validate::validate;

use crate::analysis::{Linker, StageProgram};
use crate::builtins::Extension;
use crate::codegen::{Generated, Misfit};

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

/// Checks the units and links those of each stage, and generates nothing.
pub fn analyze(
    units: Vec<Unit>,
    options: &Options,
    includer: &mut dyn Includer,
    detail: Detail,
) -> Analysis {
    Analysis::new(units, &mut Cow::Borrowed(options), includer, detail, &mut |_| {})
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
    let mut options = Cow::Borrowed(options);
    let mut analysis = Analysis::new(units, &mut options, includer, Detail::Reports, finished);
    let mut reflection = None;
    if let Some(shown) = options.reflection.filter(|_| options.links() && !analysis.has_errors()) {
        let parts = std::slice::from_mut(&mut analysis);
        let resources = Linker { parts, options_of: &|_| &options }.reflect(shown);
        reflection = resources.as_ref().map(ActiveResources::to_string);
        analysis.reports = analysis.session.reports();
    }
    let Analysis { mut session, mut reports, stages, files_compiled, lacks_stage, .. } = analysis;

    let mut modules = Vec::new();
    if options.client != Client::None && !session.has_errors() {
        let earlier = session.diagnostics.len();
        for stage in &stages {
            let words = generate(stage, &mut session, &options);
            modules.extend(words.map(|words| StageModule { stage: stage.program.stage, words }));
        }
        if session.diagnostics.len() > earlier {
            reports = session.reports();
        }
    }
    finished(Phase::Generate);

    if session.has_errors() {
        modules.clear();
    }
    Outcome { modules, reports, files_compiled, lacks_stage, reflection }
}

/// The module of a stage. What is wrong with it goes to the session.
fn generate(stage: &StageProgram, session: &mut Session, options: &Options) -> Option<Vec<u32>> {
    let module = module_of(stage, session, options);
    let words = module.map_err(|error| session.diagnostics.push(*error)).ok()?;
    if options.is_webgpu {
        let found = webgpu::check(&words, stage, session, options);
        session.diagnostics.extend(found);
    }
    Some(words)
}

/// Generates a module, adds its debug information, and validates it.
fn module_of(
    stage: &StageProgram,
    session: &Session,
    options: &Options,
) -> Result<Vec<u32>, Box<Diagnostic>> {
    let Generated { mut words, marks } = codegen::generate(&stage.program, &session.names, options)
        .map_err(|misfit| match misfit {
            Misfit::Version { cause, .. } if options.is_webgpu => {
                Diagnostic::error(Code::NotInTarget, stage.end, format!("WebGPU lacks `{cause}`"))
            }
            Misfit::Version { .. } => {
                Diagnostic::error(Code::NotInTarget, stage.end, misfit.to_string())
                    .help("choose a later one with `--target-env`")
            }
            _ => Diagnostic::error(Code::Limit, stage.end, misfit.to_string()),
        })?;

    if options.debug_info != DebugInfo::None {
        words = debug::add(&words, &marks, session, stage.end, options)
            .map_err(|error| Diagnostic::error(Code::Limit, stage.end, error.to_string()))?;
    }
    validate::check(&words, stage, session, options)?;
    Ok(words)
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
    let has_extension = |name: &str, version: GlslVersion| {
        let Some(extension) = Extension::find(name) else { return false };
        let first = extension.row().gate.get().from[usize::from(version.is_es())];
        version.number >= first && extension.exists_for(options.client)
    };

    let options = PreprocessorOptions {
        stage: unit.stage,
        default_stage: unit.default_stage,
        client: if options.is_for_translation { Client::None } else { options.client },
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
