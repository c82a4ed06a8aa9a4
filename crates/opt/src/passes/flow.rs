//! Tidies control flow: dissolves constructs that no longer branch, turns small ones into selects,
//! skips empty blocks and joins straight runs. Every step keeps the flow structured.

use rustc_hash::FxHashSet;
use spirant_spirv::Op;

use super::select;
use crate::ir::{Block, Cfg, Construct, Function, Header, Id, NONE, Program};

/// Whether anything changed, which makes `cfg` stale.
pub fn run(program: &mut Program, function: &mut Function, cfg: &Cfg) -> bool {
    let blocks = &mut function.blocks;
    let mut is_pinned = vec![false; blocks.len()];
    for label in
        blocks.iter().filter_map(|block| block.header).flat_map(|it| [it.merge, it.continue_target])
    {
        if let Some(position) = program.position(label) {
            is_pinned[position] = true;
        }
    }

    let pred_counts = (0..blocks.len()).map(|position| cfg.preds(position).len()).collect();
    let mut flow = Flow { program, blocks, cfg, pred_counts, is_pinned, has_changed: false };
    let positions = 0..flow.blocks.len();
    // Dissolving changes no edge, so `cfg` holds until it is done.
    for position in positions.clone().rev() {
        flow.dissolve(position);
    }

    let arms_meet = flow.arms_meet();
    for position in positions.clone().rev() {
        if !arms_meet.contains(&(position as u32)) {
            flow.adopt_merge(position);
        }
        flow.shorten_selection(position);
    }
    for position in positions {
        flow.absorb(position);
    }
    let has_changed = flow.has_changed;
    blocks.retain(|block| block.label != NONE);
    has_changed
}

struct Flow<'a> {
    program: &'a mut Program,
    /// One that is gone has no label.
    blocks: &'a mut Vec<Block>,
    cfg: &'a Cfg,
    pred_counts: Vec<usize>,
    /// Whether a block is a merge block or a continue target.
    is_pinned: Vec<bool>,
    has_changed: bool,
}

impl Flow<'_> {
    /// The target of a block that ends in a plain branch.
    fn jump_target(&self, position: usize) -> Option<usize> {
        let exit = self.blocks[position].exit;
        (self.program[exit].op == Op::Branch)
            .then(|| self.program.position(self.program.id(exit, 0)))?
    }

    fn preds(&self, label: Id) -> &[u32] {
        self.program.position(label).map_or(&[], |position| self.cfg.preds(position))
    }

    fn take_header(&mut self, position: usize) {
        for label in self.blocks[position]
            .header
            .take()
            .into_iter()
            .flat_map(|it| [it.merge, it.continue_target])
        {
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

    /// The headers of the constructs that hold a block and lie within that of `outer`, the block's
    /// own included.
    fn headers_within(&self, block: u32, outer: usize) -> impl Iterator<Item = Header> {
        let around =
            std::iter::successors(Some(block), |&block| self.cfg.nests[block as usize].parent);
        around
            .take_while(move |&block| block as usize > outer)
            .filter_map(|block| self.blocks[block as usize].header)
    }

    /// Removes the header of a construct that starts with a plain branch, if what leaves it does
    /// not need one.
    fn dissolve(&mut self, position: usize) {
        let (Some(header), Some(_)) = (self.blocks[position].header, self.jump_target(position))
        else {
            return;
        };
        let is_direct =
            |flow: &Self, &block: &u32| flow.headers_within(block, position).next().is_none();
        let header = match header.kind {
            Construct::Loop if self.runs_once(position, header) => {
                self.take_header(position);
                self.set_header(position, Header::breakable(header.merge));
                Header::breakable(header.merge)
            }
            Construct::Loop => return,
            _ => header,
        };
        let preds = self.preds(header.merge);
        if !preds.iter().all(|pred| is_direct(self, pred)) {
            return self.unwrap_early_exit(position, header);
        }

        // The blocks right inside a construct form one path, so only its last can leave with a
        // plain branch.
        match preds
            .first()
            .map(|&pred| pred as usize)
            .filter(|&pred| self.jump_target(pred).is_none())
        {
            None if preds.len() <= 1 => self.take_header(position),
            Some(first) if header.kind == Construct::If || preds.len() <= 2 => {
                self.take_header(position);
                self.set_header(first, Header { kind: Construct::If, control: NONE, ..header });
            }
            _ => {}
        }
    }

    /// Whether a loop has no back edge, and a switch can take its place.
    fn runs_once(&self, position: usize, header: Header) -> bool {
        let is_in_switch =
            |&pred: &u32| self.headers_within(pred, position).any(|it| it.kind != Construct::If);
        let is_plain_way_in = |&pred: &u32| {
            let targets = || self.program.targets(self.blocks[pred as usize].exit);
            self.headers_within(pred, position).next().is_none()
                && targets()
                    .all(|target| target == header.merge || target == header.continue_target)
        };
        self.cfg.preds(position).iter().all(|&pred| (pred as usize) < position)
            && self.preds(header.continue_target).len() <= 1
            && self.preds(header.continue_target).iter().all(is_plain_way_in)
            && !self.preds(header.merge).iter().any(is_in_switch)
    }

    /// `{ if (c) { a; break; } b; }` becomes `if (c) a; else b;`.
    fn unwrap_early_exit(&mut self, position: usize, outer: Header) {
        let &[early, late] = self.preds(outer.merge) else { return };
        let Some(test) = self.cfg.nests[early as usize]
            .parent
            .map(|parent| parent as usize)
            .filter(|&it| it > position)
        else {
            return;
        };
        let Some(inner) = self.blocks[test].header.filter(|header| header.kind == Construct::If)
        else {
            return;
        };
        let leaves_plainly = |block: u32, from: usize| {
            self.jump_target(block as usize).is_some()
                && self.headers_within(block, from).next().is_none()
        };
        let is_simple = leaves_plainly(early, test)
            && leaves_plainly(late, position)
            && self.headers_within(test as u32, position).count() == 1
            && matches!(*self.preds(inner.merge), [pred] if pred as usize == test || leaves_plainly(pred, test));
        if is_simple {
            self.take_header(position);
            self.take_header(test);
            self.set_header(test, Header { merge: outer.merge, ..inner });
        }
    }

    /// Appends to a block those that follow it and that nothing else leads to.
    fn absorb(&mut self, position: usize) {
        while let Some(next) = self.jump_target(position) {
            let first = &self.blocks[position];
            let second = &self.blocks[next];
            let fits = match first.header {
                None => !second.is_loop(),
                Some(header) => {
                    let ends_in_branch =
                        matches!(self.program[second.exit].op, Op::Branch | Op::BranchConditional);
                    header.kind == Construct::Loop && second.header.is_none() && ends_in_branch
                }
            };
            if !fits || next == position || self.pred_counts[next] != 1 || self.is_pinned[next] {
                return;
            }

            let Block { label, insts, header, exit } = std::mem::take(&mut self.blocks[next]);
            let first = &mut self.blocks[position];
            for inst in insts {
                match self.program[inst].op {
                    Op::Phi => self.program.replace(inst, self.program.id(inst, 0)),
                    _ => first.insts.push(inst),
                }
            }

            first.header = first.header.or(header);
            first.exit = exit;
            self.program.replace(label, first.label);
            self.has_changed = true;
        }
    }

    /// The block that a header's edge leads to, and where that leads, if it is a whole arm that
    /// nothing else enters.
    fn arm(&mut self, label: Id) -> Option<(usize, usize)> {
        let position = self
            .program
            .position(label)
            .filter(|&position| self.pred_counts[position] == 1 && !self.is_pinned[position])?;
        self.absorb(position);
        self.jump_target(position)
            .filter(|_| self.blocks[position].header.is_none())
            .map(|target| (position, target))
    }

    /// The blocks whose arms come together somewhere else than at a merge block or a continue
    /// target.
    fn arms_meet(&self) -> FxHashSet<u32> {
        let is_join = |&block: &usize| {
            self.cfg.preds(block).get(1).is_some_and(|&second| (second as usize) < block)
        };
        let joins = (0..self.blocks.len()).filter(|&block| !self.is_pinned[block]).filter(is_join);
        joins.map(|block| self.cfg.dominator(block as u32)).collect()
    }

    /// If no arm reaches the merge block, one of them can be it: `if (c) { a; break; } b;` needs no
    /// `else`.
    fn adopt_merge(&mut self, position: usize) {
        let Block { header: Some(header @ Header { kind: Construct::If, .. }), exit, .. } =
            self.blocks[position]
        else {
            return;
        };
        let is_free = |&arm: &usize| self.pred_counts[arm] == 1 && !self.is_pinned[arm];
        let last_arm = self
            .program
            .targets(exit)
            .filter_map(|label| self.program.position(label))
            .rfind(is_free);
        if let (None, Some(arm), Op::BranchConditional) =
            (self.program.position(header.merge), last_arm, self.program[exit].op)
        {
            self.set_header(position, Header { merge: self.blocks[arm].label, ..header });
            self.has_changed = true;
        }
    }

    fn shorten_selection(&mut self, position: usize) {
        let Block { header: Some(header), exit, label, .. } = self.blocks[position] else { return };
        let is_if = header.kind == Construct::If && self.program[exit].op == Op::BranchConditional;
        let (Some(merge), true) = (self.program.position(header.merge), is_if) else { return };
        let targets = [1, 2].map(|index| self.program.id(exit, index));
        let arms = targets.map(|target| self.arm(target));
        let ends_at_merge = |side: usize| {
            targets[side] == header.merge || arms[side].is_some_and(|(_, next)| next == merge)
        };
        if ends_at_merge(0)
            && ends_at_merge(1)
            && self.pred_counts[merge] == 2
            && !self.blocks[merge].is_loop()
        {
            let arms = arms.map(|arm| arm.map(|(arm, _)| arm));
            if select::convert(self.program, self.blocks, position, arms, merge) {
                self.pred_counts[merge] = 1;
                return self.take_header(position);
            }
        }

        for side in [0, 1] {
            let Some((arm, next)) =
                arms[side].filter(|&(arm, _)| self.blocks[arm].insts.is_empty())
            else {
                continue;
            };
            let next_label = self.blocks[next].label;
            let other = self.program.id(exit, 2 - side);

            // A branch that breaks or continues needs no selection, if nothing else leads to the
            // merge block.
            let is_exit = next != merge
                && other == header.merge
                && self.pred_counts[merge] == 1
                && self.is_pinned[next];
            if next_label != other && (next == merge || is_exit) {
                self.program.set_id(exit, 1 + side, next_label);
                self.program.replace(std::mem::take(&mut self.blocks[arm]).label, label);
                self.has_changed = true;
                if is_exit {
                    return self.take_header(position);
                }
            }
        }
    }
}
