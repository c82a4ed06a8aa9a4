//! The library through its C functions, from Rust and, where there is a compiler, from C and C++.

#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod exports;
#[cfg(unix)]
mod programs;
mod shaderc;

use std::path::{Path, PathBuf};

/// Cargo puts the shared library beside the test's executable.
fn library_folder() -> PathBuf {
    std::env::current_exe().unwrap().parent().unwrap().into()
}

fn crate_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}
