//! What pointers lead to, and the contents of local variables at each place in a function.

use spirant_spirv::{Id, Instruction, Op, OperandContext, StorageClass};

use super::TooComplex;
use super::code::Analysis;
use super::graph::{Dependences, Node, Role};
use super::origins::Origins;
use super::shape::{NONE, Shape};
use crate::{Function, Type};

/// The variable that stands for what a function returns.
pub const RETURN_VALUE: u32 = 0;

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
    pub fn memory(&mut self, id: Id) -> Memory {
        if self.pointers[id] != Memory::Unknown {
            return self.pointers[id];
        }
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

    /// Notes what the pointers of a function lead to. Gives the number of its variables, and each
    /// with each stretch that may write it.
    pub fn find_variables(
        &mut self,
        function: &Function,
        shape: &Shape,
    ) -> (usize, Vec<(u32, u32)>) {
        let module = self.module;
        let mut count = RETURN_VALUE + 1;
        let mut declare = |analysis: &mut Self, pointer: Id| {
            let memory = Memory::Local { variable: count, is_whole: true };
            analysis.pointers[pointer] = memory;
            count += 1;
        };
        for parameter in function.parameters(module) {
            if self.memory(parameter.id(2)) == Memory::Divergent {
                declare(self, parameter.id(2));
            }
        }

        let mut writes = Vec::new();
        for (stretch, range) in (0..).zip(&shape.stretches) {
            for instruction in range.clone().map(|index| module.instruction(index)) {
                let mut write = |analysis: &Self, pointer: Id| {
                    if let Memory::Local { variable, .. } = analysis.pointers[pointer] {
                        writes.push((variable, stretch));
                    }
                };
                match instruction.op() {
                    Op::Variable => declare(self, instruction.id(2)),
                    Op::Store => write(self, instruction.id(1)),
                    Op::ReturnValue => writes.push((RETURN_VALUE, stretch)),
                    op if derives_pointer(op) => self.derive_pointer(instruction),
                    _ if self.may_write(instruction) => {
                        let _ = module.for_each_id(instruction, |_, id| write(self, id));
                    }
                    _ => {}
                }
            }
        }
        (count as usize, writes)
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

/// The node of a variable's contents, and the stretch in which they came about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Contents {
    pub node: Node,
    pub stretch: u32,
}

/// The contents of each variable during a walk down the dominator tree, as in the making of SSA.
pub struct Variables {
    /// `None` before the first assignment.
    current: Vec<Option<Contents>>,
    /// What each assignment replaced.
    undo: Vec<(u32, Option<Contents>)>,
    /// The stretches from the entry down to the current one, each with the length of `undo` before.
    path: Vec<(u32, usize)>,
    /// For each stretch, the variables whose assignments meet there, with the node of the result.
    pub joins: Vec<Vec<(u32, Node)>>,
}

impl Variables {
    pub fn new(
        count: usize,
        mut writes: Vec<(u32, u32)>,
        shape: &Shape,
        graph: &mut Dependences,
    ) -> Result<Variables, TooComplex> {
        let frontiers =
            shape.dominators.frontiers_within(&shape.predecessors, |steps| graph.spend(steps))?;
        writes.retain(|&(_, stretch)| !frontiers.edges(stretch).is_empty());
        writes.sort_unstable();
        writes.dedup();

        let mut joins = vec![Vec::new(); shape.stretches.len()];
        let mut last_joined = vec![NONE; shape.stretches.len()];
        let mut pending = Vec::new();
        for of_one in writes.chunk_by(|a, b| a.0 == b.0) {
            let (variable, _) = of_one[0];
            pending.extend(of_one.iter().map(|&(_, stretch)| stretch));
            while let Some(stretch) = pending.pop() {
                graph.spend(frontiers.edges(stretch).len())?;
                for &join in frontiers.edges(stretch) {
                    // Nothing is read at the end of all paths.
                    if join != shape.end()
                        && std::mem::replace(&mut last_joined[join as usize], variable) != variable
                    {
                        joins[join as usize].push((variable, graph.node(Role::Plain)));
                        pending.push(join);
                    }
                }
            }
        }
        Ok(Variables { current: vec![None; count], undo: Vec::new(), path: Vec::new(), joins })
    }

    /// Goes to the start of a stretch. Its dominator must have been entered before.
    pub fn enter(&mut self, stretch: u32, dominator: u32) {
        while let Some((_, length)) = self.path.pop_if(|(open, _)| *open != dominator) {
            for (variable, earlier) in self.undo.drain(length..).rev() {
                self.current[variable as usize] = earlier;
            }
        }
        self.path.push((stretch, self.undo.len()));

        for index in 0..self.joins[stretch as usize].len() {
            let (variable, node) = self.joins[stretch as usize][index];
            self.assign(variable, Contents { node, stretch });
        }
    }

    pub fn contents(&self, variable: u32) -> Option<Contents> {
        self.current.get(variable as usize).copied().flatten()
    }

    pub fn assign(&mut self, variable: u32, contents: Contents) {
        if let Some(current) = self.current.get_mut(variable as usize) {
            self.undo.push((variable, current.replace(contents)));
        }
    }
}
