//! The grammar of SPIR-V that drives every tool: as tables to look things up in ([`Grammar`]), and
//! as the plain data of one grammar file ([`GrammarDefinition`]).
//!
//! ```
//! use spirant::grammar::Grammar;
//!
//! assert_eq!(Grammar::builtin().instruction_named("OpIAdd").unwrap().opcode(), 128);
//! ```

#[cfg(feature = "json")]
pub use spirant_grammar::JsonError;
pub use spirant_grammar::definition::{
    Entry, GrammarDefinition, KindDefinition, OperandDefinition,
};
pub use spirant_grammar::diff::{Aspect, Change, diff};
pub use spirant_grammar::{
    Availability, BuildError, Enumerant, Grammar, InstructionSet, InstructionSpec, KindId,
    OperandClass, OperandKind, OperandSpec, Problem, Quantifier, nearest,
};
