//! Finds where slots need phis, and makes them without their values.

use rustc_hash::FxHashSet;
use spirant_spirv::Op;

use super::locals::Locals;
use super::slots::{Place, Slot, locate};
use crate::ir::{Arg, Args, Cfg, Function, Id, NONE, Program};

/// A new phi. The order of the fields is the order in which they are sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Phi {
    pub block: u32,
    pub slot: u32,
    pub inst: Id,
}

/// A block that stores to a slot.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Definition {
    slot: u32,
    block: u32,
}

/// The new phis, in order of block. A variable that the budget does not cover stays in memory.
pub fn place(
    program: &mut Program,
    locals: &mut Locals<'_>,
    slots: &[Slot],
    cfg: &Cfg,
    budget: &mut usize,
) -> Vec<Phi> {
    let definitions = distant_definitions(program, locals);
    if definitions.is_empty() {
        return Vec::new();
    }

    let frontiers = cfg.frontiers();
    let mut phis = Vec::new();
    let mut pending = Vec::new();
    // For each block, the last slot that got a phi there.
    let mut last_slot = vec![u32::MAX; cfg.block_count()];
    for definitions in definitions.chunk_by(|a, b| a.slot == b.slot) {
        let slot = definitions[0].slot;
        let Slot { ty, precision, variable, .. } = slots[slot as usize];
        if *budget == 0 {
            locals.variables[variable].is_promoted = false;
            continue;
        }

        let home = locals.variables[variable].home;
        pending.extend(definitions.iter().map(|definition| definition.block));
        while let Some(block) = pending.pop() {
            for &join in frontiers.edges(block) {
                let is_below_home = join != home && cfg.dominates(home, join);
                if !is_below_home || std::mem::replace(&mut last_slot[join as usize], slot) == slot
                {
                    continue;
                }

                let edges = cfg.preds(join as usize).len();
                let inst = program.add(Op::Phi, ty, &Args::from_elem(Arg::Id(NONE), 2 * edges));
                program[inst].decorations = precision;
                *budget = budget.saturating_sub(edges);
                phis.push(Phi { block: join, slot, inst });
                // A phi defines the slot too, and so has a frontier of its own.
                pending.push(join);
            }
        }
    }

    // The budget may have run out between two slots of one variable.
    phis.retain(|phi| locals.variables[slots[phi.slot as usize].variable].is_promoted);
    phis.sort_unstable();
    phis
}

/// Removes those of the new phis that nothing needs but others of them.
pub fn drop_unused(program: &Program, function: &mut Function, phis: &[Phi]) {
    let mut unused: FxHashSet<Id> = phis.iter().map(|phi| phi.inst).collect();
    let mut pending: Vec<Id> = function.code().filter(|inst| !unused.contains(inst)).collect();
    while let Some(user) = pending.pop() {
        let phis = program.ids(user).filter(|&operand| program[operand].op == Op::Phi);
        pending.extend(phis.filter(|phi| unused.remove(phi)));
    }

    for block in &mut function.blocks {
        block.insts.retain(|&inst| program[inst].op != Op::Phi || !unused.contains(&inst));
    }
}

/// Each slot that is read, with each block away from its home that stores to it, in order.
fn distant_definitions(program: &Program, locals: &Locals<'_>) -> Vec<Definition> {
    let mut definitions = Vec::new();
    for &(pointer, block) in &locals.stores {
        let pointer = locals.pointer(pointer);
        let variable = &locals.variables[pointer.variable as usize];
        if variable.is_promoted && variable.is_read && block != variable.home {
            let Place { slot, ty, is_spread, .. } = locate(program, locals, pointer);
            let count = if is_spread { program.facts(ty).leaves } else { 1 };
            definitions.extend((slot..slot + count).map(|slot| Definition { slot, block }));
        }
    }
    definitions.sort_unstable();
    definitions.dedup();
    definitions
}
