//! Diagnostics, and the way of a failure to the caller.

use std::ffi::{CString, c_char, c_uint};
use std::io::Write;
use std::ptr::null_mut;

use super::status::{
    Failure, Outcome, SPV_ERROR_INTERNAL, SPV_ERROR_INVALID_DIAGNOSTIC, SPV_SUCCESS, spv_result_t,
};
use crate::ffi::{guard, handle, release, store, terminated_bytes};

pub const SPV_MSG_ERROR: c_uint = 2;

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct spv_position_t {
    pub line: usize,
    pub column: usize,
    pub index: usize,
}

/// C sees the first three fields.
#[repr(C)]
pub struct spv_diagnostic_t {
    pub position: spv_position_t,
    pub error: *const c_char,
    is_text_source: bool,
    storage: CString,
}

pub type spv_diagnostic = *mut spv_diagnostic_t;

impl spv_diagnostic_t {
    fn new(position: spv_position_t, message: &[u8], is_text_source: bool) -> Self {
        let storage = c_string(message);
        Self { position, error: storage.as_ptr(), is_text_source, storage }
    }
}

/// A zero would end the text early, so it becomes a question mark.
pub fn c_string(text: &[u8]) -> CString {
    let bytes: Vec<u8> = text.iter().map(|&byte| if byte == 0 { b'?' } else { byte }).collect();
    CString::new(bytes).unwrap_or_default()
}

/// Does the work of a call and gives its status. A failure is stored in `diagnostic`, or goes to
/// `otherwise` if that is null.
pub unsafe fn answer(
    diagnostic: *mut spv_diagnostic,
    work: impl FnOnce() -> Outcome,
    otherwise: impl FnOnce(&spv_diagnostic_t),
) -> spv_result_t {
    unsafe { store(diagnostic, null_mut()) };
    let failure = match guard(work) {
        Ok(Ok(())) => return SPV_SUCCESS,
        Ok(Err(failure)) => failure,
        Err(message) => Failure::new(SPV_ERROR_INTERNAL, message),
    };

    if let Some(message) = failure.message {
        let report =
            spv_diagnostic_t::new(failure.position, message.as_bytes(), failure.is_in_text);
        if diagnostic.is_null() {
            otherwise(&report);
        } else {
            unsafe { store(diagnostic, handle(report)) };
        }
    }
    failure.status
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvDiagnosticCreate(
    position: *const spv_position_t,
    message: *const c_char,
) -> spv_diagnostic {
    match unsafe { position.as_ref().zip(terminated_bytes(message)) } {
        Some((&position, message)) => handle(spv_diagnostic_t::new(position, message, false)),
        None => null_mut(),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvDiagnosticDestroy(diagnostic: spv_diagnostic) {
    unsafe { release(diagnostic) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvDiagnosticPrint(diagnostic: spv_diagnostic) -> spv_result_t {
    if diagnostic.is_null() {
        return SPV_ERROR_INVALID_DIAGNOSTIC;
    }

    // The caller may have made this one itself, so only the fields that C knows of are read.
    let spv_position_t { line, column, index } = unsafe { (*diagnostic).position };
    let message = unsafe { terminated_bytes((*diagnostic).error) }.unwrap_or_default();
    let place = if unsafe { (*diagnostic).is_text_source } {
        format!("{}: {}: ", line.saturating_add(1), column.saturating_add(1))
    } else if index > 0 {
        format!("{index}: ")
    } else {
        String::new()
    };

    let text = [b"error: ", place.as_bytes(), message, b"\n"].concat();
    match std::io::stderr().write_all(&text) {
        Ok(()) => SPV_SUCCESS,
        Err(_) => SPV_ERROR_INTERNAL,
    }
}
