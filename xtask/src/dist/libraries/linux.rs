//! The libraries of Linux, where all of a process shares one set of symbols.

use std::path::Path;
use std::process::Command;

use super::{LINKER_NAMES, add_static, build, system_libraries};
use crate::cargo::output;
use crate::dist::Recipe;
use crate::dist::folder::Folder;
use crate::target::Target;
use crate::{Result, root};

/// The shared libraries that hold code.
const COMPILER: &str = "libshaderc_shared.so.1";
const TOOLS: &str = "libSPIRV-Tools-shared.so";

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

pub fn add(sdk: &Folder, recipe: &Recipe, sysroot: Option<&Path>) -> Result<()> {
    let target = &recipe.target;
    let archive = add_static(sdk, &build(recipe, &[])?)?;
    trim(target, &archive)?;

    // Cargo cannot choose what a library exports, so these are linked from the static one.
    for (soname, exports) in [(COMPILER, "compiler.map"), (TOOLS, "tools.map")] {
        let exports = root().join("sdk/exports").join(exports);
        let mut linker = linker(sdk, target, "lib", soname)?;
        if let Some(sysroot) = sysroot {
            // Without `-B`, Debian's GCC would still find this machine's libraries first.
            linker.arg("--sysroot").arg(sysroot).arg("-B").arg(sysroot.join("usr/lib64"));
        }
        linker.args(["-Xlinker", "--version-script", "-Xlinker"]).arg(exports);
        linker.arg("-Wl,--whole-archive").arg(&archive).arg("-Wl,--no-whole-archive");
        linker.args(["-shared-libgcc", "-Wl,--gc-sections,--as-needed,-z,defs"]);
        output(linker.args(system_libraries(target.system)?))?;
    }

    for name in LINKER_NAMES {
        sdk.link(&format!("lib/lib{name}.so"), COMPILER)?;
    }

    // These have no code. The loader, and `dlsym`, go on to the library that each depends on.
    for (folder, soname, server) in LOADER_NAMES {
        let to_server = if folder == "lib" { "$ORIGIN" } else { "$ORIGIN/.." };
        let mut linker = linker(sdk, target, folder, soname)?;
        linker.args(["-nostdlib", &format!("-Wl,--no-as-needed,-rpath,{to_server}")]);
        output(linker.arg(sdk.place(&format!("lib/{server}"))?))?;
    }
    Ok(())
}

/// Drops what no linker needs from the static library, and makes Rust's runtime in it weak.
fn trim(target: &Target, archive: &Path) -> Result<()> {
    let mut objcopy = Command::new(output(target.gcc().arg("-print-prog-name=objcopy"))?.trim());
    objcopy.args(["--strip-debug", "--remove-section=.llvmbc", "--remove-section=.llvmcmd"]);
    objcopy.args(["--wildcard", "--weaken-symbols"]).arg(root().join("sdk/exports/weak.txt"));
    output(objcopy.arg(archive))?;
    Ok(())
}

/// The start of a command that links a shared library.
fn linker(sdk: &Folder, target: &Target, folder: &str, soname: &str) -> Result<Command> {
    let mut linker = target.gcc();
    linker.args(["-shared", "-s", "-Wl,-z,relro,-z,now,-z,noexecstack"]);
    linker.arg(format!("-Wl,-soname,{soname}"));
    linker.arg("-o").arg(sdk.place(&format!("{folder}/{soname}"))?);
    Ok(linker)
}
