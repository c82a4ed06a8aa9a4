//! Unrolls innermost loops whose trip count is constant.
//!
//! The copies go before the loop, and what was the loop becomes the last test, so values that are
//! used after it stay where they were. A loop that is unrolled in part stays, and gains copies
//! between its latch and its header.

use spirant_spirv::{LoopControl, Op};

use super::trips::{Shape, count_trips, shape_of, value_on_edge};
use crate::ir::operands::OpLoopMerge;
use crate::ir::{Arg, Args, Block, Cfg, Function, Header, Id, NONE, Program, SideTable};

/// No loop with more trips is unrolled in full.
const MAX_TRIPS: usize = 1024;
/// Nor is one with more than these unrolled in part.
const MAX_COUNTED_TRIPS: usize = 1 << 16;
/// How many instructions one loop may grow to.
const MAX_GROWTH: usize = 1 << 15;

/// Which loops are unrolled, and how far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unrolling {
    /// Those that have the control `Unroll`, or whose body runs at most once.
    Worthwhile,
    /// Those that have the control.
    Marked,
    /// The same loops stay, with this many copies of their body.
    MarkedBy(u32),
}

/// Gives whether any loop was unrolled, which makes `cfg` stale. The new instructions are paid for
/// from `budget`, and `copies` is room to work in.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    unrolling: Unrolling,
    budget: &mut usize,
    copies: &mut SideTable<Id>,
) -> bool {
    let positions = 0..function.blocks.len();
    let headers: Vec<usize> = positions.filter(|&block| function.blocks[block].is_loop()).collect();
    if headers.is_empty() || !program.traits.is_shader {
        return false;
    }

    program.place(function);
    let plan_of = |&header: &usize| plan(program, &function.blocks, cfg, header, unrolling, budget);
    let plans: Vec<Plan> = headers.iter().filter_map(plan_of).collect();
    // A later loop may be entered from the test of an earlier one, whose label changes.
    for plan in plans.iter().rev() {
        unroll(program, &mut function.blocks, plan, copies);
    }
    !plans.is_empty()
}

/// How many copies of its body a loop gets.
struct Plan {
    shape: Shape,
    before: usize,
    /// If there are none, the loop goes.
    within: usize,
}

/// The plan for the loop whose header is at `position`, if it is to be unrolled.
fn plan(
    program: &Program,
    blocks: &[Block],
    cfg: &Cfg,
    position: usize,
    unrolling: Unrolling,
    budget: &mut usize,
) -> Option<Plan> {
    let shape = shape_of(program, blocks, cfg, position)?;
    let control = blocks[position].header?.control;
    let control = program.find(control, OpLoopMerge::LOOP_CONTROL).unwrap_or(LoopControl::None);
    // Copies that an early return may skip would mostly be waste.
    let ends_early = (position..shape.merge).any(|block| cfg.succs(block).is_empty());
    let is_marked = control.contains(LoopControl::Unroll) && !ends_early;
    if control.contains(LoopControl::DontUnroll) || !is_marked && unrolling != Unrolling::Worthwhile
    {
        return None;
    }

    let size: usize = blocks[position..shape.merge].iter().map(|block| block.insts.len() + 2).sum();
    let most = if is_marked { (MAX_GROWTH.min(*budget) / size).min(MAX_TRIPS) } else { 0 };
    let plan = if let Unrolling::MarkedBy(factor) = unrolling {
        // Counting costs time, and is paid for as if it were growth.
        let limit = MAX_COUNTED_TRIPS.min(*budget);
        let trips = count_trips(program, blocks, &shape, limit);
        *budget -= trips.unwrap_or(limit);
        let plan = partial_plan(shape, trips?, factor as usize)?;
        (plan.before + plan.within <= most).then_some(plan)?
    } else {
        // If the test comes first, unrolling a single trip adds nothing: what stays of the loop is
        // dead.
        let free_trips = usize::from(shape.test != shape.latch);
        let before = count_trips(program, blocks, &shape, most.max(free_trips))?;
        Plan { shape, before, within: 0 }
    };
    *budget = budget.saturating_sub((plan.before + plan.within) * size);
    Some(plan)
}

/// The trips that the factor does not divide go first. Then the test can only fail in the first of
/// the bodies in the loop.
fn partial_plan(shape: Shape, trips: usize, factor: usize) -> Option<Plan> {
    match factor {
        0 | 1 => None,
        _ if factor >= trips => Some(Plan { shape, before: trips, within: 0 }),
        _ => Some(Plan { shape, before: trips % factor, within: factor - 1 }),
    }
}

/// The body of a loop while it is copied. Its test passes, and its header has no phis.
struct Body<'a> {
    blocks: &'a [Block],
    /// The position of the latch among those.
    latch: usize,
    phis: &'a [Id],
    /// What the phis are on the back edge.
    next_values: &'a [Id],
}

/// A point between two trips.
struct Joint {
    /// The label that control goes on to, which has no block yet.
    label: Id,
    /// The label of the block that it comes from.
    from: Id,
    /// What the phis are there.
    values: Vec<Id>,
}

impl Body<'_> {
    /// Appends `count` trips that start at a joint to `added`, and gives the joint after them.
    fn copy(
        &self,
        program: &mut Program,
        mut joint: Joint,
        count: usize,
        copies: &mut SideTable<Id>,
        added: &mut Vec<Block>,
    ) -> Joint {
        for _ in 0..count {
            copies.clear();
            copies.set(self.blocks[0].label, joint.label);
            for (&phi, &value) in self.phis.iter().zip(&joint.values) {
                copies.set(phi, value);
            }
            let trip = program.copy_blocks(self.blocks, copies);

            // The back edge of a copy leads on to the next one.
            let values =
                self.next_values.iter().map(|&value| program.copied(value, copies)).collect();
            joint = Joint { label: program.label(), from: trip[self.latch].label, values };
            program.jump(trip[self.latch].exit, joint.label);
            added.extend(trip);
        }
        joint
    }
}

fn unroll(program: &mut Program, blocks: &mut Vec<Block>, plan: &Plan, copies: &mut SideTable<Id>) {
    let shape = plan.shape;
    let header = blocks[shape.header].label;
    let latch = blocks[shape.latch].label;
    let merge = blocks[shape.merge].label;

    // In every copy the test passes, and the phis are the values of the trip before.
    let test = blocks[shape.test].exit;
    let test_operands = Args::from_slice(program.args(test));
    let inward = program.targets(test).find(|&target| target != merge).unwrap_or(merge);
    program.jump(test, inward);
    let Some(declared) = blocks[shape.header].header.take() else { return };
    let count = blocks[shape.header].phis(program).len();
    let phis: Vec<Id> = blocks[shape.header].insts.drain(..count).collect();
    let on_edge = |is_back: bool| -> Vec<Id> {
        let value = |&phi: &Id| value_on_edge(program, phi, latch, is_back).unwrap_or(NONE);
        phis.iter().map(value).collect()
    };
    let first_values = on_edge(false);
    let next_values = on_edge(true);

    // The header's label goes to a new block before the copies, where the trips also share their
    // variables.
    let mut variables = Vec::new();
    for block in &mut blocks[shape.header..shape.merge] {
        variables.extend(block.insts.extract_if(.., |inst| program[*inst].op == Op::Variable));
    }
    let start = Joint { label: program.label(), from: header, values: first_values };
    let mut added = vec![Block { insts: variables, ..program.jump_block(header, start.label) }];
    let body = Body {
        blocks: &blocks[shape.header..shape.merge],
        latch: shape.latch - shape.header,
        phis: &phis,
        next_values: &next_values,
    };
    let entry = body.copy(program, start, plan.before, copies, &mut added);

    if plan.within == 0 {
        // The original runs once more, up to its test, which now fails.
        for (&phi, &value) in phis.iter().zip(&entry.values) {
            program.replace(phi, value);
        }
        program.jump(test, merge);
    } else {
        let second = program.label();
        let onward = Joint { label: second, from: latch, values: next_values.clone() };
        let back = body.copy(program, onward, plan.within, copies, &mut added);
        program.replace(back.label, entry.label);

        program.rewrite(test, Op::BranchConditional, &test_operands);
        program.substitute(blocks[shape.latch].exit, header, second);
        for (index, &phi) in phis.iter().enumerate() {
            let edges = [(entry.values[index], entry.from), (back.values[index], back.from)];
            program.set_incoming(phi, &edges);
        }

        // What the old controls said of the trips no longer holds.
        let operands = [NONE.into(), NONE.into(), Arg::Word(LoopControl::DontUnroll.0)];
        blocks[shape.header].header = Some(Header {
            continue_target: program.copied(declared.continue_target, copies),
            control: program.add(Op::LoopMerge, NONE, &operands),
            ..declared
        });
        blocks[shape.header].insts.splice(..0, phis);
    }

    blocks[shape.header].label = entry.label;
    for block in &blocks[shape.header + 1..=shape.merge] {
        for &phi in block.phis(program) {
            program.substitute(phi, header, entry.label);
        }
    }
    blocks.append(&mut added);
}
