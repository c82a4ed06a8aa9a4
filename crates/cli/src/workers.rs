//! Runs jobs on all cores.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

use crate::error::Result;
use crate::interrupts;

/// Hands each job's index and result to `take`, on this thread, once it has finished. An error of
/// `take` ends the work.
pub fn run<Job: Sync, Finished: Send>(
    jobs: &[Job],
    work: impl Fn(&Job) -> Finished + Sync,
    threads: Option<NonZeroUsize>,
    mut take: impl FnMut(usize, Finished) -> Result<()>,
) -> Result<()> {
    let threads =
        threads.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let next = AtomicUsize::new(0);
    let run_next = || {
        let index = next.fetch_add(1, Ordering::Relaxed);
        jobs.get(index).map(|job| (index, work(job)))
    };

    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        // Only this thread may take a signal, since only it knows whether a temporary file exists.
        // The workers inherit the blocked signals, and keep them blocked.
        let held = interrupts::hold();
        for _ in 1..threads.min(jobs.len()) {
            let sender = sender.clone();
            let worker = move || {
                while let Some(result) = run_next() {
                    // The receiver is gone after an error of `take`.
                    if sender.send(result).is_err() {
                        break;
                    }
                }
            };
            if thread::Builder::new().spawn_scoped(scope, worker).is_err() {
                break;
            }
        }
        drop(held);

        // The channel ends when the last sender is gone.
        drop(sender);

        // This thread works too, and waits only at the end. So no more threads run than were asked
        // for, and a worker need not wake it for each result.
        while let Some((index, finished)) =
            receiver.try_recv().ok().or_else(run_next).or_else(|| receiver.recv().ok())
        {
            take(index, finished)?;
        }
        Ok(())
    })
}
