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
    excerpt: String,
    mark: Range<usize>,
}

/// A token for use in a message.
pub(super) fn quote(token: &[u8]) -> String {
    let line = token.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let shown = &line[..line.len().min(MAX_QUOTE)];
    format!(
        "`{}{}`",
        String::from_utf8_lossy(shown),
        if shown.len() < token.len() { "…" } else { "" }
    )
}

impl AssembleError {
    /// `token` is a slice of `text`.
    pub(super) fn new(text: &[u8], token: &[u8], message: String) -> AssembleError {
        let (before, after) = text.split_at(token.as_ptr().addr() - text.as_ptr().addr());
        let head = &before[memchr::memrchr(b'\n', before).map_or(0, |index| index + 1)..];
        let tail = &after
            [..memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len()).min(2 * MAX_QUOTE)];
        let (marked, tail) = tail.split_at(token.len().min(tail.len()));
        let column = String::from_utf8_lossy(head).chars().count() + 1;
        let [head, marked, tail] =
            [&head[head.len().saturating_sub(8 * MAX_QUOTE)..], marked, tail]
                .map(String::from_utf8_lossy);
        AssembleError {
            message,
            suggestion: None,
            line: memchr::memchr_iter(b'\n', before).count() + 1,
            column,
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
        Renderer::plain().render(&[Level::ERROR.primary_title(&self.message).element(snippet)])
            + "\n"
    }
}

impl fmt::Display for AssembleError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)?;
        self.suggestion.iter().try_for_each(|name| write!(f, "; did you mean `{name}`?"))
    }
}

impl std::error::Error for AssembleError {}
