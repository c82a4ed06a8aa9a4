//! The text of the mutable form, for people who work on passes.
//!
//! It looks like assembly, but the ids are those of the rows, aliases are followed, and the loose
//! form of a function is shown as it is. It cannot be read back.

use std::fmt::{self, Display, Formatter};

use spirant_spirv::grammar::Quantifier;
use spirant_spirv::{Grammar, Id, OperandClass, string_word_count};

use super::function::{Block, Function};
use super::inst::{Arg, NONE};
use super::program::Program;

impl Program {
    /// The whole module.
    pub fn print(&self) -> impl Display {
        fmt::from_fn(move |f| {
            for &inst in self.preamble.iter().chain(&self.globals) {
                writeln!(f, "{}", self.print_inst(inst))?;
            }
            for function in &self.functions {
                write!(f, "\n{}", self.print_function(function))?;
            }
            for &inst in &self.epilogue {
                writeln!(f, "{}", self.print_inst(inst))?;
            }
            Ok(())
        })
    }

    /// One function, which need not be in the program's list.
    pub fn print_function(&self, function: &Function) -> impl Display {
        fmt::from_fn(move |f| {
            writeln!(f, "{}", self.print_inst(function.id))?;
            for &parameter in &function.parameters {
                writeln!(f, "  {}", self.print_inst(parameter))?;
            }
            for block in &function.blocks {
                self.write_block(f, block)?;
            }
            Ok(())
        })
    }

    /// One instruction, with its name and its decorations after a semicolon.
    pub fn print_inst(&self, inst: Id) -> impl Display {
        fmt::from_fn(move |f| {
            write!(f, "{inst} = {}", self[inst].op)?;
            if self[inst].ty != NONE {
                write!(f, " {}", self.resolve(self[inst].ty))?;
            }
            self.write_operands(f, inst)?;

            if let Some(name) = self.name_of(inst) {
                write!(f, " ; {name:?}")?;
            }
            for &note in self.decorations(inst) {
                match self.decoration_of(note) {
                    (Some(member), decoration) => write!(f, " ; member {member} {decoration}")?,
                    (None, decoration) => write!(f, " ; {decoration}")?,
                }
                self.write_plainly(f, self.parameters_of(note))?;
            }
            Ok(())
        })
    }

    fn write_block(&self, f: &mut Formatter<'_>, block: &Block) -> fmt::Result {
        write!(f, "{}:", block.label)?;
        if let Some(header) = block.header {
            write!(f, " {:?}, merge {}", header.kind, header.merge)?;
            if header.continue_target != NONE {
                write!(f, ", continue {}", header.continue_target)?;
            }
        }
        writeln!(f)?;

        for inst in block.code() {
            writeln!(f, "  {}", self.print_inst(inst))?;
        }
        Ok(())
    }

    /// Spells out the strings and the enumerants, as far as operands have fixed kinds.
    fn write_operands(&self, f: &mut Formatter<'_>, inst: Id) -> fmt::Result {
        let grammar = Grammar::builtin();
        let specs = grammar.instruction(self[inst].op.0).map_or(&[][..], |spec| spec.arguments());
        let mut rest = self.args(inst);
        for spec in specs.iter().take_while(|spec| spec.quantifier != Quantifier::Variadic) {
            let Some(&first) = rest.first() else { break };
            let kind = grammar.kind(spec.kind);
            let mut length = 1;
            match (spec.class, kind.enumerant(first.into())) {
                (OperandClass::Text, _) => {
                    let words: Vec<u32> = rest.iter().map(|&arg| arg.into()).collect();
                    length = string_word_count(&words).unwrap_or(rest.len());
                    write!(f, " {:?}", self.string_in(rest))?;
                }
                (OperandClass::ValueEnum | OperandClass::BitEnum, Some(enumerant)) => {
                    write!(f, " {}", enumerant.name())?;
                }
                _ => self.write_plainly(f, &[first])?,
            }

            rest = &rest[length..];
            if kind.has_parameters() {
                break;
            }
        }
        self.write_plainly(f, rest)
    }

    fn write_plainly(&self, f: &mut Formatter<'_>, args: &[Arg]) -> fmt::Result {
        for &arg in args {
            match arg {
                Arg::Id(id) => write!(f, " {}", self.resolve(id))?,
                Arg::Word(word) => write!(f, " {word}")?,
            }
        }
        Ok(())
    }
}
