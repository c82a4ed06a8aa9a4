//! The tokens and comments of a text as it is written, for tools that work on the text itself.

use std::ops::Range;

use crate::lexer::{end_of_block_comment, is_blank, scan};
use crate::token::Kind;

/// What a [`Piece`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PieceKind {
    /// An identifier or a keyword.
    Name,
    /// A number with its suffix.
    Number,
    /// A string with its quotes.
    String,
    /// A comment of either kind, without the line break after it.
    Comment,
    /// The `#` that starts a directive.
    Directive,
    /// An operator, a bracket or a character that GLSL does not have.
    Other,
}

/// A token or a comment.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Piece {
    /// What it is.
    pub kind: PieceKind,
    /// Where it is in the text.
    pub bytes: Range<usize>,
    /// Whether it is on the line of a directive, or on one that continues that.
    pub is_in_directive: bool,
}

/// Everything in a text but white space and line continuations. No macro is expanded, and no group
/// is skipped. A token that a line continuation divides gives two pieces.
pub fn pieces(text: &str) -> Vec<Piece> {
    let bytes = text.as_bytes();
    let mut pieces = Vec::with_capacity(text.len() / 5);
    let mut is_line_start = true;
    let mut is_in_directive = false;
    let mut at = 0;

    while let Some(&byte) = bytes.get(at) {
        let (kind, end) = match bytes[at..] {
            [b'\\', b'\r', b'\n', ..] => (None, at + 3),
            [b'\\', b'\r' | b'\n', ..] => (None, at + 2),
            [b'\r' | b'\n', ..] => {
                is_line_start = true;
                is_in_directive = false;
                (None, at + 1)
            }
            _ if is_blank(byte) => (None, at + 1),
            [b'/', b'/', ..] => (Some(PieceKind::Comment), end_of_line_comment(bytes, at)),
            [b'/', b'*', ..] => {
                (Some(PieceKind::Comment), end_of_block_comment(bytes, at).unwrap_or(bytes.len()))
            }
            _ => {
                let (kind, end) = scan(text, at);
                let kind = kind_of(kind, std::mem::take(&mut is_line_start));
                is_in_directive |= kind == PieceKind::Directive;
                // Only a string that is not closed reaches the end of its line.
                (Some(kind), at + text[at..end].trim_end_matches('\r').len())
            }
        };
        pieces.extend(kind.map(|kind| Piece { kind, bytes: at..end, is_in_directive }));
        at = end;
    }
    pieces
}

fn kind_of(kind: Kind, is_line_start: bool) -> PieceKind {
    match kind {
        Kind::Identifier => PieceKind::Name,
        Kind::Number => PieceKind::Number,
        Kind::String => PieceKind::String,
        Kind::Hash if is_line_start => PieceKind::Directive,
        _ => PieceKind::Other,
    }
}

/// GLSL §3.4: a line continuation also continues a comment.
fn end_of_line_comment(bytes: &[u8], start: usize) -> usize {
    let is_continued =
        |at: usize| bytes[..at].ends_with(b"\\") || bytes[..=at].ends_with(b"\\\r\n");
    let breaks = memchr::memchr2_iter(b'\n', b'\r', &bytes[start..]);
    breaks.map(|at| start + at).find(|&at| !is_continued(at)).unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_directive_lasts_to_the_end_of_its_continued_line() {
        let text = "a#/*\n*/ // b\\\r\nc\r\n # d \\\n \"//\" 1.e+2\r+= \"é\r\n";
        let found: Vec<_> = pieces(text)
            .into_iter()
            .map(|piece| (&text[piece.bytes], piece.kind, piece.is_in_directive))
            .collect();
        let expected = [
            ("a", PieceKind::Name, false),
            ("#", PieceKind::Other, false),
            ("/*\n*/", PieceKind::Comment, false),
            ("// b\\\r\nc", PieceKind::Comment, false),
            ("#", PieceKind::Directive, true),
            ("d", PieceKind::Name, true),
            ("\"//\"", PieceKind::String, true),
            ("1.e+2", PieceKind::Number, true),
            ("+=", PieceKind::Other, false),
            ("\"é", PieceKind::Other, false),
        ];
        assert_eq!(found, expected);
    }
}
