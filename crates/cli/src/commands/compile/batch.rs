//! Writes and prints what jobs leave, in the order of the inputs.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::glsl::{Format, IncludeCache, Report, Severity, file_identity};
use spirant::{Diagnostics, FileIncluder};

use super::arguments::{Encoding, Product};
use super::job::{Finished, Job};
use super::progress::Progress;
use crate::error::{Error, Result};
use crate::files::{self, Output};
use crate::workers;
use crate::{paths, terminal};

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
    /// The counts of what was printed in a form of one line, which a summary follows.
    warnings: usize,
    errors: usize,
    /// Outputs that wait until every include is known.
    waiting: Vec<(&'a Job, Vec<Output>)>,
    /// The text of `-E` and `-M` for each file that `-o` names.
    shared_outputs: BTreeMap<&'a Path, Gathered<'a>>,
}

/// The text that several jobs give one file.
struct Gathered<'a> {
    /// An error in writing it is printed in this job's form.
    first_job: &'a Job,
    /// `None` once one of the jobs has failed.
    text: Option<Vec<u8>>,
}

/// Prints an error that belongs to no job. A reader of JSON gets nothing else.
pub fn report(error: Error, format: Format) -> ExitCode {
    match error {
        Error::Message(message) if format == Format::Json => {
            terminal::eprint(&Report::error(message).render(format));
            ExitCode::FAILURE
        }
        error => error.report(),
    }
}

/// Runs the jobs, and writes and prints what they leave. `other_inputs` belong to jobs that do not
/// run now, and must not be replaced either.
pub fn run(
    jobs: &[&Job],
    threads: Option<NonZeroUsize>,
    other_inputs: &[&Path],
) -> Result<Summary> {
    let mut batch = Batch {
        summary: Summary::default(),
        progress: None,
        is_alone: jobs.len() == 1 && other_inputs.is_empty(),
        warnings: 0,
        errors: 0,
        waiting: Vec::new(),
        shared_outputs: BTreeMap::new(),
    };

    // No include is out of date in it, since an output that might be one waits for the end.
    let cache = IncludeCache::new();
    match jobs {
        [job] => batch.add(job, job.run(&cache))?,
        _ => batch.run_in_parallel(jobs, threads, &cache)?,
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
        || (paths::is_plain_file(&output.path) && !files::holds_module(&output.path))
}

impl<'a> Batch<'a> {
    fn run_in_parallel(
        &mut self,
        jobs: &[&'a Job],
        threads: Option<NonZeroUsize>,
        cache: &IncludeCache,
    ) -> Result<()> {
        let is_for_people = jobs.iter().all(|job| job.arguments.format != Format::Json);
        self.progress = is_for_people.then(|| Progress::new(jobs.len()));

        // A job that ends before its turn waits here, so that the messages keep their order.
        let mut early = BTreeMap::new();
        let mut next = 0;
        workers::run(
            jobs,
            |job| job.run(cache),
            threads,
            |index, finished| {
                early.insert(index, finished);
                while let Some(finished) = early.remove(&next) {
                    self.add(jobs[next], finished)?;
                    next += 1;
                }
                if let Some(progress) = &mut self.progress {
                    progress.show(next + early.len());
                }
                Ok(())
            },
        )?;
        self.progress = None;
        Ok(())
    }

    /// Deals with what one job has left.
    fn add(&mut self, job: &'a Job, finished: Finished) -> Result<()> {
        let Finished { diagnostics, files, printed, includer } = finished;
        self.print(job, &diagnostics);

        let mut has_failed = diagnostics.has_errors();
        if !self.is_alone && files.iter().any(may_be_included) {
            self.waiting.push((job, files));
        } else {
            let status = if self.is_alone {
                let inputs: Vec<&Path> = job.named_inputs().chain(includer.files()).collect();
                files::write_together(&files, &inputs)
            } else {
                // These can replace only modules, and a job that reads one has no outputs.
                files::write_or_renew(&files)
            };
            has_failed |= status.is_err();
            self.record(job, files, status);
        }

        self.summary.includers.push(includer);

        if let Some(path) = job.shared_output() {
            let empty = Gathered { first_job: job, text: Some(Vec::new()) };
            let gathered = self.shared_outputs.entry(path).or_insert(empty);
            match &mut gathered.text {
                Some(text) if !has_failed => text.extend(printed),
                _ => gathered.text = None,
            }
            return Ok(());
        }

        if printed.is_empty() || has_failed {
            return Ok(());
        }
        self.clear_progress();
        let arguments = &job.arguments;
        let is_binary = arguments.product <= Product::Module
            && matches!(arguments.encoding, None | Some(Encoding::Binary));
        if is_binary { files::print(&printed) } else { files::print_text(&printed) }
    }

    /// Writes the outputs that were held back, unless some job has read that file.
    fn write_waiting(&mut self, jobs: &[&Job], other_inputs: &[&Path]) {
        let mut inputs: BTreeSet<&Path> = other_inputs.iter().copied().collect();
        inputs.extend(jobs.iter().flat_map(|job| job.named_inputs()));
        inputs.extend(self.summary.includers.iter().flat_map(FileIncluder::files));
        let inputs: BTreeSet<String> =
            inputs.into_iter().filter_map(paths::input_identity).collect();
        let is_input = |path: &Path| {
            paths::is_plain_file(path)
                && file_identity(path).is_some_and(|file| inputs.contains(&file))
        };

        let mut waiting = std::mem::take(&mut self.waiting);
        for (path, gathered) in std::mem::take(&mut self.shared_outputs) {
            if let Some(bytes) = gathered.text {
                waiting.push((gathered.first_job, vec![Output { path: path.into(), bytes }]));
            }
        }
        for (job, outputs) in waiting {
            let status = match outputs.iter().find(|output| is_input(&output.path)) {
                Some(output) => Err(files::is_also_input(&output.path)),
                None => files::write_or_renew(&outputs),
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
            self.warnings += diagnostics.count(Severity::Warning);
            self.errors += errors;
        }
    }

    fn clear_progress(&mut self) {
        if let Some(progress) = &mut self.progress {
            progress.clear();
        }
    }

    /// Prints a line such as `1 warning and 2 errors generated.`, as glslc does.
    fn print_counts(&self) {
        let mut counts = Vec::new();
        for (count, what) in [(self.warnings, "warning"), (self.errors, "error")] {
            match count {
                0 => {}
                1 => counts.push(format!("1 {what}")),
                _ => counts.push(format!("{count} {what}s")),
            }
        }
        if !counts.is_empty() {
            terminal::eprint(&format!("{} generated.\n", counts.join(" and ")));
        }
    }
}
