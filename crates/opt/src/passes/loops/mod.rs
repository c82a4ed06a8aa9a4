//! The passes over loops.

pub mod hoist;
mod trips;
pub mod unroll;
pub mod unswitch;
