//! Expands `*` and `?` in arguments, which the shells of Windows leave to each program.

use std::ffi::{OsStr, OsString};

use glob::MatchOptions;

/// The command line, with each pattern replaced by the paths that fit it. As in a POSIX shell, one
/// that fits nothing stays.
pub fn arguments() -> Vec<OsString> {
    let mut arguments = Vec::new();
    for argument in std::env::args_os() {
        arguments.extend(expand(&argument).unwrap_or_else(|| vec![argument]));
    }
    arguments
}

fn expand(argument: &OsStr) -> Option<Vec<OsString>> {
    let text = argument.to_str()?;
    if text.starts_with('-') || !text.trim_start_matches(r"\\?\").contains(['*', '?']) {
        return None;
    }

    // On Windows a bracket is a letter like any other.
    let pattern = text.replace('[', "[[]");
    let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
    let paths = glob::glob_with(&pattern, options).ok()?;
    let paths: Vec<OsString> = paths.flatten().map(OsString::from).collect();
    (!paths.is_empty()).then_some(paths)
}
