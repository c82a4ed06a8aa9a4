//! The assembler and the disassembler, with their options.
//!
//! ```
//! use spirant::asm::{AssembleOptions, DisassembleOptions, assemble, disassemble};
//! use spirant::spirv::{Grammar, Module};
//!
//! let grammar = Grammar::builtin();
//! let options = AssembleOptions::default().preserve_numeric_ids(true);
//! let words = assemble(b"%7 = OpTypeBool", grammar, &options)?;
//!
//! let options = DisassembleOptions::default().no_header(true).no_indent(true).raw_ids(true);
//! assert_eq!(disassemble(&Module::parse(words, grammar)?, &options)?, b"%7 = OpTypeBool\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use spirant_asm::{
    AssembleError, AssembleOptions, DisassembleOptions, TokenKind, assemble, assemble_decoded,
    bytes_from_hex_stream, disassemble, disassemble_in_pieces, tokens,
};
