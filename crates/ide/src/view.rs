//! The analysis of one job, in terms of paths.

use std::path::{Path, PathBuf};

use spirant::glsl::{
    Analysis, Definition, Detail, FileId, Location, Occurrence, SourceTables, name_to_path,
    real_path,
};

use crate::FileRange;
use crate::project::{Buffers, Job};

pub struct View {
    pub analysis: Analysis,
    /// For each file of the tables. The macros of the command line are in one that has no path.
    paths: Vec<Option<PathBuf>>,
    no_tables: SourceTables,
}

impl View {
    pub fn new(job: &Job, buffers: &Buffers) -> View {
        let (analysis, included) = job.analyze(buffers, Detail::Tables);
        let is_file = |path: &PathBuf| *path == job.path || included.contains(path);
        let files = analysis.tables.iter().flat_map(SourceTables::files);
        let paths = files
            .map(|(_, source)| Some(real_path(&name_to_path(&source.name))).filter(is_file))
            .collect();
        View { analysis, paths, no_tables: SourceTables::default() }
    }

    pub fn tables(&self) -> &SourceTables {
        self.analysis.tables.as_ref().unwrap_or(&self.no_tables)
    }

    pub fn path(&self, file: FileId) -> Option<&Path> {
        self.paths.get(file.0 as usize)?.as_deref()
    }

    /// A file that is included under two names has two ids.
    pub fn ids_of(&self, path: &Path) -> Vec<FileId> {
        let ids = (0..self.paths.len() as u32).map(FileId);
        ids.filter(|&file| self.path(file) == Some(path)).collect()
    }

    pub fn range(&self, location: &Location) -> Option<FileRange> {
        Some(FileRange { path: self.path(location.file)?.into(), bytes: location.bytes.clone() })
    }

    pub fn definition(&self, occurrence: &Occurrence) -> &Definition {
        &self.tables().definitions()[occurrence.definition]
    }

    /// The names in one file that stand for something, in order. One in the body of a macro may be
    /// there several times.
    pub fn occurrences_in(&self, path: &Path) -> Vec<&Occurrence> {
        let ids = self.ids_of(path);
        let all = self.tables().occurrences().iter();
        let mut found: Vec<_> = all.filter(|found| ids.contains(&found.location.file)).collect();
        found.sort_by_key(|found| found.location.bytes.start);
        found
    }

    /// What the name that holds an offset, or ends there, stands for.
    pub fn occurrences_at(&self, path: &Path, offset: usize) -> Vec<&Occurrence> {
        let mut found = self.occurrences_in(path);
        found.retain(|found| {
            (found.location.bytes.start..=found.location.bytes.end).contains(&offset)
        });
        found
    }

    /// The text of a file that was read.
    pub fn text(&self, file: FileId) -> &str {
        self.tables().files().nth(file.0 as usize).map_or("", |(_, source)| &source.text)
    }
}
