//! How a call ends.

use spirant::asm::AssembleError;
use spirant::spirv::{HEADER_WORDS, MAGIC, ParseError, ParseErrorKind};
use spirant::val::{RuleCategory, ValidationError};

use super::diagnostic::spv_position_t;

/// A plain integer, since a callback may give any value.
pub type spv_result_t = i32;

pub const SPV_SUCCESS: spv_result_t = 0;
pub const SPV_UNSUPPORTED: spv_result_t = 1;
pub const SPV_ERROR_INTERNAL: spv_result_t = -1;
pub const SPV_ERROR_INVALID_POINTER: spv_result_t = -3;
pub const SPV_ERROR_INVALID_BINARY: spv_result_t = -4;
pub const SPV_ERROR_INVALID_TEXT: spv_result_t = -5;
pub const SPV_ERROR_INVALID_VALUE: spv_result_t = -7;
pub const SPV_ERROR_INVALID_DIAGNOSTIC: spv_result_t = -8;
pub const SPV_ERROR_INVALID_ID: spv_result_t = -10;
pub const SPV_ERROR_INVALID_CFG: spv_result_t = -11;
pub const SPV_ERROR_INVALID_LAYOUT: spv_result_t = -12;
pub const SPV_ERROR_INVALID_CAPABILITY: spv_result_t = -13;
pub const SPV_ERROR_INVALID_DATA: spv_result_t = -14;
pub const SPV_ERROR_MISSING_EXTENSION: spv_result_t = -15;
pub const SPV_ERROR_WRONG_VERSION: spv_result_t = -16;

pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a call did not succeed.
pub struct Failure {
    pub status: spv_result_t,
    /// `None` if a callback asked to stop, which is not reported.
    pub message: Option<String>,
    pub position: spv_position_t,
    pub is_in_text: bool,
}

impl Failure {
    pub fn new(status: spv_result_t, message: impl Into<String>) -> Failure {
        Failure { message: Some(message.into()), ..Failure::silent(status) }
    }

    pub fn silent(status: spv_result_t) -> Failure {
        Failure { status, message: None, position: spv_position_t::default(), is_in_text: false }
    }

    /// For a parameter that must not be null.
    pub fn null(what: &str) -> Failure {
        Failure::new(SPV_ERROR_INVALID_POINTER, format!("{what} is null"))
    }

    /// In a module, a position is the number of an instruction. The first is 1, and 0 is none.
    pub fn at_instruction(self, number: usize) -> Failure {
        Failure { position: spv_position_t { index: number, ..self.position }, ..self }
    }

    pub fn of_text(error: &AssembleError) -> Failure {
        let hint = error.suggestion.as_ref().map(|name| format!("; did you mean `{name}`?"));
        let message = error.message.clone() + &hint.unwrap_or_default();
        let position = spv_position_t {
            line: error.line - 1,
            column: error.column - 1,
            index: error.bytes.start,
        };
        Failure { position, is_in_text: true, ..Failure::new(SPV_ERROR_INVALID_TEXT, message) }
    }

    pub fn of_encoding(error: &ParseError, words: &[u32]) -> Failure {
        let status = match error.kind() {
            ParseErrorKind::ZeroId(_)
            | ParseErrorKind::Redefinition(_)
            | ParseErrorKind::NotAnImport(_) => SPV_ERROR_INVALID_ID,
            _ => SPV_ERROR_INVALID_BINARY,
        };
        let number = match error.kind() {
            // The missing operand's place is the start of the next instruction.
            ParseErrorKind::MissingOperand { .. } => instruction_number(words, error.word() - 1),
            _ => instruction_number(words, error.word()),
        };
        Failure::new(status, error.to_string()).at_instruction(number)
    }

    /// The Vulkan validation layers look for the VUID at the start of the message.
    pub fn of_rule(error: &ValidationError) -> Failure {
        let vuid = error.vuid.as_ref().map(|vuid| format!("[{vuid}] "));
        let mut message = vuid.unwrap_or_default() + &error.message;
        let mut number = 0;
        if let Some(instruction) = &error.instruction {
            message += &format!("\n  {}\n", instruction.text);
            number = instruction.index + 1;
        }
        let status = match error.category {
            RuleCategory::Encoding => SPV_ERROR_INVALID_BINARY,
            RuleCategory::Version => SPV_ERROR_WRONG_VERSION,
            RuleCategory::Extension => SPV_ERROR_MISSING_EXTENSION,
            RuleCategory::Capability => SPV_ERROR_INVALID_CAPABILITY,
            RuleCategory::Layout => SPV_ERROR_INVALID_LAYOUT,
            RuleCategory::ControlFlow => SPV_ERROR_INVALID_CFG,
            RuleCategory::Id => SPV_ERROR_INVALID_ID,
            _ => SPV_ERROR_INVALID_DATA,
        };
        Failure::new(status, message).at_instruction(number)
    }
}

/// The number of the instruction that holds a word, or 0 for the header.
fn instruction_number(words: &[u32], word: usize) -> usize {
    let is_swapped = words.first() != Some(&MAGIC);
    let mut number = 0;
    let mut start = HEADER_WORDS;
    while start <= word
        && let Some(&first) = words.get(start)
    {
        let first = if is_swapped { first.swap_bytes() } else { first };
        number += 1;
        start += (first >> 16).max(1) as usize;
    }
    number
}
