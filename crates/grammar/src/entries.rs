//! Cheap handles to the rows of a grammar.

use crate::tables::{
    AvailabilityRow, EnumerantRow, InstructionRow, KindRow, NameSpace, SetRow, Span,
};
use crate::{Grammar, KindId, OperandClass, OperandSpec, Version, set_names};

impl Grammar {
    fn texts(&self, list: Span) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.text_lists[list.range()].iter().map(|&span| self.text(span))
    }

    #[inline]
    fn availability(&self, index: u16) -> Availability<'_> {
        Availability { grammar: self, row: &self.availabilities[usize::from(index)] }
    }
}

/// Finds a row among rows sorted by number. Most lists start from 0 or 1 with few gaps, so that a
/// guess or two need no search.
#[inline]
fn by_number<T>(rows: &[T], number: u32, key: impl Fn(&T) -> u32) -> Option<&T> {
    let mut guess = number.wrapping_sub(key(rows.first()?));
    for _ in 0..2 {
        let Some(row) = rows.get(guess as usize) else { break };
        if key(row) == number {
            return Some(row);
        }
        // Each gap has moved the row up by one.
        guess = guess.wrapping_sub(key(row).wrapping_sub(number));
    }
    rows.binary_search_by_key(&number, key).ok().map(|index| &rows[index])
}

/// The core grammar or one extended instruction set.
#[derive(Clone, Copy)]
pub struct InstructionSet<'g> {
    pub(crate) grammar: &'g Grammar,
    pub(crate) index: u16,
}

impl<'g> InstructionSet<'g> {
    #[inline]
    fn row(self) -> &'g SetRow {
        &self.grammar.sets[usize::from(self.index)]
    }

    /// Whether this is SPIR-V itself, and not an extended set.
    pub fn is_core(self) -> bool {
        self.index == 0
    }

    /// The middle of the grammar's file name, such as `glsl.std.450`.
    pub fn stem(self) -> &'g str {
        self.grammar.text(self.row().stem)
    }

    /// The name for `OpExtInstImport`, such as `GLSL.std.450`. Some sets are imported with a
    /// version after it.
    pub fn name(self) -> &'g str {
        set_names::import_name(self.stem())
    }

    /// The name as an identifier, such as `GLSLstd450`.
    pub fn identifier(self) -> String {
        let name = self.name();
        name.strip_prefix("SPV_")
            .unwrap_or(name)
            .replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "")
    }

    /// The set's version. That of the core is the word of a [`Version`].
    pub fn version(self) -> Option<u32> {
        self.row().version
    }

    /// The revision within the version.
    pub fn revision(self) -> Option<u32> {
        self.row().revision
    }

    /// The instructions in order of opcode.
    pub fn instructions(self) -> impl ExactSizeIterator<Item = InstructionSpec<'g>> + Clone {
        let grammar = self.grammar;
        let rows = &grammar.instructions[self.row().instructions.range()];
        rows.iter().map(move |row| InstructionSpec { grammar, row })
    }

    /// The instruction that has this opcode.
    #[inline]
    pub fn instruction(self, opcode: u32) -> Option<InstructionSpec<'g>> {
        let rows = &self.grammar.instructions[self.row().instructions.range()];
        by_number(rows, opcode, |row| row.opcode)
            .map(|row| InstructionSpec { grammar: self.grammar, row })
    }

    /// The instruction with this name or alias. Core instructions go without `Op` here.
    #[inline]
    pub fn instruction_named(self, name: impl AsRef<[u8]>) -> Option<InstructionSpec<'g>> {
        let index = self.grammar.find(NameSpace::Instructions(self.index), name.as_ref())?;
        let row = &self.grammar.instructions[usize::from(index)];
        Some(InstructionSpec { grammar: self.grammar, row })
    }

    /// The operand kinds that this set declares.
    pub fn kinds(self) -> impl Iterator<Item = OperandKind<'g>> + Clone {
        let kinds =
            self.row().kinds.range().map(move |index| self.grammar.kind(KindId(index as u16)));
        kinds.filter(|kind| kind.row.declared)
    }

    /// An operand kind that this set defines.
    pub fn kind_named(self, name: &str) -> Option<OperandKind<'g>> {
        let index = self.grammar.find(NameSpace::Kinds(self.index), name.as_bytes())?;
        Some(self.grammar.kind(KindId(index)))
    }
}

/// A core or extended instruction.
#[derive(Clone, Copy)]
pub struct InstructionSpec<'g> {
    pub(crate) grammar: &'g Grammar,
    pub(crate) row: &'g InstructionRow,
}

impl<'g> InstructionSpec<'g> {
    /// The name as the grammar spells it, such as `OpIAdd` or `Sin`.
    #[inline]
    pub fn name(self) -> &'g str {
        self.grammar.text(self.row.name)
    }

    /// Its other names.
    pub fn aliases(self) -> impl ExactSizeIterator<Item = &'g str> + Clone {
        self.grammar.texts(self.row.aliases)
    }

    /// Its number within its set.
    #[inline]
    pub fn opcode(self) -> u32 {
        self.row.opcode
    }

    /// The specification's group, such as `Arithmetic` or `Type-Declaration`.
    #[inline]
    pub fn class(self) -> &'g str {
        self.grammar.text(self.row.class)
    }

    /// Every operand, the result type and result id included.
    #[inline]
    pub fn operands(self) -> &'g [OperandSpec] {
        &self.grammar.operands[self.row.operands.range()]
    }

    /// The operands after the result type and result id.
    #[inline]
    pub fn arguments(self) -> &'g [OperandSpec] {
        &self.operands()[usize::from(self.row.has_type) + usize::from(self.row.has_result)..]
    }

    /// Whether its first operand is the type of its result.
    #[inline]
    pub fn has_result_type(self) -> bool {
        self.row.has_type
    }

    /// Whether it defines an id.
    #[inline]
    pub fn has_result(self) -> bool {
        self.row.has_result
    }

    /// Whether this many words after the first are well-formed operands that are all ids.
    #[inline]
    pub fn takes_only_ids(self, count: usize) -> bool {
        let (least, most) = self.row.id_counts;
        (usize::from(least)..=usize::from(most)).contains(&count)
    }

    /// What enables it.
    #[inline]
    pub fn availability(self) -> Availability<'g> {
        self.grammar.availability(self.row.availability)
    }
}

/// An operand kind.
#[derive(Clone, Copy)]
pub struct OperandKind<'g> {
    pub(crate) grammar: &'g Grammar,
    pub(crate) id: KindId,
    pub(crate) row: &'g KindRow,
}

impl<'g> OperandKind<'g> {
    /// What [`Grammar::kind`] finds it by.
    pub fn id(self) -> KindId {
        self.id
    }

    /// Such as `StorageClass`.
    pub fn name(self) -> &'g str {
        self.grammar.text(self.row.name)
    }

    /// How it is encoded.
    pub fn class(self) -> OperandClass {
        self.row.class
    }

    /// Whether any enumerant is followed by parameters.
    #[inline]
    pub fn has_parameters(self) -> bool {
        self.row.has_parameters
    }

    /// The enumerants in order of value.
    pub fn enumerants(self) -> impl ExactSizeIterator<Item = Enumerant<'g>> + Clone {
        let grammar = self.grammar;
        let rows = &grammar.enumerants[self.row.enumerants.range()];
        rows.iter().map(move |row| Enumerant { grammar, row })
    }

    /// The enumerant with this value. For a mask, the value is one bit or none.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<Enumerant<'g>> {
        let rows = &self.grammar.enumerants[self.row.enumerants.range()];
        by_number(rows, value, |row| row.value).map(|row| Enumerant { grammar: self.grammar, row })
    }

    /// The enumerant with this name or alias.
    #[inline]
    pub fn enumerant_named(self, name: impl AsRef<[u8]>) -> Option<Enumerant<'g>> {
        let index = self.grammar.find(NameSpace::Enumerants(self.id.0), name.as_ref())?;
        Some(Enumerant { grammar: self.grammar, row: &self.grammar.enumerants[usize::from(index)] })
    }

    /// The enumerant values that an operand word stands for: the bits of a mask from the lowest, or
    /// the word itself.
    #[inline]
    pub fn values_in(self, word: u32) -> impl Iterator<Item = u32> + use<> {
        let is_mask = self.row.class == OperandClass::BitEnum;
        let mut rest = Some(word);
        std::iter::from_fn(move || {
            let word = rest?;
            // A word and its negation share only their lowest bit. An empty mask gives one 0.
            let value = if is_mask { word & word.wrapping_neg() } else { word };
            rest = (value != word).then_some(word ^ value);
            Some(value)
        })
    }
}

/// A value of an enumeration, or a bit of a mask.
#[derive(Clone, Copy)]
pub struct Enumerant<'g> {
    grammar: &'g Grammar,
    row: &'g EnumerantRow,
}

impl<'g> Enumerant<'g> {
    /// Its main name.
    #[inline]
    pub fn name(self) -> &'g str {
        self.grammar.text(self.row.name)
    }

    /// Its other names.
    pub fn aliases(self) -> impl ExactSizeIterator<Item = &'g str> + Clone {
        self.grammar.texts(self.row.aliases)
    }

    /// Its number, or in a mask its bit.
    #[inline]
    pub fn value(self) -> u32 {
        self.row.value
    }

    /// How many hexadecimal digits the grammar writes the value with; 0 for decimal.
    pub fn hex_digits(self) -> u8 {
        self.row.hex_digits
    }

    /// The operands that follow it.
    #[inline]
    pub fn parameters(self) -> &'g [OperandSpec] {
        &self.grammar.operands[self.row.parameters.range()]
    }

    /// What enables it.
    #[inline]
    pub fn availability(self) -> Availability<'g> {
        self.grammar.availability(self.row.availability)
    }
}

/// What enables an instruction or an enumerant.
#[derive(Clone, Copy)]
pub struct Availability<'g> {
    grammar: &'g Grammar,
    row: &'g AvailabilityRow,
}

impl<'g> Availability<'g> {
    /// The first version that has it in core, or [`Version::NEVER`].
    #[inline]
    pub fn version(self) -> Version {
        self.row.version
    }

    /// The last version that has it, or [`Version::NEVER`].
    #[inline]
    pub fn last_version(self) -> Version {
        self.row.last_version
    }

    /// The capabilities of which any one enables it. For a capability, those that it implicitly
    /// declares.
    #[inline]
    pub fn capabilities(self) -> &'g [u32] {
        &self.grammar.capability_lists[self.row.capabilities.range()]
    }

    /// The extensions of which any one provides it before [`version`](Self::version).
    #[inline]
    pub fn extensions(self) -> impl ExactSizeIterator<Item = &'g str> + Clone {
        self.grammar.texts(self.row.extensions)
    }

    /// Whether it may still change.
    pub fn is_provisional(self) -> bool {
        self.row.provisional
    }
}
