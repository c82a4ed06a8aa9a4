//! `glslang_c_interface.h`: the process and shaders.

use std::ffi::{c_char, c_int, c_uint};
use std::ptr::null_mut;

use spirant::glsl::Includer;
use spirant::{Compiler, FileIncluder, Source};

use super::dialect::{DIALECT_VERSION, Dialect, Messages};
use super::include::{CallbackIncluder, Callbacks};
use super::limits::Limits;
use super::log::Text;
use super::settings::Settings;
use super::shader::{Request, Shader};
use crate::ffi::{handle, release, store, terminated_bytes, terminated_text, terminated_texts};

/// `glslang_version_t`
#[repr(C)]
pub struct Version {
    numbers: [c_int; 3],
    flavor: *const c_char,
}

/// `glslang_input_t`
#[repr(C)]
pub struct Input {
    language: c_uint,
    stage: c_uint,
    client: c_uint,
    client_version: c_uint,
    target_language: c_uint,
    target_version: c_uint,
    code: *const c_char,
    default_version: c_int,
    default_profile: c_uint,
    forces_default_version: c_int,
    _forward_compatible: c_int,
    messages: Messages,
    limits: *const Limits,
    callbacks: Callbacks,
}

impl Input {
    unsafe fn source(&self) -> Source {
        Source::from_strings([(None, unsafe { terminated_bytes(self.code) }.unwrap_or_default())])
    }
}

/// `glslang_shader_t`
pub struct CShader {
    pub shader: Shader,
    /// From the input that it was made with.
    environment: Dialect,
    preamble: String,
    /// Whether the preprocessed code has the effect of the preamble already.
    has_read_preamble: bool,
}

impl CShader {
    unsafe fn run(
        &mut self,
        input: &Input,
        source: Source,
        step: fn(&mut Shader, Request<'_>) -> bool,
    ) -> bool {
        let dialect = Dialect {
            default_version: input.default_version,
            default_profile: input.default_profile,
            forces_default_version: input.forces_default_version != 0,
            messages: input.messages,
            ..self.environment
        };
        let includer: &mut dyn Includer = if input.callbacks.can_find() {
            &mut CallbackIncluder::new(input.callbacks)
        } else {
            &mut FileIncluder::new().look_beside_outer_files()
        };
        let limits = unsafe { input.limits.as_ref() };
        let preamble = if self.has_read_preamble { String::new() } else { self.preamble.clone() };
        step(&mut self.shader, Request { source, dialect, limits, preamble, includer })
    }
}

/// The version of glslang whose interface this is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_get_version(version: *mut Version) {
    unsafe { store(version, Version { numbers: [16, 6, 0], flavor: c"".as_ptr() }) }
}

/// There is nothing to set up.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_initialize_process() -> c_int {
    1
}

#[unsafe(no_mangle)]
pub extern "C" fn glslang_finalize_process() {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_create(input: *const Input) -> *mut CShader {
    let Some(input) = (unsafe { input.as_ref() }).filter(|input| !input.code.is_null()) else {
        return null_mut();
    };
    let environment = Dialect {
        language: input.language,
        input_client: input.client,
        input_version: DIALECT_VERSION,
        client: input.client,
        client_version: input.client_version,
        target_language: input.target_language,
        target_version: input.target_version,
        ..Dialect::default()
    };
    let shader = Shader::new(input.stage);
    handle(CShader { shader, environment, preamble: String::new(), has_read_preamble: false })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_delete(shader: *mut CShader) {
    unsafe { release(shader) }
}

unsafe fn change(shader: *mut CShader, change: impl FnOnce(&mut Settings)) {
    if let Some(handle) = unsafe { shader.as_ref() } {
        handle.shader.shared.change(change);
    }
}

unsafe fn configure(shader: *mut CShader, with: impl FnOnce(Compiler) -> Compiler) {
    unsafe { change(shader, |settings| settings.configure(with)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_preamble(shader: *mut CShader, text: *const c_char) {
    if let Some(handle) = unsafe { shader.as_mut() } {
        handle.preamble = unsafe { terminated_text(text) }.unwrap_or_default();
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_source_entry_point(
    shader: *mut CShader,
    name: *const c_char,
) {
    let name = unsafe { terminated_text(name) }.unwrap_or_default();
    unsafe { change(shader, |settings| settings.source_entry_point = name) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_entry_point(shader: *mut CShader, name: *const c_char) {
    let name = unsafe { terminated_text(name) }.unwrap_or_default();
    unsafe { change(shader, |settings| settings.entry_point = name) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_invert_y(shader: *mut CShader, on: bool) {
    unsafe { configure(shader, |compiler| compiler.invert_y(on)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_shift_binding(
    shader: *mut CShader,
    resource_type: c_uint,
    base: c_uint,
) {
    unsafe { change(shader, |settings| settings.shift_bindings(resource_type, base, None)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_shift_binding_for_set(
    shader: *mut CShader,
    resource_type: c_uint,
    base: c_uint,
    set: c_uint,
) {
    unsafe { change(shader, |settings| settings.shift_bindings(resource_type, base, Some(set))) }
}

/// Each bit turns a setting on, and none turns one off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_options(shader: *mut CShader, options: c_int) {
    let switches = [
        Compiler::auto_bindings,
        Compiler::auto_locations,
        Compiler::relaxed_rules,
        Compiler::bindings_per_kind,
    ];
    for (bit, switch) in switches.into_iter().enumerate() {
        if options & 1 << bit != 0 {
            unsafe { configure(shader, |compiler| switch(compiler, true)) }
        }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_glsl_version(shader: *mut CShader, version: c_int) {
    unsafe { change(shader, |settings| settings.overriding_version = version) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_default_uniform_block_set_and_binding(
    shader: *mut CShader,
    set: c_uint,
    binding: c_uint,
) {
    unsafe {
        configure(shader, |compiler| compiler.uniform_block_set(set).uniform_block_binding(binding))
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_default_uniform_block_name(
    shader: *mut CShader,
    name: *const c_char,
) {
    if let Some(name) = unsafe { terminated_text(name) } {
        unsafe { configure(shader, |compiler| compiler.uniform_block_name(name)) }
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_resource_set_binding(
    shader: *mut CShader,
    words: *const *const c_char,
    count: c_uint,
) {
    let words = unsafe { terminated_texts(words, count as usize) };
    unsafe { change(shader, |settings| settings.set_resource_sets(&words)) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_preprocess(
    shader: *mut CShader,
    input: *const Input,
) -> c_int {
    let (Some(handle), Some(input)) = (unsafe { (shader.as_mut(), input.as_ref()) }) else {
        return 0;
    };
    handle.has_read_preamble = false;
    let succeeded = unsafe { handle.run(input, input.source(), Shader::preprocess) };
    handle.has_read_preamble = succeeded;
    succeeded.into()
}

/// Parses the preprocessed code, or the input's own if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_parse(shader: *mut CShader, input: *const Input) -> c_int {
    let (Some(handle), Some(input)) = (unsafe { (shader.as_mut(), input.as_ref()) }) else {
        return 0;
    };
    let source = match &handle.shader.preprocessed {
        Some(text) => Source::from_strings([(None, text.as_str().as_bytes())]),
        None => unsafe { input.source() },
    };
    unsafe { handle.run(input, source, Shader::parse) }.into()
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_get_preprocessed_code(
    shader: *mut CShader,
) -> *const c_char {
    let text = unsafe { shader.as_ref() }.and_then(|handle| handle.shader.preprocessed.as_ref());
    text.map_or(c"".as_ptr(), Text::as_ptr)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_set_preprocessed_code(
    shader: *mut CShader,
    code: *const c_char,
) {
    let code = unsafe { terminated_text(code) };
    if let Some(handle) = unsafe { shader.as_mut() } {
        handle.shader.preprocessed = code.map(Text::new);
        handle.has_read_preamble = false;
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn glslang_shader_get_info_log(shader: *mut CShader) -> *const c_char {
    unsafe { shader.as_ref() }.map_or(c"".as_ptr(), |handle| handle.shader.log.as_ptr())
}

/// It would hold glslang's syntax tree.
#[unsafe(no_mangle)]
pub extern "C" fn glslang_shader_get_info_debug_log(_shader: *mut CShader) -> *const c_char {
    c"".as_ptr()
}
