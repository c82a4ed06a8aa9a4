//! Finds the branches that can go only one way.

use rustc_hash::FxHashMap;
use spirant_spirv::Op;

use crate::ir::operands::{OpBranchConditional, OpLogicalNot, OpSwitch};
use crate::ir::{Cfg, Id, Program};

/// A conditional branch that has been met.
#[derive(Clone, Copy)]
struct Test {
    block: u32,
    /// Whether the first of the block's successors is the one for `true`.
    is_true_first: bool,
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

    fn conditional_target(&mut self, program: &Program, cfg: &Cfg, exit: Id) -> Option<Id> {
        let (condition, yes, no) = parts(program, exit);
        if let Some(bits) = program.scalar_value(condition) {
            return Some(if bits != 0 { yes } else { no });
        }
        if yes == no {
            return Some(yes);
        }

        let block = program[exit].block;
        match self.by_condition.get(&condition) {
            // A test of the same condition above decides this one if only one of its edges leads
            // here.
            Some(&test) if cfg.dominates(test.block, block) => {
                let leads_here =
                    |&side: &u32| cfg.preds(side as usize).len() == 1 && cfg.dominates(side, block);
                let side = cfg.succs(test.block as usize).iter().position(leads_here)?;
                Some(if (side == 0) == test.is_true_first { yes } else { no })
            }
            _ => {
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
