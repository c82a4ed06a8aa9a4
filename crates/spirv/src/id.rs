//! Ids, and tables indexed by them.

use std::fmt;
use std::ops::{Index, IndexMut};

use rustc_hash::FxHashMap;

/// A result id. Zero is never a valid one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Id(pub u32);

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "%{}", self.0)
    }
}

/// A value for every id, the default until it is set.
///
/// Low ids index an array and the others a hash table, so memory follows the size of a module and
/// not its bound.
#[derive(Clone, Debug, Default)]
pub struct IdMap<T> {
    dense: Vec<T>,
    sparse: FxHashMap<u32, T>,
    default: T,
}

impl<T: Clone + Default> IdMap<T> {
    /// A table whose array holds the ids below `dense_ids`.
    pub fn new(dense_ids: usize) -> Self {
        IdMap {
            dense: vec![T::default(); dense_ids],
            sparse: FxHashMap::default(),
            default: T::default(),
        }
    }

    #[cold]
    fn sparse_mut(sparse: &mut FxHashMap<u32, T>, id: Id) -> &mut T {
        sparse.entry(id.0).or_default()
    }
}

impl<T> IdMap<T> {
    #[cold]
    fn sparse(&self, id: Id) -> &T {
        self.sparse.get(&id.0).unwrap_or(&self.default)
    }
}

impl<T> Index<Id> for IdMap<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: Id) -> &T {
        self.dense.get(id.0 as usize).unwrap_or_else(|| self.sparse(id))
    }
}

impl<T: Clone + Default> IndexMut<Id> for IdMap<T> {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut T {
        self.dense.get_mut(id.0 as usize).unwrap_or_else(|| Self::sparse_mut(&mut self.sparse, id))
    }
}
