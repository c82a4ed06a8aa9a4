//! Which slot of the new module stands for which of the old. No slot has two partners.

use rustc_hash::FxHashMap;

use super::side::{Side, Unordered, mix};

const NONE: u32 = u32::MAX;

/// One of the two modules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Which {
    Old,
    New,
}

pub struct Matching {
    new_of: Vec<u32>,
    old_of: Vec<u32>,
    /// The pairs in the order in which they were made.
    pub pairs: Vec<(u32, u32)>,
}

impl Matching {
    pub fn new(old: &Side<'_>, new: &Side<'_>) -> Matching {
        Matching {
            new_of: vec![NONE; old.slot_count()],
            old_of: vec![NONE; new.slot_count()],
            pairs: Vec::new(),
        }
    }

    /// Matches each slot with that of the same number, if the modules look alike that way.
    pub fn by_position(old: &Side<'_>, new: &Side<'_>) -> Option<Matching> {
        let looks_alike = |index: u32| {
            old.shapes[index as usize] == new.shapes[index as usize]
                && old.uses(index) == new.uses(index)
                || Unordered::of(old.op(index)).is_some()
        };
        if old.len() != new.len() || old.slot_count() != new.slot_count() {
            return None;
        }
        (0..old.len()).all(looks_alike).then(|| {
            let same: Vec<u32> = (0..old.slot_count() as u32).collect();
            Matching { new_of: same.clone(), old_of: same, pairs: Vec::new() }
        })
    }

    #[inline]
    pub fn new_of(&self, old: u32) -> Option<u32> {
        Some(self.new_of[old as usize]).filter(|&new| new != NONE)
    }

    #[inline]
    pub fn old_of(&self, new: u32) -> Option<u32> {
        Some(self.old_of[new as usize]).filter(|&old| old != NONE)
    }

    /// The old slot of the pair that a slot belongs to.
    #[inline]
    pub fn pair_of(&self, which: Which, slot: u32) -> Option<u32> {
        match which {
            Which::Old => self.new_of(slot).map(|_| slot),
            Which::New => self.old_of(slot),
        }
    }

    /// Does nothing if either has a partner.
    #[inline]
    pub fn add(&mut self, old: u32, new: u32) {
        if self.new_of(old).is_none() && self.old_of(new).is_none() {
            self.new_of[old as usize] = new;
            self.old_of[new as usize] = old;
            self.pairs.push((old, new));
        }
    }

    /// Matches those of the slots whose key comes up once in each module, and takes them out of the
    /// lists. A key of 0 matches nothing.
    pub fn add_unique(&mut self, slots: &mut [Vec<u32>; 2], key: impl Fn(Which, u32) -> u64) {
        for (old, new) in unique_pairs(slots, &key) {
            self.add(old, new);
        }
        self.drop_matched(slots);
    }

    /// Takes the slots that have a partner out of a list for each module.
    pub fn drop_matched(&self, [old, new]: &mut [Vec<u32>; 2]) {
        old.retain(|&slot| self.new_of(slot).is_none());
        new.retain(|&slot| self.old_of(slot).is_none());
    }

    /// A hash that is the same for instructions that are equal but for their results.
    #[inline]
    pub fn operation_hash(&self, which: Which, side: &Side<'_>, index: u32) -> u64 {
        let uses = side.uses(index).iter();
        uses.fold(side.shapes[index as usize], |hash, &slot| mix(hash, self.identity(which, slot)))
    }

    /// A number that a slot shares with its partner, and with no other.
    #[inline]
    pub fn identity(&self, which: Which, slot: u32) -> u64 {
        match which {
            Which::Old => slot.into(),
            Which::New => self.old_of(slot).map_or(u64::from(slot) | 1 << 32, u64::from),
        }
    }
}

/// The pairs of slots whose key comes up once in each list, in the order of the old list. A key of
/// 0 gives no pair.
pub fn unique_pairs(slots: &[Vec<u32>; 2], key: &dyn Fn(Which, u32) -> u64) -> Vec<(u32, u32)> {
    const SEVERAL: u32 = NONE - 1;
    let mut owners: FxHashMap<u64, [u32; 2]> = FxHashMap::default();
    owners.reserve(slots[0].len());
    for which in [Which::Old, Which::New] {
        for &slot in &slots[which as usize] {
            let owner = &mut owners.entry(key(which, slot)).or_insert([NONE; 2])[which as usize];
            *owner = if *owner == NONE { slot } else { SEVERAL };
        }
    }

    owners.remove(&0);
    let of_old = slots[0].iter().filter_map(|&slot| owners.get(&key(Which::Old, slot)));
    of_old
        .filter(|pair| pair.iter().all(|&slot| slot < SEVERAL))
        .map(|&[old, new]| (old, new))
        .collect()
}

/// Instructions by a hash, to be taken in their order.
pub struct Pool {
    first: FxHashMap<u64, u32>,
    /// Each instruction with the place of the next that has its hash.
    entries: Vec<(u32, u32)>,
}

impl Pool {
    pub fn new(items: impl DoubleEndedIterator<Item = (u64, u32)> + ExactSizeIterator) -> Pool {
        let mut pool =
            Pool { first: FxHashMap::default(), entries: Vec::with_capacity(items.len()) };
        pool.first.reserve(items.len());
        for (hash, index) in items.rev() {
            let next = pool.first.insert(hash, pool.entries.len() as u32).unwrap_or(NONE);
            pool.entries.push((index, next));
        }
        pool
    }

    pub fn take(&mut self, hash: u64) -> Option<u32> {
        let first = self.first.get_mut(&hash)?;
        let &(index, next) = self.entries.get(*first as usize)?;
        *first = next;
        Some(index)
    }
}
