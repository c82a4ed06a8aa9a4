//! A buffer of instructions. The method for each opcode is generated; [`Section::begin`] writes any
//! instruction.

use std::fmt;

use crate::encode::encode_string;
use crate::{Encode, Enumerant, HEADER_WORDS, Id, Literal, MAGIC, Number, Op, Version};

/// An instruction did not fit the 65,535 words that its length can state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionTooLong(pub Op);

impl fmt::Display for InstructionTooLong {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} would be longer than 65,535 words, which SPIR-V cannot hold", self.0)
    }
}

impl std::error::Error for InstructionTooLong {}

/// A run of instructions, such as one section of a module or the body of a function.
#[derive(Clone, Debug, Default)]
pub struct Section {
    words: Vec<u32>,
    /// The first instruction that was left out. Writing never fails, so that a builder checks once,
    /// at the end.
    too_long: Option<InstructionTooLong>,
}

impl Section {
    /// One without instructions.
    pub const fn new() -> Section {
        Section { words: Vec::new(), too_long: None }
    }

    /// One with room for so many words.
    pub fn with_capacity(words: usize) -> Section {
        Section { words: Vec::with_capacity(words), too_long: None }
    }

    /// Starts an instruction, which ends when the writer is dropped.
    #[inline]
    pub fn begin(&mut self, op: Op) -> Writer<'_> {
        let start = self.words.len();
        self.words.push(u32::from(op.0));
        Writer { section: self, start }
    }

    /// The words of its instructions.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The length in words.
    #[inline]
    pub fn len(&self) -> usize {
        self.words.len()
    }

    /// Whether it has no instruction.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// Removes its instructions, and keeps their room.
    pub fn clear(&mut self) {
        self.words.clear();
        self.too_long = None;
    }

    /// Drops what was written since [`len`](Self::len) had this value.
    pub fn truncate(&mut self, len: usize) {
        self.words.truncate(len);
    }

    /// Copies the instructions of another section to the end.
    pub fn append(&mut self, other: &Section) {
        self.words.extend_from_slice(&other.words);
        self.too_long = self.too_long.or(other.too_long);
    }

    /// Copies whole instructions, such as those of another module, to the end.
    pub fn append_words(&mut self, words: &[u32]) {
        self.words.extend_from_slice(words);
    }

    /// Fails if an instruction was left out for its length.
    pub fn check(&self) -> Result<(), InstructionTooLong> {
        self.too_long.map_or(Ok(()), Err)
    }
}

/// A whole module: a header with generator 0, then the sections.
pub fn module_words(
    version: Version,
    bound: u32,
    sections: &[&Section],
) -> Result<Vec<u32>, InstructionTooLong> {
    let body: usize = sections.iter().map(|section| section.len()).sum();
    let mut words = Vec::with_capacity(HEADER_WORDS + body);
    words.extend([MAGIC, version.0, 0, bound, 0]);
    for section in sections {
        section.check()?;
        words.extend_from_slice(section.words());
    }
    Ok(words)
}

/// Appends the operands of one instruction, and sets its length when dropped.
pub struct Writer<'a> {
    section: &'a mut Section,
    start: usize,
}

impl Writer<'_> {
    /// Appends any operand: also a [`With`](crate::With), an option, a pair or a slice.
    #[inline]
    pub fn put(self, operand: impl Encode) -> Self {
        operand.encode(&mut self.section.words);
        self
    }

    /// Like [`put`](Self::put), for loops.
    #[inline]
    pub fn push(&mut self, operand: impl Encode) {
        operand.encode(&mut self.section.words);
    }

    /// Adds an id.
    #[inline]
    pub fn id(self, id: Id) -> Self {
        self.put(id)
    }

    /// Adds several ids.
    #[inline]
    pub fn ids(self, ids: &[Id]) -> Self {
        self.section.words.extend(ids.iter().map(|id| id.0));
        self
    }

    /// Adds a literal of one word.
    #[inline]
    pub fn literal(self, value: u32) -> Self {
        self.put(Literal(value))
    }

    /// Adds a literal number of one or two words.
    #[inline]
    pub fn number(self, value: impl Into<Number>) -> Self {
        self.put(value.into())
    }

    /// Adds an enumerant or a mask, without parameters.
    #[inline]
    pub fn enumerant(self, value: impl Enumerant) -> Self {
        self.put(value)
    }

    /// Adds a string, with its terminator and padding.
    #[inline]
    pub fn string(self, text: &str) -> Self {
        self.put(text)
    }

    /// Appends a string that need not be UTF-8.
    pub fn bytes(self, text: &[u8]) -> Self {
        encode_string(text, &mut self.section.words);
        self
    }
}

impl Drop for Writer<'_> {
    #[inline]
    fn drop(&mut self) {
        // The first word has the count in its high half, and the opcode in its low half (SPIR-V
        // 2.3).
        let Section { words, too_long } = self.section;
        match u16::try_from(words.len() - self.start) {
            Ok(count) => words[self.start] |= u32::from(count) << 16,
            Err(_) => {
                too_long.get_or_insert(InstructionTooLong(Op(words[self.start] as u16)));
                words.truncate(self.start);
            }
        }
    }
}
