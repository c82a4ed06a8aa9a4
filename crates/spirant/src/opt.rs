//! The optimizer and the linker, with their options.
//!
//! ```
//! use spirant::opt::{KeepDebug, Level, OptimizeOptions, Preserve, optimize};
//!
//! let source = "#version 450\nlayout(binding = 2) uniform sampler2D unused;\nvoid main() {}";
//! let shader = spirant::Compiler::new().compile("a.frag", source)?;
//!
//! let options = OptimizeOptions::level(Level::Size, KeepDebug::None)
//!     .preserve(Preserve::default().bindings(true));
//! let words = optimize(&shader.words, &options)?;
//! assert!(words.len() < shader.words.len());
//! assert_eq!(spirant::reflect(&words)?.descriptors().count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_opt::{
    Aggregates, Components, Conversion, KeepDebug, Level, LinkOptions, LiveInputs, NamedStep,
    OptimizeError, OptimizeOptions, PASS_FLAGS, Packing, Pass, PassAction, PassFlag, Preserve,
    Progress, Rewrite, Watcher, WebGpuStep, link, link_named, live_inputs, optimize,
    optimize_module, optimize_watched, passes_of_flag,
};
