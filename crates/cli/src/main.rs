//! The `spirant` executable: picks a command and reports its error.

#![cfg_attr(all(target_os = "linux", target_env = "gnu", not(test)), no_main)]

#[cfg(target_os = "linux")]
mod allocator;
mod commands;
mod depfile;
mod dispatch;
mod error;
mod files;
mod flags;
mod glsl_flags;
mod grammar_files;
mod interrupts;
mod manual;
mod module_input;
mod paths;
mod resource_limits;
mod terminal;
mod validation_flags;
#[cfg(windows)]
mod wildcards;
mod word_list;
mod workers;

use std::process::ExitCode;

/// Stands in for Rust's own start. That reads `/proc/self/maps`, which is a twentieth of the time
/// of a small compilation. Without it a closed pipe also ends the process by its signal, as it does
/// the tools that spirant replaces. `docs/performance.md` gives the gain.
#[cfg(all(target_os = "linux", target_env = "gnu", not(test)))]
#[allow(unsafe_code)]
// SAFETY: under `no_main` nothing else has this name. glibc hands the arguments to the standard
// library by itself.
#[unsafe(export_name = "main")]
extern "C" fn start() -> std::ffi::c_int {
    const PANICKED: u8 = 101;
    files::streams::reserve_closed();

    // An `ExitCode` does not give its number back, so the number is found by comparing.
    let number = |status: ExitCode| (0..=u8::MAX).find(|&code| ExitCode::from(code) == status);
    let code = std::panic::catch_unwind(main).ok().and_then(number).unwrap_or(PANICKED);
    std::process::exit(code.into())
}

fn main() -> ExitCode {
    #[cfg(windows)]
    let arguments = lexopt::Parser::from_iter(wildcards::arguments());
    #[cfg(not(windows))]
    let arguments = lexopt::Parser::from_env();

    let status = match commands::shims::old_tool(&arguments) {
        Some(run) => run(arguments),
        None => dispatch::dispatch("spirant", commands::COMMANDS, arguments),
    };
    status.unwrap_or_else(error::Error::report)
}
