//! Lines up two runs of instructions.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Token};
use rustc_hash::FxHashMap;

use super::matching::{Which, unique_pairs};

/// The longest runs that are compared as a whole, which can take the product of their lengths.
const WINDOW: u32 = 512;

/// Gives a hash of an instruction. Those with the same hash may be lined up.
pub type Key<'a> = &'a dyn Fn(Which, u32) -> u64;

/// Appends the pairs of instructions that line up, in order. The first key is the most telling,
/// and each later one is tried on the gaps that are left.
pub fn align(old: Range<u32>, new: Range<u32>, keys: &[Key<'_>], pairs: &mut Vec<(u32, u32)>) {
    let Some((key, weaker)) = keys.split_first() else { return };
    let are_alike = |&(old, new): &(u32, u32)| key(Which::Old, old) == key(Which::New, new);

    // Most of two runs is the same, and needs no table.
    let before = pairs.len();
    pairs.extend(old.clone().zip(new.clone()).take_while(are_alike));
    let common_start = (pairs.len() - before) as u32;
    let old = old.start + common_start..old.end;
    let new = new.start + common_start..new.end;
    let backwards = old.clone().rev().zip(new.clone().rev());
    let common_end = backwards.take_while(are_alike).count() as u32;

    let mut next = (old.start, new.start);
    let ends = (old.end - common_end, new.end - common_end);
    for (old_index, new_index) in common(old.start..ends.0, new.start..ends.1, key) {
        align(next.0..old_index, next.1..new_index, weaker, pairs);
        pairs.push((old_index, new_index));
        next = (old_index + 1, new_index + 1);
    }
    align(next.0..ends.0, next.1..ends.1, weaker, pairs);
    pairs.extend((ends.0..old.end).zip(ends.1..new.end));
}

/// A long common subsequence, in time that grows in step with the runs.
fn common(old: Range<u32>, new: Range<u32>, key: Key<'_>) -> Vec<(u32, u32)> {
    if old.len().max(new.len()) <= WINDOW as usize || old.is_empty() || new.is_empty() {
        return longest_common(old, new, key);
    }
    let mut pairs = Vec::new();
    let mut next = (old.start, new.start);
    for anchor in anchors(old.clone(), new.clone(), key) {
        add_by_windows(next.0..anchor.0, next.1..anchor.1, key, &mut pairs);
        pairs.push(anchor);
        next = (anchor.0 + 1, anchor.1 + 1);
    }
    add_by_windows(next.0..old.end, next.1..new.end, key, &mut pairs);
    pairs
}

/// Of the instructions whose hash each run has once, the most that are in the same order in both.
fn anchors(old: Range<u32>, new: Range<u32>, key: Key<'_>) -> Vec<(u32, u32)> {
    let candidates = unique_pairs(&[old.collect(), new.collect()], key);
    // This is patience sorting. `ends` has the last candidate of the best chain of each length.
    let mut ends: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(candidates.len());
    for (place, &(_, new_index)) in candidates.iter().enumerate() {
        let length = ends.partition_point(|&end| candidates[end].1 < new_index);
        previous.push(ends[..length].last().copied());
        match ends.get_mut(length) {
            Some(end) => *end = place,
            None => ends.push(place),
        }
    }

    let chain = std::iter::successors(ends.last().copied(), |&place| previous[place]);
    let mut anchors: Vec<(u32, u32)> = chain.map(|place| candidates[place]).collect();
    anchors.reverse();
    anchors
}

/// Compares a window at a time, and trusts the first half of each.
fn add_by_windows(
    mut old: Range<u32>,
    mut new: Range<u32>,
    key: Key<'_>,
    pairs: &mut Vec<(u32, u32)>,
) {
    while old.len().max(new.len()) > WINDOW as usize && !old.is_empty() && !new.is_empty() {
        let window = |run: &Range<u32>| run.start..run.end.min(run.start + WINDOW);
        let halves = (old.start + WINDOW / 2, new.start + WINDOW / 2);
        let is_past_half =
            |old: &Range<u32>, new: &Range<u32>| old.start >= halves.0 || new.start >= halves.1;
        for pair in longest_common(window(&old), window(&new), key) {
            if !is_past_half(&old, &new) {
                pairs.push(pair);
                old.start = pair.0 + 1;
                new.start = pair.1 + 1;
            }
        }

        // Where little is alike, the longer run gives way.
        if !is_past_half(&old, &new) {
            if old.len() > new.len() {
                old.start = halves.0.min(old.end)
            } else {
                new.start = halves.1.min(new.end)
            }
        }
    }
    pairs.extend(longest_common(old, new, key));
}

fn longest_common(old: Range<u32>, new: Range<u32>, key: Key<'_>) -> Vec<(u32, u32)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let mut numbers: FxHashMap<u64, u32> = FxHashMap::default();
    numbers.reserve(old.len());
    let mut tokens = |which, range: &Range<u32>| -> Vec<Token> {
        let token = |index| {
            let next = numbers.len() as u32;
            Token(*numbers.entry(key(which, index)).or_insert(next))
        };
        range.clone().map(token).collect()
    };
    let old_tokens = tokens(Which::Old, &old);
    let new_tokens = tokens(Which::New, &new);

    let mut diff = Diff::default();
    diff.compute_with(Algorithm::Myers, &old_tokens, &new_tokens, numbers.len() as u32);
    let old_kept = old.clone().filter(|index| !diff.is_removed(index - old.start));
    let new_kept = new.clone().filter(|index| !diff.is_added(index - new.start));
    old_kept.zip(new_kept).collect()
}
