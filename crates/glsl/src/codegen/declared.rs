//! What the types, constants, variables and functions of the source have become in the module.

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, StorageClass};

use super::functions::Instance;
use super::heap::Heaps;
use crate::ir::*;

/// What a variable of the source is in the module.
#[derive(Clone, Copy)]
pub enum Binding {
    Unset,
    /// With the type that it has here, and whether reachable code uses it.
    Pointer {
        id: Id,
        storage: StorageClass,
        ty: Type,
        is_live: bool,
    },
    /// A parameter that is never written.
    Value(Id),
    /// An opaque parameter that one of the function's routes leads to.
    Routed(usize),
}

impl Binding {
    pub fn is_global(&self) -> bool {
        matches!(self, Self::Pointer { storage, .. } if *storage != StorageClass::Function)
    }
}

#[derive(Default)]
pub struct Declared {
    pub types: FxHashMap<(Type, Option<Arrangement>), Id>,
    /// The buffer references whose blocks are still to be written.
    pub forward: Vec<(Id, StructId, Option<Arrangement>)>,
    /// How many types are being written, each for the sake of the one before.
    pub type_depth: u32,
    /// The scalars that are computed with, as [`Contents`].
    pub arithmetic: u64,
    /// The narrow scalars that a storage capability has been declared for.
    pub stored: u64,

    pub scalars: FxHashMap<(Type, u64), Id>,
    /// By their type and where their components start.
    pub large_constants: FxHashMap<(Type, u32), Id>,
    /// Specialization constant expressions.
    pub expressions: FxHashMap<ExprId, Id>,
    /// The private variables that hold the constants which are indexed with variables.
    pub tables: FxHashMap<Id, Id>,

    /// One for each variable of the program.
    pub bindings: Vec<Binding>,
    pub heaps: Heaps,

    pub instances: FxHashMap<Instance, Id>,
    /// The same, in the order in which they are written.
    pub queue: Vec<(Instance, Id)>,
    /// The function that initializes the globals of a library.
    pub initializer: Option<Id>,
    /// Whether the code has a place where `--invert-y` takes effect.
    pub negates_position: bool,
}

impl Declared {
    pub fn new(program: &Program) -> Self {
        Self {
            // Most shaders need no more, so the tables never grow.
            types: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            scalars: FxHashMap::with_capacity_and_hasher(28, Default::default()),
            bindings: vec![Binding::Unset; program.variables.len()],
            ..Self::default()
        }
    }

    pub fn count_globals(&self) -> usize {
        self.bindings.iter().filter(|binding| binding.is_global()).count()
    }
}
