//! Everything that the language and its extensions predefine, as the tables that `builtins/*.def`
//! compile to. `docs/builtins.md` describes those files.
//!
//! Rows refer to each other by position ([`Text`], [`At`], [`Run`]). A pointer would have to be
//! relocated each time the program starts.

mod availability;
mod hash;
mod rows;
#[cfg(any(test, feature = "samples"))]
#[cfg_attr(not(feature = "samples"), allow(dead_code, unused_imports))]
pub mod samples;
mod signature;
#[cfg(test)]
mod tests;

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroU16;
use std::ops::{Deref, Range};

pub use availability::{Availability, Dialect, ExtensionSet, Gate, Verdict};
pub use hash::Namespace;
pub use rows::*;
pub use signature::*;

#[allow(clippy::all, dead_code, non_upper_case_globals, unused_parens)]
mod tables {
    use spirant_fold::ScalarType;
    use spirant_spirv::{BuiltIn, Capability, Op};
    use spirant_syntax::Stage;

    use super::hash::SLOTS;
    use super::*;
    use crate::ir::{
        Class, Dimensions, Flags, Image, ImageKind, ImageShape, Key, Packing, Precision, Simple,
        Storage, Type,
    };

    include!(concat!(env!("OUT_DIR"), "/tables.rs"));

    #[inline]
    pub fn text() -> &'static str {
        TEXT
    }

    /// One more than the number of an entry, or zero, and the tag of its name.
    #[inline]
    pub fn index() -> &'static [(u16, u16); SLOTS] {
        &INDEX
    }
}

/// A kind of row that has a table.
pub trait Pooled: Sized + 'static {
    fn all() -> &'static [Self];
}

/// A string of the tables, by start and length.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Text(u16, u8);

impl Text {
    #[inline]
    pub fn get(self) -> &'static str {
        &tables::text()[self.range()]
    }

    #[inline]
    fn range(self) -> Range<usize> {
        usize::from(self.0)..usize::from(self.0) + usize::from(self.1)
    }

    /// Compares bytes, which spares finding the bounds of characters.
    #[inline]
    fn is(self, text: &str) -> bool {
        tables::text().as_bytes()[self.range()] == *text.as_bytes()
    }
}

impl fmt::Display for Text {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.get())
    }
}

/// One row of a table. It counts from 1, so that an `Option` of it takes no more room.
pub struct At<T>(NonZeroU16, PhantomData<T>);

impl<T: Pooled> At<T> {
    pub const fn new(index: u16) -> Self {
        Self(NonZeroU16::MIN.saturating_add(index), PhantomData)
    }

    #[inline]
    fn index(self) -> usize {
        usize::from(self.0.get()) - 1
    }

    #[inline]
    pub fn get(self) -> &'static T {
        &T::all()[self.index()]
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..T::all().len() as u16).map(Self::new)
    }
}

impl<T: Pooled> Deref for At<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.get()
    }
}

impl<T> Clone for At<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for At<T> {}

impl<T> PartialEq for At<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

/// Rows that follow each other in a table.
pub struct Run<T>(At<T>, u16);

impl<T: Pooled> Run<T> {
    const fn new(start: u16, len: u16) -> Self {
        Self(At::new(start), len)
    }

    #[inline]
    pub fn get(&self) -> &'static [T] {
        &T::all()[self.0.index()..][..usize::from(self.1)]
    }

    pub fn each(self) -> impl Iterator<Item = At<T>> {
        let first = self.0.index() as u16;
        (first..first + self.1).map(At::new)
    }
}

impl<T> Clone for Run<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Run<T> {}

/// A name with all its meanings.
pub struct Entry {
    namespace: u8,
    pub name: Text,
    pub rows: Run<Row>,
}

impl Namespace {
    #[inline]
    pub fn find(self, name: &str) -> Option<At<Entry>> {
        let (mut slot, wanted) = hash::slot_and_tag(self as u8, name);
        loop {
            let (number, tag) = tables::index()[slot];
            // A free slot has the number zero, and ends the search.
            let entry = At::<Entry>::new(number.checked_sub(1)?);
            if tag == wanted && entry.namespace == self as u8 && entry.name.is(name) {
                return Some(entry);
            }
            slot = (slot + 1) % hash::SLOTS;
        }
    }

    pub fn rows(self, name: &str) -> &'static [Row] {
        self.run(name).get()
    }

    /// The same in four bytes, to be kept.
    #[inline]
    pub fn run(self, name: &str) -> Run<Row> {
        self.find(name).map_or(Run::new(0, 0), |entry| entry.rows)
    }

    pub fn entries(self) -> impl Iterator<Item = &'static Entry> {
        Entry::all().iter().filter(move |entry| entry.namespace == self as u8)
    }
}
