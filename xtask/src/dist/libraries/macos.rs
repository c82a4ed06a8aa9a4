//! The libraries of macOS. It binds each symbol to one library, so Cargo's can serve as it is.

use super::{LINKER_NAMES, add_static, build};
use crate::Result;
use crate::dist::Recipe;
use crate::dist::folder::Folder;

/// What programs that were built on the original ask the loader for.
const SHARED: &str = "libshaderc_shared.1.dylib";

pub fn add(sdk: &Folder, recipe: &Recipe) -> Result<()> {
    // By default a program would record the path at which Cargo has built the library.
    let name = format!("-Clink-arg=-Wl,-install_name,@rpath/{SHARED}");
    let version = "-Clink-args=-Wl,-compatibility_version,1.0.0 -Wl,-current_version,1.0.0";
    let built = build(recipe, &[&name, version])?;
    add_static(sdk, &built)?;

    sdk.copy(&built.join("libshaderc_shared.dylib"), &format!("lib/{SHARED}"))?;
    for name in LINKER_NAMES.into_iter().chain(["SPIRV-Tools-shared"]) {
        sdk.link(&format!("lib/lib{name}.dylib"), SHARED)?;
    }
    Ok(())
}
