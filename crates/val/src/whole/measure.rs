//! The sizes and alignments of types in memory with an explicit layout, each worked out from those
//! of its parts.

use rustc_hash::FxHashMap;
use spirant_spirv::Decoration as D;

use crate::DescriptorLayout;
use crate::prelude::*;

/// Vulkan's three kinds of alignment.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Alignment {
    Scalar,
    Base,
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
    bindless_size: Option<u32>,
}

impl<'a> Measures<'a> {
    pub fn new(cx: &'a Context<'a>) -> Measures<'a> {
        let mut head =
            cx.module.instructions().take_while(|instruction| instruction.op() != Op::EntryPoint);
        let mode = cx
            .has(Capability::BindlessTextureNV)
            .then(|| head.find(|it| it.op() == Op::SamplerImageAddressingModeNV));
        let mut measures = Measures {
            cx,
            aggregates: FxHashMap::default(),
            bindless_size: mode.flatten().map(|it| it.word(1) / 8),
        };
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
        let direct = cx.decoration_at(id, member, literal).map(|value| Some(value.into()));
        direct.or_else(|| cx.decoration_at(id, member, by_id).map(|value| self.value(Id(value))))
    }

    fn value(&self, id: Id) -> Option<u64> {
        if self.cx.op(id) != Op::ConstantSizeOfEXT {
            return self.cx.value(id);
        }
        Some(self.descriptor(self.cx.ty(self.cx.argument_id(id, 0))).size.into())
            .filter(|&size| size != 0)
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
        let find = |kind| self.cx.decoration_at(structure.id, Some(member), kind);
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
        let last = ty
            .count
            .checked_sub(1)
            .map(|last| u64::from(last).saturating_mul(self.stride(ty).flatten().unwrap_or(0)));
        Measure {
            size: last.map(|last| last.saturating_add(within.unwrap_or(0))),
            alignments: [1; 3],
        }
    }

    fn structure(&self, ty: &Type) -> Measure {
        let mut size = 0;
        let mut alignments = [1; 3];
        for (index, member) in (0..).zip(self.cx.members(ty)) {
            let matrices = self.matrices(ty, index);
            size = self
                .offset(ty, index)
                .flatten()
                .unwrap_or(0)
                .saturating_add(self.size(member, matrices))
                .max(size);
            for kind in [Alignment::Scalar, Alignment::Base, Alignment::Extended] {
                alignments[kind as usize] =
                    self.alignment(member, matrices, kind).max(alignments[kind as usize]);
            }
        }
        Measure { size: Some(size), alignments }
    }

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

    pub fn size(&self, ty: &Type, matrices: Matrices) -> u64 {
        let scalar = u64::from(ty.widest);
        let count = u64::from(ty.count);
        match ty.shape {
            Shape::Scalar | Shape::Vector => scalar * count,
            Shape::Matrix if matrices.is_row_major => {
                u64::from(self.cx.element(ty).count.saturating_sub(1)) * u64::from(matrices.stride)
                    + count * scalar
            }
            Shape::Matrix => count * u64::from(matrices.stride),
            _ if ty.is_array() => self
                .of(ty)
                .size
                .map_or(0, |last| last.saturating_add(self.size(self.cx.innermost(ty), matrices))),
            _ if ty.op == Op::TypeStruct => self.of(ty).size.unwrap_or(0),
            _ => self.descriptor(ty).size.into(),
        }
    }

    pub fn alignment(&self, ty: &Type, matrices: Matrices, kind: Alignment) -> u64 {
        let leaf = self.cx.innermost(ty);
        let vector = |count: u32| {
            u64::from(
                leaf.widest
                    * if kind == Alignment::Scalar { 1 } else { count.min(4).next_power_of_two() },
            )
        };

        let own = match leaf.shape {
            Shape::Matrix if !matrices.is_row_major => vector(self.cx.element(leaf).count),
            Shape::Scalar | Shape::Vector | Shape::Matrix => vector(leaf.count),
            _ if leaf.op == Op::TypeStruct => self.of(leaf).alignments[kind as usize],
            _ => self.descriptor(leaf).alignment.into(),
        };
        let is_rounded = kind == Alignment::Extended
            && is!(ty.op, Op: TypeArray | TypeRuntimeArray | TypeStruct | TypeMatrix);
        own.max(if is_rounded { 16 } else { 1 })
    }
}
