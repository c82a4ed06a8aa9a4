//! The transformations. `functions` drives those that work on code.

pub mod canonical;
pub mod capabilities;
mod copies;
mod dead_code;
pub mod dead_globals;
pub mod exits;
mod finish;
mod flow;
pub mod functions;
mod handles;
mod inline;
pub mod interfaces;
mod locals;
mod logical_copies;
mod privates;
mod promote;
mod refused;
mod returns;
mod select;
mod simplify;
pub mod specialize;
pub mod strip;
mod unroll;
