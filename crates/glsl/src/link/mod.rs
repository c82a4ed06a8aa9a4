//! What can only be checked once all files of a stage, or all stages of a program, are known.

mod arrange;
mod calls;
mod compare;
mod feedback;
mod globals;
mod imports;
mod locations;
mod mapping;
mod offsets;
mod opaque_members;
mod relaxed;
mod sizes;
mod stage;
mod stages;
mod target;
mod unread;

pub use arrange::arrange;
pub use calls::held_functions;
pub use compare::difference;
pub use feedback::check_feedback;
pub use globals::mixed_outputs;
pub use locations::{Locations, overlap};
pub use mapping::{is_flattened, kind_of, map_bindings, takes_binding};
pub use offsets::offset_faults;
use spirant_syntax::{Code, Diagnostic, Session, Span};
pub use stage::{derivative_group_fault, link_stage};
pub use stages::link_stages;
pub use target::check_target;

#[cold]
fn report(session: &mut Session, code: Code, span: Span, message: String) {
    session.diagnostics.push(Diagnostic::error(code, span, message));
}
