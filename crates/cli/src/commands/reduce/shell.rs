//! Starts the test through the system's shell, as spirv-reduce does. So a first word that names no
//! file may be a command with arguments.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

/// A script needs no `#!`.
#[cfg(not(windows))]
pub fn command(words: &[OsString], candidate: &Path) -> Command {
    let is_file = words[0].as_encoded_bytes().contains(&b'/') && Path::new(&words[0]).is_file();
    let mut script = if is_file { "\"$0\"".into() } else { words[0].clone() };
    script.push(" \"$@\"");
    let mut command = Command::new("/bin/sh");
    command.arg("-c").arg(script).args(words).arg(candidate);
    command
}

/// The test may be a batch file, or a script whose extension names a program.
#[cfg(windows)]
pub fn command(words: &[OsString], candidate: &Path) -> Command {
    use std::os::windows::process::CommandExt;

    let mut line = words[0].to_string_lossy().into_owned();
    if Path::new(&words[0]).is_file() {
        // cmd would take a slash for the start of a switch.
        line = quoted(&line.replace('/', "\\"));
    }
    for word in words[1..].iter().map(Path::new).chain([candidate]) {
        line.extend([" ", &quoted(&word.to_string_lossy())]);
    }

    // With `/s`, cmd removes the outer quotes and leaves the others alone.
    let mut command = Command::new("cmd.exe");
    command.args(["/d", "/s", "/c"]).raw_arg(format!("\"{line}\""));
    command
}

/// A word in the form that gets through cmd to a program.
#[cfg(any(windows, test))]
fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || r"\/:._-".contains(c)) {
        return word.into();
    }
    // A program halves the backslashes before a quote, and takes two quotes for one.
    let part = |text: &str| format!("\"{text}{}\"", &text[text.trim_end_matches('\\').len()..]);
    word.split('"').map(part).collect()
}

#[test]
fn a_word_is_quoted_only_if_cmd_would_break_it() {
    assert_eq!(
        [r"src\a.spv", "", "a & b", "-DA=1", r"a b\", r#"a"b\"c"#].map(quoted),
        [r"src\a.spv", r#""""#, r#""a & b""#, r#""-DA=1""#, r#""a b\\""#, r#""a""b\\""c""#]
    );
}
