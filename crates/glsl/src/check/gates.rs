//! Whether the version, the stage and the extensions allow something.

use std::cell::Cell;

use super::Checker;
use super::suggestions::Wanted;
use crate::builtins::{Feature, Gate, Verdict};
use spirant_syntax::ast;
use spirant_syntax::{Code, Fix, Span};

/// What happens when a shader uses the rows of a gate.
#[derive(Clone, Copy, PartialEq)]
enum Passage {
    Free,
    Warned,
    Closed,
}

/// One for each gate, once it has been worked out.
pub struct Passages([Cell<Option<Passage>>; Gate::COUNT]);

impl Default for Passages {
    fn default() -> Self {
        Self([const { Cell::new(None) }; Gate::COUNT])
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn verdict(&self, gate: Gate) -> Verdict {
        self.dialect.verdict(gate)
    }

    #[inline]
    fn passage(&self, gate: Gate) -> Passage {
        self.known.passages.0[usize::from(gate.0)].get().unwrap_or_else(|| self.new_passage(gate))
    }

    #[cold]
    fn new_passage(&self, gate: Gate) -> Passage {
        let passage = match self.verdict(gate) {
            Verdict::Extended(extension) if self.warned.has(extension) => Passage::Warned,
            verdict if verdict.is_open() => Passage::Free,
            _ => Passage::Closed,
        };
        self.known.passages.0[usize::from(gate.0)].set(Some(passage));
        passage
    }

    #[inline]
    pub(super) fn allows(&self, gate: Gate) -> bool {
        self.passage(gate) != Passage::Closed
    }

    #[inline]
    pub(super) fn has(&self, feature: Feature) -> bool {
        self.allows(feature.row().gate)
    }

    /// Reports the use of a feature that is not available, and says whether it is.
    #[inline]
    pub(super) fn require(&mut self, feature: Feature, span: Span) -> bool {
        self.passage(feature.row().gate) == Passage::Free || self.report_feature(feature, span)
    }

    #[cold]
    fn report_feature(&mut self, feature: Feature, span: Span) -> bool {
        self.report_gate(feature.row().gate, span, feature.row().about.get())
    }

    /// Like [`require`](Self::require), for what a name stands for.
    #[inline]
    pub(super) fn require_name(&mut self, gate: Gate, name: ast::Name) -> bool {
        self.passage(gate) == Passage::Free || self.report_name(gate, name)
    }

    #[cold]
    fn report_name(&mut self, gate: Gate, name: ast::Name) -> bool {
        let is_open = self.report_gate(gate, name.span, &format!("`{}`", self.text(name.symbol)));
        if !is_open && self.has_time_to_suggest() {
            let is_variable = self.text(name.symbol).starts_with("gl_");
            self.advise_on_name(
                name.symbol,
                if is_variable { Wanted::Value } else { Wanted::Type },
            );
        }
        is_open
    }

    /// Warns of or refuses the use of something whose passage is not free, and says whether its
    /// gate is open. `what` names it for the message.
    #[cold]
    pub(super) fn report_gate(&mut self, gate: Gate, span: Span, what: &str) -> bool {
        if let Verdict::Extended(extension) = self.verdict(gate) {
            self.warn(Code::ExtensionUsed, span, format!("{what} uses {}", extension.name()));
            return true;
        }

        error!(self, Unavailable, span, "{what} {}", self.dialect.explain(gate));
        self.linkage.missing_extension =
            self.linkage.missing_extension.or(self.dialect.openers(gate).next());
        if let Some(last) = self.diagnostics.last_mut() {
            let names = self.dialect.openers(gate).map(|extension| extension.name());
            last.fixes.extend(names.map(Fix::Enable));
        }
        false
    }
}
