//! The outline of a file, and the parts of it that fold.

use std::ops::Range;
use std::path::Path;

use spirant::glsl::DefinitionKind;

use crate::tokens::{Tokens, start_of_line};
use crate::{Workspace, assembly};

/// Something that a file declares outside its functions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name.
    pub name: String,
    /// What it is.
    pub kind: DefinitionKind,
    /// Its type, and for a function that of its result.
    pub detail: Option<String>,
    /// Where its name is.
    pub bytes: Range<usize>,
    /// Its whole declaration.
    pub extent: Range<usize>,
    /// The members of a structure or a block.
    pub members: Vec<Symbol>,
}

/// What a [`Fold`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FoldKind {
    /// What is between two braces.
    Code,
    /// A comment, or a run of them.
    Comment,
    /// A group of `#if`, `#elif` or `#else`.
    Group,
}

/// Lines that an editor can hide.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fold {
    /// It starts on the line that stays, and ends on the last that is hidden.
    pub bytes: Range<usize>,
    /// What it holds.
    pub kind: FoldKind,
}

impl Workspace {
    /// What a file declares outside its functions, in order.
    pub fn symbols(&mut self, path: &Path) -> Vec<Symbol> {
        let Some(text) = self.text(path).filter(|_| !assembly::is_assembly(path)) else {
            return Vec::new();
        };
        let tokens = Tokens::new(&text);
        let view = self.view(path);
        let mut declarations = view.occurrences_in(path);
        declarations.retain(|occurrence| occurrence.is_declaration);
        declarations.dedup_by_key(|occurrence| occurrence.location.bytes.start);

        let mut symbols: Vec<Symbol> = Vec::new();
        for occurrence in declarations {
            let definition = view.definition(occurrence);
            let bytes = occurrence.location.bytes.clone();
            let is_local =
                matches!(definition.kind, DefinitionKind::Local | DefinitionKind::Parameter);
            let Some(name) = tokens.name_at(bytes.start).filter(|_| !is_local) else { continue };
            let is_record = matches!(definition.kind, DefinitionKind::Type | DefinitionKind::Block);
            let symbol = Symbol {
                name: definition.name.clone(),
                kind: definition.kind,
                detail: definition.ty.as_deref().filter(|_| !is_record).map(Into::into),
                extent: extent_of(&tokens, name),
                bytes,
                members: Vec::new(),
            };

            match symbols.last_mut().filter(|last| last.extent.contains(&symbol.bytes.start)) {
                Some(owner) if symbol.kind == DefinitionKind::Member => owner.members.push(symbol),
                _ => symbols.push(symbol),
            }
        }
        symbols
    }

    /// The parts of a file that fold, in order of their starts.
    pub fn folds(&self, path: &Path) -> Vec<Fold> {
        let text = self.text(path).filter(|_| !assembly::is_assembly(path)).unwrap_or_default();
        let tokens = Tokens::new(&text);
        let mut folds = comment_folds(&tokens);
        // The line that closes a part stays, since the next may open on it.
        let mut fold = |opener: usize, closer: usize, kind| {
            let before = text[..start_of_line(&text, tokens.bytes(closer).start)].trim_end();
            folds.push(Fold { bytes: tokens.bytes(opener).start..before.len(), kind });
        };

        let mut groups = Vec::new();
        for index in 0..tokens.all.len() {
            let directive = tokens.directive_name(index).unwrap_or_default();
            if let Some(start) = groups.pop_if(|_| matches!(directive, "elif" | "else" | "endif")) {
                fold(start, index, FoldKind::Group);
            }
            if matches!(directive, "if" | "ifdef" | "ifndef" | "elif" | "else") {
                groups.push(index);
            }
            if let Some(closer) = tokens.partner(index).filter(|_| tokens.is(index, "{")) {
                fold(index, closer, FoldKind::Code);
            }
        }

        folds.retain(|fold| {
            text.get(fold.bytes.clone()).is_some_and(|part| part.contains(['\n', '\r']))
        });
        folds.sort_by_key(|fold| fold.bytes.start);
        folds
    }
}

fn extent_of(tokens: &Tokens<'_>, name: usize) -> Range<usize> {
    let whole = tokens
        .directive_of(name)
        .unwrap_or_else(|| tokens.start_of_statement(name)..tokens.end_of_statement(name) + 1);
    tokens.bytes(whole.start).start..tokens.bytes(whole.end - 1).end
}

/// A fold for each run of comments that only a line break parts.
fn comment_folds(tokens: &Tokens<'_>) -> Vec<Fold> {
    let runs = tokens.comments.chunk_by(|first, second| {
        let gap = &tokens.text[first.bytes.end..second.bytes.start];
        gap.trim().is_empty() && gap.matches('\n').count() == 1
    });
    let fold = |run: &[spirant::glsl::Piece]| Fold {
        bytes: run[0].bytes.start..run[run.len() - 1].bytes.end,
        kind: FoldKind::Comment,
    };
    runs.map(fold).collect()
}
