//! From the command line and the jobs file to a list of jobs that do not harm each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lexopt::Parser;
use spirant::glsl::{Format, name_from_bytes, name_to_path};

use super::arguments::Arguments;
use super::job::Job;
use super::syntax::{self, SYNTAX};
use crate::error::{Error, Result};
use crate::files::{self, Place};
use crate::glsl_flags::no_hlsl;
use crate::paths::input_name;

pub fn jobs(arguments: Arguments) -> Result<Vec<Job>> {
    let mut jobs = Vec::new();
    match &arguments.jobs_file {
        Some(path) => read_jobs_file(path, &arguments, &mut jobs)?,
        None => add_jobs(arguments, "", &mut jobs)?,
    }
    if jobs.len() > 1 {
        check_outputs(&jobs)?;
    }
    Ok(jobs)
}

/// The jobs of a jobs file as an editor takes them. Their paths start at the folder of that file.
pub fn jobs_for_editor(path: &Path) -> std::result::Result<Vec<spirant_ide::Job>, String> {
    let mut jobs = Vec::new();
    read_jobs_file(path, &Arguments::new(Format::Short), &mut jobs).map_err(
        |error| match error {
            Error::Message(message) => message,
            Error::Exit(_) => format!("{} has a line that compiles nothing", path.display()),
        },
    )?;

    let folder = path.parent().unwrap_or(path);
    let for_editor = |Job { arguments, input, .. }| {
        let mut job = spirant_ide::Job::new(&folder.join(input.path));
        job.stage = input.stage;
        job.compiler = arguments.compiler.clone();
        job.includer = arguments.includer.clone().relative_to(folder);
        job
    };
    Ok(jobs.into_iter().map(for_editor).collect())
}

/// Adds a job for each input of one command line.
fn add_jobs(mut arguments: Arguments, line: &str, jobs: &mut Vec<Job>) -> Result<()> {
    if let Some(what) = &arguments.asks_for_hlsl {
        return Err(no_hlsl(what));
    }
    if let Some(contradiction) = arguments.contradiction() {
        return Err(SYNTAX.error(contradiction));
    }

    let inputs = std::mem::take(&mut arguments.inputs);
    let arguments = Arc::new(arguments);
    let line: Arc<str> = line.into();
    for input in inputs {
        jobs.push(Job { arguments: arguments.clone(), input, line: line.clone() });
    }
    Ok(())
}

fn read_jobs_file(path: &Path, common: &Arguments, jobs: &mut Vec<Job>) -> Result<()> {
    // Without a byte-order mark, its paths are bytes as they are on a command line.
    let text = name_from_bytes(&files::read_text(path)?);

    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        add_line(line, common, jobs).map_err(|error| match error {
            Error::Message(message) => {
                Error::new(format!("{}:{}: {message}", input_name(path), index + 1))
            }
            exit => exit,
        })?;
    }
    Ok(())
}

/// Splits a line as a POSIX shell does. On Windows a backslash belongs to a path, and escapes
/// nothing. It hides from shlex as a NUL, which no argument can hold.
fn split_words(line: &str) -> Option<Vec<String>> {
    if cfg!(not(windows)) {
        return shlex::split(line);
    }
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

fn add_line(line: &str, common: &Arguments, jobs: &mut Vec<Job>) -> Result<()> {
    let words = split_words(line).ok_or_else(|| Error::new("a quote is not closed"))?;
    if words.is_empty() {
        return Ok(());
    }

    let prints = |word: &&String| ["-h", "--help", "--version"].contains(&&*word.to_lowercase());
    if let Some(word) = words.iter().find(prints) {
        return Err(Error::new(format!("`{word}` belongs on the command line")));
    }

    // The line is parsed without the jobs file, to see whether it names one itself.
    let mut arguments = Arguments { jobs_file: None, ..common.clone() };
    let words = words.iter().map(|word| name_to_path(word));
    syntax::parse(&mut arguments, Parser::from_args(words))?;
    if arguments.jobs_file.is_some()
        || arguments.watch != common.watch
        || arguments.threads != common.threads
    {
        return Err(Error::new("`--jobs-file`, `--jobs` and `--watch` belong on the command line"));
    }

    // The jobs file is an input of each job, and so safe from being overwritten.
    arguments.jobs_file.clone_from(&common.jobs_file);
    add_jobs(arguments, line, jobs)
}

/// Refuses an output that a job is told to read, or that two jobs write: chance would decide the
/// result.
fn check_outputs(jobs: &[Job]) -> Result<()> {
    let inputs: BTreeSet<&Path> = jobs.iter().flat_map(Job::named_inputs).collect();
    let inputs: BTreeSet<Place> = inputs.into_iter().filter_map(Place::of).collect();

    let mut writers: BTreeMap<Place, &Job> = BTreeMap::new();
    for job in jobs {
        let shared = job.shared_output();
        let outputs = [job.output_file(), job.depfile(), shared.map(PathBuf::from)];
        for output in outputs.into_iter().flatten() {
            let Some(place) = Place::of(&output) else { continue };
            if inputs.contains(&place) {
                return Err(files::is_also_input(&output));
            }

            let Some(other) = writers.insert(place, job) else { continue };
            // Only the text of `-E` and `-M` is gathered from several jobs.
            let is_gathered = shared == Some(&output) && shared == other.shared_output();
            if !is_gathered {
                let first = other.input.path.display();
                let second = job.input.path.display();
                let message = format!("both {first} and {second} would be written here");
                return Err(Error::in_file(&output, message));
            }
        }
    }
    Ok(())
}
