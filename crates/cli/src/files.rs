//! Reads inputs and writes outputs. The path `-` is standard input or output.

use std::borrow::Cow;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::ExitCode;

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

/// Writes to standard output. If its reader has gone, the command ends quietly.
pub fn print(bytes: &[u8]) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Error::Exit(ExitCode::FAILURE),
        _ => Error::new(format!("cannot write to standard output: {error}")),
    })
}

/// Writes a file whole or not at all, unless it is one of `inputs`. Devices and pipes are written in place.
pub fn write(path: &Path, bytes: &[u8], inputs: &[&Path]) -> Result<()> {
    if is_standard_stream(path) {
        return print(bytes);
    }
    write_file(path, bytes, inputs).map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
}

fn write_file(path: &Path, bytes: &[u8], inputs: &[&Path]) -> io::Result<()> {
    let Ok(entry) = fs::symlink_metadata(path) else {
        return replace(path, bytes, None);
    };
    let is_link = entry.is_symlink();
    let target = if is_link { fs::metadata(path).ok() } else { Some(entry) };
    let Some(target) = target.filter(Metadata::is_file) else {
        return fs::write(path, bytes);
    };
    if inputs.iter().any(|input| !is_standard_stream(input) && is_same_file(input, path, &target)) {
        return Err(io::Error::other("it is also an input"));
    }
    if !is_link {
        replace(path, bytes, Some(target))
    } else if path.starts_with("/dev") || path.starts_with("/proc") {
        // A name for an open descriptor, whose holder would not see a new file.
        fs::write(path, bytes)
    } else {
        replace(&fs::canonicalize(path)?, bytes, Some(target))
    }
}

fn replace(path: &Path, bytes: &[u8], old: Option<Metadata>) -> io::Result<()> {
    let create = |temporary: &Path| fs::File::create_new(temporary);
    let mut file = tempfile::Builder::new().make_in(path.parent().unwrap_or(Path::new("")), create)?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    file.persist(path)?;
    Ok(())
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
