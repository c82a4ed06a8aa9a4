//! `spirant diff`: how two modules differ.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use spirant::diff::{DiffError, DiffOptions, diff};

use crate::error::{Error, Result};
use crate::flags::{Flag, Syntax};
use crate::module_input::{Inputs, with_source_flags};
use crate::{files, grammar_files, terminal};

#[derive(Default)]
pub struct Options {
    diff: DiffOptions,
    forces_color: bool,
    forbids_color: bool,
    exit_code: bool,
    grammars: Vec<PathBuf>,
    inputs: Inputs,
}

#[rustfmt::skip]
pub static SYNTAX: Syntax<Options> = Syntax {
    usage: "diff [OPTIONS] OLD NEW",
    example: "diff shipped.spv blur.frag",
    about: "Shows how two modules differ, whatever numbers their ids have. Each may be a module, \
        assembly text or GLSL.\nExample: spirant diff -U3 shipped.spv blur.frag",
    flags: with_source_flags![
        Flag::value("-U, --context N", "Print only the changes, with N lines around each",
            |options, value| {
                options.diff.context = Some(value.number()? as usize);
                Ok(())
            }),
        Flag::switch("--exit-code", "Exit with 1 if they differ, and with 2 for an error",
            |options| options.exit_code = true),
        Flag::switch("--color", "Print in colour [default on a terminal]",
            |options| options.forces_color = true),
        Flag::switch("--no-color", "Print without colour, even with --color",
            |options| options.forbids_color = true),
        Flag::switch("--no-indent", "Do not align the opcodes",
            |options| options.diff.no_indent = true),
        Flag::switch("--no-header", "Leave out the header, and ignore the generator",
            |options| options.diff.no_header = true),
        Flag::switch("--with-id-map", "Also print which id stands for which",
            |options| options.diff.with_id_map = true),
        Flag::switch("--ignore-set-binding", "Do not match variables by their set and binding",
            |options| options.diff.ignore_set_binding = true),
        Flag::switch("--ignore-location", "Do not match variables by their location",
            |options| options.diff.ignore_location = true),
        Flag::path("--grammar FILE", grammar_files::HELP,
            |options, path| options.grammars.push(path)),
    ],
};

pub fn run(arguments: lexopt::Parser) -> Result<ExitCode> {
    let mut options = Options::default();
    SYNTAX.parse_inputs(arguments, &mut options, |options| &mut options.inputs)?;
    match (print_difference(&mut options), options.exit_code) {
        (Ok(false), true) => Ok(ExitCode::FAILURE),
        (Ok(_), _) => Ok(ExitCode::SUCCESS),
        (Err(error), true) => {
            error.report();
            Ok(ExitCode::from(2))
        }
        (Err(error), false) => Err(error),
    }
}

/// Tells whether the modules are the same.
fn print_difference(options: &mut Options) -> Result<bool> {
    if options.inputs.arguments.inputs.len() != 2 {
        return Err(SYNTAX.error("give two files"));
    }
    let is_terminal = std::io::stdout().is_terminal();
    let color = terminal::uses_color(options.forces_color.then_some(true), is_terminal);
    let style = options.diff.color(color && !options.forbids_color).escape_controls(is_terminal);

    let grammar = grammar_files::load(&options.grammars)?;
    let loaded = options.inputs.load(&grammar)?;
    let difference =
        diff(&loaded[0].module, &loaded[1].module, &style).map_err(|error| match error {
            DiffError::Old(error) => Error::in_file(&loaded[0].path, error),
            DiffError::New(error) => Error::in_file(&loaded[1].path, error),
        })?;

    files::write_in_pieces(Path::new("-"), &[], |sink| {
        difference.write(sink);
        Ok(())
    })?;
    Ok(difference.is_same())
}
