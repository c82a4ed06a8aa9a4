//! The built library and its headers, as programs in C and C++ see them.
//!
//! These tests need the compilers of Unix. For Windows, `.ci/windows` builds the same programs.

#![cfg(unix)]

#[cfg(target_os = "linux")]
mod exports;
mod programs;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Builds the shared library with all interfaces. Cargo builds none for a test by itself.
fn library_folder() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["rustc", "--quiet", "--crate-type=cdylib", "--features=spirv-tools"]);
        cargo.current_dir(crate_folder()).arg("--target-dir").arg(target);
        assert!(cargo.status().unwrap().success());
        target.join("debug")
    });
    &FOLDER
}

fn crate_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
