//! The host's side of a shader's interface, as Rust, C or C++.
//!
//! ```
//! use spirant::bindings::{BindingsOptions, HostLanguage, generate};
//! use spirant::reflect::Pipeline;
//!
//! let source = "#version 450
//!     layout(binding = 0) uniform Camera { float zoom; vec3 eye; };
//!     void main() {}";
//! let shader = spirant::Compiler::new().compile("a.vert", source)?;
//! let pipeline = Pipeline::new([("a.vert", spirant::reflect(&shader.words)?)])?;
//!
//! let code = generate(&pipeline, &BindingsOptions::new(HostLanguage::Rust))?;
//! assert!(code.contains("pub _pad0: [u8; 12],"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_bindings::{BindingsError, BindingsOptions, HostLanguage, generate};
