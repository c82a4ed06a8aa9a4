//! The expressions directly under a statement or another expression.

use smallvec::{SmallVec, smallvec};

use super::{ExprId, ExprKind, Program, Statement};

impl Statement {
    pub fn operand(self) -> Option<ExprId> {
        match self {
            Self::Evaluate(id)
            | Self::If { condition: id, .. }
            | Self::While(id)
            | Self::Switch { selector: id, .. } => Some(id),
            Self::Declare(_, id) | Self::EndLoop(id) | Self::Return(id) => id,
            _ => None,
        }
    }
}

impl Program {
    pub fn operands(&self, id: ExprId) -> SmallVec<[ExprId; 4]> {
        use ExprKind::*;
        match self[id].kind {
            Error | Constant | Null | SpecConstant(_) | String(_) | Function(_) | Variable(_) | Current => smallvec![],
            Member(a, _) | Swizzle(a, _) | Dereference(a, _) | Unary(_, a) | Convert(a) | Copy(a) | Length(a) => {
                smallvec![a]
            }
            Index(a, b) | Binary(_, a, b) | Assign(a, b) | Update { target: a, value: b, .. } => smallvec![a, b],
            Conditional(a, b, c) => smallvec![a, b, c],
            Sequence(list) | Construct(list) | Call(_, list) | Builtin(_, list) => self[list].into(),
        }
    }
}
