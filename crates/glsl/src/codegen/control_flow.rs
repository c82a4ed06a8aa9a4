//! The blocks of selections, loops and switches (SPIR-V §2.11).

use super::function_state::{Ahead, Construct};
use spirant_spirv::{Id, LoopControl, Number, Op, SelectionControl, With};

use super::Ids;
use super::builder::Builder;
use super::function_state::FunctionState;

impl FunctionState {
    #[inline]
    pub fn open(&mut self, label: Id) {
        self.body.label(label);
        self.block = Some(label);
    }

    #[inline]
    pub fn terminate(&mut self, op: Op, operands: &[Id]) {
        self.body.begin(op).put(operands);
        self.block = None;
    }

    /// Ends the block inside an expression, whose remaining code then goes to a block that nothing
    /// reaches.
    pub fn terminate_expression(&mut self, module: &mut Builder<'_>, op: Op, operands: &[Id]) {
        module.needs.op(op);
        self.terminate(op, operands);
        self.open(module.id());
    }

    /// Ends the open block with a branch, and says whether there was such a block.
    fn branch(&mut self, label: Id) -> bool {
        let is_open = self.block.is_some();
        if is_open {
            self.terminate(Op::Branch, &[label]);
        }
        is_open
    }

    /// A construct needs its merge block even if no path gets there.
    fn merge(&mut self, merge: Ahead) {
        self.open(merge.label);
        if !merge.is_reached {
            self.terminate(Op::Unreachable, &[]);
        }
    }

    pub fn begin_if(
        &mut self,
        module: &mut Builder<'_>,
        condition: Id,
        control: SelectionControl,
        has_else: bool,
    ) {
        let then = module.id();
        let merge = module.id();
        let otherwise = if has_else { module.id() } else { merge };
        self.body.selection_merge(merge, control);
        self.body.branch_conditional(condition, then, otherwise, &[]);
        self.open(then);

        let merge = Ahead { label: merge, is_reached: !has_else };
        self.constructs.push(Construct::If { otherwise, merge });
    }

    pub fn begin_else(&mut self) {
        let Some(Construct::If { otherwise, mut merge }) = self.constructs.pop() else { return };
        merge.is_reached |= self.branch(merge.label);
        self.open(otherwise);
        self.constructs.push(Construct::If { otherwise, merge });
    }

    pub fn end_if(&mut self) {
        let Some(Construct::If { mut merge, .. }) = self.constructs.pop() else { return };
        merge.is_reached |= self.branch(merge.label);
        self.merge(merge);
    }

    /// The header holds nothing but the merge instruction, since a condition may need several
    /// blocks.
    pub fn begin_loop(&mut self, module: &mut Builder<'_>, control: With<LoopControl>) {
        let [header, first, continuing, merge] = [(); 4].map(|()| module.id());
        self.body.branch(header);
        self.open(header);
        self.body.loop_merge(merge, continuing, control);
        self.body.branch(first);
        self.open(first);

        let [continuing, merge] =
            [continuing, merge].map(|label| Ahead { label, is_reached: false });
        self.constructs.push(Construct::Loop { header, continuing, merge });
    }

    /// Leaves the loop unless the condition holds.
    pub fn loop_test(&mut self, module: &mut Builder<'_>, condition: Id) {
        let body = module.id();
        let Some(Construct::Loop { merge, .. }) = self.constructs.last_mut() else { return };
        merge.is_reached = true;
        self.body.branch_conditional(condition, body, merge.label, &[]);
        self.open(body);
    }

    pub fn begin_continuing(&mut self) {
        let Some(Construct::Loop { header, mut continuing, merge }) = self.constructs.pop() else {
            return;
        };
        continuing.is_reached |= self.branch(continuing.label);
        self.open(continuing.label);

        // SPIR-V §2.11.1: a loop has its back edge even if no round ever ends.
        if !continuing.is_reached {
            self.terminate(Op::Branch, &[header]);
        }
        self.constructs.push(Construct::Loop { header, continuing, merge });
    }

    /// `condition` is that of a `do` loop.
    pub fn end_loop(&mut self, condition: Option<Id>) {
        let Some(Construct::Loop { header, mut merge, .. }) = self.constructs.pop() else { return };
        if let Some(condition) = condition {
            self.terminate(Op::BranchConditional, &[condition, header, merge.label]);
            merge.is_reached = true;
        } else {
            self.branch(header);
        }
        self.merge(merge);
    }

    /// `break`, or else `continue`.
    pub fn leave(&mut self, is_break: bool) {
        let target = self.constructs.iter_mut().rev().find_map(|construct| match construct {
            Construct::Loop { continuing, .. } if !is_break => Some(continuing),
            Construct::Loop { merge, .. } | Construct::Switch { merge, .. } if is_break => {
                Some(merge)
            }
            _ => None,
        });
        if let Some(target) = target {
            target.is_reached = true;
            let label = target.label;
            self.terminate(Op::Branch, &[label]);
        }
    }

    pub fn begin_switch(
        &mut self,
        selector: Id,
        control: SelectionControl,
        mut blocks: SwitchBlocks,
    ) {
        self.body.selection_merge(blocks.merge, control);
        self.body.switch(selector, blocks.default.unwrap_or(blocks.merge), &blocks.targets);
        self.block = None;

        blocks.cases.reverse();
        let merge = Ahead { label: blocks.merge, is_reached: blocks.default.is_none() };
        self.constructs.push(Construct::Switch { cases: blocks.cases, merge });
    }

    /// Falls through to the next label, or after the last to the end of the switch.
    pub fn next_case(&mut self) {
        let Some(Construct::Switch { mut cases, mut merge }) = self.constructs.pop() else {
            return;
        };
        let Some(label) = cases.pop() else {
            merge.is_reached |= self.branch(merge.label);
            return self.merge(merge);
        };
        self.branch(label);
        self.open(label);
        self.constructs.push(Construct::Switch { cases, merge });
    }
}

/// The labels of the blocks of one `switch`.
pub struct SwitchBlocks {
    pub merge: Id,
    pub default: Option<Id>,
    pub targets: Vec<(Number, Id)>,
    /// In the order of the source.
    pub cases: Ids,
}
