//! Resource limits as text: names, each followed by its value.

use std::path::Path;

use spirant::Compiler;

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
    // A name and its value may be on different lines, so the text is read as a stream of words.
    let text = text.replace("\r\n", "\n");
    let mut words = text.split(['\n', '\r']).zip(1..).flat_map(|(text, line)| {
        let before_comment = text.split('#').next().unwrap_or_default();
        before_comment.split_whitespace().map(move |word| (word, line))
    });

    while let Some((name, line)) = words.next() {
        let fault = |message: String| format!("{}{message}", place(line));
        let no_limit =
            || fault(format!("`{name}` is not a resource limit; `spirant glslang -c` lists them"));
        let Some(value) = words.next().and_then(|(value, _)| value.parse().ok()) else {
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

/// Each limit and its value, as a `.conf` file has them.
pub fn text(compiler: &Compiler) -> String {
    compiler.limits().map(|(name, value)| format!("{name} {value}\n")).collect()
}
