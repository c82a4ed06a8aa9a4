//! Running jobs on all cores, and printing what they leave in the order of the inputs.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use spirant::FileIncluder;
use spirant::glsl::{Format, Severity};

use super::arguments::{Encoding, Product};
use super::job::{Finished, Job};
use super::progress::Progress;
use crate::error::Result;
use crate::{files, terminal};

/// What has become of the jobs so far.
#[derive(Default)]
pub struct Summary<'a> {
    pub has_failed: bool,
    /// What each job looked for, in the order of the jobs.
    pub includers: Vec<FileIncluder>,
    /// The errors and warnings that were printed in the short form.
    counts: [usize; 2],
    /// The text of `-E` and `-M` for each file that `-o` names. It is `None` once a job for that file has failed.
    shared_outputs: BTreeMap<&'a Path, Option<Vec<u8>>>,
}

pub fn run<'a>(jobs: &[&'a Job], threads: Option<NonZeroUsize>) -> Result<Summary<'a>> {
    let mut summary = Summary::default();
    match jobs {
        [job] => summary.add(job, job.run())?,
        _ => run_in_parallel(jobs, threads, &mut summary)?,
    }
    summary.finish(jobs)?;
    Ok(summary)
}

fn run_in_parallel<'a>(jobs: &[&'a Job], threads: Option<NonZeroUsize>, summary: &mut Summary<'a>) -> Result<()> {
    let threads = threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let (next, mut progress) = (AtomicUsize::new(0), Progress::new(jobs.len()));
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads.min(jobs.len())) {
            let next = &next;
            scope.spawn(move || {
                loop {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if jobs.get(index).is_none_or(|job| sender.send((index, job.run())).is_err()) {
                        break;
                    }
                }
            });
        }
        let mut early = BTreeMap::new();
        for (index, finished) in receiver {
            early.insert(index, finished);
            while let Some(finished) = early.remove(&summary.includers.len()) {
                let job = jobs[summary.includers.len()];
                if !finished.output.is_empty() || !finished.diagnostics.reports.is_empty() {
                    progress.clear();
                }
                summary.add(job, finished)?;
            }
            progress.show(summary.includers.len() + early.len());
        }
        Ok(())
    })
}

impl<'a> Summary<'a> {
    fn add(&mut self, job: &'a Job, finished: Finished) -> Result<()> {
        let (arguments, has_failed) = (&*job.arguments, finished.has_failed());
        let Finished { diagnostics, output, includer } = finished;
        self.has_failed |= has_failed;
        self.includers.push(includer);
        if !diagnostics.reports.is_empty() {
            terminal::eprint_styled(&diagnostics.render(arguments.format));
        }
        if arguments.format == Format::Short {
            self.counts[0] += diagnostics.count(Severity::Warning);
            self.counts[1] += diagnostics.count(Severity::Error);
        }
        let is_binary =
            arguments.product <= Product::Module && matches!(arguments.encoding, None | Some(Encoding::Binary));
        match arguments.output.as_deref().filter(|path| !files::is_standard_stream(path)) {
            Some(path) if arguments.product >= Product::Preprocessed => {
                let text = self.shared_outputs.entry(path).or_insert(Some(Vec::new()));
                text.take_if(|_| has_failed);
                text.iter_mut().for_each(|text| text.extend(&output));
                Ok(())
            }
            _ if output.is_empty() => Ok(()),
            _ if is_binary => files::print(&output),
            _ => terminal::print_text(&output),
        }
    }

    fn finish(&self, jobs: &[&Job]) -> Result<()> {
        for (path, text) in &self.shared_outputs {
            let sources = jobs.iter().map(|job| &job.input.path).map(PathBuf::as_path);
            let inputs: Vec<&Path> = sources.chain(self.includers.iter().flat_map(FileIncluder::files)).collect();
            text.as_ref().map_or(Ok(()), |text| files::write(path, text, &inputs))?;
        }
        let counts = self.counts.into_iter().zip(["warning", "error"]).filter(|(count, _)| *count > 0);
        let counts: Vec<_> =
            counts.map(|(count, what)| format!("{count} {what}{}", if count == 1 { "" } else { "s" })).collect();
        if !counts.is_empty() {
            terminal::eprint(&format!("{} generated.\n", counts.join(" and ")));
        }
        Ok(())
    }
}
