//! The nesting and the structured order of a function's blocks.
//!
//! The walk that finds the structured order also gives each block its level, as it enters the
//! first block that leads there.

use std::ops::Range;

use rustc_hash::FxHashMap;
use spirant_analysis::flow::{Exits, structured_order};
use spirant_analysis::{ending, for_each_target};
use spirant_spirv::{Id, Module, Op};

#[derive(Clone)]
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
            by_label.insert(instruction.id(1), blocks.len() as u32);
            blocks.push(Block { instructions: instruction.index()..0, level: None });
        }
        if let Some(block) = blocks.last_mut() {
            block.instructions.end = instruction.index() + 1;
        }
    }

    blocks[0].level = Some(0);
    let order = structured_order(blocks.len(), |index| {
        let block = &blocks[index as usize];
        let level = block.level.unwrap_or(0);
        let (exits, body_depth) = exits(module, block.instructions.clone(), &by_label);

        let mut place = |target: u32, depth: usize| {
            blocks[target as usize].level.get_or_insert(level + depth);
        };
        if let Some(merge) = exits.merge {
            place(merge, 0);
        }
        if let Some(continue_target) = exits.continue_target {
            place(continue_target, 1);
        }
        for &target in &exits.targets {
            place(target, body_depth);
        }
        exits
    });
    if !reorder {
        return blocks;
    }

    // Blocks that no path reaches come last.
    let reachable = order.into_iter().map(|index| &blocks[index as usize]);
    let unreachable = blocks.iter().filter(|block| block.level.is_none());
    reachable.chain(unreachable).cloned().collect()
}

/// The blocks that one leads to, and how much deeper than itself the targets of its branch are.
fn exits(
    module: &Module<'_>,
    block: Range<usize>,
    by_label: &FxHashMap<Id, u32>,
) -> (Exits<Vec<u32>>, usize) {
    let block_of = |label: Id| by_label.get(&label).copied();
    let mut exits = Exits { targets: Vec::new(), continue_target: None, merge: None };
    let Some((branch, merge)) = ending(module, block) else { return (exits, 0) };

    if let Some(merge) = merge {
        exits.merge = block_of(merge.id(1));
        if merge.op() == Op::LoopMerge {
            exits.continue_target = block_of(merge.id(2));
        }
    }

    for_each_target(module, branch, |label| exits.targets.extend(block_of(label)));

    let is_straight = branch.op() == Op::Branch && merge.is_none();
    (exits, if is_straight { 0 } else { 2 })
}
