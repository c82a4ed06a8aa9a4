//! From a name to its definition, and to its uses.

use std::path::Path;

use spirant::glsl::{DefinitionKind, Occurrence};

use crate::rename::Search;
use crate::tokens::Tokens;
use crate::view::View;
use crate::{FileRange, Workspace, assembly};

impl Workspace {
    /// Where the name at an offset is defined, or the file that the `#include` there names. A name
    /// in the body of a macro may have several definitions, and a built-in has none.
    pub fn definitions(&mut self, path: &Path, offset: usize) -> Vec<FileRange> {
        if let Some(mut uses) = self.uses_by_spelling(path, offset) {
            uses.truncate(1);
            return uses;
        }

        let view = self.view(path);
        let ids = view.ids_of(path);
        for include in view.tables().includes() {
            if ids.contains(&include.location.file) && include.location.bytes.contains(&offset) {
                let path = include.file.and_then(|file| view.path(file));
                return Vec::from_iter(
                    path.map(|path| FileRange { path: path.into(), bytes: 0..0 }),
                );
            }
        }

        let mut occurrences = view.occurrences_at(path, offset);
        if occurrences.is_empty() {
            let text = self.text(path).unwrap_or_default();
            occurrences.extend(namesake(&view, path, &Tokens::new(&text), offset));
        }
        let meanings = occurrences.into_iter().map(|found| view.definition(found));
        let locations = meanings.filter_map(|definition| definition.location.as_ref());
        let mut ranges: Vec<FileRange> =
            locations.filter_map(|location| view.range(location)).collect();
        ranges.dedup();
        ranges
    }

    /// Each place that names what the name at an offset does, in every shader of the workspace that
    /// shares it. The places where it is declared are left out unless `with_declarations`.
    pub fn references(
        &mut self,
        path: &Path,
        offset: usize,
        with_declarations: bool,
    ) -> Vec<FileRange> {
        if let Some(uses) = self.uses_by_spelling(path, offset) {
            return uses[usize::from(!with_declarations)..].to_vec();
        }
        let Some(search) = Search::new(self, path, offset, false) else { return Vec::new() };
        let wanted =
            search.own_sightings().filter(|seen| with_declarations || !seen.is_declaration);
        let mut ranges: Vec<FileRange> = wanted.map(|seen| seen.range.clone()).collect();
        ranges.sort_by_cached_key(FileRange::order);
        ranges.dedup();
        ranges
    }

    /// The same within one file, which takes no search.
    pub fn references_in_file(&mut self, path: &Path, offset: usize) -> Vec<FileRange> {
        if let Some(uses) = self.uses_by_spelling(path, offset) {
            return uses;
        }
        let view = self.view(path);
        let here = view.occurrences_at(path, offset);
        let mut same = view.occurrences_in(path);
        same.retain(|other| here.iter().any(|own| own.definition == other.definition));
        same.dedup_by_key(|found| found.location.bytes.start);
        same.into_iter().filter_map(|found| view.range(&found.location)).collect()
    }

    /// Each place of an id in assembly, or of a parameter of a macro, with the definition first.
    /// These take no analysis.
    pub(crate) fn uses_by_spelling(&self, path: &Path, offset: usize) -> Option<Vec<FileRange>> {
        let text = self.text(path)?;
        let uses = if assembly::is_assembly(path) {
            assembly::uses_of_id(&text, offset)?
        } else {
            let tokens = Tokens::new(&text);
            let uses = tokens.uses_of_macro_parameter(tokens.name_at(offset)?)?;
            uses.into_iter().map(|index| tokens.bytes(index)).collect()
        };
        Some(uses.into_iter().map(|bytes| FileRange { path: path.into(), bytes }).collect())
    }
}

/// A declaration of the name at an offset, for one that the compiler never reads: in a skipped
/// group, or in an argument that a macro drops. It is the last before it in its file, or else any
/// global one.
fn namesake<'v>(
    view: &'v View,
    path: &Path,
    tokens: &Tokens<'_>,
    offset: usize,
) -> Option<&'v Occurrence> {
    let word = tokens.name_at(offset)?;
    let declares_it = |found: &&Occurrence| {
        let definition = view.definition(found);
        found.is_declaration
            && tokens.is(word, &definition.name)
            && (definition.kind == DefinitionKind::Member || !tokens.follows(word, "."))
    };
    let is_global = |found: &&Occurrence| {
        !matches!(view.definition(found).kind, DefinitionKind::Local | DefinitionKind::Parameter)
    };

    let in_file = view.occurrences_in(path).into_iter().filter(declares_it);
    let before = in_file.take_while(|found| found.location.bytes.start < offset).last();
    before.or_else(|| view.tables().occurrences().iter().filter(declares_it).find(is_global))
}
