//! Structures and blocks, and the summary of what a type holds.

use rustc_hash::FxHashMap;
use spirant_fold::ScalarType;
use spirant_syntax::{Span, Symbol};

use super::{Key, Qualifiers, Storage, Type};
use crate::builtins::{At, VariableRow};

/// What a type holds at any depth. The low 20 bits are for the scalar types.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Contents(pub u64);

impl Contents {
    pub const OPAQUE: u64 = 1 << 20;
    pub const ARRAY: u64 = 1 << 21;
    pub const STRUCT: u64 = 1 << 22;
    pub const UNSIZED: u64 = 1 << 23;
    pub const SPECIALIZED: u64 = 1 << 24;
    pub const REFERENCE: u64 = 1 << 25;
    pub const MATRIX: u64 = 1 << 26;
    /// A cooperative matrix or vector, or a tensor layout or view.
    pub const COOPERATIVE: u64 = 1 << 27;
    pub const COUNTER: u64 = 1 << 28;
    pub const ERROR: u64 = 1 << 29;
    /// A uniform or buffer block, as the member of a heap.
    pub const BUFFER: u64 = 1 << 30;
    /// A vector of more than four components, or of a specialized number.
    pub const LONG_VECTOR: u64 = 1 << 31;
    pub const SPECIALIZED_VECTOR: u64 = 1 << 32;
    /// The kinds of opaque type that differ in where they can be kept.
    pub const SAMPLER: u64 = 1 << 33;
    pub const COMBINED_SAMPLER: u64 = 1 << 34;
    /// A ray query or a hit object.
    pub const STATEFUL: u64 = 1 << 35;
    /// An image, a tensor or an acceleration structure.
    pub const RESOURCE: u64 = 1 << 36;
    pub const TENSOR_ADDRESSING: u64 = 1 << 37;
    /// A rectangle texture or image.
    pub const RECTANGLE: u64 = 1 << 38;

    pub const SCALARS: u64 = (1 << 20) - 1;
    /// All that a scalar, vector or matrix can hold.
    pub const IN_NUMBERS: u64 = Self::SCALARS | Self::MATRIX | Self::LONG_VECTOR;
    pub const BOOL: u64 = Self::of(&[ScalarType::Bool]);
    pub const INT8: u64 = Self::of(&[ScalarType::I8, ScalarType::U8]);
    pub const INT16: u64 = Self::of(&[ScalarType::I16, ScalarType::U16]);
    pub const FLOAT16: u64 = Self::of(&[ScalarType::F16]);
    pub const DOUBLE: u64 = Self::of(&[ScalarType::F64]);
    pub const SINGLE: u64 = Self::of(&[ScalarType::I32, ScalarType::U32, ScalarType::F32]);
    pub const WIDE: u64 = Self::of(&[ScalarType::I64, ScalarType::U64, ScalarType::F64]);
    pub const INTEGER: u64 = Self::INT8
        | Self::INT16
        | Self::of(&[ScalarType::I32, ScalarType::U32, ScalarType::I64, ScalarType::U64]);
    /// The scalars that operators compute with.
    pub const NUMBER: u64 = Self::SCALARS & !Self::BOOL & !Self::NARROW;
    /// The floats that can only be stored, converted and multiplied as matrices.
    pub const NARROW: u64 = Self::SCALARS & !((1 << ScalarType::BF16 as u32) - 1);

    pub const SUB_BYTE: u64 = Self::of(&[ScalarType::E2M1, ScalarType::E2M3, ScalarType::E3M2]);

    pub const fn of(scalars: &[ScalarType]) -> u64 {
        match scalars {
            [] => 0,
            [first, rest @ ..] => 1 << *first as u32 | Self::of(rest),
        }
    }

    #[inline]
    pub fn has(self, bits: u64) -> bool {
        self.0 & bits != 0
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StructId(pub u32);

#[derive(Clone)]
pub struct Member {
    pub name: Symbol,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub span: Span,
    /// One more than the greatest constant index, for an array of no size.
    pub extent: u32,
    pub built_in: Option<At<VariableRow>>,
    pub is_used: bool,
}

impl Member {
    pub fn new(name: Symbol, ty: Type, qualifiers: Qualifiers, span: Span) -> Self {
        Self { name, ty, qualifiers, span, extent: 0, built_in: None, is_used: false }
    }
}

#[derive(Default)]
pub struct Struct {
    pub name: Option<Symbol>,
    pub members: Vec<Member>,
    /// The qualifiers of an interface block.
    pub block: Option<Qualifiers>,
    pub summary: Summary,
    /// The position of each member, once there are too many to search.
    pub(super) positions: FxHashMap<Symbol, u32>,
    /// Where each member starts among the components of a constant, once that has been asked.
    pub(super) starts: Vec<u32>,
}

impl Struct {
    /// Up to this many members, a search is faster than a table.
    const SEARCHED: usize = 16;

    /// GLSL §4.1.9: a storage buffer may end in a runtime array. So may a uniform buffer under
    /// GL_EXT_uniform_buffer_unsized_array, but not push constants.
    pub fn may_end_in_runtime_array(&self, uniforms_may: bool) -> bool {
        self.block.as_ref().is_some_and(|block| match block.storage {
            Storage::Uniform => uniforms_may && !block.layout.has(Key::PushConstant),
            storage => storage == Storage::Buffer || storage.is_heap(),
        })
    }

    /// GL_EXT_buffer_reference: the alignment of a reference to this block, which is 16 by default.
    pub fn reference_align(&self) -> u32 {
        self.block.as_ref().and_then(|block| block.layout.get(Key::ReferenceAlign)).unwrap_or(16)
    }

    pub fn position(&self, name: Symbol) -> Option<usize> {
        match self.members.len() {
            ..=Self::SEARCHED => self.members.iter().position(|member| member.name == name),
            _ => self.positions.get(&name).map(|&position| position as usize),
        }
    }

    pub fn push(&mut self, member: Member) {
        self.members.push(member);
        if self.members.len() > Self::SEARCHED {
            let first_new = if self.positions.is_empty() { 0 } else { self.members.len() - 1 };
            let new = self.members[first_new..].iter().zip(first_new as u32..);
            self.positions.extend(new.map(|(member, position)| (member.name, position)));
        }
    }

    pub fn take_members(&mut self) -> Vec<Member> {
        self.positions.clear();
        std::mem::take(&mut self.members)
    }
}

/// What would otherwise take a walk of the whole type.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub contents: Contents,
    /// The scalars in a value, with default sizes. It saturates.
    pub components: u32,
    /// How many arrays and structures nest.
    pub depth: u32,
}
