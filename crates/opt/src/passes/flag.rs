//! What a row of the table of flags says.

use super::{PASS_FLAGS, Pass};
use crate::error::{Error, Result};
use crate::settings::Level;

/// The passes that one argument adds: `-O`, `-Os`, `--name` or `--name=value`.
pub fn passes_of_flag(flag: &str) -> Result<Vec<Pass>> {
    let (name, value) = match flag.split_once('=') {
        Some((name, value)) => (name, Some(value)),
        None => (flag, None),
    };
    match (flag, PassFlag::named(name)) {
        ("-O", _) => Ok(vec![Pass::Optimize(Level::Performance)]),
        ("-Os", _) => Ok(vec![Pass::Optimize(Level::Size)]),
        (_, Some(row)) => row.passes(name, value),
        (_, None) => Err(Error::Option(format!("`{flag}` is not the flag of a pass"))),
    }
}

/// A flag of `spirant opt` that adds passes. It has the names that spirv-opt takes.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PassFlag {
    /// Its names with `, ` or a space between them, and then the name of its value if it takes one.
    pub usage: &'static str,
    /// What it does, in one line. It is empty for a flag that the help leaves out.
    pub help: &'static str,
    /// The passes that it adds.
    pub action: PassAction,
}

/// What a [`PassFlag`] adds.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum PassAction {
    /// These passes. The flag takes no value.
    Add(&'static [Pass]),
    /// The pass that is read from the flag's value. The text ends the sentence "expected …" if that
    /// fails, and has an example between backquotes.
    Parse(fn(&str) -> Option<Pass>, &'static str),
    /// The same for a value that can only follow `=`. Without one, the example holds.
    Tune(fn(&str) -> Option<Pass>, &'static str),
    /// None: the flag is refused, since its pass is not implemented.
    Refuse,
}

impl PassFlag {
    /// The row that has this name, with its dashes.
    pub fn named(name: &str) -> Option<&'static PassFlag> {
        PASS_FLAGS.iter().find(|row| row.names().any(|own| own == name))
    }

    /// Its names, each with its dashes.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.usage.split([',', ' ', '=', '[']).filter(|word| word.starts_with("--"))
    }

    /// A value that it takes, if it takes any.
    pub fn example(&self) -> Option<&'static str> {
        match self.action {
            PassAction::Parse(_, expected) | PassAction::Tune(_, expected) => {
                expected.split('`').nth(1)
            }
            PassAction::Add(_) | PassAction::Refuse => None,
        }
    }

    /// The passes that it adds with its example, or none if it is refused.
    pub fn example_passes(&self) -> Vec<Pass> {
        self.passes("", self.example()).unwrap_or_default()
    }

    /// The passes that it adds with this value. An error calls the flag by `name`.
    pub fn passes(&self, name: &str, value: Option<&str>) -> Result<Vec<Pass>> {
        let value = match self.action {
            PassAction::Tune(..) => value.or(self.example()),
            _ => value,
        };
        let message = match (self.action, value) {
            (PassAction::Add(passes), None) => return Ok(passes.to_vec()),
            (PassAction::Add(_), Some(_)) => format!("`{name}` takes no value"),
            (
                PassAction::Parse(parse, expected) | PassAction::Tune(parse, expected),
                Some(text),
            ) => match parse(text) {
                Some(pass) => return Ok(vec![pass]),
                None => format!("invalid value `{text}` for `{name}`: expected {expected}"),
            },
            (PassAction::Parse(..) | PassAction::Tune(..), None) => {
                format!("`{name}` needs a value")
            }
            (PassAction::Refuse, _) => format!("`{name}` is not implemented"),
        };
        Err(Error::Option(message))
    }
}
