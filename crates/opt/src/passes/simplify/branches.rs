//! Finds the branches, and the selects, that can go only one way.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use crate::ir::operands::{OpBranchConditional, OpLogicalNot, OpSelect, OpSwitch};
use crate::ir::{Cfg, Id, NoteFlags, Program};

/// A conditional branch that has been met.
#[derive(Clone, Copy)]
struct Test {
    block: u32,
    /// Whether the first of the block's successors is the one for `true`.
    is_true_first: bool,
}

impl Test {
    /// The value of the condition in a block below, if only one of the edges leads there.
    fn outcome_at(self, cfg: &Cfg, block: u32) -> Option<bool> {
        let leads_here =
            |&side: &u32| cfg.preds(side as usize).len() == 1 && cfg.dominates(side, block);
        let side = cfg.succs(self.block as usize).iter().position(leads_here)?;
        Some((side == 0) == self.is_true_first)
    }
}

/// The tests that a walk down the dominator tree has met.
#[derive(Default)]
pub struct Branches {
    by_condition: FxHashMap<Id, Test>,
}

impl Branches {
    /// The only label that a conditional branch or a switch can lead to.
    #[inline]
    pub fn only_target(&mut self, program: &mut Program, cfg: &Cfg, exit: Id) -> Option<Id> {
        match program[exit].op {
            Op::BranchConditional => {
                drop_negation(program, exit);
                self.conditional_target(program, cfg, exit)
            }
            Op::Switch => switch_target(program, exit),
            _ => None,
        }
    }

    /// The side that an `OpSelect` takes, if a branch above has tested its condition.
    #[inline]
    pub fn selected(&self, program: &Program, cfg: &Cfg, inst: Id) -> Option<Id> {
        let mut condition = program.find(inst, OpSelect::CONDITION)?;
        // A vector may have one condition in each of the lanes that are needed.
        if program[condition].op == Op::CompositeConstruct {
            let mut lanes = program.ids(condition).filter(|&lane| program[lane].op != Op::Undef);
            let first = lanes.next()?;
            condition = lanes.all(|lane| lane == first).then_some(first)?;
        }

        let block = program[inst].block;
        let holds = self.test_above(cfg, condition, block)?.outcome_at(cfg, block)?;
        let side = program.get(inst, if holds { OpSelect::OBJECT_1 } else { OpSelect::OBJECT_2 });
        (!program.has(inst, NoteFlags::SEMANTIC)).then_some(side)
    }

    fn test_above(&self, cfg: &Cfg, condition: Id, block: u32) -> Option<Test> {
        self.by_condition.get(&condition).copied().filter(|test| cfg.dominates(test.block, block))
    }

    fn conditional_target(&mut self, program: &Program, cfg: &Cfg, exit: Id) -> Option<Id> {
        let (condition, yes, no) = parts(program, exit);
        if let Some(bits) = program.scalar_value(condition) {
            return Some(if bits != 0 { yes } else { no });
        }
        if yes == no {
            return Some(yes);
        }

        let block = program[exit].block;
        match self.test_above(cfg, condition, block) {
            Some(test) => Some(if test.outcome_at(cfg, block)? { yes } else { no }),
            None => {
                // The successors are in the order from before any negation was dropped.
                let is_true_first = cfg.succs(block as usize).first() == Some(&program[yes].block);
                self.by_condition.insert(condition, Test { block, is_true_first });
                None
            }
        }
    }
}

/// The only label that a branch on a constant, or on the negation of one, leads to.
pub fn constant_target(program: &Program, exit: Id) -> Option<Id> {
    match program[exit].op {
        Op::BranchConditional => {
            let (condition, yes, no) = parts(program, exit);
            let holds = match program.find(condition, OpLogicalNot::OPERAND) {
                Some(opposite) => program.scalar_value(opposite)? == 0,
                None => program.scalar_value(condition)? != 0,
            };
            Some(if holds { yes } else { no })
        }
        Op::Switch => switch_target(program, exit),
        _ => None,
    }
}

/// The condition of a branch, its label for `true` and its label for `false`.
fn parts(program: &Program, branch: Id) -> (Id, Id, Id) {
    (
        program.get(branch, OpBranchConditional::CONDITION),
        program.get(branch, OpBranchConditional::TRUE_LABEL),
        program.get(branch, OpBranchConditional::FALSE_LABEL),
    )
}

/// A branch on `!c` becomes one on `c` with its targets swapped, unless it has weights.
fn drop_negation(program: &mut Program, branch: Id) {
    let (condition, yes, no) = parts(program, branch);
    if let Some(opposite) = program.find(condition, OpLogicalNot::OPERAND)
        && program.list_args(branch, OpBranchConditional::BRANCH_WEIGHTS).is_empty()
    {
        program.branch_if(branch, opposite, no, yes);
    }
}

fn switch_target(program: &Program, switch: Id) -> Option<Id> {
    let default = program.get(switch, OpSwitch::DEFAULT);
    if program.targets(switch).all(|target| target == default) {
        return Some(default);
    }

    // Each case is a literal of the selector's type, and then a label.
    let selector = program.get(switch, OpSwitch::SELECTOR);
    let literal = program.literal(program[selector].ty, program.scalar_value(selector)?);
    let mut cases = program.list_args(switch, OpSwitch::TARGET).chunks(literal.len() + 1);
    match cases.find_map(|case| case.strip_prefix(&literal[..])) {
        Some(label) => program.id_of(*label.first()?),
        None => Some(default),
    }
}
