//! Copies of instructions and blocks.

use spirant_spirv::Id;

use super::function::{Block, Header};
use super::inst::{Arg, Inst, NONE};
use super::program::Program;
use super::side_table::SideTable;

impl Program {
    /// A copy with the same operands.
    #[inline]
    pub fn duplicate(&mut self, inst: Id) -> Id {
        let original = self[inst];
        let start = self.pool.len() as u32;
        let operands = original.start as usize..(original.start + original.len) as usize;
        self.pool.extend_from_within(operands);
        self.push(Inst { start, alias: NONE, ..original })
    }

    /// What stands for an id in a copy that [`copy_blocks`](Self::copy_blocks) has made.
    #[inline]
    pub fn copied(&self, id: Id, copies: &SideTable<Id>) -> Id {
        let id = self.resolve(id);
        copies.get(id).unwrap_or(id)
    }

    /// Copies blocks, and notes in `copies` what stands for each original.
    ///
    /// What is in the table already is not copied, so the caller can put a value in the place of a
    /// parameter or a phi.
    pub fn copy_blocks(&mut self, blocks: &[Block], copies: &mut SideTable<Id>) -> Vec<Block> {
        let first_operand = self.pool.len();
        let mut result = Vec::with_capacity(blocks.len());
        for block in blocks {
            let mut insts = Vec::with_capacity(block.insts.len());
            for &inst in &block.insts {
                if !copies.contains(inst) {
                    let copy = self.duplicate(inst);
                    copies.set(inst, copy);
                    insts.push(copy);
                }
            }

            // A merge block that nothing reaches still needs a label of its own.
            let header = block.header.map(|header| Header {
                merge: self.copy_label(header.merge, copies),
                continue_target: self.copy_label(header.continue_target, copies),
                ..header
            });
            let label = self.copy_label(block.label, copies);
            result.push(Block { label, insts, header, exit: self.duplicate(block.exit) });
        }

        // An operand may name what comes later, so operands are mapped once all is copied.
        for index in first_operand..self.pool.len() {
            if let Arg::Id(id) = self.pool[index] {
                self.pool[index] = Arg::Id(self.copied(id, copies));
            }
        }
        result
    }

    fn copy_label(&mut self, label: Id, copies: &mut SideTable<Id>) -> Id {
        if label == NONE || copies.contains(label) {
            return self.copied(label, copies);
        }
        let copy = self.duplicate(label);
        copies.set(label, copy);
        copy
    }
}
