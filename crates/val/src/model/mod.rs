//! The tables that rules consult. They are read from a module that is not yet known to be valid, so
//! every look-up has an answer: an id that is missing, or of the wrong sort, has a type that no
//! rule accepts.

mod calls;
mod decorations;
mod features;
mod opcodes;
mod stages;
mod structure;
mod types;

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::*;

pub use decorations::Applied;
pub use features::Features;
pub use opcodes::{Opcode, Opcodes, Rest, Role};
pub use stages::Stages;
pub use structure::{Block, EntryPoint, Function};
pub use types::{Holds, Shape, Traits, Type};

use crate::Options;
use crate::extended::Set;
use crate::fault::{Check, Fault, Locate};

/// Declares a set of bits with named members.
macro_rules! bit_set {
    ($(#[$doc:meta])* $name:ident($word:ty) { $($(#[$member_doc:meta])* $member:ident = $bits:expr,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct $name(pub $word);

        impl $name {
            $($(#[$member_doc])* pub const $member: Self = Self($bits);)*

            /// Whether the sets share a member.
            #[inline]
            pub const fn any(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            #[inline]
            pub const fn or(self, other: Self) -> Self {
                Self(self.0 | other.0)
            }

            /// The set, or the empty one.
            #[inline]
            pub const fn when(self, condition: bool) -> Self {
                Self(if condition { self.0 } else { 0 })
            }
        }

        impl std::ops::BitOr for $name {
            type Output = Self;

            #[inline]
            fn bitor(self, other: Self) -> Self {
                self.or(other)
            }
        }

        impl std::ops::BitOrAssign for $name {
            #[inline]
            fn bitor_assign(&mut self, other: Self) {
                *self = self.or(other);
            }
        }
    };
}
use bit_set;

bit_set! {
    /// What sets an id apart from a plain value, so that most uses are cleared by one test.
    Marks(u16) {
        TYPE = 1,
        UNTYPED = 1 << 1,
        NON_SEMANTIC = 1 << 2,
        FUNCTION = 1 << 3,
        FUNCTION_TYPE = 1 << 4,
        GROUP = 1 << 5,
        SAMPLED_IMAGE = 1 << 6,
        /// Holds 8- or 16-bit numbers that the module may only store and convert.
        STORAGE_ONLY = 1 << 7,
        LOGICAL_POINTER = 1 << 8,
        /// A global variable or a decorated constant, whose uses are listed.
        TRACKED = 1 << 9,
        /// A result whose decorations restrict what may use it.
        ROUNDED = 1 << 10,
        CONSTANT = 1 << 11,
        DECORATED = 1 << 12,
    }
}

/// What defines an id.
#[derive(Clone, Copy, Default)]
pub struct Def {
    /// One more than the index of the instruction, or 0.
    pub position: u32,
    /// The index of the type that it declares, or else of its result type.
    ty: u32,
    /// Its block, or 0 outside functions. A parameter has the first block of its function, or
    /// `u32::MAX`.
    pub block: u32,
    pub op: Op,
    pub marks: Marks,
}

pub struct Context<'a> {
    pub module: &'a Module<'a>,
    pub options: &'a Options,
    pub version: Version,
    pub features: Features,
    pub is_vulkan: bool,
    pub is_shader: bool,
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    pub opcodes: Opcodes<'a>,
    pub defs: IdMap<Def>,
    /// In order of declaration, after one that stands for no type.
    pub types: Vec<Type>,
    pub forward_pointers: FxHashSet<Id>,
    /// For derived pointers to resources.
    roots: FxHashMap<Id, Id>,
    pub sets: FxHashMap<Id, Set>,
    /// Sorted by target, member and kind.
    pub decorations: Vec<Applied<'a>>,
    decoration_values: FxHashMap<(Id, Option<u32>, Decoration), u32>,
    pub entry_points: Vec<EntryPoint<'a>>,
    /// Sorted by entry point and mode.
    pub modes: Vec<Instruction<'a>>,
    pub globals: Vec<Instruction<'a>>,
    pub functions: Vec<Function>,
    /// The [`Def::position`] of each `OpGraphARM`.
    pub graphs: Vec<u32>,
    /// After one that stands for the module's scope.
    pub blocks: Vec<Block>,
    /// The functions that each calls, in the runs that [`Function::callees`] marks.
    pub callees: Vec<Id>,
    /// The pairs of types that `OpCopyLogical` has been found to convert between.
    pub copied_types: RefCell<FxHashSet<(Id, Id)>>,
    /// A fault that is reported only if no more telling one is found.
    deferred: OnceCell<Fault>,
    steps_left: Cell<usize>,
}

/// The steps that the rules which are not linear may take: these, and some more for each word of
/// the module.
const FREE_STEPS: usize = 1 << 24;
const STEPS_PER_WORD: usize = 16;

fn step_budget(module: &Module<'_>, options: &Options) -> usize {
    if options.unlimited_steps {
        return usize::MAX;
    }
    module.words().len().saturating_mul(STEPS_PER_WORD).saturating_add(FREE_STEPS)
}

impl<'a> Context<'a> {
    pub fn read(module: &'a Module<'a>, options: &'a Options) -> Check<Context<'a>> {
        let features = Features::read(module);
        let mut cx = Context {
            module,
            options,
            version: module.header().version,
            is_vulkan: options.target_env.is_vulkan(),
            is_shader: features.has(Capability::Shader),
            features,
            addressing: AddressingModel::Logical,
            memory_model: MemoryModel::Simple,
            opcodes: Opcodes::default(),
            defs: module.id_map(),
            types: vec![Type::NONE],
            forward_pointers: FxHashSet::default(),
            roots: FxHashMap::default(),
            sets: FxHashMap::default(),
            decorations: Vec::new(),
            decoration_values: FxHashMap::default(),
            entry_points: Vec::new(),
            modes: Vec::new(),
            globals: Vec::new(),
            functions: Vec::new(),
            graphs: Vec::new(),
            blocks: vec![Block::default()],
            callees: Vec::new(),
            copied_types: RefCell::default(),
            deferred: OnceCell::new(),
            steps_left: Cell::new(step_budget(module, options)),
        };
        structure::read(&mut cx)?;
        calls::spread_stages(&mut cx);
        Ok(cx)
    }

    pub fn finish(self) -> Check {
        self.deferred.into_inner().map_or(Ok(()), Err)
    }

    /// Notes a fault if one of the stages that run `user` is not among the `allowed`.
    #[inline]
    pub fn limit_stages(
        &self,
        user: Instruction<'_>,
        running: Stages,
        allowed: Stages,
        vuid: &str,
        what: &str,
    ) {
        if running.outside(allowed) && self.deferred.get().is_none() {
            let message = format_args!(
                "{what} is only for {allowed}, but runs in {}",
                running.without(allowed)
            );
            self.defer(Err(Fault::new(vuid, message)).at(user));
        }
    }

    /// Accounts for work that grows with a product of sizes, such as entry points times the
    /// functions that they share.
    pub fn spend(&self, steps: usize) -> Check {
        let Some(left) = self.steps_left.get().checked_sub(steps) else {
            return broken!(
                "checking the module takes more than the limit of {FREE_STEPS} steps and \
                 {STEPS_PER_WORD} for each word"
            );
        };
        self.steps_left.set(left);
        Ok(())
    }

    pub fn defer(&self, check: Check) {
        if let Err(fault) = check {
            self.deferred.get_or_init(|| fault);
        }
    }

    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.features.has(capability)
    }

    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    /// Fails unless the capability is declared.
    pub fn need(&self, capability: Capability, what: &str) -> Check {
        ensure!(self.has(capability), "{what} needs the capability {capability}");
        Ok(())
    }

    /// Whether pointers outside physical storage are abstract.
    #[inline]
    pub fn is_logical(&self) -> bool {
        is!(self.addressing, AddressingModel: Logical | PhysicalStorageBuffer64)
    }

    pub fn relaxes_pointers(&self) -> bool {
        self.options.relax_logical_pointer || self.options.before_hlsl_legalization
    }

    /// The bits of a pointer, or 0 in logical addressing.
    pub fn pointer_width(&self) -> u32 {
        match self.addressing {
            AddressingModel::Physical32 => 32,
            AddressingModel::Physical64 | AddressingModel::PhysicalStorageBuffer64 => 64,
            _ => 0,
        }
    }

    /// The opcode that defines an id, or `OpNop`.
    #[inline]
    pub fn op(&self, id: Id) -> Op {
        self.defs[id].op
    }

    /// The words after the result id of the instruction that defines an id.
    #[inline]
    pub fn arguments(&self, id: Id) -> &'a [u32] {
        self.module.def(id).map_or(&[], Instruction::arguments)
    }

    /// One of the [`arguments`](Self::arguments), or 0.
    #[inline]
    pub fn argument(&self, id: Id, index: usize) -> u32 {
        self.arguments(id).get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn argument_id(&self, id: Id, index: usize) -> Id {
        Id(self.argument(id, index))
    }

    /// The type that an id declares.
    #[inline]
    pub fn ty(&self, id: Id) -> &Type {
        let def = &self.defs[id];
        &self.types[if def.marks.any(Marks::TYPE) { def.ty as usize } else { 0 }]
    }

    /// The type of a value.
    #[inline]
    pub fn type_of(&self, id: Id) -> &Type {
        let def = &self.defs[id];
        &self.types[if def.marks.any(Marks::TYPE) { 0 } else { def.ty as usize }]
    }

    /// The component, column, element or pointee.
    #[inline]
    pub fn element(&self, ty: &Type) -> &Type {
        self.ty(ty.element)
    }

    /// The type without any arrays around it.
    pub fn innermost(&self, ty: &Type) -> &Type {
        self.ty(ty.innermost)
    }

    /// The type without its outermost array, if it has one.
    pub fn unarrayed<'t>(&'t self, ty: &'t Type) -> &'t Type {
        if ty.is_array() { self.element(ty) } else { ty }
    }

    /// The members of a structure. Other types have none.
    pub fn members(
        &self,
        ty: &Type,
    ) -> impl ExactSizeIterator<Item = &Type> + DoubleEndedIterator + Clone {
        let ids = if ty.op == Op::TypeStruct { self.arguments(ty.id) } else { &[] };
        ids.iter().map(|&id| self.ty(Id(id)))
    }

    pub fn member(&self, ty: &Type, index: usize) -> &Type {
        self.ty(if ty.op == Op::TypeStruct { self.argument_id(ty.id, index) } else { Id(0) })
    }

    /// What a variable holds, if that is stated.
    pub fn data_type(&self, variable: Id) -> &Type {
        match self.op(variable) {
            Op::UntypedVariableKHR => self.ty(self.argument_id(variable, 1)),
            _ => self.element(self.type_of(variable)),
        }
    }

    pub fn is_variable(&self, id: Id) -> bool {
        is!(self.op(id), Op: Variable | UntypedVariableKHR)
    }

    /// The pointer from which another is derived by access chains and copies.
    pub fn root_pointer(&self, id: Id) -> Id {
        self.roots.get(&id).copied().unwrap_or(id)
    }

    /// Whether an id is a constant or a specialization constant.
    #[inline]
    pub fn is_constant(&self, id: Id) -> bool {
        self.defs[id].marks.any(Marks::CONSTANT)
    }

    pub fn is_spec_constant(&self, id: Id) -> bool {
        self.is_constant(id) && self.op(id).name().is_some_and(|name| name.starts_with("OpSpec"))
    }

    /// The bits of an integer constant that cannot be specialized.
    #[inline]
    pub fn value(&self, id: Id) -> Option<u64> {
        match self.op(id) {
            Op::Constant | Op::ConstantNull => self.default_value(id),
            _ => None,
        }
    }

    /// Like [`value`](Self::value), but a specialization constant has its default.
    #[inline]
    pub fn default_value(&self, id: Id) -> Option<u64> {
        let is_known = is!(self.op(id), Op: Constant | ConstantNull | SpecConstant)
            && self.type_of(id).is_int_scalar();
        is_known.then(|| match *self.arguments(id) {
            [] => 0,
            [low] => u64::from(low),
            [low, high, ..] => u64::from(low) | u64::from(high) << 32,
        })
    }

    /// Whether an integer constant, or the default of one, is below zero.
    pub fn is_negative(&self, id: Id) -> bool {
        let has_sign =
            self.default_value(id).is_some() && self.type_of(id).traits.any(Traits::SIGNED);
        has_sign && self.arguments(id).last().is_some_and(|word| word >> 31 != 0)
    }

    /// Whether two constants can be equal, which they can if either is yet to be specialized.
    pub fn may_equal(&self, a: Id, b: Id) -> bool {
        self.value(a).zip(self.value(b)).is_none_or(|(a, b)| a == b)
    }

    /// The declarations of one execution mode for an entry point.
    pub fn mode(&self, function: Id, mode: ExecutionMode) -> Option<Instruction<'a>> {
        let index = self
            .modes
            .binary_search_by_key(&(function, mode.0), |it| (it.id(1), it.word(2)))
            .ok()?;
        Some(self.modes[index])
    }

    pub fn has_mode(&self, function: Id, mode: ExecutionMode) -> bool {
        self.mode(function, mode).is_some()
    }

    /// The position among [`functions`](Self::functions) of the one that an id names.
    pub fn function_index(&self, id: Id) -> Option<usize> {
        let position = self.defs[id].position;
        self.functions.binary_search_by_key(&position, |function| function.start + 1).ok()
    }

    /// The function that a block lies in.
    #[inline]
    pub fn function_of(&self, block: u32) -> Option<&Function> {
        self.functions
            .get(self.blocks.get(block as usize)?.function as usize)
            .filter(|_| block != 0)
    }
}
