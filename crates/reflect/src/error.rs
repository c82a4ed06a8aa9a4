//! Why a module cannot be reflected.

use std::fmt;

use spirant_analysis::TooManyDecorations;
use spirant_spirv::{Id, ParseError};

/// The most arrays that may be directly within each other.
pub const MAX_DIMENSIONS: usize = 255;

/// Why a module cannot be reflected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReflectError {
    /// Its encoding is broken.
    Malformed(ParseError),
    /// This array has more than [`MAX_DIMENSIONS`].
    TooManyDimensions(Id),
    /// Its decoration groups stand for more decorations than a module of its size can need.
    TooManyDecorations,
}

impl From<ParseError> for ReflectError {
    fn from(error: ParseError) -> ReflectError {
        ReflectError::Malformed(error)
    }
}

impl fmt::Display for ReflectError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReflectError::Malformed(error) => error.fmt(f),
            ReflectError::TooManyDecorations => TooManyDecorations.fmt(f),
            ReflectError::TooManyDimensions(id) => {
                write!(f, "the array {id} has more dimensions than the limit of {MAX_DIMENSIONS}")
            }
        }
    }
}

impl std::error::Error for ReflectError {}
