//! Names as dense integers.

use std::hash::Hasher;
use std::ops::Range;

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

/// The most bytes of a text that is its own key.
pub(crate) const SHORT: usize = 16;

/// What the table compares in place of a text: a short one padded with zeros, or else a hash.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Key(u64, u64);

/// For each length, the bits of that many bytes.
static FIRST_BYTES: [Key; SHORT + 1] = {
    let mut table = [Key(0, 0); SHORT + 1];
    let mut length = 1;
    while length <= SHORT {
        table[length] = Key::from_bits(u128::MAX >> (8 * (SHORT - length)));
        length += 1;
    }
    table
};

impl Key {
    /// Ends the key of each text that is not short. No text has this byte, as it is not UTF-8.
    const HASHED: u64 = 0xff << 56;

    const fn from_bits(bits: u128) -> Self {
        Self(bits as u64, (bits >> 64) as u64)
    }

    /// The key of the first `length` bytes, which must be short.
    #[inline(always)]
    pub(crate) fn of_first(bytes: &[u8; SHORT], length: usize) -> Self {
        let all = Self::from_bits(u128::from_le_bytes(*bytes));
        let mask = FIRST_BYTES[length];
        Self(all.0 & mask.0, all.1 & mask.1)
    }

    /// The key of a part of `bytes`. What follows the part lets it be read at once.
    #[inline(always)]
    fn of(bytes: &[u8], part: Range<usize>) -> Self {
        let text = &bytes[part.clone()];
        // A zero at the end could not be told from the padding.
        if text.len() > SHORT || text.last() == Some(&0) {
            let mut hasher = FxHasher::default();
            hasher.write(text);
            return Self(hasher.finish(), Self::HASHED);
        }
        match bytes[part.start..].first_chunk() {
            Some(chunk) => Self::of_first(chunk, text.len()),
            None => Self::from_bits(text.iter().rfold(0, |bits, &byte| bits << 8 | byte as u128)),
        }
    }

    /// The top bits depend on the whole key.
    #[inline(always)]
    fn hash(self) -> u64 {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        (self.0 ^ self.1.wrapping_mul(ODD).rotate_left(26)).wrapping_mul(ODD)
    }
}

/// A symbol, and what the lexer asks about it.
#[derive(Clone, Copy)]
pub(crate) struct Interned {
    pub(crate) symbol: Symbol,
    pub(crate) word: Word,
    /// Whether it has been a macro in any file, or looks like a predefined one.
    pub(crate) may_be_macro: bool,
}

/// Where the text of a symbol is in [`Interner::text`], and what is known of it.
struct Entry {
    key: Key,
    start: u32,
    end: u32,
    interned: Interned,
}

/// A slot that holds no symbol.
const FREE: Symbol = Symbol(u32::MAX);

/// A table this empty seldom has a symbol away from its first slot.
const SLOTS_PER_SYMBOL: usize = 4;

/// Gives each distinct piece of text one [`Symbol`]. All the text is kept in one string.
#[derive(Default)]
pub struct Interner {
    text: String,
    entries: Vec<Entry>,
    /// A hash table. A symbol is in the first free slot from the one that its key chooses.
    slots: Vec<Symbol>,
    /// What turns a hash into the index of a slot.
    shift: u32,
}

impl Interner {
    pub fn intern(&mut self, text: &str) -> Symbol {
        self.intern_part(text, 0..text.len()).symbol
    }

    /// Interns `text[part]`.
    #[inline(never)]
    pub(crate) fn intern_part(&mut self, text: &str, part: Range<usize>) -> Interned {
        let key = Key::of(text.as_bytes(), part.clone());
        match self.find(key, &text.as_bytes()[part.clone()]) {
            Some(found) => *found,
            None => *self.insert(&text[part], key),
        }
    }

    /// The symbol of `text`, if it has been interned.
    pub fn get(&self, text: &str) -> Option<Symbol> {
        let key = Key::of(text.as_bytes(), 0..text.len());
        self.find(key, text.as_bytes()).map(|found| found.symbol)
    }

    /// The same for a short text.
    #[inline(always)]
    pub(crate) fn get_short(&self, key: Key) -> Option<&Interned> {
        self.search(key, |_| true)
    }

    #[inline]
    pub fn text(&self, symbol: Symbol) -> &str {
        let entry = &self.entries[symbol.index()];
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
        self.entries[symbol.index()].interned.word
    }

    pub(crate) fn note_macro(&mut self, symbol: Symbol) {
        self.entries[symbol.index()].interned.may_be_macro = true;
    }

    /// Makes room for so many more symbols.
    pub(crate) fn reserve(&mut self, symbols: usize) {
        self.entries.reserve(symbols);
        self.text.reserve(symbols * 8);

        let slots = ((self.len() + symbols) * SLOTS_PER_SYMBOL).next_power_of_two();
        if slots > self.slots.len() {
            self.slots = vec![FREE; slots];
            self.shift = u64::BITS - slots.ilog2();
            for index in 0..self.len() {
                self.place(self.entries[index].key, Symbol(index as u32));
            }
        }
    }

    #[inline(always)]
    fn find(&self, key: Key, text: &[u8]) -> Option<&Interned> {
        self.search(key, |entry| {
            key.1 != Key::HASHED
                || self.text.as_bytes()[entry.start as usize..entry.end as usize] == *text
        })
    }

    /// The first symbol that has the key and passes the test.
    #[inline(always)]
    fn search(&self, key: Key, test: impl Fn(&Entry) -> bool) -> Option<&Interned> {
        let mut index = (key.hash() >> self.shift) as usize;
        loop {
            let symbol = *self.slots.get(index)?;
            // A free slot has no entry, and so ends the search.
            let entry = self.entries.get(symbol.index())?;
            if entry.key == key && test(entry) {
                return Some(&entry.interned);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }

    #[inline]
    fn place(&mut self, key: Key, symbol: Symbol) {
        let mut index = (key.hash() >> self.shift) as usize;
        while self.slots[index] != FREE {
            index = (index + 1) & (self.slots.len() - 1);
        }
        self.slots[index] = symbol;
    }

    /// Adds a text that is not there yet.
    #[cold]
    pub(crate) fn insert(&mut self, text: &str, key: Key) -> &Interned {
        if self.len() * SLOTS_PER_SYMBOL >= self.slots.len() {
            self.reserve(self.len().max(16));
        }
        let symbol = Symbol(self.len() as u32);
        let start = self.text.len() as u32;
        let word = Word::of(text);
        let interned = Interned { symbol, word, may_be_macro: word == Word::MaybePredefined };
        self.text.push_str(text);
        self.entries.push(Entry { key, start, end: self.text.len() as u32, interned });
        self.place(key, symbol);
        &self.entries[symbol.index()].interned
    }
}

#[test]
fn texts_that_are_alike_keep_their_own_symbols_as_the_table_grows() {
    let mut texts = Vec::new();
    for length in 0..40 {
        for end in ["", "\0", "\0\0", "b", "é"] {
            texts.push("a".repeat(length) + end);
        }
    }

    let mut names = Interner::default();
    for (index, text) in texts.iter().enumerate() {
        assert_eq!(names.get(text), None);
        assert_eq!(names.intern(text).index(), index);
    }
    for (index, text) in texts.iter().enumerate() {
        let symbol = names.intern_part(&format!("({text}{:16}", ")"), 1..1 + text.len()).symbol;
        assert_eq!((symbol.index(), names.text(symbol)), (index, text.as_str()));
    }
}
