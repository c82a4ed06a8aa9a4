//! The instructions that make up the edges between blocks: labels, branches and phis.

use smallvec::SmallVec;
use spirant_spirv::{Id, Op};

use super::function::{Block, Function};
use super::inst::{Arg, Args, NO_BLOCK, NONE, id_args};
use super::operands::{OpBranchConditional, OpSwitch};
use super::program::Program;

impl Block {
    /// The phis.
    #[inline]
    pub fn phis(&self, program: &Program) -> &[Id] {
        let count = self.insts.iter().take_while(|&&inst| program[inst].op == Op::Phi).count();
        &self.insts[..count]
    }

    /// Whether it ends by returning from its function.
    pub fn returns(&self, program: &Program) -> bool {
        matches!(program[self.exit].op, Op::Return | Op::ReturnValue)
    }
}

impl Program {
    /// A new label, which has no block yet.
    pub fn label(&mut self) -> Id {
        self.add(Op::Label, NONE, &[])
    }

    /// The position of a label's block, if it has one.
    #[inline]
    pub fn position(&self, label: Id) -> Option<usize> {
        (self[label].block != NO_BLOCK).then_some(self[label].block as usize)
    }

    /// Notes in every instruction of a function the position of its block.
    pub fn place(&mut self, function: &Function) {
        for (position, block) in (0..).zip(&function.blocks) {
            for &inst in &block.insts {
                self[inst].block = position;
            }
            self[block.exit].block = position;
        }
    }

    /// A block that only branches.
    pub fn jump_block(&mut self, label: Id, target: Id) -> Block {
        let exit = self.add(Op::Branch, NONE, &[target.into()]);
        Block { label, insts: Vec::new(), header: None, exit }
    }

    /// Turns a terminator into a plain branch.
    pub fn jump(&mut self, exit: Id, target: Id) {
        self.rewrite(exit, Op::Branch, &[target.into()]);
    }

    /// Turns a terminator into a conditional branch.
    pub fn branch_if(&mut self, exit: Id, condition: Id, if_true: Id, if_false: Id) {
        self.rewrite(exit, Op::BranchConditional, &id_args([condition, if_true, if_false]));
    }

    /// The labels that a terminator leads to, some perhaps more than once.
    #[inline(always)]
    pub fn targets(&self, exit: Id) -> impl DoubleEndedIterator<Item = Id> + Clone {
        // From the first label on, every id is a label.
        let args = match self[exit].op {
            Op::Branch => self.args(exit),
            Op::BranchConditional => &self.args(exit)[OpBranchConditional::TRUE_LABEL.index()..],
            Op::Switch => &self.args(exit)[OpSwitch::DEFAULT.index()..],
            _ => &[],
        };
        args.iter().filter_map(|&arg| self.id_of(arg))
    }

    /// The values of a phi, each with the label that it comes from.
    #[inline]
    pub fn incoming(&self, phi: Id) -> impl Iterator<Item = (Id, Id)> + Clone {
        debug_assert_eq!(self[phi].op, Op::Phi);
        let id = |arg: Arg| self.resolve(Id(arg.into()));
        let (pairs, _) = self.args(phi).as_chunks();
        pairs.iter().map(move |&[value, label]| (id(value), id(label)))
    }

    /// Visits each operand of a [placed](Self::place) instruction, with the block that needs it.
    /// For a phi, that is the one which the edge comes from.
    pub fn for_each_use(&self, user: Id, mut visit: impl FnMut(Id, u32)) {
        if self[user].op == Op::Phi {
            for (value, label) in self.incoming(user) {
                visit(value, self[label].block);
            }
        } else {
            for value in self.ids(user) {
                visit(value, self[user].block);
            }
        }
    }

    /// The value of a phi on the edge from a label.
    pub fn incoming_from(&self, phi: Id, label: Id) -> Option<Id> {
        self.incoming(phi).find(|&(_, from)| from == label).map(|(value, _)| value)
    }

    /// Gives a phi these values, each with its label.
    pub fn set_incoming(&mut self, phi: Id, pairs: &[(Id, Id)]) {
        let args: Args =
            pairs.iter().flat_map(|&(value, label)| [value.into(), label.into()]).collect();
        self.rewrite(phi, Op::Phi, &args);
    }

    /// Changes the value and the label of one of the edges that a phi has.
    #[inline]
    pub fn set_edge(&mut self, phi: Id, edge: usize, value: Id, label: Id) {
        let (pairs, _) = self.args_mut(phi).as_chunks_mut();
        pairs[edge] = [value.into(), label.into()];
    }

    /// Gives each edge of a phi the label that `renamed` has for its own, if any.
    #[inline]
    pub fn relabel_incoming(&mut self, phi: Id, renamed: impl Fn(Id) -> Option<Id>) {
        for index in (1..self.arg_count(phi)).step_by(2) {
            if let Some(label) = self.id_at(phi, index).and_then(&renamed) {
                self.set_id_at(phi, index, label);
            }
        }
    }

    /// Keeps the values of a phi that come from a label which `keep` accepts.
    #[inline]
    pub fn retain_incoming(&mut self, phi: Id, keep: impl Fn(&Program, Id) -> bool) {
        if !self.incoming(phi).all(|(_, label)| keep(self, label)) {
            let kept: SmallVec<[_; 4]> =
                self.incoming(phi).filter(|&(_, label)| keep(self, label)).collect();
            self.set_incoming(phi, &kept);
        }
    }

    /// Gives each phi of a block an undefined value for new edges from these labels.
    pub fn add_undefined_edges(&mut self, block: &Block, labels: &[Id]) {
        for &phi in block.phis(self) {
            let undefined = self.undef(self[phi].ty);
            let added = labels.iter().map(|&label| (undefined, label));
            let pairs: Vec<_> = self.incoming(phi).chain(added).collect();
            self.set_incoming(phi, &pairs);
        }
    }
}
