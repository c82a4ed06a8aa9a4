//! Reporting a syntax error, and finding the place to go on from.

use super::{Parsed, Parser, Reported};
use crate::ast::{DeclId, DeclKind, Name};
use crate::token::Kind;
use crate::word::Word;
use crate::{Code, Diagnostic, Span};

impl Parser<'_> {
    #[cold]
    pub(super) fn report(&mut self, diagnostic: Diagnostic) -> Reported {
        // A second error at one token would only be an echo of the first.
        if !self.gave_up && self.last_error != Some(self.at) {
            self.last_error = Some(self.at);
            self.diagnostics.push(diagnostic);
        }
        Reported
    }

    fn expected(&self, expected: &str) -> Diagnostic {
        let token = self.token();
        let keyword = if token.word.is_keyword() { "the keyword " } else { "" };
        let message = format!("expected {expected}, found {keyword}{}", token.describe(self.names));
        let error = Diagnostic::error(Code::Syntax, Span::token(self.at as u32), message);
        Diagnostic { help: self.advice().map(String::from), ..error }
    }

    #[cold]
    pub(super) fn unexpected(&mut self, expected: &str) -> Reported {
        self.report(self.expected(expected))
    }

    #[cold]
    pub(super) fn missing(&mut self, kind: Kind) -> Reported {
        self.unexpected(&format!("`{}`", kind.text()))
    }

    #[cold]
    pub(super) fn unclosed_list(&mut self, close: Kind) -> Reported {
        self.unexpected(&format!("`,` or `{}`", close.text()))
    }

    #[cold]
    pub(super) fn unclosed_brace(&mut self, open: usize) {
        self.report(
            self.expected("`}`").label(Span::token(open as u32), "this brace is still open"),
        );
    }

    /// Passes a `;`. One that is missing at the end of a line is reported and taken as read.
    #[inline]
    pub(super) fn semicolon(&mut self) -> Parsed<()> {
        if self.eat(Kind::Semicolon) { Ok(()) } else { self.missing_semicolon() }
    }

    #[cold]
    fn missing_semicolon(&mut self) -> Parsed<()> {
        let previous = Span::token(self.at.saturating_sub(1) as u32);
        let line =
            |span| self.sources.position(span).map(|position| (position.file, position.line));
        let starts_line = line(previous) != line(Span::token(self.at as u32));
        // In the middle of a line, the mistake is more likely something else.
        let is_forgotten = self.kind == Kind::RightBrace
            || starts_line && matches!(self.kind, Kind::Identifier | Kind::End);
        if !is_forgotten {
            return Err(self.missing(Kind::Semicolon));
        }
        self.report(self.expected("`;`").label(previous, "add it after this"));
        Ok(())
    }

    /// Moves past the rest of the faulty statement or declaration that began at `start`.
    ///
    /// That is up to a `;` or the end of a body, but not past a `}` that closes something older.
    #[cold]
    pub(super) fn recover(&mut self, start: usize) {
        let is_loop = self.token_at(start).word == Word::For;
        let mut braces = 0usize;
        let mut parentheses = 0usize;
        let mut in_body = false;
        let mut index = start;

        // Brackets are counted from `start`, but only a token from the error on can be the end.
        loop {
            let kind = self.kind_at(index);
            let is_unread = index >= self.at;
            match kind {
                Kind::End => break,
                Kind::RightBrace if braces == 0 && is_unread => break,
                Kind::LeftParen => parentheses += 1,
                Kind::RightParen => parentheses = parentheses.saturating_sub(1),
                Kind::LeftBrace => {
                    if braces == 0 {
                        in_body = index == start || self.opens_body(start, index);
                    }
                    braces += 1;
                }
                Kind::RightBrace => braces = braces.saturating_sub(1),
                _ => {}
            }

            index += 1;
            let ends = match kind {
                // The head of a `for` has semicolons of its own.
                Kind::Semicolon => !is_loop || parentheses == 0,
                kind => kind == Kind::RightBrace && in_body,
            };
            // An `else` still belongs to the faulty statement.
            if ends && is_unread && braces == 0 && self.token_at(index).word != Word::Else {
                break;
            }
        }
        self.move_to(index);
    }

    /// Whether the `{` at `index` opens statements, and not members or an initializer.
    fn opens_body(&self, start: usize, index: usize) -> bool {
        // Members follow `struct`, `struct S`, or the qualifier and name of a block.
        let is_named_by = |at: usize| {
            at >= start
                && (matches!(
                    self.token_at(at).word,
                    Word::Struct | Word::Qualifier | Word::SoftQualifier
                ) || self.opens_foreign_members(at))
        };
        let has_members = is_named_by(index - 1)
            || (self.is_name_at(index - 1) && is_named_by(index.wrapping_sub(2)));
        !has_members && self.kind_at(index - 1) != Kind::Assign
    }

    /// The names that the tokens since `start` seem to declare.
    #[cold]
    pub(super) fn declared_names(&mut self, start: usize) -> Vec<Name> {
        let mut names = Vec::new();
        let mut nesting = 0usize;
        let mut in_body = false;
        for index in start..self.at {
            match self.kind_at(index) {
                Kind::LeftBrace => in_body |= index > start && self.opens_body(start, index),
                Kind::LeftParen | Kind::LeftBracket => nesting += 1,
                Kind::RightParen | Kind::RightBracket => nesting = nesting.saturating_sub(1),
                _ => {}
            }

            // A declared name follows a type or a comma, and no other name follows it.
            let follows_type = matches!(
                self.kind_at(index.wrapping_sub(1)),
                Kind::Identifier
                    | Kind::RightBracket
                    | Kind::RightBrace
                    | Kind::Greater
                    | Kind::Comma
            );
            let is_type = self.kind_at(index + 1) == Kind::Identifier;
            if index > start
                && nesting == 0
                && !in_body
                && follows_type
                && !is_type
                && self.is_name_at(index)
            {
                names.push(Name {
                    symbol: self.token_at(index).symbol,
                    span: Span::token(index as u32),
                });
            }
        }
        names
    }

    /// Passes the rest of the declaration that began at `start`, and gives the node that stands for
    /// it.
    #[cold]
    pub(super) fn faulty_declaration(&mut self, start: usize) -> DeclId {
        self.recover(start);
        // A stray `}` at the top level must be passed, or the parser would stay at it.
        if self.at == start && self.kind != Kind::End {
            self.advance();
        }
        let names = self.declared_names(start);
        let names = self.ast.add_list(&names);
        self.add_declaration(start, DeclKind::Error(names))
    }
}
