//! How the checker reports. Each macro takes the checker, a [`Code`], a span and a format.

use spirant_syntax::{Code, Diagnostic, Severity, Span};

use super::Checker;
use crate::ir::Demand;

macro_rules! error {
    ($checker:expr, $code:ident, $span:expr, $($format:tt)+) => {{
        let message = crate::check::reports::out_of_line(|| format!($($format)+));
        $checker.report(spirant_syntax::Code::$code, $span, message);
    }};
}

/// Reports an error, and gives what stands for one: no expression, no type or `None`.
macro_rules! invalid {
    ($($arguments:tt)+) => {{
        error!($($arguments)+);
        Default::default()
    }};
}

/// Reports what no module for this stage and target can say, if the module comes to hold the code
/// being checked. Its code is always [`Code::NotInTarget`].
macro_rules! impossible {
    ($checker:expr, $span:expr, $($format:tt)+) => {{
        let message = crate::check::reports::out_of_line(|| format!($($format)+));
        $checker.demand(crate::ir::Demand::Impossible($span, message));
    }};
}

/// Keeps the code and the stack of a message out of the function that checks.
#[cold]
#[inline(never)]
pub fn out_of_line(message: impl FnOnce() -> String) -> String {
    message()
}

impl Checker<'_> {
    #[cold]
    pub(super) fn report(&mut self, code: Code, span: Span, message: String) {
        self.diagnostics.push(Diagnostic::error(code, span, message));
    }

    #[cold]
    pub(super) fn warn(&mut self, code: Code, span: Span, message: String) {
        self.diagnostics.push(Diagnostic::warning(code, span, message));
    }

    /// An error that the options may make a warning. The checker goes on as if there were none.
    #[cold]
    pub(super) fn report_mildly(&mut self, code: Code, span: Span, message: String) {
        if self.options.relaxed_errors {
            self.warn(code, span, message)
        } else {
            self.report(code, span, message)
        }
    }

    /// Leaves a decision to linking, which knows the functions that the module holds.
    #[cold]
    pub(super) fn demand(&mut self, demand: Demand) {
        if self.generates_code() {
            self.program.demands.push((self.body.function, demand));
        }
    }

    /// Adds a place to the last diagnostic.
    #[cold]
    pub(super) fn label(&mut self, span: Span, text: &str) {
        if let Some(last) = self.diagnostics.last_mut() {
            last.labels.push((span, text.into()));
        }
    }

    /// Says what would be right, after the last diagnostic.
    #[cold]
    pub(super) fn help(&mut self, text: impl Into<String>) {
        self.help_if(Some(text.into()));
    }

    #[cold]
    pub(super) fn help_if(&mut self, text: Option<String>) {
        if let Some(last) = self.diagnostics.last_mut() {
            last.help = text;
        }
    }

    /// Whether there has been an error since there were `reported` diagnostics.
    pub(super) fn has_failed_since(&self, reported: usize) -> bool {
        self.diagnostics[reported..].iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }
}
