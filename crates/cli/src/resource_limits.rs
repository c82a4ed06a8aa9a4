//! Resource limits as text: names, each followed by its value.

use std::path::Path;

use spirant::Compiler;
use spirant::glsl::{LimitEntry, limit_entries};

use crate::error::{Error, Result};
use crate::{files, paths, terminal};

/// What a name that is no limit gives. glslang only warns, so that one file serves several of its
/// versions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnknownName {
    Error,
    Warning,
}

pub fn read_file(compiler: &mut Compiler, path: &Path, unknown: UnknownName) -> Result<()> {
    let place = |line| format!("{}:{line}: ", paths::input_name(path));
    read(compiler, &files::read_source(path)?.text, &place, unknown)
}

pub fn read_text(compiler: &mut Compiler, text: &str) -> Result<()> {
    read(compiler, text, &|_| String::new(), UnknownName::Error)
}

/// `place` gives the start of a message about a line.
fn read(
    compiler: &mut Compiler,
    text: &str,
    place: &dyn Fn(usize) -> String,
    unknown: UnknownName,
) -> Result<()> {
    for LimitEntry { name, value, line, .. } in limit_entries(text) {
        let fault = |message: String| format!("{}{message}", place(line));
        let no_limit =
            || fault(format!("`{name}` is not a resource limit; `spirant glslang -c` lists them"));
        let Some(value) = value else {
            if compiler.limits().any(|(known, _)| known == name) {
                return Err(Error::new(fault(format!(
                    "the limit `{name}` needs an integer after it"
                ))));
            }
            return Err(Error::new(no_limit()));
        };

        if compiler.set_limit(name, value).is_err() {
            match unknown {
                UnknownName::Error => return Err(Error::new(no_limit())),
                UnknownName::Warning => terminal::eprint(&format!("warning: {}\n", no_limit())),
            }
        }
    }
    Ok(())
}
