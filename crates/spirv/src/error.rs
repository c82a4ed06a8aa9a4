//! Why words are not a well-formed module.

use std::fmt;

use crate::{Id, Op};

/// A fault in the encoding of a module. It is one pointer wide, so results stay in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(Box<(usize, ParseErrorKind)>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ParseErrorKind {
    PartialWord,
    ShortHeader,
    TooLarge,
    BadMagic(u32),
    ZeroWordCount,
    Truncated { op: Op, words: usize, left: usize },
    UnknownOpcode(Op),
    UnknownExtOpcode { set: String, opcode: u32 },
    UnknownEnumerant { kind: String, value: u32 },
    MissingOperand { op: Op, kind: String },
    ExtraWords(Op),
    UnterminatedString(Op),
    ZeroId(Op),
    Redefinition(Id),
    NotAnImport(Id),
    NotANumberType(Id),
    NotASelector(Id),
    NestedTooDeeply(Op),
}

impl ParseError {
    #[cold]
    pub fn new(word: usize, kind: ParseErrorKind) -> ParseError {
        ParseError(Box::new((word, kind)))
    }

    /// The offset in words from the start of the module.
    pub fn word(&self) -> usize {
        self.0.0
    }

    pub fn kind(&self) -> &ParseErrorKind {
        &self.0.1
    }
}

impl ParseErrorKind {
    /// Whether the module may be well-formed under a later grammar.
    pub fn is_unknown_to_grammar(&self) -> bool {
        matches!(self, Self::UnknownOpcode(_) | Self::UnknownExtOpcode { .. } | Self::UnknownEnumerant { .. })
    }
}

impl fmt::Display for ParseErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PartialWord => f.write_str("the size is not a multiple of four bytes"),
            Self::ShortHeader => f.write_str("the module ends before its header of five words does"),
            Self::TooLarge => f.write_str("the module has more than 2^32 words"),
            Self::BadMagic(word) => write!(f, "not a SPIR-V module: the magic number is {word:#010x}"),
            Self::ZeroWordCount => f.write_str("an instruction has a word count of 0"),
            Self::Truncated { op, words, left } => {
                write!(f, "{op} has {words} words, but the module ends after {left}")
            }
            Self::UnknownOpcode(op) => write!(f, "unknown opcode {}", op.0),
            Self::UnknownExtOpcode { set, opcode } => write!(f, "{set} has no instruction {opcode}"),
            Self::UnknownEnumerant { kind, value } => write!(f, "unknown {kind} {value}"),
            Self::MissingOperand { op, kind } => write!(f, "{op} ends before its {kind} operand"),
            Self::ExtraWords(op) => write!(f, "{op} has words after its last operand"),
            Self::UnterminatedString(op) => write!(f, "a string of {op} has no terminator"),
            Self::ZeroId(op) => write!(f, "{op} has the id 0"),
            Self::Redefinition(id) => write!(f, "{id} is defined a second time"),
            Self::NotAnImport(id) => write!(f, "{id} is not the result of an OpExtInstImport"),
            Self::NotANumberType(id) => write!(f, "{id} is not a scalar integer or floating-point type"),
            Self::NotASelector(id) => write!(f, "the selector {id} is not a scalar integer value"),
            Self::NestedTooDeeply(op) => write!(f, "the operands of {op} nest too deeply"),
        }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "word {}: {}", self.word(), self.kind())
    }
}

impl std::error::Error for ParseError {}
