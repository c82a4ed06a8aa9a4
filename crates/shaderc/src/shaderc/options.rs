//! The options of a compilation, and their setters.

use std::ffi::{c_char, c_int, c_void};

use spirant::Compiler;
use spirant::glsl::{DebugInfo, Optimization};

use super::constants::*;
use super::include::{Callbacks, shaderc_include_resolve_fn, shaderc_include_result_release_fn};
use super::settings::{forced_stage, shaderc_compile_options};
use crate::ffi::{handle, release, text};

/// Options. Any number of compilations may read them at once. A value that cannot be honoured makes
/// each of those fail with `compilation_error`.
pub type shaderc_compile_options_t = *mut shaderc_compile_options;

/// Changes the options, unless the handle is null.
unsafe fn update(
    options: shaderc_compile_options_t,
    change: impl FnOnce(&mut shaderc_compile_options),
) {
    if let Some(options) = unsafe { options.as_mut() } {
        change(options);
    }
}

/// Like [`update`], for a change to the compiler alone.
unsafe fn configure(options: shaderc_compile_options_t, change: impl FnOnce(Compiler) -> Compiler) {
    unsafe { update(options, |options| options.configure(change)) }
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
        configure(options, |compiler| {
            compiler.define(text(name, name_length), text(value, value_length))
        })
    }
}

/// Only GLSL is compiled.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_source_language(
    options: shaderc_compile_options_t,
    language: shaderc_source_language,
) {
    unsafe { update(options, |options| options.set_language(language)) }
}

/// Puts the source and its lines in the module, as `-g` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_generate_debug_info(
    options: shaderc_compile_options_t,
) {
    unsafe {
        configure(options, |compiler| {
            let level = compiler.get_debug_info().max(DebugInfo::Lines);
            compiler.debug_info(level)
        })
    }
}

/// Describes functions, variables and types for a debugger, as `-gV` does, or with the source as
/// `-gVS` does. libshaderc does not have this.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_compile_options_set_nonsemantic_debug_info(
    options: shaderc_compile_options_t,
    with_source: bool,
) {
    let level = if with_source { DebugInfo::VariablesAndSource } else { DebugInfo::Variables };
    unsafe { configure(options, |compiler| compiler.debug_info(level)) }
}

/// Picks what the optimizer aims for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_optimization_level(
    options: shaderc_compile_options_t,
    level: shaderc_optimization_level,
) {
    let optimization = match level {
        shaderc_optimization_level_size => Optimization::Size,
        shaderc_optimization_level_performance => Optimization::Performance,
        _ => Optimization::None,
    };
    unsafe { configure(options, |compiler| compiler.optimize(optimization)) }
}

/// Overrides `#version`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_forced_version_profile(
    options: shaderc_compile_options_t,
    version: c_int,
    profile: shaderc_profile,
) {
    unsafe { update(options, |options| options.force_version(version, profile)) }
}

/// Lets `#include` find files. Without a resolver it finds none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_include_callbacks(
    options: shaderc_compile_options_t,
    resolver: Option<shaderc_include_resolve_fn>,
    releaser: Option<shaderc_include_result_release_fn>,
    user_data: *mut c_void,
) {
    let callbacks = Callbacks { resolver, releaser, user_data };
    unsafe { update(options, |options| options.callbacks = callbacks) }
}

/// Drops warnings, even if they are to be errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_suppress_warnings(
    options: shaderc_compile_options_t,
) {
    unsafe { configure(options, |compiler| compiler.ignore_warnings(true)) }
}

/// Makes warnings errors.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_warnings_as_errors(
    options: shaderc_compile_options_t,
) {
    unsafe { configure(options, |compiler| compiler.deny_warnings(true)) }
}

/// Picks the API, and a `shaderc_env_version` of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_target_env(
    options: shaderc_compile_options_t,
    target: shaderc_target_env,
    version: u32,
) {
    unsafe { update(options, |options| options.set_environment(target, version)) }
}

/// Picks the version of SPIR-V, in place of the latest that the environment must take.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_target_spirv(
    options: shaderc_compile_options_t,
    version: shaderc_spirv_version,
) {
    unsafe { update(options, |options| options.set_spirv_version(version)) }
}

/// Changes a resource limit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_limit(
    options: shaderc_compile_options_t,
    limit: shaderc_limit,
    value: c_int,
) {
    unsafe { update(options, |options| options.set_limit(limit, value)) }
}

/// Gives a binding to each resource without one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_auto_bind_uniforms(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { configure(options, |compiler| compiler.auto_bindings(enable)) }
}

/// Gives a location to each input, output and plain uniform without one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_auto_map_locations(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { configure(options, |compiler| compiler.auto_locations(enable)) }
}

/// Keeps unused resources when optimizing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_preserve_bindings(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { configure(options, |compiler| compiler.preserve_bindings(enable)) }
}

/// Removes samplers, and makes each texture a combined image and sampler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_auto_combined_image_sampler(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { configure(options, |compiler| compiler.combine_samplers(enable)) }
}

/// Adds a base to the bindings of one kind of resource.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_binding_base(
    options: shaderc_compile_options_t,
    kind: shaderc_uniform_kind,
    base: u32,
) {
    unsafe { update(options, |options| options.shift_bindings(None, kind, base)) }
}

/// The same for one stage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_binding_base_for_stage(
    options: shaderc_compile_options_t,
    stage: shaderc_shader_kind,
    kind: shaderc_uniform_kind,
    base: u32,
) {
    if let Some(stage) = forced_stage(stage) {
        unsafe { update(options, |options| options.shift_bindings(Some(stage), kind, base)) }
    }
}

/// Packs the members of blocks by the rules of HLSL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_hlsl_offsets(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { configure(options, |compiler| compiler.hlsl_offsets(enable)) }
}

/// Allows plain uniforms and atomic counters for Vulkan, as glslang's `-R` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_vulkan_rules_relaxed(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { configure(options, |compiler| compiler.relaxed_rules(enable)) }
}

/// Negates `gl_Position.y`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_invert_y(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { configure(options, |compiler| compiler.invert_y(enable)) }
}

/// Makes `min`, `max` and `clamp` prefer the operand that is not NaN.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_nan_clamp(
    options: shaderc_compile_options_t,
    enable: bool,
) {
    unsafe { configure(options, |compiler| compiler.nan_clamp(enable)) }
}

/// Has no effect, since the optimizer never runs out of ids before the limit of SPIR-V.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_options_set_max_id_bound(
    _options: shaderc_compile_options_t,
    _bound: u32,
) {
}
