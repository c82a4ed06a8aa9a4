//! The sizes of arrays, and the other integers that a type is made with.

use std::mem::{Discriminant, discriminant};

use spirant_syntax::{Span, ast};

use super::Checker;
use crate::builtins::Feature;
use crate::ir::*;
use crate::limits::MAX_TYPE_DEPTH;

/// The nodes of an expression in prefix order: the type, the kind and one detail of each.
pub type Spelling = Vec<(Type, Discriminant<ExprKind>, u64)>;

impl Checker<'_> {
    /// GLSL §4.1.9: in `a[2][3]`, the first dimension is the outermost.
    #[inline]
    pub(super) fn with_dimensions(
        &mut self,
        ty: Type,
        dimensions: ast::List<ast::Dimension>,
    ) -> Type {
        if dimensions.is_empty() { ty } else { self.array_of(ty, dimensions) }
    }

    #[inline(never)]
    fn array_of(&mut self, mut ty: Type, dimensions: ast::List<ast::Dimension>) -> Type {
        for dimension in self.ast[dimensions].iter().rev() {
            if ty.is_array() {
                self.require(Feature::ArraysOfArrays, dimension.span);
            }
            let size = dimension
                .size
                .map_or(Some(Size::Unsized), |size| self.size(size, "the size of an array", 1));
            ty = size.map_or(Type::ERROR, |size| self.program.types.array(ty, size));
            ty = self.within_depth(ty, dimension.span);
        }
        ty
    }

    pub(super) fn within_depth(&mut self, ty: Type, span: Span) -> Type {
        if self.program.types.summary(ty).depth <= MAX_TYPE_DEPTH {
            return ty;
        }
        error!(
            self,
            Limit, span, "arrays and structures nest deeper than the limit of {MAX_TYPE_DEPTH}"
        );
        Type::ERROR
    }

    /// GLSL §4.1.9: a constant or specialized integer that is at least `least`.
    pub(super) fn size(&mut self, id: ast::ExprId, what: &str, least: i128) -> Option<Size> {
        let expr = self.wanting_constant(true, |this| this.value(id)).present()?;
        let span = self.ast[id].span;
        let Expr { ty, constness, .. } = self.program[expr];
        let value = self
            .program
            .integer(expr)
            .filter(|_| ty.is_integer_scalar() && constness != Constness::Runtime);

        match value {
            None => {
                error!(self, Constant, span, "{what} must be a constant integer");
                if ty.is_integer_scalar() {
                    self.help(
                        "it is needed before the shader runs; use a literal, a `const` or a macro",
                    );
                }
            }
            // The default of a specialized size may be too small, since it may never be used.
            Some(value)
                if constness == Constness::Specialized
                    && value >= 0
                    && value <= i32::MAX.into() =>
            {
                return Some(Size::Specialized(self.canonical(expr), value.max(least) as u32));
            }
            Some(value) if value < least || value > i32::MAX.into() => {
                error!(
                    self,
                    Constant,
                    span,
                    "{what} must be from {least} to {}, not {value}",
                    i32::MAX
                )
            }
            Some(value) => return Some(Size::Literal(value as u32)),
        };
        None
    }

    /// SPIR-V wants 32 bits for each argument of a type, where an array's length may have any.
    pub(super) fn in_32_bits(&mut self, size: Size) -> Size {
        match size {
            Size::Specialized(expr, default) if self.ty(expr).scalar().bits() != 32 => {
                let converted = self.convert(expr, Type::UINT);
                Size::Specialized(self.canonical(converted), default)
            }
            _ => size,
        }
    }

    /// The first specialization constant expression of the stage that is written like this one.
    fn canonical(&mut self, id: ExprId) -> ExprId {
        // Names of constants can double an expression at each level, so a long one is not compared.
        let mut budget = 64;
        let mut spelling = Vec::new();
        if !self.spell_expression(id, &mut spelling, &mut budget) {
            return id;
        }
        *self.linkage.sizes.entry(spelling).or_insert(id)
    }

    /// Lists the nodes of an expression, and says whether the budget was enough for all.
    fn spell_expression(&self, id: ExprId, out: &mut Spelling, budget: &mut u32) -> bool {
        let Some(rest) = budget.checked_sub(1) else { return false };
        *budget = rest;
        out.push((self.ty(id), discriminant(&self.program[id].kind), self.program.detail(id)));
        let mut operands = self.program.operands(id).into_iter();
        operands.all(|operand| self.spell_expression(operand, out, budget))
    }

    /// Reports an array that has no size where one is needed. Only the outermost may lack it if
    /// `outer_is_free`.
    #[inline]
    pub(super) fn require_sizes(&mut self, ty: Type, outer_is_free: bool, span: Span) {
        if ty.is_array() {
            self.require_array_sizes(ty, outer_is_free, span);
        }
    }

    #[inline(never)]
    fn require_array_sizes(&mut self, ty: Type, outer_is_free: bool, span: Span) {
        let mut sizes = self.program.types.dimensions(ty);
        let lacks_outer = sizes.next() == Some(Size::Unsized);
        let lacks_inner = sizes.into_iter().any(|size| size == Size::Unsized);
        if lacks_outer && !outer_is_free {
            error!(self, ArraySize, span, "this array needs a size");
        } else if lacks_inner {
            error!(
                self,
                ArraySize, span, "only the outermost dimension of an array can be without a size"
            );
        }
    }
}
