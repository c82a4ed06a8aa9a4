//! Finds the mistakes that an edit can leave in a grammar file.

use std::collections::{HashMap, HashSet};

use crate::definition::{Entry, GrammarDefinition, KindDefinition};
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

impl GrammarDefinition {
    /// The mistakes in this grammar, in the order of the file. An extended set may use the names of
    /// `core`.
    pub fn check(&self, core: &GrammarDefinition) -> Vec<Problem> {
        let core = if self.stem.is_none() { self } else { core };
        let mut checker = Checker {
            kinds: core.kinds.iter().chain(&self.kinds).map(|kind| kind.name.as_str()).collect(),
            capabilities: core.capabilities().flat_map(Entry::names).collect(),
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
            if kind.class == OperandClass::BitEnum {
                checker.bits(kind, self.stem.is_some());
            }
        }
        checker.problems.sort_by_key(|problem| problem.offset);
        checker.problems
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
            for name in entry.names() {
                if !names.insert(name) {
                    self.report(entry.offset, format!("duplicate name `{name}`"));
                }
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

    /// Checks the capabilities and the operand kinds that an entry names.
    fn references(&mut self, entry: &Entry) {
        for name in &entry.capabilities {
            if !self.capabilities.contains(name.as_str()) {
                let message = format!("`{}` names the unknown capability `{name}`", entry.name);
                self.report(entry.offset, message);
            }
        }

        let mut follows_variadic = false;
        for operand in &entry.operands {
            if !self.kinds.contains(operand.kind.as_str()) {
                self.report(operand.offset, format!("unknown operand kind `{}`", operand.kind));
            }
            if follows_variadic {
                let message = format!("`{}` has an operand after a variadic one", entry.name);
                self.report(operand.offset, message);
            }
            follows_variadic = operand.quantifier == Quantifier::Variadic;
        }
    }

    /// Checks that each value of a mask is one bit. An extended set may also name a union of its
    /// other bits, as the debug sets do with `FlagIsPublic`.
    fn bits(&mut self, kind: &KindDefinition, allows_unions: bool) {
        let values = kind.enumerants.iter().map(|entry| entry.number);
        let single_bits =
            values.filter(|value| value.is_power_of_two()).fold(0, |all, bit| all | bit);
        for Entry { name, number, offset, .. } in &kind.enumerants {
            let is_union = allows_unions && number & !single_bits == 0;
            if number.count_ones() > 1 && !is_union {
                self.report(*offset, format!("the mask `{name}` is {number:#x}, not a single bit"));
            }
        }
    }
}
