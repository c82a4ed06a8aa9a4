//! Tools that look at SPIR-V modules and change nothing. None needs a valid module.

#![deny(missing_docs)]

pub mod cfg;
pub mod diff;
pub mod lint;
pub mod objdump;

use spirant_spirv::{Id, Instruction, Module, Op, ParseError, ParseErrorKind};

/// Fails if the module defines an id twice.
fn check_definitions(module: &Module<'_>) -> Result<(), ParseError> {
    let Some(second) = module.first_redefinition() else { return Ok(()) };
    let id = second.result_id().unwrap_or_default();
    Err(ParseError::new(second.offset(), ParseErrorKind::Redefinition(id)))
}

/// [`Module::for_each_id`], but quicker for the plain loads and stores that fill most modules.
#[inline]
fn for_each_id(
    module: &Module<'_>,
    instruction: Instruction<'_>,
    mut visit: impl FnMut(usize, Id),
) -> Result<(), ParseError> {
    match (instruction.op(), instruction.words()) {
        (Op::Load, &[_, ty, result, pointer]) if ty.min(result).min(pointer) != 0 => {
            visit(3, Id(pointer));
        }
        (Op::Store, &[_, pointer, value]) if pointer.min(value) != 0 => {
            visit(1, Id(pointer));
            visit(2, Id(value));
        }
        _ => module.for_each_id(instruction, visit)?,
    }
    Ok(())
}

/// The start of a text that is too long to show.
fn shortened(text: &str, max_characters: usize) -> std::borrow::Cow<'_, str> {
    match text.char_indices().nth(max_characters) {
        Some((end, _)) => format!("{} ...", &text[..end]).into(),
        None => text.into(),
    }
}
