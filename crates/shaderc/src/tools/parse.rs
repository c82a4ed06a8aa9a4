//! `spvBinaryParse`, which shows each instruction and its operands to a callback.

use std::collections::BTreeMap;
use std::ffi::{c_uint, c_void};

use spirant::grammar::KindId;
use spirant::spirv::{
    FPEncoding, Grammar, HEADER_WORDS, Id, Instruction, MAGIC, Module, NumberKind, NumberType, Op,
    Operand, OperandClass, OperandContext, ParseError, ParseErrorKind,
};

use super::context::{answer_in, read_module, spv_context_t};
use super::diagnostic::spv_diagnostic;
use super::operand_types::{UNKNOWN_NON_SEMANTIC_SET, operand_type, set_type};
use super::status::{Failure, Outcome, SPV_ERROR_INVALID_BINARY, SPV_SUCCESS, spv_result_t};
use crate::ffi::items;

// The values of `spv_number_kind_t`.
const UNSIGNED: c_uint = 1;
const SIGNED: c_uint = 2;
const FLOATING: c_uint = 3;

/// The values of `spv_fp_encoding_t` for the floats that are not IEEE 754's.
const ENCODINGS: &[(FPEncoding, c_uint)] = &[
    (FPEncoding::BFloat16KHR, 4),
    (FPEncoding::Float8E4M3EXT, 5),
    (FPEncoding::Float8E5M2EXT, 6),
    (FPEncoding::Float6E2M3EXT, 7),
    (FPEncoding::Float6E3M2EXT, 8),
    (FPEncoding::Float4E2M1EXT, 9),
    (FPEncoding::Float8UnsignedE8M0EXT, 10),
    (FPEncoding::MXInt8EXT, 11),
];

#[repr(C)]
pub struct spv_parsed_operand_t {
    offset: u16,
    num_words: u16,
    operand_type: c_uint,
    number_kind: c_uint,
    number_bit_width: u32,
    fp_encoding: c_uint,
}

#[repr(C)]
pub struct spv_parsed_instruction_t {
    words: *const u32,
    num_words: u16,
    opcode: u16,
    ext_inst_type: c_uint,
    type_id: u32,
    result_id: u32,
    operands: *const spv_parsed_operand_t,
    num_operands: u16,
}

/// It takes the byte order, and the five words of the header.
type HeaderCallback =
    unsafe extern "C-unwind" fn(*mut c_void, c_uint, u32, u32, u32, u32, u32) -> spv_result_t;
type InstructionCallback =
    unsafe extern "C-unwind" fn(*mut c_void, *const spv_parsed_instruction_t) -> spv_result_t;

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvBinaryParse(
    context: *const spv_context_t,
    user_data: *mut c_void,
    words: *const u32,
    word_count: usize,
    on_header: Option<HeaderCallback>,
    on_instruction: Option<InstructionCallback>,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let work = |_| {
        let words = unsafe { items(words, word_count) };
        let (module, broken_end) = read_start(words)?;

        if let Some(callback) = on_header {
            let is_big_endian = words[0].to_ne_bytes() == MAGIC.to_be_bytes();
            let header = module.header();
            go_on_after(unsafe {
                callback(
                    user_data,
                    c_uint::from(is_big_endian),
                    MAGIC,
                    header.version.0,
                    header.generator,
                    header.bound,
                    header.schema,
                )
            })?;
        }

        let mut parser = Parser { module: &module, sets: BTreeMap::new(), operands: Vec::new() };
        for instruction in module.instructions() {
            let parsed = parser.parse(instruction, words)?;
            if let Some(callback) = on_instruction {
                go_on_after(unsafe { callback(user_data, &parsed) })?;
            }
        }
        broken_end.map_or(Ok(()), Err)
    };
    unsafe { answer_in(context, diagnostic, work) }
}

fn go_on_after(status: spv_result_t) -> Outcome {
    if status == SPV_SUCCESS { Ok(()) } else { Err(Failure::silent(status)) }
}

/// The instructions before the first that has a wrong length, and the failure that this one is.
/// The callbacks see those, and may stop before it.
fn read_start(words: &[u32]) -> Outcome<(Module<'_>, Option<Failure>)> {
    match Module::parse(words, Grammar::builtin()) {
        Ok(module) => Ok((module, None)),
        Err(error) if error.word() < HEADER_WORDS => Err(Failure::of_encoding(&error, words)),
        Err(error) => {
            Ok((read_module(&words[..error.word()])?, Some(Failure::of_encoding(&error, words))))
        }
    }
}

struct Parser<'m> {
    module: &'m Module<'m>,
    /// The `spv_ext_inst_type_t` of each import so far, since finding it by name is slow.
    sets: BTreeMap<Id, c_uint>,
    /// Those of the latest instruction.
    operands: Vec<spv_parsed_operand_t>,
}

impl Parser<'_> {
    /// The result points into the parser, and holds until the next call.
    fn parse(
        &mut self,
        instruction: Instruction<'_>,
        input: &[u32],
    ) -> Outcome<spv_parsed_instruction_t> {
        let module = self.module;
        let result_id = instruction.result_id().unwrap_or_default();
        if module.first_redefinition().is_some_and(|second| second.index() == instruction.index()) {
            let kind = ParseErrorKind::Redefinition(result_id);
            return Err(Failure::of_encoding(&ParseError::new(instruction.offset(), kind), input));
        }

        self.operands.clear();
        let add = |operand| self.operands.push(describe(module, instruction, operand));
        let decoded = module.for_each_operand(instruction, add);
        decoded.map_err(|error| Failure::of_encoding(&error, input))?;

        let ext_inst_type = match instruction.op() {
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                self.set_type(instruction.id(3), instruction)?
            }
            // An unknown set is refused where it is imported, even if nothing uses it.
            Op::ExtInstImport => self.set_type(result_id, instruction).and(Ok(0))?,
            _ => 0,
        };
        Ok(spv_parsed_instruction_t {
            words: instruction.words().as_ptr(),
            num_words: instruction.words().len() as u16,
            opcode: instruction.op().0,
            ext_inst_type,
            type_id: instruction.result_type().unwrap_or_default().0,
            result_id: result_id.0,
            operands: self.operands.as_ptr(),
            num_operands: self.operands.len() as u16,
        })
    }

    fn set_type(&mut self, import: Id, user: Instruction<'_>) -> Outcome<c_uint> {
        if let Some(&number) = self.sets.get(&import) {
            return Ok(number);
        }
        let set = self.module.ext_set(import);
        let number = match set.and_then(|set| set.instructions).and_then(set_type) {
            Some(number) => number,
            None if set.is_some_and(|set| set.is_non_semantic) => UNKNOWN_NON_SEMANTIC_SET,
            None => {
                let message = format!("{import} imports an unknown set of instructions");
                let failure = Failure::new(SPV_ERROR_INVALID_BINARY, message);
                return Err(failure.at_instruction(user.index() + 1));
            }
        };
        self.sets.insert(import, number);
        Ok(number)
    }
}

fn describe(
    module: &Module<'_>,
    instruction: Instruction<'_>,
    operand: Operand,
) -> spv_parsed_operand_t {
    let mut kind = operand.kind;
    let number = match operand.class {
        OperandClass::Integer => Some(NumberType { kind: NumberKind::Unsigned, width: 32 }),
        OperandClass::Float => Some(NumberType { kind: NumberKind::Float(None), width: 32 }),
        OperandClass::TypedNumber => {
            // The grammar calls the value of a case an integer, but it is as wide as the selector.
            kind = KindId::LiteralContextDependentNumber;
            module.literal_type(instruction.words()).ok()
        }
        _ => None,
    };
    let (number_kind, fp_encoding) = match number.map(|number| number.kind) {
        None => (0, 0),
        Some(NumberKind::Unsigned) => (UNSIGNED, 0),
        Some(NumberKind::Signed) => (SIGNED, 0),
        Some(NumberKind::Float(encoding)) => {
            let row = ENCODINGS.iter().find(|(own, _)| Some(*own) == encoding);
            (FLOATING, row.map_or(0, |&(_, number)| number))
        }
    };
    spv_parsed_operand_t {
        offset: operand.start,
        num_words: operand.len,
        operand_type: operand_type(kind),
        number_kind,
        number_bit_width: number.map_or(0, |number| number.width),
        fp_encoding,
    }
}
