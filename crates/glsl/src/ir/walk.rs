//! The expressions under a statement or another expression, and the way from an access to its
//! variable.

use smallvec::{SmallVec, smallvec};

use super::{ExprId, ExprKind, Flags, Member, Program, Statement, VarId};

impl Statement {
    /// The expression that the statement evaluates.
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
            Error | Constant | Null | SpecConstant(_) | String(_) | Function(_) | Variable(_)
            | Current => smallvec![],
            Member(a, _)
            | Swizzle(a, _)
            | Dereference(a, _)
            | Unary(_, a)
            | Convert(a)
            | Copy(a)
            | Length(a) => {
                smallvec![a]
            }
            Index(a, b) | Binary(_, a, b) | Assign(a, b) | Update { target: a, value: b, .. } => {
                smallvec![a, b]
            }
            Conditional(a, b, c) => smallvec![a, b, c],
            Sequence(list) | Construct(list) | Call(_, list) | Builtin(_, list) => {
                self[list].into()
            }
        }
    }

    /// What an access is a part of, and `None` at its root.
    #[inline]
    pub fn whole(&self, id: ExprId) -> Option<ExprId> {
        match self[id].kind {
            ExprKind::Index(base, _) | ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => {
                Some(base)
            }
            _ => None,
        }
    }

    /// Like [`whole`](Self::whole), and also looks through `nonuniformEXT(…)`.
    pub fn whole_or_marked(&self, id: ExprId) -> Option<ExprId> {
        if let ExprKind::Copy(inner) = self[id].kind { Some(inner) } else { self.whole(id) }
    }

    /// An access, then each thing that it is a part of.
    pub fn path(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(id), |&id| self.whole(id))
    }

    /// The variable that an access is a part of.
    pub fn root(&self, id: ExprId) -> Option<VarId> {
        match self[self.path(id).last()?].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// The operand under any number of `nonuniformEXT(…)`.
    pub fn unmarked(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Copy(inner) = self[id].kind {
            id = inner;
        }
        id
    }

    /// The qualifiers of the member that an expression selects, or none.
    pub fn member_flags(&self, id: ExprId) -> Flags {
        self.member(id).map_or(Flags::NONE, |member| member.qualifiers.flags)
    }

    /// The member that an expression selects.
    pub fn member(&self, id: ExprId) -> Option<&Member> {
        let ExprKind::Member(base, index) = self[id].kind else { return None };
        Some(&self.types[self[base].ty.as_struct()?].members[index as usize])
    }
}
