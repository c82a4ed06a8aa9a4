//! Gives each `%name` its number, in order of first appearance.

use rustc_hash::{FxHashMap, FxHashSet};
use spirant_spirv::{Id, IdMap};

use super::lexer::{Lexer, TokenKind, set_of};

pub struct Ids<'t> {
    /// Most names are numbers, and those need no hashing. Zero stands for none.
    numbered: IdMap<u32>,
    named: FxHashMap<&'t [u8], u32>,
    /// The numbers that the text uses as names, if those keep their value.
    preserved: Option<FxHashSet<u32>>,
    /// The latest id that was given to a name.
    last: u32,
    pub bound: u32,
}

/// The value of a name made of decimal digits.
#[inline]
fn number(name: &[u8]) -> Option<u32> {
    let digit = |byte: u8| byte.is_ascii_digit().then(|| u64::from(byte - b'0'));
    if !(1..=10).contains(&name.len()) {
        return None;
    }
    let value = name.iter().try_fold(0, |value, &byte| Some(value * 10 + digit(byte)?))?;
    value.try_into().ok()
}

/// The numbers that the rest of the text uses as names.
fn numbers_in(mut lexer: Lexer<'_>) -> FxHashSet<u32> {
    let mut numbers = FxHashSet::default();
    while lexer.next.kind != TokenKind::End {
        let token = lexer.take();
        if matches!(token.kind, TokenKind::Id | TokenKind::Result)
            && let Some(value) = number(&token.text[1..])
        {
            numbers.insert(value);
        }
    }
    numbers
}

impl<'t> Ids<'t> {
    pub fn new(lexer: Lexer<'t>, dense_ids: usize, preserve_numbers: bool) -> Ids<'t> {
        let preserved = preserve_numbers.then(|| numbers_in(lexer));
        Ids {
            numbered: IdMap::new(dense_ids),
            // Those are far more ids than a text usually has, and few of them have names.
            named: FxHashMap::with_capacity_and_hasher(dense_ids / 32, Default::default()),
            preserved,
            last: 0,
            bound: 1,
        }
    }

    /// The id of a name without its `%`, or why it has none.
    #[inline(always)]
    pub fn get(&mut self, name: &'t [u8]) -> Result<Id, &'static str> {
        let slot = match number(name) {
            Some(value) if self.preserved.is_some() => {
                let next = value.checked_add(1).ok_or("leaves no room for the id bound")?;
                self.bound = self.bound.max(next);
                return Ok(Id(value));
            }
            // `%07` and `%7` are different names.
            Some(value) if name[0] != b'0' => &mut self.numbered[Id(value)],
            _ => slot_of(&mut self.named, name)?,
        };

        if *slot == 0 {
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

fn slot_of<'n, 't>(
    named: &'n mut FxHashMap<&'t [u8], u32>,
    name: &'t [u8],
) -> Result<&'n mut u32, &'static str> {
    static IN_NAME: [bool; 256] =
        set_of(b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz");

    let slot = named.entry(name).or_default();
    let is_name = || !name.is_empty() && name.iter().all(|&byte| IN_NAME[usize::from(byte)]);
    if *slot != 0 || is_name() {
        Ok(slot)
    } else {
        Err("must be letters, digits and `_` after the `%`")
    }
}
