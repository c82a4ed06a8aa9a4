//! Buffer references as addresses: stepping along an array of blocks, and conversions to and from
//! integers.

use spirant_fold::ScalarType;
use spirant_syntax::Span;
use spirant_syntax::ast::BinaryOp;

use super::{Checker, fold};
use crate::builtins::Feature;
use crate::ir::*;

impl Checker<'_> {
    /// A buffer reference plus or minus a count of blocks, or the distance between two.
    #[cold]
    pub(super) fn reference_arithmetic(
        &mut self,
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
        span: Span,
    ) -> ExprId {
        let a = self.ty(left);
        let b = self.ty(right);
        let (reference, other) = if a.is_reference() { (left, right) } else { (right, left) };
        let ty = self.ty(reference);
        let is_offset = self.ty(other).is_integer_scalar()
            && (op == BinaryOp::Add || op == BinaryOp::Subtract && a.is_reference());
        let (Kind::Reference(id), true) =
            (ty.kind(), is_offset || a == b && op == BinaryOp::Subtract)
        else {
            return self.wrong_operands(op, a, b, span);
        };
        self.require(Feature::ReferenceArithmetic, span);

        // GL_EXT_buffer_reference2: a step is the end of the last member, rounded up to the
        // alignment.
        let types = &self.program.types;
        let block = &self.program.types[id];
        let arrangement = block.block.as_ref().and_then(Arrangement::of_block);
        let last = block.members.last().filter(|_| !block.summary.contents.has(Contents::UNSIZED));
        let Some((arrangement, last)) = arrangement.zip(last) else {
            return invalid!(
                self,
                Operands,
                span,
                "`{}` has no size, so a reference to it cannot be stepped",
                self.spell(ty)
            );
        };
        let offset =
            self.program.measures.offset(types, id, arrangement, block.members.len() as u32 - 1);
        let extent = self.program.measures.extent(types, last.ty, arrangement.of_member(last));
        let align = block.reference_align();
        let long = Type::of(ScalarType::I64);
        let size = self.scalar(long, round_up(offset.saturating_add(extent.size), align.into()));

        let operate = |this: &mut Self, op, left, right| {
            let expr =
                this.derived(ExprKind::Binary(op, left, right), this.ty(left), &[left, right]);
            this.settle_with(expr, false, |program| fold::binary(program, op, left, right, long))
        };
        if !is_offset {
            let [left, right] = [left, right].map(|reference| self.address_of(reference));
            let bytes = operate(self, op, left, right);
            return operate(self, BinaryOp::Divide, bytes, size);
        }

        let address = self.address_of(reference);
        let count = self.convert(other, long);
        let bytes = operate(self, BinaryOp::Multiply, count, size);
        let moved = if reference == left {
            operate(self, op, address, bytes)
        } else {
            operate(self, op, bytes, address)
        };
        let stepped = self.reinterpret(moved, ty);
        self.stepped_references.insert(stepped, self.reach(reference));
        stepped
    }

    fn address_of(&mut self, reference: ExprId) -> ExprId {
        // So `p + 1 + 1 + …` stays one chain of integers, which is followed in a loop.
        if let ExprKind::Convert(address) = self.program[reference].kind
            && self.stepped_references.contains_key(&reference)
        {
            return address;
        }
        let address = self.reinterpret(reference, Type::of(ScalarType::U64));
        self.convert_scalars(address, ScalarType::I64)
    }

    /// Converts to or from a buffer reference or an acceleration structure.
    pub(super) fn reinterpret(&mut self, value: ExprId, ty: Type) -> ExprId {
        // A constant that was made a reference, and is now made an integer again, is still a
        // constant.
        let mut address = value;
        while let (ExprKind::Convert(inner), true) =
            (self.program[address].kind, self.ty(address).is_reference())
        {
            address = inner;
        }
        if self.ty(address).is_scalar() && ty.is_scalar() && self.program[address].is_constant() {
            return self.convert(address, ty);
        }
        let expr = self.derived(ExprKind::Convert(value), ty, &[value]);
        self.add(Expr { constness: Constness::Runtime, precision: Precision::None, ..expr })
    }

    /// GL_EXT_buffer_reference: an access cannot be less aligned than its scalar. Headers declare
    /// such blocks for every type, so only the use of such a member is refused.
    #[inline(never)]
    pub(super) fn check_reference_alignment(&mut self, id: StructId, index: u32) {
        let block = &self.program.types[id];
        let Member { name, ty, span, .. } = block.members[index as usize];
        let widest = widest_scalar(self.program.types.contents(ty));
        if block.reference_align() < widest {
            let name = self.text(name);
            impossible!(
                self,
                span,
                "`{name}` needs a `buffer_reference_align` of at least {widest}"
            );
        }
    }
}

/// In bytes.
fn widest_scalar(contents: Contents) -> u32 {
    let scalars =
        ScalarType::ALL.into_iter().filter(|&scalar| contents.has(Contents::of(&[scalar])));
    scalars.map(|scalar| if scalar.is_bool() { 4 } else { scalar.bits() / 8 }).max().unwrap_or(1)
}
