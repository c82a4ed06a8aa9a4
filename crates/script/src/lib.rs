//! The calls that the packages for Python and JavaScript share, so that both take the same options
//! and give the same results and errors.
//!
//! Options come as a JSON object, with names in `snake_case` or `camelCase`. Text has no byte-order
//! mark, a module comes as the bytes of a `.spv` file, and diagnostics go back as JSON.
//!
//! ```
//! use spirant::glsl::NoIncludes;
//!
//! let source = "#version 450\nvoid main() {}";
//! let options = r#"{"stage": "comp", "target": "vulkan1.3"}"#;
//! let shader = spirant_script::compile(source, options, &mut NoIncludes).unwrap();
//! assert_eq!(shader.words[1], 0x0001_0600);
//! ```

#![deny(missing_docs)]

mod failure;
mod glsl;
mod options;
mod tools;

pub use failure::{Failure, diagnostics_json};
pub use glsl::{compile, finish, generate, preprocess};
pub use tools::{assemble, disassemble, link, optimize, reflect, validate};

/// The text of a file in UTF-8. `Source::from_bytes` also reads UTF-16, but would add 100 KB of
/// tables to a browser's download.
pub fn utf8_text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    String::from_utf8_lossy(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes))
}

/// The result of each call.
pub type Result<T> = std::result::Result<T, Failure>;
