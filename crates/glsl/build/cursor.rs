//! Reads the tokens of one line: words, quoted text and punctuation.

use std::str::FromStr;

use spirant_grammar::nearest;

use crate::source::{Error, Line, Result, is_word_break};
use crate::vocabulary::Vocabulary;

pub struct Cursor<'a> {
    line: &'a Line<'a>,
    rest: &'a str,
}

/// Words hold `*` for the row's name, and `-` for negative numbers and ranges of versions.
fn ends_word(character: char) -> bool {
    is_word_break(character) && !matches!(character, '*' | '-')
}

/// The token that `text` starts with, which is empty at the end.
fn first_token(text: &str) -> &str {
    if let Some(mark) = ["...", "..", "->"].into_iter().find(|mark| text.starts_with(mark)) {
        return mark;
    }
    // A quote that is never closed is a token by itself, which no row expects.
    let length = match text.chars().next() {
        Some('"') => text[1..].find('"').map_or(1, |inside| inside + 2),
        Some(mark) if ends_word(mark) => mark.len_utf8(),
        _ => text.find(ends_word).unwrap_or(text.len()),
    };
    &text[..length]
}

impl<'a> Cursor<'a> {
    pub fn new(line: &'a Line<'a>) -> Self {
        Self { line, rest: line.text.trim_start() }
    }

    pub fn peek(&self) -> &'a str {
        first_token(self.rest)
    }

    /// The token after the next.
    pub fn peek_second(&self) -> &'a str {
        first_token(self.rest[self.peek().len()..].trim_start())
    }

    fn advance(&mut self) -> &'a str {
        let token = self.peek();
        self.rest = self.rest[token.len()..].trim_start();
        token
    }

    pub fn at_word(&self) -> bool {
        self.peek() != "->" && self.rest.starts_with(|first| !ends_word(first))
    }

    /// Takes the next token if it is this one.
    pub fn eat(&mut self, token: &str) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.expected(&format!("`{token}`"))) }
    }

    pub fn expect_end(&self) -> Result<()> {
        if self.rest.is_empty() { Ok(()) } else { Err(self.expected("the end of the row")) }
    }

    /// `what` says what the word is for, as in "a name".
    pub fn word(&mut self, what: &str) -> Result<&'a str> {
        if self.at_word() { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// A word that could be an identifier, apart from a leading digit.
    pub fn name(&mut self) -> Result<&'a str> {
        if self.peek().contains(is_word_break) {
            return Err(self.expected("a name"));
        }
        self.word("a name")
    }

    /// Quoted text, without its quotes.
    pub fn quoted(&mut self) -> Result<&'a str> {
        if self.peek().len() < 2 || !self.peek().starts_with('"') {
            return Err(self.expected("text in quotes"));
        }
        Ok(self.advance().trim_matches('"'))
    }

    pub fn at_number(&self) -> bool {
        self.rest.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit())
    }

    pub fn number<N: FromStr>(&mut self) -> Result<N> {
        let word = self.word("a number")?;
        word.parse().map_err(|_| self.error(word, format!("`{word}` is not a number in range")))
    }

    /// The next word, which must be one of these.
    pub fn one_of(&mut self, vocabulary: &Vocabulary) -> Result<&'static str> {
        let word = self.word(&format!("the {}", vocabulary.what))?;
        vocabulary.find(word).ok_or_else(|| self.unknown(vocabulary.what, word, vocabulary.words()))
    }

    /// One or more items, up to punctuation or one of the `stops`.
    pub fn several<T>(
        &mut self,
        stops: &[&str],
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.at_word() && !stops.contains(&self.peek()) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// One or more items with commas between them.
    pub fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    pub fn in_parentheses<T>(&mut self, inside: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect("(")?;
        let value = inside(self)?;
        self.expect(")")?;
        Ok(value)
    }

    /// An error about a word of this line.
    pub fn error(&self, word: &str, message: String) -> Error {
        self.line.error_at(word, message)
    }

    pub fn expected(&self, what: &str) -> Error {
        match self.peek() {
            "" => self.line.error(format!("expected {what}, but the row ends")),
            found => self.error(found, format!("expected {what}, found `{found}`")),
        }
    }

    /// The error for a word that is none of the `known` ones.
    pub fn unknown<'k>(
        &self,
        what: &str,
        word: &str,
        known: impl Iterator<Item = &'k str>,
    ) -> Error {
        let mut message = format!("unknown {what} `{word}`");
        if let Some(meant) = nearest(word, known) {
            message += &format!("; did you mean `{meant}`?");
        } else if word.starts_with(char::is_uppercase) && !word.contains(char::is_lowercase) {
            message += "; no `let` before this row has that name";
        }
        self.error(word, message)
    }
}
