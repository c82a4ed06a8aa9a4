//! CPU time and peak memory, from the kernel's accounts.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::Result;

/// What a process used.
struct Usage {
    cpu: Duration,
    peak_bytes: u64,
    succeeded: bool,
}

fn run(command: &mut Command) -> Result<Usage> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    let child = command
        .spawn()
        .map_err(|error| format!("cannot run {}: {error}", command.get_program().display()))?;
    let mut status = 0;

    // SAFETY: `rusage` is plain integers, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        if libc::wait4(child.id().try_into()?, &mut status, 0, &mut usage) < 0 {
            return Err(io::Error::last_os_error().into());
        }
        usage
    };
    if !libc::WIFEXITED(status) {
        return Err(format!("{command:?} crashed").into());
    }

    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    Ok(Usage {
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        // macOS counts it in bytes, and Linux in kilobytes.
        peak_bytes: usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 },
        succeeded: libc::WEXITSTATUS(status) == 0,
    })
}

/// The least of a few times, since other work on the machine only adds to them. Short work is
/// repeated more.
pub fn least(mut time: impl FnMut() -> Result<Duration>) -> Result<Duration> {
    const BUDGET: Duration = Duration::from_millis(30);
    const MOST_RUNS: usize = 15;
    let mut times = vec![time()?, time()?];
    while times.len() < MOST_RUNS && times.iter().sum::<Duration>() < BUDGET {
        times.push(time()?);
    }
    Ok(times.into_iter().min().unwrap_or_default())
}

/// The CPU time of one run, or `None` if the tool refuses its input.
pub fn once(command: &mut Command) -> Result<Option<Duration>> {
    run(command).map(|usage| usage.succeeded.then_some(usage.cpu))
}

/// The CPU time of one run, whether or not it succeeds.
pub fn any_outcome(command: &mut Command) -> Result<Duration> {
    run(command).map(|usage| usage.cpu)
}

/// The CPU time of one run that must end as expected.
pub fn expect(command: &mut Command, succeeds: bool) -> Result<Duration> {
    match run(command)? {
        usage if usage.succeeded == succeeds => Ok(usage.cpu),
        _ => Err(format!("{command:?} {}", if succeeds { "failed" } else { "should have failed" })
            .into()),
    }
}

/// The least CPU time of a few runs that must succeed.
pub fn process(mut command: Command) -> Result<Duration> {
    least(|| expect(&mut command, true))
}

/// `None` if the tool refuses its input.
pub fn peak_bytes(mut command: Command) -> Result<Option<u64>> {
    // A hook forces a real fork. Otherwise the child borrows this process's memory, and is charged
    // for all of it.
    // SAFETY: the hook does nothing.
    unsafe { command.pre_exec(|| Ok(())) };
    run(&mut command).map(|usage| usage.succeeded.then_some(usage.peak_bytes))
}

/// The CPU time that this thread has used.
pub fn thread_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer outlives the call.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The CPU time of one call.
pub fn call_once<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = thread_time();
    std::hint::black_box(work()?);
    Ok(thread_time() - start)
}

/// The least CPU time of a few calls.
pub fn call<T>(mut work: impl FnMut() -> Result<T>) -> Result<Duration> {
    least(|| call_once(&mut work))
}
