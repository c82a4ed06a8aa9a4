//! The calls that compile: the front end, then the policy on warnings, then the optimizer.

use spirant_glsl::{Analysis, Detail};
use std::path::Path;

use spirant_glsl::{DebugInfo, Outcome, Unit};
use spirant_syntax::{Code, Includer, NoIncludes, Report, Severity, Source, Stage};

use super::diagnostics::Diagnostics;
use super::paths::name_from_path;
use super::settings::{Compiler, Names, Optimization};
use super::shader::Shader;
use crate::opt;

/// # Compiling
///
/// A call that fails gives all the errors that it found, with the warnings among them.
impl Compiler {
    /// Compiles a shader that includes nothing. `#pragma shader_stage` or else a name such as
    /// `a.frag` gives the stage.
    pub fn compile(&self, name: &str, text: &str) -> Result<Shader, Diagnostics> {
        self.compile_with(Source::from_bytes(name, text.as_bytes()), None, &mut NoIncludes)
    }

    /// Reads a file and compiles it. `includer` decides what an `#include` may reach.
    pub fn compile_file(
        &self,
        path: impl AsRef<Path>,
        includer: &mut dyn Includer,
    ) -> Result<Shader, Diagnostics> {
        let path = path.as_ref();
        let unreadable = |error| Report::error(format!("cannot read {}: {error}", path.display()));
        let bytes = std::fs::read(path).map_err(unreadable)?;
        self.compile_with(Source::from_bytes(name_from_path(path), &bytes), None, includer)
    }

    /// Compiles a shader as the given stage, or else as that of its `#pragma shader_stage` or its
    /// name.
    pub fn compile_with(
        &self,
        source: Source,
        stage: Option<Stage>,
        includer: &mut dyn Includer,
    ) -> Result<Shader, Diagnostics> {
        self.compile_unit(Unit::new(source).stage(stage), includer)
    }

    /// Like [`compile_with`](Self::compile_with), with all that a [`Unit`] can say of a file.
    pub fn compile_unit(
        &self,
        unit: Unit,
        includer: &mut dyn Includer,
    ) -> Result<Shader, Diagnostics> {
        only_shader(self.compile_program(vec![unit], includer))
    }

    /// [`compile_unit`](Self::compile_unit) without [`finish`](Self::finish), for the npm package,
    /// which loads the optimizer apart.
    #[doc(hidden)]
    pub fn compile_unfinished(
        &self,
        unit: Unit,
        includer: &mut dyn Includer,
    ) -> Result<Shader, Diagnostics> {
        only_shader(self.run_front_end(vec![unit], includer))
    }

    /// Compiles several files as one program: those of a stage are linked into one module.
    ///
    /// ```
    /// use spirant::glsl::{NoIncludes, Unit};
    /// use spirant::{Compiler, Source};
    ///
    /// let main = Source::new("a.vert", "#version 450\nvoid place(); void main() { place(); }");
    /// let part = Source::new("b.vert", "#version 450\nvoid place() { gl_Position = vec4(0); }");
    /// let units = vec![Unit::new(main), Unit::new(part)];
    /// let outcome = Compiler::new().compile_program(units, &mut NoIncludes);
    /// assert!(!outcome.has_errors());
    /// assert_eq!(outcome.modules.len(), 1);
    /// ```
    pub fn compile_program(&self, units: Vec<Unit>, includer: &mut dyn Includer) -> Outcome {
        let mut outcome = self.run_front_end(units, includer);
        for module in &mut outcome.modules {
            if let Err(error) = self.finish(&mut module.words) {
                outcome.reports.push(*error);
            }
        }

        // A denied warning or the optimizer may have added the first error.
        if outcome.has_errors() {
            outcome.modules.clear();
        }
        outcome
    }

    fn run_front_end(&self, units: Vec<Unit>, includer: &mut dyn Includer) -> Outcome {
        let mut outcome = spirant_glsl::compile(units, &self.options, includer);
        self.apply_warning_policy(&mut outcome.reports);
        outcome
    }

    /// Checks and links files as [`compile_program`](Self::compile_program) does, and generates
    /// nothing. With [`Detail::Tables`] it also says what each name stands for, even among errors.
    ///
    /// ```
    /// use spirant::glsl::{Detail, FileId, NoIncludes, Unit};
    /// use spirant::{Compiler, Source};
    ///
    /// let text = "#version 450\nvec3 tint;\nvoid main() { tint = missing; }";
    /// let units = vec![Unit::new(Source::new("a.frag", text))];
    /// let analysis = Compiler::new().analyze(units, &mut NoIncludes, Detail::Tables);
    /// assert_eq!(analysis.reports[0].code.name(), "undeclared-name");
    ///
    /// let tables = analysis.tables.unwrap();
    /// let tint = tables.definition_at(FileId(0), text.rfind("tint").unwrap()).unwrap();
    /// assert_eq!(tint.ty.as_deref(), Some("vec3"));
    /// assert_eq!(tint.location.as_ref().unwrap().bytes, 18..22);
    /// ```
    pub fn analyze(
        &self,
        units: Vec<Unit>,
        includer: &mut dyn Includer,
        detail: Detail,
    ) -> Analysis {
        let mut analysis = spirant_glsl::analyze(units, &self.options, includer, detail);
        self.apply_warning_policy(&mut analysis.reports);
        analysis
    }

    /// The text of a shader after preprocessing, and any warnings.
    pub fn preprocess(
        &self,
        source: Source,
        stage: Option<Stage>,
        includer: &mut dyn Includer,
    ) -> Result<(String, Diagnostics), Diagnostics> {
        self.preprocess_unit(Unit::new(source).stage(stage), includer)
    }

    /// Like [`preprocess`](Self::preprocess), with all that a [`Unit`] can say of a file.
    pub fn preprocess_unit(
        &self,
        unit: Unit,
        includer: &mut dyn Includer,
    ) -> Result<(String, Diagnostics), Diagnostics> {
        let (text, reports) = spirant_glsl::preprocess(unit, &self.options, includer);
        self.judge(text, reports)
    }

    /// The result of a step with its warnings, unless the reports hold an error under the policy on
    /// warnings.
    pub(super) fn judge<T>(
        &self,
        result: Option<T>,
        mut reports: Vec<Report>,
    ) -> Result<(T, Diagnostics), Diagnostics> {
        self.apply_warning_policy(&mut reports);
        let diagnostics = Diagnostics::from(reports);
        match result {
            Some(result) if !diagnostics.has_errors() => Ok((result, diagnostics)),
            _ => Err(diagnostics),
        }
    }

    /// Whether [`finish`](Self::finish) has anything to do.
    #[doc(hidden)]
    pub fn needs_finishing(&self) -> bool {
        self.optimizer_options().is_some()
    }

    /// Runs the optimizer on a module that has just been generated, if the settings ask for that.
    #[doc(hidden)]
    pub fn finish(&self, words: &mut Vec<u32>) -> Result<(), Box<Report>> {
        let Some(options) = self.optimizer_options() else { return Ok(()) };
        let fault = |message| {
            let mut report = Report::error(message);
            report.code = Code::InvalidModule;
            Box::new(report)
        };

        *words = opt::optimize(words, &options).map_err(|error| match error {
            opt::OptimizeError::Conversion(reason) => fault(reason),
            other => fault(format!("cannot optimize the module: {other}")),
        })?;
        spirant_glsl::validate(words, &self.options).map_err(|error| {
            let message = error.message;
            fault(format!("internal error: the optimizer generated invalid SPIR-V: {message}"))
        })
    }

    /// The passes that the settings ask for, or `None` if the module stays as it was generated.
    fn optimizer_options(&self) -> Option<opt::OptimizeOptions> {
        let level = match self.optimization {
            Optimization::None => None,
            Optimization::Performance => Some(opt::Level::Performance),
            Optimization::Size => Some(opt::Level::Size),
        };
        let has_debug_info = self.options.debug_info != DebugInfo::None;
        let keep = match self.names {
            Names::UnlessOptimized if level.is_some() && !has_debug_info => opt::KeepDebug::None,
            Names::UnlessOptimized | Names::All => opt::KeepDebug::All,
            Names::Interface => opt::KeepDebug::InterfaceNames,
            Names::None => opt::KeepDebug::None,
        };
        let is_webgpu = self.options.is_webgpu;
        if level.is_none() && keep == opt::KeepDebug::All && !is_webgpu {
            return None;
        }

        let lowers = is_webgpu && !self.is_for_reflection;
        let step = |step| opt::Pass::Convert(opt::Conversion::WebGpu(step));
        let mut passes = vec![opt::Pass::StripDebug(keep)];
        passes.extend(is_webgpu.then(|| step(opt::WebGpuStep::Resources)));
        passes.extend(lowers.then(|| step(opt::WebGpuStep::Structure)));
        passes.extend(level.map(opt::Pass::Optimize));
        passes.extend(lowers.then(|| step(opt::WebGpuStep::Code)));

        // `finish` validates for the compiler's target.
        Some(
            opt::OptimizeOptions::default()
                .passes(passes)
                .preserve(opt::Preserve::default().bindings(self.preserves_bindings))
                .validation(None),
        )
    }

    /// Drops the warnings or makes errors of them, if the settings say so.
    fn apply_warning_policy(&self, reports: &mut Vec<Report>) {
        if self.ignores_warnings {
            reports.retain(|report| report.severity == Severity::Error);
        } else if self.denies_warnings {
            for report in reports {
                report.severity = Severity::Error;
            }
        }
    }
}

/// The result of compiling one file.
fn only_shader(mut outcome: Outcome) -> Result<Shader, Diagnostics> {
    if outcome.modules.is_empty() && !outcome.has_errors() {
        let message = "the options ask only for a check, so there is no module";
        outcome.reports.push(Report::error(message));
    }

    let diagnostics = Diagnostics::from(outcome.reports);
    match outcome.modules.pop() {
        Some(module) if !diagnostics.has_errors() => {
            Ok(Shader { stage: module.stage, words: module.words, warnings: diagnostics })
        }
        _ => Err(diagnostics),
    }
}
