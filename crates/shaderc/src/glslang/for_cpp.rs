//! The functions of `spirant_glslang.h`, which the C++ headers are written over. Only those headers
//! call them, and they never pass a null handle.

use std::ffi::{c_char, c_int, c_uint};
use std::ptr::null;
use std::sync::Mutex;

use spirant::glsl::name_from_bytes;
use spirant::spirv::Client;
use spirant::{Compiler, Source};

use super::dialect::{DIALECT_VERSION, Dialect, Messages};
use super::include::{CallbackIncluder, Callbacks};
use super::limits::Limits;
use super::lock;
use super::log::Text;
use super::program::{Program, SpvOptions};
use super::reflection::View;
use super::settings::{Mapping, Settings};
use super::shader::{Request, Shader};
use crate::ffi::{
    bytes, guard, handle, items, release, terminated_bytes, terminated_text, terminated_texts, text,
};

/// `spirant_glslang_setting`
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "only C++ makes them")]
pub enum Setting {
    EntryPoint,
    SourceEntryPoint,
    Process,
    OverridingVersion,
    AutoBindings,
    AutoLocations,
    BindingsPerKind,
    UniformLocation,
    UniformBase,
    InvertY,
    NanClamp,
    DiscardTerminates,
    CombineSamplers,
    RelaxedRules,
    BlockBacking,
    UniformBlockName,
    UniformBlockSet,
    UniformBlockBinding,
    CounterBlockPrefix,
    CounterBlockSet,
    Library,
    SourceText,
    SourceFile,
}

impl Setting {
    fn apply(self, settings: &mut Settings, number: c_uint, text: String) {
        let mut switch = |switch: fn(Compiler, bool) -> Compiler| {
            settings.configure(|compiler| switch(compiler, number != 0))
        };
        match self {
            Self::AutoBindings => switch(Compiler::auto_bindings),
            Self::AutoLocations => switch(Compiler::auto_locations),
            Self::BindingsPerKind => switch(Compiler::bindings_per_kind),
            Self::InvertY => switch(Compiler::invert_y),
            Self::NanClamp => switch(Compiler::nan_clamp),
            Self::DiscardTerminates => switch(Compiler::discard_terminates),
            Self::CombineSamplers => switch(Compiler::combine_samplers),
            Self::RelaxedRules => switch(Compiler::relaxed_rules),
            Self::Library => switch(Compiler::library),

            Self::UniformLocation => settings.configure(|own| own.uniform_location(text, number)),
            Self::UniformBase => settings.configure(|own| own.uniform_base(number)),
            Self::UniformBlockName => settings.configure(|own| own.uniform_block_name(text)),
            Self::UniformBlockSet => settings.configure(|own| own.uniform_block_set(number)),
            Self::UniformBlockBinding => {
                settings.configure(|own| own.uniform_block_binding(number))
            }
            Self::CounterBlockPrefix => settings.configure(|own| own.counter_block_prefix(text)),
            Self::CounterBlockSet => settings.configure(|own| own.counter_block_set(number)),
            Self::BlockBacking => settings.set_backing(text, number),

            Self::EntryPoint => settings.entry_point = text,
            Self::SourceEntryPoint => settings.source_entry_point = text,
            Self::OverridingVersion => settings.overriding_version = number as c_int,
            Self::Process => settings.notes.processes.push(text),
            Self::SourceText => settings.add_source_text(&text),
            Self::SourceFile => settings.notes.file_name = Some(text),
        }
    }
}

/// `spirant_glslang_request`. The strings are as `glShaderSource` takes them.
#[repr(C)]
pub struct CppRequest {
    strings: *const *const c_char,
    lengths: *const c_int,
    names: *const *const c_char,
    count: usize,
    preamble: *const c_char,
    limits: *const Limits,
    dialect: Dialect,
    callbacks: Callbacks,
}

impl CppRequest {
    unsafe fn source(&self) -> Source {
        unsafe {
            let lengths = items(self.lengths, self.count);
            let names = items(self.names, self.count);
            let strings = items(self.strings, self.count).iter().enumerate();
            Source::from_strings(strings.map(|(index, &string)| {
                let name = names.get(index).and_then(|&name| terminated_bytes(name));
                let content = match lengths.get(index) {
                    Some(&length @ 0..) => bytes(string, length as usize),
                    _ => terminated_bytes(string).unwrap_or_default(),
                };
                (name.filter(|name| !name.is_empty()).map(name_from_bytes), content)
            }))
        }
    }

    unsafe fn run(&self, shader: &mut Shader, step: fn(&mut Shader, Request<'_>) -> bool) -> bool {
        let request = Request {
            source: unsafe { self.source() },
            dialect: self.dialect,
            limits: unsafe { self.limits.as_ref() },
            preamble: unsafe { terminated_text(self.preamble) }.unwrap_or_default(),
            includer: &mut CallbackIncluder::new(self.callbacks),
        };
        step(shader, request)
    }
}

/// The versions that a dialect compiles for, as `SpvVersion` has them.
#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_describe(
    dialect: &Dialect,
    spirv: &mut c_uint,
    vulkan: &mut c_int,
    opengl: &mut c_int,
) {
    let target = dialect.target().ok().flatten();
    *spirv = target.map_or(0, |target| target.version.0);
    (*vulkan, *opengl) = match target.map(|target| target.client) {
        Some(Client::Vulkan(major, minor)) => {
            (c_int::from(major) << 22 | c_int::from(minor) << 12, 0)
        }
        Some(_) => (0, DIALECT_VERSION),
        None => (0, 0),
    };
}

#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_shader_create(stage: c_uint) -> *mut Shader {
    handle(Shader::new(stage))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_shader_delete(shader: *mut Shader) {
    unsafe { release(shader) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_shader_set(
    shader: &Shader,
    setting: Setting,
    number: c_uint,
    start: *const c_char,
    length: usize,
) {
    let text = unsafe { text(start, length) };
    shader.shared.change(|settings| setting.apply(settings, number, text));
}

/// A null `set` stands for all sets.
#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_shader_shift(
    shader: &Shader,
    resource_type: c_uint,
    base: c_uint,
    set: Option<&c_uint>,
) {
    shader.shared.change(|settings| settings.shift_bindings(resource_type, base, set.copied()));
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_shader_set_resource_sets(
    shader: &Shader,
    words: *const *const c_char,
    count: usize,
) {
    let words = unsafe { terminated_texts(words, count) };
    shader.shared.change(|settings| settings.set_resource_sets(&words));
}

/// The text, or null after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_shader_preprocess(
    shader: &mut Shader,
    request: &CppRequest,
) -> *const c_char {
    unsafe { request.run(shader, Shader::preprocess) };
    shader.preprocessed.as_ref().map_or(null(), Text::as_ptr)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_shader_parse(
    shader: &mut Shader,
    request: &CppRequest,
) -> bool {
    unsafe { request.run(shader, Shader::parse) }
}

#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_shader_log(shader: &Shader) -> *const c_char {
    shader.log.as_ptr()
}

/// `GlslangToSpv` takes a constant, so threads may call it for several stages at once.
type CppProgram = Mutex<Program>;

/// With a shader, it is the program that generates that shader alone.
#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_program_create(alone: Option<&Shader>) -> *mut CppProgram {
    handle(Mutex::new(alone.map_or_else(Program::default, Program::of_shader)))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_program_delete(program: *mut CppProgram) {
    unsafe { release(program) }
}

#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_program_add(program: &CppProgram, shader: Option<&Shader>) {
    lock(program).add(shader);
}

#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_program_link(program: &CppProgram, messages: Messages) -> bool {
    lock(program).link(messages)
}

#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_program_map(program: &CppProgram, across_stages: bool) -> bool {
    lock(program).map(if across_stages { Mapping::AcrossStages } else { Mapping::EachStage })
}

/// The answers, which hold until the next call, or null after an error.
#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_program_reflect(
    program: &CppProgram,
    flags: c_uint,
) -> *const View {
    let mut program = lock(program);
    let succeeded = program.reflect(flags);
    let reflection = program.reflection.as_ref().filter(|_| succeeded);
    reflection.map_or(null(), |reflection| &reflection.view)
}

#[unsafe(no_mangle)]
pub extern "C" fn spirant_glslang_program_log(program: &CppProgram) -> *const c_char {
    lock(program).log.as_ptr()
}

/// `spirant_glslang_output`: a module, or else text.
#[repr(C)]
pub struct Output {
    words: *const u32,
    count: usize,
    text: *const c_char,
    /// What those point to. C++ does not see it.
    _owned: (Vec<u32>, Text),
}

fn output(words: Vec<u32>, text: Text) -> *mut Output {
    let start = words.as_ptr();
    handle(Output { words: start, count: words.len(), text: text.as_ptr(), _owned: (words, text) })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_program_generate(
    program: &CppProgram,
    stage: c_uint,
    options: &SpvOptions,
) -> *mut Output {
    match unsafe { lock(program).generate(stage, options) } {
        Ok(words) => output(words, Text::default()),
        Err(errors) => output(Vec::new(), Text::new(errors)),
    }
}

/// The text of a module, or of the reason why it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_disassemble(
    words: *const u32,
    count: usize,
) -> *mut Output {
    let text = match guard(|| spirant::disassemble(unsafe { items(words, count) })) {
        Ok(Ok(text)) => text,
        Ok(Err(error)) => format!("error: {error}\n"),
        Err(bug) => format!("error: {bug}\n"),
    };
    output(Vec::new(), Text::new(text))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_glslang_output_delete(output: *mut Output) {
    unsafe { release(output) }
}
