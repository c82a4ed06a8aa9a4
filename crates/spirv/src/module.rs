//! A read-only view of a module: its words, where each instruction starts, and what defines each
//! id.
//!
//! Parsing checks the framing alone, in one pass. Operands are decoded and checked when they are
//! asked for.

use std::borrow::Cow;

use crate::operands::{ExtSet, Operand, OperandContext, decode_operands};
use crate::{
    Grammar, HEADER_WORDS, Id, IdMap, Instruction, MAGIC, NumberType, Op, OperandClass, ParseError,
    ParseErrorKind, Version,
};
use crate::{string_from_words, words_from_bytes};

/// The words after the magic number (SPIR-V 2.3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The version of SPIR-V.
    pub version: Version,
    /// The tool's number in the high half, and its version in the low half.
    pub generator: u32,
    /// What every id should be below.
    pub bound: u32,
    /// Reserved, and 0 in a valid module.
    pub schema: u32,
}

/// Where an instruction lies, and which results it has words for.
#[derive(Clone, Copy)]
struct Entry {
    offset: u32,
    len: u16,
    has_type: bool,
    has_result: bool,
}

impl Entry {
    #[inline(always)]
    fn instruction(self, words: &[u32], index: usize) -> Instruction<'_> {
        let Entry { offset, len, has_type, has_result } = self;
        let start = offset as usize;
        let words = &words[start..start + usize::from(len)];
        Instruction { words, index: index as u32, offset, has_type, has_result }
    }
}

/// A module whose instructions are framed correctly. It need not be valid in any other way.
pub struct Module<'a> {
    words: Cow<'a, [u32]>,
    grammar: &'a Grammar,
    entries: Vec<Entry>,
    /// One more than the index of the first instruction that defines each id.
    definitions: IdMap<u32>,
    first_redefinition: Option<usize>,
    /// Sorted by id.
    imports: Vec<(Id, ExtSet<'a>)>,
}

impl<'a> Module<'a> {
    /// Reads a file's bytes, in either byte order.
    pub fn from_bytes(bytes: &[u8], grammar: &'a Grammar) -> Result<Module<'a>, ParseError> {
        Module::parse(words_from_bytes(bytes)?, grammar)
    }

    /// Reads borrowed or owned words, in either byte order. Unknown opcodes are kept.
    pub fn parse(
        words: impl Into<Cow<'a, [u32]>>,
        grammar: &'a Grammar,
    ) -> Result<Module<'a>, ParseError> {
        Module::index(words.into(), grammar)
    }

    fn index(mut words: Cow<'a, [u32]>, grammar: &'a Grammar) -> Result<Module<'a>, ParseError> {
        check_header(&mut words)?;
        let mut definitions = IdMap::new(dense_ids(&words));
        let mut entries = Vec::with_capacity(words.len() / 3);
        let mut imports = Vec::new();
        let mut first_redefinition = None;
        let all = &words[..];
        let mut offset = HEADER_WORDS;

        while let Some(&first) = all.get(offset) {
            let op = Op(first as u16);
            let count = (first >> 16) as usize;
            let Some(own @ [_, ..]) = all.get(offset..offset + count) else {
                return Err(framing_error(all, offset));
            };

            // An opcode that the grammar lacks is taken to define nothing, and an instruction may
            // be too short for the results that its opcode promises.
            let mut entry = Entry {
                offset: offset as u32,
                len: count as u16,
                has_type: false,
                has_result: false,
            };
            if let Some(spec) = grammar.instruction(op.0) {
                entry.has_type = spec.has_result_type() & (count > 1);
                if spec.has_result()
                    && let Some(&id) = own.get(1 + usize::from(spec.has_result_type()))
                {
                    entry.has_result = true;
                    match &mut definitions[Id(id)] {
                        slot @ 0 => *slot = entries.len() as u32 + 1,
                        _ => first_redefinition = first_redefinition.or(Some(entries.len())),
                    }
                    if op == Op::ExtInstImport {
                        note_import(&mut imports, grammar, own);
                    }
                }
            }
            entries.push(entry);
            offset += count;
        }
        imports.sort_by_key(|&(id, _)| id);
        Ok(Module { words, grammar, entries, definitions, first_redefinition, imports })
    }

    /// Every word, the header included, in the machine's byte order.
    #[inline]
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The grammar that it is read with.
    #[inline]
    pub fn grammar(&self) -> &'a Grammar {
        self.grammar
    }

    /// Its first five words.
    pub fn header(&self) -> Header {
        let words = &self.words;
        Header {
            version: Version(words[1]),
            generator: words[2],
            bound: words[3],
            schema: words[4],
        }
    }

    /// Whether it has an instruction or an enumerant that only a later grammar could know.
    pub fn outruns_grammar(&self) -> bool {
        let mut operands = Vec::new();
        self.instructions().any(|instruction| {
            let decoded = self.operands(instruction, &mut operands);
            decoded.is_err_and(|error| error.kind().is_unknown_to_grammar())
        })
    }

    /// How many instructions it has.
    #[inline]
    pub fn instruction_count(&self) -> usize {
        self.entries.len()
    }

    /// The instruction at this position, which must be below
    /// [`instruction_count`](Self::instruction_count).
    #[inline]
    pub fn instruction(&self, index: usize) -> Instruction<'_> {
        self.entries[index].instruction(&self.words, index)
    }

    /// Its instructions, in order.
    #[inline]
    pub fn instructions(
        &self,
    ) -> impl DoubleEndedIterator<Item = Instruction<'_>> + ExactSizeIterator + Clone {
        let words = self.words();
        self.entries.iter().enumerate().map(move |(index, entry)| entry.instruction(words, index))
    }

    /// The instructions before its first function.
    #[inline]
    pub fn declarations(&self) -> impl Iterator<Item = Instruction<'_>> + Clone {
        self.instructions().take_while(|instruction| instruction.op() != Op::Function)
    }

    /// The position of the first instruction that defines an id.
    #[inline]
    pub fn def_index(&self, id: Id) -> Option<usize> {
        (self.definitions[id] as usize).checked_sub(1)
    }

    /// The first instruction that defines an id.
    #[inline]
    pub fn def(&self, id: Id) -> Option<Instruction<'_>> {
        self.def_index(id).map(|index| self.instruction(index))
    }

    /// The result type of the instruction that defines an id.
    #[inline]
    pub fn type_of(&self, id: Id) -> Option<Id> {
        self.def(id)?.result_type()
    }

    /// The first instruction whose result id was defined before.
    pub fn first_redefinition(&self) -> Option<Instruction<'_>> {
        self.first_redefinition.map(|index| self.instruction(index))
    }

    /// An empty table sized for this module's ids.
    pub fn id_map<T: Clone + Default>(&self) -> IdMap<T> {
        IdMap::new(dense_ids(&self.words))
    }

    /// Calls `visit` with each operand, the result type and id included, and checks the encoding on
    /// the way.
    #[inline]
    pub fn for_each_operand(
        &self,
        instruction: Instruction<'_>,
        visit: impl FnMut(Operand),
    ) -> Result<(), ParseError> {
        decode_operands(self.grammar, self, instruction.words, instruction.offset(), visit)
    }

    /// Replaces the contents of `operands` with those of an instruction.
    pub fn operands(
        &self,
        instruction: Instruction<'_>,
        operands: &mut Vec<Operand>,
    ) -> Result<(), ParseError> {
        operands.clear();
        self.for_each_operand(instruction, |operand| operands.push(operand))
    }

    /// Calls `visit` with the word index and value of each id that is used, apart from the result
    /// type.
    #[inline]
    pub fn for_each_id(
        &self,
        instruction: Instruction<'_>,
        mut visit: impl FnMut(usize, Id),
    ) -> Result<(), ParseError> {
        let words = instruction.words;
        let spec = self.grammar.instruction(instruction.op().0);

        // Most instructions have only ids. The id 0 is an error, which decoding reports.
        if spec.is_some_and(|spec| spec.takes_only_ids(words.len() - 1))
            && words.iter().all(|&word| word != 0)
        {
            for (index, &word) in words.iter().enumerate().skip(instruction.first_argument()) {
                visit(index, Id(word));
            }
            return Ok(());
        }

        self.for_each_operand(instruction, |operand| {
            if operand.class == OperandClass::IdRef {
                visit(usize::from(operand.start), operand.id(words));
            }
        })
    }
}

/// The error for the instruction at an offset, which has no words or too many.
#[cold]
fn framing_error(words: &[u32], offset: usize) -> ParseError {
    let op = Op(words[offset] as u16);
    let kind = match (words[offset] >> 16) as usize {
        0 => ParseErrorKind::ZeroWordCount,
        count => ParseErrorKind::Truncated { op, words: count, left: words.len() - offset },
    };
    ParseError::new(offset, kind)
}

#[cold]
fn note_import<'a>(imports: &mut Vec<(Id, ExtSet<'a>)>, grammar: &'a Grammar, words: &[u32]) {
    imports.push((Id(words[1]), ExtSet::named(grammar, &string_from_words(&words[2..]))));
}

/// Checks that there is a header, and puts the words into the machine's byte order, which the magic
/// number tells (SPIR-V 3.1).
fn check_header(words: &mut Cow<'_, [u32]>) -> Result<(), ParseError> {
    match words.first() {
        Some(&MAGIC) | None => {}
        Some(&first) if first == MAGIC.swap_bytes() => {
            for word in words.to_mut() {
                *word = word.swap_bytes();
            }
        }
        Some(&first) => return Err(ParseError::new(0, ParseErrorKind::BadMagic(first))),
    }

    if words.len() < HEADER_WORDS {
        return Err(ParseError::new(words.len(), ParseErrorKind::ShortHeader));
    }
    if u32::try_from(words.len()).is_err() {
        return Err(ParseError::new(0, ParseErrorKind::TooLarge));
    }
    Ok(())
}

/// How many ids get a place in an array: those below the bound, unless the bound is far more than a
/// module of this size can use.
fn dense_ids(words: &[u32]) -> usize {
    (words[3] as usize).min(words.len() * 2 + 1024)
}

impl<'a> OperandContext<'a> for Module<'a> {
    #[inline]
    fn number_type(&self, ty: Id) -> Option<NumberType> {
        NumberType::declared_by(self.def(ty)?.words)
    }

    fn value_type(&self, value: Id) -> Option<Id> {
        self.type_of(value)
    }

    fn ext_set(&self, import: Id) -> Option<ExtSet<'a>> {
        let index = self.imports.binary_search_by_key(&import, |&(id, _)| id).ok()?;
        let (_, set) = self.imports[index];
        Some(set)
    }
}
