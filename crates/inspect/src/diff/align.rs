//! Lines up two runs of instructions.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, Token};
use rustc_hash::FxHashMap;

use super::matching::Which;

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

/// A long common subsequence. The library gives up on the longest where that would take long.
fn common(old: Range<u32>, new: Range<u32>, key: Key<'_>) -> Vec<(u32, u32)> {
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
