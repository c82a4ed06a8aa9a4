//! Why words are not a well-formed module.

use std::fmt;

use crate::{Id, Op};

/// A fault in the encoding of a module. It is one pointer wide, so results stay in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    word: usize,
    kind: ParseErrorKind,
}

/// What is wrong with the encoding.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The size is not a multiple of four bytes.
    PartialWord,
    /// There are fewer than five words.
    ShortHeader,
    /// There are more words than 32 bits can count.
    TooLarge,
    /// The first word is this, and not the magic number.
    BadMagic(u32),
    /// An instruction claims to have no words.
    ZeroWordCount,
    /// The module ends inside an instruction.
    Truncated {
        /// Its opcode.
        op: Op,
        /// How many words it claims.
        words: usize,
        /// How many there are.
        left: usize,
    },
    /// The grammar has no such instruction.
    UnknownOpcode(Op),
    /// An extended set has no such instruction.
    UnknownExtOpcode {
        /// The name that the set is imported by.
        set: String,
        /// The instruction's number.
        opcode: u32,
    },
    /// An operand kind has no such value or bit.
    UnknownEnumerant {
        /// The kind's name.
        kind: String,
        /// The value or bit.
        value: u32,
    },
    /// An instruction ends too soon.
    MissingOperand {
        /// Its opcode.
        op: Op,
        /// The name of the missing operand's kind.
        kind: String,
    },
    /// An instruction has words after its last operand.
    ExtraWords(Op),
    /// A string runs to the end of its instruction.
    UnterminatedString(Op),
    /// An instruction names the id 0.
    ZeroId(Op),
    /// Two instructions define this id.
    Redefinition(Id),
    /// An `OpExtInst` names this as its set.
    NotAnImport(Id),
    /// A literal number has this as its type.
    NotANumberType(Id),
    /// An `OpSwitch` selects by this, which is no integer.
    NotASelector(Id),
    /// The operands of an instruction bring further operands, past the limit.
    NestedTooDeeply(Op),
}

impl ParseError {
    /// A fault at an offset in words from the start of the module.
    #[cold]
    pub fn new(word: usize, kind: ParseErrorKind) -> ParseError {
        ParseError(Box::new(Details { word, kind }))
    }

    /// The offset in words from the start of the module.
    pub fn word(&self) -> usize {
        self.0.word
    }

    /// What is wrong.
    pub fn kind(&self) -> &ParseErrorKind {
        &self.0.kind
    }
}

impl ParseErrorKind {
    /// Whether the module may be well-formed under a later grammar.
    pub fn is_unknown_to_grammar(&self) -> bool {
        matches!(
            self,
            Self::UnknownOpcode(_) | Self::UnknownExtOpcode { .. } | Self::UnknownEnumerant { .. }
        )
    }
}

impl fmt::Display for ParseErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PartialWord => f.write_str("the size is not a multiple of four bytes"),
            Self::ShortHeader => {
                f.write_str("the module ends before its header of five words does")
            }
            Self::TooLarge => f.write_str("the module has more than 2^32 words"),
            Self::BadMagic(word) => {
                write!(f, "not a SPIR-V module: the magic number is {word:#010x}")
            }
            Self::ZeroWordCount => f.write_str("an instruction has a word count of 0"),
            Self::Truncated { op, words, left } => {
                write!(f, "{op} has {words} words, but the module ends after {left}")
            }

            Self::UnknownOpcode(op) => write!(f, "unknown opcode {}", op.0),
            Self::UnknownExtOpcode { set, opcode } => {
                write!(f, "{set} has no instruction {opcode}")
            }
            Self::UnknownEnumerant { kind, value } => write!(f, "unknown {kind} {value}"),
            Self::MissingOperand { op, kind } => write!(f, "{op} ends before its {kind} operand"),
            Self::ExtraWords(op) => write!(f, "{op} has words after its last operand"),
            Self::UnterminatedString(op) => write!(f, "a string of {op} has no terminator"),

            Self::ZeroId(op) => write!(f, "{op} has the id 0"),
            Self::Redefinition(id) => write!(f, "{id} is defined a second time"),
            Self::NotAnImport(id) => write!(f, "{id} is not the result of an OpExtInstImport"),
            Self::NotANumberType(id) => {
                write!(f, "{id} is not a scalar integer or floating-point type")
            }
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
