//! Changes to a list of tokens. The positions of the tokens hold while a pass makes its edits.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::tokens::is_word;

/// Constants of the common types. Floats are 1, so that nothing is divided by zero.
const CONSTANTS: [&str; 17] = [
    "1.0",
    "0",
    "0u",
    "false",
    "vec2(1.0)",
    "vec3(1.0)",
    "vec4(1.0)",
    "ivec2(0)",
    "ivec3(0)",
    "ivec4(0)",
    "uvec2(0)",
    "uvec3(0)",
    "uvec4(0)",
    "mat2(1.0)",
    "mat3(1.0)",
    "mat4(1.0)",
    "true",
];

/// The words that are neither in a constant nor `void`, and all the tokens. Each step must lower
/// this, so the search ends.
pub fn size(tokens: &[&str]) -> (usize, usize) {
    let is_plain = |word: &str| {
        matches!(word, "void" | "true" | "false")
            || ["vec", "ivec", "uvec", "mat"].iter().any(|prefix| {
                word.strip_prefix(prefix).is_some_and(|size| matches!(size, "2" | "3" | "4"))
            })
    };
    (tokens.iter().filter(|token| is_word(token) && !is_plain(token)).count(), tokens.len())
}

/// What takes the place of the first range that an edit deletes.
#[derive(Clone)]
enum Filling<'a> {
    Tokens(Vec<&'a str>),
    /// A constant of a type that has yet to be found.
    Constant,
}

#[derive(Clone)]
pub struct Edit<'a> {
    deleted: Vec<Range<usize>>,
    filling: Filling<'a>,
}

impl<'a> Edit<'a> {
    pub fn delete(range: Range<usize>) -> Edit<'a> {
        Edit::replace(range, Vec::new())
    }

    pub fn replace(range: Range<usize>, tokens: Vec<&'a str>) -> Edit<'a> {
        Edit { deleted: vec![range], filling: Filling::Tokens(tokens) }
    }

    pub fn make_constant(range: Range<usize>) -> Edit<'a> {
        Edit { deleted: vec![range], filling: Filling::Constant }
    }

    /// Deletes all of `whole` but `part`.
    pub fn keep(whole: Range<usize>, part: Range<usize>) -> Edit<'a> {
        Edit::delete(whole.start..part.start).and(part.end..whole.end)
    }

    /// Deletes another range as well.
    pub fn and(mut self, range: Range<usize>) -> Edit<'a> {
        self.deleted.push(range);
        self
    }

    pub fn has_variants(&self) -> bool {
        matches!(self.filling, Filling::Constant)
    }

    /// The edit with each constant, or else only itself.
    pub fn variants(&self) -> Vec<Edit<'a>> {
        if !self.has_variants() {
            return vec![self.clone()];
        }
        let with =
            |constant| Edit::replace(self.deleted[0].clone(), super::split::pieces(constant));
        CONSTANTS.map(with).into()
    }
}

/// A list of tokens with the edits that have been made to it.
#[derive(Clone)]
pub struct Draft<'a> {
    base: Rc<[&'a str]>,
    is_deleted: Vec<bool>,
    /// What stands in the place of some of the deleted tokens.
    fillings: FxHashMap<usize, Vec<&'a str>>,
    size: (usize, usize),
}

impl<'a> Draft<'a> {
    pub fn new(tokens: &[&'a str]) -> Draft<'a> {
        let is_deleted = vec![false; tokens.len()];
        Draft {
            base: tokens.into(),
            is_deleted,
            fillings: FxHashMap::default(),
            size: size(tokens),
        }
    }

    pub fn tokens(&self) -> Vec<&'a str> {
        let mut tokens = Vec::with_capacity(self.base.len());
        for (at, &token) in self.base.iter().enumerate() {
            if self.is_deleted[at] {
                tokens.extend(self.fillings.get(&at).into_iter().flatten());
            } else {
                tokens.push(token);
            }
        }
        tokens
    }

    /// Whether an earlier edit has taken away the start of what this one deletes.
    pub fn is_stale(&self, edit: &Edit<'a>) -> bool {
        let first = edit.deleted.iter().find(|range| !range.is_empty());
        first.is_none_or(|range| self.is_deleted.get(range.start) != Some(&false))
    }

    /// The draft after some edits, unless they make it no smaller.
    pub fn edited(&self, edits: &[Edit<'a>]) -> Option<Draft<'a>> {
        let mut draft = self.clone();
        for edit in edits {
            for at in edit.deleted.iter().cloned().flatten().filter(|&at| at < self.base.len()) {
                draft.is_deleted[at] = true;
                draft.fillings.remove(&at);
            }
            if let Filling::Tokens(tokens) = &edit.filling
                && !tokens.is_empty()
            {
                draft.fillings.insert(edit.deleted[0].start, tokens.clone());
            }
        }
        draft.size = size(&draft.tokens());
        (draft.size < self.size).then_some(draft)
    }
}
