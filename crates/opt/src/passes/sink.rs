//! Moves the reads of read-only memory into the branch that needs them.

use crate::ir::{Cfg, Effect, Function, Id, Memory, Program, SideTable};

/// An instruction stays where it is if its uses lie further apart in the dominator tree than this.
const MAX_CLIMB: usize = 256;

/// `needed_in` is room to work in.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    needed_in: &mut SideTable<u32>,
) {
    program.place(function);
    needed_in.clear();
    // For each value, the lowest block that dominates all the uses which have been met.
    let note_uses = |program: &Program, needed_in: &mut SideTable<u32>, user: Id| {
        program.for_each_use(user, |value, block| {
            if can_sink(program, value) && (block as usize) < cfg.block_count() {
                let other = needed_in.get(value).unwrap_or(block);
                needed_in.set(value, common_dominator(cfg, block, other));
            }
        });
    };
    for block in &function.blocks {
        for &user in block.phis(program).iter().chain([&block.exit]) {
            note_uses(program, needed_in, user);
        }
    }

    // Going backwards meets every use of a value, in its new place, before that value.
    let mut arrivals = vec![Vec::new(); function.blocks.len()];
    for position in (0..function.blocks.len()).rev() {
        for &inst in function.blocks[position].insts.iter().rev() {
            let below = needed_in.get(inst);
            if let Some(target) = below.and_then(|below| branch_for(function, cfg, position, below))
            {
                program[inst].block = target;
                arrivals[target as usize].push(inst);
            }
            note_uses(program, needed_in, inst);
        }
    }

    for (position, (block, arrived)) in (0..).zip(function.blocks.iter_mut().zip(arrivals)) {
        block.insts.retain(|&inst| program[inst].block == position);
        let start = block.phis(program).len();
        block.insts.splice(start..start, arrived.into_iter().rev());
    }
}

fn can_sink(program: &Program, inst: Id) -> bool {
    !program[inst].is_global
        && (program.is_access_chain(inst)
            || program.effect(inst) == Effect::Load
                && program.accessed_memory(inst) == Memory::ReadOnly)
}

/// A block that dominates both. It is the entry if a lower one is too far up.
fn common_dominator(cfg: &Cfg, first: u32, second: u32) -> u32 {
    let above = std::iter::successors(Some(first), |&block| Some(cfg.dominator(block)));
    above.take(MAX_CLIMB).find(|&block| cfg.dominates(block, second)).unwrap_or(0)
}

/// The lowest block from `below` up that runs less often than the one at `home`, if there is one.
fn branch_for(function: &Function, cfg: &Cfg, home: usize, below: u32) -> Option<u32> {
    let own = cfg.nests[home];
    let own_loop = if function.blocks[home].is_loop() { Some(home as u32) } else { own.in_loop };
    let is_in_branch = |&block: &u32| {
        let nest = cfg.nests[block as usize];
        nest.in_loop == own_loop
            && nest.depth > own.depth
            && !function.blocks[block as usize].is_loop()
    };
    std::iter::successors(Some(below), |&block| Some(cfg.dominator(block)))
        .take(MAX_CLIMB)
        .take_while(|&block| block as usize > home && cfg.dominates(home as u32, block))
        .find(is_in_branch)
}
