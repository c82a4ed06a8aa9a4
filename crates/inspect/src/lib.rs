//! Tools that look at SPIR-V modules and change nothing. None needs a valid module.

#![deny(missing_docs)]

pub mod cfg;
pub mod diff;
pub mod lint;
pub mod objdump;

use spirant_spirv::{Module, ParseError, ParseErrorKind};

/// Fails if the module defines an id twice.
fn check_definitions(module: &Module<'_>) -> Result<(), ParseError> {
    let Some(second) = module.first_redefinition() else { return Ok(()) };
    let id = second.result_id().unwrap_or_default();
    Err(ParseError::new(second.offset(), ParseErrorKind::Redefinition(id)))
}

/// The start of a text that is too long to show.
fn shortened(text: &str, max_characters: usize) -> std::borrow::Cow<'_, str> {
    match text.char_indices().nth(max_characters) {
        Some((end, _)) => format!("{} ...", &text[..end]).into(),
        None => text.into(),
    }
}
