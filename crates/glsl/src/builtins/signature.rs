//! The templated signature of a built-in function, and how a call of it becomes instructions.

use spirant_fold::ScalarType;
use spirant_spirv::Op;

use super::{At, Limit, Need, Run, StructRow};
use crate::ir::{Class, ImageKind, Precision, Storage, Type};

/// The types that a parameter or a result can have, as in `T:gen` or `vec3[2]`.
#[derive(Clone, Copy)]
pub struct Pattern {
    pub base: Base,
    pub shape: Shape,
    pub extent: Extent,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Base {
    Scalar(ScalarType),
    /// One of the row's scalars, the same throughout a call.
    T,
    /// The integers as wide as `T`.
    Signed,
    Unsigned,
    Exact(Type),
    Struct(At<StructRow>),
    /// An image of one of the row's shapes. `Texture` also takes a combined one.
    Image(ImageKind),
    Class(Class),
    Role(Role),
    /// The type of another argument.
    Argument(u8),
    Any,
    String,
    Function,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    One,
    /// Columns and rows, as in [`Type::numeric`].
    Fixed(u8, u8),
    /// A scalar or a vector.
    General,
    Vector,
    /// A vector that only `GL_EXT_long_vector` has.
    Long,
    Matrix,
    Transposed,
    Square,
    /// A vector as long as the matrix has columns.
    Columns,
    Rows,
}

/// Whether a pattern is an array, and how long.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    None,
    Any,
    Fixed(u8),
    Limit(Limit),
}

/// What an argument is for. Its type follows from that, and from the image where there is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Coord,
    Proj,
    /// A projective coordinate padded to four components.
    Proj4,
    Icoord,
    /// The depth reference, where the coordinate has no room for it.
    Compare,
    Bias,
    Lod,
    /// An integer level of detail.
    Level,
    Sample,
    Dx,
    Dy,
    Offset,
    Offsets,
    Component,
    Clamp,
    Texel,
    /// One component of a texel.
    Datum,
    Size,
    Scope,
    Storage,
    Semantics,
    /// An invocation, which must be constant before SPIR-V 1.5.
    Lane,
    Cluster,
    /// An offset into memory, of 32 or 64 bits.
    Index,
}

/// How an argument is passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    In,
    Const,
    Out,
    Inout,
    /// Any variable. This mode and those after it are passed as pointers.
    Ref,
    /// What an atomic operation works on.
    Atomic,
    /// An array in a buffer or in shared memory.
    Memory,
    /// An input of a fragment shader.
    Interpolant,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Many,
}

pub struct Parameter {
    pub ty: Pattern,
    pub mode: Mode,
    pub count: Count,
}

impl Parameter {
    #[inline]
    pub fn role(&self) -> Option<Role> {
        match self.ty.base {
            Base::Role(role) => Some(role),
            _ => None,
        }
    }
}

/// The instruction set that a row's codes belong to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Set {
    Core,
    Glsl,
    Trinary,
    Gcn,
    Ballot,
    Vertex,
}

/// A lowering that one instruction with an operand list cannot say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hook {
    None,
    /// It exists only where no code is generated.
    CheckOnly,
    Dot,
    IntegerDot,
    /// An instruction that takes only 32 bits.
    FindBit,
    Componentwise,
    /// An instruction whose result is a structure of two.
    Pair,
    SaturatedConvert,
    Printf,
    Abort,
    Sample,
    Fetch,
    Gather,
    Footprint,
    Read,
    Write,
    Query,
    FragmentFetch,
    ImageProcessing,
    Atomic,
    Barrier,
    MemoryBarrier,
    ScopedBarrier,
    Ballot,
    EmitMeshTasks,
    MatrixMulAdd,
    MatrixTranspose,
    TensorAddressing,
    Tensor,
}

/// An operand of a lowering. Small numbers are positions of parameters.
#[derive(Clone, Copy)]
pub enum Operand {
    /// The arguments from the first to the last, each as its mode says.
    Values(u8, u8),
    /// A pointer to an element of an array.
    Element(u8, u8),
    /// The variable that has the argument as its location.
    Located(u8, Storage),
    /// A literal word.
    Literal(u32),
    /// The value of a constant argument, as a literal word.
    LiteralOf(u8),
    /// The id of an unsigned constant.
    Constant(u32),
    /// A constant Boolean, as an integer.
    Flag(u8),
    /// The memory operands for reading through this argument.
    LoadAccess(u8),
    StoreAccess(u8),
    /// The mask that says which of the cooperative operands are signed.
    Signs,
    /// No operand: the result is stored to this argument.
    Result(u8),
}

/// One `fn` row, which stands for all the overloads that its patterns allow.
pub struct FunctionRow {
    pub parameters: Run<Parameter>,
    pub result: Pattern,
    /// A bit for each scalar that `T` can be.
    pub scalars: u32,
    /// A bit for each shape of image.
    pub shapes: u64,
    pub hook: Hook,
    pub set: Set,
    /// For floats, signed integers, unsigned integers and Booleans. Zero where there is none.
    pub codes: [u16; 4],
    /// Empty for all arguments in order.
    pub operands: Run<Operand>,
    pub needs: Run<Need>,
    /// A union of the constants below, which are the words after `with` in a row.
    pub traits: u16,
    /// That of the result, where the arguments do not decide it.
    pub precision: Precision,
}

impl FunctionRow {
    /// Scalar arguments are widened to the result's size.
    pub const SPLAT_SCALARS: u16 = 1;
    /// The instruction is applied to each component.
    pub const PER_COMPONENT: u16 = 2;
    /// The result has the precision of the first argument.
    pub const PRECISION_OF_FIRST: u16 = 4;
    /// It reads its image or tensor.
    pub const READS: u16 = 8;
    /// It writes its image or tensor.
    pub const WRITES: u16 = 16;
    /// Scalars of 8, 16 or 64 bits need an extension.
    pub const SUBGROUP: u16 = 32;
    /// A tessellation control shader may call it only directly in `main`.
    pub const ONLY_IN_MAIN: u16 = 64;
    /// It begins or ends a critical section.
    pub const INTERLOCK: u16 = 128;
    /// Its last argument is the layout of a cooperative matrix.
    pub const MATRIX_LAYOUT: u16 = 256;
    /// It is folded only where a constant is needed, and else left to the device.
    pub const FOLDS_LATE: u16 = 512;

    #[inline]
    pub fn has(&self, traits: u16) -> bool {
        self.traits & traits != 0
    }

    #[inline]
    pub fn code(&self, scalar: ScalarType) -> u16 {
        self.codes[scalar_class(scalar)]
    }

    #[inline]
    pub fn op(&self, scalar: ScalarType) -> Op {
        Op(self.code(scalar))
    }

    /// Whether the argument at a position is only read, and passed as a value.
    pub fn takes_value(&self, position: usize) -> bool {
        let parameters = self.parameters.get();
        let parameter = parameters.get(position).or(parameters.last());
        parameter.is_some_and(|parameter| matches!(parameter.mode, Mode::In | Mode::Const))
    }

    pub fn position(&self, role: Role) -> Option<usize> {
        self.parameters.get().iter().position(|parameter| parameter.role() == Some(role))
    }
}

/// The position of a scalar in a list for floats, signed integers, unsigned integers and Booleans.
#[inline]
pub fn scalar_class(scalar: ScalarType) -> usize {
    match scalar {
        ScalarType::Bool => 3,
        _ if scalar.is_unsigned() => 2,
        _ => usize::from(scalar.is_signed()),
    }
}
