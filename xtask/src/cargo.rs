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

/// The packages that `cargo metadata` lists with these arguments.
#[cfg(test)]
pub fn packages(manifest: &std::path::Path, arguments: &[&str]) -> Result<Vec<serde_json::Value>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--format-version=1", "--manifest-path"]).arg(manifest);
    let mut metadata: serde_json::Value = serde_json::from_str(&output(cargo.args(arguments))?)?;
    Ok(serde_json::from_value(metadata["packages"].take())?)
}

pub fn target_folder() -> Result<PathBuf> {
    let target = std::env::var_os("CARGO_TARGET_DIR");
    Ok(std::path::absolute(target.map_or_else(|| root().join("target"), PathBuf::from))?)
}

/// Runs `cargo build` with these arguments, and gives Cargo's target folder.
pub fn build(arguments: &[&str]) -> Result<PathBuf> {
    let target = target_folder()?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["build", "--locked"]).args(arguments);
    output(cargo.arg("--target-dir").arg(&target))?;
    Ok(target)
}

/// Builds the executable and libshaderc, and gives Cargo's target folder.
pub fn build_release() -> Result<PathBuf> {
    build(&["--release", "-p", "spirant-cli", "-p", "spirant-shaderc"])
}

/// Builds the executable, and gives the folder that holds it.
pub fn build_executable(profile: &str) -> Result<PathBuf> {
    Ok(build(&["--profile", profile, "-p", "spirant-cli"])?.join(profile_folder(profile)))
}

/// Builds the native library with all interfaces, and gives the folder that holds it.
pub fn build_library(profile: &str) -> Result<PathBuf> {
    let arguments = ["--profile", profile, "-p", "spirant-shaderc", "--features", "spirv-tools"];
    Ok(build(&arguments)?.join(profile_folder(profile)))
}

fn profile_folder(profile: &str) -> &str {
    if profile == "dev" { "debug" } else { profile }
}
