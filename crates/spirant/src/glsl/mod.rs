//! Compiling GLSL. Start at [`Compiler`].

mod compiler;
mod diagnostics;
mod includer;
mod macro_body;
mod paths;

pub use compiler::{Compiler, Names, Optimization, Shader, Warnings};
pub use diagnostics::Diagnostics;
pub use includer::FileIncluder;
pub use paths::{file_identity, name_from_path, name_to_path};
pub use spirant_glsl::{
    Backing, BindingShift, DebugInfo, Options, Outcome, Phase, Placement, ReflectionOptions,
    RelaxedRules, ResourceKind, StageModule, Unit, compile_in_phases, default_limits,
};
pub use spirant_syntax::{
    Client, Define, Excerpt, Format, IncludeKind, IncludeRequest, Includer, NoIncludes, Profile,
    Report, Severity, Source, Stage, Version, name_from_bytes, name_to_bytes,
};
