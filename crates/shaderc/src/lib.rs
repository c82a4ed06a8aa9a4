//! The C interface of libshaderc, as a thin layer over the crate `spirant`. The headers are in
//! `include`, and tests keep them in step with the functions and constants here.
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
mod ffi;
#[cfg(test)]
mod headers_test;
mod hlsl;
mod include;
mod options;
mod reflect;
mod result;
mod settings;

pub use compile::*;
pub use constants::*;
pub use hlsl::*;
pub use include::*;
pub use options::*;
pub use reflect::*;
pub use result::*;
pub use settings::shaderc_compile_options;
