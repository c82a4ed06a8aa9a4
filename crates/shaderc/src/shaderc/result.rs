//! What a compilation gives back.

use std::ffi::{CString, c_char};

use spirant::Diagnostics;
use spirant::glsl::{Format, Severity};

use super::constants::{shaderc_compilation_status, shaderc_compilation_status_null_result_object};
use crate::ffi::release;

/// The output and the messages of one compilation. They live until it is released.
pub type shaderc_compilation_result_t = *mut shaderc_compilation_result;

pub struct shaderc_compilation_result {
    status: shaderc_compilation_status,
    output: Option<Output>,
    messages: CString,
    errors: usize,
    warnings: usize,
}

pub(crate) enum Output {
    Words(Vec<u32>),
    /// It ends with a zero that its length does not count.
    Text(Vec<u8>),
}

impl Output {
    pub(crate) fn text(mut bytes: Vec<u8>) -> Self {
        bytes.push(0);
        Self::Text(bytes)
    }
}

impl shaderc_compilation_result {
    pub(crate) fn new(
        status: shaderc_compilation_status,
        output: Option<Output>,
        diagnostics: &Diagnostics,
    ) -> Self {
        // Rendering writes a zero as an escape.
        let messages = CString::new(diagnostics.render(Format::Glslc)).unwrap_or_default();
        let errors = diagnostics.count(Severity::Error);
        let warnings = diagnostics.count(Severity::Warning);
        Self { status, output, messages, errors, warnings }
    }
}

/// Frees a result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_result_release(result: shaderc_compilation_result_t) {
    unsafe { release(result) }
}

/// The size of the output in bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_result_get_length(result: shaderc_compilation_result_t) -> usize {
    match unsafe { result.as_ref() }.and_then(|result| result.output.as_ref()) {
        Some(Output::Words(words)) => size_of_val(&words[..]),
        Some(Output::Text(bytes)) => bytes.len() - 1,
        None => 0,
    }
}

/// The output, or null after an error. A module is aligned for `uint32_t`, and text ends with a
/// zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_result_get_bytes(
    result: shaderc_compilation_result_t,
) -> *const c_char {
    match unsafe { result.as_ref() }.and_then(|result| result.output.as_ref()) {
        Some(Output::Words(words)) => words.as_ptr().cast(),
        Some(Output::Text(bytes)) => bytes.as_ptr().cast(),
        None => std::ptr::null(),
    }
}

/// The number of warnings among the messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_result_get_num_warnings(
    result: shaderc_compilation_result_t,
) -> usize {
    unsafe { result.as_ref() }.map_or(0, |result| result.warnings)
}

/// The number of errors among the messages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_result_get_num_errors(
    result: shaderc_compilation_result_t,
) -> usize {
    unsafe { result.as_ref() }.map_or(0, |result| result.errors)
}

/// Whether there is an output, or else why not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_result_get_compilation_status(
    result: shaderc_compilation_result_t,
) -> shaderc_compilation_status {
    unsafe { result.as_ref() }
        .map_or(shaderc_compilation_status_null_result_object, |result| result.status)
}

/// The errors and warnings, each a line `file:line: error: 'token' : text`. It is never null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn shaderc_result_get_error_message(
    result: shaderc_compilation_result_t,
) -> *const c_char {
    unsafe { result.as_ref() }.map_or(c"".as_ptr(), |result| result.messages.as_ptr())
}
