//! The SDK: the executable, the libraries and the headers under the names of the old tools, with
//! the files by which build systems find them. `docs/sdk.md` describes it.

pub mod executable;
mod folder;
mod libraries;
mod packages;
pub mod spirv_headers;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::Path;
use std::process::Command;

use crate::cargo::{LIBRARY, build_for, output, target_folder};
use crate::target::Target;
use crate::{Result, licences, root};
use folder::Folder;

/// Each format of `spirant manual`, and where its reader looks for it.
const MANUALS: [(&str, &str); 4] = [
    ("man", "share/man/man1/spirant.1"),
    ("bash", "share/bash-completion/completions/spirant"),
    ("zsh", "share/zsh/site-functions/_spirant"),
    ("fish", "share/fish/vendor_completions.d/spirant.fish"),
];

/// `cargo xtask dist`: packs the SDK of a release build.
pub fn pack() -> Result<()> {
    let dist = target_folder()?.join("dist");
    let name = format!("spirant-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let folder = dist.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    lay_out(&folder, "release")?;

    let file = format!("{name}.tar.gz");
    output(Command::new("tar").args(["-czf", &file, &name]).current_dir(&dist))?;
    println!("wrote {}", dist.join(file).display());
    Ok(())
}

/// `cargo xtask sdk`: builds with one of Cargo's profiles, and writes the SDK into a new folder.
pub fn lay_out(path: &Path, profile: &str) -> Result<()> {
    if path.exists() {
        return Err(format!("{} exists already", path.display()).into());
    }
    let sdk = Folder::new(path);
    let target = Target::host()?;
    add_executable(&sdk, &executable::portable(&target, profile)?)?;
    libraries::add(&sdk, &build_for(&target, profile, LIBRARY, &[])?)?;
    sdk.write(&format!("share/doc/spirant/{}", licences::FILE), &licences::sdk_notices(&target)?)?;
    sdk.copy_folder("crates/shaderc/include", "include")?;
    spirv_headers::write(path)?;
    packages::add(&sdk)?;
    add_documents(&sdk)
}

fn add_executable(sdk: &Folder, built: &Path) -> Result<()> {
    let name = format!("spirant{EXE_SUFFIX}");
    let executable = sdk.place(&format!("bin/{name}"))?;
    fs::copy(built, &executable)?;
    for (format, path) in MANUALS {
        sdk.write(path, &output(Command::new(&executable).args(["manual", format]))?)?;
    }

    // The executable knows the old tools' names. Its links hold a whole path, so each is made again
    // in a form that can be moved.
    let bin = sdk.place("bin")?;
    output(Command::new(&executable).arg("shims").arg(&bin))?;
    for entry in fs::read_dir(&bin)?.collect::<std::io::Result<Vec<_>>>()? {
        if entry.file_type()?.is_symlink() {
            fs::remove_file(entry.path())?;
            sdk.link(&format!("bin/{}", entry.file_name().display()), &name)?;
        }
    }
    Ok(())
}

fn add_documents(sdk: &Folder) -> Result<()> {
    sdk.copy_folder("docs", "share/doc/spirant/docs")?;
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        sdk.copy(&root().join(file), &format!("share/doc/spirant/{file}"))?;
    }
    sdk.copy(&root().join("grammar/LICENSE"), "share/doc/spirant/LICENSE-SPIRV-GRAMMAR")
}
