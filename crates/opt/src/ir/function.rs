//! Functions and their blocks.
//!
//! While a function is optimized it is in the *loose form*, which `passes::loose_form` enters and
//! leaves. There, a merge block or continue target that nothing reaches has no block, a loop may
//! lack its back edge, a selection may end in a plain branch, and a variable may be declared in any
//! block.

use spirant_spirv::Id;

use super::inst::NONE;

#[derive(Clone, Debug, Default)]
pub struct Function {
    /// Its `OpFunction`.
    pub id: Id,
    /// A frozen function may have debug instructions among them.
    pub parameters: Vec<Id>,
    /// The entry first. There are none in a declaration.
    pub blocks: Vec<Block>,
    /// Whether it must stay as it is, because something outside refers into it or it asks not to be
    /// optimized.
    pub is_frozen: bool,
    /// In the loose form, the continue targets that were made for loops which were their own.
    pub added_targets: Vec<Id>,
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub label: Id,
    /// What is between the label and the merge instruction or the terminator, with the phis first.
    pub insts: Vec<Id>,
    /// What its merge instruction says, if it heads a construct.
    pub header: Option<Header>,
    /// The terminator.
    pub exit: Id,
}

/// What a header starts (SPIR-V 2.11.2).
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
    /// The merge instruction that has its control mask, or `NONE` for an empty mask. The labels in
    /// that instruction do not count.
    pub control: Id,
}

impl Header {
    /// A switch without cases: a construct that can be left from any depth.
    pub fn breakable(merge: Id) -> Header {
        Header { kind: Construct::Switch, merge, continue_target: NONE, control: NONE }
    }

    /// The merge block, and the continue target or `NONE`.
    #[inline]
    pub fn labels(self) -> [Id; 2] {
        [self.merge, self.continue_target]
    }
}

impl Block {
    /// Whether it is the header of a construct of this kind.
    #[inline]
    pub fn heads(&self, kind: Construct) -> bool {
        self.header.is_some_and(|header| header.kind == kind)
    }

    #[inline]
    pub fn is_loop(&self) -> bool {
        self.heads(Construct::Loop)
    }

    /// Gives the loop that it heads another continue target.
    pub fn set_continue_target(&mut self, label: Id) {
        if let Some(header) = &mut self.header {
            header.continue_target = label;
        }
    }

    /// Keeps those of [`insts`](Self::insts) that `keep` accepts. Unlike `Vec::retain`, it calls
    /// `keep` in one place, where that is inlined.
    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(Id) -> bool) {
        let insts = &mut self.insts[..];
        let mut count = 0;
        for index in 0..insts.len() {
            let inst = insts[index];
            insts[count] = inst;
            count += usize::from(keep(inst));
        }
        self.insts.truncate(count);
    }

    /// Like a loop over [`code`](Self::code), but several times as quick.
    #[inline(always)]
    pub fn visit_code(&self, mut visit: impl FnMut(Id)) {
        // With one call, `visit` is sure to be inlined.
        for index in 0..=self.insts.len() {
            visit(self.insts.get(index).copied().unwrap_or(self.exit));
        }
    }

    /// The instructions between the label and the next, apart from the merge instruction.
    #[inline]
    pub fn code(&self) -> impl Iterator<Item = Id> {
        self.insts.iter().copied().chain([self.exit])
    }
}

impl Function {
    /// Whether it has code that a pass may change.
    pub fn is_open(&self) -> bool {
        !self.blocks.is_empty() && !self.is_frozen
    }

    /// The instructions of every block.
    pub fn code(&self) -> impl Iterator<Item = Id> {
        self.blocks.iter().flat_map(Block::code)
    }

    /// Like a loop over [`code`](Self::code), but several times as quick.
    #[inline(always)]
    pub fn visit_code(&self, mut visit: impl FnMut(Id)) {
        for block in &self.blocks {
            block.visit_code(&mut visit);
        }
    }

    /// Every instruction, the labels included.
    pub fn all(&self) -> impl Iterator<Item = Id> {
        let head = std::iter::once(self.id).chain(self.parameters.iter().copied());
        let labels = self.blocks.iter().map(|block| block.label);
        head.chain(labels).chain(self.code())
    }

    /// About how many instructions it has.
    pub fn size(&self) -> usize {
        // A block also has a label, a terminator and perhaps a merge instruction.
        let size = |block: &Block| block.insts.len() + 2 + usize::from(block.header.is_some());
        self.blocks.iter().map(size).sum()
    }
}
