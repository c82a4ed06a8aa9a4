//! Runs the test command on candidates, and keeps the best of them on disk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use spirant::glsl::{file_identity, is_device};
use spirant::reduce::Verdict;

use super::shell;
use crate::error::{Error, Result};
use crate::files::{self, Place};
use crate::{paths, terminal};

#[derive(Default)]
pub struct Settings {
    /// How the names of candidates start, if they are kept.
    pub prefix: Option<PathBuf>,
    pub step_limit: Option<u32>,
    pub is_quiet: bool,
}

pub struct Runner {
    command: Vec<OsString>,
    output: PathBuf,
    /// What follows the number in a candidate's name.
    ending: String,
    settings: Settings,

    next_number: u32,
    runs: u32,
    /// The runs since the input was found interesting.
    steps: u32,
    best: Option<Vec<u8>>,
    last_status: Option<ExitStatus>,
    error: Option<Error>,
}

impl Runner {
    /// Fails if the output would replace one of `inputs`, or a file that the command names.
    pub fn new<'a>(
        command: Vec<OsString>,
        output: PathBuf,
        ending: &str,
        settings: Settings,
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<Runner> {
        let identity = file_identity(&output).filter(|_| paths::is_plain_file(&output));
        let is_output = |path: &Path| identity.is_some() && paths::input_identity(path) == identity;
        if inputs.into_iter().any(is_output)
            || command.iter().any(|word| is_output(Path::new(word)))
        {
            return Err(files::is_also_input(&output));
        }

        Ok(Runner {
            command,
            output,
            ending: ending.into(),
            settings,
            next_number: 0,
            runs: 0,
            steps: 0,
            best: None,
            last_status: None,
            error: None,
        })
    }

    /// Runs the test. An error stops the search, and [`finish`](Self::finish) gives it.
    pub fn test(&mut self, candidate: Vec<u8>) -> Verdict {
        if self.best.is_some() {
            if self.settings.step_limit == Some(self.steps) {
                self.say("the step limit is reached");
                return Verdict::Stop;
            }
            self.steps += 1;
        }
        self.try_candidate(candidate).map_or_else(
            |error| {
                self.error = Some(error);
                Verdict::Stop
            },
            Verdict::from,
        )
    }

    fn try_candidate(&mut self, candidate: Vec<u8>) -> Result<bool> {
        let path = self.write_candidate(&candidate)?;
        let status = shell::command(&self.command, &path).stdin(Stdio::null()).status();
        if self.settings.prefix.is_none() {
            // The test may have moved it.
            let _ = fs::remove_file(&path);
        }
        let program = self.command[0].display();
        let status =
            status.map_err(|error| Error::new(format!("cannot run {program}: {error}")))?;
        self.runs += 1;
        self.last_status = Some(status);
        if !status.success() {
            return Ok(false);
        }

        // Each result replaces the last as a whole, so an interrupt leaves the best so far.
        if self.output_is_file() {
            files::write(&self.output, &candidate, &[])?;
        }
        self.say(&format!("run {}: {} bytes", self.runs, candidate.len()));
        self.best = Some(candidate);
        Ok(true)
    }

    /// A pipe or a device gets only the last result.
    fn output_is_file(&self) -> bool {
        !paths::is_standard_stream(&self.output)
            && !is_device(&self.output)
            && fs::metadata(&self.output).ok().is_none_or(|entry| entry.is_file())
    }

    /// Takes the next number that is free. A file that is there may be the input, or belong to
    /// another reduction.
    fn write_candidate(&mut self, bytes: &[u8]) -> Result<PathBuf> {
        loop {
            let mut name = self.settings.prefix.clone().unwrap_or("temp_".into()).into_os_string();
            name.push(format!("{:04}{}", self.next_number, self.ending));
            let path = PathBuf::from(name);
            self.next_number += 1;
            if Place::of(&path).is_some_and(|place| Some(place) == Place::of(&self.output)) {
                continue;
            }

            match File::create_new(&path).and_then(|mut file| file.write_all(bytes)) {
                Ok(()) => return Ok(path),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => {
                    return Err(Error::new(format!("cannot write {}: {error}", path.display())));
                }
            }
        }
    }

    fn say(&self, text: &str) {
        if !self.settings.is_quiet {
            terminal::eprint(&format!("{text}\n"));
        }
    }

    /// Gives the status of the last run.
    pub fn finish(mut self) -> Result<Option<ExitStatus>> {
        if let Some(best) = &self.best {
            if !self.output_is_file() {
                files::write(&self.output, best, &[])?;
            }
            let output = self.output.display();
            self.say(&format!("wrote {output}: {} bytes, after {} runs", best.len(), self.runs));
        }
        self.error.take().map_or(Ok(self.last_status), Err)
    }
}
