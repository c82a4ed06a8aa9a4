//! The tables that rules consult. `read` fills them from a module that is not yet known to be
//! valid, so every look-up has an answer: an id that is missing, or of the wrong sort, has a type
//! that no rule accepts.

mod bit_set;
pub mod chains;
mod context;
mod definitions;
mod features;
mod functions;
mod lookup;
mod opcodes;
mod sets;
mod stages;
mod types;

pub use context::{Context, usual_count};
pub use definitions::{Def, Marks};
pub use functions::{Block, EntryPoint, Function, INTERLOCK_MODES};
pub use opcodes::{Opcode, Role};
pub use sets::{Placement, Set};
pub use stages::Stages;
pub use types::{Holds, Shape, Traits, Type};
