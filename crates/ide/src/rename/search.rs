//! Finds one thing in every shader that shares it.
//!
//! A header, or the body of a macro, may be read with a different meaning each time. So what a name
//! stands for is a set: the definitions of all jobs that any one place in the text ties together.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use spirant::glsl::{Code, DefinitionKind, Report, Severity};

use crate::project::{Index, Job};
use crate::view::View;
use crate::{FileRange, Workspace};

/// Of a shader's jobs, a search that is not thorough analyses no more.
const SAMPLED_JOBS: usize = 8;

/// A definition, by the position of its job and its own position in that.
pub type Meaning = (usize, usize);

/// A place where one job has found the name.
pub struct Sighting {
    pub range: FileRange,
    pub meaning: Meaning,
    pub is_declaration: bool,
}

/// What is kept of a definition.
pub struct Defined {
    pub kind: DefinitionKind,
    /// `None` for what the language or the command line defines.
    pub range: Option<FileRange>,
    /// Whether `##` makes its name somewhere, or the command line has it.
    pub is_named_elsewhere: bool,
}

/// A shader, and each place in it that has the name, with the place of what it stands for.
type Reading = (PathBuf, Vec<[Option<FileRange>; 2]>);

pub struct Search {
    pub name: String,
    pub index: Rc<Index>,
    /// The jobs that differ in what they make of the name, each with its [`fingerprint`].
    pub jobs: Vec<(Rc<Job>, u64)>,
    /// The places with the name's spelling, whatever they stand for.
    pub sightings: Vec<Sighting>,
    pub definitions: FxHashMap<Meaning, Defined>,
    /// The meanings that are the thing which is searched for.
    pub own: FxHashSet<Meaning>,
    /// The words of the name's spelling that some job has checked as a swizzle.
    swizzles: FxHashSet<FileRange>,
    /// The shaders that may have the thing with other macros. They read a word without a meaning
    /// which is taken for it, or some of their jobs were left out.
    pub suspects: FxHashSet<Rc<Path>>,
    is_thorough: bool,
    /// Whether any job was left out.
    pub is_partial: bool,
    /// What each of the jobs makes of the name.
    readings: FxHashSet<Reading>,
    searched_files: FxHashSet<PathBuf>,
    searched_shaders: FxHashSet<Rc<Path>>,
}

/// A number that changes if any name of a job comes to stand for something else, and that does not
/// depend on how names are spelled.
pub fn fingerprint(view: &View) -> u64 {
    let tables = view.tables();
    let meanings: Vec<usize> = tables.occurrences().iter().map(|found| found.definition).collect();
    let is_error = |report: &&Report| report.severity == Severity::Error;
    let errors = view.analysis.reports.iter().filter(is_error);
    let codes: Vec<Code> = errors.map(|error| error.code).collect();
    FxBuildHasher.hash_one((meanings, codes, tables.inactive_regions().len()))
}

impl Search {
    /// The search for the name at an offset, if that stands for anything.
    pub fn new(
        workspace: &mut Workspace,
        path: &Path,
        offset: usize,
        is_thorough: bool,
    ) -> Option<Search> {
        let view = workspace.view(path);
        let here = view.occurrences_at(path, offset);
        let mut search = Search {
            name: view.definition(here.first()?).name.clone(),
            index: workspace.fresh_index(path),
            jobs: Vec::new(),
            sightings: Vec::new(),
            definitions: FxHashMap::default(),
            own: here.iter().map(|found| (0, found.definition)).collect(),
            swizzles: FxHashSet::default(),
            suspects: FxHashSet::default(),
            is_thorough,
            is_partial: false,
            readings: FxHashSet::default(),
            searched_files: FxHashSet::default(),
            searched_shaders: FxHashSet::default(),
        };
        search.note_swizzles(&view);
        search.add(workspace.job(path), &view);
        search.own.retain(|meaning| search.definitions.contains_key(meaning));

        // Every shader has the built-ins, and nobody wants all their uses.
        if search.own_definitions().any(|defined| defined.range.is_some()) {
            search.spread(workspace, Vec::new());
        }
        Some(search)
    }

    pub fn own_sightings(&self) -> impl Iterator<Item = &Sighting> {
        self.sightings.iter().filter(|seen| self.own.contains(&seen.meaning))
    }

    pub fn own_definitions(&self) -> impl Iterator<Item = &Defined> {
        self.own.iter().map(|meaning| &self.definitions[meaning])
    }

    /// Whether a word after a dot that stands for nothing is known to be a swizzle.
    pub fn is_swizzle(&self, word: &FileRange) -> bool {
        self.swizzles.contains(word)
    }

    /// Analyses the shaders that read these files, or any file in which the thing is named, until
    /// there are no more. Gives whether there was any.
    pub fn spread(&mut self, workspace: &mut Workspace, mut files: Vec<PathBuf>) -> bool {
        let known = self.jobs.len();
        loop {
            self.tie();
            files.extend(self.own_sightings().map(|seen| seen.range.path.clone()));
            files.retain(|file| self.searched_files.insert(file.clone()));
            if files.is_empty() {
                return self.jobs.len() > known;
            }

            let index = self.index.clone();
            for shader in files.drain(..).flat_map(|file| index.readers(&file)) {
                if self.searched_shaders.insert(shader.clone()) {
                    self.add_shader(workspace, shader);
                }
            }
        }
    }

    fn add_shader(&mut self, workspace: &mut Workspace, shader: &Path) {
        let jobs = workspace.project.jobs(&workspace.buffers, shader);
        // Variants often count through their macros in binary, and an odd step changes them all.
        let step = if self.is_thorough { 1 } else { jobs.len().div_ceil(SAMPLED_JOBS) | 1 };
        if step > 1 {
            self.is_partial = true;
            self.suspects.insert(shader.into());
        }
        for job in jobs.into_iter().step_by(step) {
            let view = View::new(&job, &workspace.buffers);
            self.note_swizzles(&view);
            if self.readings.insert((shader.into(), self.places_in(&view))) {
                self.add(job, &view);
            }
        }
    }

    fn places_in(&self, view: &View) -> Vec<[Option<FileRange>; 2]> {
        let occurrences = view.tables().occurrences().iter();
        let named = occurrences.filter(|found| view.definition(found).name == self.name);
        let places = named.map(|found| {
            let defined = view.definition(found).location.as_ref();
            [view.range(&found.location), defined.and_then(|location| view.range(location))]
        });
        places.collect()
    }

    fn note_swizzles(&mut self, view: &View) {
        let tables = view.tables();
        for (location, _) in tables.expressions().filter(|_| self.name.len() <= 4) {
            if tables.text(location).is_some_and(|text| text.ends_with(&self.name)) {
                let bytes = location.bytes.end - self.name.len()..location.bytes.end;
                let word = view.range(location).map(|range| FileRange { bytes, ..range });
                self.swizzles.extend(word);
            }
        }
    }

    fn add(&mut self, job: Rc<Job>, view: &View) {
        let number = self.jobs.len();
        self.jobs.push((job, fingerprint(view)));

        for occurrence in view.tables().occurrences() {
            let definition = view.definition(occurrence);
            if definition.name != self.name {
                continue;
            }

            let meaning = (number, occurrence.definition);
            let defined = self.definitions.entry(meaning).or_insert_with(|| Defined {
                kind: definition.kind,
                range: definition.location.as_ref().and_then(|location| view.range(location)),
                is_named_elsewhere: false,
            });
            let is_spelled_out = view.tables().text(&occurrence.location) == Some(&self.name);
            match view.range(&occurrence.location).filter(|_| is_spelled_out) {
                Some(range) => {
                    let is_declaration = occurrence.is_declaration;
                    self.sightings.push(Sighting { range, meaning, is_declaration });
                }
                None => defined.is_named_elsewhere = true,
            }
        }
    }

    /// Adds each meaning that shares a place with one of the thing's own.
    fn tie(&mut self) {
        loop {
            let places: FxHashSet<&FileRange> =
                self.own_sightings().map(|seen| &seen.range).collect();
            let is_tied = |seen: &&Sighting| {
                !self.own.contains(&seen.meaning) && places.contains(&seen.range)
            };
            let tied: Vec<Meaning> =
                self.sightings.iter().filter(is_tied).map(|seen| seen.meaning).collect();
            if tied.is_empty() {
                return;
            }
            self.own.extend(tied);
        }
    }
}
