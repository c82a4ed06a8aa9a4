//! The nodes of declarations, types and statements.

use super::{DeclId, ExprId, List, Name, StmtId, TypeId};
use crate::{Span, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Decl {
    pub kind: DeclKind,
    /// For a function, the span of its prototype.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum DeclKind {
    /// `const vec3 a = b, c[2];`, and with no declarators `struct S { … };` or `int;`.
    Variables(Variables),
    /// A prototype or a definition. Only a prototype can stand inside a function.
    Function(Function),
    Block(Block),
    /// Qualifiers with no type: `layout(triangles) in;`, `spirv_execution_mode(1);`, and with names
    /// `invariant a, b;` or `layout(buffer_reference) buffer B;`.
    Qualifiers {
        qualifiers: List<Qualifier>,
        names: List<Name>,
    },
    /// `precision highp float;`
    Precision {
        precision: Name,
        ty: TypeId,
    },
    /// A lone `;` at the top level.
    Empty,
    /// A declaration that could not be parsed, with the names that it seems to declare. Their uses
    /// are not errors.
    Error(List<Name>),
}

/// A declaration of variables, or of members of a structure or block.
#[derive(Clone, Copy, Debug)]
pub struct Variables {
    pub qualifiers: List<Qualifier>,
    pub ty: TypeId,
    pub declarators: List<Declarator>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declarator {
    pub name: Name,
    /// The dimensions after the name, which are outside those of the type.
    pub array: List<Dimension>,
    /// Never present on a member or a block's instance.
    pub initializer: Option<ExprId>,
}

/// `[size]` or `[]`. A list of these starts with the outermost.
#[derive(Clone, Copy, Debug)]
pub struct Dimension {
    pub size: Option<ExprId>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    /// Those before the return type, then those after the parameters.
    pub attributes: List<Attribute>,
    pub qualifiers: List<Qualifier>,
    pub return_type: TypeId,
    pub name: Name,
    /// `f(void)` has one parameter, of the type named `void`.
    pub parameters: List<Parameter>,
    /// A [`StmtKind::Block`], which shares the scope of the parameters.
    pub body: Option<StmtId>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub qualifiers: List<Qualifier>,
    pub ty: TypeId,
    pub name: Option<Name>,
    pub array: List<Dimension>,
    pub span: Span,
}

/// An interface block: `uniform Name { … } instance[2];`.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub qualifiers: List<Qualifier>,
    pub name: Name,
    pub members: List<Variables>,
    pub instance: Option<Declarator>,
}

#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    /// The word itself: `const`, `flat`, `highp`, `layout`, `subroutine`, `spirv_decorate` and so
    /// on.
    pub word: Symbol,
    pub arguments: QualifierArguments,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum QualifierArguments {
    None,
    /// Those of `layout(…)`.
    Layout(List<LayoutItem>),
    /// Those of `subroutine(…)` and of `spirv_…(…)`.
    General(List<Argument>),
}

/// `name` or `name = value` in a layout qualifier.
#[derive(Clone, Copy, Debug)]
pub struct LayoutItem {
    pub name: Name,
    pub value: Option<ExprId>,
}

/// `value`, `name = value` or `name = [a, b]`, whose value is an `ExprKind::List`. `spirv_id x`
/// reads as `spirv_id = x`.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: ExprId,
}

/// One item of `[[unroll, dependency_length(4)]]`.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub name: Name,
    pub arguments: List<ExprId>,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeSpecifier {
    pub kind: TypeKind,
    pub array: List<Dimension>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeKind {
    /// `void`, `vec4`, a structure's name, or as a callee a function's name. It is the specifier's
    /// first token.
    Named(Symbol),
    /// `coopmat<float, gl_ScopeSubgroup, 8, 8,
    /// gl_MatrixUseA>`. An argument that is a plain type name is an `ExprKind::Name`.
    Template { name: Symbol, arguments: List<ExprId> },
    /// `spirv_type(…)`, whose arguments name types in the same way.
    Spirv(List<Argument>),
    /// Also the type of a member `buffer { … } name;` of a heap, whose qualifiers end with
    /// `buffer`.
    Struct { name: Option<Name>, members: List<Variables> },
    /// The type of a member whose declaration could not be parsed.
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum StmtKind {
    Empty,
    Declaration(DeclId),
    /// `demote;`, `terminateInvocation;`, `terminateRayEXT;` and `ignoreIntersectionEXT;` are an
    /// `ExprKind::Name`.
    Expression(ExprId),
    Block(List<StmtId>),
    /// An `if` and each `else if` after it, then the last `else`.
    If {
        arms: List<IfArm>,
        otherwise: Option<StmtId>,
    },
    /// The labels are statements of the body.
    Switch {
        attributes: List<Attribute>,
        selector: ExprId,
        body: List<StmtId>,
    },
    /// `case value:`, which the parser accepts wherever a statement may stand.
    Case(ExprId),
    Default,
    While {
        attributes: List<Attribute>,
        condition: Condition,
        body: StmtId,
    },
    DoWhile {
        attributes: List<Attribute>,
        body: StmtId,
        condition: ExprId,
    },
    /// `init` is empty, a declaration, an expression or an error.
    For {
        attributes: List<Attribute>,
        init: StmtId,
        condition: Option<Condition>,
        step: Option<ExprId>,
        body: StmtId,
    },
    Break,
    Continue,
    Discard,
    Return(Option<ExprId>),
    Error,
}

#[derive(Clone, Copy, Debug)]
pub struct IfArm {
    pub attributes: List<Attribute>,
    pub condition: ExprId,
    pub body: StmtId,
}

#[derive(Clone, Copy, Debug)]
pub enum Condition {
    Expression(ExprId),
    /// A [`DeclKind::Variables`] with one declarator, which has an initializer.
    Declaration(DeclId),
}
