//! The `spirant` executable: picks a command and reports its error.

// The shared modules serve commands that are added one at a time.
#![allow(dead_code)]

mod commands;
mod error;
mod files;
mod flags;
mod grammar_files;
mod terminal;

use std::process::ExitCode;

fn main() -> ExitCode {
    commands::dispatch("spirant", commands::COMMANDS, lexopt::Parser::from_env()).unwrap_or_else(error::Error::report)
}
