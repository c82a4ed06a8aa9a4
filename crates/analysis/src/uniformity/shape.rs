//! The flow graph of a function as the analysis sees it, with its loops.
//!
//! Its nodes are *stretches*: blocks, cut after each call that may discard. Two more stand for the
//! place where all returns meet, and for the end of all paths.

use std::ops::Range;

use spirant_spirv::{Id, Instruction, Module, Op};

use super::TooComplex;
use super::graph::Dependences;
use crate::flow::{Dominators, Graph, Step, Visit};
use crate::{Function, ending, for_each_target};

/// A number that is no stretch.
pub const NONE: u32 = u32::MAX;

pub struct Shape {
    /// The instructions of each stretch. The last two have none.
    pub stretches: Vec<Range<usize>>,
    pub successors: Graph,
    pub predecessors: Graph,
    pub dominators: Dominators,
    /// The header of the innermost loop around each stretch, which for a header is itself.
    pub loop_of: Vec<u32>,
    /// For each header, that of the loop around its own.
    pub outer_loop: Vec<u32>,
    pub has_loops: bool,
}

impl Shape {
    /// The function must have a block.
    pub fn new(
        module: &Module<'_>,
        function: &Function,
        may_discard: impl Fn(Id) -> bool,
        graph: &mut Dependences,
    ) -> Result<Shape, TooComplex> {
        let mut stretches = Vec::with_capacity(function.blocks.len() + 2);
        for block in &function.blocks {
            let mut start = block.instructions.start;
            for call in block.instructions.clone().map(|index| module.instruction(index)) {
                if call.op() == Op::FunctionCall && may_discard(call.id(3)) {
                    stretches.push(start..call.index() + 1);
                    start = call.index() + 1;
                }
            }
            stretches.push(start..block.instructions.end);
        }

        let successors = successors(module, &stretches);
        let end = function.instructions.end;
        stretches.extend([end..end, end..end]);
        let predecessors = successors.reversed();
        let dominators = Dominators::new(&successors, &predecessors);
        let none = vec![NONE; stretches.len()];
        let mut shape = Shape {
            stretches,
            successors,
            predecessors,
            dominators,
            loop_of: none.clone(),
            outer_loop: none,
            has_loops: false,
        };
        // Each cycle has an edge that leads back.
        let leads_back = |from: u32| shape.successors.edges(from).iter().any(|&to| to <= from);
        if (0..shape.returned()).any(leads_back) {
            shape.has_loops = true;
            shape.find_loops(graph)?;
        }
        Ok(shape)
    }

    /// The stretch where all returns meet.
    pub fn returned(&self) -> u32 {
        self.end() - 1
    }

    /// The stretch where all paths end.
    pub fn end(&self) -> u32 {
        self.stretches.len() as u32 - 1
    }

    /// The stretch that holds an instruction of the function's blocks.
    pub fn stretch_at(&self, instruction: usize) -> Option<u32> {
        stretch_at(&self.stretches, instruction)
    }

    /// The last instruction of a stretch, if it chooses between paths.
    pub fn choice<'m>(&self, module: &'m Module<'_>, stretch: u32) -> Option<Instruction<'m>> {
        let [first, others @ ..] = self.successors.edges(stretch) else { return None };
        if others.iter().all(|other| other == first) {
            return None;
        }
        let range = self.stretches[stretch as usize].clone();
        let last = module.instruction(range.end - 1);
        Some(ending(module, range).map_or(last, |(branch, _)| branch))
    }

    /// The predecessors from which a stretch is entered, which leaves out back edges.
    pub fn entries(&self, stretch: u32) -> impl Iterator<Item = u32> + Clone {
        let Shape { predecessors, dominators, .. } = self;
        let enters =
            move |&from: &u32| dominators.reaches(from) && !dominators.dominates(stretch, from);
        predecessors.edges(stretch).iter().copied().filter(enters)
    }

    /// Calls `visit` with the header of each loop that is around `inside` but not around `outside`.
    /// Gives the number of steps that it took.
    pub fn for_each_loop_left(
        &self,
        inside: u32,
        outside: u32,
        mut visit: impl FnMut(u32),
    ) -> usize {
        let mut steps = 0;
        let mut left = self.loop_of[inside as usize];
        let mut other = self.loop_of[outside as usize];
        while left != other && left != NONE {
            steps += 1;
            // A header dominates those of the loops within its own.
            if other != NONE && self.dominators.dominates(left, other) {
                other = self.outer_loop[other as usize];
            } else {
                visit(left);
                left = self.outer_loop[left as usize];
            }
        }
        steps
    }

    /// A loop is all that leads to a back edge without passing its header. Inner loops come first.
    fn find_loops(&mut self, graph: &mut Dependences) -> Result<(), TooComplex> {
        let Shape { predecessors, dominators, loop_of, outer_loop, .. } = self;
        let mut pending = Vec::new();
        for header in dominators.preorder().into_iter().rev() {
            let is_inside =
                |&from: &u32| dominators.reaches(from) && dominators.dominates(header, from);
            pending.extend(predecessors.edges(header).iter().copied().filter(is_inside));
            if !pending.is_empty() {
                loop_of[header as usize] = header;
            }

            while let Some(mut stretch) = pending.pop() {
                if loop_of[stretch as usize] == NONE {
                    loop_of[stretch as usize] = header;
                } else {
                    stretch = loop_of[stretch as usize];
                    while outer_loop[stretch as usize] != NONE {
                        graph.spend(1)?;
                        stretch = outer_loop[stretch as usize];
                    }
                    if stretch == header {
                        continue;
                    }
                    outer_loop[stretch as usize] = header;
                }
                pending.extend(predecessors.edges(stretch).iter().copied().filter(is_inside));
            }
        }
        Ok(())
    }

    /// Each stretch with each whose choice decides whether it runs: its dominance
    /// frontier in the reversed graph.
    pub fn deciders(&self, graph: &mut Dependences) -> Result<Vec<(u32, u32)>, TooComplex> {
        if (0..self.end()).all(|stretch| self.successors.edges(stretch).len() == 1) {
            return Ok(Vec::new());
        }

        // The stretches are numbered backwards here, so that the end is node 0.
        let end = self.end();
        let mut edges = Vec::with_capacity(self.stretches.len() * 2);
        for from in (0..=end).filter(|&from| self.dominators.reaches(from)) {
            edges.extend(self.successors.edges(from).iter().map(|to| (end - to, end - from)));
        }

        // An endless loop gets a way out from its last stretch.
        let mut backwards = Graph::from_edges(self.stretches.len(), &edges);
        let mut visits = vec![Visit::New; self.stretches.len()];
        let known_edges = edges.len();
        for node in 0..=end {
            let is_root = node == 0 || self.dominators.reaches(end - node);
            if is_root && visits[node as usize] == Visit::New {
                backwards.walk(node, &mut visits, |_: Step| {});
                edges.extend((node != 0).then_some((0, node)));
            }
        }
        if edges.len() > known_edges {
            backwards = Graph::from_edges(self.stretches.len(), &edges);
        }

        let forwards = backwards.reversed();
        let frontiers = Dominators::new(&backwards, &forwards)
            .frontiers_within(&forwards, |steps| graph.spend(steps))?;
        edges.clear();
        for node in 0..=end {
            edges.extend(frontiers.edges(node).iter().map(|decider| (end - node, end - decider)));
        }
        Ok(edges)
    }
}

fn stretch_at(stretches: &[Range<usize>], instruction: usize) -> Option<u32> {
    let index = stretches.partition_point(|stretch| stretch.end <= instruction);
    stretches.get(index)?.contains(&instruction).then_some(index as u32)
}

fn successors(module: &Module<'_>, stretches: &[Range<usize>]) -> Graph {
    let returned = stretches.len() as u32;
    let end = returned + 1;
    let mut graph = Graph::with_capacity(stretches.len() + 2);
    let mut targets = Vec::new();

    for (number, stretch) in (0..).zip(stretches) {
        let is_cut = stretches.get(number as usize + 1).is_some_and(|next| {
            next.is_empty() || module.instruction(next.start).op() != Op::Label
        });
        match ending(module, stretch.clone()).map(|(branch, _)| (branch.op(), branch)) {
            _ if is_cut => targets.extend([number + 1, end]),
            // What cannot be reached is no way out of its own.
            Some((Op::Return | Op::ReturnValue | Op::Unreachable, _)) => targets.push(returned),
            Some((_, branch)) => for_each_target(module, branch, |label| {
                targets.extend(module.def_index(label).and_then(|at| stretch_at(stretches, at)));
            }),
            None => {}
        }
        if targets.is_empty() {
            targets.push(end);
        }
        graph.add_node(targets.drain(..));
    }
    graph.add_node([end].into_iter());
    graph.add_node([].into_iter());
    graph
}
