//! Packs definitions into the tables of a [`Grammar`].

use std::fmt;

use rustc_hash::FxHashMap;

use crate::definition::{Entry, GrammarDefinition, KindDefinition, merge_aliases};
use crate::pool::{Pool, span_since};
use crate::tables::{
    AvailabilityRow, EnumerantRow, InstructionRow, KindRow, NONE, NameRow, NameSpace, SetRow, Span,
};
use crate::{Grammar, KindId, OperandClass, OperandSpec, Quantifier, set_names};

/// Rows are indexed with 16 bits. The published grammars have about 4,000 names.
const MAX_NAMES: usize = 60_000;

/// Why definitions do not make a grammar.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuildError {
    /// The stem of the definition at fault; `None` for the core.
    pub stem: Option<String>,
    /// The byte offset in its file.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for BuildError {}

impl Grammar {
    /// The built-in grammar with its core or some extended sets replaced, or with more sets.
    pub fn with_definitions(definitions: Vec<GrammarDefinition>) -> Result<Grammar, BuildError> {
        let builtin = Grammar::builtin();
        let mut core = None;
        // Each set comes with whether it is built in.
        let mut sets: Vec<(GrammarDefinition, bool)> =
            builtin.ext_sets().map(|set| (set.to_definition(), true)).collect();
        for definition in definitions {
            match &definition.stem {
                None => core = Some(definition),
                Some(stem) => {
                    let is_replaced = |set: &GrammarDefinition| {
                        set.stem.as_ref().is_some_and(|other| set_names::alike(other, stem))
                    };
                    sets.retain(|(set, _)| !is_replaced(set));
                    sets.insert(0, (definition, false));
                }
            }
        }

        let core = core.unwrap_or_else(|| builtin.core().to_definition());

        // The built-in kinds keep their places, so that the constants of `KindId` still hold.
        let mut packer = Packer::like(builtin);
        for kind in builtin.core().kinds() {
            packer.reserve_kind(kind.name(), kind.class());
        }
        packer.add_set(&core, false)?;
        for (set, is_builtin) in &sets {
            packer.add_set(set, *is_builtin)?;
        }
        Ok(packer.finish())
    }

    /// A grammar that owes nothing to the built-in one, whose [`KindId`] constants therefore need
    /// not hold in it.
    #[doc(hidden)]
    pub fn from_scratch(
        core: &GrammarDefinition,
        ext_sets: &[GrammarDefinition],
    ) -> Result<Grammar, BuildError> {
        let mut packer = Packer::default();
        for set in std::iter::once(core).chain(ext_sets) {
            packer.add_set(set, false)?;
        }
        Ok(packer.finish())
    }
}

/// A byte offset and what is wrong there.
type Fault = (usize, String);

#[derive(Default)]
struct Packer<'d> {
    text: Pool<u8>,
    sets: Vec<SetRow>,
    instructions: Vec<InstructionRow>,
    operands: Pool<OperandSpec>,
    kinds: Vec<KindRow>,
    enumerants: Vec<EnumerantRow>,
    availabilities: Pool<AvailabilityRow>,
    capability_lists: Pool<u32>,
    text_lists: Pool<Span>,
    /// Each with its hash.
    names: Vec<(usize, NameRow)>,
    /// By set and name.
    kind_ids: FxHashMap<(u16, &'d str), u16>,
    capabilities: FxHashMap<&'d str, u32>,
    /// Lets a built-in extended set name a capability that an older core lacks.
    is_lenient: bool,
}

impl<'d> Packer<'d> {
    /// Has room for a grammar that is a little larger than this one.
    fn like(grammar: &Grammar) -> Self {
        let room = |count: usize| count + count / 8;
        Packer {
            text: Pool::with_capacity(room(grammar.text.len()), room(grammar.names.len())),
            instructions: Vec::with_capacity(room(grammar.instructions.len())),
            operands: Pool::with_capacity(room(grammar.operands.len()), grammar.instructions.len()),
            enumerants: Vec::with_capacity(room(grammar.enumerants.len())),
            names: Vec::with_capacity(room(grammar.names.len())),
            ..Packer::default()
        }
    }

    /// The index of the set that is being added.
    fn set(&self) -> u16 {
        self.sets.len() as u16
    }

    fn text(&mut self, text: &str) -> Span {
        self.text.add(text.as_bytes())
    }

    fn texts(&mut self, texts: &[String]) -> Span {
        let spans: Vec<Span> = texts.iter().map(|text| self.text(text)).collect();
        self.text_lists.add(&spans)
    }

    /// Files a name without its first `skip` bytes, for the row `target`.
    fn add_name(&mut self, space: NameSpace, name: &str, skip: usize, target: usize) {
        let Span(start, length) = self.text(name);
        let row = NameRow {
            space,
            name: Span(start + skip as u32, length - skip as u32),
            target: target as u16,
        };
        self.names.push((space.hash(&name.as_bytes()[skip..]), row));
    }

    /// Gives a kind of the current set its row, which has no enumerants yet.
    fn reserve_kind(&mut self, name: &'d str, class: OperandClass) -> usize {
        let row = KindRow {
            name: self.text(name),
            class,
            declared: false,
            has_parameters: false,
            enumerants: Span(0, 0),
        };
        let next = self.kinds.len() as u16;
        let index = usize::from(*self.kind_ids.entry((self.set(), name)).or_insert(next));
        match self.kinds.get_mut(index) {
            Some(slot) => *slot = row,
            None => self.kinds.push(row),
        }
        index
    }

    fn add_set(&mut self, set: &'d GrammarDefinition, is_lenient: bool) -> Result<(), BuildError> {
        self.is_lenient = is_lenient;
        self.try_add_set(set).map_err(|(offset, message)| BuildError {
            stem: set.stem.clone(),
            offset,
            message,
        })
    }

    fn try_add_set(&mut self, set: &'d GrammarDefinition) -> Result<(), Fault> {
        let names =
            set.entries().map(|entry| 1 + entry.aliases.len()).sum::<usize>() + set.kinds.len();
        if self.names.len() + self.sets.len() + names > MAX_NAMES {
            return Err((0, format!("the grammars have more than {MAX_NAMES} names")));
        }

        let is_core = self.sets.is_empty();
        if is_core {
            for entry in set.capabilities() {
                self.capabilities.extend(entry.names().map(|name| (name, entry.number)));
            }
        }

        // All kinds get their rows first, since a parameter may be of a kind that comes later.
        let first_kind = if is_core { 0 } else { self.kinds.len() };
        let indices: Vec<usize> =
            set.kinds.iter().map(|kind| self.reserve_kind(&kind.name, kind.class)).collect();
        for (kind, index) in set.kinds.iter().zip(indices) {
            self.add_kind(kind, index)?;
        }

        let first_instruction = self.instructions.len();
        for entry in merge_aliases(&set.instructions) {
            self.add_instruction(&entry, is_core)?;
        }

        let row = SetRow {
            stem: self.text(set.stem.as_deref().unwrap_or("core")),
            version: set.version,
            revision: set.revision,
            instructions: span_since(first_instruction, &self.instructions),
            kinds: span_since(first_kind, &self.kinds),
        };
        self.sets.push(row);
        Ok(())
    }

    fn add_kind(&mut self, kind: &KindDefinition, index: usize) -> Result<(), Fault> {
        self.add_name(NameSpace::Kinds(self.set()), &kind.name, 0, index);
        let first = self.enumerants.len();
        for entry in merge_aliases(&kind.enumerants) {
            for name in entry.names() {
                self.add_name(NameSpace::Enumerants(index as u16), name, 0, self.enumerants.len());
            }
            let parameters = self.operand_specs(&entry)?;
            let row = EnumerantRow {
                value: entry.number,
                hex_digits: entry.hex_digits,
                parameters: self.operands.add(&parameters),
                availability: self.availability(&entry)?,
                name: self.text(&entry.name),
                aliases: self.texts(&entry.aliases),
            };
            self.enumerants.push(row);
        }

        let row = &mut self.kinds[index];
        row.declared = true;
        row.has_parameters = kind.enumerants.iter().any(|entry| !entry.operands.is_empty());
        row.enumerants = span_since(first, &self.enumerants);
        Ok(())
    }

    fn add_instruction(&mut self, entry: &Entry, is_core: bool) -> Result<(), Fault> {
        if is_core && entry.number > u32::from(u16::MAX) {
            let message = format!("the opcode of `{}` does not fit 16 bits", entry.name);
            return Err((entry.offset, message));
        }
        for name in entry.names() {
            if is_core && !name.starts_with("Op") {
                return Err((entry.offset, format!("the name `{name}` does not start with `Op`")));
            }
            // The name of a core instruction is filed without `Op`, as `OpSpecConstantOp` spells
            // it.
            let skip = if is_core { "Op".len() } else { 0 };
            self.add_name(NameSpace::Instructions(self.set()), name, skip, self.instructions.len());
        }

        let specs = self.operand_specs(entry)?;
        let has_at = |index: usize, class| specs.get(index).is_some_and(|spec| spec.class == class);
        let has_type = has_at(0, OperandClass::ResultType);
        let has_result = has_at(usize::from(has_type), OperandClass::ResultId);
        let results = usize::from(has_type) + usize::from(has_result);
        let row = InstructionRow {
            opcode: entry.number,
            has_type,
            has_result,
            id_counts: id_counts(&specs, results),
            operands: self.operands.add(&specs),
            availability: self.availability(entry)?,
            name: self.text(&entry.name),
            aliases: self.texts(&entry.aliases),
            class: self.text(&entry.class),
        };
        self.instructions.push(row);
        Ok(())
    }

    fn operand_specs(&mut self, entry: &Entry) -> Result<Vec<OperandSpec>, Fault> {
        let mut specs = Vec::with_capacity(entry.operands.len());
        for operand in &entry.operands {
            // A set's own kinds come before those of the core.
            let find = |set| self.kind_ids.get(&(set, operand.kind.as_str())).copied();
            let unknown = || (operand.offset, format!("unknown operand kind `{}`", operand.kind));
            let kind = find(self.set()).or_else(|| find(0)).ok_or_else(unknown)?;
            let class = self.kinds[usize::from(kind)].class;
            let name = self.text(&operand.name);
            specs.push(OperandSpec {
                kind: KindId(kind),
                class,
                quantifier: operand.quantifier,
                name,
            });
        }
        Ok(specs)
    }

    fn availability(&mut self, entry: &Entry) -> Result<u16, Fault> {
        let mut capabilities = Vec::new();
        for name in &entry.capabilities {
            match self.capabilities.get(name.as_str()) {
                Some(value) if !capabilities.contains(value) => capabilities.push(*value),
                None if !self.is_lenient => {
                    return Err((entry.offset, format!("unknown capability `{name}`")));
                }
                _ => {}
            }
        }

        let row = AvailabilityRow {
            version: entry.version,
            last_version: entry.last_version,
            capabilities: self.capability_lists.add(&capabilities),
            extensions: self.texts(&entry.extensions),
            provisional: entry.provisional,
        };
        let Span(index, _) = self.availabilities.add(&[row]);
        Ok(index as u16)
    }

    fn finish(self) -> Grammar {
        let core = &self.instructions[self.sets[0].instructions.range()];
        let mut by_opcode = vec![NONE; core.last().map_or(0, |row| row.opcode as usize + 1)];
        for (index, row) in core.iter().enumerate() {
            by_opcode[row.opcode as usize] = index as u16;
        }

        // Each name goes into the first free slot from its hash on, where `Grammar::find` looks.
        let mut name_slots = vec![NONE; (self.names.len() * 2).next_power_of_two()];
        let mask = name_slots.len() - 1;
        for (index, (hash, _)) in self.names.iter().enumerate() {
            let mut slot = hash & mask;
            while name_slots[slot] != NONE {
                slot = (slot + 1) & mask;
            }
            name_slots[slot] = index as u16;
        }

        Grammar {
            text: String::from_utf8_lossy(&self.text.rows).into_owned().into(),
            sets: self.sets.into(),
            instructions: self.instructions.into(),
            operands: self.operands.rows.into(),
            kinds: self.kinds.into(),
            enumerants: self.enumerants.into(),
            availabilities: self.availabilities.rows.into(),
            capability_lists: self.capability_lists.rows.into(),
            text_lists: self.text_lists.rows.into(),
            by_opcode: by_opcode.into(),
            names: self.names.into_iter().map(|(_, row)| row).collect(),
            name_slots: name_slots.into(),
        }
    }
}

/// See [`InstructionRow::id_counts`]. The first `results` operands are the result and its type.
fn id_counts(specs: &[OperandSpec], results: usize) -> (u16, u16) {
    let least = specs.iter().filter(|spec| spec.quantifier == Quantifier::One).count() as u16;
    let ids = specs[results..].iter().take_while(|spec| spec.class == OperandClass::IdRef).count();
    let is_open = results + ids == specs.len()
        && specs.iter().any(|spec| spec.quantifier == Quantifier::Variadic);
    (least, if is_open { u16::MAX } else { (results + ids) as u16 })
}
