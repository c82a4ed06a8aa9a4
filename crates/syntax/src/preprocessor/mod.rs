//! The preprocessor.

mod interface;

pub use interface::*;

pub(crate) fn token_length(text: &str, at: usize) -> usize {
    text[at..].find(|c: char| !c.is_alphanumeric()).unwrap_or(0)
}
