//! What pointers lead to.

use spirant_spirv::{Id, Instruction, Op, OperandContext, StorageClass};

use super::code::Analysis;
use super::graph::{Node, Role};
use super::origins::Origins;
use super::shape::Shape;
use super::variables::{Access, Accesses, RETURN_VALUE, Scope};
use crate::{Function, Type};

/// What a pointer leads to.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Memory {
    /// It is no pointer, or has not been looked at.
    #[default]
    Unknown,
    /// A local variable or what a parameter points to, by its number in the function.
    Local {
        variable: u32,
        is_whole: bool,
    },
    /// A private variable.
    Global(Node),
    /// A whole input variable, whose members may differ in their uniformity.
    Input(Id),
    Uniform,
    Divergent,
}

impl Analysis<'_> {
    /// What an id points to, if it is a pointer.
    #[inline]
    pub fn memory(&mut self, id: Id) -> Memory {
        match self.pointers[id] {
            Memory::Unknown => self.find_memory(id),
            known => known,
        }
    }

    fn find_memory(&mut self, id: Id) -> Memory {
        let Some(definition) = self.module.def(id) else { return Memory::Unknown };
        let ty = definition.result_type().map(|ty| Type::named(self.module, ty));
        let Some(class) = ty.and_then(Type::storage_class) else { return Memory::Unknown };

        let memory = match (definition.op(), class) {
            (Op::Variable, StorageClass::Private) => Memory::Global(self.graph.node(Role::Global)),
            (Op::Variable, StorageClass::Input) => Memory::Input(id),
            _ if Origins::is_shared(class) => Memory::Uniform,
            _ => Memory::Divergent,
        };
        self.pointers[id] = memory;
        memory
    }

    /// Notes what the pointers of a function lead to, and finds where its variables are used.
    pub fn find_variables(&mut self, function: &Function, shape: &Shape) -> Accesses {
        let module = self.module;
        let mut accesses = Accesses::new();
        for parameter in function.parameters(module) {
            if self.memory(parameter.id(2)) == Memory::Divergent {
                self.pointers[parameter.id(2)] = accesses.declare(Scope::Returned);
            }
        }

        for (stretch, range) in (0..).zip(&shape.stretches) {
            for instruction in range.clone().map(|index| module.instruction(index)) {
                let mut note =
                    |memory: Memory, access| accesses.note(memory, access, stretch, shape);
                match instruction.op() {
                    Op::Load => note(self.pointers[instruction.id(3)], Access::Read),
                    Op::Store => note(self.pointers[instruction.id(1)], Access::Store),
                    Op::ReturnValue => accesses.writes.push((RETURN_VALUE, stretch)),
                    Op::Variable => {
                        self.pointers[instruction.id(2)] = accesses.declare(Scope::Unused)
                    }
                    op if derives_pointer(op) => self.derive_pointer(instruction),
                    _ if self.may_write(instruction) => {
                        let _ = module.for_each_id(instruction, |_, id| {
                            note(self.pointers[id], Access::Update)
                        });
                    }
                    _ => {}
                }
            }
        }
        accesses
    }

    fn derive_pointer(&mut self, instruction: Instruction<'_>) {
        let first_index = instruction.words().get(4).copied().map(Id);
        self.pointers[instruction.id(2)] = match self.memory(instruction.id(3)) {
            Memory::Local { variable, is_whole } => {
                Memory::Local { variable, is_whole: is_whole && first_index.is_none() }
            }
            Memory::Input(variable) if first_index.is_some() => {
                let is_uniform = self.origins.is_uniform_input(variable, first_index);
                if is_uniform { Memory::Uniform } else { Memory::Divergent }
            }
            other => other,
        };
    }

    /// Whether an instruction may write through the pointers among its operands.
    pub fn may_write(&self, instruction: Instruction<'_>) -> bool {
        use spirant_spirv::OpTraits as T;
        match instruction.op() {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                !self.module.ext_set(instruction.id(3)).is_some_and(|set| set.is_non_semantic)
            }
            Op::Label | Op::Phi | Op::Line | Op::SelectionMerge | Op::LoopMerge => false,
            op => !op.has(T::PURE | T::READS_MEMORY | T::CONVERGENT | T::TERMINATOR),
        }
    }
}

/// Whether the result, if it is a pointer, leads into the same memory as the first operand.
pub fn derives_pointer(op: Op) -> bool {
    matches!(
        op,
        Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain
            | Op::CopyObject
    )
}
