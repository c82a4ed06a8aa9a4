//! Prints the usual short instruction without colour.
//!
//! The line is put together in a buffer of fixed size, by copies of fixed size, so it takes few
//! checks and no calls.

use spirant_spirv::{Id, Instruction, KindId, Module, Op, OperandContext};

use super::names::{CHUNK, Names};
use crate::literal::word_digits;

const MAX_OPERANDS: usize = 10;
const MAX_NAME: usize = 64;
/// No line that is printed here is this long.
const MAX_LINE: usize = 512;

/// Has room for a copy that starts at the end of the longest line.
pub type Buffer = [u8; MAX_LINE + MAX_NAME];

/// A method that gives `None` has met something that needs the general printer.
struct Line<'a> {
    buffer: &'a mut Buffer,
    len: usize,
}

impl Line<'_> {
    /// Appends the first `len` of some bytes.
    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: &[u8; N], len: usize) {
        // The remainder changes nothing, but proves to the compiler that the copy is in bounds.
        self.buffer[self.len % MAX_LINE..][..N].copy_from_slice(bytes);
        self.len += len;
    }

    #[inline(always)]
    fn name(&mut self, name: &str) -> Option<()> {
        self.buffer[self.len % MAX_LINE..][..MAX_NAME]
            .get_mut(..name.len())?
            .copy_from_slice(name.as_bytes());
        self.len += name.len();
        Some(())
    }

    #[inline(always)]
    fn word(&mut self, word: u32) -> Option<()> {
        let (digits, len) = word_digits(word)?;
        self.put(&digits, len);
        Some(())
    }

    #[inline(always)]
    fn id(&mut self, names: &Names, id: u32) -> Option<()> {
        match names.name_chunk(Id(id))? {
            (_, 0) => self.word(id),
            (name, len) => {
                self.put(name, len);
                Some(())
            }
        }
    }

    /// Appends an operand. The id 0 is an error, which the general printer reports.
    #[inline(always)]
    fn operand(&mut self, names: &Names, id: u32) -> Option<()> {
        if id == 0 {
            return None;
        }
        self.put(b" %", 2);
        self.id(names, id)
    }

    /// Starts the line with a result, so that the opcode lands in column `indent` if there is room.
    #[inline(always)]
    fn result(&mut self, names: &Names, id: Id, indent: usize) -> Option<()> {
        let len = match names.name_chunk(id)? {
            (_, 0) => id.0.checked_ilog10()? as usize + 1,
            (_, len) => len,
        };
        self.len = indent.saturating_sub(len + "% = ".len());
        self.put(b"%", 1);
        self.id(names, id.0)?;
        self.put(b" = ", 3);
        Some(())
    }
}

/// The text of an instruction whose opcode goes in column `indent`, unless it needs the general
/// printer.
#[inline]
pub fn line<'b>(
    module: &Module<'_>,
    names: &Names,
    instruction: Instruction<'_>,
    indent: usize,
    buffer: &'b mut Buffer,
) -> Option<&'b [u8]> {
    let op = instruction.op();
    let arguments = instruction.arguments();
    let count = instruction.words().len() - 1;
    if count > MAX_OPERANDS {
        return None;
    }
    let spec = module.grammar().instruction(op.0)?;

    // The arguments are this many ids, and then immediates.
    let id_count = match (op, count) {
        (Op::CompositeExtract, 3..) => 1,
        (Op::VectorShuffle, 4..) => 2,
        (Op::Constant | Op::Variable, 3) => 0,
        _ if spec.takes_only_ids(count) => arguments.len(),
        _ => return None,
    };
    let (ids, integers) = arguments.split_at_checked(id_count)?;

    // The start of the buffer is filled with spaces, so to indent is to skip some.
    let mut line = Line { buffer, len: 0 };
    line.put(&[b' '; CHUNK], 0);
    match instruction.result_id() {
        None => line.len = indent,
        Some(Id(0)) => return None,
        Some(id) => line.result(names, id, indent)?,
    }

    line.name(spec.name())?;
    if let Some(ty) = instruction.result_type() {
        line.operand(names, ty.0)?;
    }
    for &id in ids {
        line.operand(names, id)?;
    }

    if op == Op::Constant {
        if module.number_type(instruction.id(1))?.word_count() != 1 {
            return None;
        }
        let (literal, len) = names.literal_chunk(instruction.id(2))?;
        line.put(b" ", 1);
        line.put(literal, len);
    } else if op == Op::Variable {
        let storage = module.grammar().kind(KindId::StorageClass).enumerant(instruction.word(3));
        line.put(b" ", 1);
        line.name(storage.filter(|storage| storage.parameters().is_empty())?.name())?;
    } else {
        for &integer in integers {
            line.put(b" ", 1);
            line.word(integer)?;
        }
    }
    line.put(b"\n", 1);
    let Line { buffer, len } = line;
    buffer.get(..len)
}
