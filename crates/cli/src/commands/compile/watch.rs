//! `--watch`: compiling again whatever a change touches.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use spirant::glsl::Format;

use super::arguments::Arguments;
use super::job::Job;
use super::{batch, plan};
use crate::error::{Error, Result};
use crate::paths::is_standard_stream;
use crate::terminal;

/// Polling sees every way of saving a file, on every file system.
const INTERVAL: Duration = Duration::from_millis(100);

/// What tells that a file has changed.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Stamp {
    modified: SystemTime,
    size: u64,
}

/// `None` for a file that is not there.
fn stamp(path: &Path) -> Option<Stamp> {
    let entry = path.metadata().ok()?;
    Some(Stamp { modified: entry.modified().ok()?, size: entry.len() })
}

struct Watched {
    job: Job,
    /// Its includes, and the places where one was sought in vain.
    includes: BTreeSet<PathBuf>,
    is_stale: bool,
}

impl Watched {
    fn depends_on(&self, path: &PathBuf) -> bool {
        self.job.input.path == *path
            || self.includes.contains(path)
            || self.job.arguments.limit_files.contains(path)
    }
}

struct Watcher<'a> {
    arguments: &'a Arguments,
    jobs: Vec<Watched>,
    /// Each is taken before the file is read, so that a save during a compilation is seen.
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
}

/// `parse_again` gives the arguments with what their files of limits hold now.
pub fn run(arguments: &Arguments, parse_again: &dyn Fn() -> Result<Arguments>) -> Result<ExitCode> {
    let stamps = arguments.setting_files().map(|path| (path.into(), stamp(path))).collect();
    let mut watcher = Watcher { arguments, jobs: Vec::new(), stamps };
    watcher.plan(arguments.clone())?;
    loop {
        watcher.compile()?;
        watcher.wait(parse_again);
    }
}

impl Watcher<'_> {
    /// Makes the list of jobs anew. A job whose line is the same keeps its state.
    fn plan(&mut self, arguments: Arguments) -> Result<()> {
        let jobs = plan::jobs(arguments)?;
        if jobs.iter().any(|job| is_standard_stream(&job.input.path)) {
            return Err(Error::new("`--watch` cannot watch standard input"));
        }

        let key = |job: &Job| (job.line.clone(), job.input.path.clone());
        let mut known: BTreeMap<_, _> =
            self.jobs.drain(..).map(|watched| (key(&watched.job), watched)).collect();
        for job in jobs {
            for path in job.named_inputs() {
                self.stamps.entry(path.into()).or_insert_with(|| stamp(path));
            }
            self.jobs.push(match known.remove(&key(&job)) {
                Some(old) => Watched { job, ..old },
                None => Watched { job, includes: BTreeSet::new(), is_stale: true },
            });
        }
        Ok(())
    }

    /// Runs the stale jobs, and learns what they depend on now.
    fn compile(&mut self) -> Result<()> {
        // A file that jobs share is written whole, so all of them must run.
        let stale = self.jobs.iter().filter(|watched| watched.is_stale);
        let shared: BTreeSet<PathBuf> =
            stale.filter_map(|watched| Some(watched.job.shared_output()?.into())).collect();
        for watched in &mut self.jobs {
            watched.is_stale |=
                watched.job.shared_output().is_some_and(|path| shared.contains(path));
        }

        let mut stale = Vec::new();
        let mut other_inputs = Vec::new();
        for watched in &self.jobs {
            if watched.is_stale {
                stale.push(&watched.job);
            } else {
                other_inputs.extend(watched.job.named_inputs());
                other_inputs.extend(watched.includes.iter().map(PathBuf::as_path));
            }
        }

        let started = SystemTime::now();
        let summary = batch::run(&stale, self.arguments.threads, &other_inputs)?;

        let compiled = self.jobs.iter_mut().filter(|watched| watched.is_stale);
        for (watched, includer) in compiled.zip(&summary.includers) {
            watched.is_stale = false;
            watched.includes = includer.files().into_iter().map(PathBuf::from).collect();
            watched.includes.extend(includer.missing().iter().cloned());
            // A new include is stamped only now. If it was saved during the compilation, it gets
            // no stamp, and so counts as changed.
            for path in &watched.includes {
                let first_stamp = || stamp(path).filter(|stamp| stamp.modified < started);
                self.stamps.entry(path.clone()).or_insert_with(first_stamp);
            }
        }
        self.announce(&summary);
        Ok(())
    }

    fn announce(&self, summary: &batch::Summary) {
        for path in &summary.written {
            let name = path.to_string_lossy();
            self.note(&format!("wrote {}", name.replace('\n', "\\n")), json!({ "output": name }));
        }
        let compiled = summary.includers.len();
        let total = self.jobs.len();
        let outcome = if summary.has_failed { ", with errors" } else { "" };
        self.note(
            &format!("compiled {compiled} of {total} files{outcome}; watching for changes"),
            json!({ "compiled": compiled, "total": total, "failed": summary.has_failed }),
        );
    }

    /// Prints a line. In JSON it has the members of a diagnostic, and those of `object`.
    fn note(&self, message: &str, mut object: Value) {
        if self.arguments.format != Format::Json {
            return terminal::eprint(&format!("{message}\n"));
        }
        object["severity"] = "note".into();
        object["message"] = message.into();
        for name in ["place", "help"] {
            object[name] = Value::Null;
        }
        for name in ["related", "included_from", "notes"] {
            object[name] = json!([]);
        }
        terminal::eprint_json(&object);
    }

    /// Returns when there is something to compile, or a new list of jobs.
    fn wait(&mut self, parse_again: &dyn Fn() -> Result<Arguments>) {
        loop {
            std::thread::sleep(INTERVAL);
            let changed = self.changed_files();
            let mut is_touched = false;
            for watched in &mut self.jobs {
                if changed.iter().any(|path| watched.depends_on(path)) {
                    watched.is_stale = true;
                    is_touched = true;
                }
            }

            if changed.iter().any(|path| self.is_setting_file(path)) {
                match parse_again().and_then(|arguments| self.plan(arguments)) {
                    Ok(()) => return,
                    // The old jobs stay until the file is right again.
                    Err(error) => _ = batch::report(error, self.arguments.format),
                }
            } else if is_touched {
                return;
            }
        }
    }

    fn changed_files(&mut self) -> Vec<PathBuf> {
        let mut changed = Vec::new();
        for (path, old) in &mut self.stamps {
            let new = stamp(path);
            if new != *old {
                *old = new;
                changed.push(path.clone());
            }
        }
        changed
    }

    fn is_setting_file(&self, path: &Path) -> bool {
        // Standard input cannot be read a second time.
        if self.arguments.setting_files().any(is_standard_stream) {
            return false;
        }
        let of_jobs = self.jobs.iter().flat_map(|watched| watched.job.arguments.setting_files());
        self.arguments.setting_files().chain(of_jobs).any(|file| file == path)
    }
}
