//! A type is one word. Scalars, vectors, matrices and images are spelled out in it; the others
//! index the type table.

use spirant_fold::ScalarType;

use super::{Image, StructId};

/// Three bits of tag, five of scalar, and a payload.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(pub(super) u32);

const TAG_MASK: u32 = 0b111;
const SCALAR_SHIFT: u32 = 3;
const SCALAR_MASK: u32 = 0b1_1111 << SCALAR_SHIFT;
const PAYLOAD_SHIFT: u32 = 8;
/// The payload of a numeric type has its columns in the low bits, and its rows above them.
const COLUMN_BITS: u32 = 3;

// The tags.
const NUMERIC: u32 = 0;
pub(super) const PARAMETRIC: u32 = 1;
const IMAGE: u32 = 2;
const SIMPLE: u32 = 3;
pub(super) const ARRAY: u32 = 4;
const STRUCT: u32 = 5;
const REFERENCE: u32 = 6;
const INTRINSIC: u32 = 7;

/// The types that have no parts and no arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Simple {
    /// The type of what has already been reported. It silences every further error.
    Error,
    Void,
    String,
    Function,
    AtomicCounter,
    Sampler,
    ShadowSampler,
    AccelerationStructure,
    RayQuery,
    HitObjectNv,
    HitObjectExt,
}

/// A family of types that take arguments.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    /// Only a vector whose size is specialized; the others are numeric.
    Vector,
    CoopMat,
    CoopMatNv,
    CoopVec,
    TensorLayout,
    TensorView,
    Tensor,
    Spirv,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Numeric,
    Parametric(u32),
    Image(Image),
    Simple(Simple),
    Array,
    Struct(StructId),
    /// A buffer reference to a block.
    Reference(StructId),
    /// A `spirv_type`, by its place in the program's intrinsics.
    Intrinsic(u32),
}

impl Type {
    pub const ERROR: Self = Self::simple(Simple::Error);
    pub const VOID: Self = Self::simple(Simple::Void);
    pub const BOOL: Self = Self::of(ScalarType::Bool);
    pub const INT: Self = Self::of(ScalarType::I32);
    pub const UINT: Self = Self::of(ScalarType::U32);
    pub const FLOAT: Self = Self::of(ScalarType::F32);
    /// The most components of a vector.
    pub const MAX_ROWS: u32 = 1 << 16;

    pub(super) const fn new(tag: u32, scalar: ScalarType, payload: u32) -> Self {
        Self(payload << PAYLOAD_SHIFT | (scalar as u32) << SCALAR_SHIFT | tag)
    }

    /// A scalar has no rows, and a vector no columns.
    pub const fn numeric(scalar: ScalarType, columns: u32, rows: u32) -> Self {
        Self::new(NUMERIC, scalar, rows << COLUMN_BITS | columns)
    }

    pub const fn of(scalar: ScalarType) -> Self {
        Self::numeric(scalar, 0, 0)
    }

    /// A vector, or for one component a scalar.
    pub const fn vector(scalar: ScalarType, size: u32) -> Self {
        Self::numeric(scalar, 0, if size == 1 { 0 } else { size })
    }

    pub const fn image(scalar: ScalarType, image: Image) -> Self {
        Self::new(IMAGE, scalar, image.pack())
    }

    pub const fn simple(simple: Simple) -> Self {
        Self::new(SIMPLE, ScalarType::Bool, simple as u32)
    }

    pub const fn structure(id: StructId) -> Self {
        Self::new(STRUCT, ScalarType::Bool, id.0)
    }

    pub const fn reference(id: StructId) -> Self {
        Self::new(REFERENCE, ScalarType::Bool, id.0)
    }

    pub const fn intrinsic(index: u32) -> Self {
        Self::new(INTRINSIC, ScalarType::Bool, index)
    }

    /// The type as a number, for the key of a table.
    #[inline]
    pub fn word(self) -> u32 {
        self.0
    }

    #[inline]
    fn tag(self) -> u32 {
        self.0 & TAG_MASK
    }

    /// For an array or a type with arguments, its position in the table.
    #[inline]
    pub(super) fn payload(self) -> u32 {
        self.0 >> PAYLOAD_SHIFT
    }

    /// The components' type, as its position in [`ScalarType::ALL`].
    #[inline]
    pub(super) fn scalar_index(self) -> u32 {
        (self.0 & SCALAR_MASK) >> SCALAR_SHIFT
    }

    #[inline]
    pub fn kind(self) -> Kind {
        use Simple::*;
        const SIMPLES: [Simple; 11] = [
            Error,
            Void,
            String,
            Function,
            AtomicCounter,
            Sampler,
            ShadowSampler,
            AccelerationStructure,
            RayQuery,
            HitObjectNv,
            HitObjectExt,
        ];
        let payload = self.payload();
        match self.tag() {
            NUMERIC => Kind::Numeric,
            PARAMETRIC => Kind::Parametric(payload),
            IMAGE => Kind::Image(Image::unpack(payload)),
            SIMPLE => Kind::Simple(SIMPLES[payload as usize]),
            ARRAY => Kind::Array,
            STRUCT => Kind::Struct(StructId(payload)),
            REFERENCE => Kind::Reference(StructId(payload)),
            _ => Kind::Intrinsic(payload),
        }
    }

    /// The components' type. It means nothing unless the type is numeric, parametric or an image.
    #[inline]
    pub fn scalar(self) -> ScalarType {
        // A table of 32 needs no check of its bounds.
        const SCALARS: [ScalarType; 32] = {
            let mut all = [ScalarType::Bool; 32];
            all.split_at_mut(ScalarType::ALL.len()).0.copy_from_slice(&ScalarType::ALL);
            all
        };
        SCALARS[self.scalar_index() as usize]
    }

    /// Whether the components' type is among these bits of [`Contents`](super::Contents).
    #[inline]
    pub fn has_scalar_in(self, scalars: u64) -> bool {
        scalars as u32 >> self.scalar_index() & 1 != 0
    }

    #[inline]
    pub fn with_scalar(self, scalar: ScalarType) -> Self {
        Self(self.0 & !SCALAR_MASK | (scalar as u32) << SCALAR_SHIFT)
    }

    /// Whether two types differ at most in their scalars.
    #[inline]
    pub fn same_shape(self, other: Self) -> bool {
        (self.0 ^ other.0) & !SCALAR_MASK == 0
    }

    #[inline]
    pub fn is_error(self) -> bool {
        self == Self::ERROR
    }

    #[inline]
    pub fn is_numeric(self) -> bool {
        self.tag() == NUMERIC
    }

    #[inline]
    pub fn is_parametric(self) -> bool {
        self.tag() == PARAMETRIC
    }

    #[inline]
    pub fn is_scalar(self) -> bool {
        self.0 & !SCALAR_MASK == NUMERIC
    }

    pub fn is_integer_scalar(self) -> bool {
        self.is_scalar() && self.scalar().is_integer()
    }

    /// Whether this is a vector of a known size.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.is_numeric() && !self.is_scalar() && self.columns() == 0
    }

    #[inline]
    pub fn is_matrix(self) -> bool {
        self.is_numeric() && self.columns() != 0
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.tag() == ARRAY
    }

    #[inline]
    pub fn is_reference(self) -> bool {
        self.tag() == REFERENCE
    }

    /// Whether this is `sampler` or `samplerShadow`, which have no image.
    #[inline]
    pub fn is_sampler(self) -> bool {
        self == Self::simple(Simple::Sampler) || self == Self::simple(Simple::ShadowSampler)
    }

    #[inline]
    pub fn is_aggregate(self) -> bool {
        matches!(self.tag(), ARRAY | STRUCT)
    }

    #[inline]
    pub fn as_struct(self) -> Option<StructId> {
        (self.tag() == STRUCT).then_some(StructId(self.payload()))
    }

    #[inline]
    pub fn as_image(self) -> Option<Image> {
        (self.tag() == IMAGE).then(|| Image::unpack(self.payload()))
    }

    /// Of a numeric type. Zero unless it is a matrix.
    #[inline]
    pub fn columns(self) -> u32 {
        self.payload() & ((1 << COLUMN_BITS) - 1)
    }

    /// Of a numeric type: the size of a vector or a column, and 1 for a scalar.
    #[inline]
    pub fn rows(self) -> u32 {
        (self.payload() >> COLUMN_BITS).max(1)
    }

    /// Of a numeric type: all its components.
    #[inline]
    pub fn size(self) -> u32 {
        self.rows() * self.columns().max(1)
    }

    #[inline]
    pub fn component(self) -> Self {
        Self::of(self.scalar())
    }

    pub fn column(self) -> Self {
        Self::numeric(self.scalar(), 0, self.rows())
    }
}
