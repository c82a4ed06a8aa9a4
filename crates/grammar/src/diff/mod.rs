//! What changed in meaning between two revisions of a grammar.
//!
//! Entries are matched by number, as a module's words are. Layout, order and the names of operands
//! do not count.

mod change;
mod entry;

use std::collections::{BTreeMap, HashMap};

pub use change::{Aspect, Change};
use change::{Changes, Subject};
use entry::Comparison;

use crate::Version;
use crate::definition::{Entry, GrammarDefinition, KindDefinition, merge_aliases};

/// The changes from `old` to `new`: instructions first, then each operand kind.
pub fn diff(old: &GrammarDefinition, new: &GrammarDefinition) -> Vec<Change> {
    let capabilities = [old, new].map(|definition| numbers_by_name(definition.capabilities()));
    let mut differ = Differ { capabilities, changes: Changes::default() };
    let grammar =
        Subject { group: "grammar", name: new.stem.as_deref().unwrap_or("core"), number: None };
    differ.changes.compare(grammar, Aspect::Version, [old, new].map(version_text), false);
    differ.entries("instruction", Aspect::Operands, &old.instructions, &new.instructions);

    let [old_kinds, new_kinds] = [old, new].map(kinds_by_name);
    let removed = old.kinds.iter().filter(|kind| !new_kinds.contains_key(kind.name.as_str()));
    for name in new.kinds.iter().chain(removed).map(|kind| kind.name.as_str()) {
        differ.kind(name, old_kinds.get(name).copied(), new_kinds.get(name).copied());
    }
    differ.changes.0
}

fn version_text(definition: &GrammarDefinition) -> String {
    let version = match definition.version {
        // The version of the core is the word of a module's header.
        Some(word) if definition.stem.is_none() => Version(word).to_string(),
        Some(number) => number.to_string(),
        None => "none".into(),
    };
    format!("{version} revision {}", definition.revision.unwrap_or(0))
}

fn kinds_by_name(definition: &GrammarDefinition) -> HashMap<&str, &KindDefinition> {
    definition.kinds.iter().map(|kind| (kind.name.as_str(), kind)).collect()
}

fn numbers_by_name<'d>(entries: impl IntoIterator<Item = &'d Entry>) -> HashMap<&'d str, u32> {
    entries.into_iter().flat_map(|entry| entry.names().map(|name| (name, entry.number))).collect()
}

struct Differ<'d> {
    /// The value of each name of a capability, in the old and in the new grammar.
    capabilities: [HashMap<&'d str, u32>; 2],
    changes: Changes,
}

impl Differ<'_> {
    fn kind(&mut self, name: &str, old: Option<&KindDefinition>, new: Option<&KindDefinition>) {
        let subject = Subject { group: "operand kind", name, number: None };
        match (old, new) {
            (Some(old), Some(new)) => {
                let classes = [old, new].map(|kind| format!("{:?}", kind.class));
                self.changes.compare(subject, Aspect::Category, classes, true);
            }
            (None, _) => self.changes.added(subject, String::new()),
            (_, None) => self.changes.removed(subject),
        }

        let [old, new] = [old, new].map(|kind| kind.map_or(&[][..], |kind| &kind.enumerants));
        self.entries(name, Aspect::Parameters, old, new);
    }

    /// Compares the instructions, or the enumerants of one kind. `operands` is what their operands
    /// are called.
    fn entries(&mut self, group: &str, operands: Aspect, old: &[Entry], new: &[Entry]) {
        let [old_numbers, new_numbers] = [old, new].map(numbers_by_name);
        let merged = [old, new].map(merge_aliases);
        let mut pairs: BTreeMap<u32, [Option<&Entry>; 2]> = BTreeMap::new();
        for (side, entries) in merged.iter().enumerate() {
            for entry in entries {
                pairs.entry(entry.number).or_default()[side] = Some(entry);
            }
        }

        for (number, [old, new]) in pairs {
            let subject = |name| Subject { group, name, number: Some(number) };
            let Some(new) = new else {
                // An entry whose name has moved is reported at its new number.
                if let Some(old) = old
                    && !new_numbers.contains_key(old.name.as_str())
                {
                    self.changes.removed(subject(&old.name));
                }
                continue;
            };

            // A faulty grammar may have one name at several numbers.
            let has_stayed = old.is_some_and(|old| old.names().any(|name| name == new.name));
            let moved_from = if has_stayed { None } else { old_numbers.get(new.name.as_str()) };
            if let Some(old_number) = moved_from {
                let moved = Subject { number: None, ..subject(&new.name) };
                let numbers = [old_number, &number].map(u32::to_string);
                self.changes.push(moved, Aspect::Number, numbers, true);
            }

            if let Some(old) = old {
                let changes = &mut self.changes;
                Comparison { subject: subject(&new.name), old, new, changes }
                    .all(operands, &self.capabilities);
            } else if moved_from.is_none() {
                self.changes.added(subject(&new.name), entry::summary(new));
            }
        }
    }
}
