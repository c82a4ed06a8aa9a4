//! The syntax of C, C++ and HLSL that GLSL lacks, recognized at the token where parsing fails.

use super::Parser;
use crate::token::Kind;
use crate::word::Word;

/// How many tokens before an error are searched for the start of its declaration.
const MAX_LOOKBACK: usize = 6;

/// Words that begin a declaration in another language.
const FIRST_WORDS: &[(&[&str], &str)] = &[
    (&["typedef", "using"], "GLSL has no other names for types; use `#define Name type`"),
    (&["enum"], "GLSL has no enumerations; declare a `const int` for each value"),
    (&["class", "union"], "GLSL has only `struct`, which holds no functions"),
    (&["static", "inline", "extern"], "GLSL has no `static`, `inline` or `extern`; leave it out"),
    (&["template"], "GLSL has no templates; write an overload for each type"),
    (&["namespace"], "GLSL has no namespaces; give the names a prefix"),
    (&["cbuffer"], "write a uniform block, as in `layout(binding = 0) uniform Name { … };`"),
    (&["groupshared"], "write `shared`"),
    (&["unsigned", "signed", "long", "short"], "the integers of GLSL are `int` and `uint`"),
];

impl Parser<'_> {
    /// What GLSL has for the construct at which a syntax error stands.
    #[cold]
    pub(super) fn advice(&self) -> Option<&'static str> {
        let before = |distance: usize| self.kind_at(self.at.wrapping_sub(distance));
        let follows_name = before(1) == Kind::Identifier;
        let next = self.kind_at(self.at + 1);

        self.advice_on_first_word().or(match self.kind {
            Kind::Hash => Some("a directive must be first on its line"),
            Kind::Greater if before(1) == Kind::Minus => {
                Some("GLSL has no pointers; select a member with `.`")
            }
            Kind::Star | Kind::And if follows_name && next == Kind::Identifier => Some(
                "GLSL has no pointers or references; an `out` or `inout` parameter changes its \
                 argument",
            ),
            Kind::And if matches!(before(1), Kind::LeftParen | Kind::Comma) => {
                Some("GLSL has no addresses; pass the variable itself to an `out` parameter")
            }
            Kind::Star if before(1) == Kind::Star => Some("for a power, write `pow(x, y)`"),
            Kind::Identifier if matches!(self.token().text(self.names), "and" | "or") => {
                Some("write `&&` for `and`, and `||` for `or`")
            }
            Kind::Colon if next == Kind::Colon => {
                Some("GLSL has no namespaces; write the last name by itself")
            }
            Kind::Colon if self.is_semantic(self.at + 1) => Some(
                "GLSL has no semantics; declare a global `in` or `out` with a `location`, or use \
                 a built-in such as `gl_Position`",
            ),
            Kind::Assign if follows_name && self.is_in_parameters() => {
                Some("a parameter has no default; write another overload without it")
            }
            Kind::Number if before(1) == Kind::LeftParen && self.is_in_parameters() => {
                Some("to initialize a variable, write `type name = type(…);`")
            }
            Kind::Identifier if follows_name && before(2) == Kind::RightBrace => {
                Some("a structure or block ends with `};`")
            }
            _ if before(1) == Kind::LeftParen && before(3) == Kind::Dot => Some(
                "the only method is `length()`; call a function, as in `texture(t, uv)` or \
                 `dot(a, b)`",
            ),
            _ => None,
        })
    }

    fn advice_on_first_word(&self) -> Option<&'static str> {
        let earlier = (0..self.at).rev().take(MAX_LOOKBACK);
        let words = earlier.take_while(|&index| self.kind_at(index) == Kind::Identifier);
        let text = self.token_at(words.last()?).text(self.names);
        FIRST_WORDS.iter().find(|(words, _)| words.contains(&text)).map(|&(_, advice)| advice)
    }

    /// Whether a word opens a list of members in another language.
    pub(super) fn opens_foreign_members(&self, index: usize) -> bool {
        matches!(self.token_at(index).text(self.names), "enum" | "class" | "union" | "cbuffer")
    }

    /// `SV_Position` or `TEXCOORD0`.
    fn is_semantic(&self, index: usize) -> bool {
        let text = self.token_at(index).text(self.names);
        let is_upper = !text.contains(char::is_lowercase);
        self.kind_at(index) == Kind::Identifier && (text.starts_with("SV_") || is_upper)
    }

    /// Whether the last parenthesis that opened follows a type and a name.
    fn is_in_parameters(&self) -> bool {
        let is_plain = |index: usize| {
            self.kind_at(index) == Kind::Identifier && self.token_at(index).word == Word::Plain
        };
        let mut earlier = (0..self.at).rev().take(16 * MAX_LOOKBACK);
        let is_bracket = |&index: &usize| {
            matches!(self.kind_at(index), Kind::LeftParen | Kind::RightParen | Kind::Semicolon)
        };
        earlier.find(is_bracket).is_some_and(|open| {
            self.kind_at(open) == Kind::LeftParen
                && is_plain(open.wrapping_sub(1))
                && is_plain(open.wrapping_sub(2))
        })
    }
}
