//! Renames a thing in every shader that shares it, or says why that would not be safe.
//!
//! Before any edit is given out, each job is analysed again with the edits made. Every name has to
//! stand for what it did before.

mod search;
mod unseen;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use spirant::glsl::{DefinitionKind, PieceKind, Severity, pieces};

use crate::project::Buffers;
use crate::tokens::Tokens;
use crate::view::View;
use crate::{FileRange, Workspace, assembly};
pub use search::Search;
use search::fingerprint;
use unseen::{Doubt, Unseen};

impl Workspace {
    /// The name at an offset, or why it cannot be renamed. This takes no search, and so does not
    /// find every reason.
    pub fn renamable(&mut self, path: &Path, offset: usize) -> Result<FileRange, String> {
        let holds = |range: &FileRange| (range.bytes.start..=range.bytes.end).contains(&offset);
        if let Some(range) = self.uses_by_spelling(path, offset).into_iter().flatten().find(holds) {
            return Ok(range);
        }

        let nothing = || "there is no name here that the compiler knows".to_owned();
        let view = (!assembly::is_assembly(path)).then(|| self.view(path)).ok_or_else(nothing)?;
        let occurrence = *view.occurrences_at(path, offset).first().ok_or_else(nothing)?;
        let definition = view.definition(occurrence);
        let name = &definition.name;
        if definition.location.is_none() || name.starts_with("gl_") {
            return Err(format!("`{name}` is built in"));
        }
        if definition.kind == DefinitionKind::Function && name == "main" {
            return Err("`main` is the entry point".into());
        }
        view.range(&occurrence.location).ok_or_else(nothing)
    }

    /// The places that get a new name in place of the one at an offset, in order, or why that is
    /// refused.
    pub fn rename(
        &mut self,
        path: &Path,
        offset: usize,
        name: &str,
    ) -> Result<Vec<FileRange>, String> {
        self.renamable(path, offset)?;
        if assembly::is_assembly(path) {
            assembly::check_new_id(&self.text(path).unwrap_or_default(), name)?;
        } else if !matches!(&pieces(name)[..], [only] if only.kind == PieceKind::Name && only.bytes.len() == name.len())
        {
            return Err(format!("`{name}` is not an identifier"));
        }
        if let Some(uses) = self.uses_by_spelling(path, offset) {
            return self.rename_by_spelling(path, uses, name);
        }

        // A few of a shader's jobs are enough, unless the others could tie another word to it.
        let nothing = "there is no name here";
        let mut search = Search::new(self, path, offset, false).ok_or(nothing)?;
        self.check_definitions(&search, name)?;
        let mut ranges = self.places(&mut search);
        let is_sure = |ranges: &Vec<FileRange>| {
            let is_renamed = |word: &FileRange| {
                ranges.binary_search_by_key(&word.order(), FileRange::order).is_ok()
            };
            let unseen = Unseen::new(self, &search);
            unseen.is_none_or(|unseen| unseen.could_clash_with(&search.name, is_renamed).is_none())
        };
        if search.is_partial && !ranges.as_ref().is_ok_and(is_sure) {
            search = Search::new(self, path, offset, true).ok_or(nothing)?;
            ranges = self.places(&mut search);
        }

        let ranges = ranges?;
        self.check_definitions(&search, name)?;
        self.check_result(&search, &ranges, name)?;
        Ok(ranges)
    }

    /// Every word that is the thing, in order.
    fn places(&mut self, search: &mut Search) -> Result<Vec<FileRange>, String> {
        let mut ranges = self.unseen_words(search)?;
        ranges.extend(search.own_sightings().map(|seen| seen.range.clone()));
        ranges.sort_by_cached_key(FileRange::order);
        ranges.dedup();
        Ok(ranges)
    }

    fn rename_by_spelling(
        &self,
        path: &Path,
        mut uses: Vec<FileRange>,
        name: &str,
    ) -> Result<Vec<FileRange>, String> {
        let text = self.text(path).filter(|_| !assembly::is_assembly(path)).unwrap_or_default();
        let tokens = Tokens::new(&text);
        let directive =
            tokens.name_at(uses[0].bytes.start).and_then(|word| tokens.directive_of(word));
        if directive.into_iter().flatten().skip(3).any(|word| tokens.is(word, name)) {
            return Err(format!("the macro already has a `{name}`"));
        }
        uses.sort_by_cached_key(FileRange::order);
        Ok(uses)
    }

    /// The words that no job gives a meaning and that are the thing. Other shaders may read their
    /// files, so the search goes on to those.
    fn unseen_words(&mut self, search: &mut Search) -> Result<Vec<FileRange>, String> {
        loop {
            let Some(unseen) = Unseen::new(self, search) else { return Ok(Vec::new()) };
            let (files, outcome): (Vec<PathBuf>, _) = match unseen.words() {
                Ok(words) => (words.iter().map(|word| word.path.clone()).collect(), Ok(words)),
                Err(Doubt::Other(word)) => {
                    let reason = format!(
                        "the `{}` at {} is in text that is not compiled, and may be another one",
                        search.name,
                        self.place_of(&word)
                    );
                    (vec![word.path], Err(reason))
                }
                // With one name for all overloads, it does not matter which a call takes.
                Err(Doubt::Overloads(others)) => {
                    search.own.extend(others);
                    search.spread(self, Vec::new());
                    continue;
                }
            };
            let known = search.suspects.len();
            search
                .suspects
                .extend(files.iter().flat_map(|file| search.index.readers(file)).cloned());
            if !search.spread(self, files) && search.suspects.len() == known {
                return outcome;
            }
        }
    }

    /// Refuses a name that something outside the files depends on.
    fn check_definitions(&mut self, search: &Search, new_name: &str) -> Result<(), String> {
        let name = &search.name;
        let mut shaders: Vec<&Path> =
            search.own.iter().map(|&(job, _)| &*search.jobs[job].0.path).collect();
        shaders.sort();
        shaders.dedup();
        for job in shaders.into_iter().flat_map(|shader| self.project.jobs(&self.buffers, shader)) {
            let texts =
                job.compiler.get_defines().flat_map(|(name, body)| [Some(name), body]).flatten();
            let mut words =
                texts.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
            if let Some(word) = words.find(|word| word == name || *word == new_name) {
                return Err(format!("the command line of {} has `{word}`", file_name(&job.path)));
            }
        }

        if search.own_definitions().any(|defined| defined.range.is_none()) {
            return Err(format!("one `{name}` in the text also stands for a built-in"));
        }
        if search.own_definitions().any(|defined| defined.is_named_elsewhere) {
            return Err(format!("a macro makes the name `{name}` by pasting"));
        }
        Ok(())
    }

    /// Refuses edits after which any name would stand for something else.
    fn check_result(
        &self,
        search: &Search,
        ranges: &[FileRange],
        name: &str,
    ) -> Result<(), String> {
        let edited = self.with_edits(ranges, name);
        let is_edited = |path: &Path| ranges.iter().any(|range| range.path == path);
        let mut seen = FxHashSet::default();
        for (job, before) in &search.jobs {
            if !is_edited(&job.path)
                && !search.index.files(&job.path).iter().any(|file| is_edited(file))
            {
                continue;
            }
            let view = View::new(job, &edited);
            if fingerprint(&view) != *before {
                let is_about_it = |message: &str| message.contains(&format!("`{name}`"));
                let errors = view
                    .analysis
                    .reports
                    .iter()
                    .filter(|report| report.severity == Severity::Error);
                let error = errors.map(|error| &error.message).find(|message| is_about_it(message));
                let reason =
                    error.map_or("a name would come to stand for something else", |error| error);
                return Err(format!("in {}, {reason}", file_name(&job.path)));
            }

            // The edits move what follows them, so the places are counted back.
            let named = view
                .tables()
                .occurrences()
                .iter()
                .filter(|found| view.definition(found).name == name);
            let places = named.filter_map(|found| view.range(&found.location));
            seen.extend(places.map(|place| before_edits(place, ranges, name.len())));
        }

        let unseen = Unseen::new(self, search);
        match unseen.and_then(|unseen| unseen.could_clash_with(name, |word| seen.contains(word))) {
            Some(word) if name != search.name => Err(format!(
                "there is a `{name}` at {}, in text that is not compiled",
                self.place_of(&word)
            )),
            _ => Ok(()),
        }
    }

    fn with_edits(&self, ranges: &[FileRange], name: &str) -> Buffers {
        let mut buffers = self.buffers.clone();
        for in_file in ranges.chunk_by(|a, b| a.path == b.path) {
            let old = self.text(&in_file[0].path).unwrap_or_default();
            let mut text = String::new();
            let mut copied = 0;
            for range in in_file {
                text.extend([old.get(copied..range.bytes.start).unwrap_or_default(), name]);
                copied = range.bytes.end;
            }
            text += old.get(copied..).unwrap_or_default();
            Arc::make_mut(&mut buffers).insert(in_file[0].path.clone(), text);
        }
        buffers
    }

    /// Such as `light.glsl:12`.
    fn place_of(&self, range: &FileRange) -> String {
        let text = self.text(&range.path).unwrap_or_default();
        let line = 1 + text.bytes().take(range.bytes.start).filter(|&byte| byte == b'\n').count();
        format!("{}:{line}", file_name(&range.path))
    }
}

/// Where a word of the edited text was, before each of the ranges got a name of `length` bytes.
fn before_edits(mut word: FileRange, ranges: &[FileRange], length: usize) -> FileRange {
    for range in ranges.iter().filter(|range| range.path == word.path) {
        if range.bytes.start < word.bytes.start {
            let start = (word.bytes.start + range.bytes.len()).saturating_sub(length);
            word.bytes = start..start + word.bytes.len();
        }
    }
    word
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
