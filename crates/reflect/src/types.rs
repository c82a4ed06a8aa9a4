//! The types of variables and members, with their layouts.

use spirant_spirv::{BuiltIn, Dim, Id};

/// A type, with the arrays around it apart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Type {
    /// What is left without the arrays, or what that points to.
    pub base: Base,
    /// The length of each array, from the outermost.
    pub array: Vec<Length>,
    /// Whether each element is a buffer reference to the base.
    pub is_pointer: bool,
}

/// A type that is no array and no pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Base {
    /// A number or a Boolean.
    Scalar(Scalar),
    /// Such as `vec3`.
    Vector {
        /// The type of each component.
        scalar: Scalar,
        /// How many components it has, with specialization constants at their defaults.
        count: u32,
    },
    /// Such as `mat3x2`. How it lies in memory is said by the [`Member`] that holds it.
    Matrix {
        /// The type of each number.
        scalar: Scalar,
        /// 3 for `mat3x2`.
        columns: u32,
        /// 2 for `mat3x2`.
        rows: u32,
    },
    /// A key of [`Reflection::structures`](crate::Reflection::structures).
    Structure(Id),
    /// An image or a texture, with or without a sampler.
    Image(ImageType),
    /// A sampler alone.
    Sampler,
    /// `accelerationStructureEXT`
    AccelerationStructure,
    /// `tensorARM`
    Tensor,
    /// OpenGL's `atomic_uint`.
    AtomicCounter,
    /// Any other type, and what an untyped pointer points to.
    Unknown,
}

/// The type of one number or Boolean.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Scalar {
    /// `bool`
    Bool,
    /// `int8_t`
    I8,
    /// `int16_t`
    I16,
    /// `int`
    I32,
    /// `int64_t`
    I64,
    /// `uint8_t`
    U8,
    /// `uint16_t`
    U16,
    /// `uint`
    U32,
    /// `uint64_t`
    U64,
    /// `float16_t`
    F16,
    /// `float`
    F32,
    /// `double`
    F64,
    /// `bfloat16_t`
    BF16,
    /// `floate4m3_t`
    E4M3,
    /// `floate5m2_t`
    E5M2,
    /// A component of a vector or a texel whose type is none of these.
    Unknown,
}

impl Scalar {
    /// Its size in bytes, or 0 if it is not known. A Boolean counts as 1, though no buffer can hold
    /// one: GLSL's `bool` in a block is a `U32`.
    pub fn size(self) -> u32 {
        match self {
            Scalar::Unknown => 0,
            Scalar::Bool | Scalar::I8 | Scalar::U8 | Scalar::E4M3 | Scalar::E5M2 => 1,
            Scalar::I16 | Scalar::U16 | Scalar::F16 | Scalar::BF16 => 2,
            Scalar::I32 | Scalar::U32 | Scalar::F32 => 4,
            Scalar::I64 | Scalar::U64 | Scalar::F64 => 8,
        }
    }
}

/// The type of an image, a texture, or a texture that is combined with a sampler.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ImageType {
    /// The type of each component of a texel, as the shader sees it.
    pub scalar: Scalar,
    /// Its dimensionality.
    pub dim: Dim,
    /// Whether it comes with a sampler, as `sampler2D` does.
    pub is_combined: bool,
    /// Whether it is used without any sampler, as `image2D` and `subpassInput` are.
    pub is_storage: bool,
    /// Whether it has layers.
    pub is_arrayed: bool,
    /// Whether a texel has several samples.
    pub is_multisampled: bool,
    /// Whether it is known to be a depth image.
    pub is_depth: bool,
}

/// The length of an array, or one side of a workgroup.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Length {
    /// A constant.
    Fixed(u32),
    /// A specialization constant, or an expression of some.
    Specialized {
        /// Its id in the module.
        id: Id,
        /// The number by which the client sets it, unless it is an expression.
        constant_id: Option<u32>,
        /// Its value if the client sets no constant, where that can be worked out.
        default: Option<u32>,
    },
    /// That of a runtime array.
    Unbounded,
}

impl Length {
    /// The value, or the default of a specialization constant.
    pub fn value(self) -> Option<u32> {
        match self {
            Length::Fixed(value) => Some(value),
            Length::Specialized { default, .. } => default,
            Length::Unbounded => None,
        }
    }
}

/// A structure or a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Structure {
    /// Empty if the module gives none.
    pub name: String,
    /// Whether it is an interface block.
    pub is_block: bool,
    /// Whether a buffer reference points to it.
    #[cfg_attr(feature = "serde", serde(default))]
    pub is_referenced: bool,
    /// In order of declaration.
    pub members: Vec<Member>,
    /// Where its last member ends, if it has an explicit layout. A runtime array counts as empty.
    pub size: Option<u64>,
}

/// A member of a structure.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Member {
    /// Empty if the module gives none.
    pub name: String,
    /// What it holds.
    pub ty: Type,
    /// In bytes from the start of the structure.
    pub offset: Option<u32>,
    /// In bytes, if it has an offset.
    pub size: Option<u64>,
    /// The stride of its outermost array.
    pub array_stride: Option<u32>,
    /// The stride of each array, from the outermost. It is 0 for one that has none.
    #[cfg_attr(feature = "serde", serde(default))]
    pub array_strides: Vec<u32>,
    /// The stride between the columns, or the rows, of a matrix.
    pub matrix_stride: Option<u32>,
    /// Whether a matrix is stored by rows.
    pub is_row_major: bool,
    /// For a member of an input or an output.
    pub location: Option<u32>,
    /// The first component within that location.
    #[cfg_attr(feature = "serde", serde(default))]
    pub component: Option<u32>,
    /// The built-in that it is.
    pub built_in: Option<BuiltIn>,
}
