//! Copies of instructions and blocks. The marks map each original to what stands for it in the
//! copy.

use super::{Arg, Block, Header, Id, Inst, NONE, Program};

impl Program {
    /// A copy with the same operands.
    #[inline]
    pub fn duplicate(&mut self, inst: Id) -> Id {
        let original = self[inst];
        let start = self.pool.len() as u32;
        self.pool
            .extend_from_within(original.start as usize..(original.start + original.len) as usize);
        self.push(Inst { start, mark_age: 0, alias: NONE, ..original })
    }

    /// What stands for an id in the copy.
    #[inline]
    pub fn copied(&self, id: Id) -> Id {
        let id = self.resolve(id);
        self.mark(id).map_or(id, Id)
    }

    /// Copies blocks, apart from the instructions that already have a mark.
    pub fn copy_blocks(&mut self, blocks: &[Block]) -> Vec<Block> {
        let first = self.pool.len();
        let copy = |program: &mut Program, inst: Id| {
            program.mark(inst).is_none().then(|| {
                let copy = program.duplicate(inst);
                program.set_mark(inst, copy.0);
                copy
            })
        };

        let mut copies = Vec::with_capacity(blocks.len());
        for block in blocks {
            let mut insts = Vec::with_capacity(block.insts.len());
            insts.extend(block.insts.iter().filter_map(|&inst| copy(self, inst)));
            // A merge block that nothing reaches still needs a label of its own.
            let mut label = |label: Id| {
                if label == NONE { NONE } else { copy(self, label).unwrap_or(self.copied(label)) }
            };
            let header = block.header.map(|header| Header {
                merge: label(header.merge),
                continue_target: label(header.continue_target),
                ..header
            });
            copies.push(Block {
                label: label(block.label),
                insts,
                header,
                exit: self.duplicate(block.exit),
            });
        }

        for index in first..self.pool.len() {
            if let Arg::Id(id) = self.pool[index] {
                self.pool[index] = Arg::Id(self.copied(id));
            }
        }
        copies
    }
}
