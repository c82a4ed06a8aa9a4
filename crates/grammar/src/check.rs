//! Finds the mistakes that an edit can leave in a grammar file.

use std::collections::{HashMap, HashSet};

use crate::definition::{Definition, Entry, KindDefinition};
use crate::{OperandClass, Quantifier};

/// A mistake in a grammar file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The byte offset in the file.
    pub offset: usize,
    /// What is wrong.
    pub message: String,
}

impl Definition {
    /// The mistakes in this grammar, in the order of the file. An extended set may use the names of
    /// `core`.
    pub fn check(&self, core: &Definition) -> Vec<Problem> {
        let core = if self.stem.is_none() { self } else { core };
        let capabilities = core
            .kinds
            .iter()
            .filter(|kind| kind.name == "Capability")
            .flat_map(|kind| &kind.enumerants);
        let mut checker = Checker {
            kinds: core.kinds.iter().chain(&self.kinds).map(|kind| kind.name.as_str()).collect(),
            capabilities: capabilities.flat_map(Entry::names).collect(),
            repeats_aliases: self.stem.is_none()
                && self.entries().all(|entry| entry.aliases.is_empty()),
            problems: Vec::new(),
        };
        checker.entries(&self.instructions, "opcode");

        let mut kind_names = HashSet::new();
        for kind in &self.kinds {
            if !kind_names.insert(&kind.name) {
                checker.report(kind.offset, format!("duplicate operand kind `{}`", kind.name));
            }
            checker.entries(&kind.enumerants, "value");
            checker.bits(kind, self.stem.is_some());
        }
        checker.problems.sort_by_key(|problem| problem.offset);
        checker.problems
    }

    /// Every instruction and enumerant.
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.instructions.iter().chain(self.kinds.iter().flat_map(|kind| &kind.enumerants))
    }
}

struct Checker<'d> {
    kinds: HashSet<&'d str>,
    capabilities: HashSet<&'d str>,
    /// Whether the file has the older layout, in which an alias is a second entry with the same
    /// number.
    repeats_aliases: bool,
    problems: Vec<Problem>,
}

impl Checker<'_> {
    fn report(&mut self, offset: usize, message: String) {
        self.problems.push(Problem { offset, message });
    }

    fn entries(&mut self, entries: &[Entry], number_name: &str) {
        let mut names = HashSet::new();
        let mut numbers = HashMap::new();
        for entry in entries {
            for name in entry.names().filter(|name| !names.insert(*name)) {
                self.report(entry.offset, format!("duplicate name `{name}`"));
            }
            if let Some(first) = numbers.insert(entry.number, entry)
                && !(self.repeats_aliases && first.shape().eq(entry.shape()))
            {
                let message = format!(
                    "`{}` has the {number_name} {} of `{}`",
                    entry.name, entry.number, first.name
                );
                self.report(entry.offset, message);
            }
            self.references(entry);
        }
    }

    fn references(&mut self, entry: &Entry) {
        for name in &entry.capabilities {
            if !self.capabilities.contains(name.as_str()) {
                self.report(
                    entry.offset,
                    format!("`{}` names the unknown capability `{name}`", entry.name),
                );
            }
        }

        let mut follows_variadic = false;
        for operand in &entry.operands {
            if !self.kinds.contains(operand.kind.as_str()) {
                self.report(operand.offset, format!("unknown operand kind `{}`", operand.kind));
            }
            if follows_variadic {
                self.report(
                    operand.offset,
                    format!("`{}` has an operand after a variadic one", entry.name),
                );
            }
            follows_variadic = operand.quantifier == Quantifier::Variadic;
        }
    }

    /// An extended set may name a union of its other bits, as the debug sets do with
    /// `FlagIsPublic`.
    fn bits(&mut self, kind: &KindDefinition, allows_unions: bool) {
        let values = kind.enumerants.iter().map(|entry| entry.number);
        let named = values
            .filter(|value| allows_unions && value.is_power_of_two())
            .fold(0, |all, bit| all | bit);
        for entry in kind.enumerants.iter().filter(|_| kind.class == OperandClass::BitEnum) {
            if entry.number.count_ones() > 1 && entry.number & !named != 0 {
                self.report(
                    entry.offset,
                    format!("the mask `{}` is {:#x}, not a single bit", entry.name, entry.number),
                );
            }
        }
    }
}
