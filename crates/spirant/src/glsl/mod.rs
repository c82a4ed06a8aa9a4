//! Compiling GLSL. Start at [`Compiler`].

mod compiler;
mod diagnostics;
mod includer;
mod macro_body;
mod paths;
mod settings;
mod shader;

pub use diagnostics::Diagnostics;
pub use includer::FileIncluder;
pub use paths::{file_identity, name_from_path, name_to_path};
pub use settings::{Compiler, Names, Optimization};
pub use shader::Shader;
pub use spirant_glsl::{
    Backing, BindingShift, DebugInfo, Outcome, ReflectionOptions, ResourceKind, StageModule, Unit,
    UnknownLimit,
};
pub use spirant_syntax::{
    Excerpt, Format, GlslVersion, IncludeKind, IncludeRequest, Includer, NoIncludes, Profile,
    Report, Severity, Source, Stage, name_from_bytes, name_to_bytes,
};
