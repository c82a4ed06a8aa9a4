//! Splits assembly text into tokens, one ahead of the parser.

use std::ops::Range;

/// What a token of assembly text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// `%name`, used as an operand.
    Id,
    /// `%name =`. The token's text ends before the `=`.
    Result,
    /// `Op` and a capital letter.
    Opcode,
    /// `!integer`.
    Immediate,
    /// Starts with a quote, and ends with one if it is well-formed.
    Text,
    /// A name, a number, a mask or punctuation.
    Word,
    /// The end of the text, which [`tokens`] does not give.
    End,
}

/// The tokens of assembly text, each with its bytes. Comments are left out.
pub fn tokens(text: &[u8]) -> impl Iterator<Item = (TokenKind, Range<usize>)> {
    let mut lexer = Lexer::new(text);
    std::iter::from_fn(move || {
        let token = lexer.take();
        let start = token.text.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
        (token.kind != TokenKind::End).then(|| (token.kind, start..start + token.text.len()))
    })
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: TokenKind,
    pub text: &'t [u8],
}

impl Token<'_> {
    /// Whether the operands of an instruction end before this token.
    #[inline]
    pub fn ends_operands(self) -> bool {
        matches!(self.kind, TokenKind::Result | TokenKind::Opcode | TokenKind::End)
    }
}

/// Whether each byte ends a token.
static ENDS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < 256 {
        table[byte] =
            matches!(byte as u8, b' ' | b'\t' | b'\n' | b'\r' | b';' | b'(' | b')' | b',');
        byte += 1;
    }
    table
};

#[derive(Clone)]
pub struct Lexer<'t> {
    /// The text after `next` and the blanks that follow it.
    rest: &'t [u8],
    pub next: Token<'t>,
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t [u8]) -> Lexer<'t> {
        let mut lexer =
            Lexer { rest: skip_blanks(text), next: Token { kind: TokenKind::End, text } };
        lexer.advance();
        lexer
    }

    /// Gives the next token, and reads the one after it.
    #[inline]
    pub fn take(&mut self) -> Token<'t> {
        let token = self.next;
        self.advance();
        token
    }

    fn advance(&mut self) {
        let rest = self.rest;
        let word_end = |from: usize| {
            let len = rest[from..].iter().position(|&byte| ENDS_WORD[usize::from(byte)]);
            len.map_or(rest.len(), |len| from + len)
        };

        let (mut kind, end) = match rest {
            [b'%', ..] => (TokenKind::Id, word_end(1)),
            [b'O', b'p', b'A'..=b'Z', ..] => (TokenKind::Opcode, word_end(3)),
            [b'"', ..] => (TokenKind::Text, word_end(string_end(rest).unwrap_or(rest.len()))),
            [b'!', ..] => (TokenKind::Immediate, word_end(1)),
            [b'(' | b')' | b',', ..] => (TokenKind::Word, 1),
            [] => (TokenKind::End, 0),
            _ => (TokenKind::Word, word_end(1)),
        };
        let (text, after) = rest.split_at(end);
        self.rest = skip_blanks(after);

        // An `=` makes a result of an id, and so tells where the next instruction starts.
        if let (TokenKind::Id, [b'=', after @ ..]) = (kind, self.rest) {
            kind = TokenKind::Result;
            self.rest = skip_blanks(after);
        }
        self.next = Token { kind, text };
    }
}

/// The index after the quote that closes the string at the start of `text`.
pub fn string_end(text: &[u8]) -> Option<usize> {
    let mut index = 1;
    loop {
        index += memchr::memchr2(b'"', b'\\', text.get(index..)?)? + 1;
        if text[index - 1] == b'"' {
            return Some(index);
        }
        // A backslash takes the next byte as it is.
        index += 1;
    }
}

/// Skips white space and comments.
#[inline(always)]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        match text {
            [b' ' | b'\t' | b'\r', rest @ ..] => text = rest,
            [b'\n', rest @ ..] => text = skip_indent(rest),
            [b';', ..] => text = &text[memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())..],
            _ => return text,
        }
    }
}

/// Skips up to sixteen spaces at once: indentation is a third of a disassembly.
#[inline(always)]
fn skip_indent(text: &[u8]) -> &[u8] {
    let Some(chunk) = text.first_chunk() else { return text };
    // The bytes that are spaces become 0, so the zeros at the low end count them.
    let others = u128::from_le_bytes(*chunk) ^ u128::from_le_bytes([b' '; 16]);
    &text[others.trailing_zeros() as usize / 8..]
}
