//! The choices that need more than the next token.

use super::Parser;
use crate::token::Kind;
use crate::word::Word;

/// Whether a name is that of a built-in scalar, vector or matrix.
fn is_numeric_type(name: &str) -> bool {
    let shape = name.trim_end_matches(['2', '3', '4', 'x']);
    let element = shape
        .strip_suffix("vec")
        .or(shape.strip_suffix("mat"))
        .filter(|_| shape.len() < name.len());
    let scalar =
        name.strip_suffix("_t").unwrap_or(name).trim_end_matches(|c: char| c.is_ascii_digit());
    matches!(
        element.map(|prefix| prefix.trim_end_matches(char::is_numeric)),
        Some("" | "b" | "i" | "u" | "f" | "d")
    ) || (matches!(scalar, "bool" | "int" | "uint" | "float" | "double")
        && (scalar == name || name.ends_with("_t")))
}

impl Parser<'_> {
    /// The index after the bracket that closes the one at `index`, or of the token that shows there
    /// is none.
    fn after_group(&self, mut index: usize, close: Kind) -> usize {
        let open = self.kind_at(index);
        let mut depth = 0;
        loop {
            match self.kind_at(index) {
                Kind::Semicolon | Kind::LeftBrace | Kind::RightBrace | Kind::End => return index,
                Kind::LeftParen if open == Kind::Less => {
                    index = self.after_group(index, Kind::RightParen) - 1
                }
                kind if kind == open => depth += 1,
                kind if kind == close => depth -= 1,
                _ => {}
            }
            index += 1;
            if depth == 0 {
                return index;
            }
        }
    }

    /// The index after a type whose name is at `index`.
    fn after_type(&self, index: usize) -> usize {
        let mut next = match (self.token_at(index).word, self.kind_at(index + 1)) {
            (Word::Template, Kind::Less) => self.after_group(index + 1, Kind::Greater),
            (Word::SpirvType, Kind::LeftParen) => self.after_group(index + 1, Kind::RightParen),
            _ => index + 1,
        };
        while self.kind_at(next) == Kind::LeftBracket {
            next = self.after_group(next, Kind::RightBracket);
        }
        next
    }

    /// Whether a type with arguments starts here, in a place where an expression could.
    #[inline]
    pub(super) fn at_type_with_arguments(&self) -> bool {
        match (self.word(), self.kind_at(self.at + 1)) {
            (Word::Template, Kind::Less) => {
                self.has_long_vectors || self.names.text(self.token().symbol) != "vector"
            }
            (word, next) => word == Word::SpirvType && next == Kind::LeftParen,
        }
    }

    /// Whether the statement or condition that starts here is a declaration.
    #[inline]
    pub(super) fn at_declaration(&self) -> bool {
        if self.kind != Kind::Identifier {
            return false;
        }
        let is_word_at = |index| self.kind_at(index) == Kind::Identifier;
        match (self.word(), self.kind_at(self.at + 1)) {
            (Word::Qualifier | Word::Struct, _) => true,
            (word, _) if word.is_keyword() => false,
            (_, Kind::Identifier) => true,
            (Word::Layout | Word::CallQualifier | Word::Subroutine, Kind::LeftParen) => {
                is_word_at(self.after_group(self.at + 1, Kind::RightParen))
            }
            (Word::Template, Kind::Less) if !self.at_type_with_arguments() => {
                self.kind_at(self.at + 3) == Kind::Comma && is_word_at(self.after_type(self.at))
            }
            (_, Kind::LeftBracket) | (Word::Template | Word::SpirvType, _) => {
                is_word_at(self.after_type(self.at))
            }
            _ => false,
        }
    }

    /// Whether the word here is a qualifier. `last` is a token besides a word that may follow the
    /// last of them.
    #[inline]
    pub(super) fn at_qualifier(&self, last: Kind) -> bool {
        let next = self.kind_at(self.at + 1);
        match self.word() {
            Word::Qualifier => true,
            Word::SoftQualifier | Word::Subroutine if next == Kind::Identifier || next == last => {
                !self.soft_types.contains(&self.token().symbol)
            }
            Word::Layout | Word::CallQualifier | Word::Subroutine => next == Kind::LeftParen,
            _ => false,
        }
    }

    /// Whether the `(` here starts a cast.
    #[inline]
    pub(super) fn at_cast(&self) -> bool {
        let may_be_type = self.kind_at(self.at + 2) == Kind::RightParen
            || (self.has_casts
                && matches!(self.kind_at(self.at + 2), Kind::LeftBracket | Kind::Less));
        if !may_be_type || !self.is_name_at(self.at + 1) {
            return false;
        }

        let close = self.after_type(self.at + 1);
        self.kind_at(close) == Kind::RightParen
            && match self.kind_at(close + 1) {
                Kind::Identifier | Kind::Number | Kind::LeftParen | Kind::Bang | Kind::Tilde => {
                    self.has_casts
                        || is_numeric_type(self.names.text(self.token_at(self.at + 1).symbol))
                }
                Kind::Plus | Kind::Minus | Kind::Increment | Kind::Decrement => {
                    self.has_casts
                        && is_numeric_type(self.names.text(self.token_at(self.at + 1).symbol))
                }
                _ => false,
            }
    }

    pub(super) fn at_attributes(&self) -> bool {
        self.kind == Kind::LeftBracket && self.kind_at(self.at + 1) == Kind::LeftBracket
    }
}
