//! The SPIR-V toolchain in pure Rust.

#[cfg(feature = "glsl")]
pub mod glsl;
mod tools;

#[cfg(feature = "glsl")]
pub use glsl::{Compiler, Diagnostics, FileIncluder, Shader, Source, Stage};
#[cfg(feature = "asm")]
pub use spirant_asm as asm;
pub use spirant_grammar as grammar;
#[cfg(feature = "headers")]
pub use spirant_headers as headers;
#[cfg(feature = "opt")]
pub use spirant_opt as opt;
#[cfg(feature = "reflect")]
pub use spirant_reflect as reflect;
pub use spirant_spirv as spirv;
#[cfg(feature = "val")]
pub use spirant_val as val;
#[allow(unused_imports)]
pub use tools::*;
