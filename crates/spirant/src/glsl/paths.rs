//! Between paths and the names of sources, which are text.

use std::fs;
use std::path::{Path, PathBuf};

/// The name of the [`Source`](crate::Source) at a path. The path need not be UTF-8, and
/// [`name_to_path`] gives it back.
pub fn name_from_path(path: &Path) -> String {
    if cfg!(unix) {
        spirant_syntax::name_from_bytes(path.as_os_str().as_encoded_bytes())
    } else {
        path.to_string_lossy().into()
    }
}

/// The path that a name such as [`IncludeRequest::from`] stands for.
///
/// [`IncludeRequest::from`]: spirant_syntax::IncludeRequest::from
pub fn name_to_path(name: &str) -> PathBuf {
    #[cfg(unix)]
    let name = {
        use std::os::unix::ffi::OsStringExt;
        std::ffi::OsString::from_vec(spirant_syntax::name_to_bytes(name).into())
    };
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

/// A path without links, `.` or `..`. Of a file that does not exist, that is done for its folder.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder).unwrap_or_else(|| path.components().collect())
}
