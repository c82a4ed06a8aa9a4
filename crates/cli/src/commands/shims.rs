//! The names of the old tools: acting as one of them, and `spirant shims`, which makes links with
//! those names.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use lexopt::Parser;
use memchr::memmem;
use spirant::glsl::real_path;

use super::{
    assemble, cfg, compile, diff, disassemble, glslang, link, lint, objdump, optimize, reduce,
    validate,
};
use crate::dispatch::Run;
use crate::error::{Error, Result};
use crate::flags::Syntax;

static OLD_TOOLS: [(&str, Run); 13] = [
    ("glslc", compile::run_as_glslc),
    ("glslang", glslang::run_as_glslang),
    ("glslangValidator", glslang::run_as_glslang),
    ("spirv-as", assemble::run),
    ("spirv-dis", disassemble::run),
    ("spirv-val", validate::run),
    ("spirv-opt", optimize::run),
    ("spirv-link", link::run),
    ("spirv-diff", diff::run),
    ("spirv-cfg", cfg::run),
    ("spirv-lint", lint::run),
    ("spirv-reduce", reduce::run),
    ("spirv-objdump", objdump::run),
];

/// Each version of spirant holds these words, and an old copy is known by them. Never change them.
const NOT_A_SHIM: &str = "this file is not a shim of spirant, so nothing was changed";

/// The command to run if the executable was started under an old name.
pub fn old_tool(arguments: &Parser) -> Option<Run> {
    let stem = Path::new(arguments.bin_name()?).file_stem()?;
    OLD_TOOLS.iter().find(|(name, _)| stem.eq_ignore_ascii_case(name)).map(|&(_, run)| run)
}

pub static SYNTAX: Syntax<()> = Syntax {
    usage: "shims DIR",
    example: "shims ~/.local/spirant",
    about: "Makes links named glslc, glslang, glslangValidator, spirv-as, spirv-dis, spirv-val, \
        spirv-opt, spirv-link, spirv-diff, spirv-cfg, spirv-lint, spirv-reduce and spirv-objdump \
        in DIR.\nWith DIR first on PATH, existing builds run spirant.",
    flags: &[],
};

pub fn run(arguments: Parser) -> Result<ExitCode> {
    let [folder] = &SYNTAX.parse(arguments, &mut ())?[..] else {
        return Err(SYNTAX.error("give one folder"));
    };
    let executable = std::env::current_exe().map(|path| real_path(&path));
    let executable =
        executable.map_err(|error| Error::new(format!("cannot find this executable: {error}")))?;
    // All names are checked first, so that a real tool in the folder leaves everything as it was.
    let links = OLD_TOOLS.map(|(name, _)| folder.join(format!("{name}{EXE_SUFFIX}")));
    if let Some(other) = links.iter().find(|link| exists(link) && !is_shim(link, &executable)) {
        return Err(Error::in_file(other, NOT_A_SHIM));
    }

    fs::create_dir_all(folder).map_err(|error| Error::in_file(folder, error))?;
    for link in links {
        // Windows would refuse to remove a hard link to the program that is running.
        if cfg!(windows) && has_same_bytes(&link, &executable) {
            continue;
        }
        if exists(&link) {
            fs::remove_file(&link).map_err(|error| Error::in_file(&link, error))?;
        }
        make_link(&executable, &link).map_err(|error| Error::in_file(&link, error))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Unlike `Path::exists`, it also holds for a link that leads nowhere.
fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Whether a file is a link to some `spirant`, or a copy of any version.
fn is_shim(path: &Path, executable: &Path) -> bool {
    match fs::read_link(path) {
        Ok(target) => {
            target == executable || target.file_stem().is_some_and(|stem| stem == "spirant")
        }
        Err(_) => {
            let is_spirant = |bytes: Vec<u8>| memmem::find(&bytes, NOT_A_SHIM.as_bytes()).is_some();
            path.is_file() && fs::read(path).is_ok_and(is_spirant)
        }
    }
}

fn has_same_bytes(first: &Path, second: &Path) -> bool {
    matches!((fs::read(first), fs::read(second)), (Ok(first), Ok(second)) if first == second)
}

#[cfg(unix)]
fn make_link(executable: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(executable, link)
}

/// Windows lets few users make symbolic links, and a hard link cannot leave its volume.
#[cfg(not(unix))]
fn make_link(executable: &Path, link: &Path) -> io::Result<()> {
    if fs::hard_link(executable, link).is_err() {
        fs::copy(executable, link)?;
    }
    Ok(())
}
