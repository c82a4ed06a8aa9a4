//! Splits an instruction's words into operands, as the grammar describes them.

use spirant_grammar::{InstructionSet, OperandSpec, Quantifier};

use crate::{
    Grammar, Id, KindId, NumberType, Op, OperandClass, ParseError, ParseErrorKind,
    string_word_count,
};

/// How deep parameters and embedded opcodes may nest. The published grammars reach three.
const MAX_DEPTH: u8 = 8;

/// One operand. The halves of a pair and the parameters of an enumerant are operands of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Operand {
    /// Its operand kind.
    pub kind: KindId,
    /// How that kind is encoded.
    pub class: OperandClass,
    /// The index of its first word, counted from the opcode's.
    pub start: u16,
    /// How many words it has.
    pub len: u16,
}

impl Operand {
    /// Its words within those of its instruction.
    #[inline]
    pub fn words(self, instruction: &[u32]) -> &[u32] {
        &instruction[usize::from(self.start)..][..usize::from(self.len)]
    }

    /// Its first word.
    #[inline]
    pub fn word(self, instruction: &[u32]) -> u32 {
        instruction[usize::from(self.start)]
    }

    /// Its first word, as an id.
    #[inline]
    pub fn id(self, instruction: &[u32]) -> Id {
        Id(self.word(instruction))
    }
}

/// An imported extended instruction set.
#[derive(Clone, Copy)]
pub struct ExtSet<'g> {
    /// `None` if the grammar lacks the set. Its operands are then taken to be ids.
    pub instructions: Option<InstructionSet<'g>>,
    /// Whether its instructions can be removed without changing what a module does.
    pub is_non_semantic: bool,
}

impl<'g> ExtSet<'g> {
    /// The set that an `OpExtInstImport` of this name brings.
    pub fn named(grammar: &'g Grammar, name: &str) -> ExtSet<'g> {
        ExtSet {
            instructions: grammar.ext_set(name),
            is_non_semantic: name.starts_with("NonSemantic."),
        }
    }
}

/// What the encoding of an instruction depends on in the rest of its module.
pub trait OperandContext<'g> {
    /// The scalar type that an id defines.
    fn number_type(&self, ty: Id) -> Option<NumberType>;
    /// The type of a value.
    fn value_type(&self, value: Id) -> Option<Id>;
    /// The set that an id imports.
    fn ext_set(&self, import: Id) -> Option<ExtSet<'g>>;

    /// The type of the [`OperandClass::TypedNumber`] operands of an instruction: its result's, or
    /// its selector's.
    fn literal_type(&self, words: &[u32]) -> Result<NumberType, ParseErrorKind> {
        let first = Id(words.get(1).copied().unwrap_or(0));
        if words.first().is_some_and(|&word| Op(word as u16) == Op::Switch) {
            let ty = self.value_type(first).and_then(|ty| self.number_type(ty));
            ty.filter(|ty| ty.is_integer()).ok_or(ParseErrorKind::NotASelector(first))
        } else {
            self.number_type(first).ok_or(ParseErrorKind::NotANumberType(first))
        }
    }
}

/// Calls `visit` with each operand of the instruction in `words`. Errors count words from `offset`.
#[inline]
pub fn decode_operands<'g>(
    grammar: &'g Grammar,
    context: &dyn OperandContext<'g>,
    words: &[u32],
    offset: usize,
    visit: impl FnMut(Operand),
) -> Result<(), ParseError> {
    let Some(&first) = words.first() else {
        return Err(ParseError::new(offset, ParseErrorKind::ZeroWordCount));
    };
    let op = Op(first as u16);
    let Some(spec) = grammar.instruction(op.0) else {
        return Err(ParseError::new(offset, ParseErrorKind::UnknownOpcode(op)));
    };

    let mut decoder = Decoder { grammar, context, words, offset, position: 1, visit };
    decoder.list(spec.operands(), 0)?;
    if decoder.position < words.len() {
        return Err(decoder.error(ParseErrorKind::ExtraWords(op)));
    }
    Ok(())
}

struct Decoder<'g, 'a, F> {
    grammar: &'g Grammar,
    context: &'a dyn OperandContext<'g>,
    words: &'a [u32],
    /// Where the instruction starts in its module.
    offset: usize,
    /// The next word to decode.
    position: usize,
    visit: F,
}

impl<F: FnMut(Operand)> Decoder<'_, '_, F> {
    fn op(&self) -> Op {
        Op(self.words[0] as u16)
    }

    #[cold]
    fn error(&self, kind: ParseErrorKind) -> ParseError {
        ParseError::new(self.offset + self.position, kind)
    }

    #[cold]
    fn missing(&self, kind: KindId) -> ParseError {
        self.error(ParseErrorKind::MissingOperand {
            op: self.op(),
            kind: self.grammar.kind(kind).name().into(),
        })
    }

    #[inline(always)]
    fn list(&mut self, specs: &[OperandSpec], depth: u8) -> Result<(), ParseError> {
        for spec in specs {
            loop {
                let Some(&word) = self.words.get(self.position) else {
                    if spec.quantifier == Quantifier::One {
                        return Err(self.missing(spec.kind));
                    }
                    break;
                };

                // Most operands are ids, and only those are handled in line.
                match spec.class {
                    OperandClass::ResultType | OperandClass::ResultId | OperandClass::IdRef
                        if word != 0 =>
                    {
                        self.emit(spec.kind, spec.class, 1);
                    }
                    _ => self.other(spec, word, depth)?,
                }
                if spec.quantifier != Quantifier::Variadic {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Decodes the operands that another brings with it.
    #[inline(never)]
    fn nested(&mut self, specs: &[OperandSpec], depth: u8) -> Result<(), ParseError> {
        if depth == MAX_DEPTH {
            return Err(self.error(ParseErrorKind::NestedTooDeeply(self.op())));
        }
        self.list(specs, depth + 1)
    }

    #[inline(always)]
    fn emit(&mut self, kind: KindId, class: OperandClass, len: usize) {
        (self.visit)(Operand { kind, class, start: self.position as u16, len: len as u16 });
        self.position += len;
    }

    /// Like `emit`, but checks that the operand is there.
    #[inline(never)]
    fn take(&mut self, kind: KindId, class: OperandClass, len: usize) -> Result<(), ParseError> {
        if len > self.words.len() - self.position {
            return Err(self.missing(kind));
        }
        if class == OperandClass::IdRef && self.words[self.position] == 0 {
            return Err(self.error(ParseErrorKind::ZeroId(self.op())));
        }
        self.emit(kind, class, len);
        Ok(())
    }

    fn id(&mut self) -> Result<(), ParseError> {
        self.take(KindId::IdRef, OperandClass::IdRef, 1)
    }

    fn typed_number(&mut self, kind: KindId) -> Result<(), ParseError> {
        let ty = self.context.literal_type(self.words).map_err(|kind| self.error(kind))?;
        self.take(kind, OperandClass::TypedNumber, ty.word_count())
    }

    #[inline(never)]
    fn other(&mut self, spec: &OperandSpec, word: u32, depth: u8) -> Result<(), ParseError> {
        let OperandSpec { kind, class, .. } = *spec;
        match class {
            OperandClass::ResultType | OperandClass::ResultId | OperandClass::IdRef => self.id(),
            OperandClass::Integer | OperandClass::Float => self.take(kind, class, 1),
            OperandClass::Text => match string_word_count(&self.words[self.position..]) {
                Some(len) => self.take(kind, class, len),
                None => Err(self.error(ParseErrorKind::UnterminatedString(self.op()))),
            },
            OperandClass::TypedNumber => self.typed_number(kind),
            OperandClass::ValueEnum | OperandClass::BitEnum => self.enumerant(spec, word, depth),
            OperandClass::ExtOpcode => self.ext_instruction(kind, word, depth),
            OperandClass::SpecOpcode => self.spec_operation(kind, word, depth),
            OperandClass::PairNumberId => {
                self.typed_number(KindId::LiteralInteger)?;
                self.id()
            }
            OperandClass::PairIdInteger => {
                self.id()?;
                self.take(KindId::LiteralInteger, OperandClass::Integer, 1)
            }
            // A list of pairs of ids may end in half a pair, which is for the validator to refuse.
            OperandClass::PairIdId => self.id(),
        }
    }

    /// Decodes the operation of an `OpSpecConstantOp`, whose operands are those of that opcode.
    fn spec_operation(&mut self, kind: KindId, opcode: u32, depth: u8) -> Result<(), ParseError> {
        let Some(operation) = self.grammar.core().instruction(opcode) else {
            let kind = "opcode".into();
            return Err(self.error(ParseErrorKind::UnknownEnumerant { kind, value: opcode }));
        };
        self.take(kind, OperandClass::SpecOpcode, 1)?;
        self.nested(operation.arguments(), depth)
    }

    fn enumerant(&mut self, spec: &OperandSpec, word: u32, depth: u8) -> Result<(), ParseError> {
        let kind = self.grammar.kind(spec.kind);
        // Not every kind of mask has a name for the empty one.
        let is_empty_mask = word == 0 && spec.class == OperandClass::BitEnum;
        let is_unknown = |&value: &u32| kind.enumerant(value).is_none();
        if !is_empty_mask && let Some(value) = kind.values_in(word).find(is_unknown) {
            let kind = kind.name().into();
            return Err(self.error(ParseErrorKind::UnknownEnumerant { kind, value }));
        }

        self.take(spec.kind, spec.class, 1)?;
        if kind.has_parameters() {
            for enumerant in kind.values_in(word).filter_map(|value| kind.enumerant(value)) {
                self.nested(enumerant.parameters(), depth)?;
            }
        }
        Ok(())
    }

    /// Decodes the operands that a known extended instruction has in place of the core grammar's
    /// list of ids.
    fn ext_instruction(&mut self, kind: KindId, opcode: u32, depth: u8) -> Result<(), ParseError> {
        let import = Id(self.words[self.position - 1]);
        let set = self
            .context
            .ext_set(import)
            .ok_or_else(|| self.error(ParseErrorKind::NotAnImport(import)))?;
        let instruction =
            set.instructions.and_then(|instructions| instructions.instruction(opcode));

        // A later version of a non-semantic set may have more instructions.
        if let Some(instructions) = set.instructions
            && instruction.is_none()
            && !set.is_non_semantic
        {
            return Err(self.error(ParseErrorKind::UnknownExtOpcode {
                set: instructions.name().into(),
                opcode,
            }));
        }

        self.take(kind, OperandClass::ExtOpcode, 1)?;
        let Some(instruction) = instruction else { return Ok(()) };
        self.nested(instruction.operands(), depth)?;
        // A later version of a non-semantic set may append ids.
        if self.position < self.words.len() && !set.is_non_semantic {
            return Err(self.error(ParseErrorKind::ExtraWords(self.op())));
        }
        Ok(())
    }
}
