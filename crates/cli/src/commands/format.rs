//! `spirant fmt`: puts the white space of GLSL in order.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use lexopt::Parser;
use spirant::glsl::{name_from_bytes, name_to_bytes};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::paths::{has_extension, input_name, is_standard_stream};
use crate::{files, terminal};

pub struct Options {
    checks: bool,
    indent: String,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "fmt [OPTIONS] [FILE | FOLDER]...",
    example: "fmt --check shaders",
    about: "Formats GLSL in place. It changes only white space, and no line moves. Without FILE, or \
        with `-`, it\nreads standard input and writes standard output.",
    flags: &[
        Flag::switch("--check", "Change nothing, and list the files that would change",
            |options| options.checks = true),
        Flag::value("--indent WIDTH", "Indent by 1 to 16 spaces, or by `tab` [default: 4]",
            |options, value| {
                options.indent = value.parse("a number from 1 to 16, or `tab`", indentation)?;
                Ok(())
            }),
    ],
};

fn indentation(text: &str) -> Option<String> {
    let spaces = text.parse().ok().filter(|width| (1..=16).contains(width));
    if text == "tab" { Some("\t".into()) } else { spaces.map(|width| " ".repeat(width)) }
}

pub fn run(arguments: Parser) -> Result<ExitCode> {
    let mut options = Options { checks: false, indent: " ".repeat(4) };
    let mut named: Vec<PathBuf> = SYNTAX.parse(arguments, &mut options)?;
    if named.is_empty() {
        named.push("-".into());
    }

    let mut status = ExitCode::SUCCESS;
    for path in named.into_iter().flat_map(spirant_ide::shaders_at) {
        match format_file(&path, &options) {
            Ok(true) => {}
            Ok(false) => status = ExitCode::FAILURE,
            Err(error) => status = error.report(),
        }
    }
    Ok(status)
}

/// Gives whether the file is formatted now.
fn format_file(path: &Path, options: &Options) -> Result<bool> {
    let old = files::read(path)?;
    if files::is_module(&old) || has_extension(path, "spvasm") {
        return Err(Error::in_file(path, "this is SPIR-V, and only GLSL is formatted"));
    }
    let new =
        format_bytes(&old, &options.indent).map_err(|message| Error::in_file(path, message))?;

    if options.checks && new != old {
        files::print(terminal::harmless(&format!("{}\n", input_name(path))).as_bytes())?;
        return Ok(false);
    }
    if !options.checks && (new != old || is_standard_stream(path)) {
        files::write(path, &new, &[])?;
    }
    Ok(true)
}

/// A file keeps its encoding, and each byte of its comments.
fn format_bytes(bytes: &[u8], indent: &str) -> std::result::Result<Vec<u8>, String> {
    let format = |text: &str| spirant_ide::format(text, indent).map_err(|error| error.to_string());
    let Some((encoding, _)) = Encoding::for_bom(bytes).filter(|&(encoding, _)| encoding != UTF_8)
    else {
        return Ok(name_to_bytes(&format(&name_from_bytes(bytes))?).into());
    };

    let text = encoding.decode_without_bom_handling_and_without_replacement(bytes);
    let formatted = format(&text.ok_or("it starts as UTF-16, and is not that")?)?;
    let to_bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    Ok(formatted.encode_utf16().flat_map(to_bytes).collect())
}
