//! Includes from a Python callable, and then from folders.

use std::collections::HashSet;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use spirant::glsl::{IncludeKind, IncludeRequest, Includer};
use spirant::{FileIncluder, Source};

/// What the callable gives, unless that is `None`.
#[derive(FromPyObject)]
enum Answer {
    File(String, PyBackedBytes),
    Refusal(String),
}

pub struct Includes {
    callback: Option<Py<PyAny>>,
    files: Option<FileIncluder>,
    /// The names of what the callable has given, which are not paths.
    given: HashSet<String>,
    /// An exception that must reach the caller as it is, such as `KeyboardInterrupt`.
    interruption: Option<PyErr>,
}

impl Includes {
    pub fn new(callback: Option<Py<PyAny>>, folders: Option<Vec<PathBuf>>) -> Includes {
        let files = folders
            .map(|folders| folders.into_iter().fold(FileIncluder::new(), FileIncluder::search));
        Includes { callback, files, given: HashSet::new(), interruption: None }
    }

    pub fn finish(self) -> PyResult<()> {
        self.interruption.map_or(Ok(()), Err)
    }

    fn ask(&mut self, request: &IncludeRequest<'_>) -> Option<Answer> {
        let callback = self.callback.as_ref()?;
        if self.interruption.is_none() {
            let is_relative = request.kind == IncludeKind::Relative;
            let arguments = (request.name, is_relative, request.from, request.depth);
            match Python::attach(|py| callback.call1(py, arguments)?.extract(py)) {
                Ok(answer) => return answer,
                Err(error) => self.interruption = Some(error),
            }
        }
        Some(Answer::Refusal("it was interrupted".into()))
    }
}

impl Includer for Includes {
    fn include(&mut self, request: &IncludeRequest<'_>) -> Result<Source, String> {
        match (self.ask(request), &mut self.files) {
            (Some(Answer::File(name, bytes)), _) => {
                self.given.insert(name.clone());
                Ok(Source::from_bytes(name, &bytes))
            }
            (Some(Answer::Refusal(reason)), _) => Err(reason),
            (None, Some(files)) => files.include(request),
            (None, None) if self.callback.is_some() => Err("`include` has no such file".into()),
            (None, None) => Err("neither `include_dirs` nor `include` was given".into()),
        }
    }

    fn identity(&self, name: &str) -> String {
        match &self.files {
            Some(files) if !self.given.contains(name) => files.identity(name),
            _ => name.into(),
        }
    }
}
