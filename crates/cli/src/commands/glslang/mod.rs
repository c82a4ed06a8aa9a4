//! `spirant glslang`: compiles, checks or links GLSL, with the arguments, streams and exit statuses
//! of glslang.

mod arguments;
mod messages;
mod modules;
mod syntax;
mod values;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use arguments::Arguments;
use lexopt::Parser;
use spirant::Stage;
use spirant::glsl::{Unit, name_to_path};
pub use syntax::SYNTAX;

use crate::error::{Error, Result};
use crate::glsl_flags::no_hlsl;
use crate::paths::{has_extension, is_standard_stream};
use crate::resource_limits::{self, UnknownName};
use crate::{files, terminal};

// The exit statuses of glslang. A mistake in the arguments or a missing file gives 1.
const SUCCEEDED: u8 = 0;
const COMPILE_FAILED: u8 = 2;
const LINK_FAILED: u8 = 3;

/// The lines before the last are glslang's, which scripts search for its version.
const VERSION: &str = concat!(
    "Glslang Version: 11:16.6.0\n\
    ESSL Version: OpenGL ES GLSL 3.20 glslang Khronos. 16.6.0\n\
    GLSL Version: 4.60 glslang Khronos. 16.6.0\n\
    SPIR-V Version 0x00010600, Revision 1\n\
    GLSL.std.450 Version 100, Revision 1\n\
    Khronos Tool ID 0\n\
    SPIR-V Generator Version 0\n\
    GL_KHR_vulkan_glsl version 100\n\
    ARB_GL_gl_spirv version 100\n\
    This is spirant ",
    env!("CARGO_PKG_VERSION"),
    ", which is compatible with the versions above\n"
);

pub fn run(command_line: Parser) -> Result<ExitCode> {
    start(command_line, false)
}

pub fn run_as_glslang(command_line: Parser) -> Result<ExitCode> {
    start(command_line, true)
}

fn start(command_line: Parser, has_old_name: bool) -> Result<ExitCode> {
    let (mut args, paths) = parse(command_line)?;
    if args.shows_version {
        files::print(VERSION.as_bytes())?;
    } else if paths.is_empty() {
        return Err(SYNTAX.error("no input files"));
    }

    let units = paths.iter().map(|path| read_unit(path, args.stage)).collect::<Result<Vec<_>>>()?;
    let status = if units.is_empty() {
        SUCCEEDED
    } else if args.preprocesses {
        preprocess(&mut args, units)?
    } else if args.links() {
        link(&mut args, units, &paths)?
    } else {
        // The editors that run glslang expect `0`, the number of the source string, for the file.
        let numbers_sources = has_old_name && !args.shows_absolute_paths;
        check_each(&mut args, units, numbers_sources)
    };
    Ok(status.into())
}

/// Gives the arguments and the paths of the sources.
fn parse(command_line: Parser) -> Result<(Arguments, Vec<PathBuf>)> {
    let mut args = Arguments::new();
    let mut paths = Vec::new();
    SYNTAX.parse_in_order(command_line, &mut args, syntax::respell, |_, path| paths.push(path))?;

    // Builds ask whether a flag is known by putting `--version` beside it.
    let has_input = !paths.is_empty() || (args.reads_stdin && args.stage.is_some());
    if args.shows_version && !has_input {
        return Ok((args, paths));
    }
    if let Some(refusal) = args.refusal {
        return Err(refusal);
    }

    for path in paths.extract_if(.., |path| has_extension(path, "conf")) {
        resource_limits::read_file(&mut args.compiler, &path, UnknownName::Warning)?;
        args.limit_files.push(path);
    }
    if let Some(path) = paths.iter().find(|path| has_extension(path, "hlsl")) {
        return Err(no_hlsl(&format!("the name {}", path.display())));
    }
    if let Some(contradiction) = args.contradiction() {
        return Err(SYNTAX.error(contradiction));
    }

    args.settle();
    if args.reads_stdin {
        paths = vec!["-".into()];
    }
    Ok((args, paths))
}

/// As in glslang, the stage must be known before the file is compiled.
fn read_unit(path: &Path, stage: Option<Stage>) -> Result<Unit> {
    let mut source = files::read_source(path)?;
    if is_standard_stream(path) {
        source.name = "stdin".into();
    }
    let Some(stage) = stage.or_else(|| Stage::from_file_name(&source.name)) else {
        let message = "the name does not end in a stage such as `.frag`; give one with `-S`";
        return Err(Error::in_file(path, message));
    };
    Ok(Unit::new(source).stage(stage))
}

/// The name that reports give the unit's file.
fn shown_name(unit: &Unit) -> String {
    name_to_path(&unit.source.name).display().to_string()
}

/// Prints messages to standard output, where glslang puts some. The exit status still tells of the
/// shader if nobody is there to read them.
fn print_messages(text: &str) {
    let _ = files::print(text.as_bytes());
}

fn preprocess(args: &mut Arguments, units: Vec<Unit>) -> Result<u8> {
    let mut status = SUCCEEDED;
    for unit in units {
        let diagnostics = match args.compiler.preprocess_unit(unit, &mut args.includer) {
            Ok((text, warnings)) => {
                files::print_text(text.as_bytes())?;
                warnings
            }
            Err(errors) => {
                status = COMPILE_FAILED;
                errors
            }
        };
        terminal::eprint(&messages::render(args, diagnostics.reports, None));
    }
    Ok(status)
}

/// Checks each file by itself.
fn check_each(args: &mut Arguments, units: Vec<Unit>, numbers_sources: bool) -> u8 {
    let mut status = SUCCEEDED;
    let has_several = units.len() > 1;
    for unit in units {
        let name = shown_name(&unit);
        let outcome = args.compiler.compile_program(vec![unit], &mut args.includer);
        if outcome.has_errors() {
            status = COMPILE_FAILED;
        }

        // One file that is right prints nothing at all.
        let mut text = String::new();
        if has_several || !outcome.reports.is_empty() {
            text += &messages::heading(args, &name);
        }
        text += &messages::render(args, outcome.reports, numbers_sources.then_some(&name));
        print_messages(&text);
    }
    status
}

/// Compiles the files as one program, and writes its modules if there is a target.
fn link(args: &mut Arguments, units: Vec<Unit>, paths: &[PathBuf]) -> Result<u8> {
    let headings: String =
        units.iter().map(|unit| messages::heading(args, &shown_name(unit))).collect();
    let outcome = args.compiler.compile_program(units, &mut args.includer);
    let status = match outcome.has_errors() {
        false => SUCCEEDED,
        true if outcome.files_compiled => LINK_FAILED,
        true => COMPILE_FAILED,
    };

    terminal::eprint(&(headings + &messages::render(args, outcome.reports, None)));
    files::print_text(outcome.reflection.unwrap_or_default().as_bytes())?;
    if args.target.is_some() {
        match status {
            SUCCEEDED => modules::write(args, &outcome.modules, paths)?,
            _ => print_messages("SPIR-V is not generated for failed compile or link\n"),
        }
    }
    Ok(status)
}
