//! What the tests of several crates share.

use std::io::Write;

/// Says that the running test leaves out a check, and why. Rust's test harness has no such verdict,
/// and would count the test as passed without a word.
///
/// The line is also added to the file that `SPIRANT_SKIPPED` names, from which `.ci/run` lists all
/// that was skipped.
pub fn skip(reason: &str) {
    // The harness names each thread after its test.
    let thread = std::thread::current();
    let line = format!("SKIPPED {}: {reason}\n", thread.name().unwrap_or("a test"));

    // The harness hides what `eprintln!` prints in a test that passes, but not this.
    std::io::stderr().write_all(line.as_bytes()).expect("standard error is open");
    if let Some(path) = std::env::var_os("SPIRANT_SKIPPED") {
        let log = std::fs::File::options().create(true).append(true).open(path);
        log.and_then(|mut log| log.write_all(line.as_bytes())).expect("the file can be written");
    }
}
