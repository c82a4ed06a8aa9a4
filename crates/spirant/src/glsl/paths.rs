//! Between paths and the names of sources, which are text.

use std::fs;
use std::path::{Path, PathBuf};

/// The name of the [`Source`](super::Source) at a path. It need not be UTF-8, and [`name_to_path`]
/// gives it back.
pub fn name_from_path(path: &Path) -> String {
    if cfg!(unix) {
        super::name_from_bytes(path.as_os_str().as_encoded_bytes())
    } else {
        path.to_string_lossy().into()
    }
}

/// The path that a name such as [`IncludeRequest::from`](super::IncludeRequest::from) stands for.
pub fn name_to_path(name: &str) -> PathBuf {
    #[cfg(unix)]
    let name = <std::ffi::OsString as std::os::unix::ffi::OsStringExt>::from_vec(
        super::name_to_bytes(name).into(),
    );
    name.into()
}

/// Text that is the same for all spellings of a path and all links to its file. `None` if there is
/// no such file.
#[cfg(unix)]
pub fn file_identity(path: &Path) -> Option<String> {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(path).ok().map(|entry| format!("{}:{}", entry.dev(), entry.ino()))
}

/// Text that is the same for all spellings of a path and all symbolic links to its file. `None` if
/// there is no such file.
#[cfg(not(unix))]
pub fn file_identity(path: &Path) -> Option<String> {
    fs::canonicalize(path).ok().map(|path| name_from_path(&path))
}
