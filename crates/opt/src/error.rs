//! Why a module cannot be optimized or linked.

use std::fmt;

use spirant_spirv::{InstructionTooLong, ParseError};

/// The result of optimizing or linking.
pub type Result<T, E = OptimizeError> = std::result::Result<T, E>;

/// The short name, for use within the crate.
pub(crate) type Error = OptimizeError;

/// Why a module cannot be optimized or linked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OptimizeError {
    /// The words are not a well-formed module.
    Parse(ParseError),
    /// The module breaks a rule that the optimizer relies on. The validator tells more.
    Invalid(String),
    /// The result did not validate, and neither does the input. This is the rule that the input
    /// breaks.
    InvalidInput(Box<spirant_val::ValidationError>),
    /// The result did not validate, although the input does. The text says who is at fault.
    InvalidOutput(String, Box<spirant_val::ValidationError>),
    /// The result would pass one of SPIR-V's limits.
    TooLarge(String),
    /// An option does not fit the module.
    Option(String),
    /// A conversion cannot keep the meaning of this module. The text says why.
    Conversion(String),
    /// The modules do not fit together.
    Link(String),
    /// What is wrong with the linker's input at this position.
    Input(usize, Box<OptimizeError>),
}

impl fmt::Display for OptimizeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Parse(error) => error.fmt(f),
            Error::Invalid(message) => write!(f, "invalid module: {message}"),
            Error::InvalidInput(error) => write!(f, "the input is not valid: {error}"),
            Error::InvalidOutput(cause, error) => write!(f, "{cause}: {error}"),
            Error::TooLarge(message)
            | Error::Option(message)
            | Error::Conversion(message)
            | Error::Link(message) => f.write_str(message),
            Error::Input(index, error) => write!(f, "module {}: {error}", index + 1),
        }
    }
}

impl std::error::Error for OptimizeError {}

impl From<ParseError> for OptimizeError {
    fn from(error: ParseError) -> Error {
        Error::Parse(error)
    }
}

impl From<InstructionTooLong> for OptimizeError {
    fn from(error: InstructionTooLong) -> Error {
        Error::TooLarge(error.to_string())
    }
}
