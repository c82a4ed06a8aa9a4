//! Prints instructions one at a time, for tools that lay out the lines themselves.

use spirant_spirv::{Instruction, Module};

use super::line::Printer;
use super::quick::{self, Buffer};
use super::{DisassembleOptions, INDENT, Names};

/// Gives the text of any instruction of a module, without an allocation for each.
pub struct LinePrinter<'m> {
    printer: Printer<'m>,
    buffer: Buffer,
}

impl<'m> LinePrinter<'m> {
    /// Of the options, only `no_indent` and `escape_controls` count.
    pub fn new(module: &'m Module<'m>, names: &'m Names, options: &DisassembleOptions) -> Self {
        let printer = Printer {
            module,
            names,
            out: Vec::new(),
            indent: if options.no_indent { 0 } else { INDENT },
            color: false,
            escape_controls: options.escape_controls,
        };
        LinePrinter { printer, buffer: [0; size_of::<Buffer>()] }
    }

    /// The text with its line end. A malformed instruction is shown as its words.
    #[inline]
    pub fn line(&mut self, instruction: Instruction<'_>) -> &[u8] {
        let Printer { module, names, indent, .. } = self.printer;
        if let Some(text) = quick::line(module, names, instruction, indent, &mut self.buffer) {
            return text;
        }

        self.printer.out.clear();
        if self.printer.instruction(instruction, 0).is_err() {
            self.printer.out.clear();
            self.printer.unknown_instruction(instruction);
        }
        self.printer.out.push(b'\n');
        &self.printer.out
    }
}
