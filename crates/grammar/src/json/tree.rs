//! The JSON of a grammar as a tree whose leaves are slices of the file, which gives their places.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{JsonError, Result};
use crate::Version;

/// The keys whose values are lists of objects. Only those are taken apart while the file is
/// parsed, so nearly all of it is scanned once.
const BRANCHES: [&str; 5] =
    ["instructions", "operand_kinds", "enumerants", "operands", "parameters"];

/// The fields of an object, in the order of the file.
pub struct Tree<'a>(Vec<Field<'a>>);

struct Field<'a> {
    key: Cow<'a, str>,
    /// The value, or for a list of objects the key.
    raw: &'a RawValue,
    objects: Vec<Tree<'a>>,
}

impl<'a> Deserialize<'a> for Tree<'a> {
    fn deserialize<D: Deserializer<'a>>(parser: D) -> std::result::Result<Self, D::Error> {
        parser.deserialize_map(TreeVisitor)
    }
}

struct TreeVisitor;

impl<'a> Visitor<'a> for TreeVisitor {
    type Value = Tree<'a>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> std::result::Result<Tree<'a>, M::Error> {
        let mut fields = Vec::new();
        while let Some(raw) = map.next_key()? {
            let key = string(raw).unwrap_or_default();
            fields.push(if BRANCHES.contains(&&*key) {
                Field { key, raw, objects: map.next_value()? }
            } else {
                Field { key, raw: map.next_value()?, objects: Vec::new() }
            });
        }
        Ok(Tree(fields))
    }
}

/// What a value stands for, if it is a string.
fn string(raw: &RawValue) -> Option<Cow<'_, str>> {
    let quoted = raw.get().strip_prefix('"')?.strip_suffix('"')?;
    if quoted.bytes().any(|byte| byte == b'\\') {
        return serde_json::from_str(raw.get()).ok().map(Cow::Owned);
    }
    Some(quoted.into())
}

impl<'a> Tree<'a> {
    pub fn parse(text: &'a str) -> Result<Tree<'a>> {
        serde_json::from_str(text).map_err(|error| {
            let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let start = earlier_lines.map(str::len).sum::<usize>();
            let offset = text.floor_char_boundary(start + error.column().saturating_sub(1));
            let kind = if error.is_data() { "not a grammar" } else { "invalid JSON" };
            JsonError { offset, message: format!("{kind}: {error}") }
        })
    }

    /// The whole file as an object. `text` is what it was parsed from.
    pub fn root(&'a self, text: &'a str) -> Object<'a> {
        Object { text, fields: &self.0, list_offset: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    text: &'a str,
    fields: &'a [Field<'a>],
    /// The place of the list that holds it.
    list_offset: usize,
}

impl<'a> Object<'a> {
    /// An error at its opening brace. One that has no fields is known only by its list.
    #[cold]
    pub fn expected(self, what: &str) -> JsonError {
        let before = |first| &self.text[..self.leaf(first).offset()];
        let brace = self.fields.first().and_then(|first| before(first).rfind('{'));
        JsonError { offset: brace.unwrap_or(self.list_offset), message: format!("expected {what}") }
    }

    fn leaf(self, field: &Field<'a>) -> Leaf<'a> {
        Leaf { text: self.text, raw: field.raw }
    }

    /// Of two fields with one key, the last counts.
    #[inline]
    fn field(self, key: &str) -> Option<&'a Field<'a>> {
        self.fields.iter().rfind(|field| field.key == key)
    }

    #[inline]
    pub fn get(self, key: &str) -> Option<Leaf<'a>> {
        self.field(key).map(|field| self.leaf(field))
    }

    #[inline]
    pub fn required(self, key: &str) -> Result<Leaf<'a>> {
        self.get(key).ok_or_else(|| self.expected(&format!("an object with the key `{key}`")))
    }

    pub fn optional<T>(self, key: &str, read: impl Fn(Leaf<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads a list of strings or numbers, which is empty if the key is absent.
    pub fn leaves<T>(self, key: &str, read: impl Fn(Leaf<'a>) -> Result<T>) -> Result<Vec<T>> {
        let Some(list) = self.get(key) else { return Ok(Vec::new()) };
        let items: Vec<&RawValue> =
            serde_json::from_str(list.raw.get()).map_err(|_| list.expected("a list"))?;
        read_all(&items, |&raw| read(Leaf { raw, ..list }))
    }

    /// The same for a list of objects, whose key must be one of the [`BRANCHES`].
    pub fn objects<T>(self, key: &str, read: impl Fn(Object<'a>) -> Result<T>) -> Result<Vec<T>> {
        debug_assert!(BRANCHES.contains(&key));
        let Some(field) = self.field(key) else { return Ok(Vec::new()) };
        let list_offset = self.leaf(field).offset();
        read_all(&field.objects, |tree| read(Object { fields: &tree.0, list_offset, ..self }))
    }
}

/// Unlike `collect`, this knows the length beforehand.
fn read_all<'i, I, T>(items: &'i [I], read: impl Fn(&'i I) -> Result<T>) -> Result<Vec<T>> {
    let mut values = Vec::with_capacity(items.len());
    for item in items {
        values.push(read(item)?);
    }
    Ok(values)
}

/// A value that is still a slice of the file.
#[derive(Clone, Copy)]
pub struct Leaf<'a> {
    text: &'a str,
    raw: &'a RawValue,
}

impl<'a> Leaf<'a> {
    pub fn offset(self) -> usize {
        self.raw.get().as_ptr().addr() - self.text.as_ptr().addr()
    }

    #[cold]
    pub fn expected(self, what: &str) -> JsonError {
        JsonError { offset: self.offset(), message: format!("expected {what}") }
    }

    pub fn is_true(self) -> bool {
        self.raw.get() == "true"
    }

    pub fn text(self) -> Result<Cow<'a, str>> {
        string(self.raw).ok_or_else(|| self.expected("a string"))
    }

    pub fn string(self) -> Result<String> {
        self.text().map(Cow::into_owned)
    }

    /// A string that is safe to write into generated code.
    pub fn name(self) -> Result<String> {
        let name = self.string()?;
        let is_name = !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_name { Ok(name) } else { Err(self.expected("a name of letters, digits and `_`")) }
    }

    pub fn hex_digits(self) -> Option<&'a str> {
        self.raw.get().trim_matches('"').strip_prefix("0x")
    }

    /// A number, which a file may also write as a string, in decimal or hexadecimal.
    pub fn number(self) -> Result<u32> {
        let decimal = || self.raw.get().trim_matches('"').parse();
        let number = self.hex_digits().map_or_else(decimal, |hex| u32::from_str_radix(hex, 16));
        number.map_err(|_| self.expected("a 32-bit unsigned number"))
    }

    pub fn version(self) -> Result<Version> {
        match &*self.text()? {
            "None" => Ok(Version::NEVER),
            text => Version::parse(text)
                .ok_or_else(|| self.expected("a version such as `1.3`, or `None`")),
        }
    }
}
