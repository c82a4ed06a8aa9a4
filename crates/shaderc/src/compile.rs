//! The functions that compile.

use std::ffi::{c_char, c_int, c_uint};
use std::panic::{AssertUnwindSafe, catch_unwind};

use spirant::asm::AssembleOptions;
use spirant::glsl::{Profile, Report, Unit, Version, name_from_bytes};
use spirant::{Compiler, Diagnostics, Source, Stage, spirv};

use crate::include::Callbacks;
use crate::result::Output;
use crate::*;

/// A compiler. It holds nothing, and any number of threads may use one at once.
pub type shaderc_compiler_t = *mut shaderc_compiler;

pub struct shaderc_compiler;

type Failure = (shaderc_compilation_status, Diagnostics);
type Outcome = Result<(Output, Diagnostics), Failure>;

fn failure(status: shaderc_compilation_status, message: impl ToString) -> Failure {
    (status, Report::error(message.to_string()).into())
}

/// Does the work under the options, and keeps a panic on this side of the interface.
unsafe fn run(
    options: shaderc_compile_options_t,
    work: impl FnOnce(&Compiler, Callbacks) -> Outcome,
) -> shaderc_compilation_result_t {
    let with = |options: &shaderc_compile_options| match options.refusal() {
        // The `shaderc` crate panics on `configuration_error`.
        Some(reason) => Err(failure(shaderc_compilation_status_compilation_error, reason)),
        None => work(&options.compiler, options.callbacks),
    };

    let outcome = catch_unwind(AssertUnwindSafe(|| match unsafe { options.as_ref() } {
        Some(options) => with(options),
        None => with(&shaderc_compile_options::default()),
    }));
    let internal = |_| {
        Err(failure(shaderc_compilation_status_internal_error, "spirant failed; this is a bug"))
    };
    handle(match outcome.unwrap_or_else(internal) {
        Ok((output, warnings)) => shaderc_compilation_result::new(
            shaderc_compilation_status_success,
            Some(output),
            &warnings,
        ),
        Err((status, errors)) => shaderc_compilation_result::new(status, None, &errors),
    })
}

/// The stage that a kind forces, and the one that it falls back on.
pub(crate) fn stages(kind: shaderc_shader_kind) -> (Option<Stage>, Option<Stage>) {
    use Stage::*;
    const RUNS: [(shaderc_shader_kind, shaderc_shader_kind, &[Stage]); 3] = [
        (
            shaderc_vertex_shader,
            shaderc_glsl_default_vertex_shader,
            &[Vertex, Fragment, Compute, Geometry, TessControl, TessEvaluation],
        ),
        (
            shaderc_raygen_shader,
            shaderc_glsl_default_raygen_shader,
            &[RayGeneration, AnyHit, ClosestHit, Miss, Intersection, Callable],
        ),
        (shaderc_task_shader, shaderc_glsl_default_task_shader, &[Task, Mesh]),
    ];
    let at = |first, stages: &[Stage]| stages.get(kind.checked_sub(first)? as usize).copied();
    (RUNS.iter().find_map(|run| at(run.0, run.2)), RUNS.iter().find_map(|run| at(run.1, run.2)))
}

unsafe fn compile(
    source: &[u8],
    kind: shaderc_shader_kind,
    name: *const c_char,
    options: shaderc_compile_options_t,
    produce: impl FnOnce(&Compiler, Unit, &mut Callbacks) -> Outcome,
) -> shaderc_compilation_result_t {
    let name = unsafe { terminated_bytes(name) };
    let (stage, default_stage) = stages(kind);
    let work = |compiler: &Compiler, mut callbacks| {
        let name = name.ok_or_else(|| {
            failure(shaderc_compilation_status_compilation_error, "the file's name is null")
        })?;
        let unit = Unit {
            source: Source::from_bytes(name_from_bytes(name), source),
            stage,
            default_stage,
        };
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
    let diagnostics = Diagnostics { reports: outcome.reports };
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
            module(compiler, unit, includer)
                .map(|(words, warnings)| (Output::Words(words), warnings))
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
    let kind = if stages(kind) == (None, None) { shaderc_glsl_default_vertex_shader } else { kind };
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
        let options =
            AssembleOptions { version: Some(compiler.target.version), ..Default::default() };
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
    let Ok(parsed) = Version::parse(&text) else { return false };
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

unsafe fn store<T>(place: *mut T, value: T) {
    if !place.is_null() {
        unsafe { place.write(value) }
    }
}
