//! The SPIR-V headers of each language, written from a grammar.
//!
//! ```
//! use spirant::grammar::Grammar;
//! use spirant::headers::{Language, headers};
//!
//! let files = headers(Grammar::builtin(), Language::Python);
//! assert_eq!(files[0].path, "spirv.py");
//! ```

pub use spirant_headers::{HeaderFile, Language, headers};
