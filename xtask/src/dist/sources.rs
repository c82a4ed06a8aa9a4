//! `cargo xtask sources`: what a user needs to link the Linux executable with another glibc. The
//! LGPL asks that it be offered wherever the executable is.

use std::fs;
use std::process::Command;

use super::archive::compress;
use super::folder::{Folder, clear};
use crate::cargo::{output, target_folder};
use crate::licences::c_library::package_of;
use crate::target::Target;
use crate::{Result, root};

pub fn pack() -> Result<()> {
    let dist = target_folder()?.join("dist");
    let folder = dist.join(format!("spirant-{}-sources", env!("CARGO_PKG_VERSION")));
    clear(&folder)?;
    fs::create_dir_all(&folder)?;

    // The files that Git tracks, and the crates that they use.
    let mut git = Command::new("git");
    git.args(["checkout-index", "--all"]).arg(format!("--prefix={}/", folder.display()));
    output(git.current_dir(root()))?;
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["vendor", "--locked", "--respect-source-config"]).current_dir(&folder);
    let vendoring = output(&mut cargo)?;
    let settings = fs::read_to_string(folder.join(".cargo/config.toml"))?;
    Folder::new(&folder).write(".cargo/config.toml", &format!("{settings}\n{vendoring}"))?;
    compress(&folder, "tar.gz")?;
    clear(&folder)?;

    // This package holds the sources with the distribution's patches.
    let (_, version) = package_of(&Target::host()?, "libc.a")?;
    let mut apt = Command::new("apt-get");
    output(apt.args(["download", &format!("glibc-source={version}")]).current_dir(&dist))?;
    println!("wrote the package glibc-source {version} into {}", dist.display());
    Ok(())
}
