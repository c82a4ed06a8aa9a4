//! The difference between two modules, whatever numbers their ids have.
//!
//! ```
//! use spirant::diff::{DiffOptions, diff};
//! use spirant::spirv::{Grammar, Module};
//!
//! let old = spirant::assemble("%float = OpTypeFloat 32  %half = OpConstant %float 0.5")?;
//! let new = spirant::assemble("%float = OpTypeFloat 32  %bool = OpTypeBool")?;
//! let old = Module::parse(old, Grammar::builtin())?;
//! let new = Module::parse(new, Grammar::builtin())?;
//!
//! let difference = diff(&old, &new, &DiffOptions::default().no_header(true).no_indent(true))?;
//! assert!(!difference.is_same());
//! let expected = " %1 = OpTypeFloat 32\n-%2 = OpConstant %1 0.5\n+%3 = OpTypeBool\n";
//! assert_eq!(difference.to_string(), expected);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_inspect::diff::{Diff, DiffError, DiffLine, DiffOptions, diff};
