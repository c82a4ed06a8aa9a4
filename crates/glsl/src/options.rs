//! What a caller can choose, and what comes back.

use spirant_spirv::{self as spirv, TargetEnv};
use spirant_syntax::{Client, Code, Define, GlslVersion, Report, Severity, Source, Stage};

use crate::builtins::Limit;
use crate::{Placement, ReflectionOptions, RelaxedRules, ResourceLimits};

/// One source file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unit {
    /// Its name and text.
    pub source: Source,
    /// The stage, unless `#pragma shader_stage` gives it.
    pub stage: Option<Stage>,
    /// The stage if neither `stage` nor the source gives one.
    pub default_stage: Option<Stage>,
}

impl Unit {
    /// A file whose stage comes from its `#pragma shader_stage`, or else from a name such as
    /// `a.frag`.
    pub fn new(source: Source) -> Self {
        Self { stage: None, default_stage: Stage::from_file_name(&source.name), source }
    }

    /// Gives the stage, whatever the file's name is.
    #[must_use]
    pub fn stage(mut self, stage: impl Into<Option<Stage>>) -> Self {
        self.stage = stage.into();
        self
    }

    /// Gives the stage of a file that has no `#pragma shader_stage`, in place of its name.
    #[must_use]
    pub fn default_stage(mut self, stage: impl Into<Option<Stage>>) -> Self {
        self.default_stage = stage.into();
        self
    }
}

/// What a module says about its source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum DebugInfo {
    /// Only names.
    #[default]
    None,
    /// The source and `OpLine`, as with `-g`.
    Lines,
    /// Functions, scopes, variables, types and lines in NonSemantic.Shader.DebugInfo.100, as with
    /// `-gV`.
    Variables,
    /// The same with the source, as with `-gVS`.
    VariablesAndSource,
}

/// What an application wants in the debug information of a shader that it has put together itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugNotes {
    /// The name of the main file.
    pub file_name: Option<String>,
    /// The only source text that the module holds, as that of the main file. It may be empty.
    pub text: Option<String>,
    /// More text for `OpModuleProcessed`.
    pub processes: Vec<String>,
    /// The compiler's name for `DebugEntryPoint`.
    pub compiler: Option<String>,
    /// Its command line.
    pub arguments: Option<String>,
}

/// All that the front end can be told. The default is Vulkan with SPIR-V 1.0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// With [`Client::None`] the sources are only checked. [`set_target`](Self::set_target) sets
    /// it together with the two versions.
    pub client: Client,
    /// The version of the modules.
    pub spirv_version: spirv::Version,
    /// The major and minor version of Vulkan whose rules the modules must meet.
    pub vulkan_version: (u8, u8),
    /// Whether what WebGPU lacks is an error.
    pub is_webgpu: bool,
    /// Whether the modules are for tools that translate them, and for no API. With the client
    /// OpenGL, any version of GLSL then compiles, and needs no locations or bindings.
    pub is_for_translation: bool,
    /// Whether each module is validated, so that an invalid one is an error.
    pub validate: bool,
    /// The version of a file without `#version`.
    pub default_version: GlslVersion,
    /// A version that overrides each file's own.
    pub forced_version: Option<GlslVersion>,
    /// They apply in order.
    pub defines: Vec<Define>,
    /// Text that is read after `#version` and `defines`.
    pub preamble: String,
    /// Whether `#include` works without an extension.
    pub always_include: bool,
    /// Makes warnings of a few errors whose meaning is plain, such as an extension that is used and
    /// not enabled.
    pub relaxed_errors: bool,
    /// The lints that run.
    pub lints: Vec<Code>,
    /// Whether the files are one program, which is checked as a whole. Generating code implies it.
    pub link: bool,
    /// Whether the module is a library: it exports what it defines, imports what it only declares,
    /// and needs no `main`.
    pub library: bool,
    /// The name of the entry point in the module.
    pub entry_point: String,
    /// The function of the source that is the entry point.
    pub source_entry_point: String,
    /// Gives a binding to each resource that has none.
    pub auto_bindings: bool,
    /// Gives a location to each input, output and plain uniform that has none.
    pub auto_locations: bool,
    /// The limits of the device, such as `MaxDrawBuffers`.
    pub limits: ResourceLimits,
    /// Shifts of bindings, default sets and the locations of plain uniforms.
    pub placement: Placement,
    /// Plain uniforms and atomic counters for Vulkan.
    pub relaxed_rules: RelaxedRules,
    /// What the modules say about their source.
    pub debug_info: DebugInfo,
    /// What debug information says in place of what the compiler knows.
    pub debug_notes: DebugNotes,
    /// Negates `gl_Position.y` when a vertex leaves a vertex, tessellation evaluation or geometry
    /// shader.
    pub invert_y: bool,
    /// Makes `min`, `max` and `clamp` prefer the operand that is not NaN.
    pub nan_clamp: bool,
    /// From SPIR-V 1.6 on, makes `discard` end the invocation where it would become a helper.
    pub discard_terminates: bool,
    /// Lets a vector in a block lie anywhere that it does not straddle 16 bytes.
    pub hlsl_offsets: bool,
    /// Removes samplers, and makes each texture a combined image and sampler.
    pub combine_samplers: bool,
    /// Keeps the functions that nothing calls.
    pub keep_uncalled: bool,
    /// Requires an output of the stage before for each input that is used, even one that has a
    /// location.
    pub match_inputs: bool,
    /// Makes private each output that the next stage does not declare.
    pub hide_unread_outputs: bool,
    /// Asks for [`Outcome::reflection`].
    pub reflection: Option<ReflectionOptions>,
}

impl Options {
    /// The environment that `client` and the two versions stand for. `None` if the sources are only
    /// checked.
    pub fn target(&self) -> Option<TargetEnv> {
        let (major, minor) = self.vulkan_version;
        let client = match self.client {
            Client::None => return None,
            Client::Vulkan if self.is_webgpu => return Some(TargetEnv::WEBGPU),
            Client::Vulkan => spirv::Client::Vulkan(major, minor),
            Client::OpenGl => TargetEnv::OPENGL_4_5.client,
        };
        Some(TargetEnv { client, version: self.spirv_version })
    }

    /// Sets `client` and the two versions together. GLSL has rules only for OpenGL and Vulkan, so
    /// any other API counts as Vulkan 1.0.
    pub fn set_target(&mut self, target: Option<TargetEnv>) {
        self.client = match target {
            None => Client::None,
            Some(target) if target.is_opengl() => Client::OpenGl,
            Some(_) => Client::Vulkan,
        };
        self.is_for_translation = false;
        self.spirv_version = target.map_or(spirv::Version::V1_0, |target| target.version);
        self.is_webgpu = target.is_some_and(TargetEnv::is_webgpu);
        if self.is_webgpu {
            self.spirv_version = TargetEnv::WEBGPU.version;
        }
        self.vulkan_version = match target.map(|target| target.client) {
            Some(spirv::Client::WebGpu) => (1, 1),
            Some(spirv::Client::Vulkan(major, minor)) => (major, minor),
            _ => (1, 0),
        };
    }

    /// Whether the relaxed rules apply. They are only for Vulkan.
    pub(crate) fn is_relaxed(&self) -> bool {
        self.relaxed_rules.enabled && self.client == Client::Vulkan
    }

    pub(crate) fn needs_expression_spans(&self) -> bool {
        self.debug_info != DebugInfo::None || !self.lints.is_empty()
    }

    pub(crate) fn needs_locations(&self) -> bool {
        !self.auto_locations && !self.is_for_translation
    }

    pub(crate) fn needs_bindings(&self) -> bool {
        !self.auto_bindings && !self.is_for_translation
    }

    pub(crate) fn maps_locations(&self) -> bool {
        self.auto_locations && self.client != Client::None
    }

    pub(crate) fn links(&self) -> bool {
        self.link || self.client != Client::None
    }

    pub(crate) fn limit(&self, limit: Limit) -> i32 {
        self.limits.get(limit)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            client: Client::Vulkan,
            spirv_version: spirv::Version::V1_0,
            vulkan_version: (1, 0),
            is_webgpu: false,
            is_for_translation: false,
            validate: true,
            default_version: GlslVersion::DESKTOP_110,
            forced_version: None,
            defines: Vec::new(),
            preamble: String::new(),
            always_include: true,
            relaxed_errors: false,
            lints: Vec::new(),
            link: true,
            library: false,
            entry_point: "main".into(),
            source_entry_point: "main".into(),
            auto_bindings: false,
            auto_locations: false,
            limits: ResourceLimits::default(),
            placement: Placement::default(),
            relaxed_rules: RelaxedRules::default(),
            debug_info: DebugInfo::None,
            debug_notes: DebugNotes::default(),
            invert_y: false,
            nan_clamp: false,
            discard_terminates: false,
            hlsl_offsets: false,
            combine_samplers: false,
            keep_uncalled: false,
            match_inputs: false,
            hide_unread_outputs: false,
            reflection: None,
        }
    }
}

/// The module of one stage.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StageModule {
    /// The stage of its entry point.
    pub stage: Stage,
    /// The SPIR-V.
    pub words: Vec<u32>,
}

/// What comes of a compilation.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// One for each stage, in pipeline order. Empty after an error, and where the sources are only
    /// checked.
    pub modules: Vec<StageModule>,
    /// The errors and warnings, in the order of the source.
    pub reports: Vec<Report>,
    /// Whether each file was right by itself, so that any error is one of linking or of generating
    /// code.
    pub files_compiled: bool,
    /// Whether the first error is that nothing gives a file's stage.
    pub lacks_stage: bool,
    /// The active uniforms, blocks, inputs and outputs, in the text of glslang's `-q`.
    pub reflection: Option<String>,
}

impl Outcome {
    /// Whether any report is an error.
    pub fn has_errors(&self) -> bool {
        self.reports.iter().any(|report| report.severity == Severity::Error)
    }
}
