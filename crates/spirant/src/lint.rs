//! Finds derivatives in divergent control flow.
//!
//! ```
//! use spirant::glsl::DebugInfo;
//! use spirant::spirv::{Grammar, Module};
//!
//! let source = "#version 450
//!     layout(location = 0) in float x;
//!     layout(location = 0) out float slope;
//!     void main() {
//!         if (x > 0)
//!             slope = dFdx(x);
//!     }";
//! let shader = spirant::Compiler::new().debug_info(DebugInfo::Lines).compile("a.frag", source)?;
//! let findings = spirant::lint::lint(&Module::parse(shader.words, Grammar::builtin())?)?;
//! assert_eq!(findings[0].derivative.place, Some(("a.frag".into(), 6)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_inspect::lint::{Finding, LintError, Site, lint};
