//! The values that follow a flag.

use std::ffi::OsString;
use std::path::PathBuf;

use lexopt::Parser;
use spirant::TargetEnv;

use crate::error::{Error, Result};

/// The arguments after a flag.
pub struct Values<'a> {
    pub flag: String,
    /// The value that is part of the flag's own argument, as in `-DNAME` or `--jobs=4`.
    pub attached: Option<OsString>,
    pub(super) rest: &'a mut Parser,
}

impl Values<'_> {
    pub fn required(&mut self) -> Result<Value> {
        let raw = self.attached.take().or_else(|| self.rest.value().ok());
        let raw = raw.ok_or_else(|| Error::new(format!("`{}` needs another value", self.flag)))?;
        Ok(Value { flag: self.flag.clone(), raw })
    }

    /// Takes the next argument if `read` makes sense of it.
    pub fn optional<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        // An attached value comes before the next argument, and is never an optional one.
        if self.attached.is_some() {
            return None;
        }
        let mut rest = self.rest.try_raw_args()?;
        let value = read(rest.peek()?.to_str()?)?;
        rest.next();
        Some(value)
    }
}

/// The value given to a flag.
pub struct Value {
    pub flag: String,
    pub raw: OsString,
}

impl Value {
    pub fn path(self) -> PathBuf {
        self.raw.into()
    }

    pub fn text(&self) -> Result<&str> {
        self.raw.to_str().ok_or_else(|| self.invalid("UTF-8 text"))
    }

    pub fn number(&self) -> Result<u32> {
        self.parse("a number", |text| text.parse().ok())
    }

    /// Reads the value with `read`. `expected` ends the sentence "expected …" if that fails.
    pub fn parse<T>(&self, expected: &str, read: impl FnOnce(&str) -> Option<T>) -> Result<T> {
        self.raw.to_str().and_then(read).ok_or_else(|| self.invalid(expected))
    }

    /// Reads one of a few words, and gives what stands beside it.
    pub fn choice<T: Copy>(&self, expected: &str, choices: &[(&str, T)]) -> Result<T> {
        let find = |text: &str| choices.iter().find(|(word, _)| *word == text);
        self.parse(expected, find).map(|&(_, choice)| choice)
    }

    /// Reads the name of an environment as spirv-val and spirv-as spell it. They ignore a tail, as
    /// in `vulkan1.3.0`.
    pub fn target_env(&self) -> Result<TargetEnv> {
        let text = self.text()?;
        // A digit would make it another version, as in `vulkan1.10`.
        let has_tail = |env: &TargetEnv| {
            let tail = text.strip_prefix(&env.to_string());
            tail.is_some_and(|tail| !tail.starts_with(|c: char| c.is_ascii_digit()))
        };
        let env = TargetEnv::parse(text).or_else(|| TargetEnv::ALL.iter().copied().find(has_tail));
        env.ok_or_else(|| {
            let names: Vec<String> = TargetEnv::ALL.iter().map(TargetEnv::to_string).collect();
            self.invalid(&format!("one of {}", names.join(", ")))
        })
    }

    pub fn invalid(&self, expected: &str) -> Error {
        let Value { flag, raw } = self;
        Error::new(format!("invalid value `{}` for `{flag}`: expected {expected}", raw.display()))
    }
}
