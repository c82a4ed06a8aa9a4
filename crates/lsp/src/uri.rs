//! Between URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use spirant::glsl::{name_from_bytes, name_from_path, name_to_bytes, name_to_path, real_path};

/// RFC 3986 §2.3 leaves these as they are, and `/` and `:` are part of a path.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b'/').remove(b':');

/// The path of a `file` URI. Any other, such as that of a buffer which was never saved, gets a path
/// at which there is no file.
pub fn to_path(uri: &str) -> PathBuf {
    let decoded = name_from_bytes(&percent_decode_str(uri).collect::<Vec<u8>>());
    let Some(rest) = decoded.strip_prefix("file:") else {
        let without_query = decoded.split(['?', '#']).next().unwrap_or_default();
        return real_path(&Path::new("/").join(without_query.replace(':', "-")));
    };

    // RFC 8089: the host is empty for this machine, and a drive follows a slash.
    let path = rest.strip_prefix("//localhost").or(rest.strip_prefix("//"));
    let path = path.filter(|path| path.starts_with('/')).unwrap_or(rest);
    let has_drive = cfg!(windows) && matches!(path.as_bytes(), [b'/', _, b':', ..]);
    real_path(&name_to_path(if has_drive { &path[1..] } else { path }))
}

pub fn from_path(path: &Path) -> String {
    let mut name = name_from_path(path);
    if cfg!(windows) {
        name = name.replace(r"\\?\UNC\", r"\\").replace(r"\\?\", "").replace('\\', "/");
    }
    let start = match name.as_bytes() {
        [b'/', b'/', ..] => "file:",
        [b'/', ..] => "file://",
        _ => "file:///",
    };
    format!("{start}{}", percent_encode(&name_to_bytes(&name), ESCAPED))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[cfg(windows)]
    #[test]
    fn each_spelling_of_a_drive_gives_one_path() {
        for uri in ["///c%3A", "///C:", "/c:", "//localhost/C:"] {
            let path = to_path(&format!("file:{uri}/no%20such/%C3%A9.frag"));
            assert_eq!(path, Path::new(r"C:\no such\é.frag"));
        }
        for (path, uri) in [
            (r"C:\no such\é.frag", "file:///C:/no%20such/%C3%A9.frag"),
            (r"\\?\C:\a.", "file:///C:/a."),
            (r"\\host\share\a.frag", "file://host/share/a.frag"),
            (r"\\?\UNC\host\share\a.", "file://host/share/a."),
        ] {
            assert_eq!(from_path(Path::new(path)), uri);
        }
    }

    #[test]
    fn a_buffer_without_a_file_has_a_real_path() {
        let path = to_path("untitled:Untitled-1");
        assert!(path.is_absolute() && real_path(&path) == path, "{path:?}");
    }

    #[cfg(unix)]
    #[test]
    fn a_path_of_any_bytes_comes_back() {
        let uri = "file:///no%20such/%C3%A9%FF%23.frag";
        assert_eq!(from_path(&to_path(uri)), uri);
        assert_eq!(to_path("file://localhost/no/a.frag"), Path::new("/no/a.frag"));
        assert_eq!(to_path("file:/no/./a.frag"), Path::new("/no/a.frag"));
        assert_eq!(to_path("untitled:Untitled-1"), Path::new("/untitled-Untitled-1"));
    }
}
