//! Tries shaders in processes of their own, so that a crash or a hang costs one shader and not the
//! run.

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
pub const CRASH: &str = "crash";
pub const HANG: &str = "hang";
/// The exit status of a worker that hangs.
const TIMED_OUT: i32 = 124;
/// A shader takes milliseconds, so one that takes this long hangs.
const PATIENCE: Duration = Duration::from_secs(60);

/// Stand for a line break in a file and for the start of a file, so that a question is one line.
const LINE_BREAK: &str = "\u{1e}";
const FILE_START: char = '\u{1c}';

/// Answers each question with a line about the shader, until the input ends.
///
/// A question is a generator and a seed, and then any files that replace the generated ones.
pub fn serve(bench: &Bench) -> io::Result<()> {
    let (progress, watched) = mpsc::channel();
    thread::spawn(move || {
        // The messages take turns: a shader starts, and it ends.
        while watched.recv().is_ok() {
            if watched.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                std::process::exit(TIMED_OUT);
            }
        }
    });

    for line in io::stdin().lines() {
        let line = line?;
        let mut parts = line.split(FILE_START);
        let (generator, seed) = parts
            .next()
            .and_then(|part| part.split_once(' '))
            .ok_or(io::ErrorKind::InvalidInput)?;
        let mut case = bench.generate(generator, seed.parse().map_err(io::Error::other)?);
        for (file, replacement) in case.files.iter_mut().zip(parts) {
            *file = replacement.replace(LINE_BREAK, "\n");
        }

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
    case.files
        .iter()
        .flat_map(|file| file.lines())
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .count()
}

pub struct Worker {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Worker {
    /// A quiet worker does not say why it crashes.
    pub fn start(is_quiet: bool) -> io::Result<Self> {
        let last_words = if is_quiet { Stdio::null() } else { Stdio::inherit() };
        let mut command = Command::new(std::env::current_exe()?);
        command.args(std::env::args_os().skip(1)).arg(format!("--{FLAG}"));
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(last_words).spawn()?;
        let answers = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self { process, answers })
    }

    /// If the shader ends the worker, a new one takes its place.
    pub fn ask(&mut self, generator: &str, seed: u64, files: &[String]) -> io::Result<Entry> {
        let files: String = files
            .iter()
            .map(|file| format!("{FILE_START}{}", file.replace('\n', LINE_BREAK)))
            .collect();
        let questions = self.process.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{generator} {seed}{files}\n").as_bytes())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        if let Some(entry) = Entry::from_line(&answer) {
            return Ok(entry);
        }

        let status = self.process.wait()?;
        *self = Self::start(true)?;
        let fault = if status.code() == Some(TIMED_OUT) {
            HANG.into()
        } else {
            format!("{CRASH}: {status}")
        };
        Ok(Entry { fault, ..Entry::default() })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.process.wait();
    }
}

pub fn run(settings: &Settings) -> io::Result<Tally> {
    let shaders = Mutex::new(settings.shaders());
    let tally = Mutex::new(Tally::default());
    let next = || shaders.lock().expect("no thread panics").next();
    let job = || -> io::Result<()> {
        let mut worker = Worker::start(false)?;
        while let Some((generator, seed)) = next() {
            let entry = worker.ask(generator, seed, &[])?;
            tally.lock().expect("no thread panics").add(generator, seed, entry);
        }
        Ok(())
    };

    thread::scope(|scope| {
        let jobs: Vec<_> = (0..settings.jobs).map(|_| scope.spawn(job)).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("no thread panics"))
    })?;
    Ok(tally.into_inner().expect("no thread panics"))
}
