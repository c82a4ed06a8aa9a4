//! One difference between two grammars, and its text.

use std::fmt;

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

/// What a change is about. The fields are those of [`Change`].
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub group: &'a str,
    pub name: &'a str,
    pub number: Option<u32>,
}

/// The changes that have been found so far.
#[derive(Default)]
pub(super) struct Changes(pub Vec<Change>);

impl Changes {
    pub fn push(
        &mut self,
        subject: Subject<'_>,
        aspect: Aspect,
        [old, new]: [String; 2],
        is_breaking: bool,
    ) {
        let group = subject.group.into();
        let name = subject.name.into();
        self.0.push(Change { group, name, number: subject.number, aspect, old, new, is_breaking });
    }

    /// Notes a change if the old and the new text differ.
    pub fn compare(
        &mut self,
        subject: Subject<'_>,
        aspect: Aspect,
        [old, new]: [String; 2],
        is_breaking: bool,
    ) {
        if old != new {
            self.push(subject, aspect, [old, new], is_breaking);
        }
    }

    pub fn added(&mut self, subject: Subject<'_>, summary: String) {
        self.push(subject, Aspect::Added, [String::new(), summary], false);
    }

    pub fn removed(&mut self, subject: Subject<'_>) {
        self.push(subject, Aspect::Removed, Default::default(), true);
    }
}
