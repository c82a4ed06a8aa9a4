//! `spirant compile`: GLSL to SPIR-V, with the arguments of glslc.

mod arguments;
mod batch;
mod job;
mod plan;
mod progress;
mod syntax;
mod watch;
mod workers;

use std::process::ExitCode;

use arguments::Arguments;
use lexopt::Parser;
use spirant::glsl::{Format, Report};

use crate::error::{Error, Result};
use crate::terminal;

pub fn run(command_line: Parser) -> Result<ExitCode> {
    Ok(start(command_line, Format::Colored))
}

/// Editors read glslc's own form, some of them through a terminal.
pub fn run_as_glslc(command_line: Parser) -> Result<ExitCode> {
    Ok(start(command_line, Format::Glslc))
}

fn start(command_line: Parser, default_format: Format) -> ExitCode {
    let mut arguments = Arguments::new(default_format);
    let parsed = arguments.parse(command_line.clone());
    let format = arguments.format;
    let status = parsed.and_then(|()| {
        if !arguments.watch {
            return compile(arguments);
        }
        let parse_again = || {
            let mut arguments = Arguments::new(default_format);
            arguments.parse(command_line.clone()).map(|()| arguments)
        };
        watch::run(&arguments, &parse_again)
    });
    status.unwrap_or_else(|error| report(error, format))
}

fn compile(arguments: Arguments) -> Result<ExitCode> {
    let threads = arguments.threads;
    let jobs = plan::jobs(arguments)?;
    let summary = batch::run(&jobs.iter().collect::<Vec<_>>(), threads, &[])?;
    Ok(if summary.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}

/// Prints an error that belongs to no job. A reader of JSON gets nothing else.
fn report(error: Error, format: Format) -> ExitCode {
    match error {
        Error::Message(message) if format == Format::Json => {
            terminal::eprint(&Report::error(message).render(format));
            ExitCode::FAILURE
        }
        error => error.report(),
    }
}
