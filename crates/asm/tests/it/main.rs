//! The assembler and the disassembler through their public interface.

mod errors;
mod round_trip;
mod text;

use spirant_asm::{AssembleOptions, DisassembleOptions, assemble, disassemble};
use spirant_spirv::{Grammar, Module};

#[track_caller]
fn words(text: &str) -> Vec<u32> {
    assemble(text.as_bytes(), Grammar::builtin(), &AssembleOptions::default()).unwrap()
}

#[track_caller]
fn listing(words: &[u32], options: DisassembleOptions) -> String {
    let module = Module::parse(words, Grammar::builtin()).unwrap();
    String::from_utf8(disassemble(&module, &options).unwrap()).unwrap()
}

/// Options that print the instructions alone.
fn bare() -> DisassembleOptions {
    DisassembleOptions::default().no_header(true).no_indent(true)
}
