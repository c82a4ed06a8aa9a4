//! Decides which function of the new module stands for which of the old.

use super::declarations::Traits;
use super::matching::{Matching, Which};
use super::side::{FunctionPart, Side, mix};

/// A function that nothing sets apart is compared with so many of the other module's.
const MAX_CANDIDATES: usize = 64;

/// How many instructions of a function have each remainder of their hash.
type Sketch = [u32; 64];

/// `tokens` has a hash of each instruction of the two modules.
pub fn match_functions(traits: [&Traits<'_>; 2], tokens: &[Vec<u64>; 2], matching: &mut Matching) {
    let side = |which: Which| traits[which as usize].side;
    let code = |which: Which, slot: u32| {
        let range = &part_at(side(which), slot).instructions;
        &tokens[which as usize][range.start as usize..range.end as usize]
    };
    let mut slots =
        traits.map(|traits| traits.side.functions.iter().map(|part| part.slot).collect());

    matching.add_unique(&mut slots, |which, slot| traits[which as usize].interfaces[slot as usize]);
    matching.add_unique(&mut slots, |which, slot| traits[which as usize].names[slot as usize]);
    matching.add_unique(&mut slots, |which, slot| {
        code(which, slot).iter().fold(0, |hash, &token| mix(hash, token))
    });

    let sketch = |which: Which, slot: u32| {
        let mut counts: Sketch = [0; _];
        for token in code(which, slot) {
            counts[(token % 64) as usize] += 1;
        }
        counts
    };
    let [old_slots, new_slots] = &slots;
    let old_sketches: Vec<Sketch> =
        old_slots.iter().map(|&slot| sketch(Which::Old, slot)).collect();
    let new_sketches: Vec<Sketch> =
        new_slots.iter().map(|&slot| sketch(Which::New, slot)).collect();

    // Each candidate is a pair with its rank. The most alike come first, then the nearest.
    let mut candidates = Vec::new();
    for (old_place, old_sketch) in old_sketches.iter().enumerate() {
        let expected = old_place * new_slots.len() / old_slots.len();
        let near =
            new_sketches.iter().enumerate().skip(expected.saturating_sub(MAX_CANDIDATES / 2));
        for (new_place, new_sketch) in near.take(MAX_CANDIDATES) {
            let percent = unlikeness(old_sketch, new_sketch);
            // A function that is only a little changed is told from its twin by its place.
            let is_in_place = old_slots.len() == new_slots.len() && new_place == old_place;
            let rank = if is_in_place && percent < 50 { 0 } else { 1 + percent };
            candidates.push((rank, new_place.abs_diff(expected), old_place, new_place));
        }
    }
    candidates.sort_unstable();
    for (_, _, old_place, new_place) in candidates {
        matching.add(old_slots[old_place], new_slots[new_place]);
    }
}

/// From 0 for functions that look the same to 100 for those that share nothing.
fn unlikeness(first: &Sketch, second: &Sketch) -> u64 {
    let counts = first.iter().zip(second);
    let unshared: u64 = counts.clone().map(|(&a, &b)| u64::from(a.abs_diff(b))).sum();
    let total: u64 = counts.map(|(&a, &b)| u64::from(a) + u64::from(b)).sum();
    100 * unshared / total.max(1)
}

/// The part of the function in a slot, which must hold one.
fn part_at<'a>(side: &'a Side<'_>, slot: u32) -> &'a FunctionPart {
    &side.functions[side.functions.partition_point(|part| part.slot < slot)]
}

/// The new module's function that is matched with one of the old.
pub fn partner<'a>(
    old: &FunctionPart,
    new: &'a Side<'_>,
    matching: &Matching,
) -> Option<&'a FunctionPart> {
    let slot = matching.new_of(old.slot)?;
    let place = new.functions.binary_search_by_key(&slot, |part| part.slot).ok()?;
    Some(&new.functions[place])
}
