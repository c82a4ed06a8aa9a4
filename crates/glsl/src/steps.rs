//! A compilation in steps, for callers that check each file as they get it and link later.
//!
//! A step carries on from the one before. If the options have changed since, or files must share
//! their declarations, it starts again from the sources as they were first read.

use std::borrow::Cow;
use std::sync::Arc;

use spirant_syntax::{Client, Includer, Recording, Report, Severity, Stage};

use crate::analysis::Linker;
use crate::{ActiveResources, Analysis, Detail, Options, ReflectionOptions, Unit, generate};

/// A file that has been checked by itself, without errors.
pub struct CheckedUnit {
    stage: Stage,
    recording: Recording,
    options: Arc<Options>,
    /// The same, with any extensions that relaxed errors have assumed.
    amended_options: Arc<Options>,
    /// `None` once it has been handed over.
    analysis: Option<Box<Analysis>>,
}

impl std::fmt::Debug for CheckedUnit {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("CheckedUnit").field("stage", &self.stage).finish_non_exhaustive()
    }
}

/// Checks one file. There is no result if any report is an error.
pub fn check(
    unit: Unit,
    options: &Options,
    includer: &mut dyn Includer,
) -> (Option<CheckedUnit>, Vec<Report>) {
    let mut amended = Cow::Borrowed(options);
    let mut analysis =
        Analysis::checked(vec![unit], &mut amended, includer, Detail::Reports, &mut |_| {});
    let reports = analysis.session.reports();
    let Some(stage) = analysis.stages.first().filter(|_| analysis.files_compiled) else {
        return (None, reports);
    };

    analysis.session.diagnostics.clear();
    let options = Arc::new(options.clone());
    let checked = CheckedUnit {
        stage: stage.program.stage,
        recording: Recording::of(&analysis.session),
        amended_options: match amended {
            Cow::Owned(amended) => Arc::new(amended),
            Cow::Borrowed(_) => options.clone(),
        },
        options,
        analysis: Some(Box::new(analysis)),
    };
    (Some(checked), reports)
}

impl CheckedUnit {
    /// The stage that it was checked as.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// A copy for one program. The first copy carries on from the check, and each later one
    /// repeats it.
    #[must_use]
    pub fn hand_over(&mut self) -> Self {
        Self {
            stage: self.stage,
            recording: self.recording.clone(),
            options: self.options.clone(),
            amended_options: self.amended_options.clone(),
            analysis: self.analysis.take(),
        }
    }

    /// Checks the file again, unless these are the options that it has been checked with.
    fn under(self, options: &Options) -> Result<Self, Vec<Report>> {
        if *self.options == *options {
            return Ok(self);
        }
        let (source, mut includer) = self.recording.replay();
        let unit = Unit::new(source).stage(self.stage);
        let (checked, reports) = check(unit, options, &mut includer);
        checked.ok_or(reports)
    }
}

/// Checks the files again, into one session.
fn check_together(units: &[CheckedUnit]) -> Analysis {
    let mut analysis = Analysis::empty(Detail::Reports);
    for unit in units {
        let (source, mut includer) = unit.recording.replay();
        let file = Unit::new(source).stage(unit.stage);
        analysis.add_unit(file, &unit.amended_options, &mut includer, &mut |_| {});
    }
    // Each file has given its warnings already.
    analysis.session.diagnostics.retain(|diagnostic| diagnostic.severity == Severity::Error);
    analysis
}

/// Files that have been linked without errors.
pub struct LinkedProgram {
    parts: Vec<Analysis>,
    /// The options of the first file of each stage.
    options: Vec<(Stage, Arc<Options>)>,
}

impl std::fmt::Debug for LinkedProgram {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("LinkedProgram").finish_non_exhaustive()
    }
}

/// Links files, each under its own options. There is no result if any report is an error.
pub fn link_units(files: Vec<(CheckedUnit, &Options)>) -> (Option<LinkedProgram>, Vec<Report>) {
    let mut units = Vec::new();
    for (unit, options) in files {
        match unit.under(options) {
            Ok(unit) => units.push(unit),
            Err(reports) => return (None, reports),
        }
    }
    units.sort_by_key(|unit| unit.stage);

    let mut options: Vec<_> =
        units.iter().map(|unit| (unit.stage, unit.amended_options.clone())).collect();
    options.dedup_by_key(|(stage, _)| *stage);

    // The files of one stage share globals, and relaxed rules make one block for all stages.
    let share_declarations = options.len() < units.len()
        || units.len() > 1 && units.iter().any(|unit| unit.options.is_relaxed());
    let parts = if share_declarations || units.iter().any(|unit| unit.analysis.is_none()) {
        vec![check_together(&units)]
    } else {
        units.into_iter().filter_map(|unit| Some(*unit.analysis?)).collect()
    };

    let mut program = LinkedProgram { parts, options };
    let (has_errors, reports) = program.with_linker(|linker| {
        linker.link();
        linker.has_errors()
    });
    ((!has_errors).then_some(program), reports)
}

fn options_of(options: &[(Stage, Arc<Options>)], stage: Stage) -> &Options {
    let own = options.iter().find(|(own, _)| *own == stage);
    &own.unwrap_or(&options[0]).1
}

impl LinkedProgram {
    /// Runs a step, and takes what it has reported.
    fn with_linker<T>(&mut self, step: impl FnOnce(&mut Linker<'_>) -> T) -> (T, Vec<Report>) {
        let options_of = |stage| options_of(&self.options, stage);
        let result = step(&mut Linker { parts: &mut self.parts, options_of: &options_of });
        (result, self.parts.iter_mut().flat_map(take_reports).collect())
    }

    /// What OpenGL's queries would say of the program.
    ///
    /// # Errors
    ///
    /// There are too many variables to list.
    pub fn reflect(&mut self, shown: ReflectionOptions) -> Result<ActiveResources, Vec<Report>> {
        let (resources, reports) = self.with_linker(|linker| linker.reflect(shown));
        resources.ok_or(reports)
    }

    /// The module of a stage.
    ///
    /// # Errors
    ///
    /// The program has no such stage or no target, or the module does not fit the target.
    pub fn generate(&mut self, stage: Stage) -> Result<Vec<u32>, Vec<Report>> {
        for part in &mut self.parts {
            let Analysis { session, stages, .. } = part;
            let Some(own) = stages.iter().find(|own| own.program.stage == stage) else { continue };
            let options = options_of(&self.options, stage);
            if options.client == Client::None {
                return Err(vec![Report::error("there is no target, so there is no module")]);
            }
            let words = generate(own, session, options);
            let words = words.filter(|_| !session.has_errors());
            let reports = take_reports(part);
            return words.ok_or(reports);
        }
        Err(vec![Report::error(format!("the program has no {stage} stage"))])
    }
}

fn take_reports(part: &mut Analysis) -> Vec<Report> {
    let reports = part.session.reports();
    part.session.diagnostics.clear();
    reports
}
