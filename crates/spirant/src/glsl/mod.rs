//! Compiling GLSL. Start at [`Compiler`].

mod compiler;
mod diagnostics;
mod include_cache;
mod includer;
mod limit_file;
mod macro_body;
mod paths;
mod placement;
#[cfg(feature = "reduce")]
mod reduce;
mod settings;
mod shader;
mod steps;

pub use diagnostics::Diagnostics;
pub use include_cache::IncludeCache;
pub use includer::FileIncluder;
pub use limit_file::{LimitEntry, limit_entries};
pub use paths::{
    NAMES_IGNORE_CASE, file_identity, is_device, name_from_path, name_to_path, real_path,
};
pub use settings::{Compiler, Names, Optimization};
pub use shader::Shader;
pub use spirant_glsl::{
    ActiveResource, ActiveResources, Analysis, Backing, BindingShift, Candidate, CheckedUnit,
    DebugInfo, DebugNotes, Definition, DefinitionKind, Description, Detail, MemberPlace,
    Occurrence, Outcome, Overload, ReflectionOptions, ResourceKind, ResourceList, SourceTables,
    StageModule, Unit, UnknownLimit,
};
pub use spirant_syntax::{
    Code, Excerpt, FileId, Fix, Format, GlslVersion, Include, IncludeKind, IncludeRequest,
    Includer, Location, NoIncludes, Piece, PieceKind, Profile, Report, Severity, SharedSource,
    Source, Stage, name_from_bytes, name_to_bytes, pieces,
};
pub use steps::LinkedProgram;
