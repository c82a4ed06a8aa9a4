//! The dominator tree from node 0 (SPIR-V 2.2.5), by the Semi-NCA algorithm.
//!
//! The tree is laid out in preorder, so that each subtree is a range of places. A question of
//! dominance is then one comparison.

use std::convert::Infallible;

use super::graph::{Graph, Step, Visit};

/// The rank of a node that the root does not lead to.
const UNREACHED: u32 = u32::MAX;

/// Where a node stands in the tree.
#[derive(Clone, Copy, Debug, Default)]
struct Node {
    parent: u32,
    /// Its place in preorder.
    start: u32,
    /// The nodes in its subtree. It is 0 for one that cannot be reached.
    size: u32,
}

/// Which nodes of a graph lie on every path from node 0 to another.
#[derive(Clone, Debug)]
pub struct Dominators {
    nodes: Vec<Node>,
}

impl Dominators {
    /// `predecessors` is `successors` [reversed](Graph::reversed). There must be a node 0.
    pub fn new(successors: &Graph, predecessors: &Graph) -> Dominators {
        let mut search = Search::new(successors);
        search.find_semidominators(predecessors);
        search.find_dominators();
        Dominators { nodes: lay_out(&search.ranked, successors.len()) }
    }

    /// Whether there is a path to a node.
    #[inline]
    pub fn reaches(&self, node: u32) -> bool {
        self.nodes[node as usize].size != 0
    }

    /// The immediate dominator. It is 0 for the root, and for a node that cannot be reached.
    #[inline]
    pub fn parent(&self, node: u32) -> u32 {
        self.nodes[node as usize].parent
    }

    /// Whether every path to `below`, which must be reachable, passes `above`. A number that is no
    /// node dominates nothing.
    #[inline]
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        self.nodes.get(above as usize).is_some_and(|above| {
            self.nodes[below as usize].start.wrapping_sub(above.start) < above.size
        })
    }

    /// The reachable nodes, each before its subtree, and children in order of their numbers.
    pub fn preorder(&self) -> Vec<u32> {
        let mut order = vec![0; self.nodes[0].size as usize];
        for (number, node) in (0..).zip(&self.nodes) {
            if node.size != 0 {
                order[node.start as usize] = number;
            }
        }
        order
    }

    /// The dominance frontiers: an edge from each node to each join where its dominance ends.
    pub fn frontiers(&self, predecessors: &Graph) -> Graph {
        let Ok(frontiers) = self.frontiers_within(predecessors, |_| Ok::<(), Infallible>(()));
        frontiers
    }

    /// Like [`frontiers`](Self::frontiers). They can have as many edges as the square of the nodes,
    /// so `spend` is told the number that each join adds, and can end the work with an error.
    pub fn frontiers_within<E>(
        &self,
        predecessors: &Graph,
        mut spend: impl FnMut(usize) -> Result<(), E>,
    ) -> Result<Graph, E> {
        // A join is in the frontier of the nodes from its predecessors up to its own dominator.
        let mut by_join = Graph::with_capacity(self.nodes.len());
        let mut last_join = vec![UNREACHED; self.nodes.len()];
        let mut members = Vec::new();
        for join in 0..self.nodes.len() as u32 {
            for &predecessor in predecessors.edges(join) {
                let mut node = predecessor;
                while node != self.parent(join)
                    && self.reaches(node)
                    && std::mem::replace(&mut last_join[node as usize], join) != join
                {
                    members.push(node);
                    node = self.parent(node);
                }
            }
            spend(members.len())?;
            by_join.add_node(members.drain(..));
        }
        Ok(by_join.reversed())
    }
}

/// What the search knows of a reachable node. All but `node` and `depth` are ranks.
#[derive(Clone, Copy, Default)]
struct Ranked {
    node: u32,
    /// Its parent in the depth-first tree, and in the end its immediate dominator.
    parent: u32,
    semidominator: u32,
    /// A shortcut up the depth-first tree, and the least semidominator on the way there.
    ancestor: u32,
    least: u32,
    /// A shortcut up the dominator tree, and the depth in that tree.
    jump: u32,
    depth: u32,
}

/// Until the tree is known, a node goes by its rank: its place in depth-first order.
struct Search {
    ranks: Vec<u32>,
    ranked: Vec<Ranked>,
    /// Room for the path that is being compressed.
    path: Vec<usize>,
}

impl Search {
    fn new(successors: &Graph) -> Search {
        let count = successors.len();
        let mut ranks = vec![UNREACHED; count];
        let mut ranked = Vec::with_capacity(count);
        successors.walk(0, &mut vec![Visit::New; count], |step| {
            if let Step::Enter(node, from) = step {
                let rank = ranked.len() as u32;
                ranks[node as usize] = rank;
                let parent = ranks[from as usize];
                let unknown = Ranked::default();
                ranked.push(Ranked { node, parent, ancestor: parent, least: rank, ..unknown });
            }
        });
        Search { ranks, ranked, path: Vec::new() }
    }

    /// The semidominator of a node is the first from which a path leads to it over later ones only.
    fn find_semidominators(&mut self, predecessors: &Graph) {
        for rank in (1..self.ranked.len()).rev() {
            let Ranked { node, parent, .. } = self.ranked[rank];
            let mut least = parent;
            for &source in predecessors.edges(node) {
                let source = self.ranks[source as usize];
                if source != parent && source != UNREACHED {
                    least = least.min(self.least_above(source as usize, rank as u32));
                }
            }
            self.ranked[rank].semidominator = least;
            self.ranked[rank].least = least;
        }
    }

    /// The least semidominator among a node and those of its ancestors that come after `current`.
    /// The path is compressed on the way, so that the next question is quick.
    fn least_above(&mut self, rank: usize, current: u32) -> u32 {
        let mut top = rank;
        while self.ranked[top].ancestor > current {
            self.path.push(top);
            top = self.ranked[top].ancestor as usize;
        }
        while let Some(below) = self.path.pop() {
            self.ranked[below].least = self.ranked[below].least.min(self.ranked[top].least);
            self.ranked[below].ancestor = self.ranked[top].ancestor;
            top = below;
        }
        self.ranked[rank].least
    }

    /// Moves each parent up to the first ancestor that is not below the semidominator.
    fn find_dominators(&mut self) {
        let ranked = &mut self.ranked[..];
        for rank in 1..ranked.len() {
            let Ranked { mut parent, semidominator, .. } = ranked[rank];
            while parent > semidominator {
                let above = ranked[parent as usize];
                parent = if above.jump > semidominator { above.jump } else { above.parent };
            }

            // Two jumps of one length are joined, as the digits of a skew-binary number are. That
            // makes the climb above logarithmic.
            let above = ranked[parent as usize];
            let near = ranked[above.jump as usize];
            let far = ranked[near.jump as usize];
            let are_equal = above.depth - near.depth == near.depth - far.depth;
            ranked[rank].parent = parent;
            ranked[rank].jump = if are_equal { near.jump } else { parent };
            ranked[rank].depth = above.depth + 1;
        }
    }
}

/// Gives each subtree its range. In `ranked`, a node comes after its dominator.
fn lay_out(ranked: &[Ranked], count: usize) -> Vec<Node> {
    let mut nodes = vec![Node::default(); count];
    for entry in ranked[1..].iter().rev() {
        let parent = ranked[entry.parent as usize].node;
        let node = &mut nodes[entry.node as usize];
        node.parent = parent;
        node.size += 1;
        let size = node.size;
        nodes[parent as usize].size += size;
    }
    nodes[0].size += 1;

    // First each start is counted from that of the parent, and then from the root.
    let mut taken = vec![1; count];
    for node in &mut nodes[1..] {
        if node.size != 0 {
            node.start = taken[node.parent as usize];
            taken[node.parent as usize] += node.size;
        }
    }
    for entry in &ranked[1..] {
        let parent = nodes[entry.node as usize].parent;
        nodes[entry.node as usize].start += nodes[parent as usize].start;
    }
    nodes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const NODES: u32 = 24;

    /// For each node, the targets of its edges. None leads to the root.
    fn any_edges() -> impl Strategy<Value = Vec<Vec<u32>>> {
        prop::collection::vec(prop::collection::vec(1..NODES, 1..3), NODES as usize)
    }

    /// The graph without the edges that lead to one node.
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

    #[test]
    fn preorder_takes_children_by_number_whatever_the_order_of_the_edges() {
        let whole = graph(&[vec![3, 1], vec![2], vec![4], vec![4], vec![], vec![4]], 0);
        assert_eq!(Dominators::new(&whole, &whole.reversed()).preorder(), [0, 1, 2, 3, 4]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_node_dominates_those_that_its_removal_cuts_off(edges in any_edges()) {
            let whole = graph(&edges, 0);
            let dominators = Dominators::new(&whole, &whole.reversed());
            let before = reached(&whole);
            for above in 1..NODES {
                let after = reached(&graph(&edges, above));
                for below in 0..NODES {
                    let is_cut_off = before[below as usize] != after[below as usize];
                    prop_assert_eq!(dominators.dominates(above, below), is_cut_off);
                }
            }
        }

        #[test]
        fn a_frontier_has_the_joins_where_dominance_ends(edges in any_edges()) {
            let whole = graph(&edges, 0);
            let predecessors = whole.reversed();
            let dominators = Dominators::new(&whole, &predecessors);
            let frontiers = dominators.frontiers(&predecessors);
            for node in 1..NODES {
                let dominates = |&below: &u32| dominators.dominates(node, below);
                let ends_at = |join: &u32| {
                    predecessors.edges(*join).iter().any(dominates)
                        && (*join == node || !dominates(join))
                };
                let expected: Vec<u32> = (0..NODES).filter(ends_at).collect();
                prop_assert_eq!(frontiers.edges(node), expected);
            }
        }
    }
}
