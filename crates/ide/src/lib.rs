//! What an editor asks of GLSL and of SPIR-V assembly. It knows no protocol.
//!
//! A [`Workspace`] holds the open buffers, and answers for a path and a byte offset into its text.
//! A path is always a [`real_path`].
//!
//! ```
//! use std::path::Path;
//!
//! let mut workspace = spirant_ide::Workspace::default();
//! let path = Path::new("sky.frag");
//! let text = "#version 450\nconst float GAIN = 2.0 * 1.5;\nvoid main() { GAIM; }";
//! workspace.set_buffer(path, text.into());
//!
//! assert_eq!(workspace.diagnostics(path)[0].fixes[0].title, "Change to `GAIN`");
//! assert!(workspace.hover(path, text.find("GAIN").unwrap()).unwrap().code.ends_with("= 3.0"));
//! ```

#![deny(missing_docs)]

mod assembly;
mod check;
mod completion;
mod diagnostics;
mod format;
mod highlight;
mod hover;
mod navigation;
mod probe;
mod project;
mod rename;
mod signature;
mod structure;
mod tokens;
mod view;
mod workspace;

use std::ops::Range;
use std::path::PathBuf;

pub use completion::{Completion, CompletionKind, Completions};
pub use diagnostics::{Diagnostic, QuickFix};
pub use format::{FormatError, format, format_edits};
pub use highlight::{Highlight, HighlightKind};
pub use hover::Hover;
pub use project::{Choices, Job, JobsReader, SETTINGS_FILE, shaders_at};
pub use signature::{Signature, SignatureHelp};
pub use spirant::glsl::{DefinitionKind, Severity, real_path};
pub use structure::{Fold, FoldKind, Symbol};
pub use workspace::Workspace;

/// A run of bytes in the text of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FileRange {
    /// The file.
    pub path: PathBuf,
    /// The bytes.
    pub bytes: Range<usize>,
}

impl FileRange {
    /// A key that sorts by file and then by place.
    fn order(&self) -> (PathBuf, usize) {
        (self.path.clone(), self.bytes.start)
    }
}

/// A change to a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// The bytes that go.
    pub bytes: Range<usize>,
    /// What takes their place.
    pub text: String,
}
