//! Seeded generators of GLSL shaders. The same seed gives the same shader on any machine.

pub mod case;
pub mod grammar;
pub mod lines;
pub mod mutants;
pub mod mutate;
pub mod program;
pub mod random;
pub mod shrink;
