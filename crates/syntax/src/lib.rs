//! GLSL from bytes to a syntax tree: sources, the preprocessor, the parser and diagnostics.
//!
//! Call [`Session::preprocess`] and then [`Session::parse`] for each file. All files of a session
//! share its names, spans and tree, so a handle from one file means the same in another.

pub mod ast;
mod code;
mod diagnostic;
mod file_name;
mod interner;
mod language;
mod lexer;
mod literal;
mod outline;
mod parser;
mod pieces;
mod preprocessor;
mod quoted_token;
mod recording;
mod render;
mod search;
mod source;
mod source_map;
mod token;
mod word;

pub use code::Code;
pub use diagnostic::{Diagnostic, Excerpt, Fix, Report, Severity};
pub use file_name::{name_from_bytes, name_to_bytes};
pub use interner::{Interner, Symbol};
pub use language::{Client, GlslVersion, Profile, Stage};
pub use outline::{Include, Location, MacroName, Outline};
pub use parser::MAX_NESTING;
pub use pieces::{Piece, PieceKind, pieces};
pub use preprocessor::{
    Behavior, Define, ExtensionDirective, IncludeKind, IncludeRequest, Includer, NoIncludes,
    Pragma, Preprocessed, PreprocessorOptions,
};
pub use recording::Recording;
pub use render::{Format, printable};
pub use source::{SharedSource, Source};
pub use source_map::{FileId, Position, SourceMap, Span};

/// Everything that is known about the text of one compilation. The fields are public, so that one
/// can be changed while another is read.
#[derive(Default)]
pub struct Session {
    pub names: Interner,
    pub sources: SourceMap,
    pub ast: ast::Ast,
    pub diagnostics: Vec<Diagnostic>,
    /// The preprocessor fills this if it is there. A missing include then does not end the work.
    pub outline: Option<Outline>,
}

impl Session {
    /// Runs the preprocessor over one file and all that it includes.
    pub fn preprocess(
        &mut self,
        source: Source,
        options: &PreprocessorOptions<'_>,
        includer: &mut dyn Includer,
    ) -> Preprocessed {
        preprocessor::run(self, source, options, includer)
    }

    /// Parses a preprocessed file into [`Session::ast`] and returns its top-level declarations.
    ///
    /// Gives `None` if an error ended the work early. Such a file must not be checked: most errors
    /// would be false.
    pub fn parse(&mut self, file: &Preprocessed) -> Option<ast::List<ast::DeclId>> {
        let earlier = self.diagnostics.len();
        let declarations = parser::run(self, file);
        for diagnostic in &mut self.diagnostics[earlier..] {
            diagnostic.is_syntax_error = true;
        }
        declarations
    }

    /// The preprocessed file as text, which compiles to the same module.
    pub fn preprocessed_text(&self, file: &Preprocessed) -> String {
        preprocessor::print(self, file)
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// The diagnostics in the order of the source, in a form that outlives the session.
    pub fn reports(&self) -> Vec<Report> {
        diagnostic::resolve_all(self)
    }
}
