//! The optimizer and the linker, with their options.

pub use spirant_opt::{
    KeepDebug, Level, LinkOptions, OptimizeError, OptimizeOptions, PASS_FLAGS, Pass, PassAction,
    PassFlag, Preserve, Stages, link, link_named, optimize, optimize_module,
};
