//! The nesting and the structured order of a function's blocks.
//!
//! One depth-first walk from the entry gives both. It takes a header's merge block first and its
//! body last, so the reverse of the order in which blocks are finished puts each construct between
//! its header and its merge.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, Instruction, Module, Op};

pub struct Block {
    /// Positions in the module, from the label on.
    pub instructions: Range<usize>,
    /// `None` if no path from the entry leads here.
    pub level: Option<usize>,
}

/// The blocks from the label at `first` to the end of its function, in structured order if
/// `reorder` is set.
pub fn function_blocks(module: &Module<'_>, first: usize, reorder: bool) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut by_label = FxHashMap::default();
    let body = (first..module.instruction_count()).map(|index| module.instruction(index));
    for instruction in body.take_while(|instruction| instruction.op() != Op::FunctionEnd) {
        if instruction.op() == Op::Label {
            by_label.insert(instruction.id(1), blocks.len());
            blocks.push(Block { instructions: instruction.index()..0, level: None });
        }
        if let Some(block) = blocks.last_mut() {
            block.instructions.end = instruction.index() + 1;
        }
    }

    let finished = walk(module, &mut blocks, &by_label);
    if !reorder {
        return blocks;
    }

    let unreachable = (0..blocks.len()).filter(|&index| blocks[index].level.is_none());
    let order = finished.into_iter().rev().chain(unreachable);
    order
        .map(|index| Block {
            instructions: blocks[index].instructions.clone(),
            level: blocks[index].level,
        })
        .collect()
}

/// Sets the level of each reachable block, and gives those blocks in the order in which they are
/// finished.
fn walk(module: &Module<'_>, blocks: &mut [Block], by_label: &FxHashMap<Id, usize>) -> Vec<usize> {
    let mut finished = Vec::new();
    let mut is_visited = vec![false; blocks.len()];
    let mut stack = vec![(0, false)];
    blocks[0].level = Some(0);
    while let Some((index, is_done)) = stack.pop() {
        if is_done {
            finished.push(index);
        } else if !std::mem::replace(&mut is_visited[index], true) {
            stack.push((index, true));
            let level = blocks[index].level.unwrap_or(0);
            let mut edges = successors(module, blocks[index].instructions.clone());
            edges.retain(|(label, _)| by_label.contains_key(label));
            stack.extend(edges.iter().map(|(label, _)| (by_label[label], false)));
            for (label, depth) in edges.iter().rev() {
                blocks[by_label[label]].level.get_or_insert(level + depth);
            }
        }
    }
    finished
}

/// The labels that a block leads to in the order to print them, each with how much deeper it is.
fn successors(module: &Module<'_>, block: Range<usize>) -> Vec<(Id, usize)> {
    let mut last = block.map(|index| module.instruction(index)).rev().filter(|it| !is_line(*it));
    let (Some(branch), merge) = (last.next(), last.next()) else { return Vec::new() };
    let merge = merge.filter(|merge| matches!(merge.op(), Op::LoopMerge | Op::SelectionMerge));
    let mut edges = Vec::new();
    match branch.op() {
        Op::Branch => edges.push((branch.id(1), if merge.is_some() { 2 } else { 0 })),
        Op::BranchConditional => edges.extend([(branch.id(2), 2), (branch.id(3), 2)]),
        Op::Switch => {
            // A malformed instruction is reported when it is printed.
            let _ = module.for_each_id(branch, |index, label| {
                edges.extend((index > 1).then_some((label, 2)))
            });
        }
        _ => {}
    }
    edges.extend(merge.filter(|merge| merge.op() == Op::LoopMerge).map(|merge| (merge.id(2), 1)));
    edges.extend(merge.map(|merge| (merge.id(1), 0)));
    edges
}

fn is_line(instruction: Instruction<'_>) -> bool {
    matches!(instruction.op(), Op::Line | Op::NoLine)
}
