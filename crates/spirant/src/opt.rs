//! The optimizer and the linker, with their options.

pub use spirant_opt::{
    DebugInfo, Error, Level, LinkOptions, Options, Pass, Preserve, Stages, link, link_named,
    optimize, optimize_module,
};
