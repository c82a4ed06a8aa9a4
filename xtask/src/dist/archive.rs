//! `cargo xtask dist`: the SDK for other machines, with its licences, in one file.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::folder::{Folder, clear};
use super::{DOCUMENTS, Recipe, executable, lay_out};
use crate::cargo::{output, target_folder};
use crate::target::{System, Target};
use crate::{Result, licences};

/// The oldest that Rust supports. It is that of CentOS 7.
const OLD_GLIBC: &str = "2.17";

pub fn pack(recipe: &Recipe) -> Result<()> {
    let target = &recipe.target;
    let system = match target.system {
        System::Linux => "linux",
        System::MacOs => "macos",
        System::MinGw => "windows-mingw",
        _ => "windows",
    };
    let name = format!("spirant-{}-{}-{system}", env!("CARGO_PKG_VERSION"), target.processor());
    let folder = target_folder()?.join("dist").join(name);

    // What may be missing comes before the long builds.
    let notices = licences::sdk_notices(target)?;
    let sysroot = (target.system == System::Linux).then(|| old_sysroot(target)).transpose()?;

    clear(&folder)?;
    lay_out(&folder, recipe, &executable::portable(target, &recipe.profile)?, sysroot.as_deref())?;
    Folder::new(&folder).write(&format!("{DOCUMENTS}/{}", licences::FILE), &notices)?;
    compress(&folder, if target.is_windows() { "zip" } else { "tar.gz" })
}

/// Packs a folder into a file beside it, in the format of the extension.
pub fn compress(folder: &Path, extension: &str) -> Result<()> {
    let file = folder.with_added_extension(extension);
    clear(&file)?;

    // Only the `tar` of Windows is sure to write ZIP files.
    let (program, flags) = match extension {
        "zip" if !cfg!(windows) => ("zip", "-qr"),
        _ => ("tar", "-acf"),
    };
    let mut packer = Command::new(program);
    packer.arg(flags).args(file.file_name()).args(folder.file_name());
    // macOS would add a hidden file for the attributes of each.
    output(packer.env("COPYFILE_DISABLE", "1").current_dir(folder.with_file_name("")))?;
    println!("wrote {}", file.display());
    Ok(())
}

/// The root of an old C library. What is linked to it runs on all later ones.
fn old_sysroot(target: &Target) -> Result<PathBuf> {
    let processor = target.processor();
    let packages = target_folder()?.join(format!("glibc-{OLD_GLIBC}-{processor}"));
    let named = env::var_os("SPIRANT_SYSROOT").map(PathBuf::from);
    let installed = packages.join(format!("{processor}-conda-linux-gnu/sysroot"));

    if named.is_none() && !installed.exists() {
        let platform = if processor == "x86_64" { "64" } else { processor };
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "-q", "-y", "-c", "conda-forge", "-p"]).arg(&packages);
        output(micromamba.arg(format!("sysroot_linux-{platform}={OLD_GLIBC}"))).map_err(
            |error| {
                format!(
                    "{error}\nInstall micromamba, or set SPIRANT_SYSROOT to an old glibc's root"
                )
            },
        )?;
    }

    // The linker would pass over a wrong folder, and take this machine's library.
    let sysroot = named.unwrap_or(installed);
    if !sysroot.join("usr/lib64/libc.so").exists() {
        return Err(format!("{} has no usr/lib64/libc.so", sysroot.display()).into());
    }
    Ok(sysroot)
}
