//! Indexing a place, and the capabilities that it takes to index an array of descriptors.

use spirant_spirv::{Capability, Id, Op};

use super::Generator;
use super::places::Place;
use crate::ir::*;

/// An index that has been evaluated.
#[derive(Clone, Copy)]
pub struct Subscript {
    pub value: Id,
    pub ty: Type,
    /// Its value, if it is a constant.
    pub position: Option<i128>,
    pub is_nonuniform: bool,
}

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn step_to_subscript(&mut self, place: &mut Place, index: ExprId) {
        let Expr { ty, is_nonuniform, .. } = self.program[index];
        let position = self.program.fixed_integer(index);
        if let Some(position) = position.filter(|_| place.swizzle.is_some()) {
            return self.step_to_components(
                place,
                Swizzle { len: 1, components: [position as u8, 0, 0, 0] },
            );
        }
        let value = self.value(index);
        self.step_to_index(place, Subscript { value, ty, position, is_nonuniform });
    }

    pub(super) fn step_to_index(&mut self, place: &mut Place, index: Subscript) {
        let Subscript { value: mut id, ty, position, is_nonuniform } = index;
        let is_widened = ty == Type::UINT
            && place.ty.is_array()
            && (self.program.pragmas.widens_unsigned_indices || position > Some(i32::MAX.into()));
        if is_widened {
            id = self.convert(id, ty, Type::of(spirant_fold::ScalarType::U64));
        }

        // An index is read as signed, so a narrow unsigned one must be widened.
        if ty.scalar().bits() < 32 {
            id = self.convert(id, ty, if ty.scalar().is_signed() { Type::INT } else { Type::UINT });
        }
        if let Some(swizzle) = place.swizzle.take() {
            let components: super::Ids =
                swizzle.components().iter().map(|&component| self.uint(component.into())).collect();
            let vector = self.constant_composite(
                Type::vector(spirant_fold::ScalarType::U32, swizzle.len.into()),
                &components,
                false,
            );
            let uint = self.ty(Type::UINT);
            id = self.emit(Op::VectorExtractDynamic, uint, &[vector, id]);
        }

        let array = place.ty;
        if position.is_none()
            && !is_nonuniform
            && place.arrangement.is_none()
            && self.program.types.contents(array).has(Contents::OPAQUE)
        {
            self.require_indexing(place, 0);
        }

        place.is_nonuniform |= is_nonuniform;
        match place.flat_index {
            Some(sum) => self.step_to_flat_element(place, sum, index),
            None => self.step_to_element(place, id, position.map(|position| position as u64)),
        }
        if is_nonuniform
            && array.is_array()
            && place.indices.len() as u32 <= self.program.types.summary(array).depth
        {
            self.note_nonuniform_descriptor(place);
        }
        self.leave_heap(place);
    }

    pub(super) fn note_nonuniform_descriptor(&mut self, place: &mut Place) {
        place.is_nonuniform = true;
        self.require_indexing(place, 1);
    }

    /// Declares that descriptors of this kind are indexed with a variable (0), or one that is not
    /// uniform (1).
    fn require_indexing(&mut self, place: &Place, way: usize) {
        use Capability as C;
        let base = self.program.types.base(place.ty);
        let block = base
            .as_struct()
            .and_then(|id| self.program.types[id].block.as_ref())
            .map(|it| it.storage);
        let image =
            base.as_image().map(|it| (it.kind, it.shape.dimensions() == Dimensions::Buffer));
        let capabilities = match (block, image) {
            _ if place.heap.is_some() => return,
            (Some(Storage::Buffer), _) => [C::Shader, C::StorageBufferArrayNonUniformIndexing],
            (Some(Storage::Uniform), _) => [C::Shader, C::UniformBufferArrayNonUniformIndexing],
            (_, Some((ImageKind::Subpass, _))) => {
                [C::InputAttachmentArrayDynamicIndexing, C::InputAttachmentArrayNonUniformIndexing]
            }
            (_, Some((ImageKind::Storage, true))) => [
                C::StorageTexelBufferArrayDynamicIndexing,
                C::StorageTexelBufferArrayNonUniformIndexing,
            ],
            (_, Some((_, true))) => [
                C::UniformTexelBufferArrayDynamicIndexing,
                C::UniformTexelBufferArrayNonUniformIndexing,
            ],
            (_, Some((ImageKind::Storage, _))) => {
                [C::Shader, C::StorageImageArrayNonUniformIndexing]
            }
            (_, Some(_)) => [C::Shader, C::SampledImageArrayNonUniformIndexing],
            _ if self.program.types.class(base) == Some(Class::Tensor) => {
                [C::Shader, C::StorageTensorArrayNonUniformIndexingARM]
            }
            _ => return,
        };
        self.needs.capability(capabilities[way]);
    }
}
