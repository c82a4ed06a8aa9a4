//! The one native library, under each name that a linker or a loader may ask for.

mod linux;
mod macos;
mod windows;

use std::fs;
use std::path::{Path, PathBuf};

use super::Recipe;
use super::folder::Folder;
use crate::cargo::{LIBRARY, build_for};
use crate::target::System;
use crate::{Result, root};

/// The other names of the static library, `shaderc_combined`.
const STATIC_NAMES: [&str; 14] = [
    "shaderc",
    "shaderc_util",
    "glslang",
    "SPIRV",
    "glslang-default-resource-limits",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "HLSL",
    "SPVRemapper",
    "SPIRV-Tools",
    "SPIRV-Tools-opt",
    "SPIRV-Tools-link",
];

/// The names by which `-l` finds the shared library of the compiler on Linux and macOS. Each is a
/// link, so a new program asks the loader for one name, and leaves glslang's to the original.
const LINKER_NAMES: [&str; 5] =
    ["shaderc_shared", "shaderc", "glslang", "SPIRV", "glslang-default-resource-limits"];

/// On Linux, the shared libraries are linked to the C library below `sysroot`, if there is one.
pub fn add(sdk: &Folder, recipe: &Recipe, sysroot: Option<&Path>) -> Result<()> {
    match recipe.target.system {
        System::Linux => linux::add(sdk, recipe, sysroot),
        System::MacOs => macos::add(sdk, recipe),
        System::Msvc | System::MinGw => windows::add(sdk, recipe),
        System::Wasm => Err("there is no SDK for WebAssembly".into()),
    }
}

/// The flags for what the static library needs of a system.
pub fn system_libraries(system: System) -> Result<Vec<String>> {
    let start = match system {
        System::Linux => "set(spirant_unix_libraries ",
        System::Msvc | System::MinGw => "set(spirant_windows_libraries ",
        _ => return Ok(Vec::new()),
    };
    let lists = fs::read_to_string(root().join("sdk/cmake/linking.cmake"))?;
    let list = lists.lines().find_map(|line| line.trim().strip_prefix(start)?.strip_suffix(')'));
    let names = list.ok_or_else(|| format!("linking.cmake has no `{start}…)`"))?.split(' ');
    Ok(names.map(|name| format!("-l{name}")).collect())
}

/// Builds Cargo's static and shared library, and gives their folder.
fn build(recipe: &Recipe, flags: &[&str]) -> Result<PathBuf> {
    build_for(&recipe.target, &recipe.profile, LIBRARY, flags)
}

/// Adds the static library of Linux or macOS, and gives its path.
fn add_static(sdk: &Folder, built: &Path) -> Result<PathBuf> {
    let combined = "libshaderc_combined.a";
    sdk.copy(&built.join("libshaderc_shared.a"), &format!("lib/{combined}"))?;
    for name in STATIC_NAMES {
        sdk.link(&format!("lib/lib{name}.a"), combined)?;
    }
    sdk.place(&format!("lib/{combined}"))
}
