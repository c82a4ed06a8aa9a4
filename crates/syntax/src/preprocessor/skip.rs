//! Passing over text without lexing it.

use memchr::{memchr, memmem, memrchr};

use super::Preprocessor;
use crate::lexer::{Cursor, end_of_block_comment, end_of_line, is_blank, scan};
use crate::search::ByteSet;
use crate::token::{Kind, Token};

/// A line break, and what may start a comment or be an operator of a macro.
const STOPS: ByteSet = ByteSet(&[b'\n'..=b'\n', b'/'..=b'/', b'#'..=b'#']);

impl Preprocessor<'_> {
    /// Moves to the end of the line, and tells whether there may have been a `#` on the way.
    pub(super) fn skip_line(&mut self) -> bool {
        let mut lexer = self.input.lexer(self.features.continuation);
        let bytes = lexer.text.as_bytes();
        let start = lexer.cursor.offset;
        // Without a comment or a `#`, the line ends at its first line break.
        let end = STOPS.find(bytes, start);
        if matches!(bytes.get(end), None | Some(b'\n')) {
            self.input.cursor = Cursor::inside_line(end);
            return false;
        }

        let mut has_hash = false;
        self.input.cursor = loop {
            let before = lexer.cursor;
            match lexer.lexeme_in_line().kind {
                kind if kind.ends_directive() => break before,
                kind => has_hash |= matches!(kind, Kind::Hash | Kind::Paste),
            }
        };
        has_hash
    }

    /// Moves past the `#` of the next directive, or else to the end of the file.
    ///
    /// Only a block comment can hide a `#` that is first on its line, so the text is searched for
    /// those two alone.
    pub(super) fn skip_to_directive(&mut self) -> bool {
        if !self.features.continuation && !self.input.file.splices.is_empty() {
            return self.lex_to_directive();
        }
        let text = self.input.file.text();
        let bytes = text.as_bytes();

        // `known` is a place outside all comments and strings. The two searches start there, and
        // each result is kept until `known` has passed it, so that no text is searched twice.
        let mut known = self.input.cursor;
        let mut hash = None;
        loop {
            let from = known.offset;
            let next_hash = hash
                .filter(|&at| at >= from)
                .or_else(|| Some(from + memchr(b'#', &bytes[from..])?));
            let Some(at) = next_hash else { break };
            hash = Some(at);

            let comment =
                self.input.next_comment.filter(|&comment| comment >= from).unwrap_or_else(|| {
                    memmem::find(&bytes[from..], b"/*").map_or(bytes.len(), |length| from + length)
                });
            self.input.next_comment = Some(comment);

            if at < comment {
                let blanks = bytes[from..at].iter().rev().take_while(|&&byte| is_blank(byte));
                let indent = at - blanks.count();
                let is_first =
                    if indent == from { known.line_start } else { bytes[indent - 1] == b'\n' };
                if is_first {
                    // Published shaders have the slip `##else`, which glslang reads as a directive
                    // here.
                    let length = 1 + usize::from(bytes.get(at + 1) == Some(&b'#'));
                    self.input.cursor = Cursor::inside_line(at + length);
                    return true;
                }
            }

            // This `#` is no directive, or a `/*` comes first. That may itself be in a string or a
            // `//` comment, which only lexing its line can tell.
            match pass_line_up_to(text, known, at.min(comment)) {
                Ok(cursor) => known = cursor,
                Err(comment) => {
                    let location = self.input.base + comment as u32;
                    self.open_comment(Token::new(Kind::OpenComment, location));
                    break;
                }
            }
        }
        self.input.cursor.offset = self.input.file.text().len();
        false
    }

    /// The same for a file whose `//` comments may end at a join.
    #[cold]
    fn lex_to_directive(&mut self) -> bool {
        let mut lexer = self.input.lexer(false);
        let kinds = std::iter::repeat_with(|| lexer.lexeme_in_line().kind);
        let found = kinds.take_while(|&kind| kind != Kind::End).any(|kind| kind == Kind::Directive);
        self.input.cursor = lexer.cursor;
        found
    }
}

/// Lexes the line that holds `target`, and gives the first place past it. The error is the start of
/// a comment that has no end.
fn pass_line_up_to(text: &str, known: Cursor, target: usize) -> Result<Cursor, usize> {
    let bytes = text.as_bytes();
    let line = memrchr(b'\n', &bytes[known.offset..target]);
    let mut cursor =
        line.map_or(known, |length| Cursor { offset: known.offset + length + 1, line_start: true });
    while cursor.offset <= target {
        let at = cursor.offset;
        match bytes[at..] {
            [b'/', b'/', ..] => cursor.offset = end_of_line(bytes, at),
            [b'/', b'*', ..] => cursor.offset = end_of_block_comment(bytes, at).ok_or(at)?,
            [byte, ..] if is_blank(byte) => cursor.offset += 1,
            _ => cursor = Cursor::inside_line(scan(text, at).1),
        }
    }
    Ok(cursor)
}
