//! Builds the programs of `tests/consumers` on the SDK, in each way that `docs/migrating.md` gives.
//! The tests are slow, so they run only with `--ignored`.
//!
//! They lay out the SDK from a debug build. `SPIRANT_SDK` names another one to test.

#![cfg(target_os = "linux")]

mod installed;
mod libraries;
mod shaderc_crate;
mod vendored;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use spirant_testing::skip;

/// What a consumer prints about a module of ours.
const OUR_MODULE: &str = "generator 0\n";

static SDK: LazyLock<PathBuf> = LazyLock::new(|| {
    if let Some(sdk) = std::env::var_os("SPIRANT_SDK") {
        return fs::canonicalize(sdk).unwrap();
    }
    let first_place = empty_folder("sdk").join("first");
    run(Command::new(env!("CARGO_BIN_EXE_xtask")).arg("sdk").arg(&first_place).arg("dev"));

    // Every test then shows that the SDK can be moved.
    let moved = first_place.with_file_name("moved");
    fs::rename(first_place, &moved).unwrap();
    moved
});

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn consumer(name: &str) -> PathBuf {
    repository().join("xtask/tests/consumers").join(name)
}

/// A folder that is kept between runs.
fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = scratch(name);
    if folder.exists() {
        fs::remove_dir_all(&folder).unwrap();
    }
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// Whether all of these tools are installed. If not, the test is noted as skipped.
fn has(tools: &[&str]) -> bool {
    let missing = tools.iter().find(|tool| Command::new(tool).arg("--version").output().is_err());
    if let Some(tool) = missing {
        skip(&format!("there is no `{tool}`"));
    }
    missing.is_none()
}

/// A command that does not find libraries in the folders that Cargo gives to tests.
fn command(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    command.env_remove("LD_LIBRARY_PATH");
    command
}

/// The standard output of a command that must succeed.
#[track_caller]
fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout).into_owned();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}: {}\n{printed}{errors}", output.status);
    printed
}

/// The command that configures a consumer with CMake.
fn configure(name: &str, build: &Path) -> Command {
    let mut cmake = command("cmake");
    cmake.arg("-Werror=dev").arg("-S").arg(consumer(name)).arg("-B").arg(build);
    cmake
}

fn build(folder: &Path) -> String {
    run(command("cmake").arg("--build").arg(folder))
}

/// The values of one tag, such as `NEEDED`, in the dynamic section of a program or library.
fn dynamic_entries(file: &Path, tag: &str) -> Vec<String> {
    let listing = run(command("objdump").arg("-p").arg(file));
    let values = listing.lines().filter_map(|line| line.trim().strip_prefix(tag));
    values.map(|value| value.trim().to_owned()).collect()
}

/// The libraries of the SDK that a program asks the loader for.
fn needed_from_sdk(program: &Path) -> Vec<String> {
    let mut needed = dynamic_entries(program, "NEEDED");
    needed.retain(|name| ["shaderc", "glslang", "SPIRV"].iter().any(|part| name.contains(part)));
    needed
}

#[track_caller]
fn assert_is_our_module(file: &Path) {
    let bytes = fs::read(file).unwrap();
    assert_eq!(bytes[..4], 0x0723_0203_u32.to_ne_bytes());
    assert_eq!(bytes[8..12], [0; 4], "the generator");
}
