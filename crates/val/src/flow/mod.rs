//! Control flow (SPIR-V 2.16.1, Control-Flow Graph). All functions share one graph, whose node 0
//! leads to the first block of each.

mod back_edges;
mod structured;

use spirant_analysis::flow::{Dominators, Graph};

use crate::model::Block;
use crate::prelude::*;

/// The merge instruction of a header block.
#[derive(Clone, Copy, Default)]
struct Header {
    /// 0 for a block that is no header.
    merge: u32,
    /// 0 unless it heads a loop.
    continue_target: u32,
}

pub struct Flow {
    successors: Graph,
    predecessors: Graph,
    dominators: Dominators,
    headers: Vec<Header>,
}

impl Flow {
    #[inline(never)]
    pub fn new(cx: &Context<'_>) -> Check<Flow> {
        let mut successors = Graph::with_capacity(cx.blocks.len());
        let entries = cx.functions.iter().filter_map(|function| function.blocks.clone().next());
        successors.add_node(entries);

        let mut headers = vec![Header::default(); cx.blocks.len()];
        let mut targets = Vec::new();
        for (index, block) in cx.blocks.iter().enumerate().skip(1) {
            let terminator = cx.module.instruction(block.terminator as usize);
            targets.clear();
            for label in labels(cx, terminator) {
                targets.push(target(cx, block, label).at(terminator)?);
            }
            successors.add_node(targets.iter().copied());

            // A merge instruction stands just before the terminator of its header.
            let merge = cx.module.instruction(terminator.index() - 1);
            if is!(merge.op(), Op: SelectionMerge | LoopMerge) {
                headers[index].merge = target(cx, block, merge.id(1)).at(merge)?;
            }
            if merge.op() == Op::LoopMerge {
                headers[index].continue_target = target(cx, block, merge.id(2)).at(merge)?;
            }
        }

        let predecessors = successors.reversed();
        let dominators = Dominators::new(&successors, &predecessors);
        Ok(Flow { successors, predecessors, dominators, headers })
    }

    /// Whether every path to `user` passes through `definer`, as it does if there is no path.
    #[inline]
    pub fn is_available(&self, definer: u32, user: u32) -> bool {
        self.dominators.dominates(definer, user) || !self.is_reachable(user)
    }

    #[inline]
    pub fn is_reachable(&self, block: u32) -> bool {
        self.dominators.reaches(block)
    }

    /// The blocks that branch to one, in order and each once.
    pub fn predecessors(&self, block: u32) -> &[u32] {
        self.predecessors.edges(block)
    }

    #[inline(never)]
    pub fn check(&self, cx: &Context<'_>) -> Check {
        let mut is_merge = vec![false; cx.blocks.len()];

        // No block is the merge block of two headers (SPIR-V 2.11.1), or comes before its
        // dominator.
        for (index, block) in (0..).zip(&cx.blocks).skip(1) {
            let dominator = self.dominators.parent(index);
            let early = cx.blocks[dominator as usize].label;
            ensure_at!(
                block.label,
                dominator < index,
                "a block must come after its dominator {early}"
            );

            let merge = self.headers[index as usize].merge as usize;
            if merge != 0 {
                let label = cx.blocks[merge].label;
                ensure_at!(
                    block.label,
                    !is_merge[merge],
                    "{label} is the merge block of two headers"
                );
                is_merge[merge] = true;
            }
        }

        // SPIR-V 2.16.2: a shader's control flow is structured, as it always is without branches.
        let has_branches =
            || (1..cx.blocks.len() as u32).any(|block| !self.successors.edges(block).is_empty());
        if cx.is_shader && has_branches() {
            structured::check(cx, self)?;
        }
        self.reconvergence(cx, is_merge)
    }

    /// SPV_KHR_maximal_reconvergence. `may_join` starts as the merge blocks.
    fn reconvergence(&self, cx: &Context<'_>, mut may_join: Vec<bool>) -> Check {
        let reconverging = cx
            .functions
            .iter()
            .filter(|function| function.stages.any(Stages::MAXIMALLY_RECONVERGES));

        for block in reconverging.clone().flat_map(|function| function.blocks.clone()) {
            let header = self.headers[block as usize];
            let targets = self.successors.edges(block);
            // A block that heads no loop has the continue target 0, which is no block.
            may_join[header.continue_target as usize] = true;
            may_join[block as usize] |= header.continue_target != 0;
            if terminator(cx, block).op() == Op::Switch {
                for &case in targets {
                    may_join[case as usize] = true;
                }
            }
        }

        for block in reconverging.flat_map(|function| function.blocks.clone()) {
            let is_allowed = may_join[block as usize] || self.predecessors(block).len() < 2;
            ensure_at!(
                cx.blocks[block as usize].label,
                is_allowed,
                "with MaximallyReconvergesKHR, paths may join only at a loop header, merge block, \
                 continue target or case"
            );
        }
        Ok(())
    }
}

fn terminator<'a>(cx: &Context<'a>, block: u32) -> Instruction<'a> {
    cx.module.instruction(cx.blocks[block as usize].terminator as usize)
}

/// The labels that a terminator names. The default of a switch comes first.
fn labels<'a>(cx: &Context<'_>, terminator: Instruction<'a>) -> impl Iterator<Item = Id> + use<'a> {
    let words = terminator.words();
    let (range, step) = match terminator.op() {
        Op::Branch => (1..2, 1),
        Op::BranchConditional => (2..4, 1),
        Op::Switch => {
            // Each further label follows a literal as wide as the selector.
            let literal_words = cx.type_of(terminator.id(1)).width.div_ceil(32).max(1);
            (2..words.len(), 1 + literal_words as usize)
        }
        _ => (0..0, 1),
    };
    words.get(range).unwrap_or_default().iter().step_by(step).map(|&word| Id(word))
}

/// The block that a label names, which another block may lead to.
fn target(cx: &Context<'_>, from: &Block, label: Id) -> Check<u32> {
    let def = &cx.defs[label];
    let function = &cx.functions[from.function as usize];
    ensure!(
        def.op == Op::Label && function.blocks.contains(&def.block),
        "{label} must be a block of this function"
    );
    ensure!(
        def.block != function.blocks.start,
        "the first block of a function must not be a target"
    );
    Ok(def.block)
}
