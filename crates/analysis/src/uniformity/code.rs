//! Adds the instructions of a function to the graph.

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, IdMap, Instruction, Module, Op};

use super::TooComplex;
use super::calls::Summary;
use super::control::{Nodes, add_control};
use super::graph::{Dependences, Node, Role};
use super::memory::{Memory, derives_pointer};
use super::origins::{Origins, Outcome};
use super::shape::{NONE, Shape};
use super::variables::{Contents, RETURN_VALUE, Variables};
use crate::Function;

/// What is known of the module so far.
pub struct Analysis<'m> {
    pub module: &'m Module<'m>,
    pub origins: Origins<'m>,
    pub graph: Dependences,
    /// Of each function that has been added.
    pub summaries: FxHashMap<Id, Summary>,
    pub pointers: IdMap<Memory>,
    /// See [`Uniformity`](super::Uniformity).
    pub stretches: Vec<(usize, Option<Node>)>,
}

/// A walk over the code of one function.
pub struct Walk<'a, 'm> {
    pub analysis: &'a mut Analysis<'m>,
    pub function: &'a Function,
    pub shape: &'a Shape,
    pub nodes: Vec<Nodes>,
    pub variables: Variables,
    /// Where the walk is.
    pub stretch: u32,
    /// The work on loops that has not been counted yet.
    steps: usize,
}

impl Analysis<'_> {
    /// The functions that it calls must have been added before, unless they call it in turn.
    pub fn add_function(&mut self, function: &Function) -> Result<(), TooComplex> {
        if function.blocks.is_empty() {
            return Ok(());
        }
        let first_node = self.graph.len();
        let first_edge = self.graph.local.len();
        let may_discard =
            |callee| self.summaries.get(&callee).is_some_and(|summary| summary.discards.is_some());
        let shape = Shape::new(self.module, function, may_discard, &mut self.graph)?;

        let start = self.graph.node(Role::Input);
        let nodes = add_control(self.module, &shape, start, &mut self.graph)?;
        let accesses = self.find_variables(function, &shape);
        let variables = Variables::new(accesses, &shape, &mut self.graph)?;
        for (stretch, range) in (0..shape.returned()).zip(&shape.stretches) {
            let control =
                shape.dominators.reaches(stretch).then(|| nodes[stretch as usize].control);
            self.stretches.push((range.start, control));
        }

        let mut walk = Walk {
            analysis: self,
            function,
            shape: &shape,
            nodes,
            variables,
            stretch: 0,
            steps: 0,
        };
        let mut summary = walk.add_inputs(start);
        for stretch in shape.dominators.preorder() {
            walk.add_stretch(stretch)?;
            walk.add_outputs(&mut summary);
        }
        summary.find_dependences(&self.graph, function, first_node, first_edge);
        self.summaries.insert(function.id, summary);
        Ok(())
    }
}

impl Walk<'_, '_> {
    fn add_stretch(&mut self, stretch: u32) -> Result<(), TooComplex> {
        let shape = self.shape;
        self.stretch = stretch;
        self.variables.enter(stretch, shape.dominators.parent(stretch));
        if let Some(join) = self.nodes[stretch as usize].join {
            for &(_, node) in &self.variables.joins[stretch as usize] {
                self.analysis.graph.edge(join, node);
            }
        }

        let module = self.analysis.module;
        for index in shape.stretches[stretch as usize].clone() {
            self.add_instruction(module.instruction(index));
            self.count_steps()?;
        }

        // A variable's contents are used where they meet others.
        for &successor in shape.successors.edges(stretch) {
            self.stretch = successor;
            for index in 0..self.variables.joins[successor as usize].len() {
                let (variable, node) = self.variables.joins[successor as usize][index];
                self.use_variable(variable, node);
                self.steps += 1;
                self.count_steps()?;
            }
        }
        self.stretch = stretch;
        Ok(())
    }

    fn count_steps(&mut self) -> Result<(), TooComplex> {
        self.analysis.graph.spend(std::mem::take(&mut self.steps))
    }

    fn add_instruction(&mut self, instruction: Instruction<'_>) {
        let node = Node::of_index(instruction.index());
        let own = self.nodes[self.stretch as usize];
        match instruction.op() {
            Op::Label | Op::Line | Op::Branch | Op::SelectionMerge | Op::LoopMerge => {}
            // An initializer is a constant.
            Op::Variable => {}
            Op::BranchConditional | Op::Switch => {
                if let Some(choice) = own.choice {
                    self.use_value(instruction.id(1), choice);
                }
            }
            Op::Load => {
                // The address of a whole variable is the same for all.
                if !matches!(
                    self.analysis.pointers[instruction.id(3)],
                    Memory::Local { is_whole: true, .. }
                ) {
                    self.use_value(instruction.id(3), node);
                }
                self.read(instruction.id(3), node, instruction);
            }
            Op::Store => {
                self.use_value(instruction.id(2), node);
                self.write(instruction.id(1), node, true);
            }
            Op::ReturnValue => {
                self.use_value(instruction.id(1), node);
                self.variables.assign(RETURN_VALUE, Contents { node, stretch: self.stretch });
            }
            Op::Phi => {
                let values = instruction.arguments().iter().step_by(2);
                let has_choice = values.clone().any(|&value| value != instruction.word(3));
                if let Some(join) = own.join.filter(|_| has_choice) {
                    self.analysis.graph.edge(join, node);
                }
                for &value in values {
                    self.use_value(Id(value), node);
                }
            }
            Op::FunctionCall if self.analysis.summaries.contains_key(&instruction.id(3)) => {
                self.add_call(instruction);
            }
            _ => self.add_operation(instruction),
        }
    }

    /// Any other instruction reads what its pointers lead to, and may write there.
    fn add_operation(&mut self, instruction: Instruction<'_>) {
        let module = self.analysis.module;
        let node = Node::of_index(instruction.index());
        let op = instruction.op();
        let outcome = if op == Op::CopyMemory {
            Outcome::LikeOperands
        } else {
            self.analysis.origins.outcome(instruction)
        };
        match outcome {
            Outcome::Uniform => return,
            Outcome::Divergent => self.analysis.graph.make_divergent(node, instruction.index()),
            Outcome::LikeOperands => {}
        }

        let may_write = self.analysis.may_write(instruction);
        let may_read = may_write && !derives_pointer(op);
        // The ids before a fault in the encoding still count.
        let _ = module.for_each_id(instruction, |_, id| {
            self.use_value(id, node);
            if may_read {
                self.read(id, node, instruction);
            }
        });

        if op == Op::CopyMemory {
            self.write(instruction.id(1), node, false);
        } else if may_write {
            let _ = module.for_each_id(instruction, |_, id| self.write(id, node, false));
        }
    }

    /// Makes `user` depend on a value of this function. All that is outside functions is uniform.
    pub fn use_value(&mut self, value: Id, user: Node) {
        let Some(index) = self.analysis.module.def_index(value) else { return };
        if !self.function.instructions.contains(&index) {
            return;
        }
        let node = Node::of_index(index);
        if self.shape.stretches[self.stretch as usize].contains(&index) {
            return self.analysis.graph.edge(node, user);
        }
        // Without loops it does not matter where a value comes from.
        let stretch =
            if self.shape.has_loops { self.shape.stretch_at(index).unwrap_or(0) } else { 0 };
        self.use_contents(Contents { node, stretch }, user);
    }

    pub fn use_variable(&mut self, variable: u32, user: Node) {
        if let Some(contents) = self.variables.contents(variable) {
            self.use_contents(contents, user);
        }
    }

    /// After a loop, each invocation has the value of the round in which it left.
    fn use_contents(&mut self, Contents { node, stretch }: Contents, user: Node) {
        let graph = &mut self.analysis.graph;
        graph.edge(node, user);
        // One instruction may have thousands of operands, so the limit is kept in view here too.
        if self.shape.loop_of[stretch as usize] == NONE || !graph.can_spend(self.steps) {
            return;
        }
        self.steps += self.shape.for_each_loop_left(stretch, self.stretch, |header| {
            if let Some(exit) = self.nodes[header as usize].exit {
                graph.edge(exit, user);
            }
        });
    }

    /// Makes `user` depend on what an id points to, if it is a pointer.
    pub fn read(&mut self, pointer: Id, user: Node, reader: Instruction<'_>) {
        match self.analysis.memory(pointer) {
            Memory::Unknown | Memory::Uniform => {}
            Memory::Local { variable, .. } => self.use_variable(variable, user),
            Memory::Global(node) => self.analysis.graph.crossing_edge(node, user),
            Memory::Input(variable) if self.analysis.origins.is_uniform_input(variable, None) => {}
            Memory::Input(_) | Memory::Divergent => {
                self.analysis.graph.make_divergent(user, reader.index());
            }
        }
    }

    /// Puts `value` where an id points, if it is a pointer. `replaces` says that all which it
    /// points to is written.
    pub fn write(&mut self, pointer: Id, value: Node, replaces: bool) {
        match self.analysis.memory(pointer) {
            Memory::Local { variable, is_whole, .. } => {
                if !(replaces && is_whole) {
                    self.use_value(pointer, value);
                    self.use_variable(variable, value);
                }
                self.variables.assign(variable, Contents { node: value, stretch: self.stretch });
            }
            // No join is made for a private variable, so the store's control flow stands in.
            Memory::Global(node) => {
                self.use_value(pointer, value);
                let control = self.nodes[self.stretch as usize].control;
                self.analysis.graph.crossing_edge(value, node);
                self.analysis.graph.crossing_edge(control, node);
            }
            _ => {}
        }
    }
}
