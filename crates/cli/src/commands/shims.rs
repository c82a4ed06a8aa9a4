//! The names of the old tools: acting as one of them, and `spirant shims`, which makes links with
//! those names.

use std::env::consts::EXE_SUFFIX;
use std::path::Path;
use std::process::ExitCode;
use std::{fs, io};

use lexopt::Parser;

use super::{COMMANDS, compile, glslang};
use crate::error::{Error, Result};
use crate::flags::Syntax;

const OLD_NAMES: [&str; 8] = [
    "glslc",
    "glslang",
    "glslangValidator",
    "spirv-as",
    "spirv-dis",
    "spirv-val",
    "spirv-opt",
    "spirv-link",
];

/// The command to run if the executable was started under an old name.
pub fn old_tool(arguments: &Parser) -> Option<fn(Parser) -> Result<ExitCode>> {
    let stem = Path::new(arguments.bin_name()?).file_stem()?;
    match *OLD_NAMES.iter().find(|name| stem.eq_ignore_ascii_case(name))? {
        "glslc" => Some(compile::run_as_glslc),
        "glslang" | "glslangValidator" => Some(glslang::run_as_glslang),
        name => COMMANDS
            .iter()
            .find(|command| name.strip_prefix("spirv-") == Some(command.name))
            .map(|command| command.run),
    }
}

const SYNTAX: Syntax<()> = Syntax {
    usage: "shims DIR",
    about: "Makes links named glslc, glslang, glslangValidator, spirv-as, spirv-dis, spirv-val, spirv-opt and \
        spirv-link in DIR.\nWith DIR first on PATH, existing builds run spirant.",
    flags: &[],
};

pub fn run(arguments: Parser) -> Result<ExitCode> {
    let [folder] = &SYNTAX.parse(arguments, &mut ())?[..] else {
        return Err(SYNTAX.error("give one folder"));
    };
    let executable = std::env::current_exe().and_then(fs::canonicalize);
    let executable =
        executable.map_err(|error| Error::new(format!("cannot find this executable: {error}")))?;
    let links = OLD_NAMES.map(|name| folder.join(format!("{name}{EXE_SUFFIX}")));
    if let Some(other) =
        links.iter().find(|link| link.symlink_metadata().is_ok() && !is_shim(link, &executable))
    {
        return Err(Error::in_file(
            other,
            "this file is not a shim of spirant, so nothing was changed",
        ));
    }

    fs::create_dir_all(folder).map_err(|error| Error::in_file(folder, error))?;
    for link in links {
        let removed = if link.symlink_metadata().is_ok() { fs::remove_file(&link) } else { Ok(()) };
        removed
            .and_then(|()| make_link(&executable, &link))
            .map_err(|error| Error::in_file(&link, error))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// Whether a file is a link to some `spirant`, or has the bytes of this one.
fn is_shim(path: &Path, executable: &Path) -> bool {
    match fs::read_link(path) {
        Ok(target) => {
            target == executable || target.file_stem().is_some_and(|stem| stem == "spirant")
        }
        Err(_) => {
            path.is_file()
                && fs::read(path)
                    .is_ok_and(|bytes| fs::read(executable).is_ok_and(|own| own == bytes))
        }
    }
}

#[cfg(unix)]
fn make_link(executable: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(executable, link)
}

/// Windows lets few users make symbolic links, and a hard link cannot leave its volume.
#[cfg(not(unix))]
fn make_link(executable: &Path, link: &Path) -> io::Result<()> {
    fs::hard_link(executable, link).or_else(|_| fs::copy(executable, link).map(drop))
}
