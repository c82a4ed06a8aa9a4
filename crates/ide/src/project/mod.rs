//! How each file of a workspace is compiled: by a jobs file, by its settings, or by a guess.

mod choices;
mod guess;
mod index;
mod job;
mod settings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use spirant::Source;
use spirant::glsl::{is_device, real_path};

use crate::Diagnostic;
pub use choices::Choices;
pub use guess::version_line;
pub use index::{Index, shaders_at};
pub use job::Job;
use settings::Settings;

/// The name of the file of settings. The nearest one above a shader holds for it.
pub const SETTINGS_FILE: &str = "spirant.toml";

/// No shader is this large, so such a file is not read.
const MAX_FILE_BYTES: u64 = 1 << 26;

/// Gives the jobs of a jobs file, or what is wrong with it.
pub type JobsReader = fn(&Path) -> Result<Vec<Job>, String>;

/// The texts of the open files.
pub type Buffers = Arc<BTreeMap<PathBuf, String>>;

/// The text of a file: that of its buffer, or else what is saved.
pub fn read(buffers: &Buffers, path: &Path) -> Option<String> {
    if let Some(text) = buffers.get(path) {
        return Some(text.clone());
    }
    if is_device(path) {
        return None;
    }
    let entry = path.metadata().ok()?;
    let bytes = (entry.is_file() && entry.len() <= MAX_FILE_BYTES).then(|| std::fs::read(path))?;
    Some(Source::from_bytes("", &bytes.ok()?).text)
}

/// What is read from disk is kept until [`forget`](Self::forget).
#[derive(Default)]
pub struct Project {
    pub roots: Vec<PathBuf>,
    pub jobs_reader: Option<JobsReader>,
    /// What holds for every job, over the settings.
    pub choices: Choices,
    /// Those that hold in each folder that has been asked about.
    by_folder: FxHashMap<PathBuf, Option<Rc<Settings>>>,
}

impl Project {
    pub fn forget(&mut self) {
        self.by_folder.clear();
    }

    fn settings_in(&mut self, buffers: &Buffers, folder: &Path) -> Option<Rc<Settings>> {
        let mut unknown = Vec::new();
        let mut found = None;
        for above in folder.ancestors() {
            if let Some(known) = self.by_folder.get(above) {
                found = known.clone();
                break;
            }
            unknown.push(above);
            if let Some(text) = read(buffers, &above.join(SETTINGS_FILE)) {
                found = Some(Rc::new(Settings::parse(above, &text, self)));
                break;
            }
        }
        self.by_folder.extend(unknown.into_iter().map(|above| (above.into(), found.clone())));
        found
    }

    fn settings_for(&mut self, buffers: &Buffers, path: &Path) -> Option<Rc<Settings>> {
        self.settings_in(buffers, path.parent()?)
    }

    /// The file of settings that holds for a file, with its mistakes.
    pub fn mistakes(
        &mut self,
        buffers: &Buffers,
        path: &Path,
    ) -> Option<(PathBuf, Vec<Diagnostic>)> {
        let settings = self.settings_for(buffers, path)?;
        Some((settings.folder.join(SETTINGS_FILE), settings.mistakes.clone()))
    }

    /// The jobs that a jobs file has for a shader.
    fn listed_jobs(&mut self, buffers: &Buffers, path: &Path) -> Vec<Rc<Job>> {
        let settings = self.settings_for(buffers, path);
        settings.and_then(|settings| settings.jobs.get(path).cloned()).unwrap_or_default()
    }

    /// Whether a file is compiled by itself, and is not only included.
    pub fn is_shader(&mut self, buffers: &Buffers, path: &Path, text: &str) -> bool {
        guess::version_line(text).is_some() || !self.listed_jobs(buffers, path).is_empty()
    }

    /// The ways in which a file is compiled by itself. There is at least one.
    pub fn jobs(&mut self, buffers: &Buffers, path: &Path) -> Vec<Rc<Job>> {
        let listed = self.listed_jobs(buffers, path);
        if !listed.is_empty() {
            return listed;
        }
        let (job, has_target) = self.unlisted_job(buffers, path);
        vec![Rc::new(guess::complete(job, has_target, buffers))]
    }

    /// The folders that any job of a shader searches for its includes.
    fn include_folders(&mut self, buffers: &Buffers, path: &Path) -> Vec<PathBuf> {
        let mut jobs = self.listed_jobs(buffers, path);
        if jobs.is_empty() {
            jobs.push(Rc::new(self.unlisted_job(buffers, path).0));
        }
        let mut folders: Vec<PathBuf> = Vec::new();
        for folder in jobs.iter().flat_map(|job| job.includer.folders()) {
            if !folders.contains(folder) {
                folders.push(folder.clone());
            }
        }
        folders
    }

    /// The job that the settings give a file, and whether they give its target.
    fn unlisted_job(&mut self, buffers: &Buffers, path: &Path) -> (Job, bool) {
        let mut job = Job::new(path);
        let settings = self.settings_for(buffers, path);
        let mut has_target = false;
        let of_settings = settings.iter().flat_map(|settings| settings.choices(path));
        for choices in of_settings.chain([&self.choices]) {
            choices.apply(&mut job);
            has_target |= choices.target.is_some();
        }
        if job.includer.folders().is_empty() {
            job.includer = guess::includer(path, &self.roots);
        }
        (job, has_target)
    }

    /// Which shaders may include which files, among those of the workspace and of these folders.
    pub fn index(&mut self, buffers: &Buffers, folders: &[PathBuf]) -> Index {
        let is_outside =
            |folder: &&PathBuf| !self.roots.iter().any(|root| folder.starts_with(root));
        let mut paths = index::shader_files(&self.roots, usize::MAX);
        let outside: Vec<PathBuf> = folders.iter().filter(is_outside).cloned().collect();
        paths.extend(index::shader_files(&outside, 0));
        paths = paths.iter().map(|path| real_path(path)).chain(buffers.keys().cloned()).collect();

        for folder in self.roots.clone().iter().chain(folders) {
            self.settings_in(buffers, &real_path(folder));
        }
        for settings in self.by_folder.values().flatten() {
            paths.extend(settings.jobs.keys().cloned());
        }
        paths.sort();
        paths.dedup();

        let mut index = Index::default();
        for path in paths {
            if read(buffers, &path).is_some_and(|text| self.is_shader(buffers, &path, &text)) {
                index.add(buffers, &path, &self.include_folders(buffers, &path));
            }
        }
        index
    }
}
