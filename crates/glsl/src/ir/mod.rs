//! The typed form of one stage's shaders: what the checker builds and the code generator reads.

mod alike;
mod as_declared;
mod code;
mod declarations;
mod demands;
mod handle;
mod image;
mod intrinsics;
mod layout;
mod memory_layout;
mod names;
mod notes;
mod program;
mod qualifiers;
mod structs;
mod types;
mod walk;

pub use as_declared::AsDeclared;
pub use code::*;
pub use declarations::*;
pub use demands::*;
pub use handle::*;
pub use image::*;
pub use intrinsics::*;
pub use layout::*;
pub use memory_layout::*;
pub use names::scalar_names;
pub use notes::*;
pub use program::*;
pub use qualifiers::*;
pub use structs::*;
pub use types::*;
