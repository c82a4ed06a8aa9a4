//! The opcodes that a module uses, and where in a module each belongs.

use spirant_spirv::{Op, OpTraits, grammar};

/// Where an instruction belongs. The sections of a module come first, in the order of SPIR-V 2.4,
/// Logical Layout of a Module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Capability,
    Extension,
    Import,
    MemoryModel,
    SamplerAddressing,
    EntryPoint,
    Mode,
    Source,
    Name,
    Processed,
    Annotation,
    Type,
    Constant,
    /// One that stands among the decorations, or the types and constants.
    Global,
    /// One that stands there or in a block.
    GlobalOrLocal,
    /// One that stands anywhere from the types on.
    Line,
    Extended,
    /// One that frames a function or begins a block.
    Function,
    Graph,
    Merge,
    Terminator,
    /// Any other instruction of a block.
    Body,
}

#[derive(Clone, Copy)]
pub struct Opcode<'g> {
    pub op: Op,
    pub spec: grammar::InstructionSpec<'g>,
    pub role: Role,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// One more than the position among the opcodes that are used, or 0.
    position: u16,
    /// Its role, if it has been met and is plain.
    plain_role: Option<Role>,
}

/// What is known of each opcode is worked out once, when it is first met.
pub struct Opcodes<'g> {
    /// By opcode.
    slots: Vec<Slot>,
    used: Vec<Opcode<'g>>,
}

impl<'g> Opcodes<'g> {
    /// Has room to use so many opcodes of core SPIR-V.
    pub fn with_capacity(count: usize) -> Self {
        Opcodes { slots: vec![Slot::default(); 512], used: Vec::with_capacity(count) }
    }

    /// The opcodes met so far, in order.
    pub fn used(&self) -> &[Opcode<'g>] {
        &self.used
    }

    /// The position of an opcode among those that are [`used`](Self::used).
    #[inline]
    pub fn position(&self, op: Op) -> Option<usize> {
        usize::from(self.slots.get(usize::from(op.0))?.position).checked_sub(1)
    }

    pub fn contains(&self, op: Op) -> bool {
        self.position(op).is_some()
    }

    /// The role of an opcode that has been met.
    #[inline]
    pub fn role(&self, op: Op) -> Option<Role> {
        Some(self.used.get(self.position(op)?)?.role)
    }

    /// Whether an opcode has been met, has this role, and is plain: reading it only defines its id.
    #[inline]
    pub fn is_plain(&self, op: Op, role: Role) -> bool {
        self.slots.get(usize::from(op.0)).is_some_and(|slot| slot.plain_role == Some(role))
    }

    pub fn add(&mut self, op: Op, spec: grammar::InstructionSpec<'g>) -> Role {
        let role = role(op, spec);
        self.used.push(Opcode { op, spec, role });

        let slot = usize::from(op.0);
        if slot >= self.slots.len() {
            self.slots.resize(slot + 1, Slot::default());
        }
        let is_plain = matches!(role, Role::Body | Role::Constant | Role::Name)
            && !is!(op, Op: Phi | FunctionCall | SampledImage | FConvert);
        self.slots[slot] =
            Slot { position: self.used.len() as u16, plain_role: is_plain.then_some(role) };
        role
    }
}

fn role(op: Op, spec: grammar::InstructionSpec<'_>) -> Role {
    match op {
        Op::Capability | Op::ConditionalCapabilityINTEL => Role::Capability,
        Op::Extension | Op::ConditionalExtensionINTEL => Role::Extension,
        Op::ExtInstImport => Role::Import,
        Op::MemoryModel => Role::MemoryModel,
        Op::SamplerImageAddressingModeNV => Role::SamplerAddressing,
        Op::EntryPoint | Op::ConditionalEntryPointINTEL => Role::EntryPoint,
        Op::ExecutionMode | Op::ExecutionModeId => Role::Mode,
        Op::Source | Op::SourceContinued | Op::SourceExtension | Op::String => Role::Source,
        Op::Name | Op::MemberName => Role::Name,
        Op::ModuleProcessed => Role::Processed,
        Op::Line | Op::NoLine => Role::Line,
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => Role::Extended,
        Op::Function | Op::FunctionParameter | Op::FunctionEnd | Op::Label => Role::Function,
        Op::SelectionMerge | Op::LoopMerge => Role::Merge,
        Op::ConstantFunctionPointerINTEL
        | Op::ConstantStringAMDX
        | Op::SpecConstantStringAMDX
        | Op::GraphConstantARM => Role::Constant,
        Op::Variable
        | Op::UntypedVariableKHR
        | Op::Undef
        | Op::PoisonKHR
        | Op::ConstantPipeStorage
        | Op::AsmTargetINTEL
        | Op::AsmINTEL
        | Op::ConditionalCopyObjectINTEL => Role::GlobalOrLocal,
        Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL => {
            Role::Global
        }
        _ if op.has(OpTraits::TERMINATOR) => Role::Terminator,

        // The grammar in use decides the rest, so that an opcode of a later grammar finds its
        // place.
        _ if spec.name().starts_with("OpType") => Role::Type,
        _ => match spec.class() {
            "Annotation" => Role::Annotation,
            "Constant-Creation" => Role::Constant,
            "Graph" => Role::Graph,
            _ => Role::Body,
        },
    }
}
