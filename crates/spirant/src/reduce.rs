//! Shrinks a module while a test still finds it interesting. `Compiler::reduce` does the same for
//! GLSL source.
//!
//! ```
//! use spirant::reduce::{ReduceOptions, reduce_module};
//!
//! let source = "#version 450
//!     layout(location = 0) in float x;
//!     layout(location = 0) out float y;
//!     void main() { y = x > 0 ? sqrt(x) : sin(x); }";
//! let shader = spirant::Compiler::new().compile("a.frag", source)?;
//!
//! let mut has_sine = |words: &[u32]| spirant::disassemble(words).unwrap().contains("Sin").into();
//! let reduced = reduce_module(&shader.words, &ReduceOptions::default(), &mut has_sine)?;
//! assert!(!spirant::disassemble(&reduced)?.contains("Sqrt"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_reduce::{ReduceError, ReduceOptions, Verdict, reduce_module};
