//! The JSON of a grammar as a tree whose leaves are slices of the file, which gives their places.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::keys::Key;
use super::{JsonError, Result};
use crate::Version;

/// The objects and fields of a file in its order, each followed by all that it holds. Only lists of
/// objects are taken apart while the file is parsed, so nearly all of it is scanned once.
pub struct Tree<'a>(Vec<Node<'a>>);

/// A field, or an object in a list.
struct Node<'a> {
    key: Key,
    /// How many of the nodes after it are within it.
    inner: usize,
    /// The value of a field, the key of a list of objects, or an object's first key if it has one.
    raw: Option<&'a RawValue>,
}

/// The outermost of some nodes, each with those within it.
fn children<'a>(mut rest: &'a [Node<'a>]) -> impl Iterator<Item = (&'a Node<'a>, &'a [Node<'a>])> {
    std::iter::from_fn(move || {
        let (node, after) = rest.split_first()?;
        let (inner, others) = after.split_at(node.inner);
        rest = others;
        Some((node, inner))
    })
}

/// Adds the nodes of an object, or of a list of objects.
struct Reader<'n, 'a> {
    nodes: &'n mut Vec<Node<'a>>,
    is_list: bool,
}

impl<'a> DeserializeSeed<'a> for Reader<'_, 'a> {
    type Value = ();

    fn deserialize<D: Deserializer<'a>>(self, parser: D) -> std::result::Result<(), D::Error> {
        if self.is_list { parser.deserialize_seq(self) } else { parser.deserialize_map(self) }
    }
}

impl<'a> Visitor<'a> for Reader<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_list { "a list" } else { "an object" })
    }

    fn visit_seq<S: SeqAccess<'a>>(self, mut list: S) -> std::result::Result<(), S::Error> {
        while list.next_element_seed(Reader { nodes: self.nodes, is_list: false })?.is_some() {}
        Ok(())
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> std::result::Result<(), M::Error> {
        let nodes = self.nodes;
        let object = nodes.len();
        nodes.push(Node { key: Key::Other, inner: 0, raw: None });

        while let Some(written) = map.next_key()? {
            nodes[object].raw.get_or_insert(written);
            let key = Key::named(&string(written).unwrap_or_default());
            let field = nodes.len();
            nodes.push(Node { key, inner: 0, raw: Some(written) });
            if key.has_objects() {
                map.next_value_seed(Reader { nodes, is_list: true })?;
                nodes[field].inner = nodes.len() - field - 1;
            } else {
                nodes[field].raw = Some(map.next_value()?);
            }
        }
        nodes[object].inner = nodes.len() - object - 1;
        Ok(())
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
        // The published files have a node in about 25 bytes.
        let mut nodes = Vec::with_capacity(text.len() / 20);
        let mut parser = serde_json::Deserializer::from_str(text);
        let read = Reader { nodes: &mut nodes, is_list: false }.deserialize(&mut parser);

        read.and_then(|()| parser.end()).map(|()| Tree(nodes)).map_err(|error| {
            let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let start = earlier_lines.map(str::len).sum::<usize>();
            let offset = text.floor_char_boundary(start + error.column().saturating_sub(1));
            let kind = if error.is_data() { "not a grammar" } else { "invalid JSON" };
            JsonError { offset, message: format!("{kind}: {error}") }
        })
    }

    /// The whole file as an object. `text` is what it was parsed from.
    pub fn root(&'a self, text: &'a str) -> Object<'a> {
        Object { text, first_key: self.0[0].raw, fields: &self.0[1..], list_offset: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    text: &'a str,
    first_key: Option<&'a RawValue>,
    fields: &'a [Node<'a>],
    /// The place of the list that holds it.
    list_offset: usize,
}

impl<'a> Object<'a> {
    /// An error at its opening brace. One that has no fields is known only by its list.
    #[cold]
    pub fn expected(self, what: &str) -> JsonError {
        let before = |raw| &self.text[..Leaf { text: self.text, raw }.offset()];
        let brace = self.first_key.and_then(|first| before(first).rfind('{'));
        JsonError { offset: brace.unwrap_or(self.list_offset), message: format!("expected {what}") }
    }

    /// Of two fields with one key, the last counts.
    fn field(self, key: Key) -> Option<(Leaf<'a>, &'a [Node<'a>])> {
        let (field, inner) = children(self.fields).filter(|(field, _)| field.key == key).last()?;
        Some((Leaf { text: self.text, raw: field.raw? }, inner))
    }

    pub fn get(self, key: Key) -> Option<Leaf<'a>> {
        self.field(key).map(|(leaf, _)| leaf)
    }

    pub fn required(self, key: Key) -> Result<Leaf<'a>> {
        let missing = || self.expected(&format!("an object with the key `{}`", key.name()));
        self.get(key).ok_or_else(missing)
    }

    pub fn optional<T>(self, key: Key, read: impl Fn(Leaf<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// Reads a list of strings or numbers, which is empty if the key is absent.
    pub fn leaves<T>(self, key: Key, read: impl Fn(Leaf<'a>) -> Result<T>) -> Result<Vec<T>> {
        let Some(list) = self.get(key) else { return Ok(Vec::new()) };
        let items: Vec<&RawValue> =
            serde_json::from_str(list.raw.get()).map_err(|_| list.expected("a list"))?;
        items.into_iter().map(|raw| read(Leaf { raw, ..list })).collect()
    }

    /// The same for a key that [has objects](Key::has_objects).
    pub fn objects<T>(self, key: Key, read: impl Fn(Object<'a>) -> Result<T>) -> Result<Vec<T>> {
        let Some((list, nodes)) = self.field(key) else { return Ok(Vec::new()) };
        let list_offset = list.offset();
        let mut values = Vec::with_capacity(children(nodes).count());
        for (object, fields) in children(nodes) {
            values.push(read(Object { first_key: object.raw, fields, list_offset, ..self })?);
        }
        Ok(values)
    }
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
