//! What can only be checked once all files of a stage, or all stages of a program, are known.

mod accesses;
mod across;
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

pub use accesses::accesses;
pub use across::{Mapped, map_across_stages};
pub use arrange::{arrange, place};
pub use calls::held_functions;
pub use compare::{Side, difference};
pub use feedback::check_feedback;
pub use globals::mixed_outputs;
pub use locations::{Locations, overlap};
pub use mapping::{is_flattened, kind_of, map_bindings, takes_binding};
pub use offsets::offset_faults;
pub use relaxed::apply_relaxed_rules;
use spirant_syntax::{Code, Diagnostic, Session, Span};
pub use stage::{derivative_group_fault, link_stage};
pub use stages::link_stages;
pub use target::check_target;
pub use unread::hide_unread_outputs;

#[cold]
fn report(session: &mut Session, code: Code, span: Span, message: String) {
    session.diagnostics.push(Diagnostic::error(code, span, message));
}
