//! WGSL, which naga writes from a module for [`TargetEnv::WEBGPU`](crate::TargetEnv::WEBGPU).
//!
//! ```
//! let compiler = spirant::Compiler::new().target(spirant::TargetEnv::WEBGPU);
//! let shader = compiler.compile("a.comp", "#version 450\nvoid main() {}")?;
//! assert!(spirant::wgsl::translate(&shader.words)?.contains("@compute"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod depth;
mod through_naga;

pub use through_naga::{WgslError, translate};
