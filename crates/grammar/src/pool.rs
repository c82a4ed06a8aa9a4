//! Tables without repetition.

use std::collections::HashMap;

use crate::tables::Span;

/// A table in which equal runs of rows are stored once.
pub struct Pool<T> {
    pub rows: Vec<T>,
    runs: HashMap<Vec<T>, Span>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Pool { rows: Vec::new(), runs: HashMap::new() }
    }
}

impl<T: Clone + Eq + std::hash::Hash> Pool<T> {
    /// The place of a run, which is added unless it is there.
    pub fn add(&mut self, run: &[T]) -> Span {
        *self.runs.entry(run.to_vec()).or_insert_with(|| {
            self.rows.extend_from_slice(run);
            span_since(self.rows.len() - run.len(), &self.rows)
        })
    }
}

/// The rows from `start` to the end.
pub fn span_since<T>(start: usize, rows: &[T]) -> Span {
    Span(start as u32, (rows.len() - start) as u32)
}
