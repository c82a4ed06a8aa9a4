//! The options of a compilation, and their setters.

use std::ffi::{c_char, c_int, c_void};

use spirant::glsl::{
    BindingShift, DebugInfo, Define, Optimization, ResourceKind, Version, Warnings, default_limits,
};
use spirant::spirv::{self, Client, TargetEnv};
use spirant::{Compiler, Stage};

use crate::include::Callbacks;
use crate::*;

/// Options. Any number of compilations may read them at once. A value that cannot be honoured makes
/// each of those fail with `compilation_error`.
pub type shaderc_compile_options_t = *mut shaderc_compile_options;

#[derive(Clone)]
pub struct shaderc_compile_options {
    pub(crate) compiler: Compiler,
    pub(crate) callbacks: Callbacks,
    spirv_version: Option<spirv::Version>,
    /// Why the last value of each [`Setting`] was refused.
    refusals: [Option<String>; 4],
}

enum Setting {
    Language,
    Version,
    Target,
    Spirv,
}

impl Default for shaderc_compile_options {
    fn default() -> Self {
        let compiler = Compiler::with_shaderc_limits();
        Self {
            compiler,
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

    /// The value, if it can be honoured.
    fn accept<T>(&mut self, setting: Setting, value: Result<T, String>) -> Option<T> {
        self.refusals[setting as usize] = value.as_ref().err().cloned();
        value.ok()
    }

    fn shift_bindings(&mut self, stage: Option<Stage>, kind: shaderc_uniform_kind, base: u32) {
        use ResourceKind::*;
        // The kind after these is the unordered access view of HLSL.
        if let Some(&kind) =
            [Image, Sampler, Texture, UniformBlock, StorageBlock].get(kind as usize)
        {
            self.compiler.options.placement.shifts.push(BindingShift {
                kind,
                stage,
                set: None,
                base,
            });
        }
    }

    fn set_target(&mut self, target: TargetEnv) {
        self.compiler.set_target(TargetEnv {
            version: self.spirv_version.unwrap_or(target.version),
            ..target
        });
    }

    fn set_environment(&mut self, api: shaderc_target_env, version: u32) {
        let client = match api {
            shaderc_target_env_vulkan => {
                Some(Client::Vulkan((version >> 22).clamp(1, 255) as u8, (version >> 12) as u8))
            }
            shaderc_target_env_opengl | shaderc_target_env_opengl_compat => {
                Some(Client::OpenGl(4, 5))
            }
            _ => None,
        };
        let target = TargetEnv::ALL.into_iter().find(|target| Some(target.client) == client);
        let target = target.ok_or_else(|| {
            format!("the target environment {api} has no version {version:#x} here")
        });
        self.accept(Setting::Target, target).inspect(|&target| self.set_target(target));
    }

    fn set_spirv_version(&mut self, word: shaderc_spirv_version) {
        let version = TargetEnv::ALL
            .into_iter()
            .map(|target| target.version)
            .find(|version| version.0 == word);
        self.spirv_version = self.accept(
            Setting::Spirv,
            version.ok_or_else(|| format!("{word:#x} is no version of SPIR-V")),
        );
        self.set_target(self.compiler.target);
    }

    fn force_version(&mut self, number: c_int, profile: shaderc_profile) {
        let profile = ["", "core", "compatibility", "es"].get(profile as usize).unwrap_or(&"?");
        let version = Version::parse(&format!("{number}{profile}")).or_else(|error| match number {
            ..150 => Version::parse(&number.to_string()),
            _ => Err(error),
        });
        self.compiler.options.forced_version = self.accept(Setting::Version, version);
    }

    fn set_limit(&mut self, limit: shaderc_limit, value: c_int) {
        let letters = |name: &str| name.replace('_', "").to_ascii_lowercase();
        let wanted = LIMITS.split(' ').nth(limit as usize).map(letters);
        if let Some((name, _)) = default_limits().find(|limit| Some(letters(limit.0)) == wanted) {
            self.compiler.set_limit(name, value);
        }
    }
}

unsafe fn update(
    options: shaderc_compile_options_t,
    change: impl FnOnce(&mut shaderc_compile_options),
) {
    if let Some(options) = unsafe { options.as_mut() } {
        change(options);
    }
}

/// Makes options for Vulkan 1.0 without optimization.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compile_options_initialize() -> shaderc_compile_options_t {
    handle(shaderc_compile_options::default())
}

/// Copies options. The copy of null is the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_clone(
    options: shaderc_compile_options_t,
) -> shaderc_compile_options_t {
    handle(unsafe { options.as_ref() }.cloned().unwrap_or_default())
}

/// Frees options.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_release(options: shaderc_compile_options_t) {
    unsafe { release(options) }
}

/// Defines a macro, in place of any earlier one of that name. The value may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_add_macro_definition(
    options: shaderc_compile_options_t,
    name: *const c_char,
    name_length: usize,
    value: *const c_char,
    value_length: usize,
) {
    unsafe {
        update(options, |it| {
            let define =
                Define { name: text(name, name_length), value: Some(text(value, value_length)) };
            it.compiler.options.defines.push(define);
        })
    }
}

/// Only GLSL is compiled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_source_language(
    options: shaderc_compile_options_t,
    language: shaderc_source_language,
) {
    unsafe {
        update(options, |it| {
            let is_hlsl = language == shaderc_source_language_hlsl;
            it.refusals[Setting::Language as usize] =
                is_hlsl.then(|| "spirant compiles only GLSL, not HLSL".into());
        })
    }
}

/// Puts the source and its lines in the module, as `-g` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_generate_debug_info(
    options: shaderc_compile_options_t,
) {
    unsafe { update(options, |it| it.compiler.options.debug_info = DebugInfo::Lines) }
}

/// Picks what the optimizer aims for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_optimization_level(
    options: shaderc_compile_options_t,
    level: shaderc_optimization_level,
) {
    unsafe {
        update(options, |it| {
            it.compiler.optimization = match level {
                shaderc_optimization_level_size => Optimization::Size,
                shaderc_optimization_level_performance => Optimization::Performance,
                _ => Optimization::None,
            }
        })
    }
}

/// Overrides `#version`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_forced_version_profile(
    options: shaderc_compile_options_t,
    version: c_int,
    profile: shaderc_profile,
) {
    unsafe { update(options, |it| it.force_version(version, profile)) }
}

/// Lets `#include` find files. Without a resolver it finds none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_include_callbacks(
    options: shaderc_compile_options_t,
    resolver: Option<shaderc_include_resolve_fn>,
    releaser: Option<shaderc_include_result_release_fn>,
    user_data: *mut c_void,
) {
    unsafe { update(options, |it| it.callbacks = Callbacks { resolver, releaser, user_data }) }
}

/// Drops warnings, even if they are to be errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_suppress_warnings(
    options: shaderc_compile_options_t,
) {
    unsafe { update(options, |it| it.compiler.warnings = Warnings::Ignore) }
}

/// Makes warnings errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_warnings_as_errors(
    options: shaderc_compile_options_t,
) {
    unsafe { update(options, |it| it.compiler.deny_warnings()) }
}

/// Picks the API, and a `shaderc_env_version` of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_target_env(
    options: shaderc_compile_options_t,
    target: shaderc_target_env,
    version: u32,
) {
    unsafe { update(options, |it| it.set_environment(target, version)) }
}

/// Picks the version of SPIR-V, in place of the latest that the environment must take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_target_spirv(
    options: shaderc_compile_options_t,
    version: shaderc_spirv_version,
) {
    unsafe { update(options, |it| it.set_spirv_version(version)) }
}

/// Changes a resource limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_limit(
    options: shaderc_compile_options_t,
    limit: shaderc_limit,
    value: c_int,
) {
    unsafe { update(options, |it| it.set_limit(limit, value)) }
}

/// Gives a binding to each resource without one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_auto_bind_uniforms(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { update(options, |it| it.compiler.options.auto_bindings = enable) }
}

/// Gives a location to each input, output and plain uniform without one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_auto_map_locations(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { update(options, |it| it.compiler.options.auto_locations = enable) }
}

/// Keeps unused resources when optimizing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_preserve_bindings(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { update(options, |it| it.compiler.preserve_bindings = enable) }
}

/// Removes samplers, and makes each texture a combined image and sampler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_auto_combined_image_sampler(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { update(options, |it| it.compiler.options.combine_samplers = enable) }
}

/// Adds a base to the bindings of one kind of resource.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_binding_base(
    options: shaderc_compile_options_t,
    kind: shaderc_uniform_kind,
    base: u32,
) {
    unsafe { update(options, |it| it.shift_bindings(None, kind, base)) }
}

/// The same for one stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_binding_base_for_stage(
    options: shaderc_compile_options_t,
    stage: shaderc_shader_kind,
    kind: shaderc_uniform_kind,
    base: u32,
) {
    unsafe {
        update(options, |it| {
            stages(stage).0.into_iter().for_each(|stage| it.shift_bindings(Some(stage), kind, base))
        })
    }
}

/// Packs the members of blocks by the rules of HLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_offsets(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { update(options, |it| it.compiler.options.hlsl_offsets = enable) }
}

/// Allows plain uniforms and atomic counters for Vulkan, as glslang's `-R` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_vulkan_rules_relaxed(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { update(options, |it| it.compiler.options.relaxed_rules.enabled = enable) }
}

/// Negates `gl_Position.y`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_invert_y(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { update(options, |it| it.compiler.options.invert_y = enable) }
}

/// Makes `min`, `max` and `clamp` prefer the operand that is not NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_nan_clamp(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { update(options, |it| it.compiler.options.nan_clamp = enable) }
}

/// Has no effect, since the optimizer never runs out of ids before the limit of SPIR-V.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_max_id_bound(
    _options: shaderc_compile_options_t,
    _bound: u32,
) {
}

/// Has no effect on GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_io_mapping(
    _options: shaderc_compile_options_t,
    _enable: bool,
) {
}

/// Has no effect on GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_functionality1(
    _options: shaderc_compile_options_t,
    _enable: bool,
) {
}

/// Has no effect on GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_16bit_types(
    _options: shaderc_compile_options_t,
    _enable: bool,
) {
}

/// Has no effect on GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_register_set_and_binding(
    _options: shaderc_compile_options_t,
    _name: *const c_char,
    _set: *const c_char,
    _binding: *const c_char,
) {
}

/// Has no effect on GLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
    _options: shaderc_compile_options_t,
    _stage: shaderc_shader_kind,
    _name: *const c_char,
    _set: *const c_char,
    _binding: *const c_char,
) {
}
