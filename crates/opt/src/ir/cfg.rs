//! The edges, dominators and constructs of a function. This is an analysis: it changes nothing.

use std::cell::OnceCell;

use spirant_analysis::flow::{Dominators, Graph};

use super::function::{Block, Construct, Function};
use super::program::Program;

/// Where a block stands among the constructs (SPIR-V 2.11.2).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nest {
    /// The header of the innermost construct around it, which is never the block itself.
    pub parent: Option<u32>,
    /// The header of the innermost loop around it.
    pub in_loop: Option<u32>,
    /// The header of the innermost loop or switch around it.
    pub in_breakable: Option<u32>,
    /// How many constructs are around it.
    pub depth: u32,
    /// Whether it is in the continue construct of its parent.
    pub is_latch_part: bool,
    /// Whether it is in any continue construct.
    pub is_in_continue: bool,
}

impl Nest {
    /// The nest of the body of a construct whose header is at `position`, and has this nest.
    fn inside(self, position: u32, kind: Construct) -> Nest {
        let header = Some(position);
        Nest {
            parent: header,
            in_loop: if kind == Construct::Loop { header } else { self.in_loop },
            in_breakable: if kind == Construct::If { self.in_breakable } else { header },
            depth: self.depth + 1,
            is_latch_part: false,
            is_in_continue: self.is_in_continue,
        }
    }
}

/// The control flow of a function. A block goes by its position in [`Function::blocks`].
///
/// It is stale once a pass adds, removes or moves a block or an edge.
pub struct Cfg {
    successors: Graph,
    predecessors: Graph,
    /// They are found when a step first asks, as many are stale again before that.
    dominators: OnceCell<Dominators>,
    /// For each block.
    pub nests: Vec<Nest>,
}

impl Cfg {
    /// The blocks must be in structured order with their labels numbered, as
    /// [`arrange`](super::arrange) and [`sort_blocks`](super::sort_blocks) leave them.
    pub fn new(program: &Program, function: &Function) -> Cfg {
        let blocks = &function.blocks;
        debug_assert!(
            (0..).zip(blocks).all(|(position, block)| program[block.label].block == position),
            "the blocks have moved since they were put in order"
        );

        let successors = successors(program, blocks);
        let predecessors = successors.reversed();
        let nests = nests(program, blocks, &successors);
        Cfg { successors, predecessors, dominators: OnceCell::new(), nests }
    }

    #[inline]
    fn dominators(&self) -> &Dominators {
        self.dominators.get_or_init(|| Dominators::new(&self.successors, &self.predecessors))
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.nests.len()
    }

    /// Whether an edge leads back to a block from itself or from a later one.
    pub fn has_back_edge(&self, block: usize) -> bool {
        self.preds(block).last().is_some_and(|&pred| pred as usize >= block)
    }

    /// The distinct predecessors, in order of position.
    #[inline]
    pub fn preds(&self, block: usize) -> &[u32] {
        self.predecessors.edges(block as u32)
    }

    /// The distinct successors, in the order in which the terminator names them.
    #[inline]
    pub fn succs(&self, block: usize) -> &[u32] {
        self.successors.edges(block as u32)
    }

    /// The immediate dominator, or the entry for the entry.
    #[inline]
    pub fn dominator(&self, block: u32) -> u32 {
        self.dominators().parent(block)
    }

    /// Whether every path to `below` passes `above`. What is in no block dominates everything.
    #[inline]
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        above as usize >= self.block_count() || self.dominators().dominates(above, below)
    }

    /// The blocks in the preorder of the dominator tree. Each comes after its forward predecessors.
    pub fn preorder(&self) -> Vec<u32> {
        self.dominators().preorder()
    }

    /// An edge from each block to each join where its dominance ends.
    pub fn frontiers(&self) -> Graph {
        self.dominators().frontiers(&self.predecessors)
    }
}

fn successors(program: &Program, blocks: &[Block]) -> Graph {
    let mut graph = Graph::with_capacity(blocks.len());
    // For each block, the last one that was seen to lead there. That tells a repeated edge.
    let mut last_source = vec![usize::MAX; blocks.len()];
    for (position, block) in blocks.iter().enumerate() {
        let targets = program.targets(block.exit).map(|label| program[label].block);
        graph.add_node(targets.filter(|&target| {
            let last = last_source.get_mut(target as usize);
            last.is_some_and(|last| std::mem::replace(last, position) != position)
        }));
    }
    graph
}

/// A header places its merge block and continue target. Any other block is where its first
/// predecessor leads.
fn nests(program: &Program, blocks: &[Block], successors: &Graph) -> Vec<Nest> {
    let mut nests: Vec<Option<Nest>> = vec![None; blocks.len()];
    for (position, block) in (0..).zip(blocks) {
        let mut nest = *nests[position as usize].get_or_insert_default();
        // A merge block or a continue target that nothing reaches has no position.
        let mut assign = |target: u32, nest: Nest| {
            if let Some(known) = nests.get_mut(target as usize) {
                known.get_or_insert(nest);
            }
        };

        if let Some(header) = block.header {
            assign(program[header.merge].block, nest);
            nest = nest.inside(position, header.kind);
            let latch = Nest { is_latch_part: true, is_in_continue: true, ..nest };
            assign(program[header.continue_target].block, latch);
        }
        for &target in successors.edges(position) {
            assign(target, nest);
        }
    }
    nests.into_iter().map(Option::unwrap_or_default).collect()
}
