//! A hash table from numbers to numbers.
//!
//! Types, constants and overloads are looked up for nearly every expression. This does that in a
//! third of the instructions of a general map, and all its users share one copy of its code.

/// Such as a type and the bits of a constant.
pub type Key = (u32, u64);

#[derive(Clone, Copy, Default)]
struct Slot {
    wide: u64,
    narrow: u32,
    /// One more than the value, and zero in a free slot.
    content: u32,
}

/// Its values are below `u32::MAX`.
#[derive(Default)]
pub struct Table {
    /// None, or a power of two of them. At most half are taken, so a search soon finds a free one.
    slots: Vec<Slot>,
    taken: usize,
    /// What leaves of a hash the position of a slot.
    shift: u32,
}

/// Adds a word to a hash. The high bits of the result depend on all bits of both.
#[inline]
fn mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(26) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// Stands in a key for a list of any length. Two lists may share it, so use [`Table::find`].
#[inline]
pub fn digest(words: impl Iterator<Item = u32>) -> u64 {
    words.fold(1, |hash, word| mix(hash, word.into()))
}

impl Table {
    /// Makes room for so many more entries.
    #[inline]
    pub fn reserve(&mut self, entries: usize) {
        let slots = 2 * (self.taken + entries);
        if slots > self.slots.len() {
            self.grow(slots);
        }
    }

    #[inline(never)]
    fn grow(&mut self, least: usize) {
        let count = least.max(32).next_power_of_two();
        let old = std::mem::replace(&mut self.slots, vec![Slot::default(); count]);
        self.shift = u64::BITS - count.ilog2();
        for slot in old.into_iter().filter(|slot| slot.content != 0) {
            let free = self.search((slot.narrow, slot.wide), |_| false);
            self.slots[free] = slot;
        }
    }

    /// The position of the entry of this key whose value is wanted, or else of a free slot.
    #[inline]
    fn search(&self, (narrow, wide): Key, is_wanted: impl Fn(u32) -> bool) -> usize {
        let mut position = (mix(mix(0, narrow.into()), wide) >> self.shift) as usize;
        while let Some(slot) = self.slots.get(position)
            && slot.content != 0
            && !(slot.wide == wide && slot.narrow == narrow && is_wanted(slot.content - 1))
        {
            position = (position + 1) & (self.slots.len() - 1);
        }
        position
    }

    /// The value of a key that has at most one.
    #[inline(never)]
    pub fn get(&self, key: Key) -> Option<u32> {
        self.find(key, |_| true)
    }

    /// The wanted one among the values of a key.
    #[inline]
    pub fn find(&self, key: Key, is_wanted: impl Fn(u32) -> bool) -> Option<u32> {
        self.slots.get(self.search(key, is_wanted))?.content.checked_sub(1)
    }

    /// Gives a key this one value, and returns the one that it had.
    #[inline(never)]
    pub fn set(&mut self, key: Key, value: u32) -> Option<u32> {
        self.reserve(1);
        self.fill(self.search(key, |_| true), key, value)
    }

    /// Gives a key one more value.
    #[inline(never)]
    pub fn add(&mut self, key: Key, value: u32) {
        self.reserve(1);
        self.fill(self.search(key, |_| false), key, value);
    }

    #[inline]
    fn fill(&mut self, position: usize, (narrow, wide): Key, value: u32) -> Option<u32> {
        let slot = Slot { wide, narrow, content: value + 1 };
        let old = std::mem::replace(&mut self.slots[position], slot).content.checked_sub(1);
        self.taken += usize::from(old.is_none());
        old
    }

    /// In no particular order.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.slots.iter().filter(|slot| slot.content != 0).map(|slot| (slot.narrow, slot.wide))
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
