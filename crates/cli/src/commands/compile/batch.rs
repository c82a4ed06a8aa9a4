//! Writes and prints what jobs leave, in the order of the inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use spirant::glsl::{Format, Report, Severity, file_identity};
use spirant::{Diagnostics, FileIncluder};

use super::arguments::{Encoding, Product};
use super::job::{Finished, Job};
use super::progress::Progress;
use super::workers;
use crate::error::{Error, Result};
use crate::files::{self, Output};
use crate::terminal;

/// What has become of the jobs.
#[derive(Default)]
pub struct Summary {
    pub has_failed: bool,
    /// What each job looked for, in the order of the jobs.
    pub includers: Vec<FileIncluder>,
    /// The files that were written.
    pub written: Vec<PathBuf>,
}

struct Batch<'a> {
    summary: Summary,
    progress: Option<Progress>,
    /// Whether a job's own inputs are all that there are.
    is_alone: bool,
    /// The warnings and errors that were printed in a form of one line.
    counts: [usize; 2],
    /// Outputs that wait until every include is known.
    waiting: Vec<(&'a Job, Vec<Output>)>,
    /// The text of `-E` and `-M` for each file that `-o` names. It is `None` once a job for that
    /// file has failed.
    shared_outputs: BTreeMap<&'a Path, (&'a Job, Option<Vec<u8>>)>,
}

/// `other_inputs` belong to jobs that do not run now, and must not be replaced either.
pub fn run(
    jobs: &[&Job],
    threads: Option<NonZeroUsize>,
    other_inputs: &[&Path],
) -> Result<Summary> {
    let mut batch = Batch {
        summary: Summary::default(),
        progress: None,
        is_alone: jobs.len() == 1 && other_inputs.is_empty(),
        counts: [0; 2],
        waiting: Vec::new(),
        shared_outputs: BTreeMap::new(),
    };
    match jobs {
        [job] => batch.add(job, job.run())?,
        _ => batch.run_in_parallel(jobs, threads)?,
    }
    if !batch.waiting.is_empty() || !batch.shared_outputs.is_empty() {
        batch.write_waiting(jobs, other_inputs);
    }
    batch.print_counts();
    Ok(batch.summary)
}

/// Whether some job might include the file. None includes a binary module, so those need not wait.
fn may_be_included(output: &Output) -> bool {
    !files::is_module(&output.bytes)
        || (output.path.is_file() && !files::holds_module(&output.path))
}

impl<'a> Batch<'a> {
    fn run_in_parallel(&mut self, jobs: &[&'a Job], threads: Option<NonZeroUsize>) -> Result<()> {
        let is_for_people = jobs.iter().all(|job| job.arguments.format != Format::Json);
        self.progress = is_for_people.then(|| Progress::new(jobs.len()));

        let mut early = BTreeMap::new();
        workers::run(jobs, threads, |index, finished| {
            early.insert(index, finished);
            while let Some(finished) = early.remove(&self.summary.includers.len()) {
                self.add(jobs[self.summary.includers.len()], finished)?;
            }
            if let Some(progress) = &mut self.progress {
                progress.show(self.summary.includers.len() + early.len());
            }
            Ok(())
        })?;
        self.progress = None;
        Ok(())
    }

    fn add(&mut self, job: &'a Job, finished: Finished) -> Result<()> {
        let Finished { diagnostics, files, printed, includer } = finished;
        self.print(job, &diagnostics);

        let mut has_failed = diagnostics.count(Severity::Error) > 0;
        if self.is_alone || !files.iter().any(may_be_included) {
            let inputs: Vec<&Path> = job.named_inputs().chain(includer.files()).collect();
            let status = files::write_together(&files, &inputs);
            has_failed |= status.is_err();
            self.record(job, files, status);
        } else {
            self.waiting.push((job, files));
        }

        self.summary.includers.push(includer);

        if let Some(path) = job.shared_output() {
            let (_, text) = self.shared_outputs.entry(path).or_insert((job, Some(Vec::new())));
            match text {
                Some(text) if !has_failed => text.extend(printed),
                _ => *text = None,
            }
            return Ok(());
        }

        if printed.is_empty() || has_failed {
            return Ok(());
        }
        self.clear_progress();
        let arguments = &job.arguments;
        if arguments.product <= Product::Module
            && matches!(arguments.encoding, None | Some(Encoding::Binary))
        {
            files::print(&printed)
        } else {
            terminal::print_text(&printed)
        }
    }

    fn write_waiting(&mut self, jobs: &[&Job], other_inputs: &[&Path]) {
        let mut inputs: BTreeSet<&Path> = other_inputs.iter().copied().collect();
        inputs.extend(jobs.iter().flat_map(|job| job.named_inputs()));
        inputs.extend(self.summary.includers.iter().flat_map(FileIncluder::files));
        let inputs: BTreeSet<String> =
            inputs.into_iter().filter_map(files::input_identity).collect();
        let is_input = |path: &Path| {
            path.is_file() && file_identity(path).is_some_and(|file| inputs.contains(&file))
        };

        let mut waiting = std::mem::take(&mut self.waiting);
        for (path, (job, text)) in std::mem::take(&mut self.shared_outputs) {
            waiting.extend(text.map(|bytes| (job, vec![Output { path: path.into(), bytes }])));
        }
        for (job, outputs) in waiting {
            let status = match outputs.iter().find(|output| is_input(&output.path)) {
                Some(output) => Err(files::is_also_input(&output.path)),
                None => files::write_together(&outputs, &[]),
            };
            self.record(job, outputs, status);
        }
    }

    /// Takes note of how the writing of a job's files went.
    fn record(&mut self, job: &Job, outputs: Vec<Output>, status: Result<()>) {
        match status {
            Ok(()) => self.summary.written.extend(outputs.into_iter().map(|output| output.path)),
            Err(Error::Message(message)) => self.print(job, &Report::error(message).into()),
            Err(Error::Exit(_)) => self.summary.has_failed = true,
        }
    }

    fn print(&mut self, job: &Job, diagnostics: &Diagnostics) {
        if diagnostics.reports.is_empty() {
            return;
        }
        self.clear_progress();
        terminal::eprint_styled(&diagnostics.render(job.arguments.format));

        let errors = diagnostics.count(Severity::Error);
        self.summary.has_failed |= errors > 0;
        if matches!(job.arguments.format, Format::Short | Format::Glslc) {
            self.counts[0] += diagnostics.count(Severity::Warning);
            self.counts[1] += errors;
        }
    }

    fn clear_progress(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.clear();
        }
    }

    fn print_counts(&self) {
        let counts =
            self.counts.into_iter().zip(["warning", "error"]).filter(|(count, _)| *count > 0);
        let counts: Vec<_> = counts
            .map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" }))
            .collect();
        if !counts.is_empty() {
            terminal::eprint(&format!("{} generated.\n", counts.join(" and ")));
        }
    }
}
