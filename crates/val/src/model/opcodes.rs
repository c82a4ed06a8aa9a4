//! What is known about each opcode that a module uses, worked out when it is first met.

use spirant_spirv::grammar::{self, OperandSpec, Quantifier};
use spirant_spirv::{Grammar, KindId, Op, OperandClass};

use super::Marks;
use crate::instructions;
use crate::rule::Rule;

/// Where an instruction belongs. The sections of a module come first, in their order.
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
    Function,
    Graph,
    Merge,
    Terminator,
    Body,
}

#[derive(Clone, Copy)]
pub struct Opcode<'g> {
    pub spec: grammar::Instruction<'g>,
    pub role: Role,
    pub rule: Option<&'static Rule>,
    /// The marks of its operands that need a closer look.
    pub watches: Marks,
    /// How many operands at the start are ids that must be there, and what may follow them.
    pub leading_ids: usize,
    pub rest: Rest,
}

/// The common ways for an instruction to go on after its ids, which need no general decoding.
#[derive(Clone, Copy)]
pub enum Rest {
    /// Nothing that must be there.
    Optional,
    Ids,
    Integers,
    Number,
    Text,
    /// An enumerant without parameters, and nothing else that must be there.
    Enumerant(KindId),
    Other,
}

fn rest(grammar: &Grammar, operands: &[OperandSpec]) -> Rest {
    use Quantifier::{One, Variadic};
    let is_optional =
        |operands: &[OperandSpec]| operands.iter().all(|operand| operand.quantifier != One);
    match operands {
        [
            OperandSpec {
                class: OperandClass::IdRef | OperandClass::PairIdId,
                quantifier: Variadic,
                ..
            },
        ] => Rest::Ids,
        [OperandSpec { class: OperandClass::Integer, quantifier: Variadic, .. }] => Rest::Integers,
        [OperandSpec { class: OperandClass::TypedNumber, quantifier: One, .. }] => Rest::Number,
        [OperandSpec { class: OperandClass::Text, quantifier: One, .. }] => Rest::Text,
        _ if is_optional(operands) => Rest::Optional,
        [OperandSpec { class: OperandClass::ValueEnum, kind, .. }, others @ ..]
            if is_optional(others) && !grammar.kind(*kind).has_parameters() =>
        {
            Rest::Enumerant(*kind)
        }
        _ => Rest::Other,
    }
}

#[derive(Default)]
pub struct Opcodes<'g> {
    /// One more than the position in `known`, by opcode.
    slots: Vec<u16>,
    known: Vec<Opcode<'g>>,
}

impl<'g> Opcodes<'g> {
    #[inline]
    pub fn get(&self, op: Op) -> Option<&Opcode<'g>> {
        self.known.get(usize::from(*self.slots.get(usize::from(op.0))?).wrapping_sub(1))
    }

    pub fn add(&mut self, grammar: &Grammar, op: Op, spec: grammar::Instruction<'g>) -> Role {
        let role = role(op, spec);
        let operands = spec.arguments();
        let leading_ids = operands
            .iter()
            .take_while(|operand| {
                operand.class == OperandClass::IdRef && operand.quantifier == Quantifier::One
            })
            .count();
        let rest = rest(grammar, &operands[leading_ids..]);
        self.known.push(Opcode {
            leading_ids,
            rest,
            spec,
            role,
            rule: instructions::rule(op),
            watches: instructions::watches(op, role),
        });
        self.slots.resize(self.slots.len().max(usize::from(op.0) + 1), 0);
        self.slots[usize::from(op.0)] = self.known.len() as u16;
        role
    }
}

fn role(op: Op, spec: grammar::Instruction<'_>) -> Role {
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
        Op::ConstantFunctionPointerINTEL | Op::ConstantStringAMDX | Op::SpecConstantStringAMDX => {
            Role::Constant
        }
        Op::GraphConstantARM => Role::Constant,
        _ if is!(op, Op: Variable | UntypedVariableKHR | Undef | PoisonKHR | ConstantPipeStorage) => {
            Role::GlobalOrLocal
        }
        _ if is!(op, Op: AsmTargetINTEL | AsmINTEL | ConditionalCopyObjectINTEL) => {
            Role::GlobalOrLocal
        }
        _ if is!(op, Op: AliasDomainDeclINTEL | AliasScopeDeclINTEL | AliasScopeListDeclINTEL) => {
            Role::Global
        }
        _ if is!(op, Op: Branch | BranchConditional | Switch | Return | ReturnValue | Unreachable) => {
            Role::Terminator
        }
        _ if is!(op, Op: Kill | TerminateInvocation | AbortKHR | EmitMeshTasksEXT) => {
            Role::Terminator
        }
        Op::IgnoreIntersectionKHR | Op::TerminateRayKHR => Role::Terminator,
        _ if spec.name().starts_with("OpType") => Role::Type,
        _ => match spec.class() {
            "Annotation" => Role::Annotation,
            "Constant-Creation" => Role::Constant,
            "Graph" => Role::Graph,
            _ => Role::Body,
        },
    }
}
