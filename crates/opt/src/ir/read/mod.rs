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
        program.read(module)?;
        program.finish_reading();
        program.reindex_globals();
        Ok(program)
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
        self.insts.reserve(module.instruction_count() * 2);
        self.pool.reserve(module.words().len());
        for instruction in module.instructions() {
            self.translate(module, instruction, base)?;
        }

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

    /// Adds the row of an instruction, with each id turned into that of its definition's row.
    #[inline]
    fn translate(
        &mut self,
        module: &Module<'_>,
        instruction: Instruction<'_>,
        base: usize,
    ) -> Result<()> {
        let mut undefined = None;
        let mut row_of = |id: Id| match module.def_index(id) {
            Some(index) => Id((base + index) as u32),
            None => *undefined.insert(id),
        };

        // Every operand starts as a word, and then the grammar tells which are ids.
        let start = self.pool.len();
        let arguments = instruction.arguments();
        self.pool.extend(arguments.iter().map(|&word| Arg::Word(word)));
        let skipped = instruction.words().len() - arguments.len();
        module.for_each_id(instruction, |index, id| {
            if let Some(arg) = self.pool.get_mut((start + index).wrapping_sub(skipped)) {
                *arg = row_of(id).into();
            }
        })?;
        let ty = instruction.result_type().map_or(NONE, row_of);
        if let Some(id) = undefined {
            return Err(invalid(instruction, &format!("uses {id}, which is not defined")));
        }

        let op = instruction.op();
        let start = start as u32;
        let len = arguments.len() as u32;
        self.push(Inst { op, is_global: true, ty, start, len, block: NO_BLOCK, ..Inst::default() });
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

fn invalid(instruction: Instruction<'_>, fault: &str) -> Error {
    Error::Invalid(format!("{} at word {} {fault}", instruction.op(), instruction.offset()))
}
