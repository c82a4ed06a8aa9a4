//! The flow graph of a function, its dominators and its structured order.
//!
//! Blocks are numbers from 0, which is the entry. Each tool reads the edges from its own form of a
//! module, so nothing here knows about instructions. No walk recurses, and each takes time that is
//! about linear in the number of edges.

mod dominators;
mod graph;
mod order;

pub use dominators::Dominators;
pub use graph::{Graph, Step, Visit};
pub use order::{Exits, structured_order};
