//! Names as dense integers.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use crate::word::Word;

/// An interned piece of text. Symbols count up from zero, so they can index a `Vec`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(pub u32);

impl Symbol {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where the text of a symbol is in [`Interner::text`], and what is known of it.
#[derive(Clone, Copy)]
struct Entry {
    start: u32,
    end: u32,
    /// Kept so that the table can grow without reading the text again.
    hash: u32,
    word: Word,
}

/// Gives each distinct piece of text one [`Symbol`]. All the text is kept in one string.
#[derive(Default)]
pub struct Interner {
    text: String,
    entries: Vec<Entry>,
    table: HashTable<Symbol>,
}

#[inline]
fn hash_of(text: &str) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write(text.as_bytes());
    hasher.finish() as u32
}

/// The hash table takes its bucket from the low bits of a 64-bit hash and its tag from the high
/// bits, so both halves get the 32 that there are.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interner {
    #[inline]
    pub fn intern(&mut self, text: &str) -> Symbol {
        let hash = hash_of(text);
        self.find(text, hash).unwrap_or_else(|| self.insert(text, hash))
    }

    /// The symbol of `text`, if it has been interned.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        self.find(text, hash_of(text))
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        let entry = self.entries[symbol.index()];
        &self.text[entry.start as usize..entry.end as usize]
    }

    /// The number of symbols so far.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    #[inline]
    pub(crate) fn word(&self, symbol: Symbol) -> Word {
        self.entries[symbol.index()].word
    }

    pub(crate) fn reserve(&mut self, symbols: usize) {
        let entries = &self.entries;
        self.table.reserve(symbols, |symbol| widen(entries[symbol.index()].hash));
        self.entries.reserve(symbols);
        self.text.reserve(symbols * 8);
    }

    #[inline]
    fn find(&self, text: &str, hash: u32) -> Option<Symbol> {
        let same = |symbol: &Symbol| {
            let entry = &self.entries[symbol.index()];
            self.text.as_bytes()[entry.start as usize..entry.end as usize] == *text.as_bytes()
        };
        self.table.find(widen(hash), same).copied()
    }

    #[inline(never)]
    fn insert(&mut self, text: &str, hash: u32) -> Symbol {
        let symbol = Symbol(self.entries.len() as u32);
        let start = self.text.len() as u32;
        self.text.push_str(text);
        self.entries.push(Entry { start, end: self.text.len() as u32, hash, word: Word::of(text) });
        self.table
            .insert_unique(widen(hash), symbol, |symbol| widen(self.entries[symbol.index()].hash));
        symbol
    }
}
