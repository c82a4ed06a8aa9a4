//! The dominator tree from node 0, by the Semi-NCA algorithm. Its nodes are numbered so that each
//! subtree is a range, which makes a question of dominance two comparisons.

use super::graph::{Graph, Step, Visit};

#[derive(Clone, Copy, Default)]
struct Node {
    parent: u32,
    start: u32,
    /// The nodes in its subtree. It is 0 for one that cannot be reached.
    size: u32,
}

pub struct Dominators {
    nodes: Vec<Node>,
}

impl Dominators {
    pub fn new(successors: &Graph, predecessors: &Graph) -> Dominators {
        // Until the tree is known, a node goes by its number in depth-first order.
        let mut numbers = vec![u32::MAX; successors.len()];
        let mut order = Vec::with_capacity(numbers.len());
        let mut parents = Vec::with_capacity(numbers.len());
        successors.walk(0, &mut vec![Visit::New; numbers.len()], |step| {
            if let Step::Enter(node, from) = step {
                numbers[node as usize] = order.len() as u32;
                order.push(node);
                parents.push(numbers[from as usize]);
            }
        });

        let count = order.len();
        let mut forest = Forest {
            ancestors: parents.clone(),
            least: (0..count as u32).collect(),
            path: Vec::new(),
        };
        let mut semidominators = vec![0; count];
        for number in (1..count).rev() {
            let sources =
                predecessors.edges(order[number]).iter().map(|&node| numbers[node as usize]);
            let least = sources
                .filter(|&source| source != u32::MAX)
                .map(|source| forest.least(source, number as u32))
                .min();
            semidominators[number] = least.unwrap_or(0);
            forest.least[number] = semidominators[number];
        }

        climb(&mut parents, &semidominators);

        let mut sizes = vec![1; count];
        for number in (1..count).rev() {
            sizes[parents[number] as usize] += sizes[number];
        }

        let mut nodes = vec![Node::default(); numbers.len()];
        nodes[0].size = sizes[0];
        let mut next_start = vec![1; count];
        for number in 1..count {
            let parent = parents[number] as usize;
            let size = sizes[number];
            let start = next_start[parent];
            nodes[order[number] as usize] = Node { parent: order[parent], start, size };
            next_start[parent] = start + size;
            next_start[number] = start + 1;
        }
        Dominators { nodes }
    }

    #[inline]
    pub fn reaches(&self, node: u32) -> bool {
        self.nodes[node as usize].size != 0
    }

    /// The immediate dominator, or 0.
    pub fn parent(&self, node: u32) -> u32 {
        self.nodes[node as usize].parent
    }

    #[inline]
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        self.nodes.get(above as usize).is_some_and(|above| {
            self.nodes[below as usize].start.wrapping_sub(above.start) < above.size
        })
    }
}

/// Moves each parent up to the first ancestor that is not below the semidominator. Each node also
/// has a longer jump, with lengths as in a skew-binary number, so that a climb is logarithmic.
fn climb(parents: &mut [u32], semidominators: &[u32]) {
    let mut jumps = vec![0u32; parents.len()];
    let mut depths = vec![0u32; parents.len()];
    for number in 1..parents.len() {
        let mut above = parents[number] as usize;
        let goal = semidominators[number];
        while above as u32 > goal {
            above = if jumps[above] > goal { jumps[above] } else { parents[above] } as usize;
        }
        let near = jumps[above] as usize;
        let far = jumps[near];
        let is_even = depths[above] - depths[near] == depths[near] - depths[far as usize];
        parents[number] = above as u32;
        jumps[number] = if is_even { far } else { above as u32 };
        depths[number] = depths[above] + 1;
    }
}

/// The part of the depth-first tree that has been processed, with its paths compressed.
struct Forest {
    ancestors: Vec<u32>,
    least: Vec<u32>,
    path: Vec<usize>,
}

impl Forest {
    /// The least semidominator on the path to a node from those numbered up to `current`.
    fn least(&mut self, node: u32, current: u32) -> u32 {
        let mut top = node as usize;
        while self.ancestors[top] > current {
            self.path.push(top);
            top = self.ancestors[top] as usize;
        }
        while let Some(below) = self.path.pop() {
            self.least[below] = self.least[below].min(self.least[top]);
            self.ancestors[below] = self.ancestors[top];
            top = below;
        }
        self.least[node as usize]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NODES: u32 = 24;

    fn graph(edges: &[Vec<u32>], without: u32) -> Graph {
        let mut graph = Graph::with_capacity(edges.len());
        for targets in edges {
            graph.add_node(targets.iter().copied().filter(|&to| to != without));
        }
        graph
    }

    fn reached(graph: &Graph) -> Vec<Visit> {
        let mut visits = vec![Visit::New; graph.len()];
        graph.walk(0, &mut visits, |_| {});
        visits
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_node_dominates_those_that_its_removal_cuts_off(
            edges in prop::collection::vec(prop::collection::vec(1..NODES, 1..3), NODES as usize),
        ) {
            let whole = graph(&edges, 0);
            let (dominators, before) = (Dominators::new(&whole, &whole.reversed()), reached(&whole));
            for above in 1..NODES {
                for (below, (before, after)) in (0..).zip(before.iter().zip(reached(&graph(&edges, above)))) {
                    prop_assert_eq!(dominators.dominates(above, below), *before != after);
                }
            }
        }
    }
}
