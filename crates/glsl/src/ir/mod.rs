//! The typed form of one stage's shaders: what the checker builds and the code generator reads.

mod as_declared;
mod code;
mod demands;
mod handle;
mod image;
mod intrinsics;
mod memory_layout;
mod names;
mod qualifiers;
mod structs;
mod types;
mod walk;

use std::ops::{Index, IndexMut, Range};

pub use as_declared::AsDeclared;
pub use code::*;
pub use demands::*;
pub use handle::*;
pub use image::*;
pub use intrinsics::*;
pub use memory_layout::*;
pub use qualifiers::*;
use rustc_hash::FxHashMap;
use spirant_spirv::FunctionControl;
use spirant_syntax::{Span, Stage, Symbol, Version};
pub use structs::*;
pub use types::*;

use crate::builtins::{At, Extension, ExtensionSet, Intrinsic, VariableRow};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VarId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct FuncId(pub u32);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Global,
    Parameter,
    Local,
}

#[derive(Clone)]
pub struct Variable {
    /// `None` for a block whose members are global names, and for a parameter that has no name.
    pub name: Option<Symbol>,
    pub ty: Type,
    pub qualifiers: Qualifiers,
    pub scope: Scope,
    pub span: Span,
    /// What the name of a constant stands for, or the initial value of a global.
    pub value: Option<ExprId>,
    /// One more than the greatest constant index, for an array of no size.
    pub extent: u32,
    pub built_in: Option<At<VariableRow>>,
    pub is_used: bool,
    /// A texture is declared to hold depths if its first use makes it a shadow sampler.
    pub first_use: ExprId,
    pub holds_depths: bool,
    pub is_written: bool,
    pub is_redeclared: bool,
    /// An array of no size that a variable indexes keeps no size.
    pub is_runtime_sized: bool,
}

impl Variable {
    pub fn new(
        name: Option<Symbol>,
        ty: Type,
        qualifiers: Qualifiers,
        scope: Scope,
        span: Span,
    ) -> Self {
        let value = None;
        let built_in = None;
        let is_used = false;
        let is_written = false;
        let is_redeclared = false;
        let is_runtime_sized = false;
        Self {
            name,
            ty,
            qualifiers,
            scope,
            span,
            value,
            extent: 0,
            first_use: ExprId::NONE,
            holds_depths: false,
            built_in,
            is_used,
            is_written,
            is_redeclared,
            is_runtime_sized,
        }
    }

    /// Whether it is a built-in variable or block that SPIR-V knows too.
    pub fn is_predeclared(&self) -> bool {
        self.span == Span::NONE && self.built_in.is_none_or(|row| row.built_in.is_some())
    }

    /// Whether the outermost array has an element for each vertex or primitive.
    pub fn is_per_vertex(&self, stage: Stage) -> bool {
        let Qualifiers { storage, flags, .. } = self.qualifiers;
        let by_stage = match (stage, storage) {
            (Stage::Geometry | Stage::TessControl | Stage::TessEvaluation, Storage::In) => true,
            (Stage::TessControl | Stage::Mesh, Storage::Out) => true,
            (Stage::Fragment, Storage::In) => flags.has(Flags::PER_VERTEX),
            _ => false,
        };
        by_stage && self.built_in.is_none() && !flags.has(Flags::PATCH.with(Flags::PER_TASK))
    }
}

pub struct Function {
    pub name: Symbol,
    pub span: Span,
    pub result: Type,
    pub qualifiers: Qualifiers,
    /// The variables of the definition, or else of the first prototype.
    pub parameters: Range<u32>,
    pub control: FunctionControl,
    /// Its part of the program's statements.
    pub body: Option<Range<u32>>,
    /// Its part of the program's calls.
    pub calls: Range<u32>,
    /// The next function of the same name.
    pub overload: Option<FuncId>,
}

impl Function {
    pub fn parameters(&self) -> impl ExactSizeIterator<Item = VarId> + use<> {
        self.parameters.clone().map(VarId)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Pragmas {
    pub storage_buffer: bool,
    pub physical_addresses: bool,
    pub vulkan_memory_model: bool,
    pub variable_pointers: bool,
    pub replicated_composites: bool,
    pub wide_indexing: bool,
    pub widens_unsigned_indices: bool,
    pub invariant_all: bool,
}

pub struct Program {
    pub stage: Stage,
    pub version: Version,
    /// Those that were on at any point.
    pub extensions: ExtensionSet,
    pub pragmas: Pragmas,
    /// The layout of the whole shader.
    pub modes: Layout,
    pub types: Types,
    pub measures: Measures,
    pub variables: Vec<Variable>,
    pub globals: Vec<VarId>,
    /// The payloads, callable data and attributes, by their outgoing storage and their location.
    pub ray_data: FxHashMap<(u8, u32), VarId>,
    /// The globals that get their values when the entry point starts.
    pub global_initializers: Vec<(VarId, ExprId)>,
    pub functions: Vec<Function>,
    pub entry_point: Option<FuncId>,
    pub calls: Vec<(FuncId, Span)>,
    /// The calls in the initializers of globals.
    pub global_calls: Vec<(FuncId, Span)>,
    /// Each with the function that makes it, or `None` outside functions.
    pub demands: Vec<(Option<FuncId>, Demand)>,
    pub statements: Vec<Statement>,
    pub exprs: Vec<Expr>,
    /// Where each expression comes from. Only debug information fills it.
    pub expression_spans: Vec<Span>,
    pub lists: Vec<ExprId>,
    /// The components of all constant values.
    pub values: Vec<u64>,
    pub intrinsics: Vec<IntrinsicUse>,
    pub workgroup_size: Option<ExprId>,
    pub opacity_micromap: Option<ExprId>,
    /// The stride of each transform feedback buffer that has one.
    pub feedback_strides: Vec<(u32, u32)>,
    /// The heap offsets, strides and sizes that are specialized, which layout items index.
    pub heap_values: Vec<ExprId>,
    /// Only a library fills it.
    pub as_declared: AsDeclared,
    pub has_precise: bool,
    pub has_interlock: bool,
}

impl Program {
    pub fn new(stage: Stage, version: Version) -> Self {
        let error = Expr::new(ExprKind::Error, Type::ERROR);
        Self {
            stage,
            version,
            extensions: ExtensionSet::default(),
            pragmas: Pragmas::default(),
            modes: Layout::default(),
            types: Types::default(),
            measures: Measures::default(),
            variables: Vec::new(),
            globals: Vec::new(),
            ray_data: FxHashMap::default(),
            global_initializers: Vec::new(),
            functions: Vec::new(),
            entry_point: None,
            calls: Vec::new(),
            global_calls: Vec::new(),
            demands: Vec::new(),
            statements: Vec::new(),
            exprs: vec![error],
            expression_spans: Vec::new(),
            lists: Vec::new(),
            values: Vec::new(),
            intrinsics: Vec::new(),
            workgroup_size: None,
            opacity_micromap: None,
            feedback_strides: Vec::new(),
            heap_values: Vec::new(),
            as_declared: AsDeclared::default(),
            has_precise: false,
            has_interlock: false,
        }
    }

    /// The components of an expression's value, with specialization constants at their defaults.
    #[inline]
    pub fn value(&self, id: ExprId) -> Option<&[u64]> {
        let expr = &self[id];
        expr.has_value().then(|| {
            &self.values[expr.value as usize..][..self.types.summary(expr.ty).components as usize]
        })
    }

    /// The value of a scalar integer or Boolean.
    #[inline]
    pub fn integer(&self, id: ExprId) -> Option<i128> {
        let expr = &self[id];
        let is_whole = expr.has_value() && expr.ty.is_scalar() && !expr.ty.scalar().is_float();
        is_whole.then(|| expr.ty.scalar().integer_value(self.values[expr.value as usize]))
    }

    /// The same, unless it depends on specialization.
    #[inline]
    pub fn fixed_integer(&self, id: ExprId) -> Option<i128> {
        self.integer(id).filter(|_| self[id].is_constant())
    }

    pub fn intrinsics_of(&self, qualifiers: &Qualifiers) -> &[IntrinsicUse] {
        &self.intrinsics[qualifiers.intrinsics.0 as usize..qualifiers.intrinsics.1 as usize]
    }

    /// The `spirv_instruction` that a function stands for.
    pub fn instruction_of(&self, function: FuncId) -> Option<&IntrinsicUse> {
        self.intrinsics_of(&self[function].qualifiers)
            .iter()
            .find(|it| it.kind == Some(Intrinsic::Instruction))
    }

    /// The block that a variable is one or more instances of.
    pub fn block_of(&self, variable: &Variable) -> Option<StructId> {
        self.types.as_block(variable.ty)
    }

    /// The ray payload, callable data or attribute that has a location.
    pub fn located(&self, storage: Storage, location: i128) -> Option<VarId> {
        self.ray_data.get(&(storage as u8, u32::try_from(location).ok()?)).copied()
    }

    /// Whether the last member of a block is an array whose size the application decides.
    pub fn has_runtime_array(&self, id: StructId) -> bool {
        let definition = &self.types[id];
        let is_open = definition.block.as_ref().is_some_and(|block| match block.storage {
            Storage::Uniform => self.extensions.has(Extension::EXT_uniform_buffer_unsized_array),
            storage => storage == Storage::Buffer || storage.is_heap(),
        });
        is_open && definition.members.last().is_some_and(|last| self.types.is_unsized(last.ty))
    }
}

macro_rules! arena {
    ($($id:ty => $field:ident: $item:ty,)*) => {$(
        impl Index<$id> for Program {
            type Output = $item;

            #[inline]
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Program {
            #[inline]
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    )*};
}

arena! {
    VarId => variables: Variable,
    FuncId => functions: Function,
    ExprId => exprs: Expr,
}

impl Index<List> for Program {
    type Output = [ExprId];

    #[inline]
    fn index(&self, list: List) -> &[ExprId] {
        &self.lists[list.start as usize..][..list.len as usize]
    }
}
