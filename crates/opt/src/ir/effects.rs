//! What an instruction does besides giving its result. Whatever is not listed here has side
//! effects.

use spirant_spirv::{
    BuiltIn, Decoration, GLSLstd450 as Glsl, ImageOperands, MemoryAccess,
    NonSemanticShaderDebugInfo as Debug, Op, OpTraits, StorageClass,
};

use super::{Arg, ExtSet, Id, NoteFlags, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The result depends on the operands alone.
    Pure,
    /// The result also depends on which other invocations run it, so it stays in its block.
    Convergent,
    /// It may go if its result is unused, but two of them are never one.
    Removable,
    /// It tells a debugger about a value, and keeps nothing alive.
    Debug,
    Load,
    Store,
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
        if traits.intersects(OpTraits::IMAGE_LOOKUP) {
            if self.traits.has_shared_memory && self.reads_shared_texels(inst) {
                return Effect::Other;
            }
            // With a bias, a gather takes derivatives.
            if matches!(op, Op::ImageGather | Op::ImageSparseGather) && self.arg_count(inst) > 3 {
                return Effect::Convergent;
            }
        }
        if traits.intersects(OpTraits::READS_MEMORY) && !self.traits.has_shared_memory {
            return Effect::Removable;
        }
        Effect::of(traits)
    }

    /// Whether a lookup has operands of the Vulkan memory model, which say that the texels may
    /// change.
    fn reads_shared_texels(&self, inst: Id) -> bool {
        const SHARING: u32 = ImageOperands::MakeTexelVisible.0
            | ImageOperands::NonPrivateTexel.0
            | ImageOperands::VolatileTexel.0;
        // The mask is the only operand that is not an id.
        self.args(inst).iter().any(|arg| matches!(*arg, Arg::Word(mask) if mask & SHARING != 0))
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

    #[inline]
    pub fn is_access_chain(&self, inst: Id) -> bool {
        matches!(self[inst].op, Op::AccessChain | Op::InBoundsAccessChain)
    }

    /// The pointer that access chains start from.
    #[inline]
    pub fn root(&self, mut pointer: Id) -> Id {
        // Nested chains are joined as they are met, so a longer walk is in an invalid module.
        for _ in 0..64 {
            if !self.is_access_chain(pointer) || self.has(pointer, NoteFlags::SHARED) {
                break;
            }
            pointer = self.id(pointer, 0);
        }
        pointer
    }

    /// The memory that a load or a store touches.
    pub fn accessed_memory(&self, access: Id) -> Memory {
        const HINTS: u32 = MemoryAccess::Aligned.0 | MemoryAccess::Nontemporal.0;
        let mask = self.word(access, if self[access].op == Op::Store { 2 } else { 1 });
        if mask & !HINTS != 0 || self.has(access, NoteFlags::SHARED) {
            return Memory::Shared;
        }
        self.memory(self.id(access, 0))
    }

    /// The memory that a pointer points into.
    pub fn memory(&self, pointer: Id) -> Memory {
        let root = self.root(pointer);
        let is_variable = self[root].op == Op::Variable;
        let pointee = || self.facts(self.pointee(root));
        if self.traits.has_shared_memory
            && (!is_variable || self.has(root, NoteFlags::SHARED) || pointee().is_shared)
        {
            return Memory::Shared;
        }

        let is_aliased = || self.decoration(root, Decoration::Aliased).is_some();
        match self.storage(root).unwrap_or(StorageClass::Generic) {
            // A generic pointer reaches the memory of the other classes.
            _ if !self.traits.is_shader => Memory::Other,
            StorageClass::Function => Memory::Function,
            StorageClass::Private => Memory::Private,
            StorageClass::Output => Memory::Output,
            StorageClass::Workgroup => Memory::Workgroup,
            StorageClass::UniformConstant | StorageClass::PushConstant => Memory::ReadOnly,
            StorageClass::Uniform if is_variable && !pointee().is_buffer_block && !is_aliased() => {
                Memory::ReadOnly
            }
            StorageClass::Input if is_variable && !self.is_changing_input(root) => Memory::ReadOnly,
            _ => Memory::Other,
        }
    }

    fn is_changing_input(&self, variable: Id) -> bool {
        matches!(
            self.decoration(variable, Decoration::BuiltIn).map(BuiltIn),
            Some(
                BuiltIn::HelperInvocation
                    | BuiltIn::RayTmaxKHR
                    | BuiltIn::SMIDNV
                    | BuiltIn::WarpIDNV
            )
        )
    }
}
