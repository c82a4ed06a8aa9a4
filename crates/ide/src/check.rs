//! The jobs that check some files and folders.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use spirant::Stage;
use spirant::glsl::{name_from_path, real_path};

use crate::{Choices, Job, Workspace, shaders_at};

impl Workspace {
    /// Adds to every job, and wins over the settings.
    pub fn choose_for_all(&mut self, choices: Choices) {
        self.project.choices = choices;
        self.files_have_changed();
    }

    /// Every job of the shaders among some files, and below some folders. A header that is named
    /// gets a job that includes it. The error is the first mistake in a file of settings.
    pub fn jobs_at(&mut self, named: &[PathBuf]) -> Result<Vec<Job>, String> {
        let mut jobs = Vec::new();
        let mut seen = FxHashSet::default();
        for start in named {
            for path in shaders_at(start.clone()).iter().map(|path| real_path(path)) {
                self.check_settings(&path)?;
                let text = self.text(&path).unwrap_or_default();
                let is_shader = Stage::from_file_name(&name_from_path(&path)).is_some()
                    || self.project.is_shader(&self.buffers, &path, &text);
                let is_header_in_folder = !is_shader && start.is_dir();
                if is_header_in_folder || !seen.insert(path.clone()) {
                    continue;
                }

                let own = if is_shader {
                    self.project.jobs(&self.buffers, &path)
                } else {
                    vec![self.job(&path)]
                };
                jobs.extend(own.iter().map(|job| Job::clone(job)));
            }
        }
        Ok(jobs)
    }

    fn check_settings(&mut self, path: &Path) -> Result<(), String> {
        let Some((file, mistakes)) = self.mistakes_in_settings(path) else { return Ok(()) };
        let Some(mistake) = mistakes.first() else { return Ok(()) };
        let text = self.text(&file).unwrap_or_default();
        let line = 1 + text.bytes().take(mistake.bytes.start).filter(|&byte| byte == b'\n').count();
        Err(format!("{}:{line}: {}", file.display(), mistake.message))
    }
}
