//! The native library: the C interfaces of libshaderc, glslang and SPIRV-Tools, as thin layers over
//! the crate `spirant`. The headers are in `include`, with the C++ interfaces written over the C
//! functions. Tests keep them in step with the functions and constants here.
//!
//! # Safety
//!
//! Every function has the same contract. A handle is null, or came from this library and has not
//! been released. A string is null or ends with a zero, and a pointer with a length is null or
//! points to that many items. No handle is changed while another thread uses it. All `unsafe` here
//! relies on that and on nothing else.

#![allow(unsafe_code, non_camel_case_types, non_upper_case_globals, clippy::missing_safety_doc)]

mod ffi;
mod glslang;
mod shaderc;
#[cfg(feature = "spirv-tools")]
mod tools;

pub use shaderc::*;
