//! The syntax tree: nodes in arenas, named by 32-bit handles. `ast[id]` gives a node and
//! `ast[list]` a slice.
//!
//! The tree records what was written and attaches no meaning: a type is a name, a qualifier is a
//! word, and any name may be a word that some version reserves. Where a node is `Error`, the parser
//! has already reported why.
//!
//! A walk that recurses goes at most [`MAX_NESTING`](crate::MAX_NESTING) nodes deep, with one
//! exception: the `left` of a [`ExprKind::Binary`] may be another `Binary` any number of times, and
//! must be followed in a loop.

mod declarations;
mod expressions;

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::Index;

pub use declarations::*;
pub use expressions::*;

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

// A derived `Clone` would ask the same of `T`.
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

/// Declares [`Ast`]. An arena holds nodes that each have a handle, and a pool holds the items of
/// lists.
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
                    // Handles count from 1, so that an `Option` of one takes no more room.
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
        self.types.reserve(tokens / 4);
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
        // Most lists have one item, which is not worth a call of `memcpy`.
        match items {
            [item] => pool.push(*item),
            _ => pool.extend_from_slice(items),
        }
        List { start, len: items.len() as u32, item: PhantomData }
    }
}

/// An identifier and where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

/// The one name of a type that has two words. `GL_EXT_gpu_shader4` writes `uint` so.
pub const UNSIGNED_INT: &str = "unsigned int";
