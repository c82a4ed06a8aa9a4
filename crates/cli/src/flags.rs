//! Parses a command's arguments and prints its help, both from one table of flags.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use lexopt::{Arg, Parser};
use spirant::glsl::{name_from_path, name_to_path};
use spirant::spirv::TargetEnv;

use crate::error::{Error, Result};
use crate::files;

pub const VERSION: &str = concat!("spirant ", env!("CARGO_PKG_VERSION"), "\n");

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

enum Action<O> {
    Switch(fn(&mut O)),
    Value(fn(&mut O, Value) -> Result<()>),
    Values(fn(&mut O, &mut Values<'_>) -> Result<()>),
}

impl<O> Flag<O> {
    /// A flag without a value.
    pub const fn switch(usage: &'static str, help: &'static str, apply: fn(&mut O)) -> Self {
        Flag { usage, help, action: Action::Switch(apply) }
    }

    /// A flag with a value.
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
    fn has_name(&self, name: &str) -> bool {
        let mut words = self.usage.as_bytes().split(|byte| matches!(byte, b',' | b' ' | b'='));
        if name.starts_with("--") {
            words.any(|word| word.eq_ignore_ascii_case(name.as_bytes()))
        } else {
            words.any(|word| word == name.as_bytes())
        }
    }
}

/// The arguments after a flag.
pub struct Values<'a> {
    pub flag: String,
    /// The value that is part of the flag's own argument.
    pub attached: Option<OsString>,
    rest: &'a mut Parser,
}

impl Values<'_> {
    pub fn required(&mut self) -> Result<Value> {
        let raw = self.attached.take().or_else(|| self.rest.value().ok());
        let raw = raw.ok_or_else(|| Error::new(format!("`{}` needs another value", self.flag)))?;
        Ok(Value { flag: self.flag.clone(), raw })
    }

    /// Takes the next argument if `read` makes sense of it.
    pub fn optional<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let mut rest = self.rest.try_raw_args().filter(|_| self.attached.is_none())?;
        let value = read(rest.peek()?.to_str()?)?;
        rest.next();
        Some(value)
    }
}

/// The value given to a flag.
pub struct Value {
    flag: String,
    pub raw: OsString,
}

impl Value {
    pub fn path(self) -> PathBuf {
        self.raw.into()
    }

    pub fn text(&self) -> Result<&str> {
        self.raw.to_str().ok_or_else(|| self.invalid("UTF-8 text"))
    }

    /// Reads the value with `read`. `expected` ends the sentence "expected …" if that fails.
    pub fn parse<T>(&self, expected: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.raw.to_str().and_then(read).ok_or_else(|| self.invalid(expected))
    }

    /// Reads the name of an environment as spirv-val and spirv-as spell it. They ignore a tail, as
    /// in `vulkan1.3.0`.
    pub fn target_env(&self) -> Result<TargetEnv> {
        let names = || format!("one of {}", TargetEnv::ALL.map(|env| env.to_string()).join(", "));
        let text = self.text()?;
        let has_tail = |env: &TargetEnv| {
            let tail = text.strip_prefix(&env.to_string());
            tail.is_some_and(|tail| !tail.starts_with(|c: char| c.is_ascii_digit()))
        };
        let env = TargetEnv::parse(text).or_else(|| TargetEnv::ALL.into_iter().find(has_tail));
        env.ok_or_else(|| self.invalid(&names()))
    }

    pub fn invalid(&self, expected: &str) -> Error {
        Error::new(format!(
            "invalid value `{}` for `{}`: expected {expected}",
            self.raw.display(),
            self.flag
        ))
    }
}

/// The command line of one command.
pub struct Syntax<O: 'static> {
    /// What follows `spirant`, such as `dis [OPTIONS] [FILE]`.
    pub usage: &'static str,
    pub about: &'static str,
    pub flags: &'static [Flag<O>],
}

impl<O> Syntax<O> {
    /// Applies each flag to `options` in order, and gives the other arguments. Help and version end
    /// the command.
    pub fn parse(&self, arguments: Parser, options: &mut O) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        self.parse_in_order(arguments, options, |_| None, |_, path| paths.push(path))?;
        Ok(paths)
    }

    /// Like [`parse`](Self::parse), for a command whose flags may concern only the paths after
    /// them.
    ///
    /// `respell` may give the flag that an unknown word with one dash stands for.
    pub fn parse_in_order(
        &self,
        mut arguments: Parser,
        options: &mut O,
        respell: fn(&str) -> Option<String>,
        mut add_path: impl FnMut(&mut O, PathBuf),
    ) -> Result<()> {
        loop {
            // lexopt reads `-std=450` and `-Werror` as runs of letters, so such names are matched
            // on the raw argument.
            let (name, attached) = match self.take_single_dash_word(&mut arguments, respell) {
                Some(flag) => flag,
                None => match arguments.next()? {
                    None => return Ok(()),
                    Some(Arg::Value(path)) => {
                        add_path(options, path.into());
                        continue;
                    }
                    Some(Arg::Short(letter)) => (format!("-{letter}"), arguments.optional_value()),
                    Some(Arg::Long(word)) => (format!("--{word}"), arguments.optional_value()),
                },
            };
            let action = self.find(&name).map(|flag| &flag.action);

            // The switches of SPIRV-Tools may be followed by `=true` or `=false`.
            let is_long_switch =
                name.starts_with("--") && matches!(action, None | Some(Action::Switch(_)));
            let attached = attached.filter(|value| !is_long_switch || value != "true");
            match (action, attached) {
                (Some(_), Some(value)) if is_long_switch && value == "false" => {}
                (Some(Action::Switch(apply)), None) => apply(options),
                (Some(Action::Value(apply)), attached) => {
                    let raw = attached.or_else(|| arguments.value().ok());
                    let raw = raw.ok_or_else(|| self.error(&format!("`{name}` needs a value")))?;
                    apply(options, Value { flag: name, raw })?;
                }
                (Some(Action::Values(apply)), attached) => {
                    apply(options, &mut Values { flag: name, attached, rest: &mut arguments })?;
                }
                (Some(_), Some(_)) if name.starts_with("--") => {
                    return Err(self.error(&format!("`{name}` takes no value")));
                }
                (None, None) if name == "-h" || name.eq_ignore_ascii_case("--help") => {
                    return finish_with(&self.help());
                }
                (None, None) if name == "--version" => return finish_with(&version(&arguments)),
                (_, attached) => {
                    let rest = attached.filter(|_| !name.starts_with("--")).unwrap_or_default();
                    return Err(self.error(&format!("unknown option `{name}{}`", rest.display())));
                }
            }
        }
    }

    /// Like [`parse`](Self::parse), for a command that reads one file or else standard input.
    pub fn parse_one_input(&self, arguments: Parser, options: &mut O) -> Result<PathBuf> {
        let mut paths = self.parse(arguments, options)?;
        if paths.len() > 1 {
            return Err(self.error("more than one input file"));
        }
        Ok(paths.pop().unwrap_or_else(|| "-".into()))
    }

    /// An error in the command line, with a pointer to the help.
    pub fn error(&self, message: &str) -> Error {
        let words = self
            .usage
            .split(' ')
            .take_while(|word| word.starts_with(|c: char| c.is_ascii_lowercase()));
        Error::new(format!(
            "{message}; see `spirant {} --help`",
            words.collect::<Vec<_>>().join(" ")
        ))
    }

    fn find(&self, name: &str) -> Option<&Flag<O>> {
        self.flags.iter().find(|flag| flag.has_name(name))
    }

    fn take_single_dash_word(
        &self,
        arguments: &mut Parser,
        respell: fn(&str) -> Option<String>,
    ) -> Option<(String, Option<OsString>)> {
        let mut raw = arguments.try_raw_args()?;
        let word = raw.peek().filter(
            |word| matches!(word.as_encoded_bytes(), [b'-', second, _, ..] if *second != b'-'),
        )?;
        let word = name_from_path(Path::new(word));

        let split = |word: &str| match word.split_once('=') {
            Some((name, value)) => (name.to_owned(), Some(name_to_path(value).into())),
            None => (word.to_owned(), None),
        };
        let known =
            Some(split(&word)).filter(|(name, _)| name.len() > 2 && self.find(name).is_some());
        let flag = known.or_else(|| Some(split(&respell(&word)?)))?;
        raw.next();
        Some(flag)
    }

    fn help(&self) -> String {
        let flags = self
            .flags
            .iter()
            .map(|flag| (flag.usage, flag.help))
            .filter(|(_, help)| !help.is_empty());
        let rows = columns(flags.chain([("--help", "Print this help")]));
        format!("{}\n\nUsage: spirant {}\n\nOptions:\n{rows}", self.about, self.usage)
    }
}

/// Under the name of one of SPIRV-Tools, it starts with the line that scripts search for.
fn version(arguments: &Parser) -> String {
    let program = arguments.bin_name().and_then(|name| Path::new(name).file_name()?.to_str());
    let has_old_name = program.is_some_and(|name| name.starts_with("spirv-"));
    [if has_old_name { "SPIRV-Tools v2026.4 compatible\n" } else { "" }, VERSION].concat()
}

/// Prints the text, and ends the command.
pub fn finish_with<T>(text: &str) -> Result<T> {
    files::print(text.as_bytes())?;
    Err(Error::Exit(ExitCode::SUCCESS))
}

/// Lays out names and their descriptions in two columns.
pub fn columns<'a>(rows: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    const WIDEST: usize = 36;
    let width = rows
        .clone()
        .map(|(name, _)| name.len())
        .filter(|&length| length <= WIDEST)
        .max()
        .unwrap_or(0);
    let row = |(name, description): (&str, &str)| match name.len() {
        ..=WIDEST => format!("  {name:width$}  {description}\n"),
        _ => format!("  {name}\n  {:width$}  {description}\n", ""),
    };
    rows.map(row).collect()
}
