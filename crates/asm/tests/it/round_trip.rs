//! Random instructions of every opcode survive binary → text → binary.

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use spirant_asm::{AssembleOptions, DisassembleOptions, assemble};
use spirant_spirv::grammar::{OperandSpec, Quantifier};
use spirant_spirv::{Grammar, Op, OperandClass, encode_string};

use crate::{listing, words};

/// Declares the ids 1 to 10.
const PRELUDE: &str = r#"
    %1 = OpTypeInt 32 0  %2 = OpTypeInt 64 1  %3 = OpTypeInt 8 1
    %4 = OpTypeFloat 16  %5 = OpTypeFloat 32  %6 = OpTypeFloat 64
    %7 = OpUndef %1  %8 = OpUndef %2
    %9 = OpExtInstImport "GLSL.std.450"  %10 = OpExtInstImport "OpenCL.DebugInfo.100""#;
const SETS: [(u32, &str); 2] = [(9, "GLSL.std.450"), (10, "OpenCL.DebugInfo.100")];
const RESULT: u32 = 99;

struct Generator {
    rng: TestRng,
    /// The instruction so far.
    words: Vec<u32>,
}

impl Generator {
    fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> T {
        let mut items: Vec<T> = items.into_iter().collect();
        items.swap_remove(self.rng.random_range(0..items.len()))
    }

    /// Whether every operand was written, so that more may follow.
    fn operands(&mut self, specs: &[OperandSpec]) -> bool {
        specs.iter().all(|spec| {
            let count = match spec.quantifier {
                Quantifier::One => 1,
                Quantifier::Optional => self.rng.random_range(0..2),
                Quantifier::Variadic => self.rng.random_range(0..4),
            };
            (0..count).all(|_| self.operand(spec)) && count > 0
        })
    }

    fn id(&mut self) {
        self.words.push(self.rng.random_range(1..RESULT));
    }

    /// Writes a literal of one of the prelude's types.
    fn number(&mut self, ty: u32) {
        let bits = self.rng.next_u32() >> self.pick([0, 0, 9, 24]);
        match ty {
            2 | 6 => self.words.extend([self.rng.next_u32(), bits]),
            3 => self.words.push(bits as i8 as u32),
            4 => self.words.push(bits & 0xffff),
            _ => self.words.push(bits),
        }
    }

    /// Writes one operand, and tells whether more may follow.
    fn operand(&mut self, spec: &OperandSpec) -> bool {
        let grammar = Grammar::builtin();
        match spec.class {
            OperandClass::ResultType => self.words.push(self.rng.random_range(1..=6)),
            OperandClass::ResultId => self.words.push(RESULT),
            // The selector of a switch must be a value of an integer type.
            OperandClass::IdRef if self.words == [u32::from(Op::Switch.0)] => {
                self.words.push(self.rng.random_range(7..=8))
            }
            OperandClass::IdRef => self.id(),
            OperandClass::Integer | OperandClass::Float => self.number(1),
            OperandClass::TypedNumber => self.number(self.words[1]),

            OperandClass::Text => {
                let pieces = ["a", " ", "\"", "\\", "\n", ";", "é", "%1 = "];
                let text: String =
                    (0..self.rng.random_range(0..6)).map(|_| self.pick(pieces)).collect();
                encode_string(format!("NonSemantic.{text}").as_bytes(), &mut self.words);
            }

            OperandClass::PairNumberId => {
                // The selectors 7 and 8 have the types 1 and 2.
                self.number(self.words[1] - 6);
                self.id();
            }
            OperandClass::PairIdInteger | OperandClass::PairIdId => {
                for _ in 0..2 {
                    self.id();
                }
            }

            OperandClass::SpecOpcode => {
                let op = self.pick([
                    Op::IAdd,
                    Op::VectorShuffle,
                    Op::CompositeInsert,
                    Op::Select,
                    Op::SConvert,
                ]);
                self.words.push(op.0.into());
                return self.operands(grammar.instruction(op.0).unwrap().arguments());
            }

            OperandClass::ExtOpcode => {
                let (import, name) = self.pick(SETS);
                let instruction = self.pick(grammar.ext_set(name).unwrap().instructions());
                self.words.pop();
                self.words.extend([import, instruction.opcode()]);
                self.operands(instruction.operands());
                return false;
            }

            OperandClass::ValueEnum | OperandClass::BitEnum => {
                let kind = grammar.kind(spec.kind);
                let count = if spec.class == OperandClass::BitEnum { 3 } else { 1 };
                let word =
                    (0..count).fold(0, |word, _| word | self.pick(kind.enumerants()).value());
                self.words.push(word);
                return kind
                    .values_in(word)
                    .all(|value| self.operands(kind.enumerant(value).unwrap().parameters()));
            }
        }
        true
    }
}

#[test]
fn random_instructions_of_every_opcode_survive_as_text() {
    let grammar = Grammar::builtin();
    let prelude = words(PRELUDE);
    let mut generator =
        Generator { rng: TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]), words: Vec::new() };

    for instruction in grammar.core().instructions() {
        let op = Op(instruction.opcode() as u16);
        let is_rich = instruction
            .operands()
            .iter()
            .any(|spec| !grammar.kind(spec.kind).name().starts_with("Id"));
        for _ in 0..if is_rich { 60 } else { 3 } {
            generator.words = vec![instruction.opcode()];
            // An encoding that contradicts its width is refused, so `OpTypeFloat` has a width
            // alone.
            generator.operands(if op == Op::TypeFloat {
                &instruction.operands()[..2]
            } else {
                instruction.operands()
            });
            generator.words[0] |= (generator.words.len() as u32) << 16;

            let module = [&prelude[..], &generator.words].concat();
            let text = listing(&module, DisassembleOptions::default().raw_ids(true));
            let options = AssembleOptions::default().preserve_numeric_ids(true);
            let again = assemble(text.as_bytes(), grammar, &options)
                .unwrap_or_else(|error| panic!("{error}\n{text}"));
            assert_eq!(again[5..], module[5..], "{text}");
        }
    }
}
