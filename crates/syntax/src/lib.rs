//! GLSL from bytes to a syntax tree: sources, the preprocessor, the parser and diagnostics.
//!
//! Call `session.preprocess(Source, &PreprocessorOptions, &mut dyn Includer) -> Preprocessed` and then
//! `session.parse(&Preprocessed) -> Option<List<DeclId>>` for each file.
//! All files of a session share its names,
//! spans and tree, so a handle from one file means the same in another.

#![allow(dead_code)]

pub mod ast;
mod diagnostic;
mod interner;
mod language;
mod preprocessor;
mod render;
mod source;
mod source_map;
mod token;
mod word;

pub use diagnostic::{Diagnostic, Excerpt, Report, Severity};
pub use interner::{Interner, Symbol};
pub use language::{Client, Profile, Stage, Version};
pub use preprocessor::{
    Behavior, Define, ExtensionDirective, IncludeKind, IncludeRequest, Includer, NoIncludes, Pragma, Preprocessed,
    PreprocessorOptions,
};
pub use render::{Format, printable};
pub use source::Source;
pub use source_map::{FileId, Position, SourceMap, Span};

/// Everything that is known about the text of one compilation. The fields borrow apart.
#[derive(Default)]
pub struct Session {
    pub names: Interner,
    pub sources: SourceMap,
    pub ast: ast::Ast,
    pub diagnostics: Vec<Diagnostic>,
}

impl Session {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The diagnostics in the order of the source, in a form that outlives the session.
    pub fn reports(&self) -> Vec<Report> {
        diagnostic::resolve_all(self)
    }
}

/// The deepest nesting of the tree.
pub const MAX_NESTING: usize = 256;
