//! What a path on the command line stands for. The path `-` is standard input or output.

use std::borrow::Cow;
use std::path::Path;

use spirant::glsl::{file_identity, is_device};

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Like `Path::is_file`, and never true of a device of Windows.
pub fn is_plain_file(path: &Path) -> bool {
    !is_device(path) && path.is_file()
}

/// The name of an input in messages.
pub fn input_name(path: &Path) -> Cow<'_, str> {
    if is_standard_stream(path) { "<stdin>".into() } else { path.to_string_lossy() }
}

/// The identity of an input's file, which for `-` is the one that standard input comes from.
pub fn input_identity(path: &Path) -> Option<String> {
    file_identity(if is_standard_stream(path) { Path::new("/dev/stdin") } else { path })
}

/// The case does not matter.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}
