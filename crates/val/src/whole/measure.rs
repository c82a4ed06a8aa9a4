//! The sizes and alignments of types in memory with an explicit layout, each worked out from those
//! of its parts (Vulkan, Offset and Stride Assignment).

use rustc_hash::FxHashMap;
use spirant_spirv::Decoration as D;

use crate::options::DescriptorLayout;
use crate::prelude::*;

/// Vulkan's three kinds of alignment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alignment {
    /// That of the scalar block layout.
    Scalar,
    /// That of std430.
    Base,
    /// That of std140.
    Extended,
}

/// What a member's decorations say about any matrices in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Matrices {
    pub is_row_major: bool,
    pub stride: u32,
}

#[derive(Clone, Copy, Default)]
struct Measure {
    /// For an array, the offset of its last innermost element, or `None` if its length is not
    /// known.
    size: Option<u64>,
    /// By [`Alignment`], for a structure.
    alignments: [u64; 3],
}

pub struct Measures<'a> {
    cx: &'a Context<'a>,
    aggregates: FxHashMap<Id, Measure>,
    /// The bytes of a handle of SPV_NV_bindless_texture.
    bindless_size: Option<u32>,
}

impl<'a> Measures<'a> {
    pub fn new(cx: &'a Context<'a>) -> Measures<'a> {
        let mut measures =
            Measures { cx, aggregates: FxHashMap::default(), bindless_size: bindless_size(cx) };
        // A type comes after its parts, so each finds their measures.
        for ty in cx.types.iter().filter(|ty| ty.holds.any(Holds::LAYOUT)) {
            let measure = if ty.is_array() { measures.array(ty) } else { measures.structure(ty) };
            measures.aggregates.insert(ty.id, measure);
        }
        measures
    }

    /// The value of a decoration that comes as a literal or as an id. It is `Some(None)` until that
    /// is specialized.
    fn number(&self, id: Id, member: Option<u32>, literal: D, by_id: D) -> Option<Option<u64>> {
        let cx = self.cx;
        let find = |kind| cx.decorations.find(id, member, kind).map(Applied::value);
        match find(literal) {
            Some(value) => Some(Some(value.into())),
            None => find(by_id).map(|constant| self.value(Id(constant))),
        }
    }

    fn value(&self, id: Id) -> Option<u64> {
        if self.cx.op(id) != Op::ConstantSizeOfEXT {
            return self.cx.value(id);
        }
        // The size of a descriptor is known only if the options state it.
        let descriptor = self.cx.ty(self.cx.argument_id(id, 0));
        let size = self.descriptor(descriptor).size;
        (size != 0).then_some(size.into())
    }

    pub fn offset(&self, structure: &Type, member: u32) -> Option<Option<u64>> {
        self.number(structure.id, Some(member), D::Offset, D::OffsetIdEXT)
    }

    pub fn stride(&self, array: &Type) -> Option<Option<u64>> {
        self.number(array.id, None, D::ArrayStride, D::ArrayStrideIdEXT)
    }

    pub fn matrices(&self, structure: &Type, member: u32) -> Matrices {
        if !structure.holds.any(Holds::MATRIX)
            || !self.cx.member(structure, member as usize).holds.any(Holds::MATRIX)
        {
            return Matrices::default();
        }
        let find = |kind| self.cx.decorations.member_value(structure.id, member, kind);
        Matrices {
            is_row_major: find(D::RowMajor).is_some(),
            stride: find(D::MatrixStride).unwrap_or(0),
        }
    }

    fn of(&self, ty: &Type) -> Measure {
        self.aggregates.get(&ty.id).copied().unwrap_or_default()
    }

    fn array(&self, ty: &Type) -> Measure {
        let element = self.cx.element(ty);
        let within = if element.is_array() { self.of(element).size } else { Some(0) };
        let stride = self.stride(ty).flatten().unwrap_or(0);
        let last_offset =
            |last: u32| u64::from(last).saturating_mul(stride).saturating_add(within.unwrap_or(0));
        Measure { size: ty.count.checked_sub(1).map(last_offset), alignments: [1; 3] }
    }

    fn structure(&self, ty: &Type) -> Measure {
        let mut size = 0;
        let mut alignments = [1; 3];
        for (index, member) in (0..).zip(self.cx.members(ty)) {
            let matrices = self.matrices(ty, index);
            let offset = self.offset(ty, index).flatten().unwrap_or(0);
            size = offset.saturating_add(self.size(member, matrices)).max(size);
            for kind in [Alignment::Scalar, Alignment::Base, Alignment::Extended] {
                alignments[kind as usize] =
                    self.alignment(member, matrices, kind).max(alignments[kind as usize]);
            }
        }
        Measure { size: Some(size), alignments }
    }

    /// The room of a type that is no number or aggregate: a descriptor, a handle or a pointer.
    fn descriptor(&self, ty: &Type) -> DescriptorLayout {
        let options = self.cx.options;
        let bindless = self.bindless_size.map(|size| DescriptorLayout { size, alignment: size });
        let stated = match ty.op {
            Op::TypeSampler => options.sampler_descriptor.or(bindless),
            Op::TypeImage | Op::TypeSampledImage => options.image_descriptor.or(bindless),
            Op::TypeBufferEXT | Op::TypeAccelerationStructureKHR => options.buffer_descriptor,
            Op::TypeTensorARM => options.tensor_descriptor,
            _ => None,
        };
        stated.unwrap_or(DescriptorLayout { size: ty.widest, alignment: ty.widest })
    }

    /// The bytes that a type reaches over. Padding at its end does not count.
    pub fn size(&self, ty: &Type, matrices: Matrices) -> u64 {
        let scalar = u64::from(ty.widest);
        let count = u64::from(ty.count);
        match ty.shape {
            Shape::Scalar | Shape::Vector => scalar * count,
            Shape::Matrix if matrices.is_row_major => {
                let rows = self.cx.element(ty).count;
                u64::from(rows.saturating_sub(1)) * u64::from(matrices.stride) + count * scalar
            }
            Shape::Matrix => count * u64::from(matrices.stride),
            _ if ty.is_array() => match self.of(ty).size {
                Some(last) => last.saturating_add(self.size(self.cx.innermost(ty), matrices)),
                None => 0,
            },
            _ if ty.op == Op::TypeStruct => self.of(ty).size.unwrap_or(0),
            _ => self.descriptor(ty).size.into(),
        }
    }

    pub fn alignment(&self, ty: &Type, matrices: Matrices, kind: Alignment) -> u64 {
        let leaf = self.cx.innermost(ty);
        // A vector of three components is aligned as one of four.
        let vector = |count: u32| {
            let scalars =
                if kind == Alignment::Scalar { 1 } else { count.min(4).next_power_of_two() };
            u64::from(leaf.widest * scalars)
        };

        // A matrix is aligned as an array of its columns, or of its rows.
        let own = match leaf.shape {
            Shape::Matrix if !matrices.is_row_major => vector(self.cx.element(leaf).count),
            Shape::Scalar | Shape::Vector | Shape::Matrix => vector(leaf.count),
            _ if leaf.op == Op::TypeStruct => self.of(leaf).alignments[kind as usize],
            _ => self.descriptor(leaf).alignment.into(),
        };

        // The extended alignment of an aggregate or a matrix is rounded up to 16.
        let is_rounded = kind == Alignment::Extended
            && is!(ty.op, Op: TypeArray | TypeRuntimeArray | TypeStruct | TypeMatrix);
        own.max(if is_rounded { 16 } else { 1 })
    }
}

fn bindless_size(cx: &Context<'_>) -> Option<u32> {
    if !cx.has(Capability::BindlessTextureNV) {
        return None;
    }
    let mode =
        cx.module.declarations().find(|mode| mode.op() == Op::SamplerImageAddressingModeNV)?;
    Some(mode.word(1) / 8)
}
