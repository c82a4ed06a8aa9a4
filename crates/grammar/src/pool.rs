//! Tables without repetition.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::tables::Span;

/// A table in which equal runs of rows are stored once.
pub struct Pool<T> {
    pub rows: Vec<T>,
    runs: HashTable<Span>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool { rows: Vec::new(), runs: HashTable::new() }
    }
}

impl<T: Clone + Eq + Hash> Pool<T> {
    pub fn with_capacity(rows: usize, runs: usize) -> Self {
        Pool { rows: Vec::with_capacity(rows), runs: HashTable::with_capacity(runs) }
    }

    /// The place of a run, which is added unless it is there.
    pub fn add(&mut self, run: &[T]) -> Span {
        let Pool { rows, runs } = self;
        let hash = |run: &[T]| FxBuildHasher.hash_one(run);
        let is_same = |span: &Span| rows[span.range()] == *run;
        let entry = runs.entry(hash(run), is_same, |span| hash(&rows[span.range()]));
        let add = || {
            rows.extend_from_slice(run);
            span_since(rows.len() - run.len(), rows)
        };
        *entry.or_insert_with(add).get()
    }
}

/// The rows from `start` to the end.
pub fn span_since<T>(start: usize, rows: &[T]) -> Span {
    Span(start as u32, (rows.len() - start) as u32)
}
