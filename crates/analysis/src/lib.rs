//! What every tool needs to know of a SPIR-V module: its types, constants and decorations, and the
//! control flow of its functions. An analysis changes nothing, and survives malformed input.

#![deny(missing_docs)]

mod constants;
mod decorations;
pub mod flow;
mod names;
mod types;

pub use constants::Constant;
pub use decorations::{Applied, Decorations, TooManyDecorations};
pub use names::DebugNames;
pub use types::{CooperativeMatrix, Image, Type};
