//! Folds, rewrites and numbers values, forwards memory and prunes branches, in one walk down the
//! dominator tree.
//!
//! A block comes after its forward predecessors, so an edge that is pruned is gone from the phis
//! that follow.

mod algebra;
mod branches;
mod composite;
mod fold;
mod memory;
mod numbering;
mod outcome;
mod rules;
mod vector;

use spirant_spirv::Op;

use crate::ir::{Block, Cfg, Construct, Effect, Function, Id, NONE, Program};
use branches::Branches;
use memory::MemoryState;
use numbering::Numbering;
pub use rules::simplify;

/// Gives whether any edge was removed, which makes `cfg` stale.
pub fn run(program: &mut Program, function: &mut Function, cfg: &Cfg) -> bool {
    let count = function.blocks.len();
    program.place(function);
    let mut walk = Walk {
        program,
        cfg,
        values: Numbering::with_capacity(function.size() / 2),
        memory: MemoryState::new(count),
        branches: Branches::default(),
        exits: vec![Exit::Unseen; count],
        position: 0,
    };
    for position in cfg.preorder() {
        walk.position = position;
        walk.block(&mut function.blocks[position as usize]);
    }
    walk.exits.iter().any(|exit| matches!(exit, Exit::Only(_)))
}

/// Which edges leave a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// The walk has not got there, so any may.
    Unseen,
    Unreachable,
    All,
    /// Its branch has been pruned to this one.
    Only(u32),
}

struct Walk<'a> {
    program: &'a mut Program,
    cfg: &'a Cfg,
    values: Numbering,
    memory: MemoryState,
    branches: Branches,
    /// For each block.
    exits: Vec<Exit>,
    /// The block that is being simplified.
    position: u32,
}

impl Walk<'_> {
    /// Whether control can still come from a predecessor into the present block.
    fn is_open(&self, from: u32) -> bool {
        match self.exits[from as usize] {
            Exit::Unseen | Exit::All => true,
            Exit::Unreachable => false,
            Exit::Only(target) => target == self.position,
        }
    }

    fn block(&mut self, block: &mut Block) {
        let position = self.position;
        let preds = self.cfg.preds(position as usize);
        // A back edge does not make a loop reachable.
        let is_way_in = |&from: &u32| self.is_open(from) && !self.cfg.dominates(position, from);
        if position != 0 && !preds.iter().any(is_way_in) {
            self.exits[position as usize] = Exit::Unreachable;
            return;
        }

        let mut open = preds.iter().copied().filter(|&from| self.is_open(from));
        let only_pred = match (open.next(), open.next()) {
            (Some(only), None) => Some(only),
            _ => None,
        };
        self.memory.enter(only_pred);
        block.insts.retain(|&inst| self.keeps(inst));
        self.memory.leave(position, self.program, block);
        self.exits[position as usize] = self.exit(block);
    }

    /// Simplifies an instruction, and tells whether it is still needed.
    #[inline]
    fn keeps(&mut self, inst: Id) -> bool {
        self.program.resolve_args(inst);
        let equal = match self.program.effect(inst) {
            Effect::Pure if self.program[inst].op == Op::Phi => self.phi(inst),
            Effect::Pure => simplify(self.program, inst).or_else(|| self.number(inst, 0)),
            // The same invocations run two of these only if nothing with effects lies between.
            Effect::Convergent => self.number(inst, self.memory.stretch()),
            Effect::Load => self.memory.load(self.program, self.cfg, inst),
            Effect::Store => return self.memory.store(self.program, inst),
            Effect::Removable | Effect::Debug => None,
            Effect::Other => {
                self.memory.clobber();
                None
            }
        };

        let Some(value) = equal else { return true };
        self.program.replace(inst, value);
        false
    }

    #[inline]
    fn number(&mut self, inst: Id, context: u32) -> Option<Id> {
        self.values.find_or_add(self.program, self.cfg, inst, context)
    }

    /// Drops the pruned edges of a phi, and gives the value that it equals, if there is one.
    fn phi(&mut self, phi: Id) -> Option<Id> {
        let position = self.position;
        if !self.cfg.preds(position as usize).iter().all(|&from| self.is_open(from)) {
            let is_open = |&(_, label): &(Id, Id)| self.is_open(self.program[label].block);
            let open: Vec<_> = self.program.incoming(phi).filter(is_open).collect();
            self.program.set_incoming(phi, &open);
        }

        // An edge that brings the phi itself brings nothing new.
        let program = &mut *self.program;
        let values = || program.incoming(phi).map(|(value, _)| value).filter(|&value| value != phi);
        let is_undefined = |value: Id| program[value].op == Op::Undef;
        let Some(first) = values().find(|&value| !is_undefined(value)) else {
            return Some(program.undef(program[phi].ty));
        };

        // An undefined value may be taken to be the other one, if that is defined on its edge too.
        let is_available = || {
            program[first].block != position && self.cfg.dominates(program[first].block, position)
        };
        if values().all(|value| value == first || is_undefined(value) && is_available()) {
            return Some(first);
        }

        // Phis of different blocks differ even if their edges leave the same ones.
        self.number(phi, !position)
    }

    /// Prunes the branch of a block, if it can go only one way.
    fn exit(&mut self, block: &mut Block) -> Exit {
        self.program.resolve_args(block.exit);
        let Some(target) = self.branches.only_target(self.program, self.cfg, block.exit) else {
            return Exit::All;
        };
        self.program.jump(block.exit, target);

        // A hint such as `Flatten` was about the choice that is gone.
        if let Some(header) = &mut block.header
            && header.kind != Construct::Loop
        {
            header.control = NONE;
        }
        Exit::Only(self.program[target].block)
    }
}
