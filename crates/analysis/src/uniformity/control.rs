//! The nodes that stand for the control flow of a function.

use spirant_spirv::Module;

use super::TooComplex;
use super::graph::{Dependences, Node, Role};
use super::shape::{NONE, Shape};

/// The nodes of one stretch.
#[derive(Clone, Copy, Default)]
pub struct Nodes {
    /// Whether only some invocations of the group run it.
    pub control: Node,
    /// Whether the choices that lead straight to it differ.
    decided: Option<Node>,
    /// Whether its own choice differs.
    pub choice: Option<Node>,
    /// Whether invocations come to it from different predecessors.
    pub join: Option<Node>,
    /// For the header of a loop, whether invocations leave it in different rounds.
    pub exit: Option<Node>,
}

/// Makes the nodes of each stretch, for a function that starts in the control flow `start`. The
/// caller adds what each choice depends on.
pub fn add_control(
    module: &Module<'_>,
    shape: &Shape,
    start: Node,
    graph: &mut Dependences,
) -> Result<Vec<Nodes>, TooComplex> {
    let mut nodes = vec![Nodes { control: start, ..Nodes::default() }; shape.stretches.len()];
    for (stretch, own) in (0..).zip(&mut nodes) {
        let choice = shape.choice(module, stretch);
        own.choice = choice.map(|choice| graph.node(Role::Branch(choice.index() as u32)));
    }

    let deciders = shape.deciders(graph)?;
    for &(stretch, _) in &deciders {
        let own = &mut nodes[stretch as usize];
        if own.decided.is_none() {
            let decided = graph.node(Role::Plain);
            own.decided = Some(decided);
            own.control = graph.node(Role::Plain);
            graph.edge(decided, own.control);
            graph.edge(start, own.control);
        }
    }
    for (stretch, decider) in deciders {
        let own = nodes[stretch as usize];
        let decider = nodes[decider as usize];
        graph.edge(decider.control, own.control);
        if let (Some(choice), Some(decided)) = (decider.choice, own.decided) {
            graph.edge(choice, decided);
        }
    }

    let mut paths = Paths { shape, nodes, graph, last_target: vec![None; shape.stretches.len()] };
    for stretch in (0..=shape.end()).filter(|&stretch| shape.dominators.reaches(stretch)) {
        paths.add_join(stretch)?;
        paths.add_exits(stretch)?;
    }
    Ok(paths.nodes)
}

struct Paths<'a> {
    shape: &'a Shape,
    nodes: Vec<Nodes>,
    graph: &'a mut Dependences,
    /// The node for which each stretch was last passed.
    last_target: Vec<Option<Node>>,
}

impl Paths<'_> {
    /// A back edge is left out. All invocations that are still in a loop take it together.
    fn add_join(&mut self, stretch: u32) -> Result<(), TooComplex> {
        let shape = self.shape;
        if shape.entries(stretch).nth(1).is_none() {
            return Ok(());
        }
        let join = self.graph.node(Role::Plain);
        self.nodes[stretch as usize].join = Some(join);
        for from in shape.entries(stretch) {
            self.add_way(shape.dominators.parent(stretch), from, join)?;
        }
        Ok(())
    }

    fn add_exits(&mut self, from: u32) -> Result<(), TooComplex> {
        if self.shape.loop_of[from as usize] == NONE {
            return Ok(());
        }
        let mut headers = Vec::new();
        for &to in self.shape.successors.edges(from) {
            let steps = self.shape.for_each_loop_left(from, to, |header| headers.push(header));
            self.graph.spend(steps)?;
        }
        for header in headers {
            let exit = &mut self.nodes[header as usize].exit;
            let exit = *exit.get_or_insert_with(|| self.graph.node(Role::Plain));
            self.add_way(header, from, exit)?;
        }
        Ok(())
    }

    /// Makes `target` depend on the choices that lead from `top` to `last`, which it dominates,
    /// and on the choice of `last` itself.
    fn add_way(&mut self, top: u32, last: u32, target: Node) -> Result<(), TooComplex> {
        if let Some(choice) = self.nodes[last as usize].choice {
            self.graph.edge(choice, target);
        }
        let mut stretch = last;
        while stretch != top && self.last_target[stretch as usize].replace(target) != Some(target) {
            self.graph.spend(1)?;
            if let Some(decided) = self.nodes[stretch as usize].decided {
                self.graph.edge(decided, target);
            }
            stretch = self.shape.dominators.parent(stretch);
        }
        Ok(())
    }
}
