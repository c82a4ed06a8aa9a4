//! `spirant dis`: a module to assembly text.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::asm::{DisassembleOptions, disassemble_in_pieces};
use spirant::spirv::{Module, ParseError};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::{files, grammar_files, paths, terminal};

#[derive(Default)]
pub struct Options {
    text: DisassembleOptions,
    color: Option<bool>,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "dis [OPTIONS] [FILE]",
    example: "dis shader.spv -o shader.spvasm",
    about: "Disassembles a SPIR-V module, binary or in hexadecimal. Without FILE, or with `-`, it \
        reads standard input.",
    flags: &[
        Flag::path("-o FILE", "Write the text here [default: standard output]",
            |options, path| options.output = Some(path)),
        Flag::switch("--color", "Print in colour [default on a terminal]",
            |options| options.color = Some(true)),
        Flag::switch("--no-color", "Print without colour",
            |options| options.color = Some(false)),
        Flag::switch("--no-indent", "Do not align the opcodes",
            |options| options.text.no_indent = true),
        Flag::switch("--no-header", "Leave out the header",
            |options| options.text.no_header = true),
        Flag::switch("--raw-id", "Print ids as numbers",
            |options| options.text.raw_ids = true),
        Flag::switch("--nested-indent", "Indent blocks by their nesting",
            |options| options.text.nested_indent = true),
        Flag::switch("--reorder-blocks", "Print blocks in structured order",
            |options| options.text.reorder_blocks = true),
        Flag::switch("--offsets", "Note the byte offset of each instruction",
            |options| options.text.offsets = true),
        Flag::switch("--comment", "Add headings, and note decorations",
            |options| options.text.comments = true),
        Flag::switch("--handle-unknown-opcodes", "Print what the grammar lacks as OpUnknown",
            |options| options.text.handle_unknown_opcodes = true),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let input = SYNTAX.parse_one_input(arguments, &mut options)?;
    let output = options.output.as_deref().unwrap_or(Path::new("-"));

    // A module's strings can hold anything, and must not be able to control a terminal.
    let is_terminal = paths::is_standard_stream(output) && std::io::stdout().is_terminal();
    options.text.color = terminal::uses_color(options.color, is_terminal);
    options.text.escape_controls = is_terminal;

    let grammar = grammar_files::load(&options.grammars)?;
    let words = files::read_words(&input)?;
    let describe = |error: ParseError| {
        let hint = if error.kind().is_unknown_to_grammar() {
            "; try `--grammar` or `--handle-unknown-opcodes`"
        } else {
            ""
        };
        Error::in_file(&input, format!("{error}{hint}"))
    };

    let module = Module::parse(words, &grammar).map_err(describe)?;
    let inputs: Vec<&Path> =
        options.grammars.iter().chain([&input]).map(PathBuf::as_path).collect();
    let produce = |sink: &mut dyn FnMut(&[u8])| {
        disassemble_in_pieces(&module, &options.text, sink).map_err(describe)
    };
    files::write_in_pieces(output, &inputs, produce)?;
    Ok(ExitCode::SUCCESS)
}
