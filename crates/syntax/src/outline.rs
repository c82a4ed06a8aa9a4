//! What the preprocessor throws away, kept for an editor: macros, includes and the text that is
//! skipped. Also the way from a span to the bytes of a file.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::lexer::token_length;
use crate::token::{Kind, Token};
use crate::{FileId, Piece, PieceKind, Session, SourceMap, Span, Symbol, pieces};

/// A run of bytes in the text of one file, as it was given. `#line` does not change it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    /// The file.
    pub file: FileId,
    /// The bytes, counted from the start of the file's text.
    pub bytes: Range<usize>,
}

/// The name of a macro, where it is defined, called, tested or undefined.
pub struct MacroName {
    pub name: Symbol,
    pub location: Location,
    /// The name in the `#define`. It is `None` for a macro that is predefined.
    pub definition: Option<Location>,
}

/// An `#include` in text that is not skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Include {
    /// The name, with its quotes or angle brackets.
    pub location: Location,
    /// The file, unless it was not found.
    pub file: Option<FileId>,
}

/// What the preprocessor has seen of a compilation, beyond its tokens.
#[derive(Default)]
pub struct Outline {
    pub macro_names: Vec<MacroName>,
    pub includes: Vec<Include>,
    /// The lines of the groups whose condition is false.
    pub inactive: Vec<Location>,
}

impl SourceMap {
    pub fn file_ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    /// Where a span is written. That is in the body of a macro if all of it comes from there.
    /// Otherwise an end that comes from a macro counts as that macro's name in the outermost call.
    pub fn location(&self, span: Span) -> Option<Location> {
        let first = self.token(span.start)?;
        let last = self.token(span.last_token().start)?;
        let (start, end) = if first.expansion == last.expansion {
            (first.location, last.location)
        } else {
            (self.outermost(first), self.outermost(last))
        };

        // A macro may reorder its arguments, and an include may end inside an expression.
        let is_one_run = start <= end && self.reading(start).base == self.reading(end).base;
        is_one_run.then(|| self.between(start, self.end_of_token(end)))
    }

    /// Where the first token of a span is written, or the outermost call of a macro that gave it.
    pub fn outermost_location(&self, span: Span) -> Option<Location> {
        Some(self.token_location(self.outermost(self.token(span.start)?)))
    }

    /// Whether a span starts in a file that nothing includes, and comes from no macro.
    pub fn is_plainly_in_unit(&self, span: Span) -> bool {
        self.token(span.start).is_some_and(|token| {
            token.expansion == 0 && self.reading(token.location).included_at.is_none()
        })
    }

    /// The names in a file that the preprocessor has dropped, each with its offsets in order. They
    /// are in directives, in skipped groups, or in arguments that a macro ignores.
    pub fn skipped_names(&self, file: FileId) -> FxHashMap<&str, Vec<usize>> {
        let text = self.source(file).text.as_str();
        let mut is_kept = vec![false; text.len() + 1];
        for token in self.tokens.iter().filter(|token| token.kind == Kind::Identifier) {
            let start = self.between(token.location, token.location);
            if start.file == file {
                is_kept[start.bytes.start] = true;
            }
        }

        let mut names: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for Piece { kind, bytes, .. } in pieces(text) {
            if kind == PieceKind::Name && !is_kept[bytes.start] {
                names.entry(&text[bytes.clone()]).or_default().push(bytes.start);
            }
        }
        names
    }

    pub(crate) fn token_location(&self, location: u32) -> Location {
        self.between(location, self.end_of_token(location))
    }

    fn end_of_token(&self, location: u32) -> u32 {
        let reading = self.reading(location);
        let text = self.files[reading.file.0 as usize].text();
        location + token_length(text, (location - reading.base) as usize) as u32
    }

    /// The bytes between two locations of one reading.
    pub(crate) fn between(&self, start: u32, end: u32) -> Location {
        let reading = self.reading(start);
        self.as_written(
            reading.file,
            (start - reading.base) as usize..(end - reading.base) as usize,
        )
    }

    /// From offsets in the joined text to those in the text as it was given.
    fn as_written(&self, file: FileId, joined: Range<usize>) -> Location {
        let original = |offset| self.files[file.0 as usize].original_offset(offset as u32) as usize;
        let start = original(joined.start);

        // A line continuation just after the last byte is not a part of the run.
        let end = if joined.is_empty() { start } else { original(joined.end - 1) + 1 };
        Location { file, bytes: start..end }
    }

    /// The comments of a file, those in skipped text too.
    pub fn comments(&self, file: FileId) -> impl Iterator<Item = Location> {
        let comments = pieces(&self.source(file).text).into_iter();
        comments
            .filter(|piece| piece.kind == PieceKind::Comment)
            .map(move |piece| Location { file, bytes: piece.bytes })
    }

    /// The name of a file as its includer gave it.
    pub fn exact_name(&self, file: FileId) -> &str {
        self.files[file.0 as usize].exact_name()
    }
}

impl Session {
    /// What the text at a location has become by preprocessing, the first time that it was read.
    pub fn expansion(&self, location: &Location) -> String {
        let map = &self.sources;
        let is_from_there = |token: &&Token| {
            let start = map.outermost(**token);
            let written = map.between(start, start);
            written.file == location.file && location.bytes.contains(&written.bytes.start)
        };

        let mut text = String::new();
        let tokens = map.tokens.iter().skip_while(|token| !is_from_there(token));
        for token in tokens.take_while(is_from_there) {
            if token.after_space && !text.is_empty() {
                text.push(' ');
            }
            text += token.text(&self.names);
        }
        text
    }
}
