//! The program of one stage.

use std::ops::{Index, IndexMut, Range};

use rustc_hash::FxHashMap;
use spirant_syntax::{GlslVersion, Span, Stage};

use super::{
    AsDeclared, Demand, Expr, ExprId, ExprKind, FuncId, Function, IntrinsicUse, Layout, LayoutItem,
    List, Measures, Member, Notes, Qualifiers, Statement, Storage, StructId, Type, Types, VarId,
    Variable,
};
use crate::builtins::{Extension, ExtensionSet, Intrinsic};

/// What `#pragma` directives turn on. Some declarations turn the first three on too.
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

/// All files of one stage, checked. Its parts refer to each other by their positions in these
/// lists.
pub struct Program {
    pub stage: Stage,
    pub version: GlslVersion,
    /// Those that were on at any point.
    pub extensions: ExtensionSet,
    pub pragmas: Pragmas,
    /// The layout of the whole shader.
    pub modes: Layout,
    /// Where each of those is written. Only a compilation for WebGPU fills it.
    pub mode_spans: Vec<(LayoutItem, Span)>,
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
    /// Where each expression comes from. Only debug information and lints fill it.
    pub expression_spans: Vec<Span>,
    pub lists: Vec<ExprId>,
    /// The components of all constant values.
    pub values: Vec<u64>,
    pub intrinsics: Vec<IntrinsicUse>,
    pub workgroup_size: Option<ExprId>,
    pub opacity_micromap: Option<ExprId>,
    /// Whether the ray flag of `GL_EXT_opacity_micromap` is named, or passed as a number.
    pub has_micromap_flag: bool,
    /// The stride of each transform feedback buffer that has one.
    pub feedback_strides: Vec<(u32, u32)>,
    /// The heap offsets, strides and sizes that are specialized, which layout items index.
    pub heap_values: Vec<ExprId>,
    /// Only a library fills it.
    pub as_declared: AsDeclared,
    /// Only an editor asks for these.
    pub notes: Option<Box<Notes>>,
    pub has_precise: bool,
    pub has_interlock: bool,
}

impl Program {
    pub fn new(stage: Stage, version: GlslVersion) -> Self {
        // The first expression is `ExprId::NONE`.
        let error = Expr::new(ExprKind::Error, Type::ERROR);
        Self {
            stage,
            version,
            extensions: ExtensionSet::default(),
            pragmas: Pragmas::default(),
            modes: Layout::default(),
            mode_spans: Vec::new(),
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
            has_micromap_flag: false,
            feedback_strides: Vec::new(),
            heap_values: Vec::new(),
            as_declared: AsDeclared::default(),
            notes: None,
            has_precise: false,
            has_interlock: false,
        }
    }

    /// The components of an expression's value, with specialization constants at their defaults.
    #[inline]
    pub fn value(&self, id: ExprId) -> Option<&[u64]> {
        Some(&self.values[self.value_range(id)?])
    }

    /// Where those are among the program's values.
    #[inline]
    pub fn value_range(&self, id: ExprId) -> Option<Range<usize>> {
        let expr = &self[id];
        let start = expr.value as usize;
        expr.has_value().then(|| start..start + self.types.summary(expr.ty).components as usize)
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

    #[inline]
    pub fn intrinsics_of(&self, qualifiers: &Qualifiers) -> &[IntrinsicUse] {
        &self.intrinsics[qualifiers.intrinsics.0 as usize..qualifiers.intrinsics.1 as usize]
    }

    /// The `spirv_instruction` that a function stands for.
    pub fn instruction_of(&self, function: FuncId) -> Option<&IntrinsicUse> {
        self.intrinsics_of(&self[function].qualifiers)
            .iter()
            .find(|intrinsic| intrinsic.kind == Some(Intrinsic::Instruction))
    }

    /// The block that a variable is one or more instances of.
    pub fn block_of(&self, variable: &Variable) -> Option<StructId> {
        self.types.as_block(variable.ty)
    }

    /// The members of a variable's block, and none if it is no block.
    pub fn members_of(&self, variable: &Variable) -> &[Member] {
        self.block_of(variable).map_or(&[], |block| &self.types[block].members)
    }

    /// The globals of one storage, in the order of their declarations.
    pub fn globals_in(&self, storage: Storage) -> impl Iterator<Item = (VarId, &Variable)> + Clone {
        let globals = self.globals.iter().map(|&id| (id, &self[id]));
        globals.filter(move |(_, variable)| variable.qualifiers.storage == storage)
    }

    /// The type of an input or output for one vertex or primitive.
    pub fn type_per_vertex(&self, variable: &Variable) -> Type {
        let is_repeated = variable.is_per_vertex(self.stage) && variable.ty.is_array();
        if is_repeated { self.types.element(variable.ty) } else { variable.ty }
    }

    /// The stride of a transform feedback buffer, if it has one.
    pub fn feedback_stride(&self, buffer: u32) -> Option<u32> {
        self.feedback_strides.iter().find(|&&(own, _)| own == buffer).map(|&(_, stride)| stride)
    }

    /// The ray payload, callable data or attribute that has a location.
    pub fn located(&self, storage: Storage, location: i128) -> Option<VarId> {
        self.ray_data.get(&(storage as u8, u32::try_from(location).ok()?)).copied()
    }

    /// Whether the last member of a block is an array whose size the application decides.
    pub fn has_runtime_array(&self, id: StructId) -> bool {
        let definition = &self.types[id];
        let uniforms_may = self.extensions.has(Extension::EXT_uniform_buffer_unsized_array);
        definition.may_end_in_runtime_array(uniforms_may)
            && definition.members.last().is_some_and(|last| self.types.is_unsized(last.ty))
    }
}

/// Lets each kind of id index the program.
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
