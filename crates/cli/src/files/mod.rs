//! Reads inputs and writes outputs. The path `-` is standard input or output.

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use spirant::spirv::{MAGIC, words_from_bytes};
use tempfile::NamedTempFile;

use crate::error::{Error, Result};

pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The name of an input in messages.
pub fn input_name(path: &Path) -> Cow<'_, str> {
    if is_standard_stream(path) { "<stdin>".into() } else { path.to_string_lossy() }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let bytes = if is_standard_stream(path) {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes).map(|_| bytes)
    } else {
        fs::read(path)
    };
    bytes.map_err(|error| Error::new(format!("cannot read {}: {error}", input_name(path))))
}

/// Reads a module's words in either byte order, or else what `other` makes of a file that has no magic number.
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
    let mut left = usize::try_from(fs::metadata(path).ok().filter(Metadata::is_file)?.len()).ok()?;
    let (mut file, mut words, mut buffer) = (fs::File::open(path).ok()?, Vec::new(), [[0; 4]; 8 << 10]);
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

/// Writes a file whole or not at all, unless it is one of `inputs`. Devices and pipes are written in place.
pub fn write(path: &Path, bytes: &[u8], inputs: &[&Path]) -> Result<()> {
    write_in_pieces(path, inputs, |sink| {
        sink(bytes);
        Ok(())
    })
}

/// Like [`write`], for output that `produce` hands over piece by piece. If that fails, a file stays as it was.
pub fn write_in_pieces(
    path: &Path,
    inputs: &[&Path],
    produce: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<()>,
) -> Result<()> {
    let name = if is_standard_stream(path) { "to standard output".into() } else { path.to_string_lossy() };
    let describe = |error: io::Error| Error::new(format!("cannot write {name}: {error}"));
    let mut output = Output::open(path, inputs).map_err(describe)?;
    let mut status = Ok(());
    produce(&mut |piece| {
        if status.is_ok() {
            status = output.writer().write_all(piece);
        }
    })?;
    status.and_then(|()| output.finish()).map_err(describe)
}

enum Output {
    InPlace(Box<dyn Write>),
    /// A temporary file, and the path that it takes when it is whole.
    Replacement(NamedTempFile, PathBuf),
}

impl Output {
    fn open(path: &Path, inputs: &[&Path]) -> io::Result<Output> {
        if is_standard_stream(path) {
            return Ok(Output::InPlace(Box::new(io::stdout().lock())));
        }
        let in_place = || Ok(Output::InPlace(Box::new(fs::File::create(path)?)));
        let Ok(entry) = fs::symlink_metadata(path) else {
            return Output::replacement(path.into(), None);
        };
        let is_link = entry.is_symlink();
        let target = if is_link { fs::metadata(path).ok() } else { Some(entry) };
        let Some(target) = target.filter(Metadata::is_file) else {
            return in_place();
        };
        if inputs.iter().any(|input| !is_standard_stream(input) && is_same_file(input, path, &target)) {
            return Err(io::Error::other("it is also an input"));
        }
        if !is_link {
            Output::replacement(path.into(), Some(target))
        } else if path.starts_with("/dev") || path.starts_with("/proc") {
            // A name for an open descriptor, whose holder would not see a new file.
            in_place()
        } else {
            Output::replacement(fs::canonicalize(path)?, Some(target))
        }
    }

    fn replacement(path: PathBuf, old: Option<Metadata>) -> io::Result<Output> {
        let create = |temporary: &Path| fs::File::create_new(temporary);
        let file = tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new("")), create)?;
        if let Some(old) = old {
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Output::Replacement(file, path))
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Output::InPlace(writer) => writer,
            Output::Replacement(file, _) => file.as_file_mut(),
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Output::InPlace(mut writer) => writer.flush(),
            Output::Replacement(file, path) => Ok(file.persist(path).map(drop)?),
        }
    }
}

#[cfg(unix)]
fn is_same_file(input: &Path, _: &Path, output: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    fs::metadata(input).is_ok_and(|input| (input.dev(), input.ino()) == (output.dev(), output.ino()))
}

#[cfg(not(unix))]
fn is_same_file(input: &Path, output: &Path, _: &Metadata) -> bool {
    matches!((fs::canonicalize(input), fs::canonicalize(output)), (Ok(input), Ok(output)) if input == output)
}
