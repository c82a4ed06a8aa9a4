//! The formatter. It sets the indentation of each line and the spaces within it.
//!
//! It never joins or splits lines, so `__LINE__` and the lines of messages stay what they were. It
//! works on the text as written, so it needs no include and no macro.

mod indentation;
mod spacing;

use std::fmt;
use std::ops::Range;

use spirant::glsl::{Piece, PieceKind, pieces};

use crate::Edit;
use indentation::Indenter;
use spacing::Spacer;

/// Why a text is left alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FormatError {
    /// Counted from 1.
    pub line: usize,
    /// What is wrong there.
    pub message: String,
}

impl fmt::Display for FormatError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.message)
    }
}

impl std::error::Error for FormatError {}

/// GLSL with its white space put in order. `indent` is one level of indentation.
pub fn format(text: &str, indent: &str) -> Result<String, FormatError> {
    let mut formatted = String::with_capacity(text.len());
    let mut copied = 0;
    for edit in format_edits(text, indent)? {
        formatted.extend([&text[copied..edit.bytes.start], &edit.text]);
        copied = edit.bytes.end;
    }
    Ok(formatted + &text[copied..])
}

/// The changes that [`format`] makes, in order.
pub fn format_edits(text: &str, indent: &str) -> Result<Vec<Edit>, FormatError> {
    let start = if text.starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
    let body = &text[start..];
    let mut edits = Formatter::new(body, indent).run().map_err(|(offset, message)| {
        let line = 1 + body[..offset].replace("\r\n", "\n").matches(['\n', '\r']).count();
        FormatError { line, message }
    })?;
    for edit in &mut edits {
        edit.bytes = edit.bytes.start + start..edit.bytes.end + start;
    }
    Ok(edits)
}

/// An offset, and what is wrong there.
type Fault = (usize, String);

struct Formatter<'t> {
    text: &'t str,
    indent: &'t str,
    pieces: Vec<Piece>,
    indenter: Indenter,
    spacer: Spacer<'t>,
    edits: Vec<Edit>,
}

impl<'t> Formatter<'t> {
    fn new(text: &'t str, indent: &'t str) -> Formatter<'t> {
        let pieces = pieces(text);
        let spacer = Spacer::new(text, &pieces);
        Formatter { text, indent, pieces, indenter: Indenter::default(), spacer, edits: Vec::new() }
    }

    fn spelling(&self, index: usize) -> &'t str {
        self.pieces.get(index).map_or("", |piece| &self.text[piece.bytes.clone()])
    }

    /// The white space before a piece, or after the last.
    fn gap_before(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |before| self.pieces[before].bytes.end);
        start..self.pieces.get(index).map_or(self.text.len(), |piece| piece.bytes.start)
    }

    fn run(mut self) -> Result<Vec<Edit>, Fault> {
        self.check_last_comment()?;

        let mut index = 0;
        while let Some(piece) = self.pieces.get(index) {
            index = match piece.kind {
                PieceKind::Directive => self.directive(index),
                PieceKind::Comment => self.comment(index),
                _ => self.token(index)?,
            };
        }
        self.indenter.finish()?;

        // The text ends with its last line, and that with a line break.
        let gap = self.gap_before(index);
        if index > 0 && self.may_change(index, &gap) {
            let first_break = self.text.find(['\r', '\n']).map_or("\n", |at| &self.text[at..]);
            let length = if first_break.starts_with("\r\n") { 2 } else { 1 };
            self.set(gap, first_break[..length].into());
        }
        Ok(self.edits)
    }

    /// Passes a directive, and the whole group of an `#if 0`, which may hold any text.
    fn directive(&mut self, hash: usize) -> usize {
        self.set_line_start(hash, None);
        let name = self.spelling(hash + 1);
        let is_in_it = |piece: &&Piece| piece.is_in_directive && piece.kind != PieceKind::Directive;
        let end = hash + 1 + self.pieces[hash + 1..].iter().take_while(is_in_it).count();
        let mut words = (hash + 2..end).filter(|&at| self.pieces[at].kind != PieceKind::Comment);
        let is_dead = name == "if"
            && words.next().map(|at| self.spelling(at)) == Some("0")
            && words.next().is_none();
        self.indenter.directive(name, is_dead);
        if !is_dead {
            return end;
        }

        let mut depth = 0;
        for index in
            (end..self.pieces.len()).filter(|&at| self.pieces[at].kind == PieceKind::Directive)
        {
            match self.spelling(index + 1) {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "elif" | "else" | "endif" if depth == 0 => return index,
                "endif" => depth -= 1,
                _ => {}
            }
        }
        self.pieces.len()
    }

    /// A comment that is not closed takes the rest of the text, so only the last piece can be one.
    fn check_last_comment(&self) -> Result<(), Fault> {
        let Some(last) = self.pieces.last() else { return Ok(()) };
        let inside = self.text[last.bytes.clone()].strip_prefix("/*");
        if inside.is_some_and(|inside| !inside.ends_with("*/")) {
            return Err((last.bytes.start, "this comment is not closed".into()));
        }
        Ok(())
    }

    fn comment(&mut self, index: usize) -> usize {
        let comment = self.spelling(index);

        // The other lines of a long comment stay where they are, so its first does too. One that
        // comes before a directive on its line is part of that.
        let starts_directive = self
            .pieces
            .get(index + 1)
            .is_some_and(|next| next.kind == PieceKind::Directive && !self.starts_line(index + 1));
        let stays = comment.contains(['\n', '\r']) || starts_directive;
        if self.starts_line(index) {
            let level = self.indenter.comment();
            self.set_line_start(index, Some(level).filter(|_| !stays));
        }
        index + 1
    }

    fn token(&mut self, index: usize) -> Result<usize, Fault> {
        let piece = self.pieces[index].clone();
        let spelling = self.spelling(index);
        let starts_line = self.starts_line(index);
        let level = self.indenter.token(&piece, spelling, starts_line)?;
        let wants_space = self.spacer.token(&piece, self.indenter.has_ended_label());

        let gap = self.gap_before(index);
        if starts_line {
            self.set_line_start(index, Some(level));
        } else if index > 0
            && self.pieces[index - 1].kind != PieceKind::Comment
            && let Some(wants_space) = wants_space
            && self.may_change(index, &gap)
        {
            let before = self.spelling(index - 1);
            let needs_space = wants_space || !gap.is_empty() && would_join(before, spelling);
            self.set(gap, if needs_space { " " } else { "" }.into());
        }
        Ok(index + 1)
    }

    fn starts_line(&self, index: usize) -> bool {
        let gap = &self.text[self.gap_before(index)];
        (index == 0 || gap.contains(['\n', '\r'])) && !gap.contains('\\')
    }

    /// A line continuation may be inside a token, and a `\` that a space follows is none.
    fn may_change(&self, index: usize, gap: &Range<usize>) -> bool {
        let follows_backslash = index > 0 && self.spelling(index - 1).trim_end().ends_with('\\');
        !self.text[gap.clone()].contains('\\') && !follows_backslash
    }

    /// Keeps only the line breaks before a piece. Without a level, its own indentation stays too.
    fn set_line_start(&mut self, index: usize, level: Option<usize>) {
        let gap = self.gap_before(index);
        if !self.starts_line(index) || !self.may_change(index, &gap) {
            return;
        }
        let old = &self.text[gap.clone()];
        let (lines, own) = old.split_at(old.rfind(['\n', '\r']).map_or(0, |at| at + 1));
        let indentation = level.map_or(own.into(), |level| self.indent.repeat(level));

        // A CR and an LF with blanks between them are two line breaks.
        let mut breaks = String::new();
        for line in lines.split_inclusive(['\n', '\r']) {
            let keeps_apart = breaks.ends_with('\r') && line.len() > 1 && line.ends_with('\n');
            breaks += &line[line.len() - 1 - usize::from(keeps_apart)..];
        }
        self.set(gap, breaks + &indentation);
    }

    fn set(&mut self, gap: Range<usize>, text: String) {
        if self.text[gap.clone()] != text {
            self.edits.push(Edit { bytes: gap, text });
        }
    }
}

/// Whether two tokens would be read otherwise without a space between them, as `-` and `-x` would.
fn would_join(first: &str, second: &str) -> bool {
    let joined = format!("{first}{second}");
    let is_exponent_start =
        first.starts_with(|c: char| c.is_ascii_digit() || c == '.') && first.ends_with(['e', 'E']);
    is_exponent_start || pieces(&joined).first().is_none_or(|piece| piece.bytes.end != first.len())
}
