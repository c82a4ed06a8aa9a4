//! The SPIR-V toolchain in pure Rust.

pub use spirant_grammar as grammar;
pub use spirant_spirv as spirv;
