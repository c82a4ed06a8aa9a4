//! `spirant objdump`: gives back the sources that a module embeds.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{fs, io};

use spirant::glsl::file_identity;
use spirant::objdump::{SourceFile, entry_point_names, processes, sources};
use spirant::spirv::Grammar;

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::{files, interrupts, paths};

#[derive(Default)]
pub struct Options {
    source: bool,
    entry_points: bool,
    compiler_command: bool,
    list: bool,
    force: bool,
    folder: Option<PathBuf>,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "objdump [OPTIONS] [FILE]",
    example: "objdump --source --outdir sources blur.spv",
    about: "Prints or extracts the source files that a module embeds.\n\
        Example: spirant objdump --source --outdir sources blur.spv",
    flags: &[
        Flag::switch("--source", "Print the source files",
            |options| options.source = true),
        Flag::switch("--list", "Print only their names",
            |options| options.list = true),
        Flag::path("--outdir DIR", "Write them into this folder, and nowhere else",
            |options, path| options.folder = Some(path)),
        Flag::switch("-f, --force", "Replace files that are there",
            |options| options.force = true),
        Flag::switch("--entrypoint", "Print the names of the entry points",
            |options| options.entry_points = true),
        Flag::switch("--compiler-cmd", "Print what OpModuleProcessed records of the compilation",
            |options| options.compiler_command = true),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let input = SYNTAX.parse_one_input(arguments, &mut options)?;
    if !(options.source || options.entry_points || options.compiler_command) {
        return Err(SYNTAX.error("give `--source`, `--entrypoint` or `--compiler-cmd`"));
    }
    let module = files::read_up_to_sources(&input, Grammar::builtin())?;

    let mut lines = Vec::new();
    if options.entry_points {
        lines.extend(entry_point_names(&module));
    }
    if options.compiler_command {
        lines.extend(processes(&module));
    }
    let mut text: Vec<u8> = lines.iter().flat_map(|line| one_line(line)).collect();

    if options.source {
        let sources = sources(&module).map_err(|error| Error::in_file(&input, error))?;
        match options.folder.as_deref().filter(|folder| !paths::is_standard_stream(folder)) {
            _ if options.list => text.extend(sources.iter().flat_map(|file| one_line(&file.name))),
            Some(folder) => extract(&sources, folder, options.force, &input, &mut text)?,
            None => {
                text.reserve(
                    sources.iter().map(|file| file.name.len() + file.text.len() + 4).sum(),
                );
                for file in &sources {
                    text.extend(one_line(&format!("{}:", file.name)));
                    text.extend_from_slice(&file.text);
                    text.extend_from_slice(b"\n\n");
                }
            }
        }
    }
    files::print_text(&text)?;
    Ok(ExitCode::SUCCESS)
}

/// A name with a line break in it must not pass for two.
fn one_line(text: &str) -> Vec<u8> {
    (text.replace('\n', "\\n") + "\n").into_bytes()
}

/// Writes the files, and says so in `log`. All are checked first, so a refusal changes nothing.
fn extract(
    sources: &[SourceFile],
    folder: &Path,
    force: bool,
    input: &Path,
    log: &mut Vec<u8>,
) -> Result<()> {
    let input = paths::input_identity(input);
    for file in sources.iter().filter(|file| !file.text.is_empty()) {
        let path = folder.join(&file.file_name);
        match path.symlink_metadata() {
            Err(_) => {}
            Ok(entry) if entry.is_dir() => return Err(Error::in_file(&path, "it is a folder")),
            Ok(_) if input.is_some() && file_identity(&path) == input => {
                return Err(files::is_also_input(&path));
            }
            Ok(_) if force => {}
            Ok(_) => return Err(Error::in_file(&path, "it exists; `--force` replaces it")),
        }
    }

    fs::create_dir_all(folder).map_err(|error| Error::in_file(folder, error))?;
    for file in sources {
        if file.text.is_empty() {
            log.extend(one_line(&format!("Ignoring {}: the module has only its name", file.name)));
            continue;
        }
        let path = folder.join(&file.file_name);
        put(&file.text, folder, &path, force).map_err(|error| Error::in_file(&path, error))?;
        log.extend(one_line(&format!("Exporting \"{}\"", path.display())));
    }
    Ok(())
}

/// Unlike [`files::write`], this replaces a link and never writes through it.
fn put(bytes: &[u8], folder: &Path, path: &Path, force: bool) -> io::Result<()> {
    let _held = interrupts::hold();
    let mut draft =
        tempfile::Builder::new().make_in(folder, |draft| fs::File::create_new(draft))?;
    draft.write_all(bytes)?;
    if force { draft.persist(path) } else { draft.persist_noclobber(path) }?;
    Ok(())
}
