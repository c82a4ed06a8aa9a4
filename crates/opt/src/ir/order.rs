//! Puts the blocks of a function in structured order: every block follows its forward predecessors,
//! and a construct fills the positions from its header up to its merge block.

use spirant_analysis::flow::{Exits, structured_order};
use spirant_spirv::Id;

use super::cfg::Cfg;
use super::function::{Block, Function};
use super::inst::NO_BLOCK;
use super::program::Program;

/// Tidies a function after its edges have changed, and analyses the result.
///
/// It drops the blocks that control never reaches, puts the rest in structured order, and drops
/// from each phi the values of edges that are gone.
pub fn arrange(program: &mut Program, function: &mut Function) -> Cfg {
    number_labels(program, &function.blocks);
    let is_reached = reached_blocks(program, &function.blocks);
    // The merge instructions of a kernel are only hints, which its branches need not obey.
    let is_structured = program.traits.is_shader;
    reorder(program, function, |declared| is_structured && is_reached[declared as usize]);

    let cfg = Cfg::new(program, function);
    for (position, block) in function.blocks.iter().enumerate() {
        for &phi in block.phis(program) {
            program.retain_incoming(phi, |program, label| {
                cfg.preds(position).binary_search(&program[label].block).is_ok()
            });
        }
    }
    cfg
}

/// Puts the blocks in structured order. Unlike [`arrange`], it keeps those that only a merge
/// instruction leads to, and changes no phi.
pub fn sort_blocks(program: &mut Program, function: &mut Function) {
    number_labels(program, &function.blocks);
    reorder(program, function, |_| true);
}

/// Gives each label the position of its block, or `NO_BLOCK` if only a header still names it.
fn number_labels(program: &mut Program, blocks: &[Block]) {
    for header in blocks.iter().filter_map(|block| block.header) {
        program[header.merge].block = NO_BLOCK;
        program[header.continue_target].block = NO_BLOCK;
    }
    for (position, block) in (0..).zip(blocks) {
        program[block.label].block = position;
    }
}

/// The position of a label's block, if that is among these.
#[inline]
fn position_in(program: &Program, blocks: &[Block], label: Id) -> Option<u32> {
    let position = program[label].block;
    ((position as usize) < blocks.len()).then_some(position)
}

/// For each block, whether branches lead to it from the entry.
fn reached_blocks(program: &Program, blocks: &[Block]) -> Vec<bool> {
    let mut is_reached = vec![false; blocks.len()];
    let mut pending = Vec::with_capacity(blocks.len());
    pending.push(0);
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_reached[block as usize], true) {
            let targets = program.targets(blocks[block as usize].exit);
            pending.extend(targets.filter_map(|label| position_in(program, blocks, label)));
        }
    }
    is_reached
}

/// Keeps the blocks that branches lead to, and each merge block and continue target that `follows`
/// accepts.
fn reorder(program: &mut Program, function: &mut Function, follows: impl Fn(u32) -> bool) {
    let blocks = &mut function.blocks;
    let position = |label: Id| position_in(program, blocks, label);
    let declared = |label: Id| position(label).filter(|&block| follows(block));
    let order = structured_order(blocks.len(), |block| {
        let Block { header, exit, .. } = &blocks[block as usize];
        Exits {
            targets: program.targets(*exit).filter_map(position),
            continue_target: header.and_then(|header| declared(header.continue_target)),
            merge: header.and_then(|header| declared(header.merge)),
        }
    });
    if order.iter().copied().eq(0..blocks.len() as u32) {
        return;
    }

    for block in blocks.iter() {
        program[block.label].block = NO_BLOCK;
    }
    *blocks = order.iter().map(|&block| std::mem::take(&mut blocks[block as usize])).collect();
    number_labels(program, blocks);
}
