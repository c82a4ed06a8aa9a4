//! The SPIR-V toolchain in pure Rust.

#[cfg(feature = "asm")]
pub use spirant_asm as asm;
pub use spirant_grammar as grammar;
pub use spirant_spirv as spirv;
