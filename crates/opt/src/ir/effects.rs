//! What an instruction does besides giving its result, and which memory it touches. An opcode
//! without a trait that says otherwise has side effects.

use spirant_spirv::{
    BuiltIn, Decoration, GLSLstd450 as Glsl, Id, ImageOperands, MemoryAccess,
    NonSemanticShaderDebugInfo as Debug, Op, OpTraits, StorageClass,
};

use super::inst::{Arg, ExtSet};
use super::note_table::NoteFlags;
use super::operands::{AnyAccess, AnyAccessChain, OpImageGather, OpLoad, OpStore};
use super::program::Program;

/// Nested access chains are joined as they are met, so a longer run is in an invalid module.
const MAX_NESTED_CHAINS: usize = 64;

/// What a pass may do with an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The result depends on the operands alone.
    Pure,
    /// The result also depends on where and with which other invocations it runs, so it stays in
    /// its block (SPIR-V 2.20).
    Convergent,
    /// It may go if its result is unused, but two of them are never one.
    Removable,
    /// It tells a debugger about a value, and keeps nothing alive.
    Debug,
    /// `OpLoad`.
    Load,
    /// `OpStore`.
    Store,
    /// It must stay, and may read and write any memory.
    Other,
}

impl Effect {
    #[inline]
    fn of(traits: OpTraits) -> Effect {
        if traits.intersects(OpTraits::PURE) {
            Effect::Pure
        } else if traits.intersects(OpTraits::CONVERGENT | OpTraits::BOUND_TO_BLOCK) {
            Effect::Convergent
        } else {
            Effect::Other
        }
    }
}

/// The kinds of memory, none of which overlaps another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Function,
    Private,
    Output,
    Workgroup,
    /// Buffers and all else. Any two pointers into it may alias.
    Other,
    /// Nothing changes it while the invocation runs.
    ReadOnly,
    /// Every access counts: it is `Volatile` or `Coherent`, or may be.
    Shared,
}

impl Program {
    #[inline]
    pub fn effect(&self, inst: Id) -> Effect {
        let op = self[inst].op;
        match op {
            Op::Load => return Effect::Load,
            Op::Store => return Effect::Store,
            Op::ExtInst => return self.extended_effect(inst),
            Op::Variable | Op::Nop | Op::IsHelperInvocationEXT => return Effect::Removable,
            _ => {}
        }

        let traits = op.traits();
        if traits.intersects(OpTraits::IMAGE_LOOKUP | OpTraits::READS_MEMORY) {
            self.image_effect(inst, traits)
        } else {
            Effect::of(traits)
        }
    }

    /// The effect of a lookup or a read, which depends on its operands and on the memory model.
    fn image_effect(&self, inst: Id, traits: OpTraits) -> Effect {
        let has_shared_memory = self.traits.has_shared_memory;
        if traits.intersects(OpTraits::READS_MEMORY) {
            return if has_shared_memory { Effect::Other } else { Effect::Removable };
        }
        if has_shared_memory && self.reads_shared_texels(inst) {
            return Effect::Other;
        }

        // One of the image operands may be a bias, with which a gather takes derivatives
        // (SPV_AMD_texture_gather_bias_lod).
        let is_gather = matches!(self[inst].op, Op::ImageGather | Op::ImageSparseGather);
        if is_gather && self.arg_count(inst) > OpImageGather::IMAGE_OPERANDS.index() {
            return Effect::Convergent;
        }
        Effect::of(traits)
    }

    /// Whether a lookup has operands of the Vulkan memory model, which say that the texels may
    /// change.
    fn reads_shared_texels(&self, lookup: Id) -> bool {
        const SHARING: u32 = ImageOperands::MakeTexelVisible.0
            | ImageOperands::NonPrivateTexel.0
            | ImageOperands::VolatileTexel.0;
        // The mask is the only operand that is not an id.
        self.args(lookup).iter().any(|arg| matches!(*arg, Arg::Word(mask) if mask & SHARING != 0))
    }

    fn extended_effect(&self, inst: Id) -> Effect {
        match self.extended(inst) {
            Some((ExtSet::Glsl, number)) => Effect::of(Glsl(number).traits()),
            _ => match self.debug_op(inst) {
                Some(Debug::DebugDeclare | Debug::DebugValue) => Effect::Debug,
                _ => Effect::Other,
            },
        }
    }

    /// Whether no operand of a valid instruction can be a pointer, a handle or a function. A search
    /// for those can skip it, and so about half of all code.
    #[inline(always)]
    pub fn takes_only_numbers(&self, inst: Id) -> bool {
        let op = self[inst].op;
        op.has(OpTraits::CHEAP | OpTraits::ARITHMETIC) & (op != Op::Select)
            | matches!(op, Op::VectorShuffle | Op::Branch | Op::BranchConditional)
    }

    #[inline]
    pub fn is_access_chain(&self, inst: Id) -> bool {
        matches!(self[inst].op, Op::AccessChain | Op::InBoundsAccessChain)
    }

    /// Whether an instruction declares a variable, typed or not.
    #[inline]
    pub fn is_variable(&self, inst: Id) -> bool {
        matches!(self[inst].op, Op::Variable | Op::UntypedVariableKHR)
    }

    /// The pointer that access chains start from. A chain that is `Volatile` or `Coherent` itself
    /// counts as a start.
    #[inline]
    pub fn root(&self, mut pointer: Id) -> Id {
        for _ in 0..MAX_NESTED_CHAINS {
            if !self.is_access_chain(pointer) || self.has(pointer, NoteFlags::SHARED) {
                break;
            }
            pointer = self.get(pointer, AnyAccessChain::BASE);
        }
        pointer
    }

    /// The mask of a load or a store, if it has one.
    #[inline]
    pub fn memory_operands(&self, access: Id) -> Option<MemoryAccess> {
        match self[access].op {
            Op::Store => self.find(access, OpStore::MEMORY_ACCESS),
            _ => self.find(access, OpLoad::MEMORY_ACCESS),
        }
    }

    /// Whether a load or a store touches [`Memory::Shared`].
    #[inline]
    pub fn is_shared_access(&self, access: Id) -> bool {
        const HINTS: u32 = MemoryAccess::Aligned.0 | MemoryAccess::Nontemporal.0;
        self.memory_operands(access).is_some_and(|mask| mask.0 & !HINTS != 0)
            || self.has(access, NoteFlags::SHARED)
            || self.traits.has_shared_memory
                && self.may_be_shared(self.get(access, AnyAccess::POINTER))
    }

    /// A pointer of unknown origin may lead into a variable that is shared.
    fn may_be_shared(&self, pointer: Id) -> bool {
        let root = self.root(pointer);
        self[root].op != Op::Variable
            || self.has(root, NoteFlags::SHARED)
            || self.facts(self.pointee(root)).is_shared
    }

    /// The memory that a load or a store touches.
    pub fn accessed_memory(&self, access: Id) -> Memory {
        if self.is_shared_access(access) {
            return Memory::Shared;
        }
        let root = self.root(self.get(access, AnyAccess::POINTER));
        let is_variable = self[root].op == Op::Variable;
        let pointee = || self.facts(self.pointee(root));

        // In a kernel, a generic pointer reaches the memory of the other classes.
        if !self.traits.is_shader {
            return Memory::Other;
        }

        // A uniform block cannot be written, unless it is an old-style buffer or aliases a buffer
        // (SPIR-V 2.18.2).
        let is_fixed_block =
            || !pointee().is_buffer_block && !self.is_decorated(root, Decoration::Aliased);
        match self.storage(root).unwrap_or(StorageClass::Generic) {
            StorageClass::Function => Memory::Function,
            StorageClass::Private => Memory::Private,
            StorageClass::Output => Memory::Output,
            StorageClass::Workgroup => Memory::Workgroup,
            StorageClass::UniformConstant | StorageClass::PushConstant => Memory::ReadOnly,
            StorageClass::Uniform if is_variable && is_fixed_block() => Memory::ReadOnly,
            StorageClass::Input if is_variable && !self.is_changing_input(root) => Memory::ReadOnly,
            _ => Memory::Other,
        }
    }

    /// Whether a variable is one of the built-ins whose value can change while a shader runs.
    fn is_changing_input(&self, variable: Id) -> bool {
        const CHANGING: [BuiltIn; 4] =
            [BuiltIn::HelperInvocation, BuiltIn::RayTmaxKHR, BuiltIn::SMIDNV, BuiltIn::WarpIDNV];
        self.built_in(variable).is_some_and(|built_in| CHANGING.contains(&built_in))
    }
}
