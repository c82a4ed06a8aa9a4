//! Indexing arrays, vectors and matrices.

use spirant_spirv::BuiltIn;
use spirant_syntax::ast::{self, BinaryOp};
use spirant_syntax::{Span, Stage};

use super::Checker;
use crate::builtins::{At, Feature, Limit, VariableRow};
use crate::ir::*;

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn index(&mut self, base: ast::ExprId, index: ast::ExprId) -> ExprId {
        let span = self.ast[index].span;
        let base = self.expression(base);
        let index = self.value(index);
        if base == ExprId::NONE || index == ExprId::NONE {
            ExprId::NONE
        } else {
            self.element(base, index, span)
        }
    }

    #[inline(never)]
    pub(super) fn element(&mut self, base: ExprId, index: ExprId, span: Span) -> ExprId {
        let ty = self.ty(base);
        let index_type = self.ty(index);
        // GLSL §5.7: an index is an integer. GL_EXT_buffer_reference2 makes `p[i]` mean `p + i`.
        if !index_type.is_integer_scalar() {
            error!(
                self,
                Index,
                span,
                "an index must be an integer, not `{}`",
                self.spell(index_type)
            );
            self.help_if(self.conversion_advice(index_type, Type::INT));
            return ExprId::NONE;
        } else if ty.is_reference() {
            return self.binary(BinaryOp::Add, base, index, span);
        } else if !ty.is_array() && (ty.is_scalar() || !self.program.types.is_arithmetic(ty)) {
            return invalid!(self, Index, span, "`{}` cannot be indexed", self.spell(ty));
        } else if index_type.scalar().bits() == 64 {
            self.require(Feature::WideIndex, span);
        }

        let types = &self.program.types;
        let element = types.element(ty);
        let count = types.parts(ty);
        let has_fixed_count = self.has_fixed_count(ty);
        let position = self.program.fixed_integer(index);

        // GLSL §4.1.9: a constant index must be in range. An array of no size has the count 0.
        let is_out_of_range = |position: i128| {
            let end = if has_fixed_count { count.into() } else { i32::MAX.into() };
            position < 0 || count > 0 && position >= end
        };
        match position {
            Some(position) if is_out_of_range(position) => {
                return invalid!(
                    self,
                    Index,
                    span,
                    "index {position} is out of range for `{}`",
                    self.spell(ty)
                );
            }
            Some(position) if count == 0 => {
                self.note_extent(base, position.min(i32::MAX as i128 - 1) as u32 + 1, span)
            }
            Some(_) => {}
            None if ty.is_array() => self.check_dynamic_index(base, index, span),
            None => self.require_arithmetic(ty, span),
        }

        let whole = self.program[base];
        let mut expr = Expr {
            precision: whole.precision,
            ..self.derived(ExprKind::Index(base, index), element, &[base, index])
        };
        let is_known = position.is_some_and(|position| position < count.into());
        if let Some(position) = position.filter(|_| whole.has_value() && is_known) {
            expr.value =
                whole.value + position as u32 * self.program.types.summary(element).components;
        }
        self.settle(expr, is_known && has_fixed_count)
    }

    /// Whether a constant index can be checked against the number of elements. As in glslang, a
    /// size that is one specialization constant counts as its default.
    fn has_fixed_count(&self, ty: Type) -> bool {
        let types = &self.program.types;
        match types.as_array(ty) {
            Some((_, Size::Specialized(size, _))) => {
                matches!(self.program[size].kind, ExprKind::SpecConstant(_))
            }
            Some(_) => true,
            None => !types.holds(ty, Contents::SPECIALIZED) && !types.is_cooperative_matrix(ty),
        }
    }

    pub(super) fn is_sample_mask(&self, id: ExprId) -> bool {
        self.built_in_row(id).is_some_and(|row| row.built_in == Some(BuiltIn::SampleMask))
    }

    /// The row of a built-in variable or member.
    pub(super) fn built_in_row(&self, id: ExprId) -> Option<At<VariableRow>> {
        match self.program[id].kind {
            ExprKind::Variable(variable) => self.program[variable].built_in,
            _ => self.program.member(id)?.built_in,
        }
    }

    /// Records a constant index into an array of no size.
    fn note_extent(&mut self, array: ExprId, extent: u32, span: Span) {
        if let Some(row) = self.built_in_row(array) {
            // GLSL §7.1.5: `gl_SampleMask` has a word for each 32 samples.
            let most = if self.is_sample_mask(array) {
                Some((self.limit(Limit::MaxSamples) + 31) / 32)
            } else {
                row.limit.map(|limit| self.limit(limit))
            };
            if let Some(most) = most.filter(|&most| i64::from(extent) > most.into()) {
                error!(self, Limit, span, "`{}` has at most {most} elements", row.name.get());
            }
        }

        let known = match self.program[array].kind {
            ExprKind::Variable(id) => &mut self.program[id].extent,
            ExprKind::Member(block, index) => {
                let Some(id) = self.ty(block).as_struct() else { return };
                &mut self.program.types[id].members[index as usize].extent
            }
            ExprKind::Index(outer, _) => return self.note_extent(outer, extent, span),
            _ => return,
        };
        *known = extent.max(*known);
    }

    /// Whether this is the last member of a block whose size the application decides.
    pub(super) fn is_runtime_array(&self, id: ExprId) -> bool {
        let ExprKind::Member(block, index) = self.program[id].kind else { return false };
        let Some(block) = self.ty(block).as_struct().map(|id| &self.program.types[id]) else {
            return false;
        };
        block.may_end_in_runtime_array(self.has(Feature::UnsizedUniformMember))
            && index as usize + 1 == block.members.len()
    }

    fn check_dynamic_index(&mut self, array: ExprId, index: ExprId, span: Span) {
        let ty = self.ty(array);
        let base = self.program.types.base(ty);
        let root = self.program.root(array);
        let storage = root.map_or(Storage::None, |root| self.program[root].qualifiers.storage);
        let is_block = self.program.types.as_block(ty).is_some();
        let is_opaque = self.program.types.holds(base, Contents::OPAQUE) && !base.is_aggregate();

        // GLSL §4.1.9: only constants can index an array that has no size yet.
        if self.program.types.is_unsized(ty) && !self.is_runtime_array(array) {
            let variable = root.filter(|_| self.program.whole(array).is_none());
            match variable {
                Some(id) if storage.is_resource() && (is_block || is_opaque) => {
                    self.program[id].is_runtime_sized =
                        self.program[id].qualifiers.layout.has(Key::DescriptorHeap)
                            || self.require(Feature::DescriptorIndexing, span);
                }
                // The size of `gl_out` may be declared after its use.
                Some(id)
                    if self.stage() != Stage::Geometry
                        && self.size_from_stage(&self.program[id]).is_some() => {}
                _ if self.is_sample_mask(array) => {}
                _ => error!(
                    self,
                    ArraySize, span, "an array needs a size before a variable can index it"
                ),
            }
        }

        // A specialization constant is a constant by the time that the shader runs.
        if self.program[index].constness == Constness::Specialized {
            return;
        }
        if is_block
            && storage == Storage::Buffer
            && self.is_es()
            && !self.has(Feature::DescriptorIndexing)
        {
            error!(self, Index, span, "in ESSL, an array of buffer blocks needs a constant index");
        } else if is_block && storage == Storage::Uniform
            || base.as_image().is_some()
                && self.dialect.version.at_least(130, 300)
                && !self.is_bindless(base)
        {
            self.require(Feature::DynamicOpaqueIndex, span);
        } else if storage == Storage::Out
            && self.stage() == Stage::Fragment
            && self.dialect.version.is_es_from(300)
            && self.built_in_row(array).is_none()
        {
            error!(
                self,
                Index, span, "in ESSL, an array of fragment outputs needs a constant index"
            );
        }
    }
}
