//! The syntax tree: nodes in arenas, named by 32-bit handles. `ast[id]` gives a node and `ast[list]` a slice.
//!
//! The tree records what was written and attaches no meaning: a type is a name, a qualifier is a word, and any name
//! may be a word that some version reserves. Where a node is `Error`, the parser has already reported why.
//!
//! A walk that recurses goes at most [`MAX_NESTING`](crate::MAX_NESTING) nodes deep, with one exception: the `left`
//! of a [`ExprKind::Binary`] may be another `Binary` any number of times, and must be followed in a loop.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Index;

use crate::{Span, Symbol};

/// A run of items in one of the tree's pools.
#[derive(Debug, PartialEq, Eq)]
pub struct List<T> {
    start: u32,
    len: u32,
    item: PhantomData<T>,
}

impl<T> List<T> {
    pub const EMPTY: Self = Self { start: 0, len: 0, item: PhantomData };

    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }
}

impl<T> Clone for List<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for List<T> {}

/// A kind of item that the tree keeps in lists.
pub trait Pooled: Copy {
    #[doc(hidden)]
    fn pool(ast: &Ast) -> &Vec<Self>;
    #[doc(hidden)]
    fn pool_mut(ast: &mut Ast) -> &mut Vec<Self>;
}

macro_rules! tree {
    (arenas { $($arena:ident: $id:ident => $node:ty,)* } pools { $($pool:ident: $item:ty,)* }) => {
        #[derive(Default)]
        pub struct Ast {
            $(pub(crate) $arena: Vec<$node>,)*
            $($pool: Vec<$item>,)*
        }

        $(
            #[doc = concat!("The handle of a [`", stringify!($node), "`].")]
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            pub struct $id(NonZeroU32);

            impl $id {
                /// A dense index, for side tables.
                #[inline]
                pub fn index(self) -> usize {
                    self.0.get() as usize - 1
                }

                #[inline]
                pub(crate) fn add(ast: &mut Ast, node: $node) -> Self {
                    let id = Self(NonZeroU32::MIN.saturating_add(ast.$arena.len() as u32));
                    ast.$arena.push(node);
                    id
                }
            }

            impl Index<$id> for Ast {
                type Output = $node;

                #[inline]
                fn index(&self, id: $id) -> &$node {
                    &self.$arena[id.index()]
                }
            }
        )*

        $(
            impl Pooled for $item {
                #[inline]
                fn pool(ast: &Ast) -> &Vec<Self> {
                    &ast.$pool
                }

                #[inline]
                fn pool_mut(ast: &mut Ast) -> &mut Vec<Self> {
                    &mut ast.$pool
                }
            }
        )*
    };
}

tree! {
    arenas {
        exprs: ExprId => Expr,
        stmts: StmtId => Stmt,
        decls: DeclId => Decl,
        types: TypeId => TypeSpecifier,
    }
    pools {
        expr_lists: ExprId,
        stmt_lists: StmtId,
        decl_lists: DeclId,
        names: Name,
        qualifiers: Qualifier,
        layout_items: LayoutItem,
        arguments: Argument,
        attributes: Attribute,
        dimensions: Dimension,
        declarators: Declarator,
        members: Variables,
        parameters: Parameter,
        arms: IfArm,
    }
}

impl<T: Pooled> Index<List<T>> for Ast {
    type Output = [T];

    #[inline]
    fn index(&self, list: List<T>) -> &[T] {
        &T::pool(self)[list.start as usize..][..list.len()]
    }
}

impl Ast {
    /// Every statement of every file.
    pub fn statements(&self) -> &[Stmt] {
        &self.stmts
    }

    /// Makes room for the nodes that so many tokens usually give.
    pub(crate) fn reserve(&mut self, tokens: usize) {
        self.exprs.reserve(tokens / 2);
        self.expr_lists.reserve(tokens / 8);
        self.types.reserve(tokens / 7);
        self.stmts.reserve(tokens / 10);
        self.stmt_lists.reserve(tokens / 10);
        self.decls.reserve(tokens / 16);
        self.declarators.reserve(tokens / 16);
        self.qualifiers.reserve(tokens / 24);
    }

    #[inline]
    pub(crate) fn add_list<T: Pooled>(&mut self, items: &[T]) -> List<T> {
        let pool = T::pool_mut(self);
        let start = pool.len() as u32;
        pool.extend_from_slice(items);
        List { start, len: items.len() as u32, item: PhantomData }
    }
}

/// An identifier and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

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
    /// A declaration that could not be parsed, with the names that it seems to declare. Their uses are not errors.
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
    /// The word itself: `const`, `flat`, `highp`, `layout`, `subroutine`, `spirv_decorate` and so on.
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

/// `value`, `name = value` or `name = [a, b]`, whose value is an [`ExprKind::List`]. `spirv_id x` reads as
/// `spirv_id = x`.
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
    /// `void`, `vec4`, a structure's name, or as a callee a function's name. It is the specifier's first token.
    Named(Symbol),
    /// `coopmat<float, gl_ScopeSubgroup, 8, 8, gl_MatrixUseA>`. An argument that is a plain type name is an
    /// [`ExprKind::Name`].
    Template { name: Symbol, arguments: List<ExprId> },
    /// `spirv_type(…)`, whose arguments name types in the same way.
    Spirv(List<Argument>),
    /// Also the type of a member `buffer { … } name;` of a heap, whose qualifiers end with `buffer`.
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
    /// `demote;`, `terminateInvocation;`, `terminateRayEXT;` and `ignoreIntersectionEXT;` are an [`ExprKind::Name`].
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
    /// `value` is the nearest `f64` to the digits and `single` the nearest `f32`, so neither is rounded twice.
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
    /// An initializer `{ a, b }`, or `[a, b]` in an [`Argument`].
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
        ["+", "-", "*", "/", "%", "<<", ">>", "&", "|", "^", "<", ">", "<=", ">=", "==", "!=", "&&", "||", "^^"]
            [self as usize]
    }
}
