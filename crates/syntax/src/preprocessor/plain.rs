//! The loop that most text goes through.
//!
//! Its cost is in mispredicted branches, so short names, integers, single punctuators and
//! indentation are each read without a loop. All else goes to the general lexer.

use super::Preprocessor;
use crate::lexer::Cursor;
use crate::token::{Kind, Token};
use crate::word::Word;
use crate::{Interner, Session, Symbol};

/// A name shorter than this is read at once.
const SHORT: usize = 16;

/// The kind of token that each byte starts, or `Stray` if that takes the general lexer.
static STARTS: [Kind; 256] = {
    use Kind::*;
    const PUNCTUATORS: &[u8] = b"()[]{},:;?~.!=*/%+-&|^<>\n";
    #[rustfmt::skip]
    const KINDS: [Kind; 25] = [
        LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace, Comma, Colon, Semicolon, Question,
        Tilde, Dot, Bang, Assign, Star, Slash, Percent, Plus, Minus, And, Or, Xor, Less, Greater, Newline,
    ];
    let mut table = [Stray; 256];
    let mut index = 0;
    while index < 128 {
        table[index] = match index as u8 {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => Identifier,
            b'0'..=b'9' => Number,
            _ => Stray,
        };
        index += 1;
    }

    index = 0;
    while index < KINDS.len() {
        table[PUNCTUATORS[index] as usize] = KINDS[index];
        index += 1;
    }
    table[b'\r' as usize] = Newline;
    table
};

/// A set of bytes below 128.
const fn set(bytes: &[u8]) -> u128 {
    match bytes {
        [] => 0,
        [first, rest @ ..] => 1 << *first | set(rest),
    }
}

/// For each byte, bit 0 if it can start a longer token or a comment, and bit 1 if it can be the
/// second of one.
static JOINS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        table[byte] = (set(b".!=*/%+-&|^<>") >> byte & 1
            | (set(b"0123456789=*/+-&|^<>") >> byte & 1) << 1) as u8;
        byte += 1;
    }
    table
};

const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The top bit of each byte that cannot be in a name.
#[inline(always)]
fn outside_name(word: u64) -> u64 {
    let low = word & each(0x7f);
    let within = |bytes: u64, first: u8, last: u8| {
        (bytes + each(0x80 - first)) & !(bytes + each(0x7f - last))
    };
    (word
        | !(within(low | each(0x20), b'a', b'z')
            | within(low, b'0', b'9')
            | within(low, b'_', b'_')))
        & each(0x80)
}

#[derive(Clone, Copy)]
struct Spelling {
    /// Padded with zeros.
    bytes: u128,
    symbol: Symbol,
    word: Word,
}

/// The short names that were seen last, in front of the interner.
pub(super) struct Recent(Vec<Spelling>);

impl Recent {
    const NONE: Spelling = Spelling { bytes: 0, symbol: Symbol(0), word: Word::Plain };

    pub(super) fn new() -> Self {
        Self(vec![Self::NONE; 64])
    }

    /// Grows with the text that has been opened, so that a small shader touches little memory.
    pub(super) fn fit(&mut self, text_length: usize) {
        let wanted = (text_length / 32).next_power_of_two().min(1024);
        if wanted > self.0.len() {
            self.0 = vec![Self::NONE; wanted];
        }
    }

    #[inline(always)]
    fn find(
        &mut self,
        bytes: u128,
        names: &mut Interner,
        text: impl FnOnce(&mut Interner) -> Symbol,
    ) -> Spelling {
        let hash = (bytes as u64 ^ ((bytes >> 64) as u64).rotate_left(29))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> 54;
        let index = hash as usize & (self.0.len() - 1);
        let entry = &mut self.0[index];
        if entry.bytes != bytes {
            let symbol = text(names);
            *entry = Spelling { bytes, symbol, word: names.word(symbol) };
        }
        *entry
    }
}

impl Preprocessor<'_> {
    /// Copies tokens from the file to the output, and returns the first that needs more than that.
    #[inline(never)]
    pub(super) fn copy_plain_text(&mut self) -> Token {
        let mut lexer = self.input.lexer(self.features.continuation);
        let Session { names, sources, outline, .. } = &mut *self.session;
        let text = lexer.text;
        let base = lexer.base;
        let Cursor { offset: mut at, mut line_start } = lexer.cursor;
        let token = 'text: loop {
            let token = 'token: {
                if let Some(ahead) =
                    text.as_bytes().get(at..).and_then(<[u8]>::first_chunk::<{ SHORT + 2 }>)
                {
                    let after_space = ahead[0] == b' ';
                    let start = at + usize::from(after_space);
                    let ahead = &ahead[usize::from(after_space)..];
                    let load = |at: usize| {
                        ahead[at..].first_chunk().map_or(0, |chunk| u64::from_le_bytes(*chunk))
                    };
                    let kind = STARTS[usize::from(ahead[0])];
                    let token = Token { after_space, ..Token::new(kind, base + start as u32) };

                    if kind > Kind::Newline {
                        if JOINS[usize::from(ahead[0])] & JOINS[usize::from(ahead[1])] >> 1 == 0 {
                            at = start + 1;
                            line_start = false;
                            sources.tokens.push(token);
                            continue 'text;
                        }
                    } else if kind <= Kind::Number {
                        let join = |low: u64, high: u64| u128::from(high) << 64 | u128::from(low);
                        let length = join(outside_name(load(0)), outside_name(load(8)))
                            .trailing_zeros() as usize
                            / 8;

                        // A number may go on with a point, or with the sign of its exponent.
                        if length < SHORT
                            && (kind == Kind::Identifier
                                || JOINS[usize::from(ahead[length])] & 1 == 0)
                        {
                            let bytes = join(load(0), load(8)) & !(u128::MAX << (8 * length));
                            at = start + length;
                            line_start = false;
                            let Spelling { symbol, word, .. } =
                                self.recent
                                    .find(bytes, names, |names| names.intern(&text[start..at]));
                            if word != Word::MaybePredefined && !self.macros.is_known(symbol) {
                                sources.tokens.push(Token { symbol, word, ..token });
                                continue 'text;
                            }
                            break 'token Token { symbol, word, ..token };
                        }
                    } else if kind == Kind::Newline {
                        let breaks = 1 + usize::from(ahead[0] == b'\r');
                        if ahead[breaks - 1] == b'\n' {
                            let indent = (load(breaks) ^ each(b' ')).trailing_zeros() as usize / 8;
                            at = start + breaks + indent;
                            line_start = true;
                            continue 'text;
                        }
                    }
                }

                lexer.cursor = Cursor { offset: at, line_start };
                let token = lexer.token_in_text(names);
                Cursor { offset: at, line_start } = lexer.cursor;
                token
            };

            match token.kind {
                Kind::Identifier if token.word == Word::MaybePredefined => break token,
                Kind::Identifier if self.macros.is_known(token.symbol) => {
                    // An outline must see each call, so it does without this short cut.
                    let alias = self.macros.alias(token.symbol).filter(|_| outline.is_none());
                    let Some(alias) = alias else { break token };
                    let expansion = sources.add_expansion(token);
                    sources.tokens.push(Token {
                        expansion,
                        after_space: token.after_space,
                        ..alias
                    });
                }
                Kind::Directive | Kind::OpenComment | Kind::End => break token,
                _ => sources.tokens.push(token),
            }
        };
        self.input.cursor = Cursor { offset: at, line_start };
        token
    }
}
