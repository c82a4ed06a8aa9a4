//! The functions that compile.

use std::ffi::{c_char, c_int, c_uint};

use spirant::asm::AssembleOptions;
use spirant::glsl::{GlslVersion, Profile, Report, Unit, name_from_bytes};
use spirant::{Compiler, Diagnostics, Source, spirv};

use super::constants::*;
use super::include::Callbacks;
use super::options::shaderc_compile_options_t;
use super::result::{Output, shaderc_compilation_result, shaderc_compilation_result_t};
use super::settings::{default_stage, forced_stage, shaderc_compile_options};
use crate::ffi::{bytes, guard, handle, release, store, terminated_bytes};

/// A compiler. It holds nothing, and any number of threads may use one at once.
pub type shaderc_compiler_t = *mut shaderc_compiler;

pub struct shaderc_compiler;

/// The status, and the errors.
pub(crate) type Failure = (shaderc_compilation_status, Diagnostics);
/// On success, the output and the warnings.
type Outcome = Result<(Output, Diagnostics), Failure>;

pub(crate) fn failure(status: shaderc_compilation_status, message: impl ToString) -> Failure {
    (status, Report::error(message.to_string()).into())
}

/// Does the work under the options, and keeps a panic on this side of the interface.
pub(crate) unsafe fn run(
    options: shaderc_compile_options_t,
    work: impl FnOnce(&Compiler, Callbacks) -> Outcome,
) -> shaderc_compilation_result_t {
    let with = |options: &shaderc_compile_options| match options.refusal() {
        // The `shaderc` crate panics on `configuration_error`.
        Some(reason) => Err(failure(shaderc_compilation_status_compilation_error, reason)),
        None => work(&options.compiler, options.callbacks),
    };

    let outcome = guard(|| match unsafe { options.as_ref() } {
        Some(options) => with(options),
        None => with(&shaderc_compile_options::default()),
    });
    let outcome =
        outcome.unwrap_or_else(|bug| Err(failure(shaderc_compilation_status_internal_error, bug)));

    let (status, output, diagnostics) = match outcome {
        Ok((output, warnings)) => (shaderc_compilation_status_success, Some(output), warnings),
        Err((status, errors)) => (status, None, errors),
    };
    handle(shaderc_compilation_result::new(status, output, &diagnostics))
}

/// Like [`run`], for work on a source of GLSL.
unsafe fn compile(
    source: &[u8],
    kind: shaderc_shader_kind,
    name: *const c_char,
    options: shaderc_compile_options_t,
    produce: impl FnOnce(&Compiler, Unit, &mut Callbacks) -> Outcome,
) -> shaderc_compilation_result_t {
    let name = unsafe { terminated_bytes(name) };
    let work = |compiler: &Compiler, mut callbacks| {
        let name = name.ok_or_else(|| {
            failure(shaderc_compilation_status_compilation_error, "the file's name is null")
        })?;
        // As in libshaderc, the file's name never gives the stage.
        let source = Source::from_bytes(name_from_bytes(name), source);
        let unit = Unit::new(source).stage(forced_stage(kind)).default_stage(default_stage(kind));
        produce(compiler, unit, &mut callbacks)
    };
    unsafe { run(options, work) }
}

/// The module of a unit, and the warnings.
fn module(
    compiler: &Compiler,
    unit: Unit,
    includer: &mut Callbacks,
) -> Result<(Vec<u32>, Diagnostics), Failure> {
    let mut outcome = compiler.compile_program(vec![unit], includer);
    let diagnostics = Diagnostics::from(outcome.reports);
    match outcome.modules.pop() {
        Some(module) => Ok((module.words, diagnostics)),
        None if outcome.lacks_stage => Err((shaderc_compilation_status_invalid_stage, diagnostics)),
        None => Err((shaderc_compilation_status_compilation_error, diagnostics)),
    }
}

/// Makes a compiler, at no cost.
#[unsafe(no_mangle)]
pub extern "C" fn shaderc_compiler_initialize() -> shaderc_compiler_t {
    handle(shaderc_compiler)
}

/// Frees a compiler.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compiler_release(compiler: shaderc_compiler_t) {
    unsafe { release(compiler) }
}

/// Compiles GLSL to a module, whose entry point is always `main`. The options may be null. The
/// result never is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_spv(
    _compiler: shaderc_compiler_t,
    source: *const c_char,
    size: usize,
    kind: shaderc_shader_kind,
    file_name: *const c_char,
    _entry_point: *const c_char,
    options: shaderc_compile_options_t,
) -> shaderc_compilation_result_t {
    unsafe {
        compile(bytes(source, size), kind, file_name, options, |compiler, unit, includer| {
            let (words, warnings) = module(compiler, unit, includer)?;
            Ok((Output::Words(words), warnings))
        })
    }
}

/// The same, with the module as assembly text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_spv_assembly(
    _compiler: shaderc_compiler_t,
    source: *const c_char,
    size: usize,
    kind: shaderc_shader_kind,
    file_name: *const c_char,
    _entry_point: *const c_char,
    options: shaderc_compile_options_t,
) -> shaderc_compilation_result_t {
    unsafe {
        compile(bytes(source, size), kind, file_name, options, |compiler, unit, includer| {
            let (words, warnings) = module(compiler, unit, includer)?;
            let text = spirant::disassemble(&words);
            let text =
                text.map_err(|error| failure(shaderc_compilation_status_compilation_error, error))?;
            Ok((Output::text(text.into_bytes()), warnings))
        })
    }
}

/// Gives the source after preprocessing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_compile_into_preprocessed_text(
    _compiler: shaderc_compiler_t,
    source: *const c_char,
    size: usize,
    kind: shaderc_shader_kind,
    file_name: *const c_char,
    _entry_point: *const c_char,
    options: shaderc_compile_options_t,
) -> shaderc_compilation_result_t {
    // Preprocessing needs no stage, so its errors are never about that.
    let has_stage = forced_stage(kind).or(default_stage(kind)).is_some();
    let kind = if has_stage { kind } else { shaderc_glsl_default_vertex_shader };
    unsafe {
        compile(bytes(source, size), kind, file_name, options, |compiler, unit, includer| {
            match compiler.preprocess_unit(unit, includer) {
                Ok((text, warnings)) => Ok((Output::text(text.into_bytes()), warnings)),
                Err(errors) => Err((shaderc_compilation_status_compilation_error, errors)),
            }
        })
    }
}

/// Assembles text to a module, with the version of SPIR-V that the options give.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_assemble_into_spv(
    _compiler: shaderc_compiler_t,
    source: *const c_char,
    size: usize,
    options: shaderc_compile_options_t,
) -> shaderc_compilation_result_t {
    let source = unsafe { bytes(source, size) };
    let work = |compiler: &Compiler, _| {
        let version = compiler.get_target().map(|target| target.version);
        let options = AssembleOptions::default().version(version);
        let words = spirant::asm::assemble(source, spirv::Grammar::builtin(), &options);
        let words =
            words.map_err(|error| failure(shaderc_compilation_status_invalid_assembly, error))?;
        Ok((Output::Words(words), Diagnostics::default()))
    };
    unsafe { run(options, work) }
}

/// Gives the latest version of SPIR-V, as a module's header has it, and its revision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_get_spv_version(version: *mut c_uint, revision: *mut c_uint) {
    unsafe {
        store(version, shaderc_spirv_version_1_6);
        store(revision, 1);
    }
}

/// Reads a version such as `450`, `450core` or `310es`, and tells whether it is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_parse_version_profile(
    text: *const c_char,
    version: *mut c_int,
    profile: *mut shaderc_profile,
) -> bool {
    let text = String::from_utf8_lossy(unsafe { terminated_bytes(text) }.unwrap_or_default());
    let Ok(parsed) = GlslVersion::parse(&text) else { return false };

    // The profile is the one that was written, so a bare number has none.
    let written = match parsed.profile {
        _ if text.ends_with('0') => shaderc_profile_none,
        Profile::Es => shaderc_profile_es,
        Profile::Compatibility => shaderc_profile_compatibility,
        Profile::Core | Profile::None => shaderc_profile_core,
    };
    unsafe {
        store(version, parsed.number.into());
        store(profile, written);
    }
    true
}
