//! What each name stands for at one place in a file (GLSL §4.2).

use spirant_syntax::Symbol;
use spirant_syntax::ast::Name;

use super::Checker;
use super::suggestions::Wanted;
use crate::builtins::{Extension, Meaning, Namespace, Row, Run, Verdict};
use crate::ir::{FuncId, Precision, Type, VarId};

#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    Variable(VarId),
    /// A member of a block that has no instance name.
    Member(VarId, u32),
    Function,
    Type(Type),
    BlockName,
    /// The prototype that its functions share.
    SubroutineType(FuncId),
    /// The variable, and the prototype of its type.
    SubroutineUniform(VarId, FuncId),
    /// Its declaration had an error.
    Poison,
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The position of its innermost binding, from 1.
    binding: u32,
    /// Looked up on first use.
    predefined: Option<Run<Row>>,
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
        let bindings = Vec::with_capacity(symbols.min(256));
        Self {
            slots: vec![Slot::default(); symbols],
            bindings,
            precisions: Vec::new(),
            open: Vec::with_capacity(8),
        }
    }

    #[inline]
    fn slot(&mut self, symbol: Symbol) -> &mut Slot {
        if symbol.index() >= self.slots.len() {
            self.add_slots(symbol);
        }
        &mut self.slots[symbol.index()]
    }

    /// The checker itself interns the names of built-in members.
    #[cold]
    fn add_slots(&mut self, last: Symbol) {
        self.slots.resize(last.index() + 1, Slot::default());
    }

    pub fn is_global(&self) -> bool {
        self.open.is_empty()
    }

    pub fn enter(&mut self) {
        self.open.push((self.bindings.len(), self.precisions.len()));
    }

    pub fn leave(&mut self) {
        let (bindings, precisions) = self.open.pop().unwrap_or_default();
        for Bound { symbol, hidden, .. } in self.bindings[bindings..].iter().rev() {
            self.slots[symbol.index()].binding = *hidden;
        }
        self.bindings.truncate(bindings);
        self.precisions.truncate(precisions);
    }

    #[inline]
    pub fn get(&self, symbol: Symbol) -> Option<Binding> {
        let position = self.slots.get(symbol.index())?.binding.checked_sub(1)?;
        Some(self.bindings[position as usize].binding)
    }

    /// The binding that the innermost scope itself has.
    #[inline]
    pub fn get_own(&self, symbol: Symbol) -> Option<Binding> {
        let start = self.open.last().map_or(0, |&(bindings, _)| bindings);
        self.get(symbol).filter(|_| self.slots[symbol.index()].binding as usize > start)
    }

    #[inline]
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
        let known = self.scopes.slots.get(symbol.index()).and_then(|slot| slot.predefined);
        known.unwrap_or_else(|| self.look_up(symbol)).get()
    }

    #[inline(never)]
    fn look_up(&mut self, symbol: Symbol) -> Run<Row> {
        let rows = Namespace::Names.run(self.names.text(symbol));
        *self.scopes.slot(symbol).predefined.insert(rows)
    }

    /// Of the rows that `pick` takes, the one that is nearest to being available, and whether it
    /// is.
    #[inline]
    pub(super) fn best_row<T>(
        &self,
        rows: &'static [Row],
        pick: impl Fn(Meaning) -> Option<T>,
    ) -> Option<(&'static Row, T, bool)> {
        let mut best: Option<(&Row, T, Verdict)> = None;
        for (row, picked) in rows.iter().filter_map(|row| Some((row, pick(row.meaning)?))) {
            if self.allows(row.gate) {
                return Some((row, picked, true));
            }
            let verdict = self.verdict(row.gate);
            if best.as_ref().is_none_or(|&(_, _, nearest)| verdict < nearest) {
                best = Some((row, picked, verdict));
            }
        }
        best.map(|(row, picked, _)| (row, picked, false))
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
    #[inline]
    pub(super) fn check_not_keyword(&mut self, name: Name) -> bool {
        self.predefined(name.symbol).is_empty() || self.check_keyword(name, None)
    }

    /// Reports a name that is used and stands for nothing.
    #[cold]
    pub(super) fn unknown_use(&mut self, name: Name, wanted: Wanted) {
        if self.check_keyword(name, Some(wanted)) {
            self.undeclared(name, wanted);
        }
    }

    /// `wanted` is `None` where the name is declared.
    #[inline(never)]
    fn check_keyword(&mut self, name: Name, wanted: Option<Wanted>) -> bool {
        let rows = self.predefined(name.symbol);
        // The compatibility profile keeps what a version removed, but not its reserved words.
        let is_freed =
            |row: &Row| matches!(row.meaning, Meaning::Reserved) && self.dialect.is_past(row.gate);
        let is_keyword =
            |row: &&Row| row.meaning.is_keyword() && self.allows(row.gate) && !is_freed(row);
        let Some(row) = rows.iter().find(is_keyword) else {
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
        match wanted {
            Some(wanted) if self.has_time_to_suggest() => {
                _ = self.advise_on_name(name.symbol, wanted)
            }
            Some(_) => {}
            None => self.help("choose another name"),
        }
        false
    }

    /// Checks that a shader may use a name for something of its own, and says whether it can be
    /// bound at all.
    #[inline]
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
}
