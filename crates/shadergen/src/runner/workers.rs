//! Tries shaders in processes of their own, so that a crash or a hang costs one shader and not the run.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use spirant_shadergen::case::Case;

use super::examine::{Verdict, normalize};
use super::tally::{Entry, Tally};
use super::{Bench, Settings};

/// The argument that makes this executable a worker.
pub const FLAG: &str = "worker";
pub const CRASH: &str = "crash or hang";
/// A shader takes milliseconds, so one that takes this long hangs.
const PATIENCE: Duration = Duration::from_secs(60);

/// Answers each line of a generator and a seed with a line about that shader, until the input ends.
pub fn serve(bench: &Bench) -> io::Result<()> {
    let (progress, watched) = mpsc::channel();
    thread::spawn(move || {
        // The messages take turns: a shader starts, and it ends.
        while watched.recv().is_ok() {
            if watched.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                std::process::abort();
            }
        }
    });

    for line in io::stdin().lines() {
        let line = line?;
        let (generator, seed) = line.split_once(' ').ok_or(io::ErrorKind::InvalidInput)?;
        let case = bench.generate(generator, seed.parse().map_err(io::Error::other)?);
        progress.send(()).map_err(io::Error::other)?;
        let entry = entry(bench, case);
        progress.send(()).map_err(io::Error::other)?;
        println!("{}", entry.to_line());
    }
    Ok(())
}

fn entry(bench: &Bench, case: Case) -> Entry {
    let lines = count_lines(&case);
    let trial = bench.try_out(case);
    let refusal = trial.first_error.map(|error| normalize(&error.message)).unwrap_or_default();
    let (compiled_lines, fault) = match trial.verdict {
        Verdict::Valid => (count_lines(&trial.case), String::new()),
        Verdict::Faulty(fault) => (count_lines(&trial.case), fault.kind),
        Verdict::Refused(_) => (0, String::new()),
    };
    Entry { lines, compiled_lines, refusal, fault }
}

/// Directives do not count, since they would flatter the share of lines that compile.
fn count_lines(case: &Case) -> usize {
    case.files.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty() && !line.starts_with('#')).count()
}

struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    fn start() -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).arg(format!("--{FLAG}"));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process, answers })
    }

    /// If the shader ends the worker, a new one takes its place.
    fn ask(&mut self, generator: &str, seed: u64) -> io::Result<Entry> {
        let questions = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{generator} {seed}\n").as_bytes())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        if let Some(entry) = Entry::from_line(&answer) {
            return Ok(entry);
        }
        let status = self.process.wait()?;
        *self = Self::start()?;
        Ok(Entry { fault: format!("{CRASH}: {status}"), ..Entry::default() })
    }
}

pub fn run(settings: &Settings) -> io::Result<Tally> {
    let shaders = Mutex::new(settings.shaders());
    let tally = Mutex::new(Tally::default());
    let next = || shaders.lock().expect("no thread panics").next();
    let job = || -> io::Result<()> {
        let mut worker = Worker::start()?;
        while let Some((generator, seed)) = next() {
            let entry = worker.ask(generator, seed)?;
            tally.lock().expect("no thread panics").add(generator, seed, entry);
        }
        // Waiting closes its input, which ends it.
        worker.process.wait().map(drop)
    };
    thread::scope(|scope| {
        let jobs: Vec<_> = (0..settings.jobs).map(|_| scope.spawn(job)).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("no thread panics"))
    })?;
    Ok(tally.into_inner().expect("no thread panics"))
}
