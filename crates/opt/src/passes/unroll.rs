//! Unrolls innermost loops whose trip count is constant, where the source asks for it or the body
//! runs at most once.
//!
//! The count comes from running the loop's test on constants. The copies go before the loop, and
//! what was the loop becomes the last test, so values that are used after it stay where they were.

use rustc_hash::FxHashMap;
use spirant_fold::{Operation, evaluate_lane};
use spirant_spirv::{LoopControl, Op};

use crate::ir::operands::{OpBranchConditional, OpLoopMerge};
use crate::ir::{Block, Cfg, Function, Header, Id, Ids, NONE, NoteFlags, Program, SideTable};

/// No loop with more trips is unrolled.
const MAX_TRIPS: usize = 1024;
/// How many instructions one loop may grow to.
const MAX_GROWTH: usize = 1 << 15;
/// How many instructions the test and the counters may depend on.
const MAX_SLICE: usize = 32;

/// Gives whether any loop was unrolled, which makes `cfg` stale. The new instructions are paid for
/// from `budget`, and `copies` is room to work in.
pub fn run(
    program: &mut Program,
    function: &mut Function,
    cfg: &Cfg,
    budget: &mut usize,
    copies: &mut SideTable<Id>,
) -> bool {
    let positions = 0..function.blocks.len();
    let headers: Vec<usize> = positions.filter(|&block| function.blocks[block].is_loop()).collect();
    if headers.is_empty() || !program.traits.is_shader {
        return false;
    }

    program.place(function);
    let plans: Vec<Plan> =
        headers.iter().filter_map(|&header| plan(program, function, cfg, header, budget)).collect();
    // A later loop may be entered from the test of an earlier one, whose label changes.
    for plan in plans.iter().rev() {
        unroll(program, function, plan, copies);
    }
    !plans.is_empty()
}

/// The positions of a loop's blocks, and how often its body runs.
struct Plan {
    header: usize,
    /// The one block that branches to the merge block.
    test: usize,
    /// The block that branches back.
    latch: usize,
    merge: usize,
    trips: usize,
}

/// The plan for the loop whose header is at `position`, if it is to be unrolled.
fn plan(
    program: &Program,
    function: &Function,
    cfg: &Cfg,
    position: usize,
    budget: &mut usize,
) -> Option<Plan> {
    let blocks = &function.blocks;
    let Header { merge, continue_target, control, .. } = blocks[position].header?;
    let merge = program.position(merge)?;
    let continue_target = program.position(continue_target)?;
    // There is one way in, one way out, and one way to the continue target.
    let (&[entry, latch], &[test], &[last]) =
        (cfg.preds(position), cfg.preds(merge), cfg.preds(continue_target))
    else {
        return None;
    };

    // Without the loop there is nothing to break or continue, so one test must be the only branch
    // that does.
    let is_direct = |block: u32| {
        block as usize == position
            || cfg.nests[block as usize].parent == Some(position as u32)
                && blocks[block as usize].header.is_none()
    };
    let is_simple = (entry as usize) < position
        && [test, last, latch]
            .iter()
            .all(|&block| is_direct(block) && (position..merge).contains(&(block as usize)))
        && [last, latch].iter().all(|&block| block == test || cfg.succs(block as usize).len() == 1)
        && program[blocks[test as usize].exit].op == Op::BranchConditional
        && cfg.succs(test as usize).len() == 2
        // Only an innermost loop is unrolled. The one around it has its turn in the next round.
        && !blocks[position + 1..merge].iter().any(Block::is_loop);
    let control = program.find(control, OpLoopMerge::LOOP_CONTROL).unwrap_or(LoopControl::None);
    if !is_simple || control.contains(LoopControl::DontUnroll) {
        return None;
    }

    let size: usize = blocks[position..merge].iter().map(|block| block.insts.len() + 2).sum();
    // If the test comes first, unrolling a single trip adds nothing: what stays of the loop is
    // dead.
    let free_trips = usize::from(test != latch);
    // Copies that an early return may skip would mostly be waste.
    let ends_early = (position..merge).any(|block| cfg.succs(block).is_empty());
    let is_wanted = control.contains(LoopControl::Unroll) && !ends_early;
    let most = if is_wanted { (MAX_GROWTH.min(*budget) / size).min(MAX_TRIPS) } else { 0 };

    let mut plan =
        Plan { header: position, test: test as usize, latch: latch as usize, merge, trips: 0 };
    plan.trips = count_trips(program, blocks, &plan, most.max(free_trips))?;
    *budget = budget.saturating_sub(plan.trips * size);
    Some(plan)
}

/// The instructions that decide when a loop ends.
#[derive(Default)]
struct Slice {
    /// The counters, which are phis of the header.
    phis: Ids,
    /// The others, each after its operands.
    steps: Ids,
}

/// What the condition and the next values of its counters depend on. It is `None` if that includes
/// anything from outside the loop that is not a constant.
fn slice(program: &Program, condition: Id, plan: &Plan, latch: Id) -> Option<Slice> {
    let mut slice = Slice::default();
    let mut seen = Ids::new();
    // The next value of a counter waits here until the walk that met the counter is finished.
    let mut roots = vec![condition];
    let mut stack = Vec::new();

    while let Some((value, are_operands_done)) = stack.pop().or_else(|| Some((roots.pop()?, false)))
    {
        if are_operands_done {
            slice.steps.push(value);
            continue;
        }
        if program.scalar_value(value).is_some() || seen.contains(&value) {
            continue;
        }

        seen.push(value);
        let block = program[value].block as usize;
        let is_inside = (plan.header..plan.merge).contains(&block);
        if !is_inside || seen.len() > MAX_SLICE || program.has(value, NoteFlags::SEMANTIC) {
            return None;
        }

        if program[value].op != Op::Phi {
            stack.push((value, true));
            stack.extend(program.ids(value).map(|operand| (operand, false)));
        } else if block == plan.header {
            slice.phis.push(value);
            roots.push(program.incoming_from(value, latch)?);
        } else {
            return None;
        }
    }
    Some(slice)
}

/// The value of a phi of a loop header on the back edge, or on the edge into the loop.
fn value_on_edge(program: &Program, phi: Id, latch: Id, is_back: bool) -> Option<Id> {
    let (value, _) = program.incoming(phi).find(|&(_, label)| (label == latch) == is_back)?;
    Some(value)
}

/// The bits of the instructions of a slice, on one trip.
type Values = FxHashMap<Id, u64>;

fn bits_of(program: &Program, values: &Values, id: Id) -> Option<u64> {
    program.scalar_value(id).or_else(|| values.get(&id).copied())
}

/// Runs an instruction of one or two scalars.
fn evaluate(program: &Program, values: &Values, step: Id) -> Option<u64> {
    let operand = |id: Id| {
        let ty = program.facts_of(id).scalar?;
        let is_inexact = ty.is_float() && program.traits.controls_rounding;
        if is_inexact { None } else { Some((ty, bits_of(program, values, id)?)) }
    };

    let operation = Operation::Core(program[step].op);
    let result = program.facts_of(step).scalar?;
    if let Some([a]) = program.exact_ids(step) {
        return evaluate_lane(operation, &[operand(a)?], result);
    }
    let [a, b] = program.exact_ids(step)?;
    evaluate_lane(operation, &[operand(a)?, operand(b)?], result)
}

/// How often the back edge is taken, if that is at most `most`.
fn count_trips(program: &Program, blocks: &[Block], plan: &Plan, most: usize) -> Option<usize> {
    let exit = blocks[plan.test].exit;
    let condition = program.get(exit, OpBranchConditional::CONDITION);
    let leaves_if = program.get(exit, OpBranchConditional::TRUE_LABEL) == blocks[plan.merge].label;
    let latch = blocks[plan.latch].label;
    let Slice { phis, steps } = slice(program, condition, plan, latch)?;

    // All counters change at once, so their new values go into a new table.
    let counters = |values: &Values, is_back: bool| -> Option<Values> {
        let bits = |phi: Id| bits_of(program, values, value_on_edge(program, phi, latch, is_back)?);
        phis.iter().map(|&phi| Some((phi, bits(phi)?))).collect()
    };

    let mut values = counters(&Values::default(), false)?;
    for trips in 0..=most {
        for &step in &steps {
            let bits = evaluate(program, &values, step)?;
            values.insert(step, bits);
        }
        if bits_of(program, &values, condition)? == u64::from(leaves_if) {
            return Some(trips);
        }
        values = counters(&values, true)?;
    }
    None
}

fn unroll(program: &mut Program, function: &mut Function, plan: &Plan, copies: &mut SideTable<Id>) {
    let blocks = &mut function.blocks;
    let header = blocks[plan.header].label;
    let latch = blocks[plan.latch].label;
    let merge = blocks[plan.merge].label;

    // In every copy the test passes, and the phis are the values of the trip before.
    let test = blocks[plan.test].exit;
    let inward = program.targets(test).find(|&target| target != merge).unwrap_or(merge);
    program.jump(test, inward);
    blocks[plan.header].header = None;
    let count = blocks[plan.header].phis(program).len();
    let phis: Vec<Id> = blocks[plan.header].insts.drain(..count).collect();
    let on_edge = |is_back: bool| -> Vec<Id> {
        let value = |&phi: &Id| value_on_edge(program, phi, latch, is_back).unwrap_or(NONE);
        phis.iter().map(value).collect()
    };
    let mut values = on_edge(false);
    let next_values = on_edge(true);

    // The header's label goes to a new block before the copies, where the trips also share their
    // variables.
    let mut variables = Vec::new();
    for block in &mut blocks[plan.header..plan.merge] {
        variables.extend(block.insts.extract_if(.., |inst| program[*inst].op == Op::Variable));
    }

    let mut label = program.label();
    let mut added = vec![Block { insts: variables, ..program.jump_block(header, label) }];
    for _ in 0..plan.trips {
        copies.clear();
        copies.set(header, label);
        for (&phi, &value) in phis.iter().zip(&values) {
            copies.set(phi, value);
        }
        let trip = program.copy_blocks(&blocks[plan.header..plan.merge], copies);
        values = next_values.iter().map(|&value| program.copied(value, copies)).collect();

        // The back edge of a copy leads on to the next one.
        label = program.label();
        program.jump(trip[plan.latch - plan.header].exit, label);
        added.extend(trip);
    }

    // The original runs once more, up to its test, which now fails.
    for (phi, value) in phis.into_iter().zip(values) {
        program.replace(phi, value);
    }
    program.jump(test, merge);
    blocks[plan.header].label = label;
    for block in &blocks[plan.header + 1..=plan.merge] {
        for &phi in block.phis(program) {
            program.substitute(phi, header, label);
        }
    }
    blocks.append(&mut added);
}
