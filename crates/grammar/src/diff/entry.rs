//! Compares two revisions of one instruction or enumerant.

use std::collections::{BTreeSet, HashMap};

use super::change::{Aspect, Changes, Subject};
use crate::definition::Entry;
use crate::{Quantifier, Version};

pub struct Comparison<'a> {
    pub subject: Subject<'a>,
    pub old: &'a Entry,
    pub new: &'a Entry,
    pub changes: &'a mut Changes,
}

impl Comparison<'_> {
    /// `operands` is what the entry's operands are called. `capabilities` gives the value of each
    /// capability's name, in the old and in the new grammar.
    pub fn all(mut self, operands: Aspect, capabilities: &[HashMap<&str, u32>; 2]) {
        let Comparison { old, new, .. } = self;
        self.names();
        self.compare(operands, operand_list, !accepts_all_of(new, old));
        self.capabilities(capabilities);

        // What SPIR-V 1.0 has needs no extension, so it can lose one without harm.
        let loses_extension = !extensions(old).is_subset(&extensions(new));
        let needs_extension = new.version > Version::V1_0;
        self.compare(
            Aspect::Extensions,
            |entry| list(extensions(entry)),
            loses_extension && needs_extension,
        );

        let starts_later = new.version > old.version;
        self.compare(Aspect::Version, |entry| entry.version.to_string(), starts_later);
        let ends_sooner = new.last_version < old.last_version;
        self.compare(Aspect::LastVersion, |entry| entry.last_version.to_string(), ends_sooner);
        self.compare(Aspect::Provisional, |entry| entry.provisional.to_string(), false);
    }

    /// Notes a change if the two revisions give different text.
    fn compare(&mut self, aspect: Aspect, text: impl Fn(&Entry) -> String, is_breaking: bool) {
        self.changes.compare(self.subject, aspect, [self.old, self.new].map(text), is_breaking);
    }

    fn names(&mut self) {
        // Which of its names is the main one does not matter.
        let [old_names, new_names] =
            [self.old, self.new].map(|entry| entry.names().collect::<BTreeSet<_>>());
        if old_names == new_names {
            return;
        }

        let is_lost = |name: &String| !new_names.contains(name.as_str());
        self.compare(Aspect::Renamed, |entry| entry.name.clone(), is_lost(&self.old.name));
        let loses_alias = self.old.aliases.iter().any(is_lost);
        self.compare(Aspect::Aliases, |entry| list(&entry.aliases), loses_alias);
    }

    fn capabilities(&mut self, [old_values, new_values]: &[HashMap<&str, u32>; 2]) {
        let before = capability_set(self.old, old_values);
        let after = capability_set(self.new, new_values);
        if before == after {
            return;
        }

        // A capability lists those that it implies. Any other entry lists those that enable it, and
        // with an empty list it needs none.
        let loses_one = !before.is_subset(&after);
        let is_breaking = match self.subject.group {
            "Capability" => loses_one,
            _ => !after.is_empty() && (before.is_empty() || loses_one),
        };
        let lists = [self.old, self.new].map(|entry| list(&entry.capabilities));
        self.changes.push(self.subject, Aspect::Capabilities, lists, is_breaking);
    }
}

/// The capabilities of an entry by value, so that another name for one is no change. One that is
/// unknown goes by its name.
fn capability_set<'e>(
    entry: &'e Entry,
    values: &HashMap<&str, u32>,
) -> BTreeSet<Result<u32, &'e str>> {
    let names = entry.capabilities.iter().map(String::as_str);
    names.map(|name| values.get(name).copied().ok_or(name)).collect()
}

fn extensions(entry: &Entry) -> BTreeSet<&String> {
    entry.extensions.iter().collect()
}

/// Whether every operand list that `old` allows is still allowed.
fn accepts_all_of(new: &Entry, old: &Entry) -> bool {
    let mut new_shape = new.shape();
    old.shape().all(|old| new_shape.next().is_some_and(|new| covers(new, old)))
        && new_shape.all(|(_, quantifier)| quantifier != Quantifier::One)
}

/// Whether a new operand allows all that an old one did.
fn covers(
    (kind, quantifier): (&str, Quantifier),
    (old_kind, old_quantifier): (&str, Quantifier),
) -> bool {
    // A scope or a memory semantics is still an id.
    let is_id = |kind: &str| matches!(kind, "IdRef" | "IdScope" | "IdMemorySemantics");
    let is_same_kind = kind == old_kind || (is_id(kind) && is_id(old_kind));
    let is_looser = quantifier == Quantifier::Variadic || old_quantifier == Quantifier::One;
    is_same_kind && (quantifier == old_quantifier || is_looser)
}

/// The aliases, operands and availability of an entry on one line.
pub fn summary(entry: &Entry) -> String {
    let lists = [
        ("aliases", list(&entry.aliases)),
        ("operands", operand_list(entry)),
        ("capabilities", list(&entry.capabilities)),
        ("extensions", list(&entry.extensions)),
    ];
    let mut parts = Vec::new();
    for (label, items) in lists {
        if items != "()" {
            parts.push(format!("{label} {items}"));
        }
    }
    if entry.version != Version::NEVER {
        parts.push(format!("version {}", entry.version));
    }
    parts.join(", ")
}

fn operand_list(entry: &Entry) -> String {
    list(entry.shape().map(|(kind, quantifier)| format!("{kind}{}", quantifier.suffix())))
}

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    format!("({})", items.join(", "))
}
