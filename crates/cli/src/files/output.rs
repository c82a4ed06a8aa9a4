//! Writes outputs whole or not at all.

use std::fs;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::glsl::{file_identity, is_device};

use super::plain_file::{Place, PlainFile};
use super::streams;
use crate::error::{Error, Result};
use crate::paths::{input_identity, is_plain_file, is_standard_stream};
use crate::{interrupts, terminal};

/// A path, and the bytes that belong there.
pub struct Output {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
}

/// Writes to standard output.
pub fn print(bytes: &[u8]) -> Result<()> {
    write(Path::new("-"), bytes, &[])
}

/// Writes users' text to standard output: unchanged to a file or a pipe, and made
/// [harmless](terminal::harmless) for a terminal.
pub fn print_text(text: &[u8]) -> Result<()> {
    if io::stdout().is_terminal() {
        return print(terminal::harmless(&String::from_utf8_lossy(text)).as_bytes());
    }
    print(text)
}

/// Writes a file whole or not at all, unless it is one of `inputs`. Devices and pipes are written
/// in place.
pub fn write(path: &Path, bytes: &[u8], inputs: &[&Path]) -> Result<()> {
    write_in_pieces(path, inputs, |sink| {
        sink(bytes);
        Ok(())
    })
}

/// Like [`write`], for output that `produce` hands over piece by piece. If that fails, a file stays
/// as it was.
pub fn write_in_pieces(
    path: &Path,
    inputs: &[&Path],
    produce: impl FnOnce(&mut dyn FnMut(&[u8])) -> Result<()>,
) -> Result<()> {
    let describe = |error: io::Error| match error.kind() {
        // The reader has seen enough, as `head` does. On GNU/Linux a signal ends the process first.
        io::ErrorKind::BrokenPipe if is_standard_stream(path) => Error::Exit(ExitCode::FAILURE),
        _ => cannot_write(path, error),
    };
    let fill = |writer: &mut dyn Write| {
        // The sink cannot fail, so it keeps the first error and drops the pieces after it.
        let mut status = Ok(());
        produce(&mut |piece| {
            if status.is_ok() {
                status = writer.write_all(piece);
            }
        })?;
        status.and_then(|()| writer.flush()).map_err(describe)
    };

    let Some(file) = find_unless_input(path, inputs)? else {
        return fill(&mut open_in_place(path).map_err(describe)?);
    };
    let _held = interrupts::hold();
    let mut draft = file.draft().map_err(describe)?;
    fill(draft.as_file_mut())?;
    file.replace_with(draft).map_err(describe)
}

/// Like [`write`], for outputs that belong together. No file is replaced until all are whole, and
/// then in order.
pub fn write_together(outputs: &[Output], inputs: &[&Path]) -> Result<()> {
    let files = outputs
        .iter()
        .map(|output| find_unless_input(&output.path, inputs))
        .collect::<Result<Vec<_>>>()?;
    if outputs.len() > 1 {
        check_places_differ(outputs)?;
    }

    // A pipe can wait for ever, so these come before interrupts are held.
    for (output, file) in outputs.iter().zip(&files) {
        if file.is_none() {
            write(&output.path, &output.bytes, &[])?;
        }
    }

    let _held = interrupts::hold();
    let mut drafts = Vec::new();
    for (Output { path, bytes }, file) in outputs.iter().zip(&files) {
        let Some(file) = file else { continue };
        let mut draft = file.draft().map_err(|error| cannot_write(path, error))?;
        draft.as_file_mut().write_all(bytes).map_err(|error| cannot_write(path, error))?;
        drafts.push((path, file, draft));
    }

    for (path, file, draft) in drafts {
        file.replace_with(draft).map_err(|error| cannot_write(path, error))?;
    }
    Ok(())
}

/// Like [`write_together`], for outputs that are known to be no inputs. If none has changed, they
/// only get a new time. Replacing a file takes longer than compiling a small shader.
pub fn write_or_renew(outputs: &[Output]) -> Result<()> {
    if outputs.iter().all(is_unchanged) && outputs.iter().all(|output| renew(output).is_ok()) {
        return Ok(());
    }
    write_together(outputs, &[])
}

fn is_unchanged(Output { path, bytes }: &Output) -> bool {
    if bytes.is_empty() || !PlainFile::find(path).is_some_and(|file| file.exists()) {
        return false;
    }
    // One more byte shows a file that is longer.
    let length = bytes.len() + 1;
    let mut old = Vec::with_capacity(length);
    let status =
        fs::File::open(path).and_then(|file| file.take(length as u64).read_to_end(&mut old));
    status.is_ok() && old == *bytes
}

/// Writes the first byte over itself. Unlike setting the time, that goes by the clock of the file
/// system, and tells each program that watches the file.
fn renew(output: &Output) -> io::Result<()> {
    fs::File::options().write(true).open(&output.path)?.write_all(&output.bytes[..1])
}

fn check_places_differ(outputs: &[Output]) -> Result<()> {
    let mut places = Vec::new();
    for output in outputs {
        let place = Place::of(&output.path);
        if place.is_some() && places.contains(&place) {
            return Err(cannot_write(&output.path, "it is also another output"));
        }
        places.push(place);
    }
    Ok(())
}

fn cannot_write(path: &Path, reason: impl std::fmt::Display) -> Error {
    let name =
        if is_standard_stream(path) { "to standard output".into() } else { path.to_string_lossy() };
    Error::new(format!("cannot write {name}: {reason}"))
}

pub fn is_also_input(path: &Path) -> Error {
    cannot_write(path, "it is also an input")
}

/// The file that an output replaces, or `None` for one that is written in place.
fn find_unless_input(path: &Path, inputs: &[&Path]) -> Result<Option<PlainFile>> {
    if is_standard_stream(path) {
        return Ok(None);
    }
    let file = PlainFile::find(path);
    // Only a file that exists can be an input. One behind `/dev/stdout` is written in place.
    let holds_data = || file.as_ref().map_or_else(|| is_plain_file(path), PlainFile::exists);
    if !inputs.is_empty()
        && holds_data()
        && let Some(identity) = file_identity(path)
        && inputs.iter().any(|input| input_identity(input).as_ref() == Some(&identity))
    {
        return Err(is_also_input(path));
    }
    Ok(file)
}

fn open_in_place(path: &Path) -> io::Result<Box<dyn Write>> {
    if is_standard_stream(path) {
        Ok(Box::new(streams::output()?))
    } else if is_device(path) {
        // It can be neither made nor cut short.
        Ok(Box::new(fs::File::options().write(true).open(path)?))
    } else {
        Ok(Box::new(fs::File::create(path)?))
    }
}
