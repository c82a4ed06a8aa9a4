//! `spirant lsp`: the language server.

use std::process::ExitCode;

use lexopt::Parser;

use super::compile;
use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};

pub static SYNTAX: Syntax<()> = Syntax {
    usage: "lsp",
    example: "lsp",
    about: "Serves GLSL and SPIR-V assembly to an editor, by the Language Server Protocol on standard \
        input and\noutput. `spirant.toml` can give targets, include folders and macros.",
    // Some editors pass this to every server.
    flags: &[Flag::switch("--stdio", "", |()| {})],
};

pub fn run(arguments: Parser) -> Result<ExitCode> {
    if !SYNTAX.parse(arguments, &mut ())?.is_empty() {
        return Err(SYNTAX.error("this command takes no file"));
    }
    match spirant_lsp::serve(compile::jobs_for_editor) {
        Ok(true) => Ok(ExitCode::SUCCESS),
        // The protocol asks for this status after an `exit` without a `shutdown`.
        Ok(false) => Ok(ExitCode::FAILURE),
        Err(error) => Err(Error::new(format!("the editor broke the protocol: {error}"))),
    }
}
