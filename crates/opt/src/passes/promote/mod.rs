//! Turns local variables into values: splits structures and arrays into slots, and builds SSA for
//! the slots.
//!
//! Phis go on the iterated dominance frontier of a slot's stores, but only below the variable's
//! home: the block that declares it, or one that stores all of it before every other access. Then
//! one walk down the dominator tree renames.

mod copies;
mod locals;
mod phis;
mod rename;
mod slots;

use crate::ir::{Cfg, Function, Program, SideTable};
use locals::Locals;
pub use locals::PointerIndex;

/// The edges into new phis are paid for from `budget`: many variables times many branches would be
/// too many. `pointers` is room to work in.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    budget: &mut usize,
    pointers: &mut SideTable<PointerIndex>,
) {
    let mut locals = Locals::scan(program, function, cfg, pointers);
    copies::run(program, function, &locals);

    let slots = slots::assign(program, &mut locals);
    if !slots.is_empty() {
        let phis = phis::place(program, &mut locals, &slots, cfg, budget);
        rename::run(program, function, cfg, &locals, slots, &phis);
    }
}
