//! The instructions, blocks and functions of a draft.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirant_spirv::{Id, Op, OpTraits};

/// Names an instruction for as long as it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub u32);

/// A word after an instruction's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arg {
    Id(Id),
    Word(u32),
}

impl From<Arg> for u32 {
    fn from(arg: Arg) -> u32 {
        match arg {
            Arg::Id(Id(word)) | Arg::Word(word) => word,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Inst {
    pub key: Key,
    pub op: Op,
    pub ty: Option<Id>,
    pub id: Option<Id>,
    pub args: SmallVec<[Arg; 4]>,
}

impl Inst {
    /// An argument as a number, or 0 past the end.
    pub fn word(&self, index: usize) -> u32 {
        self.args.get(index).map_or(0, |&arg| arg.into())
    }

    /// An argument as an id.
    pub fn operand(&self, index: usize) -> Id {
        Id(self.word(index))
    }

    /// The ids among its arguments.
    pub fn operands(&self) -> impl Iterator<Item = Id> {
        self.args.iter().filter_map(|arg| if let Arg::Id(id) = *arg { Some(id) } else { None })
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Id> {
        self.args.iter_mut().filter_map(|arg| if let Arg::Id(id) = arg { Some(id) } else { None })
    }

    /// Its type and its operands.
    pub fn uses(&self) -> impl Iterator<Item = Id> {
        self.ty.into_iter().chain(self.operands())
    }

    /// Makes it another operation on ids.
    pub fn rewrite(&mut self, op: Op, operands: &[Id]) {
        self.op = op;
        self.args = operands.iter().copied().map(Arg::Id).collect();
    }

    pub fn is_merge(&self) -> bool {
        matches!(self.op, Op::SelectionMerge | Op::LoopMerge)
    }

    /// Whether it is a part of the control flow, and not of what a block does.
    pub fn is_control(&self) -> bool {
        self.is_merge() || self.op.has(OpTraits::TERMINATOR)
    }

    pub fn len(&self) -> usize {
        1 + usize::from(self.ty.is_some()) + usize::from(self.id.is_some()) + self.args.len()
    }

    pub fn write(&self, words: &mut Vec<u32>) {
        words.push((self.len() as u32) << 16 | u32::from(self.op.0));
        words.extend(self.ty.iter().chain(&self.id).map(|id| id.0));
        words.extend(self.args.iter().map(|&arg| u32::from(arg)));
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Id,
    /// All that follows the label.
    pub code: Vec<Inst>,
}

impl Block {
    /// Line markers may follow it.
    pub fn terminator(&self) -> Option<&Inst> {
        self.code.iter().rfind(|inst| inst.op.has(OpTraits::TERMINATOR))
    }

    pub fn terminator_mut(&mut self) -> Option<&mut Inst> {
        self.code.iter_mut().rfind(|inst| inst.op.has(OpTraits::TERMINATOR))
    }

    pub fn merge(&self) -> Option<&Inst> {
        let mut last =
            self.code.iter().rev().filter(|inst| !matches!(inst.op, Op::Line | Op::NoLine));
        last.nth(1).filter(|inst| inst.is_merge())
    }

    /// The labels that its terminator names.
    pub fn targets(&self) -> impl Iterator<Item = Id> {
        self.terminator().into_iter().flat_map(|branch| {
            let conditions = match branch.op {
                Op::Branch => 0,
                Op::BranchConditional | Op::Switch => 1,
                _ => branch.args.len(),
            };
            branch.operands().skip(conditions)
        })
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub definition: Inst,
    /// Its parameters, and line markers.
    pub head: Vec<Inst>,
    pub blocks: Vec<Block>,
    /// What stands between its end and the next function.
    pub tail: Vec<Inst>,
    /// Whether it may be changed.
    pub is_open: bool,
}

impl Function {
    pub fn id(&self) -> Id {
        self.definition.id.unwrap_or_default()
    }

    pub fn parameters(&self) -> impl Iterator<Item = &Inst> {
        self.head.iter().filter(|inst| inst.op == Op::FunctionParameter)
    }

    /// The instructions of its blocks.
    pub fn code(&self) -> impl DoubleEndedIterator<Item = &Inst> {
        self.blocks.iter().flat_map(|block| &block.code)
    }

    pub fn code_mut(&mut self) -> impl Iterator<Item = &mut Inst> {
        self.blocks.iter_mut().flat_map(|block| &mut block.code)
    }

    /// All but its labels and its end.
    pub fn instructions(&self) -> impl Iterator<Item = &Inst> {
        [&self.definition].into_iter().chain(&self.head).chain(self.code()).chain(&self.tail)
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&Inst) -> bool) {
        self.head.retain(&mut keeps);
        for block in &mut self.blocks {
            block.code.retain(&mut keeps);
        }
        self.tail.retain(&mut keeps);
    }

    /// Makes its code use other ids. A replacement may be replaced in turn.
    pub fn replace_uses(&mut self, replacements: &FxHashMap<Id, Id>) {
        // A longer chain, or a cycle, leaves an id without a definition, which is then repaired.
        const MAX_CHAIN: usize = 64;
        for id in self.code_mut().flat_map(Inst::operands_mut) {
            let chain = std::iter::successors(Some(*id), |id| replacements.get(id).copied());
            *id = chain.take(MAX_CHAIN).last().unwrap_or(*id);
        }
    }
}
