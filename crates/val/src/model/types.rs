//! A summary of each type, made from those of its parts when it is declared. So no question about a
//! type recurses.

use spirant_spirv::{Decoration, FPEncoding, Id, Instruction, Op, StorageClass};

use super::{Applied, Context, bit_set};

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
        SHAPES = 0x1F << 8,
        BITS_8 = 1 << 16,
        BITS_16 = 1 << 17,
        BITS_32 = 1 << 18,
        BITS_64 = 1 << 19,
        OTHER_WIDTH = 1 << 20,
        WIDTHS = 0x1F << 16,
        OTHER_COUNT = 1 << 30,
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
        SMALL = 7,
        BOOL = 1 << 3,
        BFLOAT = 1 << 4,
        TINY_FLOAT = 1 << 5,
        SUB_BYTE_FLOAT = 1 << 6,
        MATRIX = 1 << 7,
        COOPERATIVE_MATRIX = 1 << 8,
        SIZED_BY_ID = 1 << 9,
        SPEC_SIZED_VECTOR = 1 << 10,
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
        NO_NULL = 1 << 20,
        /// A structure with `Block` or `BufferBlock`.
        BLOCK = 1 << 21,
        BUILT_INS = 1 << 22,
        /// An offset, a stride or a block.
        LAYOUT = 1 << 23,
        /// An image with its sampler.
        COMBINED = 1 << 24,
        /// A member with a `Location`.
        LOCATION = 1 << 25,
    }
}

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
    pub element: Id,
    pub innermost: Id,
    /// Of a pointer.
    pub class: StorageClass,
    /// How deep structures nest directly within it.
    pub depth: u32,
    /// The bytes of its widest scalar.
    pub widest: u32,
}

impl Type {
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

    /// The type that an instruction declares. Parts that are declared later count as no type.
    pub(super) fn declared_by(cx: &Context<'_>, it: Instruction<'_>) -> Type {
        let id = it.id(1);
        let op = it.op();
        let mut ty = Type { id, op, innermost: id, ..Type::NONE };
        let part = cx.ty(it.id(2));
        let length =
            || cx.value(it.id(3)).map_or(0, |length| u32::try_from(length).unwrap_or(u32::MAX));
        let mut kind = Traits::OTHER_KIND;

        match op {
            Op::TypeBool | Op::TypeInt | Op::TypeFloat => {
                (kind, ty.holds) = scalar(it);
                ty =
                    Type { shape: Shape::Scalar, width: it.word(2), count: 1, component: id, ..ty };
                ty.widest = ty.width / 8;
            }
            Op::TypeVector
            | Op::TypeVectorIdEXT
            | Op::TypeMatrix
            | Op::TypeCooperativeMatrixKHR
            | Op::TypeCooperativeMatrixNV => {
                let (shape, count, own) = match op {
                    Op::TypeVector => (Shape::Vector, it.word(3), Holds(0)),
                    Op::TypeVectorIdEXT => (
                        Shape::Vector,
                        length(),
                        Holds::SIZED_BY_ID | Holds::SPEC_SIZED_VECTOR.when(length() == 0),
                    ),
                    Op::TypeMatrix => (Shape::Matrix, it.word(3), Holds::MATRIX),
                    _ => (Shape::Cooperative, 0, Holds::COOPERATIVE_MATRIX),
                };
                kind = Traits(part.traits.0 & Traits::KINDS.0);
                let holds = part.holds | own | Holds::LONG_VECTOR.when(count > 4);
                let Type { width, component, widest, .. } = *part;
                ty = Type { shape, count, holds, width, component, widest, element: part.id, ..ty };
            }
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => {
                let is_forward = cx.forward_pointers.contains(&it.id(2));
                ty.element = if is_forward { it.id(2) } else { part.id };
                ty.innermost = if is_forward { it.id(2) } else { part.innermost };
                ty.count = length();
                ty.include(cx, it.id(2));
                ty.holds |= (Holds::RUNTIME_ARRAY | Holds::NO_NULL).when(op != Op::TypeArray);
            }
            Op::TypeStruct => {
                ty.count = it.arguments().len() as u32;
                for &member in it.arguments() {
                    ty.include(cx, Id(member));
                }
                ty.holds |= Holds::BLOCK.when(cx.is_block(&ty))
                    | Holds::BUILT_INS.when(cx.is_decorated_anywhere(id, Decoration::BuiltIn));
                ty.holds |=
                    Holds::LOCATION.when(cx.is_decorated_anywhere(id, Decoration::Location));
                ty.depth = 1 + it
                    .arguments()
                    .iter()
                    .map(|&member| cx.ty(Id(member)).depth)
                    .max()
                    .unwrap_or(0);
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                ty.class = StorageClass(it.word(2));
                ty.element = it.id(3);
                ty.widest = cx.pointer_width() / 8;
                let pointee = Holds(cx.ty(ty.element).holds.0 & Holds::SMALL.0);
                ty.holds = pointer(ty.class) | pointee.when(!cx.forward_pointers.contains(&id));
            }
            Op::TypeImage | Op::TypeSampledImage | Op::TypeSampler => {
                ty.element = part.id;
                ty.holds = Holds::HANDLE
                    | Holds::NO_NULL
                    | Holds::COMBINED.when(op == Op::TypeSampledImage);
            }
            Op::TypeTensorARM => {
                ty.element = part.id;
                ty.count = length();
                ty.holds = Holds::DESCRIPTOR | Holds::NO_NULL.when(it.words().len() < 5);
            }
            Op::TypeAccelerationStructureKHR | Op::TypeBufferEXT => {
                ty.holds = Holds::DESCRIPTOR | Holds::NO_NULL
            }
            Op::TypeEvent | Op::TypeDeviceEvent | Op::TypeReserveId | Op::TypeQueue => {
                ty.holds = Holds::OPAQUE
            }
            Op::TypeVoid | Op::TypeFunction | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => {
                ty.holds = Holds::NO_NULL
            }
            _ => ty.holds = Holds::OPAQUE | Holds::NO_NULL,
        }

        let is_layout = |applied: &Applied<'_>| {
            is!(applied.kind, Decoration: Block | BufferBlock | Offset
            | OffsetIdEXT | ArrayStride | ArrayStrideIdEXT | MatrixStride)
        };
        ty.holds |=
            Holds::LAYOUT.when(!ty.is_pointer() && cx.decorations_of(id).iter().any(is_layout));
        ty.traits = kind
            | Traits::of_shape(ty.shape)
            | Traits::of_width(ty.width)
            | Traits::of_count(ty.count);
        ty
    }

    fn include(&mut self, cx: &Context<'_>, id: Id) {
        let part = cx.ty(id);
        let (holds, widest) = match cx.module.def(id) {
            Some(forward) if !part.exists() => {
                (pointer(StorageClass(forward.word(2))), cx.pointer_width() / 8)
            }
            _ => (part.holds, part.widest),
        };
        self.holds |= holds;
        self.widest = self.widest.max(widest);
    }
}

fn scalar(it: Instruction<'_>) -> (Traits, Holds) {
    let width = it.word(2);
    match (it.op(), it.words().get(3).copied()) {
        (Op::TypeBool, _) => (Traits::BOOL, Holds::BOOL),
        (Op::TypeInt, sign) => (
            Traits::UNSIGNED.when(sign == Some(0)) | Traits::SIGNED.when(sign != Some(0)),
            Holds::INT8.when(width == 8) | Holds::INT16.when(width == 16),
        ),
        (_, None) => (Traits::IEEE, Holds::FLOAT16.when(width == 16)),
        (_, Some(encoding)) if FPEncoding(encoding) == FPEncoding::BFloat16KHR => {
            (Traits::BFLOAT, Holds::BFLOAT)
        }
        _ => (Traits::TINY_FLOAT, Holds::TINY_FLOAT | Holds::SUB_BYTE_FLOAT.when(width < 8)),
    }
}

fn pointer(class: StorageClass) -> Holds {
    match class {
        StorageClass::PhysicalStorageBuffer => Holds::PHYSICAL_POINTER | Holds::NO_NULL,
        StorageClass::StorageBuffer => Holds::BUFFER_POINTER,
        StorageClass::Workgroup => Holds::WORKGROUP_POINTER,
        _ => Holds::OTHER_POINTER,
    }
}
