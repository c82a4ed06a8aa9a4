//! Unrolls innermost loops whose trip count is constant, where the source asks for it or the body
//! runs at most once.
//!
//! The count comes from running the loop's test on constants. The copies go before the loop, and
//! what was the loop becomes the last test, so values that are used after it stay where they were.

use rustc_hash::FxHashMap;
use spirant_fold as eval;
use spirant_spirv::{LoopControl, Op};

use crate::ir::{Block, Cfg, Function, Header, Id, Ids, NoteFlags, Program};

/// No loop with more trips is unrolled.
const MAX_TRIPS: usize = 1024;
/// How many instructions one loop may grow to.
const MAX_GROWTH: usize = 1 << 15;
/// How many instructions the test and the counters may depend on.
const MAX_SLICE: usize = 32;

/// Whether any loop was unrolled, which makes `cfg` stale. Copies are paid for from `budget`.
pub fn run(program: &mut Program, function: &mut Function, cfg: &Cfg, budget: &mut usize) -> bool {
    let headers: Vec<usize> =
        (0..function.blocks.len()).filter(|&it| function.blocks[it].is_loop()).collect();
    if headers.is_empty() || !program.traits.is_shader {
        return false;
    }
    program.place(function);
    let plans: Vec<Plan> =
        headers.iter().filter_map(|&header| plan(program, function, cfg, header, budget)).collect();
    // A later loop may be entered from the test of an earlier one, whose label changes.
    for plan in plans.iter().rev() {
        unroll(program, function, plan);
    }
    !plans.is_empty()
}

/// The positions of a loop's blocks, and how often its body runs.
struct Plan {
    header: usize,
    test: usize,
    latch: usize,
    merge: usize,
    trips: usize,
}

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
        && !blocks[position + 1..merge].iter().any(Block::is_loop);
    let control = LoopControl(program.word(control, 0));
    if !is_simple || control.contains(LoopControl::DontUnroll) {
        return None;
    }

    let size: usize = blocks[position..merge].iter().map(|block| block.insts.len() + 2).sum();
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

/// The values that the test depends on, each after its operands, with the header's phis apart.
fn slice(program: &Program, condition: Id, plan: &Plan, latch: Id) -> Option<(Ids, Ids)> {
    let mut phis = Ids::new();
    let mut steps = Ids::new();
    let mut seen = Ids::new();
    let mut roots = vec![condition];
    let mut stack = Vec::new();
    while let Some((value, is_done)) = stack.pop().or_else(|| Some((roots.pop()?, false))) {
        if is_done {
            steps.push(value);
        } else if program.scalar_value(value).is_none() && !seen.contains(&value) {
            seen.push(value);
            let is_inside = (plan.header..plan.merge).contains(&(program[value].block as usize));
            (is_inside && seen.len() <= MAX_SLICE && !program.has(value, NoteFlags::BINDING))
                .then_some(())?;
            if program[value].op == Op::Phi {
                (program[value].block as usize == plan.header).then_some(())?;
                phis.push(value);
                roots.push(program.incoming_from(value, latch)?);
            } else {
                stack.push((value, true));
                stack.extend(program.ids(value).map(|operand| (operand, false)));
            }
        }
    }
    Some((phis, steps))
}

/// How often the back edge is taken, if that is at most `most`.
fn count_trips(program: &Program, blocks: &[Block], plan: &Plan, most: usize) -> Option<usize> {
    let exit = blocks[plan.test].exit;
    let latch = blocks[plan.latch].label;
    let leaves_if = u64::from(program.id(exit, 1) == blocks[plan.merge].label);
    let (phis, steps) = slice(program, program.id(exit, 0), plan, latch)?;
    let first =
        |phi: Id| program.scalar_value(program.incoming(phi).find(|&(_, label)| label != latch)?.0);
    let mut values: FxHashMap<Id, u64> =
        phis.iter().map(|&phi| Some((phi, first(phi)?))).collect::<Option<_>>()?;
    let get = |values: &FxHashMap<Id, u64>, id: Id| {
        program.scalar_value(id).or_else(|| values.get(&id).copied())
    };

    for trips in 0..=most {
        for &step in &steps {
            let op = program[step].op;
            let a = program.id(step, 0);
            let b = program.id(step, 1);
            let ty = program
                .facts_of(a)
                .scalar
                .filter(|ty| !(ty.is_float() && program.traits.controls_rounding))?;
            let value = match program.arg_count(step) {
                1 => eval::unary(op, ty, program.facts_of(step).scalar?, get(&values, a)?)?,
                2 => eval::binary(op, ty, get(&values, a)?, get(&values, b)?)?,
                _ => return None,
            };
            values.insert(step, value);
        }

        if get(&values, program.id(exit, 0))? == leaves_if {
            return Some(trips);
        }
        let next = |&phi: &Id| Some((phi, get(&values, program.incoming_from(phi, latch)?)?));
        values = phis.iter().map(next).collect::<Option<_>>()?;
    }
    None
}

fn unroll(program: &mut Program, function: &mut Function, plan: &Plan) {
    let blocks = &mut function.blocks;
    let header = blocks[plan.header].label;
    let latch = blocks[plan.latch].label;
    let merge = blocks[plan.merge].label;
    let test = blocks[plan.test].exit;
    let inward = program.targets(test).find(|&target| target != merge).unwrap_or(merge);
    program.jump(test, inward);
    blocks[plan.header].header = None;

    let count = blocks[plan.header].phis(program).len();
    let phis: Vec<Id> = blocks[plan.header].insts.drain(..count).collect();
    let on_edge = |program: &Program, is_back: bool| -> Vec<Id> {
        let value = |&phi: &Id| {
            program
                .incoming(phi)
                .find(|&(_, label)| (label == latch) == is_back)
                .unwrap_or_default()
                .0
        };
        phis.iter().map(value).collect()
    };

    let mut values = on_edge(program, false);
    let next_values = on_edge(program, true);

    // The header's label goes to a new block before the copies, where the trips also share their
    // variables.
    let mut variables = Vec::new();
    for block in &mut blocks[plan.header..plan.merge] {
        variables.extend(block.insts.extract_if(.., |inst| program[*inst].op == Op::Variable));
    }

    let mut label = program.label();
    let mut added = vec![Block { insts: variables, ..program.jump_block(header, label) }];
    for _ in 0..plan.trips {
        program.clear_marks();
        program.set_mark(header, label.0);
        for (&phi, value) in phis.iter().zip(&values) {
            program.set_mark(phi, value.0);
        }
        let copies = program.copy_blocks(&blocks[plan.header..plan.merge]);
        values = next_values.iter().map(|&value| program.copied(value)).collect();
        label = program.label();
        program.jump(copies[plan.latch - plan.header].exit, label);
        added.extend(copies);
    }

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
