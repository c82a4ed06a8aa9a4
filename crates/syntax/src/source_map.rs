//! Spans, and the tables that turn one into a file, a line and the chain of macros and includes
//! behind it.
//!
//! Each reading of a file gets its own range of locations, so a location alone gives the chain of
//! includes. Lines are counted only when someone asks.

use std::ops::Range;
use std::sync::Arc;

use crate::Symbol;
use crate::source::{File, LineChange, SharedSource, Source};
use crate::token::{Kind, Token};

/// The tokens `start..end` of the preprocessed text. Later text has larger indices.
///
/// The span of a directive is outside that order: compare with its `position` instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// Indices from here up name a [`Mark`].
const FIRST_MARK: u32 = 1 << 31;

impl Span {
    /// No place in any file.
    pub const NONE: Self = Self { start: u32::MAX, end: u32::MAX };

    /// The span of one token.
    #[inline]
    pub fn token(index: u32) -> Self {
        Self { start: index, end: index.saturating_add(1) }
    }

    /// From the start of this span to the end of another.
    #[inline]
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn first_token(self) -> Self {
        Self::token(self.start)
    }

    /// Such as the closing brace of a block.
    pub fn last_token(self) -> Self {
        if self.is_mark() { self } else { Self::token(self.end.saturating_sub(1)) }
    }

    pub(crate) fn is_mark(self) -> bool {
        self.start >= FIRST_MARK
    }
}

/// A distinct file of one compilation. They count up from zero, in the order of their reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileId(pub u32);

/// Where something is, after `#line`. For text from a macro it is the place of the outermost call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position<'a> {
    /// The file that holds the text.
    pub file: FileId,
    /// That file's name, or the one that `#line` gave it.
    pub name: &'a str,
    pub line: u32,
    /// In bytes, from 1.
    pub column: u32,
}

/// A token that is not in the preprocessed text, such as one of a directive.
struct Mark {
    token: Token,
    /// The index of the token of the preprocessed text that it comes before.
    position: u32,
}

/// One call of a macro.
pub(crate) struct Expansion {
    pub(crate) name: Symbol,
    /// The location and expansion of the macro's name in the call.
    pub(crate) location: u32,
    pub(crate) parent: u32,
    /// The location of the outermost call.
    outermost: u32,
}

/// One pass over a file. A file that is included twice has two.
pub(crate) struct Reading {
    pub(crate) file: FileId,
    /// The location of its first byte.
    pub(crate) base: u32,
    /// The location of the name in its `#include`.
    pub(crate) included_at: Option<u32>,
    pub(crate) line_changes: Vec<LineChange>,
}

impl Reading {
    /// The last `#line` before a location.
    pub(crate) fn line_change(&self, location: u32) -> Option<&LineChange> {
        self.line_changes[..self.line_changes.partition_point(|change| change.location <= location)]
            .last()
    }
}

/// The files and the preprocessed tokens of a compilation, and where each token came from.
#[derive(Default)]
pub struct SourceMap {
    pub(crate) files: Vec<Arc<File>>,
    pub(crate) readings: Vec<Reading>,
    pub(crate) tokens: Vec<Token>,
    expansions: Vec<Expansion>,
    marks: Vec<Mark>,
    /// The first location that no reading has.
    pub(crate) next_base: u32,
}

impl SourceMap {
    pub fn source(&self, file: FileId) -> &Source {
        &self.files[file.0 as usize].source
    }

    /// Where a span starts. Only [`Span::NONE`] has no position.
    pub fn position(&self, span: Span) -> Option<Position<'_>> {
        self.token(span.start).map(|token| self.position_at(self.outermost(token)))
    }

    /// The name before the `{` of a structure or block, given its first member.
    pub fn name_before_brace(&self, first_member: Span) -> Option<Span> {
        let before = self.tokens.get(..first_member.start as usize)?;
        let is_boundary = |token: &Token| {
            matches!(token.kind, Kind::LeftBrace | Kind::RightBrace | Kind::Semicolon)
        };
        let brace = before
            .iter()
            .rposition(is_boundary)
            .filter(|&index| before[index].kind == Kind::LeftBrace)?;
        Some(Span::token(brace.checked_sub(1)? as u32))
    }

    pub(crate) fn token(&self, index: u32) -> Option<Token> {
        match index.checked_sub(FIRST_MARK) {
            Some(mark) => self.marks.get(mark as usize).map(|mark| mark.token),
            None => self.tokens.get(index as usize).copied(),
        }
    }

    /// A key that sorts spans, those of directives too, in the order of the text.
    pub(crate) fn order(&self, span: Span) -> (u32, bool) {
        let mark =
            span.start.checked_sub(FIRST_MARK).and_then(|mark| self.marks.get(mark as usize));
        // `false` sorts first, so a mark comes before the token at its position.
        mark.map_or((span.start, true), |mark| (mark.position, false))
    }

    /// Gives a span to a token that is not in the preprocessed text.
    pub(crate) fn mark(&mut self, token: Token) -> Span {
        self.marks.push(Mark { token, position: self.tokens.len() as u32 });
        Span::token(FIRST_MARK + self.marks.len() as u32 - 1)
    }

    pub(crate) fn add_file(&mut self, source: impl Into<SharedSource>) -> FileId {
        self.files.push(source.into().0);
        FileId(self.files.len() as u32 - 1)
    }

    /// Records the call of the macro that `name` names, and returns the number that its body's
    /// tokens carry.
    #[inline]
    pub(crate) fn add_expansion(&mut self, name: Token) -> u32 {
        let outermost = self.outermost(name);
        self.expansions.push(Expansion {
            name: name.symbol,
            location: name.location,
            parent: name.expansion,
            outermost,
        });
        self.expansions.len() as u32
    }

    #[inline]
    pub(crate) fn expansion(&self, number: u32) -> Option<&Expansion> {
        // Zero, for a token that no macro made, wraps to an index that is never there.
        self.expansions.get((number as usize).wrapping_sub(1))
    }

    /// The location of the token, or of the outermost macro call that produced it.
    #[inline]
    pub(crate) fn outermost(&self, token: Token) -> u32 {
        self.expansion(token.expansion).map_or(token.location, |expansion| expansion.outermost)
    }

    pub(crate) fn reading(&self, location: u32) -> &Reading {
        &self.readings[self.readings.partition_point(|reading| reading.base <= location) - 1]
    }

    /// Locations that have the same file and line as this one.
    pub(crate) fn line_around(&self, location: u32) -> Range<u32> {
        let reading = self.reading(location);
        let line = self.files[reading.file.0 as usize].line_around(location - reading.base);
        let line = reading.base + line.start..reading.base + line.end;

        // A source string can start inside a line.
        let next = reading.line_changes.partition_point(|change| change.location <= line.start);
        let is_divided =
            reading.line_changes.get(next).is_some_and(|change| change.location < line.end);
        if is_divided { location..location } else { line }
    }

    pub(crate) fn position_at(&self, location: u32) -> Position<'_> {
        let reading = self.reading(location);
        let file = &self.files[reading.file.0 as usize];
        let offset = file.original_offset(location - reading.base);
        let (line, line_start) = file.line_of(offset);
        let change = reading.line_change(location);
        Position {
            file: reading.file,
            name: change.and_then(|change| change.name.as_deref()).unwrap_or(&file.source.name),
            line: (i64::from(line) + change.map_or(0, |change| change.shift)) as u32,
            column: offset - line_start + 1,
        }
    }
}
