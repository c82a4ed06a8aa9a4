//! Reads inputs and writes outputs. The path `-` is standard input or output.

mod output;
pub mod streams;

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::io::Read;
use std::path::Path;

pub use output::{Output, Place, is_also_input, write, write_in_pieces, write_together};
use spirant::glsl::file_identity;
use spirant::spirv::{MAGIC, words_from_bytes};

use crate::error::{Error, Result};

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of an input in messages.
pub fn input_name(path: &Path) -> Cow<'_, str> {
    if is_standard_stream(path) { "<stdin>".into() } else { path.to_string_lossy() }
}

/// The identity of an input's file, which for `-` is the one that standard input comes from.
pub fn input_identity(path: &Path) -> Option<String> {
    file_identity(if is_standard_stream(path) { Path::new("/dev/stdin") } else { path })
}

/// Whether the bytes start as those of a module that spirant writes.
pub fn is_module(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes())
}

pub fn holds_module(path: &Path) -> bool {
    let mut start = [0; 4];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && is_module(&start)
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = if is_standard_stream(path) {
        let mut bytes = Vec::new();
        streams::input().and_then(|mut input| input.read_to_end(&mut bytes)).map(|_| bytes)
    } else {
        fs::read(path)
    };
    bytes.map_err(|error| Error::new(format!("cannot read {}: {error}", input_name(path))))
}

/// Reads a module's words in either byte order, or else what `other` makes of a file that has no
/// magic number.
///
/// A file is converted a piece at a time, so that its bytes never take memory beside its words.
pub fn read_words(path: &Path, other: fn(&[u8]) -> Option<Vec<u8>>) -> Result<Vec<u32>> {
    if let Some(words) = (!is_standard_stream(path)).then(|| read_usual_module(path)).flatten() {
        return Ok(words);
    }
    let bytes = read(path)?;
    words_from_bytes(&other(&bytes).unwrap_or(bytes)).map_err(|error| Error::in_file(path, error))
}

/// The words of a plain file that is a little-endian module.
fn read_usual_module(path: &Path) -> Option<Vec<u32>> {
    let mut left =
        usize::try_from(fs::metadata(path).ok().filter(Metadata::is_file)?.len()).ok()?;
    let mut file = fs::File::open(path).ok()?;
    let mut words = Vec::new();
    let mut buffer = [[0; 4]; 8 << 10];
    (left % 4 == 0 && words.try_reserve_exact(left / 4).is_ok()).then_some(())?;
    while left > 0 {
        let piece = &mut buffer[..(left / 4).min(8 << 10)];
        file.read_exact(piece.as_flattened_mut()).ok()?;
        words.extend(piece.iter().map(|bytes| u32::from_le_bytes(*bytes)));
        left -= piece.len() * 4;
        (words[0] == MAGIC).then_some(())?;
    }
    (!words.is_empty()).then_some(words)
}

/// Writes to standard output.
pub fn print(bytes: &[u8]) -> Result<()> {
    write(Path::new("-"), bytes, &[])
}
