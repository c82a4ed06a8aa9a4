//! The types of literal numbers. They stand here, below the analysis of types, because an operand
//! cannot be decoded without them.

use crate::{FPEncoding, Op};

/// How the bits of a number are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    /// An integer without a sign.
    Unsigned,
    /// An integer in two's complement.
    Signed,
    /// With the encoding, unless it is IEEE 754's.
    Float(Option<FPEncoding>),
}

/// A scalar type, which says how its literals are encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NumberType {
    /// How its bits are read.
    pub kind: NumberKind,
    /// In bits.
    pub width: u32,
}

impl NumberType {
    /// The type that the words of an `OpTypeInt` or `OpTypeFloat` declare.
    #[inline]
    pub fn declared_by(words: &[u32]) -> Option<NumberType> {
        NumberType::decode(Op(*words.first()? as u16), words.get(2..)?)
    }

    /// The same, from the opcode and the operands that follow the result id.
    #[inline]
    pub fn decode<W: Copy + Into<u32>>(op: Op, operands: &[W]) -> Option<NumberType> {
        let operand = |index: usize| operands.get(index).map(|&operand| operand.into());
        let kind = match op {
            Op::TypeInt if operand(1)? == 0 => NumberKind::Unsigned,
            Op::TypeInt => NumberKind::Signed,
            Op::TypeFloat => NumberKind::Float(operand(1).map(FPEncoding)),
            _ => return None,
        };
        Some(NumberType { kind, width: operand(0)? })
    }

    /// Whether it is not a float.
    pub fn is_integer(self) -> bool {
        !matches!(self.kind, NumberKind::Float(_))
    }

    /// The words of a literal.
    pub fn word_count(self) -> usize {
        self.width.div_ceil(32).max(1) as usize
    }
}
