//! Indexing a place, and the capabilities that it takes to index an array of descriptors.

use super::place::{Place, Subscript};
use spirant_spirv::{Capability, Op};

use super::Generator;
use crate::ir::*;

/// How an array of descriptors is indexed, if not with a constant.
#[derive(Clone, Copy)]
enum Indexing {
    Uniform,
    NonUniform,
}

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn step_to_subscript(&mut self, place: &mut Place, index: ExprId) {
        let Expr { ty, is_nonuniform, .. } = self.program[index];
        let position = self.program.fixed_integer(index);
        if let Some(position) = position
            && place.swizzle.is_some()
        {
            return self.step_to_components(place, Swizzle::single(position as u8));
        }
        let value = self.value(index);
        self.step_to_index(place, Subscript { value, ty, position, is_nonuniform });
    }

    pub(super) fn step_to_index(&mut self, place: &mut Place, index: Subscript) {
        let Subscript { value: mut id, ty, position, is_nonuniform } = index;

        // GL_EXT_shader_64bit_indexing: an index of 2^31 or more must not be read as negative.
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

        // An index into a swizzle chooses among the components that the swizzle names.
        if let Some(swizzle) = place.swizzle.take() {
            let components: super::Ids =
                swizzle.components().iter().map(|&component| self.uint(component.into())).collect();
            let vector_type = Type::vector(spirant_fold::ScalarType::U32, swizzle.len.into());
            let vector = self.constant_composite(vector_type, &components, false);
            let uint = self.ty(Type::UINT);
            id = self.emit(Op::VectorExtractDynamic, uint, &[vector, id]);
        }

        let array = place.ty;
        if position.is_none()
            && !is_nonuniform
            && place.arrangement.is_none()
            && self.program.types.holds(array, Contents::OPAQUE)
        {
            self.require_indexing(place, Indexing::Uniform);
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
        self.require_indexing(place, Indexing::NonUniform);
    }

    /// Declares how descriptors of this kind are indexed. `Shader` stands where nothing is needed.
    fn require_indexing(&mut self, place: &Place, way: Indexing) {
        use Capability as C;
        let base = self.program.types.base(place.ty);
        let block = base
            .as_struct()
            .and_then(|id| self.program.types[id].block.as_ref())
            .map(|block| block.storage);
        let image = base
            .as_image()
            .map(|image| (image.kind, image.shape.dimensions() == Dimensions::Buffer));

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
        self.module.needs.capability(capabilities[way as usize]);
    }
}
