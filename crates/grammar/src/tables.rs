//! The rows of a [`Grammar`]. They hold integers and no pointers, so the built-in tables need no
//! relocation at load.
//!
//! `cargo xtask` prints the rows with `Debug`, which therefore has to yield Rust source.

use std::borrow::Cow;
use std::ops::Range;

use crate::Version;

/// An index that stands for no row.
pub(crate) const NONE: u16 = u16::MAX;

/// The core grammar together with its extended instruction sets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grammar {
    pub(crate) text: Cow<'static, str>,
    /// The core first.
    pub(crate) sets: Cow<'static, [SetRow]>,
    /// Sorted by opcode within each set.
    pub(crate) instructions: Cow<'static, [InstructionRow]>,
    pub(crate) operands: Cow<'static, [OperandSpec]>,
    pub(crate) kinds: Cow<'static, [KindRow]>,
    /// Sorted by value within each kind.
    pub(crate) enumerants: Cow<'static, [EnumerantRow]>,
    pub(crate) availabilities: Cow<'static, [AvailabilityRow]>,
    pub(crate) capability_lists: Cow<'static, [u32]>,
    pub(crate) text_lists: Cow<'static, [Span]>,
    /// The index of each core instruction, by opcode.
    pub(crate) by_opcode: Cow<'static, [u16]>,
    pub(crate) names: Cow<'static, [NameRow]>,
    /// An open-addressed hash table of indices into `names`.
    pub(crate) name_slots: Cow<'static, [u16]>,
}

impl Grammar {
    /// The tables as the source of a Rust module of this crate.
    #[doc(hidden)]
    pub fn to_rust(&self) -> String {
        fn table<T: std::fmt::Debug>(name: &str, rows: &[T], per_line: usize) -> String {
            let mut text = format!("{name}: Cow::Borrowed(&[\n");
            for line in rows.chunks(per_line) {
                for row in line {
                    text += &format!("{row:?},");
                }
                text += "\n";
            }
            text + "]),\n"
        }

        [
            "use std::borrow::Cow;\n",
            "use crate::Version;\n",
            "use crate::tables::{*, NameSpace::*, OperandClass::*, Quantifier::*};\n",
            "pub static GRAMMAR: Grammar = Grammar {\n",
            &format!("text: Cow::Borrowed({:?}),\n", self.text),
            &table("sets", &self.sets, 1),
            &table("instructions", &self.instructions, 1),
            &table("operands", &self.operands, 4),
            &table("kinds", &self.kinds, 1),
            &table("enumerants", &self.enumerants, 2),
            &table("availabilities", &self.availabilities, 1),
            &table("capability_lists", &self.capability_lists, 32),
            &table("text_lists", &self.text_lists, 8),
            &table("by_opcode", &self.by_opcode, 32),
            &table("names", &self.names, 4),
            &table("name_slots", &self.name_slots, 32),
            "};\n",
        ]
        .concat()
    }
}

/// A start and a length in another table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span(pub u32, pub u32);

impl Span {
    #[inline]
    pub fn range(self) -> Range<usize> {
        let Span(start, len) = self;
        start as usize..start as usize + len as usize
    }
}

/// Names an operand kind. The constants hold in every grammar, also in one that was loaded at run
/// time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KindId(pub u16);

/// How an operand is encoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperandClass {
    /// The id of the result's type.
    ResultType,
    /// The id that the instruction defines.
    ResultId,
    /// Any other id, scopes and memory semantics included.
    IdRef,
    /// A literal integer of one word.
    Integer,
    /// A literal float of one word.
    Float,
    /// A string that ends in a zero byte.
    Text,
    /// A literal as wide as the result type, or as the selector of `OpSwitch`.
    TypedNumber,
    /// The number of an extended instruction.
    ExtOpcode,
    /// The opcode in an `OpSpecConstantOp`.
    SpecOpcode,
    /// One enumerant, followed by its parameters.
    ValueEnum,
    /// A mask, followed by the parameters of each bit from the lowest.
    BitEnum,
    /// A case of an `OpSwitch`: a literal as wide as the selector, and a label.
    PairNumberId,
    /// An id and a literal integer.
    PairIdInteger,
    /// Two ids, as in an `OpPhi`.
    PairIdId,
}

/// How often an operand occurs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    /// Exactly once.
    One,
    /// Once or not at all.
    Optional,
    /// Any number of times.
    Variadic,
}

impl Quantifier {
    /// What the grammar writes after an operand: nothing, `?` or `*`.
    pub fn suffix(self) -> &'static str {
        match self {
            Quantifier::One => "",
            Quantifier::Optional => "?",
            Quantifier::Variadic => "*",
        }
    }
}

/// An operand of an instruction, or a parameter of an enumerant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperandSpec {
    /// Its operand kind.
    pub kind: KindId,
    /// How that kind is encoded.
    pub class: OperandClass,
    /// How often it occurs.
    pub quantifier: Quantifier,
    pub(crate) name: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SetRow {
    pub stem: Span,
    pub version: Option<u32>,
    pub revision: Option<u32>,
    pub instructions: Span,
    pub kinds: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct InstructionRow {
    pub opcode: u32,
    pub has_type: bool,
    pub has_result: bool,
    /// The least and most operands of a form that has only ids. If there is no such form, the
    /// least is above the most.
    pub id_counts: (u16, u16),
    pub operands: Span,
    pub availability: u16,
    pub name: Span,
    pub aliases: Span,
    pub class: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct KindRow {
    pub name: Span,
    pub class: OperandClass,
    /// False for a row that only keeps a built-in [`KindId`] in its place.
    pub declared: bool,
    pub has_parameters: bool,
    pub enumerants: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct EnumerantRow {
    pub value: u32,
    pub hex_digits: u8,
    pub parameters: Span,
    pub availability: u16,
    pub name: Span,
    pub aliases: Span,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct AvailabilityRow {
    pub version: Version,
    pub last_version: Version,
    pub capabilities: Span,
    pub extensions: Span,
    pub provisional: bool,
}

/// What a name is looked up among: the instructions or kinds of a set, or the enumerants of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum NameSpace {
    Instructions(u16),
    Kinds(u16),
    Enumerants(u16),
}

impl NameSpace {
    /// The built-in table is generated with this hash, so it must be the same on every platform.
    #[inline]
    pub fn hash(self, name: &[u8]) -> usize {
        let (Self::Instructions(seed) | Self::Kinds(seed) | Self::Enumerants(seed)) = self;
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(23) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        // The two ends may overlap. They cover most names, which then take no loop.
        let wide = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
        let narrow = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
        let (first, last) = match name.len() {
            8.. => (name.first_chunk().map_or(0, wide), name.last_chunk().map_or(0, wide)),
            4.. => (name.first_chunk().map_or(0, narrow), name.last_chunk().map_or(0, narrow)),
            _ => (name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)), 0),
        };
        let mut hash = mix(mix(u64::from(seed) << 8, first), last ^ name.len() as u64);
        for chunk in name.get(8..).unwrap_or_default().as_chunks().0 {
            hash = mix(hash, wide(chunk));
        }
        // The high bits of a product are the best mixed.
        (hash >> 47) as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct NameRow {
    pub space: NameSpace,
    pub name: Span,
    /// The index of the instruction, the kind or the enumerant.
    pub target: u16,
}
