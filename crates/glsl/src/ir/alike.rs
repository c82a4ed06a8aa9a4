//! Whether two expressions are written alike, and so stay equal under any specialization.

use std::mem::discriminant;

use rustc_hash::FxHashSet;

use super::{Constness, ExprId, ExprKind, Key, Program, VarId};

impl Program {
    /// What sets an expression apart from another of its kind, type and operands.
    pub fn detail(&self, id: ExprId) -> u64 {
        use ExprKind::*;
        match self[id].kind {
            Constant if self[id].ty.is_scalar() => self.values[self[id].value as usize],
            SpecConstant(variable) | Variable(variable) => variable.0.into(),
            Call(function, _) => function.0.into(),
            Unary(op, _) => op.0.into(),
            Binary(op, ..) => op as u64,
            Member(_, index) => index.into(),
            Swizzle(_, swizzle) => u32::from_le_bytes(swizzle.components).into(),
            Construct(parts) => parts.len.into(),
            Index(..) | Conditional(..) | Convert(_) | Copy(_) | Dereference(..) | Length(_) => 0,
            Null => 0,
            // Anything else is equal only to itself.
            _ => id.0.into(),
        }
    }

    /// Whether only the running shader knows the value. That of `{}` is always zero.
    pub fn is_computed(&self, id: ExprId) -> bool {
        self[id].constness == Constness::Runtime && !matches!(self[id].kind, ExprKind::Null)
    }

    pub fn are_alike(&self, a: ExprId, b: ExprId) -> bool {
        // Names of constants can double an expression at each level, so a pair is compared once.
        let mut seen = FxHashSet::default();
        let mut pairs = vec![(a, b)];
        while let Some((a, b)) = pairs.pop() {
            if a == b || !seen.insert((a, b)) {
                continue;
            }
            if self.value(a) != self.value(b) || self[a].ty != self[b].ty {
                return false;
            }
            if self[a].is_constant() && self[b].is_constant() {
                continue;
            }
            if !self.is_same_operation(a, b) {
                return false;
            }
            pairs.extend(self.operands(a).into_iter().zip(self.operands(b)));
        }
        true
    }

    fn is_same_operation(&self, a: ExprId, b: ExprId) -> bool {
        let constant_id = |id: VarId| self[id].qualifiers.layout.get(Key::ConstantId);
        match (self[a].kind, self[b].kind) {
            // Each file has its own variable for one that has no name.
            (ExprKind::SpecConstant(a), ExprKind::SpecConstant(b)) => {
                constant_id(a) == constant_id(b)
            }
            (ExprKind::Builtin(a, _), ExprKind::Builtin(b, _)) => std::ptr::eq(a.get(), b.get()),
            (first, second) => {
                discriminant(&first) == discriminant(&second) && self.detail(a) == self.detail(b)
            }
        }
    }
}
