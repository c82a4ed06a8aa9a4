//! What the crate `shaderc` uses of `shaderc-sys`, on spirant.
//!
//! The functions are those of `spirant-shaderc`. They are declared again since `shaderc` passes
//! signed enumerations and constant pointers, which are the same to C but not to Rust.

#![allow(non_camel_case_types)]

use std::ffi::{c_char, c_int, c_void};

// That package builds only libraries for C, so its source is compiled here.
#[allow(unused)]
#[path = "../../crates/shaderc/src/ffi.rs"]
mod ffi;
#[allow(unused, non_upper_case_globals)]
#[path = "../../crates/shaderc/src/shaderc/mod.rs"]
mod shaderc;

pub use shaderc::shaderc_include_result;

pub enum ShadercCompiler {}
pub enum ShadercCompileOptions {}
pub enum ShadercCompilationResult {}

type Options = *mut ShadercCompileOptions;
type Outcome = *const ShadercCompilationResult;
type Text = *const c_char;

type Resolver = extern "C" fn(*mut c_void, Text, c_int, Text, usize) -> *mut shaderc_include_result;
type Releaser = extern "C" fn(*mut c_void, *mut shaderc_include_result);

/// Declares the functions that compile GLSL, which differ only in what they give.
macro_rules! compilations {
    ($($name:ident,)*) => {
        unsafe extern "C" {$(
            pub fn $name(
                compiler: *const ShadercCompiler,
                source: Text,
                size: usize,
                kind: c_int,
                file_name: Text,
                entry_point: Text,
                options: *const ShadercCompileOptions,
            ) -> *mut ShadercCompilationResult;
        )*}
    };
}

compilations! {
    shaderc_compile_into_spv,
    shaderc_compile_into_spv_assembly,
    shaderc_compile_into_preprocessed_text,
}

/// Declares functions that change the options, each with its other parameters.
macro_rules! setters {
    ($($name:ident($($parameter:ident: $ty:ty),*);)*) => {
        unsafe extern "C" {$(
            pub fn $name(options: Options, $($parameter: $ty),*);
        )*}
    };
}

setters! {
    shaderc_compile_options_add_macro_definition(
        name: Text, name_length: usize, value: Text, value_length: usize
    );
    shaderc_compile_options_set_auto_bind_uniforms(enable: bool);
    shaderc_compile_options_set_auto_combined_image_sampler(enable: bool);
    shaderc_compile_options_set_auto_map_locations(enable: bool);
    shaderc_compile_options_set_binding_base(kind: c_int, base: u32);
    shaderc_compile_options_set_binding_base_for_stage(stage: c_int, kind: c_int, base: u32);
    shaderc_compile_options_set_forced_version_profile(version: c_int, profile: c_int);
    shaderc_compile_options_set_generate_debug_info();
    shaderc_compile_options_set_hlsl_functionality1(enable: bool);
    shaderc_compile_options_set_hlsl_io_mapping(enable: bool);
    shaderc_compile_options_set_hlsl_offsets(enable: bool);
    shaderc_compile_options_set_hlsl_register_set_and_binding(name: Text, set: Text, binding: Text);
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(
        stage: c_int, name: Text, set: Text, binding: Text
    );
    shaderc_compile_options_set_include_callbacks(
        resolver: Resolver, releaser: Releaser, user_data: *mut c_void
    );
    shaderc_compile_options_set_invert_y(enable: bool);
    shaderc_compile_options_set_limit(limit: c_int, value: c_int);
    shaderc_compile_options_set_nan_clamp(enable: bool);
    shaderc_compile_options_set_optimization_level(level: c_int);
    shaderc_compile_options_set_source_language(language: c_int);
    shaderc_compile_options_set_suppress_warnings();
    shaderc_compile_options_set_target_env(environment: c_int, version: u32);
    shaderc_compile_options_set_target_spirv(version: c_int);
    shaderc_compile_options_set_warnings_as_errors();
}

unsafe extern "C" {
    pub fn shaderc_compiler_initialize() -> *mut ShadercCompiler;
    pub fn shaderc_compiler_release(compiler: *mut ShadercCompiler);

    pub fn shaderc_compile_options_initialize() -> Options;
    pub fn shaderc_compile_options_clone(options: *const ShadercCompileOptions) -> Options;
    pub fn shaderc_compile_options_release(options: Options);

    pub fn shaderc_assemble_into_spv(
        compiler: *const ShadercCompiler,
        source: Text,
        size: usize,
        options: *const ShadercCompileOptions,
    ) -> *mut ShadercCompilationResult;

    pub fn shaderc_result_get_bytes(result: Outcome) -> Text;
    pub fn shaderc_result_get_compilation_status(result: Outcome) -> c_int;
    pub fn shaderc_result_get_error_message(result: Outcome) -> Text;
    pub fn shaderc_result_get_length(result: Outcome) -> usize;
    pub fn shaderc_result_get_num_errors(result: Outcome) -> usize;
    pub fn shaderc_result_get_num_warnings(result: Outcome) -> usize;
    pub fn shaderc_result_release(result: *mut ShadercCompilationResult);

    pub fn shaderc_get_spv_version(version: *mut c_int, revision: *mut c_int);
    pub fn shaderc_parse_version_profile(
        text: Text,
        version: *mut c_int,
        profile: *mut c_int,
    ) -> bool;
}
