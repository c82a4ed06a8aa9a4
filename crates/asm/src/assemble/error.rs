//! An error in assembly text, and its rendering.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// How many bytes of a token a message quotes, and of a line it shows on each side of the mark.
const MAX_QUOTE: usize = 80;

/// Why text does not assemble.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssembleError {
    /// What is wrong, and the nearest name if one is misspelt.
    pub message: String,
    /// The nearest name to one that is unknown.
    pub suggestion: Option<String>,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// The token at fault, in the text.
    pub bytes: Range<usize>,
    /// The part of the line that is shown.
    excerpt: String,
    /// The token within the excerpt.
    mark: Range<usize>,
}

/// A token for use in a message.
pub(super) fn quote(token: &[u8]) -> String {
    let line = token.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let shown = &line[..line.len().min(MAX_QUOTE)];
    let ellipsis = if shown.len() < token.len() { "…" } else { "" };
    format!("`{}{ellipsis}`", String::from_utf8_lossy(shown))
}

impl AssembleError {
    /// `token` is a slice of `text`.
    pub(super) fn new(text: &[u8], token: &[u8], message: String) -> AssembleError {
        let (before, after) = text.split_at(token.as_ptr().addr() - text.as_ptr().addr());
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |index| index + 1);
        let line_end = memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len());
        let head = &before[line_start..];
        let column = String::from_utf8_lossy(head).chars().count() + 1;

        // A whole module may be on one line, so only a part of the line is kept.
        let head = &head[head.len().saturating_sub(8 * MAX_QUOTE)..];
        let rest = &after[..line_end.min(2 * MAX_QUOTE)];
        let (marked, tail) = rest.split_at(token.len().min(rest.len()));
        let [head, marked, tail] = [head, marked, tail].map(String::from_utf8_lossy);
        AssembleError {
            message,
            suggestion: None,
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column,
            bytes: before.len()..before.len() + token.len(),
            excerpt: format!("{head}{marked}{tail}"),
            mark: head.len()..head.len() + marked.len(),
        }
    }

    /// The message with its source line, in the style of rustc.
    pub fn render(&self, file_name: &str) -> String {
        let label = self.suggestion.as_ref().map(|name| format!("did you mean `{name}`?"));
        let mark = AnnotationKind::Primary.span(self.mark.clone()).label(label);
        let snippet =
            Snippet::source(&self.excerpt).path(file_name).line_start(self.line).annotation(mark);
        let report = [Level::ERROR.primary_title(&self.message).element(snippet)];
        Renderer::plain().render(&report) + "\n"
    }
}

impl fmt::Display for AssembleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)?;
        if let Some(name) = &self.suggestion {
            write!(f, "; did you mean `{name}`?")?;
        }
        Ok(())
    }
}

impl std::error::Error for AssembleError {}
