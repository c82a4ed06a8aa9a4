//! Tidies control flow: dissolves constructs that no longer branch, turns small ones into selects,
//! skips empty blocks and joins straight runs. Every step keeps the flow structured.

mod dissolve;
pub mod select;

use rustc_hash::FxHashSet;
use spirant_spirv::Op;

use crate::ir::operands::{OpBranch, OpBranchConditional};
use crate::ir::{
    Block, Cfg, Construct, Function, Header, Id, IdSet, NONE, Operand, Program, Required,
};

/// The two targets of a conditional branch.
const SIDES: [Operand<Required, Id>; 2] =
    [OpBranchConditional::TRUE_LABEL, OpBranchConditional::FALSE_LABEL];

/// Which of the steps are taken.
#[derive(Clone, Copy)]
pub enum Tidying<'a> {
    Everything,
    /// Dissolves the selections whose branch has been decided.
    Decided,
    /// Joins straight runs of blocks.
    Runs,
    /// Joins only the blocks with these labels to the ones before them.
    Seams(&'a IdSet),
}

/// Gives whether anything changed, which makes `cfg` stale.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    tidying: Tidying<'_>,
) -> bool {
    let blocks = &mut function.blocks;
    let mut is_pinned = vec![false; blocks.len()];
    for label in blocks.iter().filter_map(|block| block.header).flat_map(Header::labels) {
        if let Some(position) = program.position(label) {
            is_pinned[position] = true;
        }
    }
    let pred_counts = (0..blocks.len()).map(|position| cfg.preds(position).len()).collect();
    let mut flow =
        Flow { program, blocks, cfg, tidying, pred_counts, is_pinned, has_changed: false };
    let positions = 0..flow.blocks.len();

    // Going backwards takes inner constructs first. Dissolving changes no edge, so `cfg` holds
    // until it is done.
    for position in positions.clone().rev() {
        flow.dissolve(position);
    }

    if matches!(tidying, Tidying::Everything) {
        let arms_meet = flow.arms_meet();
        for position in positions.clone().rev() {
            if !arms_meet.contains(&(position as u32)) {
                flow.adopt_merge(position);
            }
            flow.shorten_selection(position);
        }
    }
    if !matches!(tidying, Tidying::Decided) {
        for position in positions {
            flow.absorb(position);
        }
    }

    let has_changed = flow.has_changed;
    blocks.retain(|block| block.label != NONE);
    has_changed
}

/// One side of a selection that is a single block, which ends in a plain branch to `next`.
#[derive(Clone, Copy)]
struct Arm {
    block: usize,
    next: usize,
}

struct Flow<'a> {
    program: &'a mut Program,
    /// One that is gone has no label.
    blocks: &'a mut Vec<Block>,
    /// The edges as they were at the start.
    cfg: &'a Cfg,
    tidying: Tidying<'a>,
    /// How many edges lead to each block now.
    pred_counts: Vec<usize>,
    /// Whether a block is a merge block or a continue target, and so has to stay.
    is_pinned: Vec<bool>,
    has_changed: bool,
}

impl Flow<'_> {
    /// The target of a block that ends in a plain branch.
    fn jump_target(&self, position: usize) -> Option<usize> {
        let label = self.program.find(self.blocks[position].exit, OpBranch::TARGET_LABEL)?;
        self.program.position(label)
    }

    fn preds(&self, label: Id) -> &[u32] {
        self.program.position(label).map_or(&[], |position| self.cfg.preds(position))
    }

    fn take_header(&mut self, position: usize) {
        let header = self.blocks[position].header.take();
        for label in header.into_iter().flat_map(Header::labels) {
            if let Some(target) = self.program.position(label) {
                self.is_pinned[target] = false;
            }
        }
        self.has_changed = true;
    }

    fn set_header(&mut self, position: usize, header: Header) {
        self.blocks[position].header = Some(header);
        if let Some(target) = self.program.position(header.merge) {
            self.is_pinned[target] = true;
        }
    }

    /// Appends to a block those that follow it and that nothing else leads to.
    fn absorb(&mut self, position: usize) {
        while let Some(next) = self.jump_target(position) {
            let first = &self.blocks[position];
            let second = &self.blocks[next];
            let fits = match first.header {
                None => !second.is_loop(),
                // SPIR-V 3.3.17, OpLoopMerge: only these two terminators may follow that
                // instruction.
                Some(header) => {
                    let ends_in_branch =
                        matches!(self.program[second.exit].op, Op::Branch | Op::BranchConditional);
                    header.kind == Construct::Loop && second.header.is_none() && ends_in_branch
                }
            };
            let is_wanted = match self.tidying {
                Tidying::Seams(labels) => labels.contains(second.label),
                _ => true,
            };
            if !fits || !is_wanted || next == position || !self.is_free(next) {
                return;
            }

            let Block { label, insts, header, exit } = std::mem::take(&mut self.blocks[next]);
            let first = &mut self.blocks[position];
            for inst in insts {
                if self.program[inst].op != Op::Phi {
                    first.insts.push(inst);
                    continue;
                }
                let only_edge = self.program.incoming(inst).next();
                if let Some((only_value, _)) = only_edge {
                    self.program.replace(inst, only_value);
                }
            }

            first.header = first.header.or(header);
            first.exit = exit;
            self.program.replace(label, first.label);
            self.has_changed = true;
        }
    }

    /// Whether one edge alone leads to a block, and no header declares it.
    fn is_free(&self, position: usize) -> bool {
        self.pred_counts[position] == 1 && !self.is_pinned[position]
    }

    /// The arm that a header's edge leads to, if it is one block that nothing else enters.
    fn arm(&mut self, label: Id) -> Option<Arm> {
        let block = self.program.position(label).filter(|&block| self.is_free(block))?;
        self.absorb(block);
        if self.blocks[block].header.is_some() {
            return None;
        }
        Some(Arm { block, next: self.jump_target(block)? })
    }

    /// The blocks whose arms come together somewhere else than at a merge block or a continue
    /// target.
    fn arms_meet(&self) -> FxHashSet<u32> {
        // Predecessors are in order, so there are two forward edges if the second is one.
        let is_join = |&block: &usize| {
            self.cfg.preds(block).get(1).is_some_and(|&second| (second as usize) < block)
        };
        let joins = (0..self.blocks.len()).filter(|&block| !self.is_pinned[block]).filter(is_join);
        joins.map(|block| self.cfg.dominator(block as u32)).collect()
    }

    /// If no arm reaches the merge block, one of them can be it: `if (c) { a; break; } b;` needs no
    /// `else`.
    fn adopt_merge(&mut self, position: usize) {
        let Block { header: Some(header), exit, .. } = self.blocks[position] else { return };
        if !self.is_if_else(position) || self.program.position(header.merge).is_some() {
            return;
        }
        let is_free = |&arm: &usize| self.is_free(arm);
        let arms = self.program.targets(exit).filter_map(|label| self.program.position(label));
        let last_arm = arms.rev().find(is_free);
        if let Some(arm) = last_arm {
            self.set_header(position, Header { merge: self.blocks[arm].label, ..header });
            self.has_changed = true;
        }
    }

    /// Whether a block heads a selection that still has its condition.
    fn is_if_else(&self, position: usize) -> bool {
        let block = &self.blocks[position];
        block.heads(Construct::If) && self.program[block.exit].op == Op::BranchConditional
    }

    /// Turns a selection into selects if that pays, and otherwise skips its empty arms.
    fn shorten_selection(&mut self, position: usize) {
        let Block { header: Some(header), exit, .. } = self.blocks[position] else { return };
        let Some(merge) = self.program.position(header.merge) else { return };
        if !self.is_if_else(position) {
            return;
        }

        let targets = SIDES.map(|side| self.program.get(exit, side));
        let arms = targets.map(|target| self.arm(target));
        let ends_at_merge = |side: usize| {
            targets[side] == header.merge || arms[side].is_some_and(|arm| arm.next == merge)
        };
        let is_diamond = ends_at_merge(0) && ends_at_merge(1) && self.pred_counts[merge] == 2;
        if is_diamond && !self.blocks[merge].is_loop() {
            let blocks = arms.map(|arm| Some(arm?.block));
            if select::convert(self.program, self.blocks, position, blocks, merge) {
                self.pred_counts[merge] = 1;
                return self.take_header(position);
            }
        }

        for (side, arm) in arms.into_iter().enumerate() {
            if let Some(arm) = arm
                && self.blocks[arm.block].insts.is_empty()
            {
                self.skip_arm(position, merge, side, arm);
            }
        }
    }

    /// Lets one side of the selection at `position` branch past its empty arm, where that keeps
    /// the flow structured.
    fn skip_arm(&mut self, position: usize, merge: usize, side: usize, Arm { block, next }: Arm) {
        let Block { header: Some(header), exit, label, .. } = self.blocks[position] else { return };
        let next_label = self.blocks[next].label;
        let other = self.program.get(exit, SIDES[1 - side]);

        // A branch that breaks or continues needs no selection, if nothing else leads to the merge
        // block.
        let is_exit = next != merge
            && other == header.merge
            && self.pred_counts[merge] == 1
            && self.is_pinned[next];
        // With both sides leading to one block, its phis could not tell them apart.
        if next_label == other || !(next == merge || is_exit) {
            return;
        }

        self.program.set(exit, SIDES[side], next_label);
        let skipped = std::mem::take(&mut self.blocks[block]);
        self.program.replace(skipped.label, label);
        self.has_changed = true;
        if is_exit {
            self.take_header(position);
        }
    }
}
