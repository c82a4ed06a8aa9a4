//! A pointer that is still being put together.

use crate::ir::*;
use smallvec::SmallVec;
use spirant_spirv::{Id, StorageClass};

#[derive(Clone)]
pub struct Place {
    pub base: Id,
    /// The access chain that is still to be written.
    pub indices: SmallVec<[Id; 4]>,
    pub storage: StorageClass,
    /// Of what the chain points to, which the swizzle then selects from.
    pub ty: Type,
    pub swizzle: Option<Swizzle>,
    pub arrangement: Option<Arrangement>,
    pub flags: Flags,
    /// The flags that decorations already state, so that an access need not.
    pub decorated: Flags,
    pub precision: Precision,
    /// Through a buffer reference: its alignment and every offset and stride since, or-ed together.
    pub alignment: u64,
    pub is_nonuniform: bool,
    /// Set while the chain is inside a descriptor heap.
    pub heap: Option<Descriptor>,
    /// Set while the chain is inside an array of arrays of descriptors.
    pub flat_index: Option<FlatIndex>,
}

impl Place {
    #[inline]
    pub fn new(base: Id, storage: StorageClass, ty: Type) -> Self {
        Self {
            base,
            indices: SmallVec::new(),
            storage,
            ty,
            swizzle: None,
            arrangement: None,
            flags: Flags::NONE,
            decorated: Flags::NONE,
            precision: Precision::None,
            alignment: 0,
            is_nonuniform: false,
            heap: None,
            flat_index: None,
        }
    }
}

/// The sum of the indices so far, each times its stride. Constant indices give a constant, which
/// any device takes.
#[derive(Clone, Copy, Default)]
pub struct FlatIndex {
    pub constant: u32,
    pub variable: Option<Id>,
}

/// The type that an access chain into a heap starts from.
#[derive(Clone, Copy)]
pub struct Descriptor(pub Id);

/// An index that has been evaluated.
#[derive(Clone, Copy)]
pub struct Subscript {
    pub value: Id,
    pub ty: Type,
    /// Its value, if it is a constant.
    pub position: Option<i128>,
    pub is_nonuniform: bool,
}
