//! Removes what no side effect depends on: values, lanes of vectors, stores to variables that
//! nothing reads, and whole selections and loops.
//!
//! Liveness spreads from side effects to operands, from an instruction to the constructs around it,
//! and from a construct to the branches that leave it.

mod lanes;
mod marker;

use spirant_spirv::Op;

use crate::ir::operands::OpCompositeInsert;
use crate::ir::{Cfg, Effect, Function, Id, Program, SideTable};
use lanes::{LaneMask, Operands, is_insertion_needed, may_pick_lanes};
pub use marker::Need;

/// What may be removed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Removal {
    Everything,
    /// Instructions and constructs. A vector is needed whole or not at all.
    WholeValues,
    /// Arithmetic on scalars and vectors that only unused lanes depend on.
    Lanes,
    /// Only `OpCompositeInsert`.
    Insertions,
}

impl Removal {
    /// Whether a store may go.
    pub fn takes_stores(self) -> bool {
        matches!(self, Removal::Everything | Removal::WholeValues)
    }
}

/// Gives whether any construct was removed, which makes `cfg` stale. `needs` is room to work in.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    removal: Removal,
    needs: &mut SideTable<Need>,
) -> bool {
    program.place(function);
    let block_needs = marker::mark(program, function, cfg, removal, needs);

    let mut has_changed = false;
    for (block, need) in function.blocks.iter_mut().zip(block_needs) {
        block.retain(|inst| sweep(program, needs, removal, inst));
        // A dead construct is skipped, and the next arranging drops its blocks.
        if !need.is_construct_live
            && let Some(header) = block.header.take()
        {
            program.jump(block.exit, header.merge);
            has_changed = true;
        }
    }
    has_changed
}

fn is_dead(program: &Program, needs: &SideTable<Need>, id: Id) -> bool {
    needs.get(id).unwrap_or_default().lanes == 0
        && !program[id].is_global
        && program[id].op != Op::FunctionParameter
}

/// Whether an instruction stays. If so, the operands that it does not depend on become undefined.
#[inline(always)]
fn sweep(program: &mut Program, needs: &SideTable<Need>, removal: Removal, inst: Id) -> bool {
    let lanes = needs.get(inst).unwrap_or_default().lanes;
    if lanes == 0 {
        // What a debugger is told keeps nothing alive, and stays as long as its operands do.
        return program.effect(inst) == Effect::Debug
            && program.ids(inst).all(|id| !is_dead(program, needs, id));
    }

    // Only these three can be needed while one of their operands is not.
    let op = program[inst].op;
    let moves_lanes =
        matches!(op, Op::CompositeInsert | Op::CompositeConstruct | Op::VectorShuffle);
    !(moves_lanes && may_pick_lanes(op, lanes)) || sweep_lanes(program, needs, removal, inst, lanes)
}

fn sweep_lanes(
    program: &mut Program,
    needs: &SideTable<Need>,
    removal: Removal,
    inst: Id,
    lanes: LaneMask,
) -> bool {
    if program[inst].op == Op::CompositeInsert && !is_insertion_needed(program, inst, lanes) {
        let mut base = program.get(inst, OpCompositeInsert::COMPOSITE);
        if is_dead(program, needs, base) {
            base = program.undef(program[inst].ty);
        }
        program.replace(inst, base);
        return false;
    }

    let mut operands = Operands::of(inst, lanes);
    while let Some(operand) = operands.next_local(program) {
        if operand.lanes == 0
            && (removal == Removal::Everything || is_dead(program, needs, operand.id))
        {
            let undefined = program.undef(program[operand.id].ty);
            program.set_id_at(inst, operand.index, undefined);
        }
    }
    true
}
