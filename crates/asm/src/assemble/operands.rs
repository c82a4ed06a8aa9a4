//! Reads the operands of an instruction as the grammar describes them.
//!
//! After an immediate (`!word`) the grammar no longer applies, and each token stands for itself.

use spirant_spirv::grammar::{InstructionSet, OperandSpec, Quantifier};
use spirant_spirv::{
    Id, KindId, NumberType, OperandClass, OperandContext, ParseErrorKind, encode_string,
};

use super::error::quote;
use super::lexer::{Token, TokenKind, string_end};
use super::{Assembler, Result};
use crate::literal::{self, FLOAT_WORD, SIGNED_WORD, UNSIGNED_WORD};

/// How deep parameters and embedded opcodes may nest. The published grammars reach three.
const MAX_DEPTH: u8 = 8;

/// Whether the grammar still applies to the rest of the instruction, or all of that has been read.
#[derive(PartialEq, Eq)]
enum Flow {
    Typed,
    Finished,
}

impl<'t> Assembler<'t> {
    #[inline]
    pub(super) fn operands(&mut self, specs: &[OperandSpec]) -> Result<()> {
        self.list(specs, 0)?;
        Ok(())
    }

    /// Reads the operands that another, at this depth, brings with it.
    #[inline(never)]
    fn nested(&mut self, specs: &[OperandSpec], depth: u8) -> Result<Flow> {
        if depth == MAX_DEPTH {
            return Err(self.error(self.opcode, "the operands nest too deeply".into()));
        }
        self.list(specs, depth + 1)
    }

    #[inline(always)]
    fn list(&mut self, specs: &[OperandSpec], depth: u8) -> Result<Flow> {
        for spec in specs {
            if spec.class == OperandClass::ResultId {
                self.result_id()?;
                continue;
            }
            while spec.quantifier == Quantifier::One || !self.lexer.next.ends_operands() {
                // Most operands are ids, which skip the general path.
                if self.lexer.next.kind == TokenKind::Id
                    && matches!(spec.class, OperandClass::IdRef | OperandClass::ResultType)
                {
                    let token = self.lexer.take();
                    self.id(token)?;
                } else if self.operand(spec.kind, spec.class, depth)? == Flow::Finished {
                    return Ok(Flow::Finished);
                }
                if spec.quantifier != Quantifier::Variadic {
                    break;
                }
            }
        }
        Ok(Flow::Typed)
    }

    /// Reads one operand, or both halves of a pair.
    fn operand(&mut self, kind: KindId, class: OperandClass, depth: u8) -> Result<Flow> {
        let halves = match class {
            OperandClass::PairNumberId => [OperandClass::TypedNumber, OperandClass::IdRef],
            OperandClass::PairIdInteger => [OperandClass::IdRef, OperandClass::Integer],
            _ => return self.single(kind, class, depth),
        };
        match self.single(kind, halves[0], depth)? {
            Flow::Typed => self.single(kind, halves[1], depth),
            Flow::Finished => Ok(Flow::Finished),
        }
    }

    fn single(&mut self, kind: KindId, class: OperandClass, depth: u8) -> Result<Flow> {
        if self.lexer.next.ends_operands() {
            let opcode = quote(self.opcode.text);
            let kind = self.grammar.kind(kind).name();
            return Err(self.error(self.opcode, format!("{opcode} ends before its {kind} operand")));
        }

        let token = self.lexer.take();
        if token.kind == TokenKind::Immediate {
            // If the immediate stood for the result type, the result id follows it.
            self.raw_operand(token)?;
            self.result_id()?;
            self.raw_operands()?;
            return Ok(Flow::Finished);
        }
        match class {
            OperandClass::Integer => self.number(token, UNSIGNED_WORD)?,
            OperandClass::Float => self.number(token, FLOAT_WORD)?,
            OperandClass::Text => self.string(token)?,
            OperandClass::TypedNumber => self.typed_number(token)?,
            OperandClass::ValueEnum | OperandClass::BitEnum => {
                return self.enumerant(token, kind, depth);
            }
            OperandClass::ExtOpcode => return self.ext_instruction(token, depth),
            OperandClass::SpecOpcode => return self.spec_operation(token, depth),
            _ if token.kind == TokenKind::Id => self.id(token)?,
            _ => return Err(self.expected("an id such as `%name`", token)),
        }
        Ok(Flow::Typed)
    }

    /// Writes the result id, unless it is written already or there is none.
    #[inline(always)]
    fn result_id(&mut self) -> Result<()> {
        let Some(token) = self.result.take() else { return Ok(()) };
        self.id(token)
    }

    #[inline(always)]
    fn id(&mut self, token: Token<'t>) -> Result<()> {
        let id = self.ids.get(&token.text[1..]);
        let id =
            id.map_err(|fault| self.error(token, format!("the id {} {fault}", quote(token.text))))?;
        self.words.push(id.0);
        Ok(())
    }

    pub(super) fn parse_number(&self, token: Token<'_>, ty: NumberType) -> Result<u64> {
        literal::parse(token.text, ty).map_err(|fault| {
            self.error(
                token,
                format!("invalid {}: {} {fault}", literal::describe(ty), quote(token.text)),
            )
        })
    }

    fn number(&mut self, token: Token<'_>, ty: NumberType) -> Result<()> {
        let bits = self.parse_number(token, ty)?;
        self.words.push(bits as u32);
        if ty.width > 32 {
            // The low word comes first (SPIR-V 2.2.1, Literal).
            self.words.push((bits >> 32) as u32);
        }
        Ok(())
    }

    fn typed_number(&mut self, token: Token<'_>) -> Result<()> {
        let ty = self.declared.literal_type(&self.words[self.start..]).map_err(|fault| {
            let needs = match fault {
                ParseErrorKind::NotASelector(_) => "a selector that is a scalar integer",
                _ => "a result type that is a scalar integer or float",
            };
            self.error(token, format!("this literal needs {needs}, declared before it"))
        })?;
        self.number(token, ty)
    }

    fn string(&mut self, token: Token<'_>) -> Result<()> {
        let text = token.text;
        if token.kind != TokenKind::Text {
            return Err(self.expected("a string in quotes", token));
        }

        let is_special = |byte: &u8| matches!(byte, b'"' | b'\\' | 0);
        if let [_, plain @ .., b'"'] = text
            && !plain.iter().any(is_special)
        {
            encode_string(plain, &mut self.words);
            return Ok(());
        }

        let fault = match string_end(text) {
            None => "this string has no closing quote",
            Some(end) if end < text.len() => "expected white space after this string",
            Some(_) if text.contains(&0) => "a string cannot hold a zero byte",
            Some(end) => {
                encode_string(&unescape(&text[1..end - 1]), &mut self.words);
                return Ok(());
            }
        };
        Err(self.error(token, fault.into()))
    }

    fn enumerant(&mut self, token: Token<'_>, kind: KindId, depth: u8) -> Result<Flow> {
        let kind = self.grammar.kind(kind);
        let mut word = 0;
        let is_mask = kind.class() == OperandClass::BitEnum;
        for text in token.text.split(|&byte| byte == b'|' && is_mask) {
            let unknown = || {
                let names = kind.enumerants().map(|enumerant| enumerant.name());
                self.unknown(kind.name(), Token { text, ..token }, names)
            };
            word |= kind.enumerant_named(text).ok_or_else(unknown)?.value();
        }

        self.words.push(word);
        // The parameters of a mask follow in the order of their bits.
        if kind.has_parameters() {
            for enumerant in kind.values_in(word).filter_map(|value| kind.enumerant(value)) {
                if self.nested(enumerant.parameters(), depth)? == Flow::Finished {
                    return Ok(Flow::Finished);
                }
            }
        }
        Ok(Flow::Typed)
    }

    /// Reads the operation of an `OpSpecConstantOp`, which is written without its `Op`.
    fn spec_operation(&mut self, token: Token<'_>, depth: u8) -> Result<Flow> {
        let core = self.grammar.core();
        let unknown = || {
            let names = core.instructions().map(|instruction| &instruction.name()["Op".len()..]);
            self.unknown("operation", token, names)
        };
        let operation = core.instruction_named(token.text).ok_or_else(unknown)?;
        self.words.push(operation.opcode());
        self.nested(operation.arguments(), depth)
    }

    fn ext_instruction(&mut self, token: Token<'_>, depth: u8) -> Result<Flow> {
        let set = self.words.last().and_then(|&import| self.declared.ext_set(Id(import)));
        let set = set.ok_or_else(|| {
            self.error(token, "the id before this is not from an `OpExtInstImport`".into())
        })?;

        let Some(instruction) =
            set.instructions.and_then(|known| known.instruction_named(token.text))
        else {
            // A non-semantic set may be one that the grammar lacks, so it also takes a number.
            if set.is_non_semantic && token.text[0].is_ascii_digit() {
                self.number(token, UNSIGNED_WORD)?;
                return Ok(Flow::Typed);
            }
            let known = set.instructions.into_iter().flat_map(InstructionSet::instructions);
            let names = known.map(|instruction| instruction.name());
            return Err(self.unknown("extended instruction", token, names));
        };

        self.words.push(instruction.opcode());
        let flow = self.nested(instruction.operands(), depth)?;
        // A later version of a non-semantic set may append ids.
        Ok(if set.is_non_semantic { flow } else { Flow::Finished })
    }

    pub(super) fn raw_operands(&mut self) -> Result<()> {
        while !self.lexer.next.ends_operands() {
            let token = self.lexer.take();
            self.raw_operand(token)?;
        }
        Ok(())
    }

    /// Reads a token without the grammar. Its spelling tells its type.
    pub(super) fn raw_operand(&mut self, token: Token<'t>) -> Result<()> {
        match token.kind {
            TokenKind::Id => self.id(token),
            TokenKind::Text => self.string(token),
            TokenKind::Immediate => {
                self.number(Token { text: &token.text[1..], ..token }, UNSIGNED_WORD)
            }
            _ if token.text.contains(&b'.') => self.number(token, FLOAT_WORD),
            _ if token.text.starts_with(b"-") => self.number(token, SIGNED_WORD),
            _ => self.number(token, UNSIGNED_WORD),
        }
    }
}

/// Drops each backslash, and keeps the byte after it as it is.
fn unescape(text: &[u8]) -> Vec<u8> {
    let mut unescaped = Vec::with_capacity(text.len());
    let mut is_escaped = false;
    for &byte in text {
        is_escaped = byte == b'\\' && !is_escaped;
        if !is_escaped {
            unescaped.push(byte);
        }
    }
    unescaped
}
