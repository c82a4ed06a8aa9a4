//! The table of commands. Each is a module with a `run` function and a `SYNTAX`.

mod assemble;
mod bindings;
mod cfg;
mod check;
pub mod compile;
mod diff;
mod disassemble;
mod format;
mod glslang;
mod grammar;
mod headers;
mod link;
mod lint;
mod lsp;
mod objdump;
mod optimize;
mod reduce;
mod reflect;
pub mod shims;
mod validate;

use std::process::ExitCode;

use crate::dispatch::Command;
use crate::error::Result;
use crate::manual;

#[rustfmt::skip]
pub static COMMANDS: &[Command] = &[
    Command::new("compile", "Compile GLSL, with the arguments of glslc",
        compile::run, || compile::SYNTAX.help()),
    Command::new("glslang", "Compile, check or link GLSL, with the arguments of glslang",
        glslang::run, || glslang::SYNTAX.help()),
    Command::new("as", "Assemble SPIR-V text",
        assemble::run, || assemble::SYNTAX.help()),
    Command::new("dis", "Disassemble a SPIR-V module",
        disassemble::run, || disassemble::SYNTAX.help()),
    Command::new("val", "Validate SPIR-V modules",
        validate::run, || validate::SYNTAX.help()),
    Command::new("opt", "Optimize a SPIR-V module",
        optimize::run, || optimize::SYNTAX.help()),
    Command::new("link", "Link SPIR-V modules into one",
        link::run, || link::SYNTAX.help()),
    Command::new("reflect", "List what a module or a pipeline needs bound",
        reflect::run, || reflect::SYNTAX.help()),
    Command::new("bindings", "Write the host's structures and constants for shaders",
        bindings::run, || bindings::SYNTAX.help()),
    Command::new("diff", "Show how two SPIR-V modules differ",
        diff::run, || diff::SYNTAX.help()),
    Command::new("cfg", "Draw the control flow of a SPIR-V module",
        cfg::run, || cfg::SYNTAX.help()),
    Command::new("lint", "Find derivatives in divergent control flow",
        lint::run, || lint::SYNTAX.help()),
    Command::new("reduce", "Shrink a module or a shader while a test succeeds",
        reduce::run, || reduce::SYNTAX.help()),
    Command::new("objdump", "Extract the sources that a SPIR-V module embeds",
        objdump::run, || objdump::SYNTAX.help()),
    Command::new("check", "Give the errors of GLSL, and the warnings of the lints",
        check::run, || check::SYNTAX.help()),
    Command::new("fmt", "Format GLSL",
        format::run, || format::SYNTAX.help()),
    Command::new("lsp", "Serve an editor, by the Language Server Protocol",
        lsp::run, || lsp::SYNTAX.help()),
    Command::new("headers", "Write the SPIR-V headers",
        headers::run, || headers::SYNTAX.help()),
    Command::group("grammar", "Check, compare and show grammar files",
        grammar::COMMANDS),
    Command::new("shims", "Link the names of the old tools to this executable",
        shims::run, || shims::SYNTAX.help()),
    Command::new("manual", "Print the man page, or the completions for a shell",
        print_manual, || manual::SYNTAX.help()),
];

fn print_manual(arguments: lexopt::Parser) -> Result<ExitCode> {
    manual::run(arguments, COMMANDS)
}
