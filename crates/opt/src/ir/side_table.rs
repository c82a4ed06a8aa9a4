//! What a pass knows about instructions, kept apart from them.

use spirant_spirv::Id;

use super::program::Program;

/// A value for some of the instructions of a program.
///
/// Its memory follows the size of the whole program. So a pass over functions makes one table, and
/// clears it for each function, which takes constant time.
#[derive(Clone, Debug)]
pub struct SideTable<T> {
    /// Each value with the age at which it was set. It counts while that is the table's.
    entries: Vec<(u32, T)>,
    age: u32,
}

/// A set of instructions.
pub type IdSet = SideTable<()>;

impl<T> Default for SideTable<T> {
    fn default() -> SideTable<T> {
        SideTable { entries: Vec::new(), age: 1 }
    }
}

impl<T: Copy + Default> SideTable<T> {
    /// The value of this very id. An alias is not followed.
    #[inline]
    pub fn get(&self, id: Id) -> Option<T> {
        match self.entries.get(id.0 as usize) {
            Some(&(age, value)) if age == self.age => Some(value),
            _ => None,
        }
    }

    #[inline]
    pub fn contains(&self, id: Id) -> bool {
        self.get(id).is_some()
    }

    #[inline]
    pub fn set(&mut self, id: Id, value: T) {
        let index = id.0 as usize;
        if index >= self.entries.len() {
            self.grow(index);
        }
        self.entries[index] = (self.age, value);
    }

    /// Forgets every value, and makes room at once for all the rows that the program has room for.
    pub fn clear_for(&mut self, program: &Program) {
        self.clear();
        if self.entries.len() < program.insts.len() {
            self.entries = vec![(0, T::default()); program.insts.capacity()];
        }
    }

    /// Forgets every value.
    pub fn clear(&mut self) {
        self.age = self.age.wrapping_add(1);
        // Once the ages have run out, an old entry could look new.
        if self.age == 0 {
            *self = SideTable::default();
        }
    }

    #[cold]
    fn grow(&mut self, index: usize) {
        self.entries.resize(index + index / 2 + 64, (0, T::default()));
    }
}

impl IdSet {
    /// Adds an instruction, and gives whether it is new.
    #[inline]
    pub fn insert(&mut self, id: Id) -> bool {
        let is_new = !self.contains(id);
        self.set(id, ());
        is_new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_grows_and_forgets_even_when_its_age_runs_out() {
        let mut table = SideTable::default();
        table.set(Id(1000), 7);
        assert_eq!([Id(999), Id(1000), Id(9999)].map(|id| table.get(id)), [None, Some(7), None]);
        table.clear();
        assert_eq!(table.get(Id(1000)), None);

        table.age = u32::MAX;
        table.clear();
        assert_eq!([Id(999), Id(1000)].map(|id| table.get(id)), [None, None]);
    }
}
