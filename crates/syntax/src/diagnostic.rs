//! Errors and warnings: first as spans into a session, then resolved into reports that stand alone.

use std::ops::Range;

use crate::lexer::token_length;
use crate::quoted_token::quoted_token;
use crate::token::Token;
use crate::{Code, Session, SourceMap, Span};

/// Whether a report stops the compilation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// There is no output.
    Error,
    /// The output is still made.
    Warning,
}

/// A change to the source that would make an error go away.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fix {
    /// This text takes the place of what is marked.
    Replace(String),
    /// The shader enables the extension of this name.
    Enable(&'static str),
}

/// An error or a warning, whose places are spans of a [`Session`].
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub span: Span,
    /// Other places that explain it. A label on `span` itself is shown under the mark.
    pub labels: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    pub fixes: Vec<Fix>,
    /// Whether it comes from the parser.
    pub is_syntax_error: bool,
}

impl Diagnostic {
    #[cold]
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            message: message.into(),
            span,
            labels: Vec::new(),
            notes: Vec::new(),
            help: None,
            fixes: Vec::new(),
            is_syntax_error: false,
        }
    }

    #[cold]
    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    #[must_use]
    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push((span, text.into()));
        self
    }

    #[must_use]
    pub fn note(mut self, text: impl Into<String>) -> Self {
        self.notes.push(text.into());
        self
    }

    #[must_use]
    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help = Some(text.into());
        self
    }
}

/// A marked place in one line of source.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The file's name, or the one that `#line` gave it.
    pub file: String,
    /// From 1, after `#line`.
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
    /// The line, or of a very long one the part around the mark.
    pub text: String,
    /// The marked bytes of `text`.
    pub mark: Range<usize>,
    /// What to show under the mark. It may be empty.
    pub label: String,
    /// The name of the [`Source`](crate::Source) that holds the text, whatever `#line` says.
    pub source: String,
    /// The marked bytes of that source's text. They may go past the end of the line.
    pub bytes: Range<usize>,
}

/// A diagnostic with all that is needed to show it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// Whether it stops the compilation.
    pub severity: Severity,
    /// What kind of mistake it is.
    pub code: Code,
    /// What is wrong, in one line.
    pub message: String,
    /// The token or directive that the forms of glslc and glslang quote. It is empty for a syntax
    /// error, as in theirs.
    pub token: String,
    /// For text from a macro, the outermost call.
    pub place: Option<Excerpt>,
    /// The macros that led from `place` to the text at fault, and then the diagnostic's labels.
    pub related: Vec<Excerpt>,
    /// The file and line of each `#include` that led to `place`, the innermost first.
    pub included_from: Vec<(String, u32)>,
    /// The `#include` of the main file that led to `place`.
    pub outermost_include: Option<Box<Excerpt>>,
    /// More facts, such as the candidates of a call.
    pub notes: Vec<String>,
    /// What would be right.
    pub help: Option<String>,
    /// What an editor can do about it.
    pub fixes: Vec<Fix>,
}

impl Report {
    /// An error that belongs to no line.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code: Code::Other,
            message: message.into(),
            token: String::new(),
            place: None,
            related: Vec::new(),
            included_from: Vec::new(),
            outermost_include: None,
            notes: Vec::new(),
            help: None,
            fixes: Vec::new(),
        }
    }

    /// A warning that belongs to no line.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }
}

/// The most reports of each severity that one compilation gives.
const MAX_REPORTS: usize = 500;
/// The most macro expansions and includes that one report shows.
const MAX_CHAIN: usize = 8;
/// The bytes of a line that are kept on each side of a mark's start.
const CONTEXT: usize = 200;

pub(crate) fn resolve_all(session: &Session) -> Vec<Report> {
    let mut sorted: Vec<&Diagnostic> = session.diagnostics.iter().collect();
    sorted.sort_by_key(|diagnostic| session.sources.order(diagnostic.span));
    // A message that is repeated at one place is shown once.
    sorted
        .dedup_by(|later, earlier| later.span == earlier.span && later.message == earlier.message);

    let mut reports = Vec::new();
    let mut counts = [0; 2];
    for diagnostic in sorted {
        let severity = diagnostic.severity;
        counts[severity as usize] += 1;
        if counts[severity as usize] <= MAX_REPORTS {
            reports.push(resolve(session, diagnostic));
        } else if counts[severity as usize] == MAX_REPORTS + 1 {
            reports.push(Report {
                severity,
                code: Code::Limit,
                ..Report::error(format!("only the first {MAX_REPORTS} are shown"))
            });
        }
    }
    reports
}

fn resolve(session: &Session, diagnostic: &Diagnostic) -> Report {
    let map = &session.sources;
    let mut report = Report {
        severity: diagnostic.severity,
        code: diagnostic.code,
        token: quoted_token(map, diagnostic),
        notes: diagnostic.notes.clone(),
        help: diagnostic.help.clone(),
        fixes: diagnostic.fixes.clone(),
        ..Report::error(diagnostic.message.as_str())
    };
    if let Some((first, last)) = ends(map, diagnostic.span) {
        report.place = Some(excerpt(map, map.outermost(first), map.outermost(last), String::new()));
        report.related = macro_chain(session, first, last);
        let includer = |location: &u32| map.reading(*location).included_at;
        let includes = || std::iter::successors(includer(&map.outermost(first)), includer);
        let positions = includes().take(MAX_CHAIN).map(|at| map.position_at(at));
        report.included_from = positions.map(|at| (at.name.into(), at.line)).collect();
        report.outermost_include =
            includes().last().map(|at| Box::new(excerpt(map, at, at, String::new())));

        // What is marked then is the call of a macro, and not the text at fault.
        if first.expansion != 0 {
            report.fixes.retain(|fix| !matches!(fix, Fix::Replace(_)));
        }
    }

    for (span, label) in &diagnostic.labels {
        match (&mut report.place, ends(map, *span)) {
            (Some(place), _) if *span == diagnostic.span => place.label.clone_from(label),
            (_, Some((first, last))) => {
                let start = map.outermost(first);
                report.related.push(excerpt(map, start, map.outermost(last), label.clone()));
            }
            (_, None) => {}
        }
    }
    report
}

/// The first and last tokens of a span.
fn ends(map: &SourceMap, span: Span) -> Option<(Token, Token)> {
    let first = map.token(span.start)?;
    Some((first, map.token(span.last_token().start).unwrap_or(first)))
}

/// The place in each macro's body on the way to `first`, the outermost first.
fn macro_chain(session: &Session, first: Token, last: Token) -> Vec<Excerpt> {
    let map = &session.sources;
    let mut chain = Vec::new();
    let mut start = first.location;
    let mut number = first.expansion;
    let mut end = if last.expansion == number { last.location } else { start };
    while chain.len() < MAX_CHAIN
        && let Some(expansion) = map.expansion(number)
    {
        let label = format!("in the macro `{}`", session.names.text(expansion.name));
        chain.push(excerpt(map, start, end, label));

        // In the next macro out, the place is the call of this one.
        start = expansion.location;
        end = expansion.location;
        number = expansion.parent;
    }
    chain.reverse();
    chain
}

/// The line of the token at `first`, marked up to the end of the token at `last` or of the line.
fn excerpt(map: &SourceMap, first: u32, last: u32, label: String) -> Excerpt {
    let position = map.position_at(first);
    let reading = map.reading(first);
    let file = &map.files[reading.file.0 as usize];
    // Macros and includes can put the last token before the first, or in another file.
    let is_one_run = last > first && map.reading(last).base == reading.base;
    let last = if is_one_run { last - reading.base } else { first - reading.base };
    let last_length = token_length(file.text(), last as usize) as u32;
    let start = file.original_offset(first - reading.base) as usize;
    let end = file.original_offset(last + last_length) as usize;

    // Generated code can have very long lines, so only a window around the mark is kept.
    let text = file.source.text.as_str();
    let from = text.ceil_char_boundary(start - (position.column as usize - 1).min(CONTEXT));
    let window = &text[from..text.floor_char_boundary(start + CONTEXT)];
    let line = window.split(['\n', '\r']).next().unwrap_or_default();
    let clamp = |offset: usize| line.floor_char_boundary(offset - from);
    Excerpt {
        file: position.name.into(),
        line: position.line,
        column: position.column,
        text: line.into(),
        mark: clamp(start)..clamp(end),
        label,
        source: file.exact_name().into(),
        bytes: start..end,
    }
}
