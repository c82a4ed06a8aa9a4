//! Reads a grammar file of any published layout, and keeps the place of each entry for messages.

mod keys;
mod tree;

use std::fmt;

use keys::Key;
use tree::{Leaf, Object, Tree};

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
        let tree = Tree::parse(text)?;
        let root = tree.root(text);
        root.required(Key::Instructions)?;
        let instruction = |fields| entry(fields, Key::Opname, Key::Opcode, Key::Operands);
        let mut definition = GrammarDefinition {
            stem: None,
            version: root.optional(Key::Version, Leaf::number)?,
            revision: root.optional(Key::Revision, Leaf::number)?,
            instructions: root.objects(Key::Instructions, instruction)?,
            kinds: root.objects(Key::OperandKinds, kind)?,
        };

        // Only the core grammar has a magic number. An extended set has its name nowhere but in the
        // name of its file.
        if root.get(Key::MagicNumber).is_some() {
            let part = |key| root.required(key)?.number().map(|number| number as u8);
            definition.version =
                Some(Version::new(part(Key::MajorVersion)?, part(Key::MinorVersion)?).0);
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

/// Reads an instruction or an enumerant. They differ only in the three keys that are given.
fn entry(fields: Object<'_>, name: Key, number: Key, operands: Key) -> Result<Entry> {
    let extensions = fields.leaves(Key::Extensions, Leaf::string)?;
    // Older files leave the version out of what 1.0 has, and of what only an extension provides.
    let implied_version = if extensions.is_empty() { Version::V1_0 } else { Version::NEVER };
    let name = fields.required(name)?;
    let number = fields.required(number)?;
    Ok(Entry {
        offset: name.offset(),
        name: name.name()?,
        aliases: fields.leaves(Key::Aliases, Leaf::name)?,
        number: number.number()?,
        hex_digits: number.hex_digits().map_or(0, |digits| digits.len().min(8) as u8),
        class: fields.optional(Key::Class, Leaf::string)?.unwrap_or_default(),
        operands: fields.objects(operands, operand)?,
        capabilities: fields.leaves(Key::Capabilities, Leaf::string)?,
        extensions,
        version: fields.optional(Key::Version, Leaf::version)?.unwrap_or(implied_version),
        last_version: fields.optional(Key::LastVersion, Leaf::version)?.unwrap_or(Version::NEVER),
        provisional: fields.get(Key::Provisional).is_some_and(Leaf::is_true),
    })
}

fn operand(fields: Object<'_>) -> Result<OperandDefinition> {
    let quantifier = fields.optional(Key::Quantifier, |leaf| match &*leaf.text()? {
        "" => Ok(Quantifier::One),
        "?" => Ok(Quantifier::Optional),
        "*" => Ok(Quantifier::Variadic),
        _ => Err(leaf.expected("`?` or `*`")),
    })?;
    let kind = fields.required(Key::Kind)?;
    let mut name = fields.optional(Key::Name, Leaf::string)?.unwrap_or_default();
    name.retain(|c| c != '\'');
    Ok(OperandDefinition {
        offset: kind.offset(),
        kind: kind.string()?,
        name,
        quantifier: quantifier.unwrap_or(Quantifier::One),
    })
}

fn kind(fields: Object<'_>) -> Result<KindDefinition> {
    let name = fields.required(Key::Kind)?.name()?;
    let category = fields.required(Key::Category)?;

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
            let are_ids = fields.leaves(Key::Bases, |base| Ok(base.string()?.starts_with("Id")))?;
            match are_ids[..] {
                [false, true] => OperandClass::PairNumberId,
                [true, false] => OperandClass::PairIdInteger,
                [true, true] => OperandClass::PairIdId,
                _ => {
                    return Err(fields.expected("`bases` that pair an id with an id or an integer"));
                }
            }
        }
        _ => {
            return Err(category.expected("`ValueEnum`, `BitEnum`, `Id`, `Literal` or `Composite`"));
        }
    };

    let enumerants = fields.objects(Key::Enumerants, |fields| {
        entry(fields, Key::Enumerant, Key::Value, Key::Parameters)
    })?;
    Ok(KindDefinition { offset: fields.required(Key::Kind)?.offset(), name, class, enumerants })
}
