//! Instructions that the grammar lacks: `OpUnknown`, and misspelt opcodes.

use spirant_spirv::NumberType;

use super::error::quote;
use super::lexer::{Token, TokenKind};
use super::{AssembleError, Assembler, Result};
use crate::literal::UNSIGNED_WORD;

impl Assembler<'_> {
    /// Reads `OpUnknown(opcode, word count)` and its operands, or fails.
    #[cold]
    pub(super) fn unknown_instruction(&mut self) -> Result<()> {
        let token = self.opcode;
        if token.text != b"OpUnknown" {
            return Err(self.no_opcode(token));
        }
        if let Some(result) = self.result {
            return Err(self.error(result, "`OpUnknown` takes its result id as an operand".into()));
        }

        self.punctuation("(")?;
        let opcode = self.half_word()?;
        self.punctuation(",")?;
        let count = self.half_word()?;
        self.punctuation(")")?;

        self.words.push(count << 16 | opcode);
        while self.words.len() - self.start < count as usize && !self.lexer.next.ends_operands() {
            let operand = self.lexer.take();
            self.raw_operand(operand)?;
        }
        let found = self.words.len() - self.start;
        if found != count as usize {
            let message = format!("`OpUnknown` states {count} words, but has {found}");
            return Err(self.error(token, message));
        }
        Ok(())
    }

    /// The error for a token that stands where an opcode belongs.
    fn no_opcode(&self, token: Token<'_>) -> Box<AssembleError> {
        if token.kind == TokenKind::Id {
            let found = quote(token.text);
            self.error(token, format!("expected an instruction, found {found} and no `=`"))
        } else if token.text.to_ascii_lowercase().starts_with(b"op") {
            let names = self.grammar.core().instructions().map(|instruction| instruction.name());
            self.unknown("opcode", token, names)
        } else {
            self.expected("an instruction", token)
        }
    }

    fn punctuation(&mut self, mark: &str) -> Result<()> {
        let token = self.lexer.take();
        if token.text != mark.as_bytes() {
            return Err(self.expected(&format!("`{mark}`"), token));
        }
        Ok(())
    }

    fn half_word(&mut self) -> Result<u32> {
        let token = self.lexer.take();
        self.parse_number(token, NumberType { width: 16, ..UNSIGNED_WORD }).map(|bits| bits as u32)
    }
}
