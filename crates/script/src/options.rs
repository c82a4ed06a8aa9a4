//! Reads the options of a call. Each error names the option as the caller wrote it.

use serde_json::{Map, Value};
use spirant::TargetEnv;

use crate::{Failure, Result};

/// One option with its value, or a part of that value.
pub struct Setting {
    /// As the caller wrote it.
    name: String,
    value: Value,
}

/// The options of a JSON object. One that is null keeps its default.
pub fn read(json: &str) -> Result<Vec<Setting>> {
    let options: Map<String, Value> = serde_json::from_str(json)
        .map_err(|error| Failure::Option(format!("cannot read the options: {error}")))?;
    let given = options.into_iter().filter(|(_, value)| !value.is_null());
    Ok(given.map(|(name, value)| Setting { name, value }).collect())
}

impl Setting {
    /// The name in `snake_case`.
    pub fn key(&self) -> String {
        let mut key = String::new();
        for letter in self.name.chars() {
            if letter.is_ascii_uppercase() {
                key.push('_');
            }
            key.push(letter.to_ascii_lowercase());
        }
        key
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn unknown(&self) -> Failure {
        Failure::UnknownOption(format!("unknown option `{}`", self.name))
    }

    pub fn invalid(&self, expected: &str) -> Failure {
        Failure::Option(format!("invalid {} for `{}`: expected {expected}", self.value, self.name))
    }

    pub fn switch(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.invalid("a boolean"))
    }

    pub fn text(&self) -> Result<&str> {
        self.value.as_str().ok_or_else(|| self.invalid("a string"))
    }

    pub fn number<T: TryFrom<i64>>(&self) -> Result<T> {
        let number = self.value.as_i64().and_then(|number| number.try_into().ok());
        number.ok_or_else(|| self.invalid("an integer in range"))
    }

    /// What `parse` makes of a string.
    pub fn parsed<T>(&self, expected: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        self.value.as_str().and_then(parse).ok_or_else(|| self.invalid(expected))
    }

    /// The value beside the name that was given.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        let chosen = choices.iter().find(|(name, _)| self.value == **name);
        chosen.map(|&(_, value)| value).ok_or_else(|| {
            let names: Vec<&str> = choices.iter().map(|&(name, _)| name).collect();
            self.invalid(&format!("one of {}", names.join(", ")))
        })
    }

    pub fn target(&self) -> Result<TargetEnv> {
        self.parsed("an environment such as vulkan1.3 or spv1.6", TargetEnv::parse)
    }

    pub fn items(&self) -> Result<Vec<Setting>> {
        let items = self.value.as_array().ok_or_else(|| self.invalid("a list"))?;
        Ok(items.iter().map(|item| self.part(item.clone())).collect())
    }

    /// The names and values of a mapping. It comes as a list of pairs, which keeps its order.
    pub fn pairs(&self) -> Result<Vec<(Setting, Setting)>> {
        let pair = |item: Setting| match <[Setting; 2]>::try_from(item.items().ok()?) {
            Ok([name, value]) => Some((name, value)),
            Err(_) => None,
        };
        let pairs = self.items().ok().and_then(|items| items.into_iter().map(pair).collect());
        pairs.ok_or_else(|| self.invalid("a mapping"))
    }

    fn part(&self, value: Value) -> Setting {
        Setting { name: self.name.clone(), value }
    }
}
