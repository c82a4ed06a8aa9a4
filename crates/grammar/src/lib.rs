//! The SPIR-V grammar as look-up tables: instructions, operand kinds, enumerants and extended
//! instruction sets.
//!
//! [`Grammar::builtin`] is static data. A grammar file read at run time fills the same tables, so
//! every tool has one look-up path.
//!
//! ```
//! use spirant_grammar::{Grammar, KindId};
//!
//! let grammar = Grammar::builtin();
//! assert_eq!(grammar.instruction_named("OpIAdd").unwrap().opcode(), 128);
//! let built_ins = grammar.kind(KindId::BuiltIn);
//! assert_eq!(built_ins.enumerant_named("FragCoord").unwrap().value(), 15);
//! let glsl = grammar.ext_set("GLSL.std.450").unwrap();
//! assert_eq!(glsl.instruction(13).unwrap().name(), "Sin");
//! ```

#![deny(missing_docs)]

mod check;
pub mod definition;
pub mod diff;
mod entries;
#[cfg(feature = "json")]
mod json;
mod nearest;
mod pack;
mod pool;
mod set_names;
pub mod tables;
mod version;

#[rustfmt::skip]
mod generated {
    pub mod builtin;
    pub mod generators;
    mod kinds;
}

pub use check::Problem;
pub use entries::{Availability, Enumerant, InstructionSet, InstructionSpec, OperandKind};
#[cfg(feature = "json")]
pub use json::JsonError;
pub use nearest::nearest;
pub use pack::BuildError;
pub use tables::{Grammar, KindId, OperandClass, OperandSpec, Quantifier};
pub use version::Version;

use tables::{NONE, NameSpace, Span};

impl Grammar {
    /// The grammar that this library was built with.
    #[inline]
    pub const fn builtin() -> &'static Grammar {
        &generated::builtin::GRAMMAR
    }

    /// The core instruction with this opcode, in constant time.
    #[inline]
    pub fn instruction(&self, opcode: u16) -> Option<InstructionSpec<'_>> {
        let index = *self.by_opcode.get(usize::from(opcode))?;
        self.instructions.get(usize::from(index)).map(|row| InstructionSpec { grammar: self, row })
    }

    /// The core instruction with this name or alias, with or without its `Op` prefix.
    #[inline]
    pub fn instruction_named(&self, name: &str) -> Option<InstructionSpec<'_>> {
        let core = self.core();
        name.strip_prefix("Op")
            .and_then(|bare| core.instruction_named(bare))
            .or_else(|| core.instruction_named(name))
    }

    /// The core instructions and operand kinds.
    #[inline]
    pub fn core(&self) -> InstructionSet<'_> {
        InstructionSet { grammar: self, index: 0 }
    }

    /// Every extended instruction set.
    pub fn ext_sets(&self) -> impl Iterator<Item = InstructionSet<'_>> + Clone {
        (1..self.sets.len() as u16).map(|index| InstructionSet { grammar: self, index })
    }

    /// The extended instruction set that `OpExtInstImport` names with this string.
    pub fn ext_set(&self, import_name: &str) -> Option<InstructionSet<'_>> {
        self.ext_sets().find(|set| set_names::is_imported_as(set.stem(), import_name))
    }

    /// The operand kind with this id.
    #[inline]
    pub fn kind(&self, id: KindId) -> OperandKind<'_> {
        OperandKind { grammar: self, id, row: &self.kinds[usize::from(id.0)] }
    }

    /// The core operand kind with this name, such as `StorageClass`.
    pub fn kind_named(&self, name: &str) -> Option<OperandKind<'_>> {
        self.core().kind_named(name)
    }

    /// The name that the grammar gives an operand, which may be empty.
    pub fn operand_name(&self, operand: &OperandSpec) -> &str {
        self.text(operand.name)
    }

    #[inline]
    fn text(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// The row that a name stands for within a name space.
    #[inline]
    fn find(&self, space: NameSpace, name: &[u8]) -> Option<u16> {
        // The table is at most half full, so the probing always meets an empty slot.
        let mut slot = space.hash(name);
        loop {
            slot &= self.name_slots.len() - 1;
            let index = self.name_slots[slot];
            if index == NONE {
                return None;
            }
            let row = &self.names[usize::from(index)];
            if row.space == space && &self.text.as_bytes()[row.name.range()] == name {
                return Some(row.target);
            }
            slot += 1;
        }
    }
}

/// The registered name of the tool with this number, which is the high half of a module's generator
/// word.
pub fn generator_name(tool: u16) -> Option<&'static str> {
    let row = generated::generators::NAMES.split('\n').nth(usize::from(tool));
    row.filter(|name| !name.is_empty())
}
