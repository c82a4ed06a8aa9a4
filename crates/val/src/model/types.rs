//! A summary of a type, which answers most questions about it with a test of bits.

use spirant_spirv::{Id, Op, StorageClass};

use super::bit_set::bit_set;

bit_set! {
    /// A type has one member of each group: kind of scalar, shape, width and number of components.
    /// A rule is the set that it allows.
    Traits(u32) {
        BOOL = 1,
        SIGNED = 1 << 1,
        UNSIGNED = 1 << 2,
        IEEE = 1 << 3,
        BFLOAT = 1 << 4,
        /// A floating-point encoding of 8 bits or fewer.
        TINY_FLOAT = 1 << 5,
        OTHER_KIND = 1 << 6,
        KINDS = 0x7F,
        INT = Self::SIGNED.0 | Self::UNSIGNED.0,
        FLOAT = Self::IEEE.0 | Self::BFLOAT.0 | Self::TINY_FLOAT.0,
        NUMBER = Self::INT.0 | Self::FLOAT.0,
        /// One bit for each [`Shape`].
        SHAPES = 0x1F << 8,
        BITS_8 = 1 << 16,
        BITS_16 = 1 << 17,
        BITS_32 = 1 << 18,
        BITS_64 = 1 << 19,
        OTHER_WIDTH = 1 << 20,
        WIDTHS = 0x1F << 16,
        OTHER_COUNT = 1 << 30,
        /// One bit for each of [`Traits::LISTED_COUNTS`], and one for any other.
        COUNTS = 0x7F << 24,
    }
}

impl Traits {
    pub const LISTED_COUNTS: [u32; 6] = [1, 2, 3, 4, 8, 16];

    pub const fn of_shape(shape: Shape) -> Traits {
        Traits(1 << (8 + shape as u32))
    }

    pub const fn of_width(width: u32) -> Traits {
        match width {
            8 => Traits::BITS_8,
            16 => Traits::BITS_16,
            32 => Traits::BITS_32,
            64 => Traits::BITS_64,
            _ => Traits::OTHER_WIDTH,
        }
    }

    pub const fn of_count(count: u32) -> Traits {
        match count {
            1..=4 => Traits(1 << (23 + count)),
            8 => Traits(1 << 28),
            16 => Traits(1 << 29),
            _ => Traits::OTHER_COUNT,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Scalar,
    Vector,
    Matrix,
    Cooperative,
    Other,
}

bit_set! {
    /// What a type is or contains. Only the small numbers are seen through pointers.
    Holds(u32) {
        INT8 = 1,
        INT16 = 1 << 1,
        FLOAT16 = 1 << 2,
        SMALL = Self::INT8.0 | Self::INT16.0 | Self::FLOAT16.0,
        BOOL = 1 << 3,
        BFLOAT = 1 << 4,
        TINY_FLOAT = 1 << 5,
        SUB_BYTE_FLOAT = 1 << 6,
        MATRIX = 1 << 7,
        COOPERATIVE_MATRIX = 1 << 8,
        /// An `OpTypeVectorIdEXT`.
        SIZED_BY_ID = 1 << 9,
        /// One whose number of components is yet to be specialized.
        SPEC_SIZED_VECTOR = 1 << 10,
        /// A vector of more than four components.
        LONG_VECTOR = 1 << 11,
        RUNTIME_ARRAY = 1 << 12,
        /// An image or a sampler.
        HANDLE = 1 << 13,
        /// Another type that a heap can hold.
        DESCRIPTOR = 1 << 14,
        /// An opaque type that no heap can hold.
        OPAQUE = 1 << 15,
        PHYSICAL_POINTER = 1 << 16,
        BUFFER_POINTER = 1 << 17,
        WORKGROUP_POINTER = 1 << 18,
        OTHER_POINTER = 1 << 19,
        /// Something that has no `OpConstantNull`.
        NO_NULL = 1 << 20,
        /// A structure with `Block` or `BufferBlock`.
        BLOCK = 1 << 21,
        /// A structure with a `BuiltIn` member.
        BUILT_INS = 1 << 22,
        /// An offset, a stride or a block.
        LAYOUT = 1 << 23,
        /// An image with its sampler.
        COMBINED = 1 << 24,
        /// A member with a `Location`.
        LOCATION = 1 << 25,
    }
}

/// What rules need to know of a type. `Context::declaration` gives the rest.
#[derive(Clone, Copy)]
pub struct Type {
    pub id: Id,
    pub op: Op,
    pub shape: Shape,
    pub traits: Traits,
    pub holds: Holds,
    /// The bits of one scalar.
    pub width: u32,
    /// Components, columns, elements or members. It is 0 where that is not known.
    pub count: u32,
    /// The scalar of a scalar, a vector or a matrix.
    pub component: Id,
    /// The component, column, element or pointee; or the image of a sampled image.
    pub element: Id,
    /// The type within any arrays, or else the type itself.
    pub innermost: Id,
    /// The storage class of a pointer.
    pub class: StorageClass,
    /// How deep structures nest directly within it.
    pub depth: u32,
    /// The bytes of its widest scalar.
    pub widest: u32,
}

impl Type {
    /// What stands for an id that is no type.
    pub const NONE: Type = Type {
        id: Id(0),
        op: Op::Nop,
        shape: Shape::Other,
        traits: Traits::OTHER_KIND
            .or(Traits::of_shape(Shape::Other))
            .or(Traits::OTHER_WIDTH)
            .or(Traits::OTHER_COUNT),
        holds: Holds(0),
        width: 0,
        count: 0,
        component: Id(0),
        element: Id(0),
        innermost: Id(0),
        class: StorageClass(u32::MAX),
        depth: 0,
        widest: 0,
    };

    #[inline]
    pub fn exists(&self) -> bool {
        self.op != Op::Nop
    }

    /// Whether there can be a value of this type.
    pub fn is_object(&self) -> bool {
        !is!(self.op, Op: Nop | TypeVoid)
    }

    #[inline]
    pub fn is_int_scalar(&self) -> bool {
        self.op == Op::TypeInt
    }

    #[inline]
    pub fn is_pointer(&self) -> bool {
        is!(self.op, Op: TypePointer | TypeUntypedPointerKHR)
    }

    #[inline]
    pub fn is_array(&self) -> bool {
        is!(self.op, Op: TypeArray | TypeRuntimeArray)
    }

    /// Whether the number of parts is this, or can be after specialization.
    #[inline]
    pub fn may_count(&self, count: usize) -> bool {
        self.count == 0 || self.count as usize == count
    }
}
