//! The setters that concern only HLSL. They exist so that every program of libshaderc links.

use std::ffi::c_char;

use super::constants::shaderc_shader_kind;
use super::options::shaderc_compile_options_t;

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
