//! The front end: preprocessing, parsing, checking and linking. All errors of the language come
//! from here.

mod candidates;
mod collect;
mod describe;
mod linking;
mod overloads;
mod tables;

use std::borrow::Cow;

pub use candidates::Candidate;
pub use describe::{Description, MemberPlace};
pub(crate) use linking::Linker;
pub use overloads::Overload;
pub(crate) use overloads::built_in_overloads;
use rustc_hash::FxHashMap;
use spirant_syntax::{
    Code, Diagnostic, Includer, Outline, Preprocessed, Report, Session, Severity, Span, Stage,
};
pub use tables::{Definition, DefinitionKind, Occurrence, SourceTables};

use crate::builtins::Extension;
use crate::check::{self, Linkage};
use crate::ir::{Program, Referent};
use crate::sort::sort_by_number;
use crate::{Options, Phase, Unit, link, lints, run_preprocessor};

/// How much an [`Analysis`] keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Detail {
    /// What a build needs: the errors and warnings.
    #[default]
    Reports,
    /// Also the [`SourceTables`]. A missing include then does not end the work.
    Tables,
}

/// The checked files of one stage.
pub(crate) struct StageProgram {
    pub program: Program,
    linkage: Linkage,
    /// The end of its last file, where what is wrong with the whole stage is reported.
    pub end: Span,
}

/// What the front end knows of some files, whether or not they have errors.
pub struct Analysis {
    /// The errors and warnings, in the order of the source.
    pub reports: Vec<Report>,
    /// What each name and expression is, if [`Detail::Tables`] was asked for.
    pub tables: Option<SourceTables>,

    pub(crate) session: Session,
    /// What the definitions of the tables are, and in which of the stages.
    referents: FxHashMap<usize, (usize, Referent)>,
    /// In the order of the pipeline.
    pub(crate) stages: Vec<StageProgram>,
    pub(crate) files_compiled: bool,
    pub(crate) lacks_stage: bool,
}

impl std::fmt::Debug for Analysis {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Analysis").field("reports", &self.reports).finish_non_exhaustive()
    }
}

impl Analysis {
    /// Whether any report is an error.
    pub fn has_errors(&self) -> bool {
        self.reports.iter().any(|report| report.severity == Severity::Error)
    }

    /// Under relaxed errors, this adds the extensions that the files use to the options' preamble.
    pub(crate) fn new(
        units: Vec<Unit>,
        options: &mut Cow<'_, Options>,
        includer: &mut dyn Includer,
        detail: Detail,
        finished: &mut dyn FnMut(Phase),
    ) -> Self {
        let mut analysis = Self::checked(units, options, includer, detail, finished);

        // The tables come before linking, which changes declarations as the options ask.
        if let Some(outline) = analysis.session.outline.take() {
            let (tables, referents) = collect::tables(&analysis.session, outline, &analysis.stages);
            analysis.tables = Some(tables);
            analysis.referents = referents;
        }
        analysis.link(options);
        if !options.lints.is_empty() {
            analysis.lint(options);
        }
        analysis.reports = analysis.session.reports();
        finished(Phase::Link);
        analysis
    }

    /// The files before they are linked.
    pub(crate) fn checked(
        units: Vec<Unit>,
        options: &mut Cow<'_, Options>,
        includer: &mut dyn Includer,
        detail: Detail,
        finished: &mut dyn FnMut(Phase),
    ) -> Self {
        let mut attempt =
            |units, options: &Options| Self::attempt(units, options, includer, detail, finished);
        if units.len() == 1 && !options.relaxed_errors {
            return attempt(units, options);
        }

        let mut analysis = attempt(units.clone(), options);
        let mut assumed = Vec::new();
        while options.relaxed_errors
            && let Some(extension) = analysis.missing_extension()
            && !assumed.contains(&extension)
        {
            options.to_mut().preamble += &format!("\n#extension {} : warn\n", extension.name());
            assumed.push(extension);
            analysis = attempt(units.clone(), options);
        }

        // Files that are each right may still contradict one another, which is an error of linking.
        if !analysis.files_compiled && units.len() > 1 {
            analysis.files_compiled =
                units.into_iter().all(|unit| attempt(vec![unit], options).files_compiled);
        }
        analysis
    }

    /// The first extension that was needed and not enabled.
    fn missing_extension(&self) -> Option<Extension> {
        self.stages.iter().find_map(|stage| stage.linkage.missing_extension)
    }

    fn attempt(
        units: Vec<Unit>,
        options: &Options,
        includer: &mut dyn Includer,
        detail: Detail,
        finished: &mut dyn FnMut(Phase),
    ) -> Self {
        let mut analysis = Self::empty(detail);
        for unit in units {
            analysis.add_unit(unit, options, includer, finished);
        }
        sort_by_number(&mut analysis.stages, |stage| stage.program.stage as u64);
        analysis.files_compiled = !analysis.session.has_errors();
        analysis
    }

    pub(crate) fn empty(detail: Detail) -> Self {
        let outline = (detail == Detail::Tables).then(Outline::default);
        Self {
            session: Session { outline, ..Session::default() },
            stages: Vec::new(),
            files_compiled: false,
            lacks_stage: false,
            reports: Vec::new(),
            tables: None,
            referents: FxHashMap::default(),
        }
    }

    pub(crate) fn stage(&self, stage: Stage) -> Option<&StageProgram> {
        self.stages.iter().find(|known| known.program.stage == stage)
    }

    pub(crate) fn add_unit(
        &mut self,
        unit: Unit,
        options: &Options,
        includer: &mut dyn Includer,
        finished: &mut dyn FnMut(Phase),
    ) {
        let file = &run_preprocessor(&mut self.session, unit, options, includer);
        finished(Phase::Preprocess);

        let Some(stage) = file.stage else { return self.report_unknown_stage(file) };
        let Some(declarations) = self.session.parse(file) else { return };
        finished(Phase::Parse);

        let (index, mut program, mut linkage) = self.take_stage(stage, file, options);
        if program.version.is_es() != file.version.is_es() {
            let message = "GLSL and ESSL files cannot be linked";
            self.session.diagnostics.push(Diagnostic::error(
                Code::LinkMismatch,
                file.version_span,
                message,
            ));
        }
        program.version.number = program.version.number.max(file.version.number);

        let program = check::check_file(
            &mut self.session,
            file,
            declarations,
            options,
            program,
            &mut linkage,
        );
        self.stages.insert(index, StageProgram { program, linkage, end: file.tokens.last_token() });
        finished(Phase::Check);
    }

    fn report_unknown_stage(&mut self, file: &Preprocessed) {
        // An earlier error may have kept a `#pragma shader_stage` from being read.
        if self.session.has_errors() {
            return;
        }
        self.lacks_stage = true;
        let message = "the stage is not known: name it by the file's extension, a flag or \
                       `#pragma shader_stage`";
        self.session.diagnostics.push(Diagnostic::error(
            Code::UnknownStage,
            file.version_span,
            message,
        ));
    }

    /// The program that a file goes into, after its position among the stages. Files that are not
    /// linked each have their own.
    fn take_stage(
        &mut self,
        stage: Stage,
        file: &Preprocessed,
        options: &Options,
    ) -> (usize, Program, Linkage) {
        if options.links()
            && let Some(index) = self.stages.iter().position(|known| known.program.stage == stage)
        {
            let StageProgram { program, linkage, .. } = self.stages.remove(index);
            return (index, program, linkage);
        }

        let mut program = Program::new(stage, file.version);
        program.notes = self.session.outline.is_some().then(Box::default);
        (self.stages.len(), program, Linkage::default())
    }

    fn lint(&mut self, options: &Options) {
        if !self.session.has_errors() {
            for stage in &self.stages {
                lints::run(&mut self.session, &stage.program, options);
            }
        }
        lints::drop_allowed(&mut self.session, options);
    }

    fn link(&mut self, options: &Options) {
        if options.links() {
            return Linker { parts: std::slice::from_mut(self), options_of: &|_| options }.link();
        }
        for stage in &mut self.stages {
            link::check_feedback(&mut self.session, &mut stage.program, options, stage.end);
        }
    }
}
