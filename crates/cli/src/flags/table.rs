//! The rows of a table of flags.

use std::path::PathBuf;

use spirant::Compiler;

use super::help::{FlagHelp, Help};
use super::value::{Value, Values};
use crate::error::{Error, Result};

/// The command line of one command, whose flags fill in an `O`.
pub struct Syntax<O: 'static> {
    /// What follows `spirant`, such as `dis [OPTIONS] [FILE]`.
    pub usage: &'static str,
    /// A typical command line, also from after `spirant`.
    pub example: &'static str,
    pub about: &'static str,
    pub flags: &'static [Flag<O>],
}

impl<O> Syntax<O> {
    pub fn help(&self) -> Help {
        let listed = self.flags.iter().filter(|flag| !flag.help.is_empty());
        let mut flags: Vec<FlagHelp> =
            listed.map(|flag| FlagHelp { usage: flag.usage, help: flag.help }).collect();
        flags.push(FlagHelp { usage: "--help", help: "Print this help" });
        Help { usage: self.usage, example: self.example, about: self.about, flags }
    }

    /// An error in the command line, with a pointer to the help.
    pub fn error(&self, message: &str) -> Error {
        // The usage starts with the command, which may be two words, as in `grammar diff`.
        let is_command = |word: &&str| word.starts_with(|c: char| c.is_ascii_lowercase());
        let command: Vec<&str> = self.usage.split(' ').take_while(is_command).collect();
        Error::new(format!("{message}; see `spirant {} --help`", command.join(" ")))
    }

    /// What the flag of this name does.
    pub(super) fn find(&self, name: &str) -> Option<&Action<O>> {
        self.flags.iter().find(|flag| flag.has_name(name)).map(|flag| &flag.action)
    }
}

/// A flag that changes options of type `O`.
pub struct Flag<O> {
    /// The names with `, ` between them, then the value's if it takes one: `-o, --output FILE`,
    /// `-std=VERSION`, `-Os`. A value follows in the next argument or after `=`, or directly after
    /// a name of one letter.
    usage: &'static str,
    /// Empty for a flag that the help leaves out.
    help: &'static str,
    action: Action<O>,
}

/// A change to a compiler, in the form of its builder methods.
type Setting = fn(Compiler) -> Compiler;

pub(super) enum Action<O> {
    Switch(fn(&mut O)),
    /// A change to the compiler, and the function that applies it to the one in the options.
    Setting(Setting, fn(&mut O, Setting)),
    Path(fn(&mut O, PathBuf)),
    Value(fn(&mut O, Value) -> Result<()>),
    Values(fn(&mut O, &mut Values<'_>) -> Result<()>),
}

// Deriving these would demand them of the options too.
impl<O> Copy for Flag<O> {}
impl<O> Copy for Action<O> {}

impl<O> Clone for Flag<O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O> Clone for Action<O> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<O> Flag<O> {
    /// A flag without a value.
    pub const fn switch(usage: &'static str, help: &'static str, apply: fn(&mut O)) -> Self {
        Flag { usage, help, action: Action::Switch(apply) }
    }

    /// A flag without a value that only changes the compiler.
    pub const fn setting(usage: &'static str, help: &'static str, change: Setting) -> Self
    where
        O: Configure,
    {
        Flag { usage, help, action: Action::Setting(change, O::configure) }
    }

    /// A flag whose value is a path, which can be any bytes.
    pub const fn path(usage: &'static str, help: &'static str, apply: fn(&mut O, PathBuf)) -> Self {
        Flag { usage, help, action: Action::Path(apply) }
    }

    /// A flag with a value that may be refused.
    pub const fn value(
        usage: &'static str,
        help: &'static str,
        apply: fn(&mut O, Value) -> Result<()>,
    ) -> Self {
        Flag { usage, help, action: Action::Value(apply) }
    }

    /// A flag that decides for itself how many values it takes.
    pub const fn values(
        usage: &'static str,
        help: &'static str,
        apply: fn(&mut O, &mut Values<'_>) -> Result<()>,
    ) -> Self {
        Flag { usage, help, action: Action::Values(apply) }
    }

    /// As in glslang, a name with two dashes may be in either case.
    pub fn has_name(&self, name: &str) -> bool {
        let mut words =
            self.usage.as_bytes().split(|byte| matches!(byte, b',' | b' ' | b'=' | b'['));
        if name.starts_with("--") {
            words.any(|word| word.eq_ignore_ascii_case(name.as_bytes()))
        } else {
            words.any(|word| word == name.as_bytes())
        }
    }
}

/// Options that hold a compiler.
pub trait Configure {
    fn compiler_mut(&mut self) -> &mut Compiler;

    /// Applies the compiler's builder methods in place.
    fn configure(&mut self, change: impl FnOnce(Compiler) -> Compiler) {
        let compiler = self.compiler_mut();
        *compiler = change(std::mem::take(compiler));
    }
}
