//! Removes the headers of constructs that no longer branch.

use super::{Flow, Tidying};
use crate::ir::{Construct, Header, NONE};

impl Flow<'_> {
    /// The headers of the constructs that hold a block and lie within that of `outer`, the block's
    /// own included.
    fn headers_within(&self, block: u32, outer: usize) -> impl Iterator<Item = Header> {
        let around =
            std::iter::successors(Some(block), |&block| self.cfg.nests[block as usize].parent);
        around
            .take_while(move |&block| block as usize > outer)
            .filter_map(|block| self.blocks[block as usize].header)
    }

    /// Whether a block heads a construct, or is in one, that lies within that of `outer`.
    fn is_nested(&self, block: u32, outer: usize) -> bool {
        self.headers_within(block, outer).next().is_some()
    }

    /// Removes the header of a construct that starts with a plain branch, if what leaves it does
    /// not need one.
    pub(super) fn dissolve(&mut self, position: usize) {
        let Some(mut header) = self.blocks[position].header else { return };
        if self.jump_target(position).is_none() {
            return;
        }
        if header.kind == Construct::Loop {
            if !matches!(self.tidying, Tidying::Everything) || !self.runs_once(position, header) {
                return;
            }
            header = Header::breakable(header.merge);
            self.take_header(position);
            self.set_header(position, header);
        }

        // SPIR-V 2.11.3: a branch from within an inner construct is a break, and needs the header.
        let preds = self.preds(header.merge);
        if preds.iter().any(|&pred| self.is_nested(pred, position)) {
            return self.unwrap_early_exit(position, header);
        }

        // The blocks right inside a construct form one path, so only its last can leave with a
        // plain branch. If the first to leave has a condition, it can head a selection instead.
        let first = preds.first().map(|&pred| pred as usize);
        match first.filter(|&pred| self.jump_target(pred).is_none()) {
            None if preds.len() <= 1 => self.take_header(position),
            Some(test) if header.kind == Construct::If || preds.len() <= 2 => {
                self.take_header(position);
                self.set_header(test, Header { kind: Construct::If, control: NONE, ..header });
            }
            _ => {}
        }
    }

    /// Whether a loop has no back edge, and a switch can take its place.
    fn runs_once(&self, position: usize, header: Header) -> bool {
        // A break from within an inner switch or loop could no longer name this construct.
        let is_in_switch = |&pred: &u32| {
            self.headers_within(pred, position).any(|inner| inner.kind != Construct::If)
        };
        // A switch has no continue target, so control has to fall into that block by itself.
        let is_plain_way_in = |&pred: &u32| {
            let mut targets = self.program.targets(self.blocks[pred as usize].exit);
            !self.is_nested(pred, position)
                && targets.all(|target| header.labels().contains(&target))
        };

        let continuing = self.preds(header.continue_target);
        !self.cfg.has_back_edge(position)
            && continuing.len() <= 1
            && continuing.iter().all(is_plain_way_in)
            && !self.preds(header.merge).iter().any(is_in_switch)
    }

    /// `{ if (c) { a; break; } b; }` becomes `if (c) a; else b;`.
    fn unwrap_early_exit(&mut self, position: usize, outer: Header) {
        let &[early, late] = self.preds(outer.merge) else { return };
        let Some(test) = self.cfg.nests[early as usize].parent else { return };
        let test = test as usize;
        let Some(inner) = self.blocks[test].header else { return };
        if test <= position || inner.kind != Construct::If {
            return;
        }

        let leaves_plainly = |block: u32, from: usize| {
            self.jump_target(block as usize).is_some() && !self.is_nested(block, from)
        };
        // The inner merge block becomes the start of the `else`, so one path alone may lead there.
        let is_only_way_on = |pred: u32| pred as usize == test || leaves_plainly(pred, test);
        let is_simple = leaves_plainly(early, test)
            && leaves_plainly(late, position)
            && self.headers_within(test as u32, position).count() == 1
            && matches!(*self.preds(inner.merge), [pred] if is_only_way_on(pred));
        if is_simple {
            self.take_header(position);
            self.take_header(test);
            self.set_header(test, Header { merge: outer.merge, ..inner });
        }
    }
}
