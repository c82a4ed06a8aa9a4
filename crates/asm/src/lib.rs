//! The SPIR-V assembler and disassembler. Both are driven by a grammar, and use the text of
//! spirv-as and spirv-dis.
//!
//! ```
//! use spirant_asm::{AssembleOptions, Names, assemble, instruction_text};
//! use spirant_spirv::{Grammar, Module};
//!
//! let text = "%1 = OpTypeInt 32 1  %2 = OpConstant %1 -5";
//! let options = AssembleOptions::default();
//! let words = assemble(text.as_bytes(), Grammar::builtin(), &options).unwrap();
//!
//! let module = Module::parse(words, Grammar::builtin()).unwrap();
//! let names = Names::new(&module);
//! let line = instruction_text(&module, &names, module.instruction(1));
//! assert_eq!(line, "%int_n5 = OpConstant %int -5");
//! ```

#![deny(missing_docs)]

mod assemble;
mod decimal;
mod disassemble;
mod float;
mod hex_stream;
mod literal;

pub use assemble::{AssembleError, AssembleOptions, TokenKind, assemble, assemble_decoded, tokens};
pub use disassemble::{
    DisassembleOptions, LinePrinter, Names, disassemble, disassemble_in_pieces, header_text,
    instruction_text,
};
pub use hex_stream::bytes_from_hex_stream;
pub use literal::parse as parse_literal;
