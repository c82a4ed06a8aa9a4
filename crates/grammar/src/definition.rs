//! One grammar file as plain data, before it is packed into tables. Checks and comparisons work on
//! this form.

use std::borrow::Cow;

use crate::{
    Availability, Grammar, InstructionSet, KindId, OperandClass, OperandSpec, Quantifier, Version,
};

/// The core grammar, or the grammar of one extended instruction set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrammarDefinition {
    /// The middle of an extended set's file name, such as `glsl.std.450`; `None` for the core.
    pub stem: Option<String>,
    /// The version of an extended set.
    pub version: Option<u32>,
    /// The revision within the version.
    pub revision: Option<u32>,
    /// In the order of the file.
    pub instructions: Vec<Entry>,
    /// The operand kinds, in the order of the file.
    pub kinds: Vec<KindDefinition>,
}

/// An instruction or an enumerant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// The byte offset in the file.
    pub offset: usize,
    /// Its main name.
    pub name: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// The opcode or value.
    pub number: u32,
    /// How many hexadecimal digits the file writes the number with; 0 for decimal.
    pub hex_digits: u8,
    /// The group of an instruction, such as `Arithmetic`.
    pub class: String,
    /// The operands or parameters.
    pub operands: Vec<OperandDefinition>,
    /// Any one of these enables it. A capability implies all of them.
    pub capabilities: Vec<String>,
    /// Any one of these brings it to an earlier version.
    pub extensions: Vec<String>,
    /// The first version of SPIR-V that has it without an extension.
    pub version: Version,
    /// The last version that has it.
    pub last_version: Version,
    /// Whether it may still change.
    pub provisional: bool,
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OperandDefinition {
    /// The byte offset in the file.
    pub offset: usize,
    /// The name of its operand kind.
    pub kind: String,
    /// What the specification calls it. It may be empty.
    pub name: String,
    /// How often it occurs.
    pub quantifier: Quantifier,
}

/// An operand kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KindDefinition {
    /// The byte offset in the file.
    pub offset: usize,
    /// Such as `StorageClass`.
    pub name: String,
    /// How it is encoded.
    pub class: OperandClass,
    /// Its values or bits, if it has any.
    pub enumerants: Vec<Entry>,
}

impl GrammarDefinition {
    /// Every instruction and enumerant.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.instructions.iter().chain(self.kinds.iter().flat_map(|kind| &kind.enumerants))
    }

    /// The enumerants of the kind `Capability`. A faulty file may declare that kind twice.
    pub(crate) fn capabilities(&self) -> impl Iterator<Item = &Entry> {
        let kinds = self.kinds.iter().filter(|kind| kind.name == "Capability");
        kinds.flat_map(|kind| &kind.enumerants)
    }
}

impl Entry {
    /// The name, then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// The kind and quantifier of each operand.
    pub fn shape(&self) -> impl Iterator<Item = (&str, Quantifier)> {
        self.operands.iter().map(|operand| (operand.kind.as_str(), operand.quantifier))
    }

    /// An entry from what the rows of an instruction and of an enumerant have in common.
    fn unpack<'g>(
        grammar: &Grammar,
        (name, number): (&str, u32),
        aliases: impl Iterator<Item = &'g str>,
        operands: &[OperandSpec],
        availability: Availability<'_>,
    ) -> Entry {
        let operand = |spec: &OperandSpec| OperandDefinition {
            offset: 0,
            kind: grammar.kind(spec.kind).name().into(),
            name: grammar.operand_name(spec).into(),
            quantifier: spec.quantifier,
        };

        let capability =
            |&value: &u32| Some(grammar.kind(KindId::Capability).enumerant(value)?.name().into());
        Entry {
            offset: 0,
            name: name.into(),
            aliases: aliases.map(String::from).collect(),
            number,
            hex_digits: 0,
            class: String::new(),
            operands: operands.iter().map(operand).collect(),
            capabilities: availability.capabilities().iter().filter_map(capability).collect(),
            extensions: availability.extensions().map(String::from).collect(),
            version: availability.version(),
            last_version: availability.last_version(),
            provisional: availability.is_provisional(),
        }
    }
}

/// Sorts entries by number, and folds those that share one into the first: older files write
/// aliases that way.
pub fn merge_aliases(entries: &[Entry]) -> Vec<Cow<'_, Entry>> {
    fn unite(list: &mut Vec<String>, more: &[String]) {
        let new: Vec<String> = more.iter().filter(|name| !list.contains(name)).cloned().collect();
        list.extend(new);
    }

    let mut entries: Vec<_> = entries.iter().map(Cow::Borrowed).collect();
    entries.sort_by_key(|entry| entry.number);
    entries.dedup_by(|later, first| {
        let is_alias = later.number == first.number;
        if is_alias {
            let first = first.to_mut();
            let aliases = later.names().filter(|name| *name != first.name);
            first.aliases.extend(aliases.map(String::from));
            unite(&mut first.capabilities, &later.capabilities);
            unite(&mut first.extensions, &later.extensions);
            first.version = first.version.min(later.version);
        }
        is_alias
    });
    entries
}

impl InstructionSet<'_> {
    /// This set as plain data.
    pub fn to_definition(self) -> GrammarDefinition {
        let grammar = self.grammar;
        let instructions = self.instructions().map(|instruction| Entry {
            class: instruction.class().into(),
            ..Entry::unpack(
                grammar,
                (instruction.name(), instruction.opcode()),
                instruction.aliases(),
                instruction.operands(),
                instruction.availability(),
            )
        });

        let kinds = self.kinds().map(|kind| {
            let enumerants = kind.enumerants().map(|enumerant| Entry {
                hex_digits: enumerant.hex_digits(),
                ..Entry::unpack(
                    grammar,
                    (enumerant.name(), enumerant.value()),
                    enumerant.aliases(),
                    enumerant.parameters(),
                    enumerant.availability(),
                )
            });
            KindDefinition {
                offset: 0,
                name: kind.name().into(),
                class: kind.class(),
                enumerants: enumerants.collect(),
            }
        });

        GrammarDefinition {
            stem: (!self.is_core()).then(|| self.stem().into()),
            version: self.version(),
            revision: self.revision(),
            instructions: instructions.collect(),
            kinds: kinds.collect(),
        }
    }
}
