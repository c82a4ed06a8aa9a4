//! One instruction of a parsed module.

use crate::{Id, Op, string_from_words};

/// One instruction of a [`Module`](crate::Module). No method panics, however short the instruction
/// is.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub(crate) words: &'a [u32],
    pub(crate) index: u32,
    pub(crate) offset: u32,
    pub(crate) has_type: bool,
    pub(crate) has_result: bool,
}

impl<'a> Instruction<'a> {
    /// Its opcode, which is the low half of its first word.
    #[inline]
    pub fn op(self) -> Op {
        Op(self.word(0) as u16)
    }

    /// Every word, from the one with the opcode.
    #[inline]
    pub fn words(self) -> &'a [u32] {
        self.words
    }

    /// The word at an index that counts from the opcode's, or 0 past the end.
    #[inline]
    pub fn word(self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    /// [`word`](Self::word) as an id.
    #[inline]
    pub fn id(self, index: usize) -> Id {
        Id(self.word(index))
    }

    /// The string that starts at a word index.
    pub fn string(self, index: usize) -> String {
        string_from_words(self.words.get(index..).unwrap_or_default())
    }

    /// The position among the module's instructions.
    #[inline]
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The offset in words from the start of the module.
    #[inline]
    pub fn offset(self) -> usize {
        self.offset as usize
    }

    /// The id of its result's type, if it has one.
    #[inline]
    pub fn result_type(self) -> Option<Id> {
        self.has_type.then(|| self.id(1))
    }

    /// The id that it defines, if any.
    #[inline]
    pub fn result_id(self) -> Option<Id> {
        self.has_result.then(|| self.id(1 + usize::from(self.has_type)))
    }

    /// The words after the result type and result id.
    #[inline]
    pub fn arguments(self) -> &'a [u32] {
        &self.words[self.first_argument()..]
    }

    #[inline]
    pub(crate) fn first_argument(self) -> usize {
        1 + usize::from(self.has_type) + usize::from(self.has_result)
    }
}
