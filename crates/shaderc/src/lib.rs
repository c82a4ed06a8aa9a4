//! The C interface of libshaderc. `cargo xtask` writes the headers in `include` from this source,
//! comments and all.
//!
//! # Safety
//!
//! Every function has the same contract. A handle is null, or came from this library and has not
//! been released. A string is null or ends with a zero, and a pointer with a length is null or
//! points to that many bytes. Options are not changed while another thread uses them. All `unsafe`
//! here relies on that and on nothing else.

#![allow(unsafe_code, non_camel_case_types, non_upper_case_globals, clippy::missing_safety_doc)]

mod compile;
mod constants;
mod env;
mod include;
mod options;
mod result;
mod status;

use std::ffi::{CStr, c_char};

pub use compile::*;
pub use constants::*;
pub use env::*;
pub use include::*;
pub use options::*;
pub use result::*;
pub use status::*;

unsafe fn bytes<'a>(start: *const c_char, length: usize) -> &'a [u8] {
    if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start.cast(), length) } }
}

unsafe fn text(start: *const c_char, length: usize) -> String {
    String::from_utf8_lossy(unsafe { bytes(start, length) }).into_owned()
}

unsafe fn terminated_bytes<'a>(start: *const c_char) -> Option<&'a [u8]> {
    (!start.is_null()).then(|| unsafe { CStr::from_ptr(start) }.to_bytes())
}

fn handle<T>(value: T) -> *mut T {
    Box::into_raw(Box::new(value))
}

unsafe fn release<T>(handle: *mut T) {
    if !handle.is_null() {
        drop(unsafe { Box::from_raw(handle) });
    }
}
