//! The nodes of expressions.

use super::{ExprId, List, Name, TypeId};
use crate::{Span, Symbol};

/// Parentheses leave no node.
#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind {
    Name(Symbol),
    Bool(bool),
    /// The digits' value. Whether it fits the suffix's type is not checked.
    Int {
        value: u64,
        suffix: IntSuffix,
        decimal: bool,
    },
    /// `value` is the nearest `f64` to the digits and `single` the nearest `f32`, so neither is
    /// rounded twice.
    Float {
        value: f64,
        single: f32,
        suffix: FloatSuffix,
    },
    /// The text with its escapes resolved.
    String(Symbol),
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        op: BinaryOp,
        left: ExprId,
        right: ExprId,
    },
    /// `=`, or with an operator `+=` and its like.
    Assign {
        op: Option<BinaryOp>,
        target: ExprId,
        value: ExprId,
    },
    Conditional {
        condition: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    /// Two or more operands of the comma operator.
    Sequence(List<ExprId>),
    Index {
        base: ExprId,
        index: ExprId,
    },
    /// A member or a swizzle.
    Field {
        base: ExprId,
        name: Name,
    },
    /// `base.length()`, with any name. It takes no arguments.
    Method {
        base: ExprId,
        name: Name,
    },
    /// A call of a function or a constructor. `f(void)` has no arguments.
    Call {
        callee: TypeId,
        arguments: List<ExprId>,
    },
    /// `(type) operand`, from `GL_NV_explicit_typecast`.
    Cast {
        ty: TypeId,
        operand: ExprId,
    },
    /// An initializer `{ a, b }`, or `[a, b]` in an `Argument`.
    List(List<ExprId>),
    /// A type that is more than a name, as the argument of another type.
    Type(TypeId),
    Error,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntSuffix {
    None,
    U,
    L,
    Ul,
    S,
    Us,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatSuffix {
    None,
    F,
    Lf,
    Hf,
    Fe2m1,
    Fe3m2,
    Fe2m3,
    Fue8m0,
    Fmxint8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Plus,
    Negate,
    /// `!`
    Not,
    /// `~`
    Complement,
    PreIncrement,
    PreDecrement,
    PostIncrement,
    PostDecrement,
}

impl UnaryOp {
    pub fn text(self) -> &'static str {
        ["+", "-", "!", "~", "++", "--", "++", "--"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    Less,
    Greater,
    LessEqual,
    GreaterEqual,
    Equal,
    NotEqual,
    LogicalAnd,
    LogicalOr,
    LogicalXor,
}

impl BinaryOp {
    pub fn text(self) -> &'static str {
        [
            "+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", ">", "<=", ">=", "==", "!=",
            "&&", "||", "^^",
        ][self as usize]
    }
}
