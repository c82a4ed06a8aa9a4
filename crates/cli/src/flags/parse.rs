//! Reads a command line by a table of flags.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use lexopt::{Arg, Parser};
use spirant::glsl::{name_from_path, name_to_path};

use super::help::{VERSION, finish_with};
use super::table::{Action, Syntax};
use super::value::{Value, Values};
use crate::error::Result;

/// Gives the flag that an unknown word with one dash stands for, if any.
type Respell = fn(&str) -> Option<String>;

/// A flag as it was typed.
struct Typed {
    name: String,
    /// The value in the same argument.
    attached: Option<OsString>,
}

impl Typed {
    /// Splits a word such as `-std=450`, which is in the form of [`name_from_path`].
    fn split(word: &str) -> Typed {
        match word.split_once('=') {
            Some((name, value)) => {
                Typed { name: name.into(), attached: Some(name_to_path(value).into()) }
            }
            None => Typed { name: word.into(), attached: None },
        }
    }
}

impl<O> Syntax<O> {
    /// Applies each flag to `options` in order, and gives the other arguments. Help and version end
    /// the command.
    pub fn parse(&self, arguments: Parser, options: &mut O) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        self.parse_in_order(arguments, options, |_| None, |_, path| paths.push(path))?;
        Ok(paths)
    }

    /// Like [`parse`](Self::parse), for a command that reads one file or else standard input.
    pub fn parse_one_input(&self, arguments: Parser, options: &mut O) -> Result<PathBuf> {
        let mut paths = self.parse(arguments, options)?;
        if paths.len() > 1 {
            return Err(self.error("more than one input file"));
        }
        Ok(paths.pop().unwrap_or_else(|| "-".into()))
    }

    /// Like [`parse`](Self::parse), for a command whose flags may concern only the paths after
    /// them.
    pub fn parse_in_order(
        &self,
        mut arguments: Parser,
        options: &mut O,
        respell: Respell,
        mut add_path: impl FnMut(&mut O, PathBuf),
    ) -> Result<()> {
        loop {
            if let Some(flag) = self.take_single_dash_word(&mut arguments, respell) {
                self.apply(flag, &mut arguments, options)?;
                continue;
            }

            let name = match arguments.next()? {
                None => return Ok(()),
                Some(Arg::Value(path)) => {
                    add_path(options, path.into());
                    continue;
                }
                Some(Arg::Short(letter)) => format!("-{letter}"),
                Some(Arg::Long(word)) => format!("--{word}"),
            };
            let flag = Typed { name, attached: arguments.optional_value() };
            self.apply(flag, &mut arguments, options)?;
        }
    }

    /// Does what this table says of a flag that another table has met.
    pub fn forward(&self, flag: &mut Values<'_>, options: &mut O) -> Result<()> {
        let typed = Typed { name: flag.flag.clone(), attached: flag.attached.take() };
        self.apply(typed, flag.rest, options)
    }

    /// Takes the next argument if it is a flag such as `-std=450` or `-Werror`, which lexopt would
    /// read as a run of letters.
    fn take_single_dash_word(&self, arguments: &mut Parser, respell: Respell) -> Option<Typed> {
        let mut raw = arguments.try_raw_args()?;
        let word = raw.peek()?;
        if !matches!(word.as_encoded_bytes(), [b'-', second, _, ..] if *second != b'-') {
            return None;
        }

        // A name of one letter, as in `-I=dir`, is left to lexopt.
        let word = name_from_path(Path::new(word));
        let mut flag = Typed::split(&word);
        if flag.name.len() <= 2 || self.find(&flag.name).is_none() {
            flag = Typed::split(&respell(&word)?);
        }
        raw.next();
        Some(flag)
    }

    /// Does what one flag says. Its values are taken from `rest`.
    fn apply(&self, flag: Typed, rest: &mut Parser, options: &mut O) -> Result<()> {
        let Typed { name, mut attached } = flag;
        let action = self.find(&name);
        let is_long = name.starts_with("--");

        // As in SPIRV-Tools, a long switch may be followed by `=true` or `=false`.
        if is_long && matches!(action, None | Some(Action::Switch(_) | Action::Setting(..))) {
            match &attached {
                Some(value) if value == "true" => attached = None,
                Some(value) if value == "false" && action.is_some() => return Ok(()),
                _ => {}
            }
        }

        let mut value = |attached: Option<OsString>| {
            let raw = attached.or_else(|| rest.value().ok());
            raw.ok_or_else(|| self.error(&format!("`{name}` needs a value")))
        };
        match (action, attached) {
            (Some(Action::Switch(apply)), None) => apply(options),
            (Some(Action::Setting(change, apply)), None) => apply(options, *change),
            (Some(Action::Path(apply)), attached) => apply(options, value(attached)?.into()),
            (Some(Action::Value(apply)), attached) => {
                let raw = value(attached)?;
                apply(options, Value { flag: name, raw })?;
            }
            (Some(Action::Values(apply)), attached) => {
                apply(options, &mut Values { flag: name, attached, rest })?;
            }
            (Some(_), Some(_)) if is_long => {
                return Err(self.error(&format!("`{name}` takes no value")));
            }
            // These come last, so that a table can give the names another meaning.
            (None, None) if name == "-h" || name.eq_ignore_ascii_case("--help") => {
                return finish_with(&self.help().to_string());
            }
            (None, None) if name == "--version" => return finish_with(&version(rest)),
            (_, attached) => {
                // After one letter, what looks like a value is the rest of an unknown name.
                let tail = if is_long { OsString::new() } else { attached.unwrap_or_default() };
                return Err(self.error(&format!("unknown option `{name}{}`", tail.display())));
            }
        }
        Ok(())
    }
}

/// Under the name of one of SPIRV-Tools, it starts with the line that scripts search for.
fn version(arguments: &Parser) -> String {
    let program = arguments.bin_name().and_then(|name| Path::new(name).file_name()?.to_str());
    let has_old_name = program.is_some_and(|name| name.to_lowercase().starts_with("spirv-"));
    let first_line = if has_old_name { "SPIRV-Tools v2026.4 compatible\n" } else { "" };
    format!("{first_line}{VERSION}")
}
