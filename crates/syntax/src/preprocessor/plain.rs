//! The loop that most text goes through.
//!
//! Its cost is in mispredicted branches, so short names, integers, single punctuators and
//! indentation are each read without a loop. All else goes to the general lexer.
//!
//! Most of the tricks treat a `u64` as eight bytes side by side, the first byte of the text in the
//! lowest place. A test leaves a bit in each byte that fails it, and `trailing_zeros` then finds
//! the first of them.

use super::Preprocessor;
use crate::lexer::{Cursor, leading_spaces};
use crate::token::{Kind, Token};
use crate::word::Word;
use crate::{Interner, Session, Symbol};

/// A name shorter than this is read at once.
const SHORT: usize = 16;

/// What one step may read: a space, a short name, and the byte after it.
const LOOKAHEAD: usize = SHORT + 2;

/// The kind of token that each byte starts, or `Stray` if that takes the general lexer.
static STARTS: [Kind; 256] = {
    use Kind::*;
    const PUNCTUATORS: &[u8] = b"()[]{},:;?~.!=*/%+-&|^<>\n";
    #[rustfmt::skip]
    const KINDS: [Kind; 25] = [
        LeftParen, RightParen, LeftBracket, RightBracket, LeftBrace, RightBrace, Comma, Colon,
        Semicolon, Question, Tilde, Dot, Bang, Assign, Star, Slash, Percent, Plus, Minus, And, Or,
        Xor, Less, Greater, Newline,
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

/// The bit of [`JOINS`] for a byte that can start a longer token or a comment.
const CAN_START: u8 = 1;
/// The bit for a byte that can be the second of one. A shift by one makes it `CAN_START`.
const CAN_FOLLOW: u8 = CAN_START << 1;

/// How each byte can join its neighbours.
static JOINS: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        let can_start = (set(b".!=*/%+-&|^<>") >> byte & 1) as u8;
        let can_follow = (set(b"0123456789=*/+-&|^<>") >> byte & 1) as u8;
        table[byte] = (can_start * CAN_START) | (can_follow * CAN_FOLLOW);
        byte += 1;
    }
    table
};

/// Whether two bytes may be one token, or open a comment. A wrong yes only costs time.
#[inline(always)]
fn may_join(first: u8, second: u8) -> bool {
    JOINS[usize::from(first)] & JOINS[usize::from(second)] >> 1 != 0
}

/// Eight copies of a byte.
const fn each(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

/// The top bit of each byte that cannot be in a name.
#[inline(always)]
fn outside_name(chunk: u64) -> u64 {
    // Without their top bits, the sums below cannot carry from one byte into the next.
    let ascii = chunk & each(0x7f);
    // The first sum reaches the top bit for a byte from `first` on, and the second for one past
    // `last`.
    let within = |bytes: u64, first: u8, last: u8| {
        (bytes + each(0x80 - first)) & !(bytes + each(0x7f - last))
    };

    // The bit 0x20 makes a capital letter a small one.
    let letters = within(ascii | each(0x20), b'a', b'z');
    let inside = letters | within(ascii, b'0', b'9') | within(ascii, b'_', b'_');
    // A byte that had its top bit is not ASCII, and so is outside too.
    (chunk | !inside) & each(0x80)
}

/// Sixteen bytes from two runs of eight.
#[inline(always)]
fn join(first: u64, second: u64) -> u128 {
    u128::from(second) << 64 | u128::from(first)
}

/// A short name or number, and what the interner said of it.
#[derive(Clone, Copy)]
struct Spelling {
    /// Padded with zeros.
    bytes: u128,
    symbol: Symbol,
    word: Word,
}

/// The short names that were seen last, in front of the interner. Each has one slot, chosen by its
/// hash, and finding it there takes one comparison of 128 bits.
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

    /// What is known of the spelling `bytes`. It calls `intern` if the slot holds another.
    #[inline(always)]
    fn find(
        &mut self,
        bytes: u128,
        names: &mut Interner,
        intern: impl FnOnce(&mut Interner) -> Symbol,
    ) -> Spelling {
        // The top ten bits of the product depend on all sixteen bytes, and suit the largest table.
        let hash = (bytes as u64 ^ ((bytes >> 64) as u64).rotate_left(29))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15)
            >> 54;
        let index = hash as usize & (self.0.len() - 1);
        let entry = &mut self.0[index];
        if entry.bytes != bytes {
            let symbol = intern(names);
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

        // The position stays in locals, and so in registers, until the loop ends.
        let token = 'text: loop {
            // A token that needs nothing more is pushed in this block, which then goes on with the
            // loop. The end of the file is left to the general lexer, so no read here can pass it.
            let token = 'token: {
                if let Some(ahead) =
                    text.as_bytes().get(at..).and_then(<[u8]>::first_chunk::<LOOKAHEAD>)
                {
                    // One space is passed by arithmetic, since a branch on it would be a coin toss.
                    let after_space = ahead[0] == b' ';
                    let start = at + usize::from(after_space);
                    let ahead = &ahead[usize::from(after_space)..];
                    let load = |at: usize| {
                        ahead[at..].first_chunk().map_or(0, |chunk| u64::from_le_bytes(*chunk))
                    };
                    let kind = STARTS[usize::from(ahead[0])];
                    let token = Token { after_space, ..Token::new(kind, base + start as u32) };

                    // `Kind` is ordered for these tests: names and numbers first, punctuators last.
                    if kind > Kind::Newline {
                        if !may_join(ahead[0], ahead[1]) {
                            at = start + 1;
                            line_start = false;
                            sources.tokens.push(token);
                            continue 'text;
                        }
                    } else if kind <= Kind::Number {
                        let outside = join(outside_name(load(0)), outside_name(load(8)));
                        let length = outside.trailing_zeros() as usize / 8;

                        // A number may go on with a point, or with the sign of its exponent.
                        if length < SHORT
                            && (kind == Kind::Identifier
                                || JOINS[usize::from(ahead[length])] & CAN_START == 0)
                        {
                            // The mask clears the bytes after the name.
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
                        // LF or CRLF, and up to eight spaces of the next line.
                        let breaks = 1 + usize::from(ahead[0] == b'\r');
                        if ahead[breaks - 1] == b'\n' {
                            at = start + breaks + leading_spaces(load(breaks));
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
                    // A macro such as `#define COUNT 4` is replaced on the spot. An outline must
                    // see each call, so it does without this short cut.
                    let (Some(alias), None) = (self.macros.alias(token.symbol), &outline) else {
                        break token;
                    };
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
