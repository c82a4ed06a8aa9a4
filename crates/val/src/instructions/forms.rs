//! Remembers what decoding has found out about the instructions of a module that have an enumerant
//! or an embedded opcode. The same few forms recur, so most are decoded once.

use crate::prelude::*;

/// All that the encoding of an instruction depends on, if it has one choice and no string or typed
/// number.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Form {
    /// The word with the length and the opcode.
    first: u32,
    /// The enumerant, the mask or the extended instruction.
    choice: u32,
    /// The import that an extended instruction is from.
    import: u32,
}

impl Form {
    /// `position` is that of the word which holds the choice.
    #[inline]
    pub fn of(instruction: Instruction<'_>, position: usize) -> Form {
        let import = if instruction.op() == Op::ExtInst { instruction.word(3) } else { 0 };
        Form { first: instruction.word(0), choice: instruction.word(position), import }
    }

    #[inline]
    fn slot(self) -> usize {
        // The high bits of a product depend on all the bits of its factor.
        let mixed = (self.first ^ self.choice.rotate_left(9)).wrapping_mul(0x9E37_79B1);
        (mixed >> (u32::BITS - SLOTS.ilog2())) as usize
    }
}

/// What all the words after a choice are.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tail {
    #[default]
    Literals,
    Ids,
}

const SLOTS: usize = 128;

/// The forms that are sound and available. One pushes out another that has the same slot.
pub struct Forms([(Form, Tail); SLOTS]);

impl Default for Forms {
    fn default() -> Self {
        // No instruction has the default form, since no first word is 0.
        Forms([Default::default(); SLOTS])
    }
}

impl Forms {
    #[inline]
    pub fn get(&self, form: Form) -> Option<Tail> {
        let (known, tail) = self.0[form.slot()];
        (known == form).then_some(tail)
    }

    pub fn insert(&mut self, form: Form, tail: Tail) {
        self.0[form.slot()] = (form, tail);
    }
}
