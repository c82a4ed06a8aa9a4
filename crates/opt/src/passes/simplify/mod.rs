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

use super::steps::Report;
use crate::ir::{Arg, Block, Cfg, Construct, Effect, Function, Id, Memory, NONE, Program};
use branches::Branches;
use memory::MemoryState;
use numbering::Numbering;
pub use rules::simplify;

/// Which of the rewrites are made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Simplification {
    Everything,
    /// Works out constants, also through the edges that constant branches leave open.
    Constants,
    /// The rules for single instructions, apart from those for access chains.
    Instructions,
    AccessChains,
    /// Reuses a value that a dominating instruction has computed.
    Redundancy,
    /// The same within each block.
    BlockRedundancy,
    /// Prunes the branches whose condition is a constant.
    Branches,
}

/// A table that is this many times too large for a function is not used again.
const MOST_SLACK: usize = 64;

/// The tables of a walk, whose memory serves the next one too.
#[derive(Default)]
pub struct Tables {
    values: Numbering,
    memory: MemoryState,
}

pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    simplification: Simplification,
    Tables { values, memory }: &mut Tables,
) -> Report {
    let count = function.blocks.len();
    let size = function.size();
    values.reset(size * 2 / 3 + 1);
    memory.reset(count, size / 6 + 12);
    program.place(function);
    let mut walk = Walk {
        program,
        cfg,
        simplification,
        values,
        memory,
        branches: Branches::default(),
        exits: vec![Exit::Unseen; count],
        position: 0,
    };
    for position in cfg.preorder() {
        walk.position = position;
        walk.block(&mut function.blocks[position as usize]);
    }
    if walk.prunes() && walk.exits.iter().any(|exit| matches!(exit, Exit::Only(_))) {
        Report::Stale
    } else if walk.memory.has_dropped_stores() || has_outdated_phi(walk.program, function, cfg) {
        Report::Done
    } else {
        Report::Settled
    }
}

/// Whether a value that comes round a loop was replaced after the walk had passed its phi.
fn has_outdated_phi(program: &Program, function: &Function, cfg: &Cfg) -> bool {
    let is_replaced = |arg: &Arg| matches!(*arg, Arg::Id(id) if program.is_replaced(id));
    let loops = (0..function.blocks.len()).filter(|&block| cfg.has_back_edge(block));
    let mut phis = loops.flat_map(|block| function.blocks[block].phis(program));
    phis.any(|&phi| program.args(phi).iter().any(is_replaced))
}

/// Which edges leave a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    /// The walk has not got there, so any may.
    Unseen,
    Unreachable,
    All,
    /// Its branch can only take this one.
    Only(u32),
}

struct Walk<'a> {
    program: &'a mut Program,
    cfg: &'a Cfg,
    simplification: Simplification,
    values: &'a mut Numbering,
    memory: &'a mut MemoryState,
    branches: Branches,
    /// For each block.
    exits: Vec<Exit>,
    /// The block that is being simplified.
    position: u32,
}

impl Walk<'_> {
    /// Whether the edges that control cannot take are removed.
    fn prunes(&self) -> bool {
        matches!(self.simplification, Simplification::Everything | Simplification::Branches)
    }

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
        if self.simplification == Simplification::Everything {
            block.retain(|inst| self.keeps(inst));
        } else {
            block.retain(|inst| self.keeps_after_chosen_rewrites(inst));
        }
        self.memory.leave(position, self.program, block);
        self.exits[position as usize] = self.exit(block);
    }

    /// Simplifies an instruction, and tells whether it is still needed.
    #[inline(always)]
    fn keeps(&mut self, inst: Id) -> bool {
        self.program.resolve_args(inst);
        let equal = match self.program.effect(inst) {
            Effect::Pure if self.program[inst].op == Op::Phi => {
                self.phi(inst).or_else(|| self.number_phi(inst))
            }
            Effect::Pure => simplify(self.program, inst)
                .or_else(|| self.branches.selected(self.program, self.cfg, inst))
                .or_else(|| self.number(inst, 0)),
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

        self.keeps_unless(inst, equal)
    }

    /// Like [`keeps`](Self::keeps), for a pass that makes one kind of rewrite.
    fn keeps_after_chosen_rewrites(&mut self, inst: Id) -> bool {
        let program = &mut *self.program;
        program.resolve_args(inst);
        let is_phi = program[inst].op == Op::Phi;
        let is_chain = program.is_access_chain(inst);
        let has_rules = program.effect(inst) == Effect::Pure && program[inst].op != Op::Undef;

        let equal = match self.simplification {
            Simplification::Constants if is_phi => self.constant_phi(inst),
            Simplification::Constants if has_rules && fold::has_constant_inputs(program, inst) => {
                simplify(program, inst)
            }
            Simplification::Instructions | Simplification::Branches if is_phi => self.phi(inst),
            Simplification::Instructions if has_rules && !is_chain => simplify(program, inst),
            Simplification::AccessChains if is_chain => simplify(program, inst),
            Simplification::Redundancy => self.redundant(inst, 0),
            Simplification::BlockRedundancy => self.redundant(inst, self.position),
            _ => None,
        };
        self.keeps_unless(inst, equal)
    }

    /// Replaces an instruction by the value that it equals, if there is one.
    #[inline]
    fn keeps_unless(&mut self, inst: Id, equal: Option<Id>) -> bool {
        let Some(value) = equal else { return true };
        self.program.replace(inst, value);
        false
    }

    /// An earlier instruction that gives the same, where that takes no knowledge of stores.
    fn redundant(&mut self, inst: Id, context: u32) -> Option<Id> {
        match self.program.effect(inst) {
            Effect::Pure if self.program[inst].op == Op::Phi => self.number_phi(inst),
            Effect::Pure => self.number(inst, context),
            Effect::Load if self.program.accessed_memory(inst) == Memory::ReadOnly => {
                self.number(inst, context)
            }
            Effect::Convergent => self.number(inst, self.memory.stretch()),
            Effect::Removable | Effect::Debug => None,
            Effect::Load | Effect::Store | Effect::Other => {
                self.memory.clobber();
                None
            }
        }
    }

    /// Phis of different blocks differ even if their edges leave the same ones.
    fn number_phi(&mut self, phi: Id) -> Option<Id> {
        self.number(phi, !self.position)
    }

    /// The one constant that a phi has on every edge which control can take.
    fn constant_phi(&self, phi: Id) -> Option<Id> {
        let program = &*self.program;
        let counts =
            |&(value, label): &(Id, Id)| value != phi && self.is_open(program[label].block);
        let mut values = program.incoming(phi).filter(counts).map(|(value, _)| value);
        let first = values.next().filter(|&first| program.is_constant(first))?;
        values.all(|value| value == first).then_some(first)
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
        let is_first = |value: Id| value == first || is_undefined(value) && is_available();
        values().all(is_first).then_some(first)
    }

    /// Prunes the branch of a block, if it can go only one way.
    fn exit(&mut self, block: &mut Block) -> Exit {
        self.program.resolve_args(block.exit);
        let only_target = match self.simplification {
            Simplification::Everything => {
                self.branches.only_target(self.program, self.cfg, block.exit)
            }
            Simplification::Constants | Simplification::Branches => {
                branches::constant_target(self.program, block.exit)
            }
            _ => None,
        };
        let Some(target) = only_target else { return Exit::All };
        if !self.prunes() {
            return Exit::Only(self.program[target].block);
        }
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
