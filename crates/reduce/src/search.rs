//! What the reducers share: asking the test, and trying edits by halves.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::Verdict;

/// The caller's test, with a memory of what it has refused.
pub struct Tester<'t, T: ?Sized> {
    test: &'t mut dyn FnMut(&T) -> Verdict,
    refused: FxHashSet<u64>,
    pub has_stopped: bool,
}

impl<'t, T: Hash + ?Sized> Tester<'t, T> {
    pub fn new(test: &'t mut dyn FnMut(&T) -> Verdict) -> Self {
        Tester { test, refused: FxHashSet::default(), has_stopped: false }
    }

    /// Whether a candidate is valid and interesting.
    pub fn accepts(&mut self, candidate: &T, is_valid: impl FnOnce() -> bool) -> bool {
        let hash = FxBuildHasher.hash_one(candidate);
        if self.has_stopped || self.refused.contains(&hash) {
            return false;
        }
        let verdict = if is_valid() { (self.test)(candidate) } else { Verdict::Uninteresting };
        self.has_stopped = verdict == Verdict::Stop;
        if verdict != Verdict::Interesting {
            self.refused.insert(hash);
        }
        verdict == Verdict::Interesting
    }
}

/// Gets `attempt` to accept as many of the items as it can, and gives the others in order.
///
/// The later half is tried first, since what comes later may use what comes earlier.
pub fn bisect<T: Clone>(items: &[T], attempt: &mut dyn FnMut(&[T]) -> bool) -> Vec<T> {
    let mut refused = Vec::new();
    if !items.is_empty() && !attempt(items) {
        split(items, attempt, &mut refused);
    }
    refused.reverse();
    refused
}

/// The items have been refused as a whole.
fn split<T: Clone>(items: &[T], attempt: &mut dyn FnMut(&[T]) -> bool, refused: &mut Vec<T>) {
    if let [item] = items {
        return refused.push(item.clone());
    }
    let (earlier, later) = items.split_at(items.len() / 2);
    let refused_before = refused.len();
    if !attempt(later) {
        split(later, attempt, refused);
    }
    // If all of the later half went, to try the earlier one would be to try the whole again.
    if refused.len() == refused_before || !attempt(earlier) {
        split(earlier, attempt, refused);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_attempts_grow_with_the_logarithm_of_the_items() {
        let items: Vec<u32> = (0..4096).collect();
        for needed in [&[0][..], &[4095], &[1234], &[7, 2000, 2001]] {
            let mut attempts = 0;
            let refused = bisect(&items, &mut |chunk| {
                attempts += 1;
                !chunk.iter().any(|item| needed.contains(item))
            });
            assert_eq!(refused, needed);
            assert!(attempts <= 1 + 2 * 12 * needed.len(), "{attempts} for {needed:?}");
        }
    }
}
