//! Running Cargo and other programs.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::{Result, root};

/// The standard output of a command that must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Runs `cargo build` with these arguments, and gives Cargo's target folder.
pub fn build(arguments: &[&str]) -> Result<PathBuf> {
    let target = std::env::var_os("CARGO_TARGET_DIR");
    let target = std::path::absolute(target.map_or_else(|| root().join("target"), PathBuf::from))?;

    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["build", "--locked"]).args(arguments);
    output(cargo.arg("--target-dir").arg(&target))?;
    Ok(target)
}

/// Builds the executable and libshaderc, and gives Cargo's target folder.
pub fn build_release() -> Result<PathBuf> {
    build(&["--release", "-p", "spirant-cli", "-p", "spirant-shaderc"])
}
