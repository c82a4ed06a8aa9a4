//! What stands behind a handle of options, and what libshaderc's numbers mean to the compiler.

use std::ffi::c_int;

use spirant::glsl::{BindingShift, GlslVersion, ResourceKind};
use spirant::spirv::{Client, Version};
use spirant::{Compiler, Stage, TargetEnv};

use super::constants::*;
use super::include::Callbacks;

#[derive(Clone)]
pub struct shaderc_compile_options {
    pub(crate) compiler: Compiler,
    pub(crate) callbacks: Callbacks,
    /// It outlasts a later choice of the environment.
    spirv_version: Option<Version>,
    /// Why the last value of each [`Setting`] was refused. A setter cannot return an error, so the
    /// compilation does.
    refusals: [Option<String>; 4],
}

/// The settings whose value can be refused.
enum Setting {
    Language,
    Version,
    Target,
    Spirv,
}

impl Default for shaderc_compile_options {
    fn default() -> Self {
        Self {
            compiler: Compiler::with_shaderc_limits(),
            callbacks: Callbacks::default(),
            spirv_version: None,
            refusals: Default::default(),
        }
    }
}

impl shaderc_compile_options {
    pub(crate) fn refusal(&self) -> Option<&String> {
        self.refusals.iter().flatten().next()
    }

    /// Applies the compiler's builder methods in place.
    pub(crate) fn configure(&mut self, change: impl FnOnce(Compiler) -> Compiler) {
        self.compiler = change(std::mem::take(&mut self.compiler));
    }

    /// The value if it can be honoured. Otherwise the reason is kept until the next value.
    fn accept<T>(&mut self, setting: Setting, value: Result<T, String>) -> Option<T> {
        self.refusals[setting as usize] = value.as_ref().err().cloned();
        value.ok()
    }

    pub(crate) fn set_language(&mut self, language: shaderc_source_language) {
        let is_hlsl = language == shaderc_source_language_hlsl;
        self.refusals[Setting::Language as usize] =
            is_hlsl.then(|| "spirant compiles only GLSL, not HLSL".into());
    }

    pub(crate) fn shift_bindings(
        &mut self,
        stage: Option<Stage>,
        kind: shaderc_uniform_kind,
        base: u32,
    ) {
        let kind = match kind {
            shaderc_uniform_kind_image => ResourceKind::Image,
            shaderc_uniform_kind_sampler => ResourceKind::Sampler,
            shaderc_uniform_kind_texture => ResourceKind::Texture,
            shaderc_uniform_kind_buffer => ResourceKind::UniformBlock,
            shaderc_uniform_kind_storage_buffer => ResourceKind::StorageBlock,
            // Only HLSL has unordered access views.
            _ => return,
        };
        let shift = BindingShift::new(kind, base).stage(stage);
        self.configure(|compiler| compiler.shift_bindings(shift));
    }

    fn set_target(&mut self, target: TargetEnv) {
        let target = target.with_version(self.spirv_version.unwrap_or(target.version));
        self.configure(|compiler| compiler.target(target));
    }

    pub(crate) fn set_environment(&mut self, api: shaderc_target_env, version: u32) {
        let target = match api {
            shaderc_target_env_vulkan => {
                // The number is packed as Vulkan's own are, and zero stands for 1.0.
                let major = (version >> 22).clamp(1, 255) as u8;
                let minor = (version >> 12) as u8;
                let client = Client::Vulkan(major, minor);
                TargetEnv::ALL.iter().copied().find(|target| target.client == client)
            }
            shaderc_target_env_opengl | shaderc_target_env_opengl_compat => {
                Some(TargetEnv::OPENGL_4_5)
            }
            _ => None,
        };

        let unknown = || format!("the target environment {api} has no version {version:#x} here");
        if let Some(target) = self.accept(Setting::Target, target.ok_or_else(unknown)) {
            self.set_target(target);
        }
    }

    pub(crate) fn set_spirv_version(&mut self, word: shaderc_spirv_version) {
        let mut known = TargetEnv::ALL.iter().map(|target| target.version);
        let version = known.find(|&version| version == Version(word));
        let unknown = || format!("{word:#x} is no version of SPIR-V");
        self.spirv_version = self.accept(Setting::Spirv, version.ok_or_else(unknown));
        if let Some(target) = self.compiler.get_target() {
            self.set_target(target);
        }
    }

    pub(crate) fn force_version(&mut self, number: c_int, profile: shaderc_profile) {
        let profile = match profile {
            // Versions before 150 have no profiles, so any that comes with one is ignored.
            _ if number < 150 => "",
            shaderc_profile_none => "",
            shaderc_profile_core => "core",
            shaderc_profile_compatibility => "compatibility",
            shaderc_profile_es => "es",
            _ => "?",
        };
        let version = GlslVersion::parse(&format!("{number}{profile}"));
        if let Some(version) = self.accept(Setting::Version, version) {
            self.configure(|compiler| compiler.force_version(version));
        }
    }

    /// A number that is no `shaderc_limit` changes nothing.
    pub(crate) fn set_limit(&mut self, limit: shaderc_limit, value: c_int) {
        if let Some(name) = limit_name(&self.compiler, limit) {
            // The name is the compiler's own, so it cannot be refused.
            let _ = self.compiler.set_limit(name, value);
        }
    }
}

/// The compiler's name for a limit, such as `MaxLights` for `shaderc_limit_max_lights`.
pub(crate) fn limit_name(compiler: &Compiler, limit: shaderc_limit) -> Option<&'static str> {
    let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let wanted = letters(LIMITS.split(' ').nth(limit as usize)?);
    compiler.limits().map(|(name, _)| name).find(|name| letters(name) == wanted)
}

/// Each stage after the kind that forces it and the kind that falls back on it.
#[rustfmt::skip]
const STAGES: [(shaderc_shader_kind, shaderc_shader_kind, Stage); 14] = [
    (shaderc_vertex_shader, shaderc_glsl_default_vertex_shader, Stage::Vertex),
    (shaderc_fragment_shader, shaderc_glsl_default_fragment_shader, Stage::Fragment),
    (shaderc_compute_shader, shaderc_glsl_default_compute_shader, Stage::Compute),
    (shaderc_geometry_shader, shaderc_glsl_default_geometry_shader, Stage::Geometry),
    (shaderc_tess_control_shader, shaderc_glsl_default_tess_control_shader, Stage::TessControl),
    (shaderc_tess_evaluation_shader, shaderc_glsl_default_tess_evaluation_shader,
        Stage::TessEvaluation),
    (shaderc_raygen_shader, shaderc_glsl_default_raygen_shader, Stage::RayGeneration),
    (shaderc_anyhit_shader, shaderc_glsl_default_anyhit_shader, Stage::AnyHit),
    (shaderc_closesthit_shader, shaderc_glsl_default_closesthit_shader, Stage::ClosestHit),
    (shaderc_miss_shader, shaderc_glsl_default_miss_shader, Stage::Miss),
    (shaderc_intersection_shader, shaderc_glsl_default_intersection_shader, Stage::Intersection),
    (shaderc_callable_shader, shaderc_glsl_default_callable_shader, Stage::Callable),
    (shaderc_task_shader, shaderc_glsl_default_task_shader, Stage::Task),
    (shaderc_mesh_shader, shaderc_glsl_default_mesh_shader, Stage::Mesh),
];

/// The stage that a kind gives whatever the source says.
pub(crate) fn forced_stage(kind: shaderc_shader_kind) -> Option<Stage> {
    STAGES.iter().find(|&&(forcing, _, _)| forcing == kind).map(|&(_, _, stage)| stage)
}

/// The stage that a kind gives a source without `#pragma shader_stage`.
pub(crate) fn default_stage(kind: shaderc_shader_kind) -> Option<Stage> {
    STAGES.iter().find(|&&(_, falling_back, _)| falling_back == kind).map(|&(_, _, stage)| stage)
}
