//! Why a command stops early.

use std::fmt::Display;
use std::path::Path;
use std::process::ExitCode;

use crate::{paths, terminal};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub enum Error {
    /// To be printed after `error: `.
    Message(String),
    /// Everything has been said, and the process ends with this status.
    Exit(ExitCode),
}

impl Error {
    pub fn new(message: impl Display) -> Error {
        Error::Message(message.to_string())
    }

    /// An error about an input file.
    pub fn in_file(path: &Path, message: impl Display) -> Error {
        Error::Message(format!("{}: {message}", paths::input_name(path)))
    }

    /// Prints the message, and gives the exit status.
    pub fn report(self) -> ExitCode {
        match self {
            Error::Message(message) => {
                terminal::eprint(&format!("error: {message}\n"));
                ExitCode::FAILURE
            }
            Error::Exit(status) => status,
        }
    }
}

impl From<lexopt::Error> for Error {
    fn from(error: lexopt::Error) -> Error {
        Error::new(error)
    }
}
