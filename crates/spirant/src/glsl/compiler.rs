use std::path::Path;

use super::macro_body::macro_body;
use super::{
    Client, DebugInfo, Define, Diagnostics, Includer, NoIncludes, Options, Outcome, Report,
    Severity, Source, Stage, Unit, name_from_path,
};
use crate::opt;
use crate::spirv::{self, TargetEnv};

/// What the optimizer aims for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimization {
    /// The optimizer does not run.
    #[default]
    None,
    /// `-O`
    Performance,
    /// `-Os`
    Size,
}

/// Which names the module keeps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Names {
    /// All, unless the module is optimized without debug information. This is what glslc does.
    #[default]
    UnlessOptimized,
    /// All, as glslang keeps them.
    All,
    /// Those that reflection needs: of interface variables, blocks, members and specialization
    /// constants.
    Interface,
    /// None, as with `-g0`.
    None,
}

/// What becomes of warnings.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Warnings {
    /// They are reported.
    #[default]
    Report,
    /// They are dropped, as with `-w`.
    Ignore,
    /// They are errors, as with `-Werror`.
    Deny,
}

/// A compiled shader.
#[derive(Clone, Debug)]
pub struct Shader {
    /// The stage that the name or the source gave.
    pub stage: Stage,
    /// The SPIR-V module.
    pub words: Vec<u32>,
    /// Holds no errors.
    pub warnings: Diagnostics,
}

impl Shader {
    /// The module as the bytes of a `.spv` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        spirv::bytes_from_words(&self.words)
    }
}

/// The settings of a compilation. It holds no other state, so it is free to make and any number of
/// threads may share it.
#[derive(Clone, Debug)]
pub struct Compiler {
    /// All that the front end can be told. The methods set the common ones.
    pub options: Options,
    /// The environment that the module is for. Set it with [`Self::target`].
    pub target: TargetEnv,
    /// What the optimizer aims for.
    pub optimization: Optimization,
    /// Which names the module keeps.
    pub names: Names,
    /// Whether the optimizer keeps resources that nothing uses.
    pub preserve_bindings: bool,
    /// What becomes of warnings.
    pub warnings: Warnings,
}

/// The limits in which glslc and libshaderc differ from glslang. Shaders see them as `gl_Max…`
/// constants.
const SHADERC_LIMITS: &str = "MaxLights 8 MaxTextureUnits 2 MaxTextureCoords 8 MaxVertexAttribs 16 MaxVaryingFloats 60 \
    MaxVertexTextureImageUnits 16 MaxTextureImageUnits 16 MaxFragmentUniformComponents 1024 MaxDrawBuffers 8 \
    MaxVertexUniformVectors 256 MaxVaryingVectors 15 MaxFragmentUniformVectors 256 MaxComputeUniformComponents 512 \
    MaxGeometryUniformComponents 512 MaxGeometryVaryingComponents 60 MaxFragmentAtomicCounterBuffers 0 \
    MaxAtomicCounterBufferSize 32";

impl Default for Compiler {
    fn default() -> Self {
        Self {
            options: Options::default(),
            target: TargetEnv {
                client: spirv::Client::Vulkan(1, 0),
                version: spirv::Version::V1_0,
            },
            optimization: Optimization::None,
            names: Names::UnlessOptimized,
            preserve_bindings: false,
            warnings: Warnings::Report,
        }
    }
}

impl Compiler {
    /// A compiler for Vulkan 1.0 that does not optimize.
    pub fn new() -> Self {
        Self::default()
    }

    /// Like [`new`](Self::new), with the resource limits of glslc in place of those of glslang.
    pub fn with_shaderc_limits() -> Self {
        let mut compiler = Self::new();
        let mut words = SHADERC_LIMITS.split(' ');
        compiler.options.limits.extend(std::iter::from_fn(|| {
            Some((words.next()?.into(), words.next()?.parse().ok()?))
        }));
        compiler
    }

    /// Compiles for this API and version of SPIR-V. Any client but OpenGL gets the rules of Vulkan.
    #[must_use]
    pub fn target(mut self, target: TargetEnv) -> Self {
        self.set_target(target);
        self
    }

    /// Like [`target`](Self::target), in place.
    pub fn set_target(&mut self, target: TargetEnv) {
        self.options.client = if target.is_opengl() { Client::OpenGl } else { Client::Vulkan };
        self.options.spirv_version = target.version;
        if let spirv::Client::Vulkan(major, minor) = target.client {
            self.options.vulkan_version = (major, minor);
        }
        self.target = target;
    }

    /// Defines a macro, as `-Dname=value` does. An `f32` or `f64` gives a floating-point constant,
    /// such as `1.0`.
    #[must_use]
    pub fn define(mut self, name: impl Into<String>, value: impl ToString) -> Self {
        self.options.defines.push(Define { name: name.into(), value: Some(macro_body(value)) });
        self
    }

    /// Runs the optimizer on each module.
    #[must_use]
    pub fn optimize(mut self, optimization: Optimization) -> Self {
        self.optimization = optimization;
        self
    }

    /// Says more about the source in the module, for debuggers and profilers.
    #[must_use]
    pub fn debug_info(mut self, level: DebugInfo) -> Self {
        self.options.debug_info = level;
        self
    }

    /// Leaves the modules unvalidated, as `--skip-validation` does.
    #[must_use]
    pub fn skip_validation(mut self) -> Self {
        self.options.validate = false;
        self
    }

    /// Makes warnings errors, unless they are ignored.
    pub fn deny_warnings(&mut self) {
        if self.warnings != Warnings::Ignore {
            self.warnings = Warnings::Deny;
        }
    }

    /// Changes one resource limit, named as in [`default_limits`](super::default_limits).
    pub fn set_limit(&mut self, name: &str, value: i32) {
        self.options.limits.retain(|limit| limit.0 != name);
        self.options.limits.push((name.into(), value));
    }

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
        self.compile_unit(unit(source, stage), includer)
    }

    /// Compiles a shader whose stage the caller has worked out.
    pub fn compile_unit(
        &self,
        unit: Unit,
        includer: &mut dyn Includer,
    ) -> Result<Shader, Diagnostics> {
        let Outcome { mut modules, reports, .. } = self.compile_program(vec![unit], includer);
        let mut diagnostics = Diagnostics { reports };
        let Some(module) = modules.pop() else {
            if diagnostics.count(Severity::Error) == 0 {
                diagnostics
                    .reports
                    .push(Report::error("the options ask only for a check, so there is no module"));
            }
            return Err(diagnostics);
        };
        Ok(Shader { stage: module.stage, words: module.words, warnings: diagnostics })
    }

    /// Compiles several files as one program: those of a stage are linked into one module.
    pub fn compile_program(&self, units: Vec<Unit>, includer: &mut dyn Includer) -> Outcome {
        let mut outcome = spirant_glsl::compile(units, &self.options, includer);
        self.apply_warnings(&mut outcome.reports);
        if let Some(options) = self.optimizer_options() {
            for module in &mut outcome.modules {
                match self.run_optimizer(&module.words, &options) {
                    Ok(words) => module.words = words,
                    Err(message) => outcome.reports.push(Report::error(message)),
                }
            }
        }
        if outcome.has_errors() {
            outcome.modules.clear();
        }
        outcome
    }

    /// The text of a shader after preprocessing, and any warnings.
    pub fn preprocess(
        &self,
        source: Source,
        stage: Option<Stage>,
        includer: &mut dyn Includer,
    ) -> Result<(String, Diagnostics), Diagnostics> {
        self.preprocess_unit(unit(source, stage), includer)
    }

    /// Preprocesses a shader whose stage the caller has worked out.
    pub fn preprocess_unit(
        &self,
        unit: Unit,
        includer: &mut dyn Includer,
    ) -> Result<(String, Diagnostics), Diagnostics> {
        let (text, mut reports) = spirant_glsl::preprocess(unit, &self.options, includer);
        self.apply_warnings(&mut reports);
        let diagnostics = Diagnostics { reports };
        match text {
            Some(text) if diagnostics.count(Severity::Error) == 0 => Ok((text, diagnostics)),
            _ => Err(diagnostics),
        }
    }

    fn run_optimizer(&self, words: &[u32], options: &opt::Options) -> Result<Vec<u32>, String> {
        let words = opt::optimize(words, options)
            .map_err(|error| format!("cannot optimize the module: {error}"))?;
        match spirant_glsl::validate(&words, &self.options) {
            Ok(()) => Ok(words),
            Err(error) => Err(format!(
                "internal error: the optimizer generated invalid SPIR-V: {}",
                error.message
            )),
        }
    }

    /// `None` if the module stays as it is.
    fn optimizer_options(&self) -> Option<opt::Options> {
        let level = match self.optimization {
            Optimization::None => None,
            Optimization::Performance => Some(opt::Level::Performance),
            Optimization::Size => Some(opt::Level::Size),
        };
        let keep = match self.names {
            Names::UnlessOptimized
                if level.is_some() && self.options.debug_info == DebugInfo::None =>
            {
                opt::DebugInfo::None
            }
            Names::UnlessOptimized | Names::All => opt::DebugInfo::All,
            Names::Interface => opt::DebugInfo::InterfaceNames,
            Names::None => opt::DebugInfo::None,
        };
        (level.is_some() || keep != opt::DebugInfo::All).then(|| opt::Options {
            passes: [opt::Pass::StripDebug(keep)]
                .into_iter()
                .chain(level.map(opt::Pass::Optimize))
                .collect(),
            preserve: opt::Preserve { bindings: self.preserve_bindings, ..Default::default() },
            // `run_optimizer` validates for the compiler's target.
            validation: None,
            ..Default::default()
        })
    }

    fn apply_warnings(&self, reports: &mut Vec<Report>) {
        match self.warnings {
            Warnings::Report => {}
            Warnings::Ignore => reports.retain(|report| report.severity == Severity::Error),
            Warnings::Deny => {
                for report in reports.iter_mut() {
                    report.severity = Severity::Error;
                }
            }
        }
    }
}

fn unit(source: Source, stage: Option<Stage>) -> Unit {
    Unit { default_stage: Stage::from_file_name(&source.name), source, stage }
}
