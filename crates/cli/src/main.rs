//! The `spirant` executable: picks a command and reports its error.

// The shared modules serve commands that are added one at a time.
#![allow(dead_code)]

mod commands;
mod depfile;
mod error;
mod files;
mod flags;
mod glsl_flags;
mod grammar_files;
mod terminal;
mod validation_flags;
mod word_list;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments = lexopt::Parser::from_env();
    let status = match commands::shims::old_tool(&arguments) {
        Some(run) => run(arguments),
        None => commands::dispatch("spirant", commands::COMMANDS, arguments),
    };
    status.unwrap_or_else(error::Error::report)
}
