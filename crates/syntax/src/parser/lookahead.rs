//! The choices that need more than the next token.

use super::Parser;
use crate::token::Kind;
use crate::word::Word;

/// Whether a name is that of a built-in scalar, vector or matrix.
fn is_numeric_type(name: &str) -> bool {
    // `vec3`, `dmat2x4` or `u16vec2`: a letter and a width for the scalar, a word, and a size.
    let without_size = name.trim_end_matches(['2', '3', '4', 'x']);
    if without_size.len() < name.len()
        && let Some(prefix) = without_size.strip_suffix("vec").or(without_size.strip_suffix("mat"))
    {
        let letter = prefix.trim_end_matches(char::is_numeric);
        return matches!(letter, "" | "b" | "i" | "u" | "f" | "d");
    }

    // `float`, or with a width `float16_t`.
    let scalar =
        name.strip_suffix("_t").map_or(name, |sized| sized.trim_end_matches(char::is_numeric));
    matches!(scalar, "bool" | "int" | "uint" | "float" | "double")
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
                // Inside parentheses, `<` and `>` are comparisons.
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
            (Word::Unsigned, _) => self.at_unsigned_int(),
            (Word::Template, Kind::Less) => {
                // `vector` is a common name for a variable, so `vector < a` needs the extension to
                // be a type.
                self.has_long_vectors || self.names.text(self.token().symbol) != "vector"
            }
            (word, next) => word == Word::SpirvType && next == Kind::LeftParen,
        }
    }

    pub(super) fn at_unsigned_int(&self) -> bool {
        let next = self.token_at(self.at + 1);
        self.word() == Word::Unsigned
            && next.kind == Kind::Identifier
            && next.text(self.names) == "int"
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
            // No expression has two words in a row.
            (_, Kind::Identifier) => true,
            // `layout(a) b` is a declaration, but in early versions `layout(a);` is a call.
            (Word::Layout | Word::CallQualifier | Word::Subroutine, Kind::LeftParen) => {
                is_word_at(self.after_group(self.at + 1, Kind::RightParen))
            }
            // `vector<int, 5> a` is still read as a declaration, so that the error names the
            // extension.
            (Word::Template, Kind::Less) if !self.at_type_with_arguments() => {
                self.kind_at(self.at + 3) == Kind::Comma && is_word_at(self.after_type(self.at))
            }
            // `T[2] a` is a declaration, and `a[2] = b` is not.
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
            // In `float sample;` the word is a name, as nothing follows it that it could qualify.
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
        if self.kind_at(close) != Kind::RightParen {
            return false;
        }

        let is_numeric = || is_numeric_type(self.names.text(self.token_at(self.at + 1).symbol));
        match self.kind_at(close + 1) {
            // `(a) b` can only be a cast. Without the extension, `(int) b` is still read as one, so
            // that the error says what is missing.
            Kind::Identifier | Kind::Number | Kind::LeftParen | Kind::Bang | Kind::Tilde => {
                self.has_casts || is_numeric()
            }
            // `(a) - b` is a subtraction, unless `a` is known to be a type.
            Kind::Plus | Kind::Minus | Kind::Increment | Kind::Decrement => {
                self.has_casts && is_numeric()
            }
            _ => false,
        }
    }

    pub(super) fn at_attributes(&self) -> bool {
        self.kind == Kind::LeftBracket && self.kind_at(self.at + 1) == Kind::LeftBracket
    }
}
