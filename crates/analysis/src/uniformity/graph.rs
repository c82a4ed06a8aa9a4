//! The graph of what depends on what, and the spread of divergence through it.

use std::collections::VecDeque;

use spirant_spirv::Module;

use super::{Cause, TooComplex};
use crate::flow::Graph;

/// The steps that any module may take, and those that each of its words adds.
const FREE_STEPS: usize = 1 << 22;
const STEPS_PER_WORD: usize = 16;

/// Something that may be divergent. The first nodes are the module's instructions, in order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Node(pub u32);

impl Node {
    pub fn of_index(instruction: usize) -> Node {
        Node(instruction as u32)
    }
}

/// What a node means for a path through it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Plain,
    /// The choice of a path, made by this instruction.
    Branch(u32),
    /// What the call at this instruction hands to an input.
    Argument(u32),
    /// A parameter, or the control flow in which a function starts. Only arguments lead here.
    Input,
    /// What a function hands back. It leads only to its calls.
    Output,
    /// The contents of a private variable.
    Global,
}

pub struct Dependences {
    roles: Vec<Role>,
    /// The edges within functions. Those of the latest function are at the end.
    pub local: Vec<(u32, u32)>,
    /// The edges into inputs and globals, and those out of outputs.
    crossing: Vec<(u32, u32)>,
    /// The nodes that are divergent by themselves, each with the instruction to blame.
    origins: Vec<(Node, u32)>,
    steps_left: usize,
}

impl Dependences {
    pub fn new(module: &Module<'_>) -> Dependences {
        let count = module.instruction_count();
        let mut roles = Vec::with_capacity(count * 2);
        roles.resize(count, Role::Plain);
        Dependences {
            roles,
            local: Vec::with_capacity(count * 2),
            crossing: Vec::new(),
            origins: Vec::new(),
            steps_left: FREE_STEPS + module.words().len() * STEPS_PER_WORD,
        }
    }

    pub fn len(&self) -> usize {
        self.roles.len()
    }

    pub fn node(&mut self, role: Role) -> Node {
        self.roles.push(role);
        Node(self.roles.len() as u32 - 1)
    }

    #[inline]
    pub fn edge(&mut self, from: Node, to: Node) {
        self.local.push((from.0, to.0));
    }

    pub fn crossing_edge(&mut self, from: Node, to: Node) {
        self.crossing.push((from.0, to.0));
    }

    pub fn make_divergent(&mut self, node: Node, instruction: usize) {
        self.origins.push((node, instruction as u32));
    }

    /// Counts work that can grow faster than the module.
    pub fn spend(&mut self, steps: usize) -> Result<(), TooComplex> {
        self.steps_left = self.steps_left.checked_sub(steps).ok_or(TooComplex)?;
        Ok(())
    }

    pub fn can_spend(&self, steps: usize) -> bool {
        steps <= self.steps_left
    }

    /// Finds all that the origins lead to.
    ///
    /// What comes into a function through an input must not leave it through an output, since it
    /// would reach the other calls. The edges from a call's arguments to its results stand for
    /// those paths.
    pub fn spread(mut self) -> Spread {
        self.local.append(&mut self.crossing);
        let graph = Graph::from_edges(self.roles.len(), &self.local);
        let mut spread = Spread { trail_of: vec![0; self.roles.len()], trails: Vec::new() };

        let mut pending = VecDeque::new();
        for (node, origin) in self.origins {
            spread.trails.push(Trail { origin, branch: None, call: None });
            spread.trail_of[node.0 as usize] = spread.trails.len() as u32;
            pending.push_back(node.0);
        }

        while let Some(from) = pending.pop_front() {
            let mut number = spread.trail_of[from as usize];
            let mut trail = spread.trails[number as usize - 1];
            let before = trail;
            match self.roles[from as usize] {
                Role::Output if trail.call.is_some() => continue,
                Role::Branch(branch) => trail.branch = Some(branch),
                Role::Argument(call) => trail.call = Some(call),
                Role::Global => trail.call = None,
                Role::Plain | Role::Input | Role::Output => {}
            }
            if trail != before {
                spread.trails.push(trail);
                number = spread.trails.len() as u32;
            }

            // A node is visited again if it turns out to be divergent for all callers.
            for &to in graph.edges(from) {
                let is_news = |old: Trail| old.call.is_some() && trail.call.is_none();
                if spread.trail(Node(to)).is_none_or(is_news) {
                    spread.trail_of[to as usize] = number;
                    pending.push_back(to);
                }
            }
        }
        spread
    }
}

/// A [`Cause`], in less room.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Trail {
    origin: u32,
    branch: Option<u32>,
    call: Option<u32>,
}

/// The divergent nodes.
pub struct Spread {
    /// One more than the index of each node's trail, or 0 for a uniform node.
    trail_of: Vec<u32>,
    trails: Vec<Trail>,
}

impl Spread {
    fn trail(&self, node: Node) -> Option<Trail> {
        let index = self.trail_of[node.0 as usize].checked_sub(1)?;
        Some(self.trails[index as usize])
    }

    pub fn cause(&self, node: Node) -> Option<Cause> {
        let Trail { origin, branch, call } = self.trail(node)?;
        let widen = |index: u32| index as usize;
        Some(Cause { origin: widen(origin), branch: branch.map(widen), call: call.map(widen) })
    }
}
