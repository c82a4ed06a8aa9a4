//! The names that could be typed at a place.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirant::glsl::{Candidate, DefinitionKind, PieceKind};

use crate::probe::probing_text;
use crate::tokens::{Tokens, start_of_line};
use crate::view::View;
use crate::{Workspace, assembly};

const DIRECTIVES: [&str; 14] = [
    "define",
    "elif",
    "else",
    "endif",
    "error",
    "extension",
    "if",
    "ifdef",
    "ifndef",
    "include",
    "line",
    "pragma",
    "undef",
    "version",
];
const BEHAVIORS: [&str; 4] = ["require", "enable", "warn", "disable"];

/// What a [`Completion`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    /// A name that stands for something.
    Name(DefinitionKind),
    /// A keyword, a qualifier, a directive or an extension.
    Word,
    /// A file to include.
    File,
    /// A folder of such files.
    Folder,
}

/// One thing that could be typed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The text.
    pub label: String,
    /// What it is.
    pub kind: CompletionKind,
    /// Its type, if it has one.
    pub detail: Option<String>,
}

/// All that could be typed at a place. An editor narrows it to what has been typed so far.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completions {
    /// The text that a choice replaces.
    pub bytes: Range<usize>,
    /// The nearest declarations come first.
    pub items: Vec<Completion>,
}

impl Completion {
    pub(crate) fn new(label: &str, kind: CompletionKind) -> Completion {
        Completion { label: label.into(), kind, detail: None }
    }
}

fn words(words: &[&str]) -> Vec<Completion> {
    words.iter().map(|word| Completion::new(word, CompletionKind::Word)).collect()
}

fn offered(candidates: Vec<Candidate>) -> Vec<Completion> {
    let completion = |Candidate { name, kind, ty, .. }| Completion {
        label: name,
        kind: kind.map_or(CompletionKind::Word, CompletionKind::Name),
        detail: ty,
    };
    candidates.into_iter().map(completion).collect()
}

fn macros(view: &View) -> impl Iterator<Item = Completion> {
    let all = view.tables().definitions().iter();
    all.filter(|definition| definition.kind == DefinitionKind::Macro)
        .map(|definition| Completion::new(&definition.name, CompletionKind::Name(definition.kind)))
}

impl Workspace {
    /// What could be typed at an offset.
    pub fn completions(&mut self, path: &Path, offset: usize) -> Completions {
        let text = self.text(path).unwrap_or_default();
        let offset = text.floor_char_boundary(offset);
        if assembly::is_assembly(path) {
            return assembly::completions(&text, offset);
        }
        if let Some(paths) = self.include_paths(path, &text, offset) {
            return paths;
        }

        // The word that is being typed is the token at `index`, if it has begun.
        let tokens = Tokens::new(&text);
        let word = tokens.name_at(offset).filter(|&word| tokens.bytes(word).start < offset);
        let start = word.map_or(offset, |word| tokens.bytes(word).start);
        let index = tokens.count_before(start);
        let is_in_literal = index.checked_sub(1).is_some_and(|before| {
            let piece = &tokens.all[before];
            matches!(piece.kind, PieceKind::Number | PieceKind::String) && piece.bytes.end >= start
        });
        if tokens.is_in_comment(offset) || is_in_literal {
            return Completions::default();
        }

        let mut items = self.items_at(path, &tokens, index, start);
        let mut seen = FxHashSet::default();
        items.retain(|item| seen.insert(item.label.clone()));
        Completions { bytes: start..offset, items }
    }

    fn items_at(
        &mut self,
        path: &Path,
        tokens: &Tokens<'_>,
        index: usize,
        start: usize,
    ) -> Vec<Completion> {
        let Some(before) = index.checked_sub(1) else { return self.names(path, tokens, 0, start) };
        let gap = &tokens.text[tokens.bytes(before).end.min(start)..start];
        let is_same_line = !gap.contains(['\n', '\r']) || gap.contains('\\');
        if let Some(directive) = tokens.directive_of(before).filter(|_| is_same_line) {
            return match (tokens.directive_name(directive.start), index - directive.start) {
                (_, 1) => words(&DIRECTIVES),
                (Some("extension"), 2) => offered(self.view(path).analysis.extensions()),
                (Some("extension"), 4) => words(&BEHAVIORS),
                (Some("if" | "elif" | "ifdef" | "ifndef" | "undef"), _) => {
                    macros(&self.view(path)).collect()
                }
                (Some("define"), 3..) if !tokens.is(before, ".") => {
                    let hash = directive.start;
                    self.names(path, tokens, hash, tokens.bytes(hash).start)
                }
                _ => Vec::new(),
            };
        }

        let starts_item = matches!(tokens.spelling(before), "(" | "[" | ",");
        match tokens.open_after(before).filter(|_| starts_item) {
            Some(list) if tokens.follows(list, "layout") => {
                offered(self.view(path).analysis.layout_qualifiers())
            }
            Some(list) if tokens.is(list, "[") && tokens.follows(list, "[") => {
                offered(self.view(path).analysis.attributes())
            }
            _ => self.names(path, tokens, index, start),
        }
    }

    /// The names, or after a dot the members, that could be the token at `index`.
    fn names(
        &mut self,
        path: &Path,
        tokens: &Tokens<'_>,
        index: usize,
        start: usize,
    ) -> Vec<Completion> {
        let job = self.job(path);
        let probe = |text: String| {
            let mut buffers = self.buffers.clone();
            Arc::make_mut(&mut buffers).insert(path.into(), text);
            let view = View::new(&job, &buffers);
            Some((offered(view.analysis.candidates()?), view))
        };

        let found = probe(probing_text(tokens, index, start));
        if tokens.follows(index, ".") {
            return found.map(|(members, _)| members).unwrap_or_default();
        }
        // In a group that is skipped, what the whole file declares is the best guess.
        let at_end = || probe(probing_text(tokens, tokens.all.len(), tokens.text.len()));
        let Some((mut items, view)) = found.or_else(at_end) else { return Vec::new() };
        items.extend(macros(&view));
        items
    }

    /// The files and folders that could go on a path, if the offset is in that of an `#include`.
    fn include_paths(&mut self, path: &Path, text: &str, offset: usize) -> Option<Completions> {
        let line = text[start_of_line(text, offset)..offset].trim_start();
        let quoted = line.strip_prefix('#')?.trim_start().strip_prefix("include")?.trim_start();
        let typed = quoted.strip_prefix(['"', '<']).filter(|typed| !typed.contains(['"', '>']))?;
        let (folder, name) = typed.split_at(typed.rfind(['/', '\\']).map_or(0, |at| at + 1));

        let job = self.job(path);
        let beside = path.parent().filter(|_| quoted.starts_with('"'));
        let bases = beside.into_iter().chain(job.includer.folders().iter().map(|base| &**base));
        let mut entries = BTreeSet::new();
        for entry in bases.filter_map(|base| base.join(folder).read_dir().ok()).flatten().flatten()
        {
            let label = entry.file_name().to_string_lossy().into_owned();
            if !label.starts_with('.') && entry.path() != path {
                entries.insert((entry.path().is_dir(), label));
            }
        }

        let completion = |(is_folder, label): (bool, String)| {
            Completion::new(
                &label,
                if is_folder { CompletionKind::Folder } else { CompletionKind::File },
            )
        };
        let items = entries.into_iter().map(completion).collect();
        Some(Completions { bytes: offset - name.len()..offset, items })
    }
}
