//! Finds the branches that lead back (SPIR-V 2.2.5, Back Edge), by a depth-first walk.

use spirant_analysis::flow::{Graph, Step, Visit};

use super::Flow;

#[derive(Clone, Copy)]
pub struct BackEdge {
    pub from: u32,
    pub to: u32,
}

pub struct Walk {
    /// The reachable blocks, in reverse postorder.
    pub order: Vec<u32>,
    /// Those of unreachable blocks too.
    pub back_edges: Vec<BackEdge>,
}

/// Walks the structural graph, which has these `predecessors`.
pub fn walk(flow: &Flow, graph: &Graph, predecessors: &Graph) -> Walk {
    let mut order = Vec::with_capacity(graph.len());
    let mut back_edges = Vec::new();
    let mut visits = vec![Visit::New; graph.len()];

    // Unreachable code is entered where nothing leads to it, and failing that at any block.
    let blocks = 0..graph.len() as u32;
    let sources = blocks.clone().filter(|&block| predecessors.edges(block).is_empty());

    // An edge from a header to a block that it only declares is no branch.
    let is_branch = |from, to| flow.predecessors(to).binary_search(&from).is_ok();
    for root in sources.chain(blocks) {
        if visits[root as usize] == Visit::New {
            graph.walk(root, &mut visits, |step| match step {
                Step::Leave(block) if root == 0 && block != 0 => order.push(block),
                Step::Back(from, to) if is_branch(from, to) => {
                    back_edges.push(BackEdge { from, to })
                }
                _ => {}
            });
        }
    }
    order.reverse();
    Walk { order, back_edges }
}
