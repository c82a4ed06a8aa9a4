//! Turns text into words in one pass. This file reads instructions, and `operands` reads what
//! follows an opcode.

mod error;
mod ids;
mod lexer;
mod operands;

use rustc_hash::FxHashMap;
use spirant_spirv::grammar::{InstructionSet, nearest};
use spirant_spirv::{
    ExtSet, Grammar, Id, IdMap, InstructionTooLong, MAGIC, NumberKind, NumberType, Op,
    OperandContext, Version, string_from_words,
};

pub use error::AssembleError;
use error::quote;
use ids::Ids;
use lexer::{Lexer, Token, TokenKind};

use crate::float::FloatFormat;
use crate::literal::UNSIGNED_WORD;

/// The default is spirv-as's.
#[derive(Clone, Copy, Debug, Default)]
pub struct AssembleOptions {
    /// The version in the header. By default that of a leading `; Version: 1.3` comment, or else
    /// the grammar's.
    pub version: Option<Version>,
    /// Lets `%12` be the id 12. Other names fill the gaps.
    pub preserve_numeric_ids: bool,
}

/// Assembles text into a module with generator 0. Strings keep their bytes, whether or not those
/// are UTF-8.
pub fn assemble(
    text: &[u8],
    grammar: &Grammar,
    options: &AssembleOptions,
) -> std::result::Result<Vec<u32>, AssembleError> {
    let marked = encoding_rs::Encoding::for_bom(text).map(|(encoding, _)| encoding.decode(text).0);
    let text = marked.as_ref().map_or(text, |text| text.as_bytes());
    // C programs often count the zero that ends a string.
    let text = &text[..text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
    let latest = Version(grammar.core().version().unwrap_or(Version::V1_6.0));
    let version = options.version.or_else(|| commented_version(text)).unwrap_or(latest);
    let mut words = Vec::with_capacity(text.len() / 8);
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
        context: Context { value_types: IdMap::new(dense_ids), ..Context::default() },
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
    comments
        .find_map(|line| Version::parse(str::from_utf8(line.strip_prefix(b"; Version: ")?).ok()?))
}

type Result<T> = std::result::Result<T, Box<AssembleError>>;

/// What earlier instructions declared.
#[derive(Default)]
struct Context<'g> {
    types: FxHashMap<Id, NumberType>,
    value_types: IdMap<Id>,
    imports: FxHashMap<Id, ExtSet<'g>>,
}

impl<'g> OperandContext<'g> for Context<'g> {
    fn number_type(&self, ty: Id) -> Option<NumberType> {
        self.types.get(&ty).copied()
    }

    fn value_type(&self, value: Id) -> Option<Id> {
        Some(self.value_types[value])
    }

    fn ext_set(&self, import: Id) -> Option<ExtSet<'g>> {
        self.imports.get(&import).copied()
    }
}

struct Assembler<'t> {
    text: &'t [u8],
    grammar: &'t Grammar,
    lexer: Lexer<'t>,
    ids: Ids<'t>,
    context: Context<'t>,
    words: Vec<u32>,
    /// Of the instruction being read: its first word, its opcode, and its result id until that is
    /// written.
    start: usize,
    opcode: Token<'t>,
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
                self.result = Some(std::mem::replace(&mut self.opcode, self.lexer.take()))
            }
            TokenKind::Immediate => {
                return self.raw_operand(self.opcode).and_then(|()| self.raw_operands());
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
            return Err(self
                .error(self.result.unwrap_or(self.opcode), format!("`{}` {fault}", spec.name())));
        }

        self.words.push(spec.opcode());
        self.operands(spec.operands())?;
        let op = Op(spec.opcode() as u16);
        let count = u16::try_from(self.words.len() - self.start);
        let count =
            count.map_err(|_| self.error(self.opcode, InstructionTooLong(op).to_string()))?;
        self.words[self.start] |= u32::from(count) << 16;
        match self.words[self.start..] {
            [_, ty, value, ..] if spec.has_result_type() => {
                self.context.value_types[Id(value)] = Id(ty)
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
            && let Some(format) =
                FloatFormat::find(Some(encoding), ty.width).filter(|it| it.width != ty.width)
        {
            return Err(self.error(
                self.opcode,
                format!("{encoding} has {} bits, not {}", format.width, ty.width),
            ));
        }
        match self.context.types.insert(id, ty) {
            Some(_) => Err(self.error(self.opcode, "this id already names a type".into())),
            None => Ok(()),
        }
    }

    fn declare_import(&mut self, id: Id) -> Result<()> {
        let name = string_from_words(&self.words[self.start + 2..]);
        let set = ExtSet::named(self.grammar, &name);
        if set.instructions.is_none() && !set.is_non_semantic {
            let mut error = self.error(
                self.opcode,
                format!("unknown extended instruction set {}", quote(name.as_bytes())),
            );
            error.suggestion =
                nearest(&name, self.grammar.ext_sets().map(InstructionSet::name)).map(String::from);
            return Err(error);
        }
        self.context.imports.insert(id, set);
        Ok(())
    }

    /// Reads `OpUnknown(opcode, word count)` and its operands, or fails.
    #[cold]
    fn unknown_instruction(&mut self) -> Result<()> {
        let token = self.opcode;
        if token.text != b"OpUnknown" {
            let name = String::from_utf8_lossy(token.text);
            let names = self.grammar.core().instructions().map(|instruction| instruction.name());
            return Err(match token.kind {
                TokenKind::Id => self.error(
                    token,
                    format!("expected an instruction, found {} and no `=`", quote(token.text)),
                ),
                _ if name.to_ascii_lowercase().starts_with("op") => {
                    self.unknown("opcode", token, names)
                }
                _ => self.expected("an instruction", token),
            });
        }

        if let Some(result) = self.result {
            return Err(self.error(result, "`OpUnknown` takes its result id as an operand".into()));
        }
        let opcode = self.punctuation("(").and_then(|()| self.half_word())?;
        let count = self.punctuation(",").and_then(|()| self.half_word())?;
        self.punctuation(")")?;
        self.words.push(count << 16 | opcode);
        while self.words.len() - self.start < count as usize && !self.lexer.next.ends_operands() {
            let operand = self.lexer.take();
            self.raw_operand(operand)?;
        }

        match self.words.len() - self.start {
            found if found == count as usize => Ok(()),
            found => {
                Err(self.error(token, format!("`OpUnknown` states {count} words, but has {found}")))
            }
        }
    }

    fn punctuation(&mut self, mark: &str) -> Result<()> {
        let token = self.lexer.take();
        if token.text == mark.as_bytes() {
            Ok(())
        } else {
            Err(self.expected(&format!("`{mark}`"), token))
        }
    }

    fn half_word(&mut self) -> Result<u32> {
        let token = self.lexer.take();
        self.parse_number(token, NumberType { width: 16, ..UNSIGNED_WORD }).map(|bits| bits as u32)
    }
}
