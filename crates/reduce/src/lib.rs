//! Shrinks a SPIR-V module or a GLSL shader while a test still finds it interesting.
//!
//! Both work alike. A pass lists the edits of one kind that could be made. They are tried all at
//! once, then by halves, so the runs of the test grow with what must stay and hardly with what
//! goes. A candidate that is not valid, or was seen before, never reaches the test.

#![deny(missing_docs)]

mod glsl;
mod module;
mod search;

use std::fmt;

pub use glsl::{Forms, inline_includes, reduce_text};
pub use module::{ReduceOptions, reduce_module};
use spirant_spirv::Id;
use spirant_val::ValidationError;

/// What a test says of a candidate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It still shows the fault. It is now the best result, so this is the time to save it.
    Interesting,
    /// It does not show the fault.
    Uninteresting,
    /// The search is to end with the best result so far.
    Stop,
}

impl From<bool> for Verdict {
    fn from(is_interesting: bool) -> Verdict {
        if is_interesting { Verdict::Interesting } else { Verdict::Uninteresting }
    }
}

/// Why nothing could be reduced.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReduceError {
    /// The module is not valid.
    Invalid(ValidationError),
    /// The module defines no function with this id.
    NoSuchFunction(Id),
    /// The test does not find the input interesting.
    Uninteresting,
}

impl fmt::Display for ReduceError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ReduceError::Invalid(error) => write!(f, "the module is not valid: {error}"),
            ReduceError::NoSuchFunction(id) => write!(f, "the module has no function {id}"),
            ReduceError::Uninteresting => {
                f.write_str("the test does not find the input interesting")
            }
        }
    }
}

impl std::error::Error for ReduceError {}
