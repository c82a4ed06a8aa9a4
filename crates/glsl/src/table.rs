//! A hash table from numbers to numbers.
//!
//! Types, constants and overloads are looked up for nearly every expression. With one type of key
//! for them all, their tables share one copy of the code.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// Such as a type and the bits of a constant.
pub type Key = (u32, u64);

/// A key with its value, in 16 bytes.
struct Entry {
    wide: u64,
    narrow: u32,
    value: u32,
}

impl Entry {
    #[inline]
    fn key(&self) -> Key {
        (self.narrow, self.wide)
    }
}

#[derive(Default)]
pub struct Table(HashTable<Entry>);

/// The entries that a table first makes room for, so that it seldom grows in a small shader.
const FIRST_CAPACITY: usize = 28;

#[inline]
fn hash(key: Key) -> u64 {
    FxBuildHasher.hash_one(key)
}

/// Stands in a key for a list of any length. Two lists may share it, so use [`Table::find`]. Its
/// high bits depend on all bits of the list.
#[inline]
pub fn digest(words: impl Iterator<Item = u32>) -> u64 {
    words.fold(1, |digest: u64, word| {
        (digest.rotate_left(26) ^ u64::from(word)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}

impl Table {
    /// Makes room for so many more entries.
    #[inline(never)]
    pub fn reserve(&mut self, entries: usize) {
        self.0.reserve(entries, |entry| hash(entry.key()));
    }

    /// The value of a key that has at most one.
    #[inline(never)]
    pub fn get(&self, key: Key) -> Option<u32> {
        self.find(key, |_| true)
    }

    /// The wanted one among the values of a key.
    #[inline]
    pub fn find(&self, key: Key, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let found = self.0.find(hash(key), |entry| entry.key() == key && is_wanted(entry.value));
        found.map(|entry| entry.value)
    }

    /// Gives a key this one value, and returns the one that it had.
    #[inline(never)]
    pub fn set(&mut self, key: Key, value: u32) -> Option<u32> {
        if let Some(entry) = self.0.find_mut(hash(key), |entry| entry.key() == key) {
            return Some(std::mem::replace(&mut entry.value, value));
        }
        self.add(key, value);
        None
    }

    /// Gives a key one more value.
    #[inline(never)]
    pub fn add(&mut self, key: Key, value: u32) {
        if self.0.capacity() == 0 {
            self.reserve(FIRST_CAPACITY);
        }
        let (narrow, wide) = key;
        self.0.insert_unique(hash(key), Entry { wide, narrow, value }, |entry| hash(entry.key()));
    }

    /// In no particular order.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.0.iter().map(Entry::key)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_key_keeps_its_last_value_while_the_table_grows() {
        let mut table = Table::default();
        assert_eq!(table.get((0, 0)), None);

        let key = |number: u32| (number % 3, f64::from(number).to_bits());
        for number in 0..1000 {
            assert_eq!(table.set(key(number), 0), None);
            assert_eq!(table.set(key(number), number), Some(0));
        }
        for number in 0..2000 {
            assert_eq!(table.get(key(number)), (number < 1000).then_some(number));
        }
        assert_eq!(table.keys().count(), 1000);
    }

    #[test]
    fn the_values_of_one_key_are_told_apart() {
        let mut table = Table::default();
        for value in 0..100 {
            table.add((7, 7), value);
        }
        for wanted in 0..200 {
            let found = table.find((7, 7), |value| value == wanted);
            assert_eq!(found, (wanted < 100).then_some(wanted));
        }
    }
}
