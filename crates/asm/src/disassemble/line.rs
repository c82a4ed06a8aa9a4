//! Prints one instruction.

use std::io::Write;

use spirant_spirv::{
    Id, Instruction, Module, Op, Operand, OperandClass, OperandContext, ParseError, append_string,
    string_word_count,
};

use super::Names;
use crate::literal::{self, FLOAT_WORD, print_word};

pub const RESET: &str = "\x1b[0m";
pub const GREY: &str = "\x1b[1;30m";
const RED: &str = "\x1b[31m";
const GREEN: &str = "\x1b[32m";
const YELLOW: &str = "\x1b[33m";
const BLUE: &str = "\x1b[34m";

/// spirv-as knows no names for this set, so the text keeps to numbers.
const UNNAMED_SET: &str = "nonsemantic.debugbreak";

pub struct Printer<'m> {
    pub module: &'m Module<'m>,
    pub names: &'m Names,
    pub out: Vec<u8>,
    /// The column of the opcode.
    pub indent: usize,
    pub color: bool,
    pub escape_controls: bool,
}

impl Printer<'_> {
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.out.extend_from_slice(text.as_bytes());
    }

    #[inline]
    pub fn paint(&mut self, color: &str) {
        if self.color {
            self.push(color);
        }
    }

    #[inline(always)]
    pub fn pad(&mut self, count: usize) {
        let end = self.out.len() + count;
        // A copy of fixed size is a single store, while a copy of any other size is a call.
        self.out.extend_from_slice(&[b' '; 16]);
        if count <= 16 { self.out.truncate(end) } else { self.out.resize(end, b' ') }
    }

    /// Prints an instruction without its line end. `nesting` spaces go before the opcode.
    #[inline]
    pub fn instruction(
        &mut self,
        instruction: Instruction<'_>,
        nesting: usize,
    ) -> Result<(), ParseError> {
        match instruction.result_id() {
            Some(id) => self.result(id),
            None => self.pad(self.indent),
        }
        if nesting > 0 {
            self.pad(nesting);
        }

        let module = self.module;
        let words = instruction.words();
        let spec = module.grammar().instruction(instruction.op().0);
        self.push(spec.map_or("", |spec| spec.name()));

        // Names are many, and too long for the quick printer. They skip the general decoding here.
        if let (Op::Name, &[_, target, ref text @ ..]) = (instruction.op(), words)
            && target != 0
            && !self.color
            && string_word_count(text) == Some(text.len())
        {
            self.id(Id(target));
            self.push(" ");
            self.string(text);
            return Ok(());
        }
        module.for_each_operand(instruction, |operand| self.operand(operand, words))
    }

    /// Prints an instruction as its words, in a form that assembles again.
    pub fn unknown_instruction(&mut self, instruction: Instruction<'_>) {
        self.pad(self.indent);
        let _ =
            write!(self.out, "OpUnknown({}, {})", instruction.op().0, instruction.words().len());
        for &word in &instruction.words()[1..] {
            self.push(" ");
            print_word(word, &mut self.out);
        }
    }

    #[inline]
    fn result(&mut self, id: Id) {
        let length = match self.names.friendly(id) {
            [] => id.0.checked_ilog10().unwrap_or(0) as usize + 1,
            name => name.len(),
        };
        self.paint(BLUE);
        self.pad(self.indent.saturating_sub(length + "% = ".len()));
        self.push("%");
        self.names.write(id, &mut self.out);
        self.paint(RESET);
        self.push(" = ");
    }

    #[inline(always)]
    fn id(&mut self, id: Id) {
        if self.color {
            self.push(" ");
            self.push(YELLOW);
            self.push("%");
        } else {
            self.push(" %");
        }
        self.names.write(id, &mut self.out);
        self.paint(RESET);
    }

    /// Prints a space and an operand, unless that is the result id.
    #[inline]
    pub fn operand(&mut self, operand: Operand, words: &[u32]) {
        match operand.class {
            OperandClass::ResultId => {}
            OperandClass::ResultType | OperandClass::IdRef => self.id(operand.id(words)),
            _ => {
                self.push(" ");
                self.immediate(operand, words);
                self.paint(RESET);
            }
        }
    }

    fn immediate(&mut self, operand: Operand, words: &[u32]) {
        let grammar = self.module.grammar();
        let word = operand.word(words);
        match operand.class {
            OperandClass::Text => self.string(operand.words(words)),
            OperandClass::ValueEnum | OperandClass::BitEnum => {
                let kind = grammar.kind(operand.kind);
                for value in kind.values_in(word) {
                    // Like spirv-dis, this prints nothing for an empty mask whose kind has no name
                    // for that.
                    self.push(kind.enumerant(value).map_or("", |enumerant| enumerant.name()));
                    self.push("|");
                }
                self.out.pop();
            }

            OperandClass::ExtOpcode => {
                let import = Id(words[usize::from(operand.start) - 1]);
                let set = self.module.ext_set(import).and_then(|set| set.instructions);
                let named_set = set.filter(|set| set.stem() != UNNAMED_SET);
                self.paint(RED);
                match named_set.and_then(|set| set.instruction(word)) {
                    Some(instruction) => self.push(instruction.name()),
                    None => print_word(word, &mut self.out),
                }
            }

            OperandClass::SpecOpcode => {
                self.paint(RED);
                let operation = grammar.core().instruction(word);
                self.push(operation.map_or("", |operation| &operation.name()["Op".len()..]));
            }

            class => {
                let ty = match class {
                    OperandClass::Float => Some(FLOAT_WORD),
                    OperandClass::TypedNumber => self.module.literal_type(words).ok(),
                    _ => None,
                };
                self.paint(RED);
                match ty {
                    Some(ty) => literal::print(operand.words(words), ty, &mut self.out),
                    None => print_word(word, &mut self.out),
                }
                self.paint(RESET);
            }
        }
    }

    fn string(&mut self, words: &[u32]) {
        self.push("\"");
        self.paint(GREEN);
        let start = self.out.len();
        append_string(words, &mut self.out);
        let needs_escape = |byte: &u8| matches!(byte, b'"' | b'\\');
        if self.out[start..].iter().any(needs_escape) {
            for byte in self.out.split_off(start) {
                if needs_escape(&byte) {
                    self.out.push(b'\\');
                }
                self.out.push(byte);
            }
        }

        if self.escape_controls {
            let text = String::from_utf8_lossy(&self.out.split_off(start)).replace("\r\n", "\n");
            let is_unsafe = |c: char| c.is_control() && c != '\n' && c != '\t';
            self.push(&text.replace(is_unsafe, "\u{FFFD}"));
        }
        self.paint(RESET);
        self.push("\"");
    }
}
