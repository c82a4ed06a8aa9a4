//! Gives ids their friendly names, as spirv-dis does. The first source of a name wins, and a name
//! that is taken gets a suffix.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::{FxBuildHasher, FxHashSet};
use spirant_spirv::{Id, Instruction, Module, Op};

use super::names::{CHUNK, Names, Span};
use super::suggestions::{Suggestion, is_built_in};
use crate::literal::print_word;

/// An id with a longer name keeps its number. The name of a type holds those of its parts, so it
/// could grow forever.
const MAX_NAME: usize = 4096;

/// What each byte becomes in a name.
static IN_NAME: [u8; 256] = {
    let mut table = [b'_'; 256];
    let mut byte = b'0';
    while byte <= b'z' {
        table[byte as usize] = if byte.is_ascii_alphanumeric() { byte } else { b'_' };
        byte += 1;
    }
    table
};

impl Names {
    /// Finds the friendly names of a module, however malformed it is.
    pub fn new(module: &Module<'_>) -> Names {
        // These give nearly all the names, so their number sizes the tables.
        let gives_name = |declaration: &Instruction<'_>| {
            matches!(declaration.op(), Op::Name | Op::Constant | Op::TypePointer)
        };
        let count = module.declarations().filter(gives_name).count() + 32;
        Names::from_instructions(module, count, module.instructions())
    }

    /// The same names for functions and blocks, with less work. Other ids may have none.
    pub fn of_code(module: &Module<'_>) -> Names {
        let names: Vec<Instruction<'_>> =
            module.declarations().filter(|name| name.op() == Op::Name).collect();
        let is_for_code = |name: &Instruction<'_>| {
            module.def(name.id(1)).is_some_and(|def| matches!(def.op(), Op::Function | Op::Label))
        };
        // A name gets a suffix only for an earlier one that starts as it does.
        let start = |name: &Instruction<'_>| {
            name.word(2).to_le_bytes().map(|byte| IN_NAME[usize::from(byte)])
        };
        let starts: FxHashSet<[u8; 4]> =
            names.iter().filter(|name| is_for_code(name)).map(start).collect();
        let is_short = |name: &Instruction<'_>| name.words().len() <= 3;
        let may_clash = |name: &Instruction<'_>| is_short(name) || starts.contains(&start(name));
        Names::from_instructions(module, starts.len(), names.into_iter().filter(may_clash))
    }

    /// `count` is about how many names there will be.
    #[inline]
    fn from_instructions<'m>(
        module: &'m Module<'m>,
        count: usize,
        instructions: impl Iterator<Item = Instruction<'m>>,
    ) -> Names {
        let mut namer = Namer {
            module,
            names: Names { spans: module.id_map(), text: Vec::with_capacity(count * 40) },
            taken: HashTable::with_capacity(count),
            name: Vec::new(),
            literal: Vec::new(),
            has_number_names: false,
        };

        for instruction in instructions {
            namer.visit(instruction);
        }
        namer.names.text.extend([0; CHUNK]);
        namer.names
    }
}

/// A name in use.
struct Taken {
    span: Span,
    /// The suffix to try when another id wants this name.
    next_suffix: u32,
}

struct Namer<'m> {
    module: &'m Module<'m>,
    names: Names,
    taken: HashTable<Taken>,
    /// The name being made.
    name: Vec<u8>,
    /// The literal that it was made from.
    literal: Vec<u8>,
    /// Whether a name is all digits, and so may clash with the number of another id.
    has_number_names: bool,
}

impl Namer<'_> {
    #[inline]
    fn visit(&mut self, instruction: Instruction<'_>) {
        // Of the values, only scalar constants name themselves.
        let op = instruction.op();
        let is_nameless = instruction.result_type().is_some()
            && !matches!(op, Op::Constant | Op::ConstantTrue | Op::ConstantFalse);
        if is_nameless && !self.has_number_names {
            return;
        }
        let is_built_in = is_built_in(instruction);
        let names_another = op == Op::Name || is_built_in;
        let target = if names_another { Some(instruction.id(1)) } else { instruction.result_id() };
        let Some(id) = target else { return };

        self.name.clear();
        self.literal.clear();
        let Namer { module, names, name, literal, .. } = self;
        Suggestion { module, names, name, literal }.make(instruction);

        // An id that keeps its number claims it as a name, since another id may have taken that.
        if self.name.is_empty() && self.has_number_names && !is_built_in {
            print_word(id.0, &mut self.name);
        }
        if !self.name.is_empty() && !self.is_named(id, instruction) {
            self.assign(id, instruction);
        }
    }

    /// Whether an id has a name before this instruction, if only the number that it got at its
    /// definition.
    #[inline]
    fn is_named(&self, id: Id, now: Instruction<'_>) -> bool {
        !self.names.friendly(id).is_empty()
            || self.module.def_index(id).is_some_and(|index| index < now.index())
    }

    /// Gives an id the name that was made, with a suffix if that is taken.
    fn assign(&mut self, id: Id, now: Instruction<'_>) {
        if self.name.len() > MAX_NAME || self.names.text.len() > u32::MAX as usize / 2 {
            return;
        }
        for byte in &mut self.name {
            *byte = IN_NAME[usize::from(*byte)];
        }

        // A name of digits is taken if it is the number by which an earlier id goes.
        if self.name.iter().all(u8::is_ascii_digit) {
            self.has_number_names = true;
            let owner =
                str::from_utf8(&self.name).ok().and_then(|digits| digits.parse().ok()).map(Id);
            if let Some(owner) = owner
                && self.names.friendly(owner).is_empty()
                && self.is_named(owner, now)
            {
                self.claim();
            }
        }

        let base_len = self.name.len();
        self.names.spans[id] = loop {
            if let Some(span) = self.claim() {
                break span;
            }
            self.name.truncate(base_len);
            let is_base = |taken: &Taken| self.names.slice(taken.span) == self.name;
            if let Some(base) = self.taken.find_mut(hash(&self.name), is_base) {
                self.name.push(b'_');
                print_word(base.next_suffix, &mut self.name);
                base.next_suffix += 1;
            }
        };
    }

    /// Marks the name that was made as taken, unless it already is.
    fn claim(&mut self) -> Option<Span> {
        let Namer { names, taken, name, literal, .. } = self;
        let is_same = |other: &Taken| names.slice(other.span) == name;
        let rehash = |other: &Taken| hash(names.slice(other.span));
        let Entry::Vacant(entry) = taken.entry(hash(name), is_same, rehash) else { return None };

        let span = Span {
            start: names.text.len() as u32,
            len: name.len() as u16,
            literal_len: literal.len() as u16,
        };
        entry.insert(Taken { span, next_suffix: 0 });
        names.text.extend_from_slice(name);
        names.text.extend_from_slice(literal);
        Some(span)
    }
}

#[inline]
fn hash(name: &[u8]) -> u64 {
    FxBuildHasher.hash_one(name)
}
