//! Tokens, which the preprocessor and the parser share.

use crate::ast::BinaryOp;
use crate::word::Word;
use crate::{Interner, Symbol};

/// The most characters in an identifier.
pub(crate) const MAX_NAME: usize = 1024;

/// Declares [`Kind`] from the kinds without a fixed spelling, a semicolon, and the punctuators.
macro_rules! kinds {
    ($($(#[$doc:meta])* $plain:ident,)* ; $($punctuator:ident = $text:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Kind {
            $($(#[$doc])* $plain,)*
            $($punctuator,)*
        }

        impl Kind {
            pub(crate) const PUNCTUATORS: &[Self] = &[$(Self::$punctuator,)*];

            /// The spelling of a punctuator. It is empty for any other kind.
            pub(crate) const fn text(self) -> &'static str {
                match self {
                    $(Self::$punctuator => $text,)*
                    _ => "",
                }
            }
        }
    };
}

// The order counts: the kinds that have a symbol come first and the punctuators last, so that the
// lexer tells each class by one comparison.
kinds! {
    Identifier,
    Number,
    /// Its symbol includes the quotes.
    String,
    /// A character that is not part of the language, or a name that is too long.
    Stray,
    /// A `#` that is first on its line.
    Directive,
    /// The `/*` of a comment that has no end.
    OpenComment,
    Newline,
    End,
    /// In a macro's body, the parameter whose index is the symbol.
    Parameter,
    /// Among pending tokens, the end of the expansion of the macro whose index is the symbol.
    MacroEnd,
    ;
    LeftParen = "(", RightParen = ")", LeftBracket = "[", RightBracket = "]",
    LeftBrace = "{", RightBrace = "}",
    Dot = ".", Comma = ",", Colon = ":", Semicolon = ";", Question = "?", Hash = "#", Paste = "##",
    Bang = "!", Tilde = "~", Increment = "++", Decrement = "--",
    Plus = "+", Minus = "-", Star = "*", Slash = "/", Percent = "%",
    ShiftLeft = "<<", ShiftRight = ">>",
    And = "&", Or = "|", Xor = "^", AndAnd = "&&", OrOr = "||", XorXor = "^^",
    Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=",
    EqualEqual = "==", NotEqual = "!=",
    Assign = "=", PlusAssign = "+=", MinusAssign = "-=", StarAssign = "*=", SlashAssign = "/=",
    PercentAssign = "%=", ShiftLeftAssign = "<<=", ShiftRightAssign = ">>=",
    AndAssign = "&=", OrAssign = "|=", XorAssign = "^=",
}

/// The precedence of `||`, the weakest binary operator.
pub(crate) const LOWEST_PRECEDENCE: u8 = 1;

/// The precedence of `<<` and `>>`, the weakest operators that cannot close a list in angle
/// brackets.
pub(crate) const SHIFT_PRECEDENCE: u8 = 9;

impl Kind {
    /// Whether a token of this kind has its spelling in its symbol.
    #[inline(always)]
    pub(crate) fn has_symbol(self) -> bool {
        self <= Self::Stray
    }

    #[inline(always)]
    pub(crate) fn is_punctuator(self) -> bool {
        self >= Self::LeftParen
    }

    /// Whether it is a bracket, a comma or a semicolon, which no longer token holds.
    #[inline]
    pub(crate) fn is_separator(self) -> bool {
        (Self::LeftParen..=Self::RightBrace).contains(&self)
            || matches!(self, Self::Comma | Self::Semicolon)
    }

    /// Whether nothing of a directive can follow. A comment without an end takes the rest.
    #[inline]
    pub(crate) fn ends_directive(self) -> bool {
        matches!(self, Self::Newline | Self::End | Self::OpenComment)
    }

    /// For `=`, `Some(None)`, and for `+=` and its like the operator.
    #[inline]
    pub(crate) fn assignment(self) -> Option<Option<BinaryOp>> {
        Some(Some(match self {
            Self::Assign => return Some(None),
            Self::PlusAssign => BinaryOp::Add,
            Self::MinusAssign => BinaryOp::Subtract,
            Self::StarAssign => BinaryOp::Multiply,
            Self::SlashAssign => BinaryOp::Divide,
            Self::PercentAssign => BinaryOp::Remainder,
            Self::ShiftLeftAssign => BinaryOp::ShiftLeft,
            Self::ShiftRightAssign => BinaryOp::ShiftRight,
            Self::AndAssign => BinaryOp::BitAnd,
            Self::OrAssign => BinaryOp::BitOr,
            Self::XorAssign => BinaryOp::BitXor,
            _ => return None,
        }))
    }

    /// The binary operator and its precedence, if that is at least `weakest`.
    #[inline]
    pub(crate) fn binary_from(self, weakest: u8) -> Option<(BinaryOp, u8)> {
        self.binary().filter(|&(_, precedence)| precedence >= weakest)
    }

    /// The binary operator and its precedence: GLSL 5.1, but a larger number binds more tightly.
    #[inline]
    fn binary(self) -> Option<(BinaryOp, u8)> {
        Some(match self {
            Self::OrOr => (BinaryOp::LogicalOr, LOWEST_PRECEDENCE),
            Self::XorXor => (BinaryOp::LogicalXor, 2),
            Self::AndAnd => (BinaryOp::LogicalAnd, 3),
            Self::Or => (BinaryOp::BitOr, 4),
            Self::Xor => (BinaryOp::BitXor, 5),
            Self::And => (BinaryOp::BitAnd, 6),
            Self::EqualEqual => (BinaryOp::Equal, 7),
            Self::NotEqual => (BinaryOp::NotEqual, 7),
            Self::Less => (BinaryOp::Less, 8),
            Self::Greater => (BinaryOp::Greater, 8),
            Self::LessEqual => (BinaryOp::LessEqual, 8),
            Self::GreaterEqual => (BinaryOp::GreaterEqual, 8),
            Self::ShiftLeft => (BinaryOp::ShiftLeft, SHIFT_PRECEDENCE),
            Self::ShiftRight => (BinaryOp::ShiftRight, SHIFT_PRECEDENCE),
            Self::Plus => (BinaryOp::Add, 10),
            Self::Minus => (BinaryOp::Subtract, 10),
            Self::Star => (BinaryOp::Multiply, 11),
            Self::Slash => (BinaryOp::Divide, 11),
            Self::Percent => (BinaryOp::Remainder, 11),
            _ => return None,
        })
    }
}

/// Its fields that are mostly zero lie side by side, so that they are written together.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(crate) struct Token {
    pub(crate) kind: Kind,
    /// Whether white space or a comment comes before it.
    pub(crate) after_space: bool,
    /// The class of an identifier.
    pub(crate) word: Word,
    /// The token named a macro inside that macro's own expansion, so it is never expanded. On a
    /// parameter: it is an operand of `#` or `##`, so its argument is not expanded.
    pub(crate) frozen: bool,
    /// Where the token is spelt, as an offset into all text read so far.
    pub(crate) location: u32,
    /// The spelling of an identifier, number, string or stray character.
    pub(crate) symbol: Symbol,
    /// The macro expansion whose body supplied the token, counted from 1, or 0.
    pub(crate) expansion: u32,
}

const _: () = assert!(size_of::<Token>() == 16);

impl Token {
    #[inline]
    pub(crate) const fn new(kind: Kind, location: u32) -> Self {
        Self {
            kind,
            word: Word::Plain,
            after_space: false,
            frozen: false,
            symbol: Symbol(0),
            location,
            expansion: 0,
        }
    }

    /// Whether it is an identifier that can name something.
    #[inline]
    pub(crate) fn is_name(self) -> bool {
        self.kind == Kind::Identifier && !self.word.is_keyword()
    }

    pub(crate) fn text(self, names: &Interner) -> &str {
        if self.kind.has_symbol() { names.text(self.symbol) } else { self.kind.text() }
    }

    /// The token as a message names it.
    pub(crate) fn describe(self, names: &Interner) -> String {
        match self.kind {
            Kind::Newline => "the end of the line".into(),
            Kind::End => "the end of the file".into(),
            Kind::Directive => "a directive".into(),
            Kind::Stray if self.text(names).len() > MAX_NAME => {
                format!("a name of more than {MAX_NAME} characters")
            }
            Kind::Stray if self.text(names).starts_with('"') => {
                "a string that does not end on its line".into()
            }
            _ => format!("`{}`", self.text(names)),
        }
    }

    #[inline]
    pub(crate) fn ends_line(self) -> bool {
        matches!(self.kind, Kind::Newline | Kind::End)
    }
}
