//! Cutting text into runs, 64 bytes at a time. A run is as many bytes of a name as stand together,
//! or any one other byte that is not white space. Most tokens are one run.

use crate::interner::SHORT;
use crate::lexer::{IN_NAMES, WHITE_SPACE};
use crate::search::CHUNK;
use crate::token::Kind;

/// As many bytes as a `u64` has bits.
const WIDTH: usize = 64;

/// The bytes of a window, and those that are read along with its last name.
pub(super) type Bytes = [u8; WIDTH + SHORT];

/// The runs of a piece of text, with a bit for each byte.
pub(super) struct Window {
    /// The first byte of each run.
    pub(super) firsts: u64,
    pub(super) outside_names: u64,
    /// How many of its bytes count. A name that may go on past its end is left to the next window.
    pub(super) width: usize,
}

impl Window {
    #[inline(always)]
    pub(super) fn of(bytes: &Bytes) -> Self {
        let mut in_names = 0;
        let mut white = 0;
        for (index, chunk) in bytes[..WIDTH].as_chunks().0.iter().enumerate() {
            in_names |= u64::from(IN_NAMES.test(chunk)) << (index * CHUNK);
            white |= u64::from(WHITE_SPACE.test(chunk)) << (index * CHUNK);
        }

        // A name that fills the window is not short, and so is read by the general lexer.
        let left_over = in_names.leading_ones() % u64::BITS;
        let firsts = !white & !(in_names & in_names << 1) & u64::MAX >> left_over;
        Self { firsts, outside_names: !in_names, width: WIDTH - left_over as usize }
    }
}

/// The end of a file. A zero takes the general lexer, which finds the end.
#[cold]
pub(super) fn pad(rest: &[u8]) -> Bytes {
    let mut bytes = [0; _];
    bytes[..rest.len()].copy_from_slice(rest);
    bytes
}

/// Sets of bytes, as bits.
const ANY: u8 = 1;
const DIGIT: u8 = 2;
/// A point, or the sign of an exponent.
const IN_FLOAT: u8 = 4;
/// The second bytes of punctuators, and of the starts of comments.
const SECOND: u8 = 8;

/// What a byte means for a token that starts or ends at it.
#[derive(Clone, Copy)]
#[repr(align(4))]
pub(super) struct Start {
    /// The kind of a run that starts with it.
    pub(super) kind: Kind,
    /// The sets of bytes before which that run takes the general lexer.
    stops: u8,
    /// The sets that it is in.
    sets: u8,
}

impl Start {
    #[inline(always)]
    pub(super) fn of(byte: u8) -> Self {
        STARTS[usize::from(byte)]
    }

    /// Whether its run is surely a whole token before this byte. A wrong no only costs time.
    #[inline(always)]
    pub(super) fn ends_before(self, next: u8) -> bool {
        self.stops & Self::of(next).sets == 0
    }
}

static STARTS: [Start; 256] = {
    let mut table = [Start { kind: Kind::Stray, stops: ANY, sets: ANY }; 256];
    let mut byte = 0u8;
    while byte < 128 {
        if byte.is_ascii_digit() {
            table[byte as usize] = Start { kind: Kind::Number, stops: IN_FLOAT, sets: ANY | DIGIT };
        } else if IN_NAMES.has(byte) {
            table[byte as usize] = Start { kind: Kind::Identifier, stops: 0, sets: ANY };
        }
        byte += 1;
    }

    let mut index = 0;
    while index < Kind::PUNCTUATORS.len() {
        let kind = Kind::PUNCTUATORS[index];
        match *kind.text().as_bytes() {
            [b'#', ..] | [] => {}
            [only] => {
                table[only as usize].kind = kind;
                table[only as usize].stops &= !ANY;
            }
            [first, second, ..] => {
                table[first as usize].stops |= SECOND;
                table[second as usize].sets |= SECOND;
            }
        }
        index += 1;
    }

    // As in `.5`, `1.5`, `1e+5`, `1e-5`, `//` and `/*`.
    table[b'.' as usize].stops |= DIGIT;
    table[b'.' as usize].sets |= IN_FLOAT;
    table[b'+' as usize].sets |= IN_FLOAT;
    table[b'-' as usize].sets |= IN_FLOAT;
    table[b'/' as usize].sets |= SECOND;
    table[b'*' as usize].sets |= SECOND;
    table
};
