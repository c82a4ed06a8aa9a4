//! What every tool needs to know of a SPIR-V module: its types, constants and decorations, and the
//! control flow of its functions. An analysis changes nothing, and survives malformed input.

#![deny(missing_docs)]

mod constants;
mod decorations;
pub mod flow;
mod functions;
mod names;
pub mod sources;
mod types;
pub mod uniformity;

pub use constants::Constant;
pub use decorations::{Applied, Decorations, TooManyDecorations};
pub use functions::{Block, Function, ending, for_each_target, functions};
pub use names::DebugNames;
pub use types::{CooperativeMatrix, Image, Type};
