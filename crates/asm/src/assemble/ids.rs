//! Gives each `%name` its number, in order of first appearance.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Id, IdMap};

use super::lexer::{Lexer, TokenKind};

pub struct Ids<'t> {
    /// Most names are numbers, and those need no hashing. Zero stands for none.
    numbered: IdMap<u32>,
    named: FxHashMap<&'t [u8], u32>,
    /// The numbers that the text uses as names, if those keep their value.
    preserved: Option<FxHashSet<u32>>,
    last: u32,
    pub bound: u32,
}

/// The value of a name made of decimal digits.
#[inline]
fn number(name: &[u8]) -> Option<u32> {
    let digit = |byte: u8| byte.is_ascii_digit().then(|| u64::from(byte - b'0'));
    (1..=10).contains(&name.len()).then_some(())?;
    name.iter().try_fold(0, |value, &byte| Some(value * 10 + digit(byte)?))?.try_into().ok()
}

impl<'t> Ids<'t> {
    pub fn new(mut lexer: Lexer<'t>, dense_ids: usize, preserve_numbers: bool) -> Ids<'t> {
        let preserved = preserve_numbers.then(|| {
            let tokens = std::iter::from_fn(|| {
                Some(lexer.take()).filter(|token| token.kind != TokenKind::End)
            });
            let ids =
                tokens.filter(|token| matches!(token.kind, TokenKind::Id | TokenKind::Result));
            ids.filter_map(|token| number(&token.text[1..])).collect()
        });
        Ids {
            numbered: IdMap::new(dense_ids),
            named: FxHashMap::default(),
            preserved,
            last: 0,
            bound: 1,
        }
    }

    /// The id of a name without its `%`, or why it has none.
    #[inline]
    pub fn get(&mut self, name: &'t [u8]) -> Result<Id, &'static str> {
        let slot = match number(name) {
            Some(value) if self.preserved.is_some() => {
                self.bound =
                    self.bound.max(value.checked_add(1).ok_or("leaves no room for the id bound")?);
                return Ok(Id(value));
            }
            Some(value) if name[0] != b'0' => &mut self.numbered[Id(value)],
            _ => self.named.entry(name).or_default(),
        };
        if *slot == 0 {
            if name.is_empty()
                || !name.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
            {
                return Err("must be letters, digits and `_` after the `%`");
            }
            self.last += 1;
            while self.preserved.as_ref().is_some_and(|numbers| numbers.contains(&self.last)) {
                self.last += 1;
            }
            self.bound = self.bound.max(self.last + 1);
            *slot = self.last;
        }
        Ok(Id(*slot))
    }
}
