//! Reads a module into a program. Several modules may be read into one, for linking.
//!
//! The module need not have been validated. What the passes could not survive is refused here, and
//! any other fault is for the validator to find in the result.

mod groups;
mod references;
mod sorter;
mod traits;

use spirant_spirv::{Grammar, Id, Instruction, Module, Op, ParseError, ParseErrorKind};

use super::inst::{Arg, Inst, NO_BLOCK, NONE};
use super::operand::has_required_operands;
use super::program::Program;
use crate::error::{Error, Result};
use sorter::Sorter;

impl Program {
    pub fn from_module(module: &Module<'_>) -> Result<Program> {
        let mut program = Program::new(module.header());
        // Inlining and unrolling add about as much again.
        program.reserve(module.instruction_count() * 2, module.words().len());
        program.read(module)?;
        program.finish_reading();
        program.reindex_globals();
        Ok(program)
    }

    /// Makes room for so many more instructions, and words of operands.
    pub fn reserve(&mut self, instructions: usize, words: usize) {
        self.insts.reserve_exact(instructions);
        self.pool.reserve_exact(words);
    }

    /// Appends the instructions of a module to each list. After the last module, call
    /// [`finish_reading`](Self::finish_reading).
    pub fn read(&mut self, module: &Module<'_>) -> Result<()> {
        if let Some(second) = module.first_redefinition() {
            let kind = ParseErrorKind::Redefinition(second.result_id().unwrap_or_default());
            return Err(ParseError::new(second.offset(), kind).into());
        }

        // The id of a row is `base` plus the position of its instruction in the module.
        let base = self.insts.len();
        let row_of = |instruction: Instruction<'_>| Id((base + instruction.index()) as u32);
        self.translate(module)?;

        // Decoding has found the operands that the module's grammar requires. Passes rely on those
        // of the built-in one.
        if !std::ptr::eq(module.grammar(), Grammar::builtin())
            && let Some(odd) = module.instructions().find(|&odd| !self.is_well_formed(row_of(odd)))
        {
            return Err(invalid(odd, "lacks an operand that SPIR-V requires"));
        }

        let first_function = self.functions.len();
        let mut sorter = Sorter::new(self, Id(base as u32));
        for instruction in module.instructions() {
            sorter.sort(row_of(instruction)).map_err(|fault| invalid(instruction, fault))?;
        }
        let notes = sorter.finish().map_err(|fault| Error::Invalid(fault.into()))?;
        groups::attach_notes(self, notes);

        references::check(self, Id(base as u32), first_function)
            .map_err(|(id, fault)| invalid(module.instruction(id.0 as usize - base), fault))
    }

    /// Works out what holds for the whole program, once all modules are read.
    pub fn finish_reading(&mut self) {
        groups::drop_unused(self);
        self.traits = traits::of(self);
    }

    /// Adds a row for each instruction, with each id turned into that of its definition's row.
    fn translate(&mut self, module: &Module<'_>) -> Result<()> {
        let Program { insts, pool, .. } = self;
        let base = insts.len();
        for instruction in module.instructions() {
            let mut undefined = None;
            let mut row_of = |id: Id| match module.def_index(id) {
                Some(index) => Id((base + index) as u32),
                None => *undefined.insert(id),
            };

            // The grammar tells which operands are ids. What lies between those is words.
            let start = pool.len() as u32;
            let words = instruction.words();
            let len = instruction.arguments().len();
            let mut next = words.len() - len;
            module.for_each_id(instruction, |index, id| {
                if index > next {
                    push_words(pool, &words[next..index]);
                }
                if index >= next {
                    pool.push(row_of(id).into());
                    next = index + 1;
                }
            })?;
            if next < words.len() {
                push_words(pool, &words[next..]);
            }

            let ty = instruction.result_type().map_or(NONE, row_of);
            if let Some(id) = undefined {
                return Err(invalid(instruction, &format!("uses {id}, which is not defined")));
            }
            let op = instruction.op();
            let len = len as u32;
            let row = Inst { op, ty, start, len, block: NO_BLOCK, ..Inst::default() };
            insts.push(Inst { is_global: true, ..row });
        }
        Ok(())
    }

    /// Whether an instruction, and any operation in it, has the operands that its opcode requires.
    pub(super) fn is_well_formed(&self, inst: Id) -> bool {
        match (self[inst].op, self.args(inst)) {
            (Op::SpecConstantOp, [Arg::Word(op), operands @ ..]) => {
                has_required_operands(Op(*op as u16), operands)
            }
            (op, args) => has_required_operands(op, args),
        }
    }
}

#[inline(never)]
fn push_words(pool: &mut Vec<Arg>, words: &[u32]) {
    pool.extend(words.iter().map(|&word| Arg::Word(word)));
}

fn invalid(instruction: Instruction<'_>, fault: &str) -> Error {
    Error::Invalid(format!("{} at word {} {fault}", instruction.op(), instruction.offset()))
}
