//! Lists the instructions of both modules, and which of them are equal under a matching.

use std::ops::Range;

use super::DiffLine;
use super::align::align;
use super::functions::partner;
use super::matching::{Matching, Pool, Which};
use super::side::{Side, Unordered, mix};

pub struct Listing {
    pub lines: Vec<DiffLine>,
    /// Whether both modules have the same instructions, but not in the same order.
    pub is_reordered: bool,
}

impl Listing {
    pub fn new(old: &Side<'_>, new: &Side<'_>, matching: &Matching) -> Listing {
        let lines = Vec::with_capacity(old.shapes.len() + 64);
        let mut comparison = Comparison { old, new, matching, lines };
        comparison.add_head();
        comparison.add_functions();

        let mut listing = Listing { lines: comparison.lines, is_reordered: false };
        if listing.is_same() {
            let [old_places, new_places] = [old, new].map(places);
            listing.is_reordered = listing.lines.iter().any(|line| match *line {
                DiffLine::Same { old, new } => old_places[old as usize] != new_places[new as usize],
                _ => false,
            });
        }
        listing
    }

    pub fn is_same(&self) -> bool {
        !self.is_reordered && self.lines.iter().all(|line| matches!(line, DiffLine::Same { .. }))
    }
}

/// The position of each instruction, or that of the first in its run if their order means nothing.
fn places(side: &Side<'_>) -> Vec<u32> {
    let mut places: Vec<u32> = (0..side.len()).collect();
    for index in side.head.clone().skip(1) {
        let kind = Unordered::of(side.op(index));
        if kind.is_some() && kind == Unordered::of(side.op(index - 1)) {
            places[index as usize] = places[index as usize - 1];
        }
    }
    places
}

struct Comparison<'a> {
    old: &'a Side<'a>,
    new: &'a Side<'a>,
    matching: &'a Matching,
    lines: Vec<DiffLine>,
}

impl Comparison<'_> {
    /// The one test that decides what is the same. It relies on no hash.
    fn are_equal(&self, old_index: u32, new_index: u32) -> bool {
        let Comparison { old, new, matching, .. } = self;
        let new_uses = new.uses(new_index).iter().map(|&slot| matching.old_of(slot));
        old.skeleton(old_index) == new.skeleton(new_index)
            && (old.id(old_index).is_none() || matching.old_of(new_index) == Some(old_index))
            && old.uses(old_index).iter().map(|&slot| Some(slot)).eq(new_uses)
    }

    fn hash(&self, which: Which, index: u32) -> u64 {
        let side = [self.old, self.new][which as usize];
        let hash = self.matching.operation_hash(which, side, index);
        if side.id(index).is_some() {
            mix(hash, self.matching.identity(which, index))
        } else {
            hash
        }
    }

    /// A small change to a shader can move many declarations, so these are paired in any order.
    fn add_head(&mut self) {
        let Comparison { old, new, matching, .. } = *self;
        let notes: Vec<u32> = old.head.clone().filter(|&index| old.id(index).is_none()).collect();
        let mut pool = Pool::new(notes.iter().map(|&index| (self.hash(Which::Old, index), index)));

        // Each added instruction is listed before the old one at some position.
        let mut partners = vec![None; old.head.len()];
        let mut added = Vec::new();
        let mut next_position = 0;
        for index in new.head.clone() {
            let counterpart = match new.id(index) {
                Some(_) => matching.old_of(index).filter(|slot| old.head.contains(slot)),
                None => pool.take(self.hash(Which::New, index)),
            };
            next_position = counterpart.map_or(next_position, |counterpart| counterpart + 1);
            match counterpart.filter(|&counterpart| self.are_equal(counterpart, index)) {
                Some(counterpart) => partners[counterpart as usize] = Some(index),
                None => added.push((next_position, index)),
            }
        }
        added.sort_unstable();

        // As in any diff, what is removed comes before what is added in its place.
        let mut added = added.into_iter().peekable();
        for (index, partner) in (0..).zip(partners) {
            let Some(partner) = partner else {
                self.lines.push(DiffLine::Removed(index));
                continue;
            };
            while let Some((_, new_index)) = added.next_if(|&(position, _)| position <= index) {
                self.lines.push(DiffLine::Added(new_index));
            }
            self.lines.push(DiffLine::Same { old: index, new: partner });
        }
        self.lines.extend(added.map(|(_, index)| DiffLine::Added(index)));
    }

    fn add_functions(&mut self) {
        let Comparison { old, new, matching, .. } = *self;
        let mut is_listed = vec![false; new.shapes.len()];
        let mut pairs = Vec::new();
        for old_part in &old.functions {
            let new_part = partner(old_part, new, matching);
            if let Some(new_part) = new_part {
                is_listed[new_part.slot as usize] = true;
            }
            let new_code = new_part.map_or(0..0, |part| part.instructions.clone());
            self.add_code(old_part.instructions.clone(), new_code, &mut pairs);
        }
        for part in new.functions.iter().filter(|part| !is_listed[part.slot as usize]) {
            self.lines.extend(part.instructions.clone().map(DiffLine::Added));
        }
    }

    fn add_code(&mut self, mut old: Range<u32>, mut new: Range<u32>, pairs: &mut Vec<(u32, u32)>) {
        // Most functions have not changed, and need no hashes.
        while !old.is_empty() && !new.is_empty() && self.are_equal(old.start, new.start) {
            self.lines.push(DiffLine::Same { old: old.start, new: new.start });
            old.start += 1;
            new.start += 1;
        }

        pairs.clear();
        align(old.clone(), new.clone(), &[&|which, index| self.hash(which, index)], pairs);
        pairs.retain(|&(old_index, new_index)| self.are_equal(old_index, new_index));
        for &(old_index, new_index) in &*pairs {
            self.lines.extend((old.start..old_index).map(DiffLine::Removed));
            self.lines.extend((new.start..new_index).map(DiffLine::Added));
            self.lines.push(DiffLine::Same { old: old_index, new: new_index });
            old.start = old_index + 1;
            new.start = new_index + 1;
        }
        self.lines.extend(old.map(DiffLine::Removed));
        self.lines.extend(new.map(DiffLine::Added));
    }
}
