//! Turns text into words in one pass. This file reads instructions, and `operands` reads what
//! follows an opcode.

mod declared;
mod error;
mod ids;
mod lexer;
mod operands;
mod unknown;

use spirant_spirv::grammar::{InstructionSet, nearest};
use spirant_spirv::{
    ExtSet, Grammar, Id, InstructionTooLong, MAGIC, NumberKind, NumberType, Op, Version,
    string_from_words,
};

use declared::Declared;
pub use error::AssembleError;
use error::quote;
use ids::Ids;
use lexer::{Lexer, Token};
pub use lexer::{TokenKind, tokens};

use crate::float::FloatFormat;

/// The default is spirv-as's.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AssembleOptions {
    /// The version in the header. By default that of a leading `; Version: 1.3` comment, or else
    /// the grammar's.
    pub version: Option<Version>,
    /// Lets `%12` be the id 12. Other names fill the gaps.
    pub preserve_numeric_ids: bool,
}

impl AssembleOptions {
    spirant_spirv::setters! {
        version: Option<Version>,
        preserve_numeric_ids: bool,
    }
}

/// Assembles text into a module with generator 0. Strings keep their bytes, whether or not those
/// are UTF-8.
pub fn assemble(
    text: &[u8],
    grammar: &Grammar,
    options: &AssembleOptions,
) -> std::result::Result<Vec<u32>, AssembleError> {
    // A byte order mark names the encoding, which may be UTF-16.
    let marked = encoding_rs::Encoding::for_bom(text).map(|(encoding, _)| encoding.decode(text).0);
    assemble_decoded(marked.as_ref().map_or(text, |text| text.as_bytes()), grammar, options)
}

/// Like [`assemble`], for text without a byte order mark. A program that calls only this holds no
/// tables of encodings.
pub fn assemble_decoded(
    text: &[u8],
    grammar: &Grammar,
    options: &AssembleOptions,
) -> std::result::Result<Vec<u32>, AssembleError> {
    // C programs often count the zero that ends a string.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];

    let latest = Version(grammar.core().version().unwrap_or(Version::V1_6.0));
    let version = options.version.or_else(|| commented_version(text)).unwrap_or(latest);
    let mut words = Vec::with_capacity(text.len() / 8);
    // The header, whose bound is filled in at the end (SPIR-V 2.3).
    words.extend([MAGIC, version.0, 0, 0, 0]);

    let lexer = Lexer::new(text);
    let dense_ids = text.len() / 8 + 256;
    let mut assembler = Assembler {
        text,
        grammar,
        ids: Ids::new(lexer.clone(), dense_ids, options.preserve_numeric_ids),
        opcode: lexer.next,
        lexer,
        words,
        start: 0,
        result: None,
        declared: Declared::new(dense_ids),
    };
    assembler.module().map_err(|error| *error)?;
    assembler.words[3] = assembler.ids.bound;
    Ok(assembler.words)
}

/// The version that the disassembler's header states.
fn commented_version(text: &[u8]) -> Option<Version> {
    let lines = text
        .split(|&byte| byte == b'\n' || byte == b'\r')
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty());
    let mut comments = lines.take_while(|line| line.starts_with(b";"));
    comments.find_map(|line| {
        let number = line.strip_prefix(b"; Version: ")?;
        Version::parse(str::from_utf8(number).ok()?)
    })
}

/// The error is boxed, so that results stay in registers.
type Result<T> = std::result::Result<T, Box<AssembleError>>;

struct Assembler<'t> {
    text: &'t [u8],
    grammar: &'t Grammar,
    lexer: Lexer<'t>,
    ids: Ids<'t>,
    declared: Declared<'t>,
    words: Vec<u32>,
    /// The index of the first word of the instruction being read.
    start: usize,
    /// The opcode of that instruction.
    opcode: Token<'t>,
    /// Its result id, until that is written.
    result: Option<Token<'t>>,
}

impl<'t> Assembler<'t> {
    #[cold]
    fn error(&self, token: Token<'_>, message: String) -> Box<AssembleError> {
        Box::new(AssembleError::new(self.text, token.text, message))
    }

    #[cold]
    fn expected(&self, what: &str, found: Token<'_>) -> Box<AssembleError> {
        match found.kind {
            TokenKind::End => {
                self.error(self.opcode, format!("expected {what}, found the end of the text"))
            }
            _ => self.error(found, format!("expected {what}, found {}", quote(found.text))),
        }
    }

    /// The error for a token that is none of these names, with the nearest of them.
    #[cold]
    fn unknown(
        &self,
        what: &str,
        token: Token<'_>,
        names: impl Iterator<Item = &'t str>,
    ) -> Box<AssembleError> {
        let mut error = self.error(token, format!("unknown {what} {}", quote(token.text)));
        error.suggestion = nearest(&String::from_utf8_lossy(token.text), names).map(String::from);
        error
    }

    fn module(&mut self) -> Result<()> {
        while self.lexer.next.kind != TokenKind::End {
            self.instruction()?;
        }
        Ok(())
    }

    #[inline]
    fn instruction(&mut self) -> Result<()> {
        self.start = self.words.len();
        self.opcode = self.lexer.take();
        self.result = None;
        match self.opcode.kind {
            TokenKind::Result if self.lexer.next.kind == TokenKind::End => {
                return Err(self.expected("an opcode", self.lexer.next));
            }
            TokenKind::Result => {
                self.result = Some(self.opcode);
                self.opcode = self.lexer.take();
            }
            TokenKind::Immediate => {
                self.raw_operand(self.opcode)?;
                return self.raw_operands();
            }
            _ => {}
        }

        let name = self.opcode.text.strip_prefix(b"Op");
        let Some(spec) = name.and_then(|name| self.grammar.core().instruction_named(name)) else {
            return self.unknown_instruction();
        };
        if spec.has_result() != self.result.is_some() {
            let fault = if spec.has_result() {
                "needs a result id, as in `%name = …`"
            } else {
                "has no result id"
            };
            let blamed = self.result.unwrap_or(self.opcode);
            return Err(self.error(blamed, format!("`{}` {fault}", spec.name())));
        }

        self.words.push(spec.opcode());
        self.operands(spec.operands())?;
        let op = Op(spec.opcode() as u16);
        let Ok(count) = u16::try_from(self.words.len() - self.start) else {
            return Err(self.error(self.opcode, InstructionTooLong(op).to_string()));
        };
        self.words[self.start] |= u32::from(count) << 16;

        // Later literals and extended instructions are read by what this one declares.
        match self.words[self.start..] {
            [_, ty, value, ..] if spec.has_result_type() => {
                self.declared.value_types[Id(value)] = Id(ty)
            }
            [_, id, ..] if matches!(op, Op::TypeInt | Op::TypeFloat) => {
                self.declare_number_type(Id(id))?
            }
            [_, id, ..] if op == Op::ExtInstImport => self.declare_import(Id(id))?,
            _ => {}
        }
        Ok(())
    }

    fn declare_number_type(&mut self, id: Id) -> Result<()> {
        let Some(ty) = NumberType::declared_by(&self.words[self.start..]) else { return Ok(()) };
        if let NumberKind::Float(Some(encoding)) = ty.kind
            && let Some(format) = FloatFormat::find(Some(encoding), ty.width)
            && format.width != ty.width
        {
            let message = format!("{encoding} has {} bits, not {}", format.width, ty.width);
            return Err(self.error(self.opcode, message));
        }
        match self.declared.types.insert(id, ty) {
            Some(_) => Err(self.error(self.opcode, "this id already names a type".into())),
            None => Ok(()),
        }
    }

    fn declare_import(&mut self, id: Id) -> Result<()> {
        let name = string_from_words(&self.words[self.start + 2..]);
        let set = ExtSet::named(self.grammar, &name);
        if set.instructions.is_none() && !set.is_non_semantic {
            let message = format!("unknown extended instruction set {}", quote(name.as_bytes()));
            let mut error = self.error(self.opcode, message);
            error.suggestion =
                nearest(&name, self.grammar.ext_sets().map(InstructionSet::name)).map(String::from);
            return Err(error);
        }
        self.declared.imports.insert(id, set);
        Ok(())
    }
}
