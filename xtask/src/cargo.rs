//! Running Cargo and other programs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::target::Target;
use crate::{Result, root};

/// The packages and features of the executable, and of the native library with all interfaces.
pub const EXECUTABLE: &[&str] = &["-p", "spirant-cli"];
pub const LIBRARY: &[&str] = &["-p", "spirant-shaderc", "--features", "spirv-tools"];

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
pub fn packages(manifest: &Path, arguments: &[&str]) -> Result<Vec<serde_json::Value>> {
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

/// Builds one product of a package, with more `flags` for its own run of rustc. Gives the folder
/// that holds it.
pub fn build_for(
    target: &Target,
    profile: &str,
    product: &[&str],
    flags: &[&str],
) -> Result<PathBuf> {
    let mut folder = target_folder()?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(root()).args(["rustc", "--locked", "--profile", profile]).args(product);
    cargo.arg("--target-dir").arg(&folder);

    // Without `--target`, the work of `cargo build` is reused.
    if !target.is_host {
        cargo.args(["--target", &target.triple]);
        folder.push(&target.triple);
        // Such as `-Zbuild-std`, where the toolchain lacks the target.
        cargo.args(std::env::var("SPIRANT_CROSS_FLAGS").unwrap_or_default().split_whitespace());
    }
    output(cargo.arg("--").args(flags))?;
    Ok(folder.join(if profile == "dev" { "debug" } else { profile }))
}
