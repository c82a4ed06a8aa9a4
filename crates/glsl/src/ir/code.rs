//! Expressions, which form a graph, and statements, which are a flat stream with markers for
//! control flow.

use spirant_fold::ScalarType;
use spirant_spirv::Op;
use spirant_syntax::ast::BinaryOp;
use spirant_syntax::{Span, Symbol};

use super::{Flags, Precision, Type};
use crate::builtins::{At, FunctionRow, scalar_class};

/// A position in the program's variables.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VarId(pub u32);

/// A position in the program's functions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FuncId(pub u32);

/// A position in the program's expressions.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct ExprId(pub u32);

impl ExprId {
    /// What an error leaves. In a built-in's arguments it marks one that is absent.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn present(self) -> Option<Self> {
        (self != Self::NONE).then_some(self)
    }
}

/// A run of expressions in the program's lists.
#[derive(Clone, Copy)]
pub struct List {
    pub start: u32,
    pub len: u32,
}

/// When a value is known. An operation's value is known no earlier than its operands'.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Constness {
    /// Now (GLSL §4.3.3).
    Constant,
    /// When the application gives the specialization constants their values (GLSL §5.12).
    Specialized,
    /// While the shader runs.
    Runtime,
}

#[derive(Clone, Copy)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// Where its components start in the program's values.
    pub value: u32,
    pub constness: Constness,
    /// That of the operation, which for a comparison is that of its operands.
    pub precision: Precision,
    pub has_effects: bool,
    pub is_nonuniform: bool,
}

impl Expr {
    pub const NO_VALUE: u32 = u32::MAX;

    #[inline]
    pub fn new(kind: ExprKind, ty: Type) -> Self {
        Self {
            kind,
            ty,
            value: Self::NO_VALUE,
            constness: Constness::Runtime,
            precision: Precision::None,
            has_effects: false,
            is_nonuniform: false,
        }
    }

    #[inline]
    pub fn has_value(&self) -> bool {
        self.value != Self::NO_VALUE
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        self.constness == Constness::Constant
    }
}

/// The components that a selection such as `.zyx` picks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Swizzle {
    pub len: u8,
    pub components: [u8; 4],
}

impl Swizzle {
    pub fn single(component: u8) -> Self {
        Self { len: 1, components: [component, 0, 0, 0] }
    }

    #[inline]
    pub fn components(&self) -> &[u8] {
        &self.components[..usize::from(self.len)]
    }
}

#[derive(Clone, Copy)]
pub enum ExprKind {
    Error,
    Constant,
    /// All zeros, of a type of any size.
    Null,
    /// A constant with a `constant_id`.
    SpecConstant(VarId),
    String(Symbol),
    Function(FuncId),
    Variable(VarId),
    Index(ExprId, ExprId),
    Member(ExprId, u32),
    Swizzle(ExprId, Swizzle),
    /// The block that a buffer reference points to, with the memory qualifiers of what holds the
    /// reference.
    Dereference(ExprId, Flags),
    Unary(Op, ExprId),
    /// The left operand may be another of these any number of times, so it must be followed in a
    /// loop.
    Binary(BinaryOp, ExprId, ExprId),
    Assign(ExprId, ExprId),
    /// A compound assignment or an increment. Within `value`, `Current` is what `target` held.
    Update {
        target: ExprId,
        value: ExprId,
        gives_old: bool,
    },
    Current,
    Conditional(ExprId, ExprId, ExprId),
    Sequence(List),
    /// To the expression's type, from one of the same shape or between references and integers.
    Convert(ExprId),
    /// The same value, marked as not uniform.
    Copy(ExprId),
    /// The arguments of a scalar, vector or matrix already have its scalar type.
    Construct(List),
    Call(FuncId, List),
    /// One argument for each parameter of the row.
    Builtin(At<FunctionRow>, List),
    /// Of an array of no size, or of a cooperative matrix.
    Length(ExprId),
}

/// The hints on a loop: a control mask, and the range of its parameters in the program's values.
#[derive(Clone, Copy, Default)]
pub struct Control {
    pub mask: u32,
    pub parameters: (u32, u32),
}

#[derive(Clone, Copy)]
pub enum Statement {
    /// Where the statements up to the next one of these come from.
    Source(Span),
    Evaluate(ExprId),
    Declare(VarId, Option<ExprId>),
    If {
        condition: ExprId,
        control: u32,
        has_else: bool,
    },
    Else,
    EndIf,
    Loop(Control),
    /// Leaves the loop unless the condition holds.
    While(ExprId),
    Continuing,
    /// With the condition of a `do` loop.
    EndLoop(Option<ExprId>),
    /// Each label is a constant, or `NONE` for the default.
    Switch {
        selector: ExprId,
        control: u32,
        labels: List,
    },
    /// The next `count` labels.
    Case {
        count: u32,
    },
    EndSwitch,
    Break,
    Continue,
    Return(Option<ExprId>),
    Discard,
    /// An instruction without operands, such as `OpTerminateInvocation`.
    Instruction(Op),
}

/// The instruction for an operator on scalars or vectors.
pub fn binary_instruction(op: BinaryOp, scalar: ScalarType) -> Op {
    use BinaryOp::*;
    // The columns are for floats, signed integers, unsigned integers and Booleans.
    let by_class = match op {
        Add => [Op::FAdd, Op::IAdd, Op::IAdd, Op::Nop],
        Subtract => [Op::FSub, Op::ISub, Op::ISub, Op::Nop],
        Multiply => [Op::FMul, Op::IMul, Op::IMul, Op::Nop],
        Divide => [Op::FDiv, Op::SDiv, Op::UDiv, Op::Nop],
        Remainder => [Op::FMod, Op::SMod, Op::UMod, Op::Nop],
        ShiftLeft => [Op::ShiftLeftLogical; 4],
        ShiftRight => [Op::Nop, Op::ShiftRightArithmetic, Op::ShiftRightLogical, Op::Nop],
        BitAnd => [Op::BitwiseAnd; 4],
        BitOr => [Op::BitwiseOr; 4],
        BitXor => [Op::BitwiseXor; 4],
        Less => [Op::FOrdLessThan, Op::SLessThan, Op::ULessThan, Op::Nop],
        Greater => [Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan, Op::Nop],
        LessEqual => [Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual, Op::Nop],
        GreaterEqual => {
            [Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual, Op::Nop]
        }
        Equal => [Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual],
        // NaN differs from everything, which takes the unordered comparison.
        NotEqual => [Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual],
        LogicalAnd => [Op::LogicalAnd; 4],
        LogicalOr => [Op::LogicalOr; 4],
        LogicalXor => [Op::LogicalNotEqual; 4],
    };
    by_class[scalar_class(scalar)]
}
