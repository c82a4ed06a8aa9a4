//! Section headings, and the notes at the end of a line.

use std::io::Write;

use rustc_hash::FxHashMap;
use spirant_spirv::{Id, Instruction, Op, ParseError};

use super::DisassembleOptions;
use super::line::{GREY, Printer, RESET};

/// Notes start in this column or a later one, which is a multiple of four.
const NOTE_COLUMN: usize = 52;
/// A longer line does not push the notes of the following lines to the right.
const MAX_SHARED_COLUMN: usize = 256;

/// Each heading, and the grammar's class of the first instruction under it.
const HEADINGS: [(&str, &str); 3] = [
    ("Annotations", "Annotation"),
    ("Debug Information", "Debug"),
    ("Types, variables and constants", "Type-Declaration"),
];

#[derive(Default)]
pub struct Comments {
    has_heading: [bool; HEADINGS.len()],
    /// The decorations of each id as text.
    decorations: FxHashMap<Id, Vec<u8>>,
    /// Where the note of the line before starts, or 0.
    column: usize,
}

impl Comments {
    /// Prints the heading that belongs before an instruction, if any does.
    pub fn heading(
        &mut self,
        printer: &mut Printer<'_>,
        instruction: Instruction<'_>,
        options: &DisassembleOptions,
    ) {
        let spec = printer.module.grammar().instruction(instruction.op().0);
        let class = spec.map_or("", |spec| spec.class());
        let section = HEADINGS.iter().position(|&(_, first)| first == class);
        let title = match (instruction.op(), section) {
            (Op::Function, _) => {
                if options.nested_indent {
                    printer.push("\n");
                }
                format!("Function {}", printer.names.name(instruction.id(2)))
            }
            // As in spirv-dis, these two open no section.
            (Op::TypeForwardPointer | Op::DecorationGroup, _) => return,
            (_, Some(index)) if !self.has_heading[index] => {
                self.has_heading[index] = true;
                let (heading, _) = HEADINGS[index];
                heading.into()
            }
            _ => return,
        };
        let _ = write!(printer.out, "\n{:1$}; {title}\n", "", printer.indent);
    }

    /// Adds the notes of an instruction to the line that starts at `line_start`.
    pub fn note(
        &mut self,
        printer: &mut Printer<'_>,
        instruction: Instruction<'_>,
        line_start: usize,
        options: &DisassembleOptions,
    ) -> Result<(), ParseError> {
        let mut notes: Vec<Vec<u8>> = Vec::new();
        if options.offsets {
            let (grey, reset) = if printer.color { (GREY, RESET) } else { ("", "") };
            notes.push(format!("{grey}{:#010x}{reset}", instruction.offset() * 4).into());
        }
        if options.comments {
            match instruction.op() {
                Op::Name => notes.push(format!("id {}", instruction.id(1)).into()),
                Op::Decorate => self.remember_decoration(printer, instruction)?,
                _ => {
                    if let Some(id) = instruction.result_id()
                        && let Some(text) = self.decorations.remove(&id)
                    {
                        notes.push(text);
                    }
                }
            }
        }

        if notes.is_empty() {
            self.column = 0;
            return Ok(());
        }

        // The notes of successive lines are aligned.
        let width = visible_width(&printer.out[line_start..]);
        let column = (width + 2).next_multiple_of(4).max(self.column).max(NOTE_COLUMN);
        self.column = column.min(MAX_SHARED_COLUMN);
        printer.pad(column - width);
        printer.push("; ");
        printer.out.extend(notes.join(&b", "[..]));
        Ok(())
    }

    /// Keeps the text of a decoration for the line that defines its target.
    fn remember_decoration(
        &mut self,
        printer: &mut Printer<'_>,
        instruction: Instruction<'_>,
    ) -> Result<(), ParseError> {
        let module = printer.module;

        // The operands after the target are printed at the end of the output, and then taken out of
        // it.
        let start = printer.out.len();
        module.for_each_operand(instruction, |operand| {
            if operand.start > 1 {
                printer.operand(operand, instruction.words());
            }
        })?;

        let text = printer.out.split_off(start);
        let known = self.decorations.entry(instruction.id(1)).or_default();

        // Each operand comes after a space, which the first decoration does not need.
        let text = if known.is_empty() {
            text.get(1..).unwrap_or_default()
        } else {
            known.push(b',');
            &text
        };
        // A line break in a string would end the comment.
        known.extend(
            text.iter().map(|&byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte }),
        );
        Ok(())
    }
}

/// The length of a line without its colour codes.
fn visible_width(line: &[u8]) -> usize {
    // A code starts with the escape character, and ends with `m`.
    let after_code = |piece: &[u8]| {
        piece.iter().position(|&byte| byte == b'm').map_or(0, |end| piece.len() - end - 1)
    };
    let mut pieces = line.split(|&byte| byte == 0x1b);
    pieces.next().map_or(0, <[u8]>::len) + pieces.map(after_code).sum::<usize>()
}
