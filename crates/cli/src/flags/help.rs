//! What a table of flags says to people.

use std::fmt;
use std::process::ExitCode;

use crate::error::{Error, Result};
use crate::files;

pub const VERSION: &str = concat!("spirant ", env!("CARGO_PKG_VERSION"), "\n");

/// The words of one command's table. `Display` gives the text of `--help`.
pub struct Help {
    pub usage: &'static str,
    pub example: &'static str,
    pub about: &'static str,
    pub flags: Vec<FlagHelp>,
}

/// The words of one flag.
pub struct FlagHelp {
    /// Such as `-j, --jobs COUNT`.
    pub usage: &'static str,
    pub help: &'static str,
}

impl FlagHelp {
    /// Each name as a user types it. One whose value follows an `=` ends with that, as `-std=`.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        let names = self.usage.split([',', ' ']).filter(|word| word.starts_with('-'));
        names.filter_map(|name| name.split_inclusive('=').next())
    }
}

impl fmt::Display for Help {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows = columns(self.flags.iter().map(|flag| (flag.usage, flag.help)));
        let Self { about, usage, example, .. } = self;
        writeln!(out, "{about}\n\nUsage: spirant {usage}\n")?;
        write!(out, "Example:\n  spirant {example}\n\nOptions:\n{rows}")
    }
}

/// Prints the text, and ends the command with success.
pub fn finish_with<T>(text: &str) -> Result<T> {
    files::print(text.as_bytes())?;
    Err(Error::Exit(ExitCode::SUCCESS))
}

/// Lays out names and their descriptions in two columns.
pub fn columns<'a>(rows: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    /// A longer name gets a line of its own, so that it does not push the second column out.
    const WIDEST: usize = 36;
    let lengths = rows.clone().map(|(name, _)| name.len());
    let width = lengths.filter(|&length| length <= WIDEST).max().unwrap_or(0);

    let row = |(name, description): (&str, &str)| match name.len() {
        ..=WIDEST => format!("  {name:width$}  {description}\n"),
        _ => format!("  {name}\n  {:width$}  {description}\n", ""),
    };
    rows.map(row).collect()
}
