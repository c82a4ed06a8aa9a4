//! The file that an output replaces, and how it is replaced.

use std::ffi::OsString;
use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use spirant::glsl::{NAMES_IGNORE_CASE, file_identity, is_device};
use tempfile::NamedTempFile;

use crate::paths::is_standard_stream;

/// As in Linux. A longer chain is left for the system to refuse.
const MAX_LINKS: usize = 40;

/// The pauses between the tries to replace a file that Windows says is in use.
const PAUSES: [Duration; 10] = [Duration::from_millis(30); _];

/// Where a path leads once its symbolic links are followed. There may be no file yet.
pub struct PlainFile {
    path: PathBuf,
    /// That of the file which is there now.
    old: Option<Metadata>,
}

impl PlainFile {
    /// `None` for a device, a pipe or a folder.
    pub fn find(path: &Path) -> Option<PlainFile> {
        if is_device(path) {
            return None;
        }
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            let old = fs::symlink_metadata(&path).ok();
            if old.as_ref().is_none_or(Metadata::is_file) {
                return Some(PlainFile { path, old });
            }
            // A name for an open descriptor, whose holder would not see a new file.
            if path.starts_with("/dev") || path.starts_with("/proc") {
                return None;
            }
            path.set_file_name(fs::read_link(&path).ok()?);
        }
        None
    }

    pub fn exists(&self) -> bool {
        self.old.is_some()
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// A temporary file beside it, which is removed when it is dropped.
    pub fn draft(&self) -> io::Result<NamedTempFile> {
        // On Windows that is how version control marks a file which is not checked out.
        if cfg!(windows) && self.old.as_ref().is_some_and(|old| old.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }

        // tempfile's own way of creating would give the file no permissions for other users.
        let create = |temporary: &Path| fs::File::create_new(temporary);
        let draft = tempfile::Builder::new().make_in(self.folder(), create)?;
        if let Some(old) = &self.old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        Ok(draft)
    }

    pub fn replace_with(&self, mut draft: NamedTempFile) -> io::Result<()> {
        if cfg!(not(windows)) || !self.exists() {
            draft.persist(&self.path)?;
            return Ok(());
        }

        // Windows replaces no file that is open. A virus scanner soon lets go of it.
        for pause in PAUSES {
            match draft.persist(&self.path) {
                Ok(_) => return Ok(()),
                Err(refusal) => draft = refusal.file,
            }
            std::thread::sleep(pause);
        }
        // A program that keeps it open may still let others write into it, as the old tools do.
        fs::write(&self.path, fs::read(draft.path())?)
    }
}

/// An entry of a folder. It is equal for all paths that lead there, even before the file is made.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    folder: String,
    name: OsString,
}

impl Place {
    /// `None` for what any number of writers may share, such as a device, and in a folder that is
    /// not there.
    pub fn of(path: &Path) -> Option<Place> {
        if is_standard_stream(path) {
            return None;
        }
        let file = PlainFile::find(path)?;
        let name = file.path.file_name()?;
        let folded = name.to_str().filter(|_| NAMES_IGNORE_CASE).map(str::to_lowercase);
        Some(Place {
            folder: file_identity(&file.folder().join("."))?,
            name: folded.map_or_else(|| name.into(), OsString::from),
        })
    }
}
