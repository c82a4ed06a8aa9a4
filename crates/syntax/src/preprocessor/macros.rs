//! The table of macros.

use std::ops::Range;

use crate::Symbol;
use crate::token::{Kind, Token};
use crate::word::Word;

/// What a macro is replaced with.
#[derive(Clone)]
pub(super) enum Body {
    /// Text that has not been lexed: the index of its reading, and its offset there.
    Unread { reading: u32, offset: u32, continues_lines: bool },
    /// A range of [`Macros::tokens`]. It is plain if it has no `#` or `##`.
    Tokens { range: Range<u32>, plain: bool },
    /// A predefined macro with a fixed value.
    Number(u16),
    /// `__LINE__`
    Line,
    /// `__FILE__`
    File,
}

pub(super) struct Macro {
    pub(super) name: Token,
    /// A range of [`Macros::parameters`], for a function-like macro.
    pub(super) parameters: Option<Range<u32>>,
    pub(super) body: Body,
    /// Whether its replacement is being read.
    pub(super) active: bool,
    /// For an alias, the index of its token in [`Macros::tokens`], and otherwise past all of them.
    only_token: u32,
}

#[derive(Default)]
pub(super) struct Macros {
    /// By symbol: [`UNKNOWN`], [`UNDEFINED`], or one more than an index into `all`.
    slots: Vec<u32>,
    /// Every definition so far. One that is undefined or replaced stays, as a call may be open.
    pub(super) all: Vec<Macro>,
    /// The bodies that have been read, end to end.
    pub(super) tokens: Vec<Token>,
    /// The parameters of all macros, end to end.
    pub(super) parameters: Vec<Symbol>,
}

/// The slot of a name that is no macro, unless it turns out to be a predefined one.
pub(super) const UNKNOWN: u32 = 0;
/// The slot of a name that looks like a predefined macro, after an `#undef`.
pub(super) const UNDEFINED: u32 = u32::MAX;

impl Macros {
    #[inline]
    pub(super) fn slot(&self, name: Symbol) -> u32 {
        self.slots.get(name.index()).copied().unwrap_or(UNKNOWN)
    }

    /// Whether a token names a macro, or may name a predefined one.
    #[inline]
    pub(super) fn may_expand(&self, token: Token) -> bool {
        token.kind == Kind::Identifier
            && (self.slot(token.symbol) != UNKNOWN || token.word == Word::MaybePredefined)
    }

    /// The one token that a macro stands for, if its body has been read and is that simple.
    #[inline]
    pub(super) fn alias(&self, name: Symbol) -> Option<Token> {
        let index = (self.slot(name) as usize).wrapping_sub(1);
        let token = *self.tokens.get(self.all.get(index)?.only_token as usize)?;
        (!self.may_expand(token)).then_some(token)
    }

    /// Gives a macro the body that has just been read.
    pub(super) fn set_body(&mut self, index: usize, range: Range<u32>, plain: bool) {
        let definition = &mut self.all[index];
        if definition.parameters.is_none() && range.len() == 1 {
            definition.only_token = range.start;
        }
        definition.body = Body::Tokens { range, plain };
    }

    /// The location of a macro's name in its `#define`, unless it is predefined.
    pub(super) fn defined_at(&self, index: usize) -> Option<u32> {
        let Macro { name, body, .. } = &self.all[index];
        matches!(body, Body::Unread { .. } | Body::Tokens { .. }).then_some(name.location)
    }

    fn set_slot(&mut self, name: Symbol, slot: u32) {
        if self.slots.len() <= name.index() {
            self.slots.resize(name.index() + 256, UNKNOWN);
        }
        self.slots[name.index()] = slot;
    }

    /// Makes `name` stand for a new macro, and gives its index.
    pub(super) fn add(&mut self, name: Token, parameters: Option<Range<u32>>, body: Body) -> usize {
        self.all.push(Macro { name, parameters, body, active: false, only_token: u32::MAX });
        self.set_slot(name.symbol, self.all.len() as u32);
        self.all.len() - 1
    }

    pub(super) fn remove(&mut self, name: Token) {
        // A predefined macro would otherwise come back the next time that it is named.
        let slot = if name.word == Word::MaybePredefined { UNDEFINED } else { UNKNOWN };
        self.set_slot(name.symbol, slot);
    }

    pub(super) fn parameters_of(&self, index: usize) -> Option<&[Symbol]> {
        self.all[index]
            .parameters
            .as_ref()
            .map(|range| &self.parameters[range.start as usize..range.end as usize])
    }
}
