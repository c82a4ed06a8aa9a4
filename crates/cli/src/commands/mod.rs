//! The table of commands. Each is a module with a `run` function.

mod assemble;
mod compile;
mod disassemble;
mod glslang;
mod grammar;
mod headers;
mod link;
mod optimize;
mod reflect;
pub mod shims;
mod validate;

use std::process::ExitCode;

use lexopt::{Arg, Parser};

use crate::error::{Error, Result};
use crate::{files, flags};

pub struct Command {
    pub name: &'static str,
    pub about: &'static str,
    pub run: fn(Parser) -> Result<ExitCode>,
}

pub const COMMANDS: &[Command] = &[
    Command {
        name: "compile",
        about: "Compile GLSL, with the arguments of glslc",
        run: compile::run,
    },
    Command {
        name: "glslang",
        about: "Compile, check or link GLSL, with the arguments of glslang",
        run: glslang::run,
    },
    Command { name: "as", about: "Assemble SPIR-V text", run: assemble::run },
    Command { name: "dis", about: "Disassemble a SPIR-V module", run: disassemble::run },
    Command { name: "val", about: "Validate SPIR-V modules", run: validate::run },
    Command { name: "opt", about: "Optimize a SPIR-V module", run: optimize::run },
    Command { name: "link", about: "Link SPIR-V modules into one", run: link::run },
    Command { name: "reflect", about: "List what a SPIR-V module needs bound", run: reflect::run },
    Command { name: "headers", about: "Write the SPIR-V headers", run: headers::run },
    Command { name: "grammar", about: "Check, compare and show grammar files", run: grammar::run },
    Command {
        name: "shims",
        about: "Link the names of the old tools to this executable",
        run: shims::run,
    },
];

/// Runs the command that the next argument names. `program` is what the user typed before it.
pub fn dispatch(program: &str, commands: &[Command], mut arguments: Parser) -> Result<ExitCode> {
    let unknown = |what: String| Error::new(format!("{what}; see `{program} --help`"));
    let text = match arguments.next()? {
        Some(Arg::Value(name)) if name == "help" => help(program, commands),
        Some(Arg::Value(name)) => {
            let command = commands.iter().find(|command| name == command.name);
            return (command
                .ok_or_else(|| unknown(format!("unknown command `{}`", name.display())))?
                .run)(arguments);
        }
        Some(Arg::Short('h') | Arg::Long("help")) => help(program, commands),
        Some(Arg::Short('V') | Arg::Long("version")) => flags::VERSION.into(),
        Some(flag) => return Err(unknown(flag.unexpected().to_string())),
        None => return Err(unknown("no command given".into())),
    };
    files::print(text.as_bytes())?;
    Ok(ExitCode::SUCCESS)
}

fn help(program: &str, commands: &[Command]) -> String {
    let rows = flags::columns(commands.iter().map(|command| (command.name, command.about)));
    format!(
        "Usage: {program} COMMAND [OPTIONS]\n\nCommands:\n{rows}\n`{program} COMMAND --help` \
         lists its options.\n"
    )
}
