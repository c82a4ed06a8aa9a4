//! What each name of a file is, for colouring.

use std::ops::Range;
use std::path::Path;

use spirant::glsl::DefinitionKind;

use crate::{Workspace, assembly};

/// What some text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HighlightKind {
    /// A name that stands for something.
    Name(DefinitionKind),
    /// Lines that a false condition skips.
    Inactive,
}

/// A run of text that has one colour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Highlight {
    /// The text.
    pub bytes: Range<usize>,
    /// What it is.
    pub kind: HighlightKind,
    /// Whether the name is declared here.
    pub is_declaration: bool,
    /// Whether the language defines it.
    pub is_built_in: bool,
}

impl Workspace {
    /// The names and the inactive regions of a file, in order. None overlaps another.
    pub fn highlights(&mut self, path: &Path) -> Vec<Highlight> {
        if assembly::is_assembly(path) {
            return Vec::new();
        }
        let view = self.view(path);
        let mut highlights = Vec::new();
        for occurrence in view.occurrences_in(path) {
            let definition = view.definition(occurrence);
            highlights.push(Highlight {
                bytes: occurrence.location.bytes.clone(),
                kind: HighlightKind::Name(definition.kind),
                is_declaration: occurrence.is_declaration,
                is_built_in: definition.location.is_none(),
            });
        }

        // A header that is read twice skips all within its guard the second time.
        let names = highlights.len();
        let ids = view.ids_of(path);
        for region in view.tables().inactive_regions() {
            let first =
                highlights[..names].partition_point(|name| name.bytes.start < region.bytes.start);
            let mut within = highlights[first..names]
                .iter()
                .take_while(|name| name.bytes.end <= region.bytes.end);
            // The conditions of `#elif` are read even among groups that are skipped.
            let is_macro =
                |name: &Highlight| name.kind == HighlightKind::Name(DefinitionKind::Macro);
            let was_read = within.any(|name| name.is_declaration || !is_macro(name));
            if ids.contains(&region.file) && !was_read {
                highlights.push(Highlight {
                    bytes: region.bytes.clone(),
                    kind: HighlightKind::Inactive,
                    is_declaration: false,
                    is_built_in: false,
                });
            }
        }
        highlights.sort_by_key(|highlight| highlight.bytes.start);
        highlights.dedup_by(|later, earlier| later.bytes.start < earlier.bytes.end);
        highlights
    }
}
