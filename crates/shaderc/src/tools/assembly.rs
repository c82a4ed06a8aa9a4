//! From text to a module, and back.

use std::ffi::{c_char, c_int, c_void};
use std::io::{self, Write};
use std::ptr::null_mut;

use spirant::asm::{AssembleOptions, DisassembleOptions, assemble, disassemble};
use spirant::spirv::Grammar;

use super::buffers::{new_binary, new_text, spv_binary, spv_text};
use super::context::{answer_in, read_module, spv_context_t};
use super::diagnostic::spv_diagnostic;
use super::status::{
    Failure, Outcome, SPV_ERROR_INTERNAL, SPV_ERROR_INVALID_TEXT, SPV_UNSUPPORTED, spv_result_t,
};
use crate::ffi::{bytes, items, store};

// The options of the assembler. Bit 0 stands for none, here and below.
const PRESERVE_NUMERIC_IDS: u32 = 1 << 1;

// Those of the disassembler.
const PRINT: u32 = 1 << 1;
const COLOR: u32 = 1 << 2;
const INDENT: u32 = 1 << 3;
const SHOW_BYTE_OFFSET: u32 = 1 << 4;
const NO_HEADER: u32 = 1 << 5;
const FRIENDLY_NAMES: u32 = 1 << 6;
const COMMENT: u32 = 1 << 7;
const NESTED_INDENT: u32 = 1 << 8;
const REORDER_BLOCKS: u32 = 1 << 9;
const HANDLE_UNKNOWN_OPCODES: u32 = 1 << 10;

/// Refuses the bits above the last option, which a later release may have given a meaning.
fn check_options(options: u32, last: u32) -> Outcome {
    match options & !(2 * last - 1) {
        0 => Ok(()),
        unknown => Err(Failure::new(SPV_UNSUPPORTED, format!("unknown options {unknown:#x}"))),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTextToBinary(
    context: *const spv_context_t,
    text: *const c_char,
    length: usize,
    binary: *mut spv_binary,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    unsafe { spvTextToBinaryWithOptions(context, text, length, 0, binary, diagnostic) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvTextToBinaryWithOptions(
    context: *const spv_context_t,
    text: *const c_char,
    length: usize,
    options: u32,
    binary: *mut spv_binary,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let work = |target: spirant::TargetEnv| {
        if text.is_null() {
            return Err(Failure::new(SPV_ERROR_INVALID_TEXT, "the text is null"));
        }
        if binary.is_null() {
            return Err(Failure::null("the place for the module"));
        }
        check_options(options, PRESERVE_NUMERIC_IDS)?;

        let options = AssembleOptions::default()
            .version(Some(target.version))
            .preserve_numeric_ids(options & PRESERVE_NUMERIC_IDS != 0);
        let words = assemble(unsafe { bytes(text, length) }, Grammar::builtin(), &options);
        let words = words.map_err(|error| Failure::of_text(&error))?;
        unsafe { store(binary, new_binary(words)) };
        Ok(())
    };
    unsafe { answer_in(context, diagnostic, work) }
}

fn layout_of(options: u32) -> DisassembleOptions {
    let has = |option: u32| options & option != 0;
    DisassembleOptions::default()
        .color(has(COLOR))
        .no_indent(!has(INDENT))
        .offsets(has(SHOW_BYTE_OFFSET))
        .no_header(has(NO_HEADER))
        .raw_ids(!has(FRIENDLY_NAMES))
        .comments(has(COMMENT))
        .nested_indent(has(NESTED_INDENT))
        .reorder_blocks(has(REORDER_BLOCKS))
        .handle_unknown_opcodes(has(HANDLE_UNKNOWN_OPCODES))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvBinaryToText(
    context: *const spv_context_t,
    words: *const u32,
    word_count: usize,
    options: u32,
    text: *mut spv_text,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let work = |_| {
        let prints = options & PRINT != 0;
        if text.is_null() && !prints {
            return Err(Failure::null("the place for the text"));
        }
        check_options(options, HANDLE_UNKNOWN_OPCODES)?;

        let words = unsafe { items(words, word_count) };
        let listing = disassemble(&read_module(words)?, &layout_of(options));
        let listing = listing.map_err(|error| Failure::of_encoding(&error, words))?;
        if prints {
            return print(&listing).map_err(|error| {
                Failure::new(SPV_ERROR_INTERNAL, format!("cannot print the text: {error}"))
            });
        }
        unsafe { store(text, new_text(listing)) };
        Ok(())
    };
    unsafe { answer_in(context, diagnostic, work) }
}

/// Writes to standard output, after what the program has printed through C's buffers.
fn print(text: &[u8]) -> io::Result<()> {
    unsafe extern "C" {
        fn fflush(stream: *mut c_void) -> c_int;
    }
    unsafe { fflush(null_mut()) };

    let mut output = io::stdout().lock();
    output.write_all(text)?;
    output.flush()
}
