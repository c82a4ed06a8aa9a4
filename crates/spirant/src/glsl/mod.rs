//! Compiling GLSL. Start at [`Compiler`].

mod compiler;
mod diagnostics;
mod includer;
mod macro_body;
mod paths;
#[cfg(feature = "reduce")]
mod reduce;
mod settings;
mod shader;

pub use diagnostics::Diagnostics;
pub use includer::FileIncluder;
pub use paths::{file_identity, name_from_path, name_to_path, real_path};
pub use settings::{Compiler, Names, Optimization};
pub use shader::Shader;
pub use spirant_glsl::{
    Analysis, Backing, BindingShift, Candidate, DebugInfo, Definition, DefinitionKind, Description,
    Detail, MemberPlace, Occurrence, Outcome, Overload, ReflectionOptions, ResourceKind,
    SourceTables, StageModule, Unit, UnknownLimit,
};
pub use spirant_syntax::{
    Code, Excerpt, FileId, Fix, Format, GlslVersion, Include, IncludeKind, IncludeRequest,
    Includer, Location, NoIncludes, Piece, PieceKind, Profile, Report, Severity, Source, Stage,
    name_from_bytes, name_to_bytes, pieces,
};
