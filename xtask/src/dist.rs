//! `cargo xtask dist`: an archive of the executable, the libraries, the headers, the man page and
//! completions.

use std::env::consts::{ARCH, DLL_PREFIX, DLL_SUFFIX, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Result, root};

/// The standard output of a command that must succeed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command
        .stderr(Stdio::inherit())
        .output()
        .map_err(|error| format!("{command:?}: {error}"))?;
    if !output.status.success() {
        return Err(format!("{command:?} failed").into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

pub fn target_folder() -> Result<PathBuf> {
    let target =
        std::env::var_os("CARGO_TARGET_DIR").map_or_else(|| root().join("target"), PathBuf::from);
    Ok(std::path::absolute(target)?)
}

/// Builds the executable and libshaderc, and returns Cargo's target folder.
pub fn build_release() -> Result<PathBuf> {
    let target = target_folder()?;
    let build = [
        "build",
        "--release",
        "--locked",
        "-p",
        "spirant-cli",
        "-p",
        "spirant-shaderc",
        "--target-dir",
    ];
    output(Command::new(env!("CARGO")).args(build).arg(&target).current_dir(root()))?;
    Ok(target)
}

pub fn run() -> Result<()> {
    let target = build_release()?;
    let name = format!("spirant-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let built = target.join("release");
    let dist = target.join("dist");
    let folder = dist.join(&name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }

    let place = |to: &str| -> Result<PathBuf> {
        let path = folder.join(to);
        fs::create_dir_all(path.parent().unwrap_or(&folder))?;
        Ok(path)
    };

    let copy = |from: &Path, to: &str| -> Result<()> { Ok(fs::copy(from, place(to)?).map(drop)?) };
    let copy_folder = |from: &str, to: &str| -> Result<()> {
        for entry in fs::read_dir(root().join(from))? {
            let entry = entry?;
            copy(&entry.path(), &format!("{to}/{}", entry.file_name().display()))?;
        }
        Ok(())
    };

    let executable = built.join(format!("spirant{EXE_SUFFIX}"));
    copy(&executable, &format!("bin/spirant{EXE_SUFFIX}"))?;
    let shared = format!("{DLL_PREFIX}shaderc_shared{DLL_SUFFIX}");
    copy(&built.join(&shared), &format!("{}/{shared}", if cfg!(windows) { "bin" } else { "lib" }))?;
    if cfg!(target_env = "msvc") {
        copy(&built.join("shaderc_shared.dll.lib"), "lib/shaderc_shared.lib")?;
        copy(&built.join("shaderc_shared.lib"), "lib/shaderc_combined.lib")?;
    } else {
        copy(&built.join("libshaderc_shared.a"), "lib/libshaderc_combined.a")?;
    }

    // The names that programs built against the original ask for.
    #[cfg(target_os = "linux")]
    for alias in ["lib/libshaderc_shared.so.1", "lib/libshaderc.so", "lib/libshaderc.so.1"] {
        std::os::unix::fs::symlink(&shared, place(alias)?)?;
    }
    copy(&root().join("crates/shaderc/shaderc.pc"), "lib/pkgconfig/shaderc.pc")?;
    copy_folder("crates/shaderc/include/shaderc", "include/shaderc")?;
    copy_folder("docs", "share/doc/spirant/docs")?;
    for file in ["README.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        copy(&root().join(file), &format!("share/doc/spirant/{file}"))?;
    }
    copy(&root().join("grammar/LICENSE"), "share/doc/spirant/LICENSE-SPIRV-GRAMMAR")?;

    // The executable makes these from its tables of flags.
    for (format, path) in [
        ("man", "share/man/man1/spirant.1"),
        ("bash", "share/bash-completion/completions/spirant"),
        ("zsh", "share/zsh/site-functions/_spirant"),
        ("fish", "share/fish/vendor_completions.d/spirant.fish"),
    ] {
        fs::write(place(path)?, output(Command::new(&executable).args(["manual", format]))?)?;
    }

    let archive = format!("{name}.tar.gz");
    output(Command::new("tar").args(["-czf", &archive, &name]).current_dir(&dist))?;
    println!("wrote {}", dist.join(archive).display());
    Ok(())
}
