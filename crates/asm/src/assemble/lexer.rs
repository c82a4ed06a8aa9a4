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

/// A table that tells whether each byte is one of these.
pub const fn set_of(bytes: &[u8]) -> [bool; 256] {
    let mut table = [false; 256];
    let mut index = 0;
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
}

static ENDS_WORD: [bool; 256] = set_of(b" \t\n\r;(),");
static STARTS_BLANK: [bool; 256] = set_of(b" \t\n\r;");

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
        let (mut kind, end) = match rest {
            [b'%', ..] => (TokenKind::Id, word_end(rest, 1)),
            [b'O', b'p', b'A'..=b'Z', ..] => (TokenKind::Opcode, word_end(rest, 3)),
            _ => other_token(rest),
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

/// The kind and the end of a token that is no id and no opcode.
#[inline(never)]
fn other_token(text: &[u8]) -> (TokenKind, usize) {
    let (kind, from) = match text {
        [] => return (TokenKind::End, 0),
        [b'(' | b')' | b',', ..] => return (TokenKind::Word, 1),
        [b'"', ..] => (TokenKind::Text, string_end(text).unwrap_or(text.len())),
        [b'!', ..] => (TokenKind::Immediate, 1),
        _ => (TokenKind::Word, 1),
    };
    (kind, word_end(text, from))
}

/// Sixteen bytes as one number, with the first at the low end. Words and indents are of any length,
/// and to measure them this way takes no branch that the processor would have to guess.
type Chunk = u128;

const fn repeated(byte: u8) -> Chunk {
    Chunk::from_le_bytes([byte; _])
}

/// The index of the first byte from `end` on that ends a word.
#[inline(always)]
fn word_end(text: &[u8], mut end: usize) -> usize {
    loop {
        if let Some(bytes) = text[end..].first_chunk() {
            // What ends a word is below `0`, or is `;`. A subtraction sets the top bit of the first
            // byte that is too small for it.
            let below = |chunk: Chunk, limit| chunk.wrapping_sub(repeated(limit)) & !chunk;
            let chunk = Chunk::from_le_bytes(*bytes);
            let suspects = below(chunk, b'0') | below(chunk ^ repeated(b';'), 1);
            end += (suspects & repeated(0x80)).trailing_zeros() as usize / 8;
        }
        if text.get(end).is_none_or(|&byte| ENDS_WORD[usize::from(byte)]) {
            return end;
        }
        end += 1;
    }
}

/// Skips white space and comments.
#[inline(always)]
fn skip_blanks(mut text: &[u8]) -> &[u8] {
    while let [first, rest @ ..] = text
        && STARTS_BLANK[usize::from(*first)]
    {
        text = match first {
            b'\n' => skip_indent(rest),
            b';' => skip_comment(rest),
            _ => rest,
        };
    }
    text
}

#[inline(never)]
fn skip_comment(text: &[u8]) -> &[u8] {
    &text[memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())..]
}

/// Skips up to sixteen spaces at once: indentation is a third of a disassembly.
#[inline(always)]
fn skip_indent(text: &[u8]) -> &[u8] {
    let Some(bytes) = text.first_chunk() else { return text };
    // The bytes that are spaces become 0, so the zeros at the low end count them.
    let others = Chunk::from_le_bytes(*bytes) ^ repeated(b' ');
    &text[others.trailing_zeros() as usize / 8..]
}

#[test]
fn a_word_ends_at_the_same_bytes_whatever_its_length_and_what_follows() {
    for len in 1..40 {
        for byte in 0..=u8::MAX {
            for after in [0, 20] {
                let text = [&b"x".repeat(len)[..], &[byte], &b"y".repeat(after)].concat();
                let expected = if b" \t\n\r;(),".contains(&byte) { len } else { text.len() };
                assert_eq!(word_end(&text, 1), expected, "{text:?}");
            }
        }
    }
}
