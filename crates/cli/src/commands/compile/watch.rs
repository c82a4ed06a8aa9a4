//! `--watch`: compiling again whatever a change touches.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};

use super::batch;
use super::job::Job;
use crate::error::{Error, Result};
use crate::{files, terminal};

/// Polling sees every way of saving a file, on every file system.
const INTERVAL: Duration = Duration::from_millis(100);

/// What tells that a file has changed. It is `None` for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().and_then(|entry| Some((entry.modified().ok()?, entry.len())))
}

pub fn run(jobs: &[Job], threads: Option<NonZeroUsize>) -> Result<ExitCode> {
    if jobs.iter().any(|job| files::is_standard_stream(&job.input.path)) {
        return Err(Error::new("`--watch` cannot watch standard input"));
    }
    let mut inputs: Vec<BTreeSet<PathBuf>> = jobs.iter().map(|job| [job.input.path.clone()].into()).collect();
    // Each is taken before the file is read, so that a save during a compilation is seen.
    let mut stamps: BTreeMap<PathBuf, Stamp> =
        inputs.iter().flatten().map(|path| (path.clone(), stamp(path))).collect();
    let mut stale: Vec<usize> = (0..jobs.len()).collect();
    loop {
        let started = SystemTime::now();
        let summary = batch::run(&stale.iter().map(|&index| &jobs[index]).collect::<Vec<_>>(), threads)?;
        for (&index, includer) in stale.iter().zip(&summary.includers) {
            let tried = includer.files().into_iter().map(PathBuf::from).chain(includer.missing().iter().cloned());
            inputs[index] = tried.chain([jobs[index].input.path.clone()]).collect();
            for path in &inputs[index] {
                stamps.entry(path.clone()).or_insert_with(|| stamp(path).filter(|stamp| stamp.0 < started));
            }
        }
        let outcome = if summary.has_failed { ", with errors" } else { "" };
        terminal::eprint(&format!("compiled {} of {} files{outcome}; watching for changes\n", stale.len(), jobs.len()));
        stale.clear();
        while stale.is_empty() {
            std::thread::sleep(INTERVAL);
            let is_changed = |path: &Path, old: &mut Stamp| std::mem::replace(old, stamp(path)) != *old;
            let changed: Vec<&PathBuf> =
                stamps.iter_mut().filter_map(|(path, old)| is_changed(path, old).then_some(path)).collect();
            stale.extend((0..jobs.len()).filter(|&index| changed.iter().any(|&path| inputs[index].contains(path))));
        }
    }
}
