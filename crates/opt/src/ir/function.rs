//! Functions and their blocks.
//!
//! While a function is optimized its structure is looser than SPIR-V's, and `passes::finish` makes
//! up the difference: a merge block or continue target that nothing reaches has no block, a loop
//! may lack its back edge, a selection may end in a plain branch, and a variable may be declared in
//! any block.

use smallvec::SmallVec;
use spirant_spirv::Op;

use super::{Arg, Args, Id, NONE, Program};

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its `OpFunction`.
    pub id: Id,
    /// In a frozen function, with any debug instructions among them.
    pub parameters: Vec<Id>,
    /// The entry first. There are none in a declaration.
    pub blocks: Vec<Block>,
    /// Whether it must stay as it is, because something outside refers into it or it asks not to be
    /// optimized.
    pub is_frozen: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub label: Id,
    /// The phis first.
    pub insts: Vec<Id>,
    pub header: Option<Header>,
    /// The terminator.
    pub exit: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    If,
    Switch,
    Loop,
}

/// What a merge instruction says.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub kind: Construct,
    pub merge: Id,
    /// `NONE` in a selection.
    pub continue_target: Id,
    /// An instruction whose operands are the control mask and its parameters, or `NONE`.
    pub control: Id,
}

impl Header {
    /// A switch without cases: a construct that can be left from any depth.
    pub fn breakable(merge: Id) -> Header {
        Header { kind: Construct::Switch, merge, continue_target: NONE, control: NONE }
    }
}

impl Block {
    pub fn is_loop(&self) -> bool {
        self.header.is_some_and(|header| header.kind == Construct::Loop)
    }

    /// The phis.
    #[inline]
    pub fn phis(&self, program: &Program) -> &[Id] {
        &self.insts[..self.insts.iter().take_while(|&&inst| program[inst].op == Op::Phi).count()]
    }

    /// The instructions between the label and the next, apart from the merge instruction.
    #[inline]
    pub fn code(&self) -> impl Iterator<Item = Id> {
        self.insts.iter().copied().chain([self.exit])
    }
}

impl Function {
    /// The instructions of every block.
    pub fn code(&self) -> impl Iterator<Item = Id> {
        self.blocks.iter().flat_map(Block::code)
    }

    /// Every instruction, the labels included.
    pub fn all(&self) -> impl Iterator<Item = Id> {
        let labels = self.blocks.iter().map(|block| block.label);
        std::iter::once(self.id)
            .chain(self.parameters.iter().copied())
            .chain(labels)
            .chain(self.code())
    }

    /// About how many instructions it has.
    pub fn size(&self) -> usize {
        self.blocks
            .iter()
            .map(|block| block.insts.len() + 2 + usize::from(block.header.is_some()))
            .sum()
    }
}

impl Program {
    /// The position of a label's block, if it has one.
    #[inline]
    pub fn position(&self, label: Id) -> Option<usize> {
        (self[label].block != super::NO_BLOCK).then_some(self[label].block as usize)
    }

    pub fn label(&mut self) -> Id {
        self.add(Op::Label, NONE, &[])
    }

    /// A block that only branches.
    pub fn jump_block(&mut self, label: Id, target: Id) -> Block {
        Block {
            label,
            insts: Vec::new(),
            header: None,
            exit: self.add(Op::Branch, NONE, &[target.into()]),
        }
    }

    /// The labels that a terminator leads to, some perhaps more than once.
    #[inline]
    pub fn targets(&self, exit: Id) -> impl DoubleEndedIterator<Item = Id> + Clone {
        let args = match self[exit].op {
            Op::Branch => self.args(exit),
            Op::BranchConditional | Op::Switch => self.args(exit).get(1..).unwrap_or_default(),
            _ => &[],
        };
        args.iter()
            .filter_map(|arg| if let Arg::Id(id) = *arg { Some(self.resolve(id)) } else { None })
    }

    /// Puts `new` wherever an instruction has the operand `old`.
    pub fn substitute(&mut self, inst: Id, old: Id, new: Id) {
        self.resolve_args(inst);
        for arg in self.args_mut(inst).iter_mut().filter(|arg| **arg == Arg::Id(old)) {
            *arg = Arg::Id(new);
        }
    }

    /// Turns a terminator into a plain branch.
    pub fn jump(&mut self, exit: Id, target: Id) {
        self.rewrite(exit, Op::Branch, &[target.into()]);
    }

    /// The values of a phi, each with the label that it comes from.
    #[inline]
    pub fn incoming(&self, phi: Id) -> impl Iterator<Item = (Id, Id)> + Clone {
        (0..self.arg_count(phi) / 2)
            .map(move |pair| (self.id(phi, 2 * pair), self.id(phi, 2 * pair + 1)))
    }

    /// The value of a phi on the edge from a label.
    pub fn incoming_from(&self, phi: Id, label: Id) -> Option<Id> {
        self.incoming(phi).find(|&(_, from)| from == label).map(|(value, _)| value)
    }

    pub fn set_incoming(&mut self, phi: Id, pairs: &[(Id, Id)]) {
        let args: Args =
            pairs.iter().flat_map(|&(value, label)| [value.into(), label.into()]).collect();
        self.rewrite(phi, Op::Phi, &args);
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
            let pairs: Vec<_> =
                self.incoming(phi).chain(labels.iter().map(|&label| (undefined, label))).collect();
            self.set_incoming(phi, &pairs);
        }
    }

    /// Sets [`Inst::block`](super::Inst::block) for every instruction of a function.
    pub fn place(&mut self, function: &Function) {
        for (position, block) in function.blocks.iter().enumerate() {
            for inst in block.code() {
                self[inst].block = position as u32;
            }
        }
    }
}
