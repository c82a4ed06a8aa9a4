//! A folder that is being filled. Names are relative to it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{Result, root};

pub struct Folder {
    path: PathBuf,
}

impl Folder {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    /// The path of a file, once its folder has been made.
    pub fn place(&self, name: &str) -> Result<PathBuf> {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.path))?;
        Ok(path)
    }

    pub fn write(&self, name: &str, text: &str) -> Result<()> {
        Ok(fs::write(self.place(name)?, text)?)
    }

    pub fn copy(&self, from: &Path, to: &str) -> Result<()> {
        fs::copy(from, self.place(to)?).map_err(|error| format!("{}: {error}", from.display()))?;
        Ok(())
    }

    /// Copies the files of a folder of the repository, with the folders below it.
    pub fn copy_folder(&self, from: &str, to: &str) -> Result<()> {
        for entry in fs::read_dir(root().join(from))? {
            let entry = entry?;
            let name = entry.file_name().display().to_string();
            if entry.file_type()?.is_dir() {
                self.copy_folder(&format!("{from}/{name}"), &format!("{to}/{name}"))?;
            } else {
                self.copy(&entry.path(), &format!("{to}/{name}"))?;
            }
        }
        Ok(())
    }

    /// Makes `name` stand for the file `sibling` beside it.
    #[cfg(unix)]
    pub fn link(&self, name: &str, sibling: &str) -> Result<()> {
        Ok(std::os::unix::fs::symlink(sibling, self.place(name)?)?)
    }

    /// Windows lets few users make symbolic links.
    #[cfg(not(unix))]
    pub fn link(&self, name: &str, sibling: &str) -> Result<()> {
        self.duplicate(name, sibling)
    }

    /// The same for Windows, where `name` is a whole file once it has been packed.
    pub fn duplicate(&self, name: &str, sibling: &str) -> Result<()> {
        let link = self.place(name)?;
        Ok(fs::hard_link(link.with_file_name(sibling), link)?)
    }
}

/// Removes what an earlier run has left at a path.
pub fn clear(path: &Path) -> Result<()> {
    if path.is_dir() {
        fs::remove_dir_all(path)?;
    } else if path.exists() {
        fs::remove_file(path)?;
    }
    Ok(())
}
