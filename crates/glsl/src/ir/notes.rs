//! What the checker finds out about each name and expression, kept only for an editor.

use spirant_syntax::ast::Name;
use spirant_syntax::{Span, Symbol};

use super::{FuncId, StructId, Type, VarId};
use crate::builtins::Dialect;

/// What a name stands for. Two names stand for the same thing if these are equal.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Referent {
    Variable(VarId),
    /// By its name, since redeclaring a built-in block moves its members.
    Member(StructId, Symbol),
    Function(FuncId),
    Type(Type),
    /// The name of an interface block, which is no type.
    Block(StructId),
    /// With the type of its result.
    BuiltInFunction(Symbol, Type),
    BuiltInConstant(Symbol),
}

pub struct NameNote {
    pub name: Name,
    pub referent: Referent,
    /// For a function, the type of its result.
    pub ty: Type,
    pub is_declaration: bool,
}

/// The name that an editor writes at a place to ask what could stand there.
pub const CURSOR: &str = "spirant_cursor";

/// Where the [`CURSOR`] stands.
pub enum Cursor {
    /// By itself, with these declarations in scope.
    Name(Vec<NameNote>),
    /// After a value of this type and a dot.
    Member(Type),
}

#[derive(Default)]
pub struct Notes {
    pub cursor: Option<Cursor>,
    /// The language at the cursor, or else at the end of the first file.
    pub dialect: Option<Dialect>,
    pub names: Vec<NameNote>,
    pub expressions: Vec<(Span, Type)>,
}
