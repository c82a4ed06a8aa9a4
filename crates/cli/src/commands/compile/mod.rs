//! `spirant compile`: GLSL to SPIR-V, with the arguments of glslc.

mod arguments;
mod batch;
mod job;
mod progress;
mod watch;

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;

use arguments::Arguments;
use job::Job;
use lexopt::Parser;
use spirant::glsl::Format;

use crate::error::{Error, Result};
use crate::{files, glsl_flags};

pub fn run(arguments: Parser) -> Result<ExitCode> {
    compile(arguments, Format::Colored)
}

/// Tools that run glslc read one message from each line.
pub fn run_as_glslc(arguments: Parser) -> Result<ExitCode> {
    compile(arguments, if std::io::stderr().is_terminal() { Format::Colored } else { Format::Short })
}

fn compile(command_line: Parser, format: Format) -> Result<ExitCode> {
    let mut arguments = Arguments::new(format);
    arguments.parse(command_line)?;
    let (threads, watch) = (arguments.threads, arguments.watch);
    let mut jobs = Vec::new();
    match arguments.jobs_file.take() {
        Some(path) => read_jobs_file(&path, &arguments, &mut jobs)?,
        None => add_jobs(arguments, &mut jobs)?,
    }
    if jobs.len() > 1 {
        check_outputs_differ(&jobs)?;
    }
    if watch {
        return watch::run(&jobs, threads);
    }
    let summary = batch::run(&jobs.iter().collect::<Vec<_>>(), threads)?;
    Ok(if summary.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

fn add_jobs(mut arguments: Arguments, jobs: &mut Vec<Job>) -> Result<()> {
    arguments.check()?;
    let inputs = std::mem::take(&mut arguments.inputs);
    let arguments = Arc::new(arguments);
    jobs.extend(inputs.into_iter().map(|input| Job { arguments: arguments.clone(), input }));
    Ok(())
}

fn read_jobs_file(path: &Path, common: &Arguments, jobs: &mut Vec<Job>) -> Result<()> {
    let text = glsl_flags::read_source(path)?.text.replace("\r\n", "\n");
    for (index, line) in text.split(['\n', '\r']).enumerate() {
        add_line(line, common, jobs).map_err(|error| match error {
            Error::Message(message) => Error::new(format!("{}:{}: {message}", files::input_name(path), index + 1)),
            exit => exit,
        })?;
    }
    Ok(())
}

fn add_line(line: &str, common: &Arguments, jobs: &mut Vec<Job>) -> Result<()> {
    let words = shlex::split(line).ok_or_else(|| Error::new("a quote is not closed"))?;
    if words.is_empty() {
        return Ok(());
    }
    let mut arguments = common.clone();
    arguments.parse(Parser::from_args(words))?;
    if arguments.jobs_file.is_some() || arguments.watch != common.watch || arguments.threads != common.threads {
        return Err(Error::new("`--jobs-file`, `--jobs` and `--watch` belong on the command line"));
    }
    add_jobs(arguments, jobs)
}

/// Of two jobs that wrote one file, chance would pick the one that is kept.
fn check_outputs_differ(jobs: &[Job]) -> Result<()> {
    let mut writers = BTreeMap::new();
    for job in jobs {
        let Some(output) = job.output_file().filter(|path| !path.metadata().is_ok_and(|entry| !entry.is_file())) else {
            continue;
        };
        if let Some(first) = writers.insert(std::path::absolute(&output).unwrap_or_else(|_| output.clone()), job) {
            let (first, second) = (first.input.path.display(), job.input.path.display());
            return Err(Error::in_file(&output, format!("both {first} and {second} would be written here")));
        }
    }
    Ok(())
}
