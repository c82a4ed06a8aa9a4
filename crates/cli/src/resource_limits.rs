//! Resource limits as text: names, each followed by its value.

use std::path::Path;

use spirant::Compiler;
use spirant::glsl::default_limits;

use crate::error::{Error, Result};
use crate::glsl_flags::read_source;
use crate::{files, terminal};

/// What a name that is no limit gives. glslang only warns, so that one file serves several of its
/// versions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnknownName {
    Error,
    Warning,
}

pub fn read_file(compiler: &mut Compiler, path: &Path, unknown: UnknownName) -> Result<()> {
    let place = |line| format!("{}:{line}: ", files::input_name(path));
    read(compiler, &read_source(path)?.text, &place, unknown)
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
    let text = text.replace("\r\n", "\n");
    let mut words = text.split(['\n', '\r']).zip(1..).flat_map(|(text, line)| {
        let before_comment = text.split('#').next().unwrap_or_default();
        before_comment.split_whitespace().map(move |word| (word, line))
    });

    while let Some((name, line)) = words.next() {
        let value = words.next().and_then(|(value, _)| value.parse().ok());
        if default_limits().any(|limit| limit.0 == name) {
            let missing = || {
                Error::new(format!("{}the limit `{name}` needs an integer after it", place(line)))
            };
            compiler.set_limit(name, value.ok_or_else(missing)?);
            continue;
        }

        let message = format!(
            "{}`{name}` is not a resource limit; `spirant glslang -c` lists them",
            place(line)
        );
        if unknown == UnknownName::Error || value.is_none() {
            return Err(Error::new(message));
        }
        terminal::eprint(&format!("warning: {message}\n"));
    }
    Ok(())
}

/// Each limit and its value, as a `.conf` file has them.
pub fn text(compiler: &Compiler) -> String {
    let changed =
        |name| compiler.options.limits.iter().find(|limit| limit.0 == name).map(|limit| limit.1);
    default_limits()
        .map(|(name, value)| format!("{name} {}\n", changed(name).unwrap_or(value)))
        .collect()
}
