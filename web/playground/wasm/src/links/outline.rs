//! The names that a shader declares, with their lines.

use std::collections::BTreeMap;
use std::ops::Range;

use spirant::glsl::{PieceKind, pieces};
use spirant_ide::{DefinitionKind, Highlight, HighlightKind, Symbol};

use super::Lines;
use crate::text::Text;

pub struct Outline {
    pub(super) globals: Scope,
    /// Whether a `#line` makes the compiler count lines otherwise than the editor.
    pub(super) is_renumbered: bool,
}

/// A name that is declared twice has `None`.
#[derive(Default)]
pub(super) struct Scope(BTreeMap<String, Option<Declaration>>);

pub(super) struct Declaration {
    /// All of it, with the body of a function or the members of a block.
    pub lines: Lines,
    /// The line of its name.
    pub line: u32,
    /// The members of a structure, or the parameters and variables of a function.
    pub inner: Scope,
}

impl Scope {
    pub fn get(&self, name: &str) -> Option<&Declaration> {
        self.0.get(name)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Declaration)> {
        self.0.iter().filter_map(|(name, declaration)| Some((&**name, declaration.as_ref()?)))
    }

    fn add(&mut self, name: &str, declaration: Declaration) {
        self.0.entry(name.into()).and_modify(|known| *known = None).or_insert(Some(declaration));
    }
}

impl Declaration {
    fn new(text: &Text, name: &Range<usize>, whole: &Range<usize>) -> Declaration {
        let lines = [text.line(whole.start), text.line(whole.end)];
        Declaration { lines, line: text.line(name.start), inner: Scope::default() }
    }
}

impl Outline {
    pub(crate) fn new(text: &Text, symbols: Vec<Symbol>, highlights: &[Highlight]) -> Outline {
        let mut globals = Scope::default();
        let mut last_record = 0..0;
        for symbol in symbols {
            let is_prototype = symbol.kind == DefinitionKind::Function
                && text.content[symbol.extent.clone()].ends_with(';');
            if is_prototype || symbol.kind == DefinitionKind::Macro {
                continue;
            }

            // The variable after the members of a block belongs to the whole block.
            let is_instance = last_record.contains(&symbol.bytes.start);
            let whole = if is_instance { &last_record } else { &symbol.extent };
            let mut declaration = Declaration::new(text, &symbol.bytes, whole);
            for member in &symbol.members {
                let place = Declaration::new(text, &member.bytes, &member.bytes);
                declaration.inner.add(&member.name, place);
            }
            for name in locals(highlights, &symbol.extent) {
                let place = Declaration::new(text, name, name);
                declaration.inner.add(text.content.get(name.clone()).unwrap_or_default(), place);
            }

            if !symbol.members.is_empty() {
                last_record = symbol.extent;
            }
            globals.add(&symbol.name, declaration);
        }
        Outline { globals, is_renumbered: has_line_directive(&text.content) }
    }
}

/// The names of the parameters and variables that some text declares.
fn locals<'h>(highlights: &'h [Highlight], within: &Range<usize>) -> Vec<&'h Range<usize>> {
    let index = |byte| highlights.partition_point(|highlight| highlight.bytes.start < byte);
    let is_local = |highlight: &&Highlight| {
        use DefinitionKind::{Local, Parameter};
        highlight.is_declaration && matches!(highlight.kind, HighlightKind::Name(Local | Parameter))
    };
    let names = highlights[index(within.start)..index(within.end)].iter();
    names.filter(is_local).map(|highlight| &highlight.bytes).collect()
}

fn has_line_directive(text: &str) -> bool {
    let mut tokens = pieces(text);
    tokens.retain(|piece| piece.kind != PieceKind::Comment);
    tokens
        .windows(2)
        .any(|pair| pair[0].kind == PieceKind::Directive && &text[pair[1].bytes.clone()] == "line")
}
