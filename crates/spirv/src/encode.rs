//! The values that can be operands, and their words.

use std::ops::{BitOr, BitOrAssign};

use smallvec::SmallVec;

use crate::{Enumerant, Id, Mask};

/// An immediate of one word.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Literal(pub u32);

/// An immediate as wide as its type. A signed integer narrower than a word is sign-extended to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Number {
    /// One word.
    Bits32(u32),
    /// Two words, the low one first.
    Bits64(u64),
}

macro_rules! number_from {
    ($($ty:ty: $convert:expr;)*) => {$(
        impl From<$ty> for Number {
            #[inline]
            fn from(value: $ty) -> Number {
                $convert(value)
            }
        }
    )*};
}

number_from! {
    u32: Number::Bits32;
    u64: Number::Bits64;
    i32: |value| Number::Bits32(value as u32);
    i64: |value| Number::Bits64(value as u64);
    f32: |value: f32| Number::Bits32(value.to_bits());
    f64: |value: f64| Number::Bits64(value.to_bits());
}

/// A value that can be an operand. A bare `u32` is not one, because it does not say whether it is
/// an id.
pub trait Encode {
    /// Appends its words.
    fn encode(&self, words: &mut impl Extend<u32>);
}

macro_rules! encode {
    ($(impl[$($generics:tt)*] $ty:ty: |$this:ident, $words:ident| $body:expr;)*) => {$(
        impl<$($generics)*> Encode for $ty {
            #[inline]
            fn encode(&self, $words: &mut impl Extend<u32>) {
                let $this = self;
                $body;
            }
        }
    )*};
}

encode! {
    impl[] Id: |id, words| words.extend([id.0]);
    impl[const N: usize] [Id; N]: |ids, words| words.extend(ids.map(|id| id.0));
    impl[] Literal: |literal, words| words.extend([literal.0]);
    impl[] f32: |float, words| words.extend([float.to_bits()]);
    impl[] Number: |number, words| match *number {
        Number::Bits32(word) => words.extend([word]),
        Number::Bits64(bits) => words.extend([bits as u32, (bits >> 32) as u32]),
    };
    impl[] str: |text, words| encode_string(text.as_bytes(), words);
    impl[T: Encode + ?Sized] &T: |value, words| (**value).encode(words);
    impl[T: Encode] Option<T>: |option, words| if let Some(value) = option {
        value.encode(words);
    };
    impl[T: Encode] [T]: |values, words| for value in values {
        value.encode(words);
    };
    impl[A: Encode, B: Encode] (A, B): |pair, words| {
        let (first, second) = pair;
        first.encode(words);
        second.encode(words)
    };
}

impl<K: Enumerant> Encode for With<K> {
    /// Few instructions have one, and out of line the others stay small.
    #[inline(never)]
    fn encode(&self, words: &mut impl Extend<u32>) {
        self.value.encode(words);
        words.extend(self.parameters.iter().map(|&(_, word)| word));
    }
}

/// Packs bytes, a terminator and padding into words, the first byte lowest (SPIR-V 2.2.1, Literal).
pub fn encode_string(bytes: &[u8], words: &mut impl Extend<u32>) {
    let (chunks, tail) = bytes.as_chunks::<4>();
    words.extend(chunks.iter().map(|chunk| u32::from_le_bytes(*chunk)));
    // The last word has at most three bytes, so it always has room for the terminator.
    words.extend([tail.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte))]);
}

/// An enumerant or a mask together with its parameters. Masks combine with `|`, in any order.
///
/// ```
/// # use spirant_spirv::*;
/// let mut words = Vec::new();
/// (ImageOperands::const_offset(Id(9)) | ImageOperands::lod(Id(8))).encode(&mut words);
/// assert_eq!(words, [0b1010, 8, 9]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct With<K> {
    value: K,
    /// Each word with the bit that it belongs to, in order of that bit.
    parameters: SmallVec<[(u32, u32); 8]>,
}

impl<K: Enumerant> From<K> for With<K> {
    #[inline]
    fn from(value: K) -> Self {
        With { value, parameters: SmallVec::new() }
    }
}

impl<K: Enumerant> With<K> {
    /// The enumerant, without its parameters.
    #[inline]
    pub fn value(&self) -> K {
        self.value
    }

    /// Adds a parameter to a single enumerant or bit, for one that is only known at run time.
    #[inline]
    pub fn put(mut self, parameter: impl Encode) -> Self {
        let mut words = SmallVec::<[u32; 4]>::new();
        parameter.encode(&mut words);
        let owner = self.value.word();
        self.parameters.extend(words.iter().map(|&word| (owner, word)));
        self
    }
}

impl<K: Mask> With<K> {
    /// `None` if no bit is set, which leaves an optional mask out.
    #[inline]
    pub fn non_empty(self) -> Option<Self> {
        (self.value.word() != 0).then_some(self)
    }
}

impl<K: Mask, Other: Into<With<K>>> BitOrAssign<Other> for With<K> {
    fn bitor_assign(&mut self, other: Other) {
        let other = other.into();
        self.value = self.value | other.value;

        // The parameters of a bit that is set again are replaced.
        self.parameters.retain(|(bit, _)| other.parameters.iter().all(|(new, _)| new != bit));
        for (bit, word) in other.parameters {
            let position = self.parameters.partition_point(|&(earlier, _)| earlier <= bit);
            self.parameters.insert(position, (bit, word));
        }
    }
}

impl<K: Mask, Other: Into<With<K>>> BitOr<Other> for With<K> {
    type Output = Self;

    #[inline]
    fn bitor(mut self, other: Other) -> Self {
        self |= other;
        self
    }
}
