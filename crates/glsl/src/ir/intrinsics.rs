//! What a shader spells out with `GL_EXT_spirv_intrinsics`.

use spirant_spirv::{Capability, Op};
use spirant_syntax::Symbol;

use super::{ExprId, Type};
use crate::builtins::Intrinsic;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IntrinsicOperand {
    Literal(u64, Type),
    String(Symbol),
    Value(ExprId),
    Type(Type),
}

/// A qualifier or type of `GL_EXT_spirv_intrinsics`.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct IntrinsicUse {
    /// `None` for a type.
    pub kind: Option<Intrinsic>,
    /// The opcode, decoration, mode or storage class.
    pub number: u32,
    pub set: Option<Symbol>,
    pub extensions: Vec<Symbol>,
    pub capabilities: Vec<Capability>,
    pub operands: Vec<IntrinsicOperand>,
}

impl IntrinsicUse {
    /// Whether a `spirv_instruction` is one that ends its block.
    pub fn ends_block(&self) -> bool {
        const TERMINATORS: [Op; 7] = [
            Op::Kill,
            Op::Return,
            Op::Unreachable,
            Op::TerminateInvocation,
            Op::IgnoreIntersectionKHR,
            Op::TerminateRayKHR,
            Op::EmitMeshTasksEXT,
        ];
        self.set.is_none() && TERMINATORS.contains(&Op(self.number as u16))
    }
}
