//! What the operands of a type declaration mean (SPIR-V 3.3.6, Type-Declaration Instructions).

use spirant_spirv::{
    AccessQualifier, Dim, FPEncoding, Id, ImageFormat, Instruction, Module, NumberKind, NumberType,
    Op, StorageClass,
};

/// A type declaration with named operands. It borrows its lists and allocates nothing.
///
/// `W` is how an operand is stored: a plain word in a [`Module`], or anything that converts to one.
///
/// Decoding checks nothing. A required operand that is missing reads as 0, which is never a valid
/// id, and an id may name something that is not a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the fields have the names that the specification gives them")]
pub enum Type<'a, W = u32> {
    Void,
    Bool,
    /// `OpTypeInt` or `OpTypeFloat`.
    Number(NumberType),
    Vector {
        component: Id,
        count: u32,
    },
    /// `OpTypeVectorIdEXT`, whose number of components is a constant.
    VectorId {
        component: Id,
        count: Id,
    },
    Matrix {
        column: Id,
        count: u32,
    },
    Image(Image),
    Sampler,
    SampledImage {
        image: Id,
    },
    /// The length is a constant.
    Array {
        element: Id,
        length: Id,
    },
    RuntimeArray {
        element: Id,
    },
    NodePayloadArray {
        element: Id,
    },
    Struct {
        members: &'a [W],
    },
    /// `OpTypeOpaque`, with the words of its name.
    Opaque {
        name: &'a [W],
    },
    Pointer {
        class: StorageClass,
        pointee: Id,
    },
    UntypedPointer {
        class: StorageClass,
    },
    Function {
        result: Id,
        parameters: &'a [W],
    },
    Pipe {
        access: AccessQualifier,
    },
    AccelerationStructure,
    /// The KHR or the NV form.
    CooperativeMatrix(CooperativeMatrix),
    /// `OpTypeTensorARM`. Its rank and shape are constants.
    Tensor {
        element: Id,
        rank: Option<Id>,
        shape: Option<Id>,
    },
    /// `OpTypeTensorLayoutNV` or `OpTypeTensorViewNV`. The number of dimensions is a constant.
    TensorAddressing {
        dimensions: Id,
    },
    /// Any other instruction: a type of which the opcode says enough, a number type that lacks
    /// operands, or no type at all.
    Other(Op),
}

/// The operands of an `OpTypeImage`. The numbers are kept as they are written, valid or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Image {
    /// The type of one component of a texel.
    pub sampled_type: Id,
    /// Its dimensionality.
    pub dim: Dim,
    /// 1 for a depth image, 0 for any other, and 2 if that is not known.
    pub depth: u32,
    /// 1 if it has layers, and otherwise 0.
    pub arrayed: u32,
    /// 1 if a texel has several samples, and otherwise 0.
    pub multisampled: u32,
    /// 1 if it is used with a sampler, 2 if without, and 0 if only the run time knows.
    pub sampled: u32,
    /// The format of its texels.
    pub format: ImageFormat,
    /// What a kernel may do with it.
    pub access: Option<AccessQualifier>,
}

/// The operands of a cooperative matrix type. All but the component type are constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CooperativeMatrix {
    /// The type of its numbers.
    pub component: Id,
    /// The invocations that hold it together.
    pub scope: Id,
    /// The number of rows.
    pub rows: Id,
    /// The number of columns.
    pub columns: Id,
    /// Its place in a multiplication. The NV form has none.
    pub usage: Option<Id>,
}

impl<'a> Type<'a> {
    /// The type that an instruction declares.
    #[inline]
    pub fn declared_by(instruction: Instruction<'a>) -> Type<'a> {
        Type::decode(instruction.op(), instruction.arguments())
    }

    /// The type that an id names. An id without a definition gives `Other(Op::Nop)`.
    #[inline]
    pub fn named(module: &'a Module<'_>, id: Id) -> Type<'a> {
        module.def(id).map_or(Type::Other(Op::Nop), Type::declared_by)
    }
}

impl<'a, W: Copy + Into<u32>> Type<'a, W> {
    /// Decodes a declaration from its opcode and the operands that follow its result id.
    // Inlined, so that a caller that matches one variant pays for that variant alone.
    #[inline(always)]
    pub fn decode(op: Op, operands: &'a [W]) -> Type<'a, W> {
        let optional = |index: usize| operands.get(index).map(|&operand| operand.into());
        let word = |index| optional(index).unwrap_or(0);
        let id = |index| Id(word(index));

        match op {
            Op::TypeVoid => Type::Void,
            Op::TypeBool => Type::Bool,
            Op::TypeInt | Op::TypeFloat => {
                NumberType::decode(op, operands).map_or(Type::Other(op), Type::Number)
            }
            Op::TypeVector => Type::Vector { component: id(0), count: word(1) },
            Op::TypeVectorIdEXT => Type::VectorId { component: id(0), count: id(1) },
            Op::TypeMatrix => Type::Matrix { column: id(0), count: word(1) },
            Op::TypeImage => Type::Image(Image {
                sampled_type: id(0),
                dim: Dim(word(1)),
                depth: word(2),
                arrayed: word(3),
                multisampled: word(4),
                sampled: word(5),
                format: ImageFormat(word(6)),
                access: optional(7).map(AccessQualifier),
            }),
            Op::TypeSampler => Type::Sampler,
            Op::TypeSampledImage => Type::SampledImage { image: id(0) },
            Op::TypeArray => Type::Array { element: id(0), length: id(1) },
            Op::TypeRuntimeArray => Type::RuntimeArray { element: id(0) },
            Op::TypeNodePayloadArrayAMDX => Type::NodePayloadArray { element: id(0) },
            Op::TypeStruct => Type::Struct { members: operands },
            Op::TypeOpaque => Type::Opaque { name: operands },
            Op::TypePointer => Type::Pointer { class: StorageClass(word(0)), pointee: id(1) },
            Op::TypeUntypedPointerKHR => Type::UntypedPointer { class: StorageClass(word(0)) },
            Op::TypeFunction => {
                Type::Function { result: id(0), parameters: operands.get(1..).unwrap_or_default() }
            }
            Op::TypePipe => Type::Pipe { access: AccessQualifier(word(0)) },
            Op::TypeAccelerationStructureKHR => Type::AccelerationStructure,
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                Type::CooperativeMatrix(CooperativeMatrix {
                    component: id(0),
                    scope: id(1),
                    rows: id(2),
                    columns: id(3),
                    usage: optional(4).map(Id),
                })
            }
            Op::TypeTensorARM => Type::Tensor {
                element: id(0),
                rank: optional(1).map(Id),
                shape: optional(2).map(Id),
            },
            Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => {
                Type::TensorAddressing { dimensions: id(0) }
            }
            _ => Type::Other(op),
        }
    }

    /// The type of the part that an index selects: a component, a column, an element or a member.
    /// Only the index of a member is checked.
    #[inline]
    pub fn part(self, index: u32) -> Option<Id> {
        match self {
            Type::Vector { component, .. }
            | Type::VectorId { component, .. }
            | Type::CooperativeMatrix(CooperativeMatrix { component, .. }) => Some(component),
            Type::Matrix { column, .. } => Some(column),
            Type::Array { element, .. }
            | Type::RuntimeArray { element }
            | Type::NodePayloadArray { element }
            | Type::Tensor { element, .. } => Some(element),
            Type::Struct { members } => members.get(index as usize).map(|&ty| Id(ty.into())),
            _ => None,
        }
    }

    /// The members of a structure. Other types have none.
    #[inline]
    pub fn members(self) -> &'a [W] {
        match self {
            Type::Struct { members } => members,
            _ => &[],
        }
    }

    /// The storage class of a pointer, typed or not.
    #[inline]
    pub fn storage_class(self) -> Option<StorageClass> {
        match self {
            Type::Pointer { class, .. } | Type::UntypedPointer { class } => Some(class),
            _ => None,
        }
    }

    /// What a typed pointer points to.
    #[inline]
    pub fn pointee(self) -> Option<Id> {
        match self {
            Type::Pointer { pointee, .. } => Some(pointee),
            _ => None,
        }
    }

    /// The operands of an image type.
    #[inline]
    pub fn image(self) -> Option<Image> {
        match self {
            Type::Image(image) => Some(image),
            _ => None,
        }
    }

    /// The encoding of a float type, unless it is IEEE 754's.
    #[inline]
    pub fn float_encoding(self) -> Option<FPEncoding> {
        match self {
            Type::Number(NumberType { kind: NumberKind::Float(encoding), .. }) => encoding,
            _ => None,
        }
    }
}

impl Image {
    /// Whether it is read and written without a sampler.
    #[inline]
    pub fn is_storage(self) -> bool {
        self.sampled == 2
    }

    /// What follows `sampler`, `texture` or `image` in the name of its GLSL type, such as
    /// `2DMSArray`. The caller adds `Shadow`. An attachment has only its `MS`.
    pub fn glsl_suffix(self) -> String {
        let shape = match self.dim {
            Dim::Dim1D => "1D",
            Dim::Dim2D => "2D",
            Dim::Dim3D => "3D",
            Dim::Cube => "Cube",
            Dim::Rect => "2DRect",
            Dim::Buffer => "Buffer",
            _ => "",
        };
        let samples = if self.multisampled == 1 { "MS" } else { "" };
        let layers = if self.arrayed == 1 { "Array" } else { "" };
        [shape, samples, layers].concat()
    }
}
