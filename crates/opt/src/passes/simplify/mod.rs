//! Folds, rewrites and numbers values, forwards memory and prunes branches, in one walk down the
//! dominator tree.
//!
//! A block comes after its forward predecessors, so an edge that is pruned is gone from the phis
//! that follow.

mod algebra;
mod composite;
mod fold;
mod memory;
mod vector;

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};
use spirant_spirv::Op;

use fold::fold;
use memory::MemoryState;

use crate::ir::{Arg, Block, Cfg, Construct, Effect, Function, Id, NONE, NoteFlags, Program};

/// What a rule did.
enum Step {
    /// The instruction has this value.
    Value(Id),
    /// The instruction is now a simpler one.
    Rewritten,
}

/// Rules only ever simplify, so this is reached in an invalid module alone.
const MAX_STEPS: usize = 8;

/// Whether any edge was removed, which makes `cfg` stale.
pub fn run(program: &mut Program, function: &mut Function, cfg: &Cfg) -> bool {
    let count = function.blocks.len();
    program.place(function);
    let mut walk = Walk {
        program,
        cfg,
        values: HashTable::with_capacity(function.size() / 2),
        memory: MemoryState::new(count),
        conditions: FxHashMap::default(),
        exits: vec![Exit::Unseen; count],
        position: 0,
    };
    for &position in &cfg.preorder() {
        walk.position = position;
        walk.block(&mut function.blocks[position as usize]);
    }
    walk.exits.iter().any(|exit| matches!(exit, Exit::Only(_)))
}

/// Which edges leave a block.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    Unseen,
    Unreachable,
    All,
    Only(u32),
}

/// A value that was computed, under its hash.
struct Numbered {
    hash: u64,
    inst: Id,
}

struct Walk<'a> {
    program: &'a mut Program,
    cfg: &'a Cfg,
    values: HashTable<Numbered>,
    memory: MemoryState,
    /// The value that a condition has in the blocks which a block dominates.
    conditions: FxHashMap<Id, (u32, bool)>,
    exits: Vec<Exit>,
    position: u32,
}

impl Walk<'_> {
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
        let is_way_in = |&from: &u32| self.is_open(from) && !self.cfg.dominates(position, from);
        if position != 0 && !preds.iter().any(is_way_in) {
            self.exits[position as usize] = Exit::Unreachable;
            return;
        }
        let mut open = preds.iter().copied().filter(|&from| self.is_open(from));
        let only_pred = open.next().filter(|_| open.next().is_none());
        self.memory.enter(only_pred);
        block.insts.retain(|&inst| self.keeps(inst));
        self.memory.leave(self.position, self.program, block);
        self.exit(block);
    }

    /// Simplifies an instruction, and tells whether it is still needed.
    #[inline]
    fn keeps(&mut self, inst: Id) -> bool {
        self.program.resolve_args(inst);
        let value = match self.program.effect(inst) {
            Effect::Pure if self.program[inst].op == Op::Phi => self.phi(inst),
            Effect::Pure => simplify(self.program, inst).or_else(|| self.number(inst, 0)),
            Effect::Convergent => self.number(inst, self.memory.run()),
            Effect::Load => self.memory.load(self.program, self.cfg, inst),
            Effect::Store => return self.memory.store(self.program, inst),
            Effect::Removable | Effect::Debug => None,
            Effect::Other => {
                self.memory.clobber();
                None
            }
        };
        value.inspect(|&value| self.program.replace(inst, value)).is_none()
    }

    /// An earlier instruction that computes the same in the same `context`.
    fn number(&mut self, inst: Id, context: u32) -> Option<Id> {
        let program = &*self.program;
        let swapped;
        let row = program[inst];
        let mut args = program.args(inst);
        if let (&[Arg::Id(a), Arg::Id(b)], true) = (args, algebra::is_commutative(row.op)) {
            swapped = [Arg::Id(b), Arg::Id(a)];
            args = if a > b { &swapped } else { args };
        }

        let hash = FxBuildHasher.hash_one((row.op, row.ty, args)) ^ u64::from(context);
        let is_same = |other: &Numbered| {
            let other_row = &program[other.inst];
            let other_args = program.args(other.inst);
            other.hash == hash
                && (other_row.op, other_row.ty, other_row.decorations)
                    == (row.op, row.ty, row.decorations)
                && (other_args == args
                    || algebra::is_commutative(row.op) && other_args.iter().rev().eq(args))
        };

        match self.values.find_mut(hash, is_same) {
            Some(other) if self.cfg.dominates(program[other.inst].block, self.position) => {
                return Some(other.inst);
            }
            // The walk never returns to the blocks that the other one dominates.
            Some(other) => other.inst = inst,
            None => _ = self.values.insert_unique(hash, Numbered { hash, inst }, |it| it.hash),
        }
        None
    }

    fn phi(&mut self, phi: Id) -> Option<Id> {
        let position = self.position;
        if !self.cfg.preds(position as usize).iter().all(|&from| self.is_open(from)) {
            let is_open = |&(_, label): &(Id, Id)| self.is_open(self.program[label].block);
            let open: Vec<_> = self.program.incoming(phi).filter(is_open).collect();
            self.program.set_incoming(phi, &open);
        }

        let program = &mut *self.program;
        let values = || program.incoming(phi).map(|(value, _)| value).filter(|&value| value != phi);
        let is_undefined = |value: &Id| program[*value].op == Op::Undef;
        let Some(first) = values().find(|value| !is_undefined(value)) else {
            return Some(program.undef(program[phi].ty));
        };
        let is_available = || {
            program[first].block != position && self.cfg.dominates(program[first].block, position)
        };
        if values().all(|value| value == first || is_undefined(&value) && is_available()) {
            return Some(first);
        }
        // Phis of different blocks differ even if their edges leave the same ones.
        self.number(phi, !position)
    }

    fn exit(&mut self, block: &mut Block) {
        let program = &mut *self.program;
        let exit = block.exit;
        program.resolve_args(exit);
        let target = match program[exit].op {
            Op::BranchConditional => self.conditional_target(exit),
            Op::Switch => switch_target(program, exit),
            _ => None,
        };
        self.exits[self.position as usize] = match target {
            Some(target) => {
                self.program.jump(exit, target);
                for it in block.header.iter_mut().filter(|it| it.kind != Construct::Loop) {
                    it.control = NONE;
                }
                Exit::Only(self.program[target].block)
            }
            None => Exit::All,
        };
    }

    fn conditional_target(&mut self, exit: Id) -> Option<Id> {
        let program = &mut *self.program;
        if let (Op::LogicalNot, &[condition, yes, no]) =
            (program[program.id(exit, 0)].op, program.args(exit))
            && let Arg::Id(condition) = condition
        {
            program.rewrite(
                exit,
                Op::BranchConditional,
                &[program.id(condition, 0).into(), no, yes],
            );
        }

        let [condition, yes, no] = [0, 1, 2].map(|index| program.id(exit, index));
        let mut known =
            program.scalar_value(condition).map(|bits| bits != 0).or((yes == no).then_some(true));
        // A test of the same condition above decides this one if only one of its edges leads here.
        match self.conditions.get(&condition) {
            Some(&(test, _)) if self.cfg.dominates(test, self.position) => {
                let leads_here = |&side: &u32| {
                    self.cfg.preds(side as usize).len() == 1
                        && self.cfg.dominates(side, self.position)
                };
                known = known.or(self
                    .cfg
                    .succs(test as usize)
                    .iter()
                    .position(leads_here)
                    .map(|side| (side == 0) == self.conditions[&condition].1));
            }
            _ if known.is_none() => {
                let is_true_first =
                    self.cfg.succs(self.position as usize).first() == Some(&program[yes].block);
                self.conditions.insert(condition, (self.position, is_true_first));
            }
            _ => {}
        }
        known.map(|is_true| if is_true { yes } else { no })
    }
}

/// The only label that a switch can lead to.
fn switch_target(program: &Program, switch: Id) -> Option<Id> {
    let selector = program.id(switch, 0);
    let default = program.id(switch, 1);
    if program.targets(switch).all(|target| target == default) {
        return Some(default);
    }
    let literal = program.literal(program[selector].ty, program.scalar_value(selector)?);
    let case = program.args(switch)[2..]
        .chunks(literal.len() + 1)
        .position(|case| case.starts_with(&literal));
    Some(case.map_or(default, |case| program.id(switch, 1 + (case + 1) * (literal.len() + 1))))
}

/// Applies the rules to a pure instruction, and gives the value that it equals, if there is one.
#[inline]
pub fn simplify(program: &mut Program, inst: Id) -> Option<Id> {
    if program.has(inst, NoteFlags::BINDING) {
        return None;
    }
    for _ in 0..MAX_STEPS {
        let step = match program[inst].op {
            Op::AccessChain | Op::InBoundsAccessChain => composite::access_chain(program, inst),
            Op::CopyObject => Some(Step::Value(program.id(inst, 0))),
            Op::CopyLogical => composite::logical_copy(program, inst),
            Op::Undef => Some(Step::Value(program.undef(program[inst].ty))),
            _ if program.facts_of(inst).is_storage_only => None,
            Op::CompositeExtract => composite::extract(program, inst),
            Op::CompositeConstruct | Op::CompositeInsert | Op::VectorShuffle
                if program.vector_length(inst) > 0 =>
            {
                vector::gather(program, inst)
            }
            Op::CompositeConstruct => composite::construct(program, inst),
            Op::CompositeInsert => composite::insert(program, inst),
            Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
                composite::constant_index(program, inst)
            }
            _ => fold(program, inst).map(Step::Value).or_else(|| algebra::apply(program, inst)),
        };
        match step? {
            Step::Value(value) if program[value].ty == program[inst].ty => return Some(value),
            // Integer instructions take operands of either signedness.
            Step::Value(value)
                if program.facts_of(inst).scalar.is_some_and(|scalar| scalar.is_integer()) =>
            {
                program.rewrite(inst, Op::Bitcast, &[value.into()]);
            }
            Step::Value(_) => return None,
            Step::Rewritten => {}
        }
    }
    None
}
