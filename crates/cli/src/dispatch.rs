//! Finds the command that a command line names.

use std::process::ExitCode;

use lexopt::{Arg, Parser};

use crate::error::{Error, Result};
use crate::flags::{self, Help};

/// Runs a command on the arguments after its name.
pub type Run = fn(Parser) -> Result<ExitCode>;

pub struct Command {
    pub name: &'static str,
    pub about: &'static str,
    pub body: Body,
}

pub enum Body {
    /// The help is made only when it is asked for, so it costs other runs nothing.
    Tool { run: Run, help: fn() -> Help },
    /// The next argument names one of these.
    Group(&'static [Command]),
}

impl Command {
    pub const fn new(
        name: &'static str,
        about: &'static str,
        run: Run,
        help: fn() -> Help,
    ) -> Self {
        Self { name, about, body: Body::Tool { run, help } }
    }

    pub const fn group(name: &'static str, about: &'static str, commands: &'static [Self]) -> Self {
        Self { name, about, body: Body::Group(commands) }
    }
}

/// Runs the command that the next argument names. `program` is what the user typed before it.
pub fn dispatch(program: &str, commands: &[Command], mut arguments: Parser) -> Result<ExitCode> {
    let unknown = |what: String| Error::new(format!("{what}; see `{program} --help`"));
    let name = match arguments.next()? {
        Some(Arg::Value(name)) if name != "help" => name,
        Some(Arg::Value(_) | Arg::Short('h') | Arg::Long("help")) => {
            return flags::finish_with(&help(program, commands));
        }
        Some(Arg::Short('V') | Arg::Long("version")) => return flags::finish_with(flags::VERSION),
        Some(flag) => return Err(unknown(flag.unexpected().to_string())),
        None => return Err(unknown("no command given".into())),
    };

    let Some(command) = commands.iter().find(|command| name == command.name) else {
        return Err(unknown(format!("unknown command `{}`", name.display())));
    };
    match command.body {
        Body::Tool { run, .. } => run(arguments),
        Body::Group(commands) => {
            dispatch(&format!("{program} {}", command.name), commands, arguments)
        }
    }
}

fn help(program: &str, commands: &[Command]) -> String {
    let rows = flags::columns(commands.iter().map(|command| (command.name, command.about)));
    format!(
        "Usage: {program} COMMAND [OPTIONS]\n\nCommands:\n{rows}\n\
         `{program} COMMAND --help` lists its options.\n"
    )
}
