//! The data that crosses to JavaScript. Its TypeScript types are generated from these.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// An output other than the listing of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum TextView {
    Reflection,
    Rust,
    C,
    Cpp,
    Wgsl,
}

/// A run of the shader's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Tsify)]
pub struct Span {
    pub from: usize,
    pub to: usize,
}

/// What is known of the whole shader.
#[derive(Debug, Serialize, Tsify)]
pub struct Checked {
    pub problems: Vec<Problem>,
    pub marks: Vec<Mark>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Problem {
    pub span: Span,
    #[tsify(type = "\"error\" | \"warning\"")]
    pub severity: &'static str,
    pub code: &'static str,
    pub message: String,
    pub fixes: Vec<Fix>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    pub text: String,
}

/// Text whose colour does not follow from its spelling.
#[derive(Debug, Serialize, Tsify)]
pub struct Mark {
    pub span: Span,
    #[tsify(type = "\"type\" | \"macro\" | \"inactive\"")]
    pub kind: &'static str,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Hover {
    pub span: Span,
    /// A declaration or a type, in GLSL.
    pub code: String,
    /// Paragraphs of plain text.
    pub notes: Vec<String>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Completions {
    /// The text that a choice replaces.
    pub span: Span,
    /// The nearest declarations come first.
    pub items: Vec<Completion>,
}

#[derive(Debug, Serialize, Tsify)]
pub struct Completion {
    pub label: String,
    /// CodeMirror's word for what it is.
    pub kind: &'static str,
    /// Its type, if it has one.
    pub detail: Option<String>,
}
