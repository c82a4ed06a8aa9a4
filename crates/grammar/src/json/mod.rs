//! Reads a grammar file of any published layout, and keeps the place of each entry for messages.

use std::collections::BTreeMap;
use std::fmt;

use serde_json::value::RawValue;

use crate::definition::{Entry, GrammarDefinition, KindDefinition, OperandDefinition};
use crate::{OperandClass, Quantifier, Version};

/// Why a file is not a grammar.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JsonError {
    /// The byte offset in the text.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for JsonError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for JsonError {}

type Result<T> = std::result::Result<T, JsonError>;

impl GrammarDefinition {
    /// Reads a grammar. An extended instruction set takes its name from `file_name`, which has no
    /// folder.
    pub fn from_json(file_name: &str, text: &str) -> Result<GrammarDefinition> {
        let raw = serde_json::from_str(text).map_err(|error| syntax_error(text, &error))?;
        let root = Node { text, raw }.object()?;
        let instruction = |node| entry(node, "opname", "opcode", "operands");
        let mut definition = GrammarDefinition {
            stem: None,
            version: root.optional("version", Node::number)?,
            revision: root.optional("revision", Node::number)?,
            instructions: root.required("instructions")?.list(instruction)?,
            kinds: root.list("operand_kinds", kind)?,
        };

        // Only the core grammar has a magic number. An extended set has its name nowhere but in the
        // name of its file.
        if root.get("magic_number").is_some() {
            let part = |key| root.required(key)?.number().map(|number| number as u8);
            definition.version =
                Some(Version::new(part("major_version")?, part("minor_version")?).0);
        } else {
            let name = file_name.to_ascii_lowercase();
            let stem = name
                .trim_start_matches("extinst.")
                .trim_end_matches(".json")
                .trim_end_matches(".grammar");
            definition.stem = Some(stem.into());
        }
        Ok(definition)
    }
}

fn syntax_error(text: &str, error: &serde_json::Error) -> JsonError {
    let earlier_lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = earlier_lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    JsonError {
        offset: text.floor_char_boundary(offset),
        message: format!("invalid JSON: {error}"),
    }
}

/// Reads an instruction or an enumerant. They differ only in the three keys that are given.
fn entry(node: Node<'_>, name: &str, number: &str, operands: &str) -> Result<Entry> {
    let fields = node.object()?;
    let extensions = fields.list("extensions", Node::string)?;
    // Older files leave the version out of what 1.0 has, and of what only an extension provides.
    let implied_version = if extensions.is_empty() { Version::V1_0 } else { Version::NEVER };
    Ok(Entry {
        offset: fields.required(name)?.offset(),
        name: fields.required(name)?.name()?,
        aliases: fields.list("aliases", Node::name)?,
        number: fields.required(number)?.number()?,
        hex_digits: fields
            .required(number)?
            .hex_digits()
            .map_or(0, |digits| digits.len().min(8) as u8),
        class: fields.optional("class", Node::string)?.unwrap_or_default(),
        operands: fields.list(operands, operand)?,
        capabilities: fields.list("capabilities", Node::string)?,
        extensions,
        version: fields.optional("version", Node::version)?.unwrap_or(implied_version),
        last_version: fields.optional("lastVersion", Node::version)?.unwrap_or(Version::NEVER),
        provisional: fields.get("provisional").is_some_and(|node| node.raw.get() == "true"),
    })
}

fn operand(node: Node<'_>) -> Result<OperandDefinition> {
    let fields = node.object()?;
    let quantifier = fields.optional("quantifier", |node| match node.string()?.as_str() {
        "" => Ok(Quantifier::One),
        "?" => Ok(Quantifier::Optional),
        "*" => Ok(Quantifier::Variadic),
        _ => Err(node.expected("`?` or `*`")),
    })?;
    Ok(OperandDefinition {
        offset: fields.required("kind")?.offset(),
        kind: fields.required("kind")?.string()?,
        name: fields.optional("name", Node::string)?.unwrap_or_default().replace('\'', ""),
        quantifier: quantifier.unwrap_or(Quantifier::One),
    })
}

fn kind(node: Node<'_>) -> Result<KindDefinition> {
    let fields = node.object()?;
    let name = fields.required("kind")?.name()?;
    let category = fields.required("category")?;

    // The grammar has five categories, and tells the encodings within one only by their names.
    let class = match (category.string()?.as_str(), name.as_str()) {
        ("ValueEnum", _) => OperandClass::ValueEnum,
        ("BitEnum", _) => OperandClass::BitEnum,
        ("Id", "IdResultType") => OperandClass::ResultType,
        ("Id", "IdResult") => OperandClass::ResultId,
        ("Id", _) => OperandClass::IdRef,
        ("Literal", "LiteralString") => OperandClass::Text,
        ("Literal", "LiteralFloat") => OperandClass::Float,
        ("Literal", "LiteralContextDependentNumber") => OperandClass::TypedNumber,
        ("Literal", "LiteralExtInstInteger") => OperandClass::ExtOpcode,
        ("Literal", "LiteralSpecConstantOpInteger") => OperandClass::SpecOpcode,
        ("Literal", _) => OperandClass::Integer,
        ("Composite", _) => {
            let are_ids = fields.list("bases", |base| Ok(base.string()?.starts_with("Id")))?;
            match are_ids[..] {
                [false, true] => OperandClass::PairNumberId,
                [true, false] => OperandClass::PairIdInteger,
                [true, true] => OperandClass::PairIdId,
                _ => return Err(node.expected("`bases` that pair an id with an id or an integer")),
            }
        }
        _ => {
            return Err(category.expected("`ValueEnum`, `BitEnum`, `Id`, `Literal` or `Composite`"));
        }
    };

    let enumerants =
        fields.list("enumerants", |node| entry(node, "enumerant", "value", "parameters"))?;
    Ok(KindDefinition { offset: fields.required("kind")?.offset(), name, class, enumerants })
}

/// A JSON value that is still a slice of the file, which gives its place.
#[derive(Clone, Copy)]
struct Node<'a> {
    text: &'a str,
    raw: &'a RawValue,
}

impl<'a> Node<'a> {
    fn offset(self) -> usize {
        self.raw.get().as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn expected(self, what: &str) -> JsonError {
        JsonError { offset: self.offset(), message: format!("expected {what}") }
    }

    fn object(self) -> Result<Object<'a>> {
        let fields =
            serde_json::from_str(self.raw.get()).map_err(|_| self.expected("an object"))?;
        Ok(Object { node: self, fields })
    }

    fn list<T>(self, read: impl Fn(Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.raw.get()).map_err(|_| self.expected("a list"))?;
        items.into_iter().map(|raw| read(Node { raw, ..self })).collect()
    }

    fn string(self) -> Result<String> {
        serde_json::from_str(self.raw.get()).map_err(|_| self.expected("a string"))
    }

    /// A string that is safe to write into generated code.
    fn name(self) -> Result<String> {
        let name = self.string()?;
        let is_name = !name.is_empty()
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_name { Ok(name) } else { Err(self.expected("a name of letters, digits and `_`")) }
    }

    fn hex_digits(self) -> Option<&'a str> {
        self.raw.get().trim_matches('"').strip_prefix("0x")
    }

    /// A number, which a file may also write as a string, in decimal or hexadecimal.
    fn number(self) -> Result<u32> {
        let decimal = || self.raw.get().trim_matches('"').parse();
        let number = self.hex_digits().map_or_else(decimal, |hex| u32::from_str_radix(hex, 16));
        number.map_err(|_| self.expected("a 32-bit unsigned number"))
    }

    fn version(self) -> Result<Version> {
        match self.string()?.as_str() {
            "None" => Ok(Version::NEVER),
            text => Version::parse(text)
                .ok_or_else(|| self.expected("a version such as `1.3`, or `None`")),
        }
    }
}

struct Object<'a> {
    node: Node<'a>,
    fields: BTreeMap<String, &'a RawValue>,
}

impl<'a> Object<'a> {
    fn get(&self, key: &str) -> Option<Node<'a>> {
        self.fields.get(key).map(|&raw| Node { raw, ..self.node })
    }

    fn required(&self, key: &str) -> Result<Node<'a>> {
        self.get(key).ok_or_else(|| self.node.expected(&format!("an object with the key `{key}`")))
    }

    fn optional<T>(&self, key: &str, read: impl Fn(Node<'a>) -> Result<T>) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    fn list<T>(&self, key: &str, read: impl Fn(Node<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.get(key).map_or(Ok(Vec::new()), |node| node.list(read))
    }
}
