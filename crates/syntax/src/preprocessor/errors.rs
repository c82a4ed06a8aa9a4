//! How the preprocessor reports an error, and goes on or gives up.

use super::Preprocessor;
use crate::token::{Kind, Token};
use crate::{Code, Diagnostic, Severity};

impl Preprocessor<'_> {
    #[cold]
    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        // After `give_up`, any further error would be a false one.
        if self.result.complete {
            self.session.diagnostics.push(diagnostic);
        }
    }

    #[cold]
    pub(super) fn error(&mut self, code: Code, token: Token, message: impl Into<String>) {
        let span = self.mark(token);
        self.report(Diagnostic::error(code, span, message));
    }

    #[cold]
    pub(super) fn warning(&mut self, code: Code, token: Token, message: impl Into<String>) {
        let span = self.mark(token);
        self.report(Diagnostic::warning(code, span, message));
    }

    /// Reports an error, and gives `None` for the caller to return.
    #[cold]
    pub(super) fn fail<T>(&mut self, code: Code, token: Token, message: String) -> Option<T> {
        self.error(code, token, message);
        None
    }

    #[cold]
    pub(super) fn unexpected(&mut self, token: Token, expected: &str) {
        let message = format!("expected {expected}, found {}", token.describe(&self.session.names));
        self.error(Code::Directive, token, message);
    }

    /// Reports a token that is not of the kind.
    pub(super) fn require(&mut self, token: Token, kind: Kind, expected: &str) -> Option<Token> {
        if token.kind != kind {
            self.unexpected(token, expected);
            return None;
        }
        Some(token)
    }

    pub(super) fn open_comment(&mut self, token: Token) {
        self.error(Code::Syntax, token, "this comment has no `*/`");
    }

    /// Makes the error that was just reported a warning, if the options relax errors.
    #[cold]
    pub(super) fn relax_last_error(&mut self) {
        if self.options.relaxed_errors
            && self.result.complete
            && let Some(last) = self.session.diagnostics.last_mut()
        {
            last.severity = Severity::Warning;
        }
    }

    /// Reports an error after which nothing useful can be said, and passes the rest of every open
    /// file.
    #[cold]
    pub(super) fn give_up(&mut self, code: Code, token: Token, message: String) {
        self.error(code, token, message);
        self.result.complete = false;
        self.expander.clear();
        for input in self.includers.iter_mut().chain([&mut self.input]) {
            input.cursor.offset = input.file.text().len();
        }
    }
}
