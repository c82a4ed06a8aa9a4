//! The source files and the entry points of a module.
//!
//! ```
//! use spirant::spirv::{Grammar, Module};
//!
//! let text = r#"%file = OpString "../a.frag"  OpSource GLSL 450 %file "void main() {}""#;
//! let module = Module::parse(spirant::assemble(text)?, Grammar::builtin())?;
//! let files = spirant::objdump::sources(&module)?;
//! assert_eq!((files[0].name.as_str(), files[0].file_name.as_str()), ("../a.frag", "a.frag"));
//! assert_eq!(files[0].text, b"void main() {}");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_inspect::objdump::{
    SourceFile, SourcesTooLarge, entry_point_names, processes, sources,
};
