//! Running npm.

use std::path::Path;
use std::process::Command;

use crate::Result;
use crate::cargo::output;

/// The start of a command of npm in a folder.
pub fn npm(folder: &Path) -> Command {
    let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
    npm.current_dir(folder);
    npm
}

/// Installs just what the folder's lock file lists.
pub fn install_locked(folder: &Path) -> Result<()> {
    output(npm(folder).args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
    Ok(())
}
