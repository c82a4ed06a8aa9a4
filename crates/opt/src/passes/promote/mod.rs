//! Turns local variables into values: splits structures and arrays into slots, and builds SSA for
//! the slots.
//!
//! Phis go on the iterated dominance frontier of a slot's stores, but only below the variable's
//! home: the block that declares it, or one that stores all of it before every other access. Then
//! one walk down the dominator tree renames.
//!
//! For the passes that only split variables or only remove access chains, the same walk keeps each
//! slot in a variable, its *cell*.

mod copies;
mod locals;
mod phis;
mod rename;
mod slots;
mod variable;
mod within_blocks;

use crate::ir::{Cfg, Function, Program, SideTable};
use locals::Locals;
pub use locals::PointerIndex;
pub use variable::Promotion;

/// The edges into new phis are paid for from `budget`: many variables times many branches would be
/// too many. `pointers` is room to work in.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    promotion: Promotion,
    budget: &mut usize,
    pointers: &mut SideTable<PointerIndex>,
) {
    let mut locals = Locals::scan(program, function, cfg, promotion, pointers);
    match promotion {
        Promotion::Everything | Promotion::EverythingWithHandles | Promotion::Copies => {
            copies::run(program, function, &locals, promotion)
        }
        Promotion::WithinBlocks => within_blocks::run(program, function, &locals),
        _ => {}
    }

    let slots = slots::assign(program, &mut locals);
    if slots.is_empty() {
        return;
    }
    let mut phis = Vec::new();
    if !promotion.keeps_memory() {
        phis = phis::place(program, &mut locals, &slots, cfg, budget);
    }
    rename::run(program, function, cfg, &locals, promotion, slots, &phis);

    // In the other cases dead code is removed next.
    if promotion == Promotion::WholeVariables {
        phis::drop_unused(program, function, &phis);
    }
}
