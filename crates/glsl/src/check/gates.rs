//! Whether the version, the stage and the extensions allow something.

use super::Checker;
use super::suggestions::Wanted;
use crate::builtins::{Feature, Gate, Verdict};
use spirant_syntax::ast;
use spirant_syntax::{Code, Fix, Span};

impl Checker<'_> {
    #[inline]
    pub(super) fn verdict(&self, gate: Gate) -> Verdict {
        self.verdicts.get(&self.dialect, gate)
    }

    #[inline]
    pub(super) fn allows(&self, gate: Gate) -> bool {
        self.verdict(gate).is_open()
    }

    #[inline]
    pub(super) fn has(&self, feature: Feature) -> bool {
        self.allows(feature.row().gate)
    }

    /// Reports the use of a feature that is not available, and says whether it is.
    #[inline]
    pub(super) fn require(&mut self, feature: Feature, span: Span) -> bool {
        let row = feature.row();
        self.pass(row.gate, span, |_| row.about.get().into())
    }

    /// Like [`require`](Self::require), for what a name stands for.
    #[inline]
    pub(super) fn require_name(&mut self, gate: Gate, name: ast::Name) -> bool {
        let is_open = self.pass(gate, name.span, |this| format!("`{}`", this.text(name.symbol)));
        if !is_open && self.has_time_to_suggest() {
            let is_variable = self.text(name.symbol).starts_with("gl_");
            self.advise_on_name(
                name.symbol,
                if is_variable { Wanted::Value } else { Wanted::Type },
            );
        }
        is_open
    }

    /// Reports the use of something unless its gate is open. `what` names it for the message.
    #[inline]
    pub(super) fn pass(
        &mut self,
        gate: Gate,
        span: Span,
        what: impl FnOnce(&Self) -> String,
    ) -> bool {
        let verdict = self.verdict(gate);
        match verdict {
            Verdict::Core => {}
            Verdict::Extended(extension) if !self.warned.has(extension) => {}
            Verdict::Extended(extension) => self.warn(
                Code::ExtensionUsed,
                span,
                format!("{} uses {}", what(self), extension.name()),
            ),
            _ => {
                error!(self, Unavailable, span, "{} {}", what(self), self.dialect.explain(gate));
                self.linkage.missing_extension =
                    self.linkage.missing_extension.or(self.dialect.openers(gate).next());
                if let Some(last) = self.diagnostics.last_mut() {
                    let names = self.dialect.openers(gate).map(|extension| extension.name());
                    last.fixes.extend(names.map(Fix::Enable));
                }
            }
        }
        verdict.is_open()
    }
}
