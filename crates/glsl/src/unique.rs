//! Instructions that a section holds only once, such as types, constants and strings.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use spirant_spirv::{Id, Op, Section};

use crate::table::Table;

/// Where each is in its section, so that no words need to be kept twice.
#[derive(Default)]
pub struct Unique(Table);

impl Unique {
    /// Takes back the last instruction of a section if an earlier one differs only in its id, and
    /// gives that id. The last begins at `start`, and `result` is the position of its id.
    pub fn merge_last(&mut self, section: &mut Section, start: usize, result: usize) -> Option<Id> {
        let (earlier, last) = section.words().split_at(start);
        // One that is too long has been left out, and its module will be refused.
        let (before, [_, after @ ..]) = last.split_at_checked(result)? else { return None };

        // The first word has the opcode and the length, and the type follows if there is one.
        let key = (before[0], FxBuildHasher.hash_one((before[result - 1], after)));
        let is_same = |other: u32| {
            let other = &earlier[other as usize..];
            other[result - 1] == before[result - 1] && other[result + 1..].starts_with(after)
        };
        let Some(other) = self.0.find(key, is_same) else {
            self.0.add(key, start as u32);
            return None;
        };

        let id = Id(earlier[other as usize + result]);
        section.truncate(start);
        Some(id)
    }

    pub fn has(&self, op: Op) -> bool {
        self.0.keys().any(|(first_word, _)| first_word as u16 == op.0)
    }
}
