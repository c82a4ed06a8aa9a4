//! Reflection as JSON, which `spirant_reflect.h` declares. libshaderc does not have it.

use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

use spirant::Diagnostics;
use spirant::glsl::name_from_bytes;
use spirant::reflect::{Pipeline, Reflection};
use spirant::spirv::words_from_bytes;

use super::compile::{Failure, failure, run};
use super::constants::shaderc_compilation_status_validation_error;
use super::result::{Output, shaderc_compilation_result_t};
use crate::ffi::{bytes, terminated_bytes};

/// A SPIR-V module, with the name that errors give it.
#[repr(C)]
pub struct spirant_module {
    pub name: *const c_char,
    pub bytes: *const c_void,
    pub size: usize,
}

fn invalid(message: impl ToString) -> Failure {
    failure(shaderc_compilation_status_validation_error, message)
}

unsafe fn read(module: &spirant_module, position: usize) -> Result<(String, Reflection), Failure> {
    let name = unsafe { terminated_bytes(module.name) };
    let name = name.map_or_else(|| format!("module {position}"), name_from_bytes);

    let words = words_from_bytes(unsafe { bytes(module.bytes.cast(), module.size) });
    match words.map_err(Into::into).and_then(|words| spirant::reflect(&words)) {
        Ok(reflection) => Ok((name, reflection)),
        Err(error) => Err(invalid(format!("{name}: {error}"))),
    }
}

fn json(report: impl FnOnce() -> Result<String, Failure>) -> shaderc_compilation_result_t {
    unsafe { run(null_mut(), |_, _| Ok((Output::text(report()?.into()), Diagnostics::default()))) }
}

/// The interface of one module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_reflect_module(
    module: *const spirant_module,
) -> shaderc_compilation_result_t {
    json(|| {
        let module = unsafe { module.as_ref() }.ok_or_else(|| invalid("the module is null"))?;
        let (_, reflection) = unsafe { read(module, 0) }?;
        Ok(reflection.to_json())
    })
}

/// The merged interface of the stages of a pipeline.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_reflect_pipeline(
    modules: *const spirant_module,
    count: usize,
) -> shaderc_compilation_result_t {
    json(|| {
        if modules.is_null() || count == 0 {
            return Err(invalid("there are no modules"));
        }
        let mut stages = Vec::new();
        for position in 0..count {
            stages.push(unsafe { read(&*modules.add(position), position) }?);
        }
        Ok(Pipeline::new(stages).map_err(invalid)?.to_json())
    })
}
