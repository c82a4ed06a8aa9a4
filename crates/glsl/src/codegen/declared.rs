//! What the types, constants, variables and functions of the source have become in the module.

use super::routes::Instance;
use rustc_hash::FxHashMap;
use spirant_fold::ScalarType;
use spirant_spirv::{BuiltIn, Id, StorageClass};

use crate::ir::*;
use crate::table::Table;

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
    /// By their type and arrangement.
    pub types: Table,
    /// The buffer references whose blocks are still to be written.
    pub forward: Vec<(Id, StructId, Option<Arrangement>)>,
    /// How many types are being written, each for the sake of the one before.
    pub type_depth: u32,
    /// The scalars that have a type, as [`Contents`].
    pub scalar_types: u64,
    /// The scalars that are computed with, as [`Contents`].
    pub arithmetic: u64,
    /// The narrow scalars that a storage capability has been declared for.
    pub stored: u64,

    /// By their type and their bits.
    pub scalars: Table,
    /// By their type and where their components start.
    pub large_constants: Table,
    /// Specialization constant expressions.
    expressions: Table,
    /// The private variables that hold the constants which are indexed with variables.
    pub tables: FxHashMap<Id, Id>,

    /// One for each variable of the program.
    pub bindings: Vec<Binding>,
    pub heaps: Heaps,

    /// The positions of the instances in the queue, by their function and their handles.
    pub instances: Table,
    /// The instances, in the order in which they are written.
    pub queue: Vec<(Instance, Id)>,
    /// The function that initializes the globals of a library.
    pub initializer: Option<Id>,
    /// Whether the code has a place where `--invert-y` takes effect.
    pub negates_position: bool,
}

impl Declared {
    pub fn new(program: &Program) -> Self {
        Self { bindings: vec![Binding::Unset; program.variables.len()], ..Self::default() }
    }

    /// The id of an expression of specialization constants, if it has been written.
    pub fn expression(&self, id: ExprId) -> Option<Id> {
        self.expressions.get((id.0, 0)).map(Id)
    }

    pub fn add_expression(&mut self, id: ExprId, result: Id) {
        self.expressions.set((id.0, 0), result.0);
    }

    pub fn count_globals(&self) -> usize {
        self.bindings.iter().filter(|binding| binding.is_global()).count()
    }
}

/// The size and alignment of a part of a heap, as constants.
#[derive(Clone, Copy)]
pub struct Room {
    pub size: Id,
    pub align: Id,
}

/// The distance between the elements of an array in a heap.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stride {
    Constant(Id),
    Literal(u32),
}

/// What has been declared for heaps so far.
#[derive(Default)]
pub struct Heaps {
    /// The variables of the resource heap and of the sampler heap.
    pub variables: [Option<Id>; 2],
    /// By their element, their length and their stride.
    pub arrays: FxHashMap<(Id, Option<Id>, Stride), Id>,
    pub structures: FxHashMap<StructId, (Id, Room)>,
}

/// The type that a variable has in the module. A shader sees a few built-ins in another form than
/// SPIR-V has them in.
pub fn module_type(variable: &Variable) -> Type {
    let ty = variable.ty;
    match variable.spirv_built_in() {
        Some(BuiltIn::SubgroupSize) => Type::UINT,
        Some(BuiltIn::ViewIndex) => Type::INT,
        // The masks of GL_ARB_shader_ballot are 64 bits of a ballot of four words.
        Some(_) if ty.is_scalar() && ty.scalar().bits() == 64 => Type::vector(ScalarType::U32, 4),
        // `gl_ObjectToWorld3x4EXT` and its like are transposed.
        Some(_) if ty.is_matrix() => Type::numeric(ty.scalar(), 4, 3),
        _ => ty,
    }
}
