//! `spirant dis`: a module to assembly text.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::asm::{DisassembleOptions, bytes_from_hex_stream, disassemble_in_pieces};
use spirant::spirv::{Module, ParseError};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::{files, grammar_files};

#[derive(Default)]
struct Options {
    text: DisassembleOptions,
    color: Option<bool>,
    output: Option<PathBuf>,
    grammars: Vec<PathBuf>,
}

const SYNTAX: Syntax<Options> = Syntax {
    usage: "dis [OPTIONS] [FILE]",
    about: "Disassembles a SPIR-V module, binary or in hexadecimal. Without FILE, or with `-`, it reads standard input.",
    flags: &[
        Flag::value(
            "-o FILE",
            "Write the text here [default: standard output]",
            |options, value| {
                options.output = Some(value.path());
                Ok(())
            },
        ),
        Flag::switch("--color", "Print in colour [default on a terminal]", |it| {
            it.color = Some(true)
        }),
        Flag::switch("--no-color", "Print without colour", |it| it.color = Some(false)),
        Flag::switch("--no-indent", "Do not align the opcodes", |it| it.text.no_indent = true),
        Flag::switch("--no-header", "Leave out the header", |it| it.text.no_header = true),
        Flag::switch("--raw-id", "Print ids as numbers", |it| it.text.raw_ids = true),
        Flag::switch("--nested-indent", "Indent blocks by their nesting", |it| {
            it.text.nested_indent = true
        }),
        Flag::switch("--reorder-blocks", "Print blocks in structured order", |it| {
            it.text.reorder_blocks = true
        }),
        Flag::switch("--offsets", "Note the byte offset of each instruction", |it| {
            it.text.offsets = true
        }),
        Flag::switch("--comment", "Add headings, and note decorations", |it| {
            it.text.comments = true
        }),
        Flag::switch(
            "--handle-unknown-opcodes",
            "Print what the grammar lacks as OpUnknown",
            |it| {
                it.text.handle_unknown_opcodes = true;
            },
        ),
        Flag::value("--grammar FILE", grammar_files::HELP, |options, value| {
            options.grammars.push(value.path());
            Ok(())
        }),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    let input = SYNTAX.parse_one_input(arguments, &mut options)?;
    let output = options.output.as_deref().unwrap_or(Path::new("-"));
    let is_terminal = files::is_standard_stream(output) && std::io::stdout().is_terminal();
    let wants_color = || std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    options.text.color = options.color.unwrap_or_else(|| is_terminal && wants_color());
    options.text.escape_controls = is_terminal;

    let grammar = grammar_files::load(&options.grammars)?;
    let words = files::read_words(&input, bytes_from_hex_stream)?;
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
