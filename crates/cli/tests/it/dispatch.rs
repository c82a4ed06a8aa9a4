//! What happens before a command is chosen.

use crate::sandbox::Sandbox;

#[test]
fn prints_version_and_help() {
    assert_eq!(
        Sandbox::new().succeeds("--version"),
        concat!("spirant ", env!("CARGO_PKG_VERSION"), "\n")
    );
    assert!(Sandbox::new().succeeds("--help").starts_with("Usage: spirant COMMAND"));
}

#[test]
fn an_unknown_command_is_quoted_without_its_control_characters() {
    assert_eq!(
        Sandbox::new().fails("\x1b[2J"),
        "error: unknown command `\\u{1b}[2J`; see `spirant --help`\n"
    );
}

#[test]
fn a_closed_pipe_is_a_failure_without_a_message() {
    // Only the writing end is kept, so nobody will ever read.
    let (_, writer) = std::io::pipe().unwrap();
    let output = Sandbox::new().command("--help").stdout(writer).output().unwrap();
    assert!(!output.status.success() && output.stderr.is_empty(), "{output:?}");
}
