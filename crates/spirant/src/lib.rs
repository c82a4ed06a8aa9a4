//! The SPIR-V toolchain in pure Rust: a GLSL compiler, an assembler, a disassembler, a validator,
//! an optimizer, a linker and reflection. Nothing here has global state or work to do at start-up,
//! and each tool is a Cargo feature.
//!
//! # Compiling
//!
//! ```
//! use spirant::glsl::Optimization;
//! use spirant::{Compiler, TargetEnv};
//!
//! let source = "#version 450
//!     layout(location = 0) out vec4 colour;
//!     void main() { colour = vec4(LEVEL); }";
//! let target = TargetEnv::VULKAN_1_2;
//! let compiler =
//!     Compiler::new().target(target).define("LEVEL", 0.5).optimize(Optimization::Performance);
//! let shader = compiler.compile("grey.frag", source)?;
//! spirant::validate(&shader.words, target)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! [`Diagnostics`] prints as rustc's errors do, and holds each report as data.
//!
//! ```
//! let source = "#version 450\nvoid main() { x; }";
//! let errors = spirant::Compiler::new().compile("a.vert", source).unwrap_err();
//! let place = errors.reports[0].place.as_ref().unwrap();
//! assert_eq!((place.file.as_str(), place.line, place.column), ("a.vert", 2, 15));
//! ```
//!
//! # Includes
//!
//! An `#include` reaches only what an [`Includer`](glsl::Includer) gives it. A closure is one, and
//! so is [`FileIncluder`].
//!
//! ```
//! use spirant::glsl::IncludeRequest;
//! use spirant::{Compiler, Source};
//!
//! let mut library = |request: &IncludeRequest<'_>| match request.name {
//!     "pi" => Ok(Source::new("pi", "#define PI 3.14")),
//!     _ => Err("it is not in the library".to_owned()),
//! };
//! let source = Source::new("a.vert", "#version 450\n#include <pi>\nfloat turn = 2 * PI;");
//! let (text, _warnings) = Compiler::new().preprocess(source, None, &mut library)?;
//! assert!(text.ends_with("float turn = 2 * 3.14;\n"));
//! # Ok::<(), spirant::Diagnostics>(())
//! ```
//!
//! # In a `build.rs`
//!
//! ```
//! use std::error::Error;
//! use std::path::Path;
//!
//! use spirant::{Compiler, FileIncluder};
//!
//! /// `main` calls this with `OUT_DIR` for each shader.
//! fn build_shader(source: &Path, out_dir: &Path) -> Result<(), Box<dyn Error>> {
//!     let mut includer = FileIncluder::new();
//!     let shader = Compiler::new().compile_file(source, &mut includer)?;
//!     for file in includer.files().into_iter().chain([source]) {
//!         println!("cargo::rerun-if-changed={}", file.display());
//!     }
//!     let name = source.file_name().ok_or("the path has no name")?;
//!     Ok(std::fs::write(out_dir.join(name).with_added_extension("spv"), shader.to_bytes())?)
//! }
//! # let folder = tempfile::tempdir()?;
//! # std::fs::write(folder.path().join("a.vert"), "#version 450\nvoid main() {}")?;
//! # build_shader(&folder.path().join("a.vert"), folder.path())?;
//! # assert!(folder.path().join("a.vert.spv").exists());
//! # Ok::<(), Box<dyn Error>>(())
//! ```
//!
//! # Features
//!
//! `glsl`, `asm`, `val`, `opt`, `reflect`, `bindings`, `headers`, `diff`, `cfg`, `lint`, `reduce`
//! and `objdump` each add the module of that name, and `json` reads grammar files at run time.
//! These are on by default. `serde` adds `Serialize` and `Deserialize` to the types of reflection,
//! and `wgsl` adds the module of that name, with naga.

#![deny(missing_docs, missing_debug_implementations)]

// Each public module lists its items by name, so that nothing becomes public by accident.
#[cfg(feature = "asm")]
pub mod asm;
#[cfg(feature = "bindings")]
pub mod bindings;
#[cfg(feature = "cfg")]
pub mod cfg;
#[cfg(feature = "diff")]
pub mod diff;
#[cfg(feature = "glsl")]
pub mod glsl;
pub mod grammar;
#[cfg(feature = "headers")]
pub mod headers;
#[cfg(feature = "lint")]
pub mod lint;
#[cfg(feature = "objdump")]
pub mod objdump;
#[cfg(feature = "opt")]
pub mod opt;
#[cfg(feature = "reduce")]
pub mod reduce;
#[cfg(feature = "reflect")]
pub mod reflect;
pub mod spirv;
mod tools;
#[cfg(feature = "val")]
pub mod val;
#[cfg(feature = "wgsl")]
pub mod wgsl;

#[cfg(feature = "glsl")]
pub use crate::glsl::{Compiler, Diagnostics, FileIncluder, Shader, Source, Stage};
pub use crate::spirv::TargetEnv;
#[cfg(feature = "reflect")]
pub use crate::tools::reflect;
#[cfg(feature = "val")]
pub use crate::tools::validate;
#[cfg(feature = "asm")]
pub use crate::tools::{assemble, disassemble};
#[cfg(feature = "opt")]
pub use crate::tools::{link, optimize};
