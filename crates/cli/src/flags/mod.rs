//! A command's table of flags. Its parser, its help, the man page and the completions all come from
//! that one table.

mod help;
mod parse;
mod table;
mod value;

pub use help::{FlagHelp, Help, VERSION, columns, finish_with};
pub use table::{Configure, Flag, Syntax};
pub use value::{Value, Values};
