//! What each name stands for at one place in a file (GLSL §4.2).

use spirant_spirv::grammar::nearest;
use spirant_syntax::ast::Name;
use spirant_syntax::{Fix, Span, Symbol};

use super::Checker;
use crate::builtins::{At, Entry, Extension, Meaning, Namespace, Row, Verdict};
use crate::ir::{Precision, Type, VarId};

/// How many names a file may get wrong and still have the nearest one searched for.
const MAX_SUGGESTIONS: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Variable(VarId),
    /// A member of a block that has no instance name.
    Member(VarId, u32),
    Function,
    Type(Type),
    BlockName,
    /// Its declaration had an error.
    Poison,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The position of its innermost binding, from 1.
    binding: u32,
    /// Looked up on first use.
    predefined: Option<Option<At<Entry>>>,
}

struct Bound {
    symbol: Symbol,
    binding: Binding,
    /// What its symbol's slot held before.
    hidden: u32,
}

/// One stack of bindings serves all scopes, and each symbol knows its innermost binding.
pub struct Scopes {
    slots: Vec<Slot>,
    bindings: Vec<Bound>,
    pub precisions: Vec<(Type, Precision)>,
    /// The lengths of the two lists where each open scope began.
    open: Vec<(usize, usize)>,
}

impl Scopes {
    pub fn new(symbols: usize) -> Self {
        let bindings = Vec::with_capacity(symbols / 2);
        Self {
            slots: vec![Slot::default(); symbols],
            bindings,
            precisions: Vec::with_capacity(8),
            open: Vec::with_capacity(8),
        }
    }

    #[inline]
    fn slot(&mut self, symbol: Symbol) -> &mut Slot {
        if symbol.index() >= self.slots.len() {
            self.slots.resize(symbol.index() + 1, Slot::default());
        }
        &mut self.slots[symbol.index()]
    }

    pub fn is_global(&self) -> bool {
        self.open.is_empty()
    }

    pub fn enter(&mut self) {
        self.open.push((self.bindings.len(), self.precisions.len()));
    }

    pub fn leave(&mut self) {
        let (bindings, precisions) = self.open.pop().unwrap_or_default();
        for Bound { symbol, hidden, .. } in self.bindings.drain(bindings..).rev() {
            self.slots[symbol.index()].binding = hidden;
        }
        self.precisions.truncate(precisions);
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> Option<Binding> {
        let position = self.slots.get(symbol.index())?.binding.checked_sub(1)?;
        Some(self.bindings[position as usize].binding)
    }

    /// The binding that the innermost scope itself has.
    pub fn get_own(&self, symbol: Symbol) -> Option<Binding> {
        let start = self.open.last().map_or(0, |&(bindings, _)| bindings);
        self.get(symbol).filter(|_| self.slots[symbol.index()].binding as usize > start)
    }

    pub fn bind(&mut self, symbol: Symbol, binding: Binding) {
        let position = self.bindings.len() as u32 + 1;
        let hidden = std::mem::replace(&mut self.slot(symbol).binding, position);
        self.bindings.push(Bound { symbol, binding, hidden });
    }

    /// Each name that is declared here and not hidden, the innermost first.
    pub fn visible(&self) -> impl Iterator<Item = (Symbol, Binding)> {
        let is_innermost = |&(position, bound): &(usize, &Bound)| {
            self.slots[bound.symbol.index()].binding as usize == position + 1
        };
        let bindings = self.bindings.iter().enumerate().rev().filter(is_innermost);
        bindings.map(|(_, bound)| (bound.symbol, bound.binding))
    }

    /// The innermost `precision` statement for a type.
    #[inline]
    pub fn default_precision(&self, ty: Type) -> Option<Precision> {
        self.precisions.iter().rfind(|&&(own, _)| own == ty).map(|&(_, precision)| precision)
    }
}

impl Checker<'_> {
    /// All that the language predefines under a name, whether or not it is available.
    #[inline]
    pub(super) fn predefined(&mut self, symbol: Symbol) -> &'static [Row] {
        let entry = self
            .scopes
            .slot(symbol)
            .predefined
            .get_or_insert_with(|| Namespace::Names.find(self.names.text(symbol)));
        entry.map_or(&[], |entry| entry.rows.get())
    }

    /// Of the rows that `pick` takes, the one that is nearest to being available.
    #[inline]
    pub(super) fn best_row<T>(
        &self,
        rows: &'static [Row],
        pick: impl Fn(Meaning) -> Option<T>,
    ) -> Option<(&'static Row, T, Verdict)> {
        let mut best: Option<(&Row, T, Verdict)> = None;
        for (row, picked) in rows.iter().filter_map(|row| Some((row, pick(row.meaning)?))) {
            let verdict = self.verdict(row.gate);
            if verdict.is_open() {
                return Some((row, picked, verdict));
            }
            if best.as_ref().is_none_or(|&(_, _, nearest)| verdict < nearest) {
                best = Some((row, picked, verdict));
            }
        }
        best
    }

    /// Silences the uses of a name whose declaration could not be parsed.
    pub(super) fn poison(&mut self, symbol: Symbol) {
        if !self
            .predefined(symbol)
            .iter()
            .any(|row| row.meaning.is_keyword() && self.allows(row.gate))
        {
            self.scopes.bind(symbol, Binding::Poison);
        }
    }

    /// Reports a name that is a keyword here.
    pub(super) fn check_not_keyword(&mut self, name: Name) -> bool {
        let rows = self.predefined(name.symbol);
        let Some(row) = rows.iter().find(|row| row.meaning.is_keyword() && self.allows(row.gate))
        else {
            return true;
        };
        let kind =
            if matches!(row.meaning, Meaning::Reserved) { "reserved word" } else { "keyword" };
        error!(
            self,
            ReservedName,
            name.span,
            "`{}` is a {kind} and cannot be a name",
            self.text(name.symbol)
        );
        false
    }

    /// Checks that a shader may use a name for something of its own, and says whether it can be
    /// bound at all.
    pub(super) fn check_name(&mut self, name: Name) -> bool {
        // GLSL §3.7 reserves `gl_`. GL_EXT_spirv_intrinsics lets a shader declare built-ins itself.
        let text = self.text(name.symbol);
        if text.starts_with("gl_") && !self.dialect.extensions.has(Extension::EXT_spirv_intrinsics)
        {
            error!(
                self,
                ReservedName,
                name.span,
                "`{text}` is reserved, like every name that starts with `gl_`"
            );
        } else if self.dialect.version == spirant_syntax::GlslVersion::ES_100 && text.contains("__")
        {
            error!(
                self,
                ReservedName,
                name.span,
                "`{text}` is reserved in ESSL 100, like every name that contains `__`"
            );
        }
        self.check_not_keyword(name)
    }

    /// GLSL §4.2: a scope has each name once.
    pub(super) fn declare(&mut self, name: Name, binding: Binding) {
        if !self.check_name(name) {
            return;
        }
        match self.scopes.get_own(name.symbol) {
            None | Some(Binding::Poison) => {}
            Some(earlier) => return self.redefinition(name, earlier),
        }
        self.scopes.bind(name.symbol, binding);
    }

    #[cold]
    pub(super) fn redefinition(&mut self, name: Name, earlier: Binding) {
        error!(
            self,
            Redeclaration,
            name.span,
            "`{}` is already declared in this scope",
            self.text(name.symbol)
        );
        if let Binding::Variable(variable) | Binding::Member(variable, _) = earlier {
            self.label(self.program[variable].span, "first declared here");
        }
    }

    /// Reports a name that stands for nothing, once in a scope, with the nearest one that does.
    #[cold]
    pub(super) fn undeclared(&mut self, name: Name, what: &str) {
        error!(self, UndeclaredName, name.span, "undeclared {what} `{}`", self.text(name.symbol));
        if self.diagnostics.len() <= MAX_SUGGESTIONS {
            let declared = self
                .scopes
                .bindings
                .iter()
                .filter(|bound| bound.binding != Binding::Poison)
                .map(|bound| self.text(bound.symbol));
            let is_usable =
                |row: &Row| self.allows(row.gate) && !matches!(row.meaning, Meaning::Reserved);
            let predefined =
                Namespace::Names.entries().filter(|entry| entry.rows.get().iter().any(is_usable));
            let nearest = nearest(
                self.text(name.symbol),
                declared.chain(predefined.map(|entry| entry.name.get())),
            );
            self.suggest(nearest.map(String::from));
        }
        self.scopes.bind(name.symbol, Binding::Poison);
    }

    #[cold]
    pub(super) fn suggest(&mut self, nearest: Option<String>) {
        if let Some(last) = self.diagnostics.last_mut() {
            last.help = nearest.as_ref().map(|nearest| format!("did you mean `{nearest}`?"));
            last.fixes.extend(nearest.map(Fix::Replace));
        }
    }

    #[cold]
    pub(super) fn unknown(&mut self, span: Span, what: &str, name: Symbol, namespace: Namespace) {
        error!(self, Layout, span, "unknown {what} `{}`", self.text(name));
        let known = namespace.entries().map(|entry| entry.name.get());
        self.suggest(nearest(self.text(name), known).map(String::from));
    }
}
