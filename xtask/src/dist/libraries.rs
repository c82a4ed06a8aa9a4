//! The one native library, under each name that a linker or a loader may ask for.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::Path;
use std::process::Command;

use super::folder::Folder;
use crate::cargo::output;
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

/// The shared libraries that hold code on Linux.
const COMPILER: &str = "libshaderc_shared.so.1";
const TOOLS: &str = "libSPIRV-Tools-shared.so";

/// What `-l` finds on Linux. Each is a link to `COMPILER`, so a new program asks the loader for
/// that alone, and leaves the name `libglslang.so.16` to the original.
const LINKER_NAMES: [&str; 5] =
    ["shaderc_shared", "shaderc", "glslang", "SPIRV", "glslang-default-resource-limits"];

/// What programs that were built on the originals ask the loader for: the folder, the SONAME, and
/// the library that serves it.
///
/// Drivers and layers need the C++ symbols of the original `libSPIRV-Tools.so`. Ours is in a folder
/// of its own, so that `lib` on `LD_LIBRARY_PATH` does not hide that one.
const LOADER_NAMES: [(&str, &str, &str); 7] = [
    ("lib", "libshaderc.so.1", COMPILER),
    ("lib", "libglslang.so.16", COMPILER),
    ("lib", "libSPIRV.so.16", COMPILER),
    ("lib", "libglslang-default-resource-limits.so.16", COMPILER),
    ("lib/SPIRV-Tools", "libSPIRV-Tools.so", TOOLS),
    ("lib/SPIRV-Tools", "libSPIRV-Tools-opt.so", TOOLS),
    ("lib/SPIRV-Tools", "libSPIRV-Tools-link.so", TOOLS),
];

/// What Rust's standard library needs on Linux, beside the C library.
pub const SYSTEM_LIBRARIES: [&str; 3] = ["-lm", "-ldl", "-lpthread"];

pub fn add(sdk: &Folder, built: &Path) -> Result<()> {
    let combined = static_file("shaderc_combined");
    let archive = sdk.place(&format!("lib/{combined}"))?;
    fs::copy(built.join(static_file("shaderc_shared")), &archive)?;
    for name in STATIC_NAMES {
        sdk.link(&format!("lib/{}", static_file(name)), &combined)?;
    }

    if cfg!(target_os = "linux") {
        trim(&archive)?;
        link_shared_libraries(sdk, &archive)
    } else {
        copy_shared_library(sdk, built)
    }
}

fn static_file(name: &str) -> String {
    if cfg!(target_env = "msvc") { format!("{name}.lib") } else { format!("lib{name}.a") }
}

/// Drops what no linker needs from the static library, and makes Rust's runtime in it weak.
fn trim(archive: &Path) -> Result<()> {
    let mut objcopy = Command::new("objcopy");
    objcopy.args(["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]);
    objcopy.args(["--wildcard", "--weaken-symbols"]).arg(root().join("sdk/exports/weak.txt"));
    output(objcopy.arg(archive))?;
    Ok(())
}

/// Windows and macOS bind each symbol to one library, so Cargo's can serve as it is.
fn copy_shared_library(sdk: &Folder, built: &Path) -> Result<()> {
    let shared = format!("{DLL_PREFIX}shaderc_shared{DLL_SUFFIX}");
    // Windows looks for a shared library on `PATH`.
    let folder = if cfg!(windows) { "bin" } else { "lib" };
    sdk.copy(&built.join(&shared), &format!("{folder}/{shared}"))?;
    sdk.link(&format!("{folder}/{DLL_PREFIX}SPIRV-Tools-shared{DLL_SUFFIX}"), &shared)?;

    if cfg!(target_env = "msvc") {
        sdk.copy(&built.join("shaderc_shared.dll.lib"), "lib/shaderc_shared.lib")?;
        sdk.link("lib/SPIRV-Tools-shared.lib", "shaderc_shared.lib")?;
    }
    Ok(())
}

/// Cargo cannot choose what a library exports, so these are linked from the static one.
fn link_shared_libraries(sdk: &Folder, archive: &Path) -> Result<()> {
    for (soname, exports) in [(COMPILER, "compiler.map"), (TOOLS, "tools.map")] {
        let exports = root().join("sdk/exports").join(exports);
        let mut linker = linker(sdk, "lib", soname)?;
        linker.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(exports);
        linker.arg("-Wl,--whole-archive").arg(archive).arg("-Wl,--no-whole-archive");
        output(linker.args(["-Wl,--gc-sections,--as-needed,-z,defs"]).args(SYSTEM_LIBRARIES))?;
    }

    for name in LINKER_NAMES {
        sdk.link(&format!("lib/lib{name}.so"), COMPILER)?;
    }

    // These have no code. The loader, and `dlsym`, go on to the library that each depends on.
    for (folder, soname, server) in LOADER_NAMES {
        let to_server = if folder == "lib" { "$ORIGIN" } else { "$ORIGIN/.." };
        let mut linker = linker(sdk, folder, soname)?;
        linker.args(["-nostdlib", &format!("-Wl,--no-as-needed,-rpath,{to_server}")]);
        output(linker.arg(sdk.place(&format!("lib/{server}"))?))?;
    }
    Ok(())
}

/// The start of a command that links a shared library, through the driver that rustc uses.
fn linker(sdk: &Folder, folder: &str, soname: &str) -> Result<Command> {
    let mut linker = Command::new("cc");
    linker.args(["-shared", "-s", "-Wl,-z,relro,-z,now,-z,noexecstack"]);
    linker.arg(format!("-Wl,-soname,{soname}"));
    linker.arg("-o").arg(sdk.place(&format!("{folder}/{soname}"))?);
    Ok(linker)
}
