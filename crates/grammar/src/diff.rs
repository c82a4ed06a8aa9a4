//! What changed in meaning between two revisions of a grammar.
//!
//! Entries are matched by number, as a module's words are. Layout, order and the names of operands
//! do not count.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;

use crate::definition::{Definition, Entry, KindDefinition, merge_aliases};
use crate::{Quantifier, Version};

/// One difference.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Change {
    /// `instruction`, `operand kind`, `grammar`, or the operand kind of an enumerant.
    pub group: String,
    /// The name of what changed.
    pub name: String,
    /// The opcode or value.
    pub number: Option<u32>,
    /// What about it changed.
    pub aspect: Aspect,
    /// What it was, in words.
    pub old: String,
    /// What it has become, in words.
    pub new: String,
    /// Whether a module that was valid, as words or as text, may no longer be.
    pub is_breaking: bool,
}

/// What about an entry changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aspect {
    /// Only the new grammar has it.
    Added,
    /// Only the old grammar has it.
    Removed,
    /// Its number has another main name.
    Renamed,
    /// Its other names.
    Aliases,
    /// Its opcode or value.
    Number,
    /// How an operand kind is encoded.
    Category,
    /// An instruction's operands.
    Operands,
    /// An enumerant's parameters.
    Parameters,
    /// The capabilities that enable it.
    Capabilities,
    /// The extensions that enable it.
    Extensions,
    /// The first version that has it.
    Version,
    /// The last version that has it.
    LastVersion,
    /// Whether it may still change.
    Provisional,
}

impl Aspect {
    /// The word for it in a report.
    pub fn name(self) -> &'static str {
        match self {
            Aspect::Added => "added",
            Aspect::Removed => "removed",
            Aspect::Renamed => "renamed",
            Aspect::Aliases => "aliases",
            Aspect::Number => "number",
            Aspect::Category => "category",
            Aspect::Operands => "operands",
            Aspect::Parameters => "parameters",
            Aspect::Capabilities => "capabilities",
            Aspect::Extensions => "extensions",
            Aspect::Version => "version",
            Aspect::LastVersion => "last version",
            Aspect::Provisional => "provisional",
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Change { group, name, aspect, old, new, .. } = self;
        let number = self.number.map(|number| format!(" = {number}")).unwrap_or_default();
        match aspect {
            Aspect::Added | Aspect::Removed if new.is_empty() => {
                write!(f, "{} {group} {name}{number}", aspect.name())
            }
            Aspect::Added => write!(f, "added {group} {name}{number}: {new}"),
            Aspect::Renamed => write!(f, "renamed {group} {old}{number} to {new}"),
            _ => write!(f, "changed {group} {name}{number}: {} {old} -> {new}", aspect.name()),
        }?;
        if self.is_breaking { f.write_str(" [breaking]") } else { Ok(()) }
    }
}

/// The changes from `old` to `new`: instructions first, then each operand kind.
pub fn diff(old: &Definition, new: &Definition) -> Vec<Change> {
    let mut differ =
        Differ { capabilities: [old, new].map(capability_values), changes: Vec::new() };
    let [before, after] = [old, new].map(|it| {
        let version = it.version.map(|word| {
            if it.stem.is_none() { Version(word).to_string() } else { word.to_string() }
        });
        format!("{} revision {}", version.as_deref().unwrap_or("none"), it.revision.unwrap_or(0))
    });
    let stem = new.stem.as_deref().unwrap_or("core");
    differ.compare(("grammar", stem, None), Aspect::Version, [before, after], false);
    differ.entries("instruction", Aspect::Operands, &old.instructions, &new.instructions);

    let [old_kinds, new_kinds] = [old, new].map(kinds_by_name);
    for kind in new
        .kinds
        .iter()
        .chain(old.kinds.iter().filter(|kind| !new_kinds.contains_key(kind.name.as_str())))
    {
        let subject = ("operand kind", kind.name.as_str(), None);
        let pair = [&old_kinds, &new_kinds].map(|kinds| kinds.get(kind.name.as_str()).copied());
        match pair {
            [Some(old), Some(new)] => {
                differ.compare(
                    subject,
                    Aspect::Category,
                    [old, new].map(|it| format!("{:?}", it.class)),
                    true,
                );
            }
            [None, _] => differ.push(subject, Aspect::Added, Default::default(), false),
            [_, None] => differ.push(subject, Aspect::Removed, Default::default(), true),
        }
        let [old, new] = pair.map(|kind| kind.map_or(&[][..], |kind| &kind.enumerants));
        differ.entries(&kind.name, Aspect::Parameters, old, new);
    }
    differ.changes
}

fn kinds_by_name(definition: &Definition) -> HashMap<&str, &KindDefinition> {
    definition.kinds.iter().map(|kind| (kind.name.as_str(), kind)).collect()
}

fn numbers_by_name(entries: &[Entry]) -> HashMap<&str, u32> {
    entries.iter().flat_map(|entry| entry.names().map(|name| (name, entry.number))).collect()
}

fn capability_values(definition: &Definition) -> HashMap<&str, u32> {
    kinds_by_name(definition)
        .get("Capability")
        .map(|kind| numbers_by_name(&kind.enumerants))
        .unwrap_or_default()
}

fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    format!(
        "({})",
        items.into_iter().map(|item| item.as_ref().to_string()).collect::<Vec<_>>().join(", ")
    )
}

fn operand_list(entry: &Entry) -> String {
    list(entry.shape().map(|(kind, quantifier)| format!("{kind}{}", quantifier.suffix())))
}

/// Whether every operand list that `old` allows is still allowed.
fn accepts_all_of(new: &Entry, old: &Entry) -> bool {
    let mut shape = new.shape();
    let covers = |(kind, quantifier): (&str, Quantifier),
                  (old_kind, old_quantifier): (&str, Quantifier)| {
        let is_looser = quantifier == Quantifier::Variadic || old_quantifier == Quantifier::One;
        // A scope or a memory semantics is still an id.
        let is_id = |kind: &str| matches!(kind, "IdRef" | "IdScope" | "IdMemorySemantics");
        (kind == old_kind || is_id(kind) && is_id(old_kind))
            && (quantifier == old_quantifier || is_looser)
    };
    old.shape().all(|old| shape.next().is_some_and(|new| covers(new, old)))
        && shape.all(|(_, quantifier)| quantifier != Quantifier::One)
}

/// A group, a name and a number.
type Subject<'a> = (&'a str, &'a str, Option<u32>);

struct Differ<'d> {
    /// Of the old and the new grammar, so that a capability under another of its names is no
    /// change.
    capabilities: [HashMap<&'d str, u32>; 2],
    changes: Vec<Change>,
}

impl Differ<'_> {
    fn push(
        &mut self,
        (group, name, number): Subject<'_>,
        aspect: Aspect,
        [old, new]: [String; 2],
        is_breaking: bool,
    ) {
        self.changes.push(Change {
            group: group.into(),
            name: name.into(),
            number,
            aspect,
            old,
            new,
            is_breaking,
        });
    }

    fn compare(
        &mut self,
        subject: Subject<'_>,
        aspect: Aspect,
        texts: [String; 2],
        is_breaking: bool,
    ) {
        if texts[0] != texts[1] {
            self.push(subject, aspect, texts, is_breaking);
        }
    }

    fn entries(&mut self, group: &str, operands: Aspect, old: &[Entry], new: &[Entry]) {
        let [old_numbers, new_numbers] = [old, new].map(numbers_by_name);
        let merged = [old, new].map(merge_aliases);
        let mut pairs: BTreeMap<u32, [Option<&Entry>; 2]> = BTreeMap::new();
        for (side, entries) in merged.iter().enumerate() {
            for entry in entries {
                pairs.entry(entry.number).or_default()[side] = Some(entry);
            }
        }

        for (number, pair) in pairs {
            // A faulty grammar may have one name at several numbers.
            let has_stayed = |entry: &Entry| {
                pair[0].is_some_and(|old| old.names().any(|name| name == entry.name))
            };
            let moved_from = |entry: &Entry| {
                old_numbers.get(entry.name.as_str()).copied().filter(|_| !has_stayed(entry))
            };
            if let Some((entry, old)) = pair[1].and_then(|entry| Some((entry, moved_from(entry)?)))
            {
                self.push(
                    (group, &entry.name, None),
                    Aspect::Number,
                    [old, number].map(|it| it.to_string()),
                    true,
                );
            }

            match pair {
                [Some(old), Some(new)] => {
                    self.entry((group, &new.name, Some(number)), operands, [old, new])
                }
                [None, Some(new)] if moved_from(new).is_none() => {
                    self.push(
                        (group, &new.name, Some(number)),
                        Aspect::Added,
                        [String::new(), new.summary()],
                        false,
                    );
                }
                [Some(old), None] if !new_numbers.contains_key(old.name.as_str()) => {
                    self.push(
                        (group, &old.name, Some(number)),
                        Aspect::Removed,
                        Default::default(),
                        true,
                    );
                }
                _ => {}
            }
        }
    }

    fn entry(&mut self, subject: Subject<'_>, operands: Aspect, pair @ [old, new]: [&Entry; 2]) {
        let names = pair.map(|entry| entry.names().collect::<BTreeSet<_>>());
        if names[0] != names[1] {
            let is_renamed = old.name != new.name;
            if is_renamed {
                self.push(
                    subject,
                    Aspect::Renamed,
                    pair.map(|pair| pair.name.clone()),
                    !names[1].contains(&*old.name),
                );
            }

            let loses_alias = old.aliases.iter().any(|alias| !names[1].contains(alias.as_str()));
            self.compare(
                subject,
                Aspect::Aliases,
                pair.map(|entry| list(&entry.aliases)),
                loses_alias,
            );
        }

        self.compare(subject, operands, pair.map(operand_list), !accepts_all_of(new, old));

        let [before, after] = [0, 1].map(|side| {
            let value = |name: &String| {
                self.capabilities[side].get(name.as_str()).copied().ok_or_else(|| name.clone())
            };
            pair[side].capabilities.iter().map(value).collect::<BTreeSet<_>>()
        });
        if before != after {
            // The list of a capability says what it implies. Any other says what enables the entry,
            // and none is free.
            let is_breaking = match subject.0 {
                "Capability" => !before.is_subset(&after),
                _ => !after.is_empty() && (before.is_empty() || !before.is_subset(&after)),
            };
            self.push(
                subject,
                Aspect::Capabilities,
                pair.map(|entry| list(&entry.capabilities)),
                is_breaking,
            );
        }

        let extensions = pair.map(|entry| entry.extensions.iter().collect::<BTreeSet<_>>());
        let loses_extension =
            !extensions[0].is_subset(&extensions[1]) && new.version > Version::V1_0;
        self.compare(subject, Aspect::Extensions, extensions.map(list), loses_extension);
        self.compare(
            subject,
            Aspect::Version,
            pair.map(|pair| pair.version.to_string()),
            new.version > old.version,
        );

        let ends_sooner = new.last_version < old.last_version;
        self.compare(
            subject,
            Aspect::LastVersion,
            pair.map(|pair| pair.last_version.to_string()),
            ends_sooner,
        );
        self.compare(
            subject,
            Aspect::Provisional,
            pair.map(|pair| pair.provisional.to_string()),
            false,
        );
    }
}

impl Entry {
    /// The aliases, operands and availability on one line.
    fn summary(&self) -> String {
        let named = |label: &str, names: &[String]| {
            (!names.is_empty()).then(|| format!("{label} {}", list(names)))
        };
        let parts = [
            named("aliases", &self.aliases),
            (!self.operands.is_empty()).then(|| format!("operands {}", operand_list(self))),
            named("capabilities", &self.capabilities),
            named("extensions", &self.extensions),
            (self.version != Version::NEVER).then(|| format!("version {}", self.version)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }
}
