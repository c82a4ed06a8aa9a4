//! `spirant compile`: GLSL to SPIR-V, with the arguments of glslc.

mod arguments;
mod batch;
mod job;
mod plan;
mod progress;
mod syntax;
mod watch;

use std::process::ExitCode;

pub use arguments::{Arguments, Input};
use lexopt::Parser;
pub use plan::jobs_for_editor;
use spirant::glsl::Format;
pub use syntax::SYNTAX;

use crate::error::Result;

pub fn run(command_line: Parser) -> Result<ExitCode> {
    Ok(start(command_line, Format::Colored))
}

/// Editors read glslc's own form, some of them through a terminal.
pub fn run_as_glslc(command_line: Parser) -> Result<ExitCode> {
    Ok(start(command_line, Format::Glslc))
}

fn start(command_line: Parser, default_format: Format) -> ExitCode {
    let mut arguments = Arguments::new(default_format);
    let parsed = syntax::parse(&mut arguments, command_line.clone());

    // Even after a wrong flag, a `--diagnostics` before it says how to print the error.
    let format = arguments.format;
    let status = parsed.and_then(|()| {
        if !arguments.watch {
            return compile(arguments);
        }
        let parse_again = || {
            let mut arguments = Arguments::new(default_format);
            syntax::parse(&mut arguments, command_line.clone())?;
            Ok(arguments)
        };
        watch::run(&arguments, &parse_again)
    });
    status.unwrap_or_else(|error| batch::report(error, format))
}

fn compile(arguments: Arguments) -> Result<ExitCode> {
    let threads = arguments.threads;
    let jobs = plan::jobs(arguments)?;
    let summary = batch::run(&jobs.iter().collect::<Vec<_>>(), threads, &[])?;
    Ok(if summary.has_failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
}
