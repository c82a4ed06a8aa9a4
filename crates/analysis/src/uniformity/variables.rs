//! The contents of local variables at each place in a function.

use super::TooComplex;
use super::graph::{Dependences, Node, Role};
use super::memory::Memory;
use super::shape::{NONE, Shape};

/// The variable that stands for what a function returns.
pub const RETURN_VALUE: u32 = 0;

/// Where the contents of a variable may be needed. Joins elsewhere would be of no use, and a
/// function with many variables and many ways out would have their product.
#[derive(Clone, Copy)]
pub enum Scope {
    Unused,
    /// This stretch first stores the whole variable, and dominates all other accesses.
    Below(u32),
    Function,
    /// The caller gets it too.
    Returned,
}

impl Scope {
    fn includes(self, join: u32, shape: &Shape) -> bool {
        match self {
            Scope::Unused => false,
            Scope::Below(top) => join != top && shape.dominators.dominates(top, join),
            Scope::Function => join < shape.returned(),
            Scope::Returned => join < shape.end(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Store,
    /// It may both read and write.
    Update,
}

/// What a function does with its variables.
pub struct Accesses {
    scopes: Vec<Scope>,
    /// Each variable with each stretch that may write it.
    pub writes: Vec<(u32, u32)>,
}

impl Accesses {
    pub fn new() -> Accesses {
        Accesses { scopes: vec![Scope::Returned], writes: Vec::new() }
    }

    pub fn declare(&mut self, scope: Scope) -> Memory {
        self.scopes.push(scope);
        Memory::Local { variable: self.scopes.len() as u32 - 1, is_whole: true }
    }

    #[inline]
    pub fn note(&mut self, memory: Memory, access: Access, stretch: u32, shape: &Shape) {
        let Memory::Local { variable, is_whole } = memory else { return };
        // A damaged module may use the variable of another function.
        let Some(scope) = self.scopes.get_mut(variable as usize) else { return };
        *scope = match *scope {
            Scope::Unused if is_whole && access == Access::Store => Scope::Below(stretch),
            Scope::Below(top) if shape.dominators.dominates(top, stretch) => Scope::Below(top),
            Scope::Returned => Scope::Returned,
            _ => Scope::Function,
        };
        if access != Access::Read {
            self.writes.push((variable, stretch));
        }
    }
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
        Accesses { scopes, mut writes }: Accesses,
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
            let scope = scopes[variable as usize];
            pending.extend(of_one.iter().map(|&(_, stretch)| stretch));
            while let Some(stretch) = pending.pop() {
                graph.spend(frontiers.edges(stretch).len())?;
                for &join in frontiers.edges(stretch) {
                    if scope.includes(join, shape)
                        && std::mem::replace(&mut last_joined[join as usize], variable) != variable
                    {
                        joins[join as usize].push((variable, graph.node(Role::Plain)));
                        pending.push(join);
                    }
                }
            }
        }
        Ok(Variables {
            current: vec![None; scopes.len()],
            undo: Vec::new(),
            path: Vec::new(),
            joins,
        })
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
