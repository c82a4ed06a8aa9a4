//! The executable that goes into the archives and the wheels.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Recipe;
use super::folder::Folder;
use crate::Result;
use crate::cargo::{EXECUTABLE, build_for, output};
use crate::target::{System, Target};

/// Each format of `spirant manual`, and where its reader looks for it.
const MANUALS: [(&str, &str); 4] = [
    ("man", "share/man/man1/spirant.1"),
    ("bash", "share/bash-completion/completions/spirant"),
    ("zsh", "share/zsh/site-functions/_spirant"),
    ("fish", "share/fish/vendor_completions.d/spirant.fish"),
];

/// Builds the executable, and gives its path.
pub fn build(target: &Target, profile: &str) -> Result<PathBuf> {
    let flags: &[&str] = match target.system {
        // `crates/cli/build.rs` links for a quick start, but only where it can run the result.
        System::Linux if target.is_host => &[],
        System::Linux => &["-Ctarget-feature=+crt-static", "-Crelocation-model=static"],
        // Windows comes without Visual C++'s runtime.
        System::Msvc => &["-Ctarget-feature=+crt-static"],
        _ => &[],
    };
    Ok(build_for(target, profile, EXECUTABLE, flags)?.join(target.program("spirant")))
}

/// The same, for other machines. On Linux it loads no library, so any distribution runs it.
pub fn portable(target: &Target, profile: &str) -> Result<PathBuf> {
    let executable = build(target, profile)?;
    if target.system == System::Linux
        && output(Command::new("readelf").arg("--dynamic").arg(&executable))?.contains("NEEDED")
    {
        let advice = "Install glibc's static libraries, and run `cargo clean -p spirant-cli`";
        return Err(format!("the executable needs this machine's C library. {advice}").into());
    }
    Ok(executable)
}

/// Adds the executable, its manuals, and the old tools' names.
pub fn add(sdk: &Folder, recipe: &Recipe, executable: &Path) -> Result<()> {
    let target = &recipe.target;
    let name = target.program("spirant");
    sdk.copy(executable, &format!("bin/{name}"))?;

    for (format, path) in MANUALS {
        sdk.write(path, &output(runnable(target, executable)?.args(["manual", format]))?)?;
    }

    // The executable knows the old tools' names. Its links hold a whole path, so each is made again
    // in a form that can be moved.
    let shims = sdk.place("shims")?;
    output(runnable(target, executable)?.arg("shims").arg(&shims))?;
    for entry in fs::read_dir(&shims)? {
        let tool = entry?.path().file_stem().unwrap_or_default().display().to_string();
        let link = format!("bin/{}", target.program(&tool));
        if target.is_windows() {
            sdk.duplicate(&link, &name)?;
        } else {
            sdk.link(&link, &name)?;
        }
    }
    Ok(fs::remove_dir_all(shims)?)
}

/// A command that runs the executable on this machine, or else one that was built for it.
fn runnable(target: &Target, executable: &Path) -> Result<Command> {
    if target.is_host {
        return Ok(Command::new(executable));
    }
    let runner = target.setting("RUNNER").unwrap_or_default();
    let mut words = runner.split_whitespace();
    let Some(program) = words.next() else {
        return Ok(Command::new(build(&Target::host()?, "dev")?));
    };
    let mut command = Command::new(program);
    command.args(words).arg(executable);
    Ok(command)
}
