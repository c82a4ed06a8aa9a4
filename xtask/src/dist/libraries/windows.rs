//! The libraries of Windows. It binds each symbol to one DLL, so Cargo's can serve as it is.

use super::{STATIC_NAMES, build};
use crate::Result;
use crate::dist::Recipe;
use crate::dist::folder::Folder;
use crate::target::System;

/// The DLLs of the Vulkan SDK.
const SHARED_NAMES: [&str; 2] = ["shaderc_shared", "SPIRV-Tools-shared"];

pub fn add(sdk: &Folder, recipe: &Recipe) -> Result<()> {
    let built = build(recipe, &[])?;

    // How the name of a library starts and ends, and how that of an import library ends.
    let (start, end, import_end) = match recipe.target.system {
        System::Msvc => ("", ".lib", ".lib"),
        _ => ("lib", ".a", ".dll.a"),
    };
    let archive = built.join(format!("{start}shaderc_shared{end}"));
    sdk.copy(&archive, &format!("lib/{start}shaderc_combined{end}"))?;

    // Windows looks for a DLL on `PATH`.
    let import = built.join(format!("{start}shaderc_shared.dll{end}"));
    for name in SHARED_NAMES {
        sdk.copy(&built.join("shaderc_shared.dll"), &format!("bin/{name}.dll"))?;
        sdk.copy(&import, &format!("lib/{start}{name}{import_end}"))?;
    }

    // A ZIP file has no links, and copies of the static library would take hundreds of megabytes.
    for name in STATIC_NAMES {
        sdk.copy(&import, &format!("lib/{start}{name}{end}"))?;
    }
    Ok(())
}
