//! The ways in which an opaque argument reaches a function.

use super::Ids;
use crate::ir::*;
use smallvec::SmallVec;
use spirant_spirv::StorageClass;

/// Where the way to an opaque argument starts.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Root {
    /// At a pointer that is passed. An image's format and its storage class are part of that
    /// pointer's type.
    Pointer(Type, StorageClass),
    /// At a global that the function names itself, because no pointer to it can be passed.
    Global(VarId),
    /// The value is passed, because it was made from an address and cannot be stored.
    Value(Type),
}

/// A step from the root towards the argument. An index is passed as one more parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Step {
    Member(u32),
    Index { ty: Type, is_nonuniform: bool },
}

/// How one opaque argument reaches a function.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Handle {
    pub root: Root,
    pub steps: Vec<Step>,
}

impl Handle {
    pub fn whole(root: Root) -> Self {
        Self { root, steps: Vec::new() }
    }
}

/// A handle with the values that are passed for it: that of its root, if it has one, and then its
/// indices.
#[derive(Clone)]
pub struct Route {
    pub handle: Handle,
    pub values: Ids,
}

/// How each opaque argument reaches a function.
pub type Handles = SmallVec<[Handle; 2]>;

/// A function of the module: one of the source, for one way in which its opaque arguments reach it.
pub type Instance = (FuncId, Handles);
