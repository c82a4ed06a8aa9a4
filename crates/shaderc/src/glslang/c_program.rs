//! `glslang_c_interface.h`: programs and their modules.

use std::ffi::{c_char, c_int, c_uint};
use std::ptr::{null, null_mut};

use super::c_shader::CShader;
use super::dialect::Messages;
use super::log::Text;
use super::program::{Program, SpvOptions};
use super::settings::Mapping;
use crate::ffi::{handle, release, terminated_text, text};

/// `glslang_program_t`
#[derive(Default)]
pub struct CProgram {
    program: Program,
    /// The last module that was generated. It is empty after an error.
    words: Vec<u32>,
    errors: Option<Text>,
}

/// `glslang_mapper_t` and `glslang_resolver_t`, which hold nothing.
pub struct Marker;

#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_create() -> *mut CProgram {
    handle(CProgram::default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_delete(program: *mut CProgram) {
    unsafe { release(program) }
}

unsafe fn program_of<'a>(program: *mut CProgram) -> Option<&'a mut Program> {
    unsafe { program.as_mut() }.map(|handle| &mut handle.program)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_add_shader(program: *mut CProgram, shader: *mut CShader) {
    if let Some(program) = unsafe { program_of(program) } {
        program.add(unsafe { shader.as_ref() }.map(|handle| &handle.shader));
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_link(program: *mut CProgram, messages: Messages) -> c_int {
    unsafe { program_of(program) }.is_some_and(|program| program.link(messages)).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_add_source_text(
    program: *mut CProgram,
    stage: c_uint,
    source: *const c_char,
    length: usize,
) {
    if let Some(program) = unsafe { program_of(program) } {
        let source = unsafe { text(source, length) };
        program.change_stage(stage, |settings| settings.add_source_text(&source));
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_set_source_file(
    program: *mut CProgram,
    stage: c_uint,
    name: *const c_char,
) {
    if let Some(program) = unsafe { program_of(program) } {
        let name = unsafe { terminated_text(name) };
        program.change_stage(stage, |settings| settings.notes.file_name = name);
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_map_io(program: *mut CProgram) -> c_int {
    unsafe { program_of(program) }.is_some_and(|program| program.map(Mapping::EachStage)).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_map_io_with_resolver_and_mapper(
    program: *mut CProgram,
    resolver: *mut Marker,
    mapper: *mut Marker,
) -> c_int {
    let has_neither = resolver.is_null() && mapper.is_null();
    let mapping = if has_neither { Mapping::EachStage } else { Mapping::AcrossStages };
    unsafe { program_of(program) }.is_some_and(|program| program.map(mapping)).into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_SPIRV_generate(program: *mut CProgram, stage: c_uint) {
    unsafe { generate(program, stage, &SpvOptions::NONE) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_SPIRV_generate_with_options(
    program: *mut CProgram,
    stage: c_uint,
    options: *mut SpvOptions,
) {
    unsafe { generate(program, stage, options.as_ref().unwrap_or(&SpvOptions::NONE)) }
}

unsafe fn generate(program: *mut CProgram, stage: c_uint, options: &SpvOptions) {
    let Some(handle) = (unsafe { program.as_mut() }) else { return };
    (handle.words, handle.errors) = match unsafe { handle.program.generate(stage, options) } {
        Ok(words) => (words, None),
        Err(errors) => (Vec::new(), Some(Text::new(errors))),
    };
}

/// In words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_SPIRV_get_size(program: *mut CProgram) -> usize {
    unsafe { program.as_ref() }.map_or(0, |handle| handle.words.len())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_SPIRV_get(program: *mut CProgram, words: *mut c_uint) {
    if let Some(handle) = unsafe { program.as_ref() }.filter(|_| !words.is_null()) {
        unsafe { words.copy_from(handle.words.as_ptr(), handle.words.len()) }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_SPIRV_get_ptr(program: *mut CProgram) -> *mut c_uint {
    let handle = unsafe { program.as_mut() }.filter(|handle| !handle.words.is_empty());
    handle.map_or(null_mut(), |handle| handle.words.as_mut_ptr())
}

/// Why the last module could not be generated, or null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_SPIRV_get_messages(
    program: *mut CProgram,
) -> *const c_char {
    let errors = unsafe { program.as_ref() }.and_then(|handle| handle.errors.as_ref());
    errors.map_or(null(), Text::as_ptr)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_program_get_info_log(program: *mut CProgram) -> *const c_char {
    unsafe { program_of(program) }.map_or(c"".as_ptr(), |program| program.log.as_ptr())
}

/// It would hold glslang's syntax tree.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_program_get_info_debug_log(_program: *mut CProgram) -> *const c_char {
    c"".as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_mapper_create() -> *mut Marker {
    handle(Marker)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_glsl_mapper_delete(mapper: *mut Marker) {
    unsafe { release(mapper) }
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_glsl_resolver_create(
    _program: *mut CProgram,
    _stage: c_uint,
) -> *mut Marker {
    handle(Marker)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_glsl_resolver_delete(resolver: *mut Marker) {
    unsafe { release(resolver) }
}
