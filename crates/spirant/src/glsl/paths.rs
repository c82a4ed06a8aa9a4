//! Between paths and the names of sources, which are text.

use std::fs;
use std::path::{self, Component, Path, PathBuf, Prefix};

/// Whether the usual file system of this system takes `A.frag` and `a.frag` for one file.
pub const NAMES_IGNORE_CASE: bool = cfg!(any(windows, target_vendor = "apple"));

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
    // Windows numbers its files too, but some network drives give all of them one number.
    let exists = !is_device(path) && fs::metadata(path).is_ok();
    exists.then(|| name_from_path(&real_path(path)).to_lowercase())
}

/// Whether Windows takes a path for a device or a pipe, as it does `NUL` and `CON` in any folder.
/// Its metadata would not tell, and asking for that uses up the connection of a pipe.
pub fn is_device(path: &Path) -> bool {
    let names_device = |path: PathBuf| matches!(prefix(&path), Some(Prefix::DeviceNS(_)));
    cfg!(windows) && path::absolute(path).is_ok_and(names_device)
}

/// A path without links, `.` or `..`. Of a file that does not exist, that is done for its folder.
/// On Windows it starts with `\\?\` only if no other spelling leads to the file.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    // Some drives of Windows, such as RAM disks, cannot give a real path.
    let by_spelling = || cfg!(windows).then(|| path::absolute(path).ok()).flatten();
    let real = path.canonicalize().ok().or_else(in_real_folder).or_else(by_spelling);
    let real = real.unwrap_or_else(|| path.components().collect());
    usual_spelling(&real).unwrap_or(real)
}

/// `C:\a` for `\\?\C:\a`, and `\\host\share` for `\\?\UNC\host\share`. Few programs read the long
/// forms. The length is no reason to keep one, since the standard library goes back to it itself.
fn usual_spelling(path: &Path) -> Option<PathBuf> {
    let usual = match prefix(path)? {
        Prefix::VerbatimDisk(_) => path.to_str()?.replacen(r"\\?\", "", 1),
        Prefix::VerbatimUNC(..) => path.to_str()?.replacen(r"\\?\UNC", r"\", 1),
        _ => return None,
    };
    // In the usual spelling, a name such as `a.` or `NUL` means something else.
    path::absolute(&usual).ok().filter(|meant| meant.as_os_str() == usual.as_str())
}

/// The path of an included file. As in glslc and glslang, `/` joins the two on every system, so
/// that debug information and depfiles are the same everywhere.
pub(super) fn join_include(folder: &Path, name: &Path) -> PathBuf {
    let joined = folder.join(name);
    let takes_slash = cfg!(windows) && !prefix(folder).is_some_and(|prefix| prefix.is_verbatim());
    let with = |separator: &str| -> std::ffi::OsString {
        [folder.as_os_str(), separator.as_ref(), name.as_os_str()].into_iter().collect()
    };
    if takes_slash && joined.as_os_str() == with("\\") { with("/").into() } else { joined }
}

/// The drive, share or device at the start of a path of Windows.
fn prefix(path: &Path) -> Option<Prefix<'_>> {
    match path.components().next()? {
        Component::Prefix(prefix) => Some(prefix.kind()),
        _ => None,
    }
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[test]
    fn a_long_form_is_dropped_unless_it_is_needed() {
        let usual = |path: &str| usual_spelling(Path::new(path)).map(|path| name_from_path(&path));
        assert_eq!(usual(r"\\?\C:\a\b.h").unwrap(), r"C:\a\b.h");
        assert_eq!(usual(r"\\?\UNC\host\share\b.h").unwrap(), r"\\host\share\b.h");
        assert_eq!([usual(r"\\?\C:\a."), usual(r"\\?\C:\a\NUL")], [None, None]);
    }

    #[test]
    fn a_slash_joins_an_include_where_it_can() {
        for [folder, name, expected] in [
            ["", "a.h", "a.h"],
            [r"C:\src", r"lib\a.h", r"C:\src/lib\a.h"],
            [r"src\", "a.h", r"src\a.h"],
            ["C:", "a.h", "C:a.h"],
            ["src", r"D:\a.h", r"D:\a.h"],
            [r"C:\src", "/a.h", "C:/a.h"],
            [r"\\host\share", "a.h", r"\\host\share/a.h"],
            [r"\\?\C:\src", "../lib/a.h", r"\\?\C:\lib\a.h"],
        ] {
            assert_eq!(join_include(Path::new(folder), Path::new(name)).as_os_str(), expected);
        }
    }
}
