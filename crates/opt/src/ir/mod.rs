//! The mutable form of a module.
//!
//! Every instruction, with or without a result, is a row of one arena, and its [`Id`] is its index.
//! Operands sit in one pool. An instruction is replaced by giving it an alias, which every accessor
//! follows, so no pass keeps a list of uses. Names, decorations and debug locations belong to the
//! row, and travel with a copy of it.
//!
//! | To | Use |
//! | --- | --- |
//! | Read an operand | [`Program::get`] and [`Program::find`], with a name from [`operands`] |
//! | Learn about a type | [`Program::decode_type`] and [`Program::facts`] |
//! | Keep something for each instruction | A [`SideTable`] |
//! | Learn about control flow | [`Cfg`], which [`arrange`] gives after edges have changed |
//! | See what a pass has made | [`Program::print`] and [`Program::print_function`] |

mod cfg;
mod constants;
mod copy;
mod debug;
mod declare;
mod edges;
mod effects;
mod function;
mod inst;
mod intern;
mod note_table;
mod notes;
mod numbers;
mod operand;
mod order;
mod origin;
mod print;
mod program;
mod read;
mod side_table;
mod types;
mod verify;
mod write;

/// The name of each operand that has a fixed position, such as `OpLoad::POINTER`. A family such as
/// `AnyAccessChain` has those that several opcodes share.
#[rustfmt::skip]
#[allow(dead_code, reason = "every instruction of the grammar has its names")]
pub mod operands {
    use spirant_spirv::*;

    use super::inst::Arg;
    use super::operand::{List, Operand, Optional, Required, Text, enumerations, operands};

    include!("generated/operands.rs");
}

pub use cfg::{Cfg, Nest};
pub use constants::Lanes;
pub use effects::{Effect, Memory};
pub use function::{Block, Construct, Function, Header};
pub use inst::{Arg, Args, ExtSet, Ids, NONE, Notes, id_args};
pub use note_table::NoteFlags;
pub use numbers::Numbering;
pub use operand::{Operand, Required};
pub use order::{arrange, sort_blocks};
pub use origin::Origin;
pub use program::Program;
pub use side_table::{IdSet, SideTable};
pub use spirant_spirv::Id;
