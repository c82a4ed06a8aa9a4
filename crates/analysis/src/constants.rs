//! What the operands of a constant mean (SPIR-V 3.3.7, Constant-Creation Instructions).

use spirant_spirv::{Id, Instruction, Op};

/// The value of a constant, or the default of a specialization constant.
///
/// `W` is how an operand is stored, as for [`Type`](crate::Type). Decoding checks nothing, and an
/// operand that is missing reads as 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Constant<'a, W = u32> {
    /// `true` or `false`.
    Bool(bool),
    /// The low 64 bits of an integer or a float. A signed integer of fewer than 32 bits has its
    /// sign extended to 32 (SPIR-V 2.2.1).
    Number(u64),
    /// Zero in every part.
    Null,
    /// The ids of its parts.
    Composite(&'a [W]),
    /// A composite whose every part is this one.
    Replicated(Id),
    /// `OpSpecConstantOp`: an opcode with its operands.
    Operation(Op, &'a [W]),
}

impl<'a> Constant<'a> {
    /// The constant that an instruction declares, if it is one of these kinds.
    #[inline]
    pub fn declared_by(instruction: Instruction<'a>) -> Option<Constant<'a>> {
        Constant::decode(instruction.op(), instruction.arguments())
    }
}

impl<'a, W: Copy + Into<u32>> Constant<'a, W> {
    /// Decodes a declaration from its opcode and the operands that follow its result id.
    // Inlined, so that a caller that matches one variant pays for that variant alone.
    #[inline(always)]
    pub fn decode(op: Op, operands: &'a [W]) -> Option<Constant<'a, W>> {
        let word = |index: usize| operands.get(index).map_or(0, |&operand| operand.into());

        Some(match op {
            Op::ConstantTrue | Op::SpecConstantTrue => Constant::Bool(true),
            Op::ConstantFalse | Op::SpecConstantFalse => Constant::Bool(false),
            Op::Constant | Op::SpecConstant => {
                Constant::Number(u64::from(word(0)) | u64::from(word(1)) << 32)
            }
            Op::ConstantNull => Constant::Null,
            Op::ConstantComposite | Op::SpecConstantComposite => Constant::Composite(operands),
            Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
                Constant::Replicated(Id(word(0)))
            }
            Op::SpecConstantOp => {
                Constant::Operation(Op(word(0) as u16), operands.get(1..).unwrap_or_default())
            }
            _ => return None,
        })
    }

    /// The bits of a constant whose type is a scalar. `true` is 1.
    #[inline]
    pub fn bits(self) -> Option<u64> {
        match self {
            Constant::Bool(value) => Some(value.into()),
            Constant::Number(bits) => Some(bits),
            Constant::Null => Some(0),
            _ => None,
        }
    }

    /// One part of a composite that lists or repeats its parts.
    #[inline]
    pub fn part(self, index: usize) -> Option<Id> {
        match self {
            Constant::Composite(parts) => parts.get(index).map(|&part| Id(part.into())),
            Constant::Replicated(part) => Some(part),
            _ => None,
        }
    }
}
