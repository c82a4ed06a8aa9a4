//! Finds the loops that one test ends, and counts their trips by running that test on constants.

use rustc_hash::FxHashMap;
use spirant_fold::{Operation, evaluate_lane};
use spirant_spirv::Op;

use crate::ir::operands::OpBranchConditional;
use crate::ir::{Block, Cfg, Header, Id, Ids, NoteFlags, Program};

/// How many instructions the test and the counters may depend on.
const MAX_SLICE: usize = 32;

/// The positions of a loop's blocks.
#[derive(Clone, Copy)]
pub struct Shape {
    pub header: usize,
    /// The one block that branches to the merge block.
    pub test: usize,
    /// The block that branches back.
    pub latch: usize,
    pub merge: usize,
}

/// The shape of the loop whose header is at `position`, if it is innermost and has no other way out
/// or on than its test.
pub fn shape_of(program: &Program, blocks: &[Block], cfg: &Cfg, position: usize) -> Option<Shape> {
    let Header { merge, continue_target, .. } = blocks[position].header?;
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
    let shape = Shape { header: position, test: test as usize, latch: latch as usize, merge };
    is_simple.then_some(shape)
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
fn slice(program: &Program, condition: Id, shape: &Shape, latch: Id) -> Option<Slice> {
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
        let is_inside = (shape.header..shape.merge).contains(&block);
        if !is_inside || seen.len() > MAX_SLICE || program.has(value, NoteFlags::SEMANTIC) {
            return None;
        }

        if program[value].op != Op::Phi {
            stack.push((value, true));
            stack.extend(program.ids(value).map(|operand| (operand, false)));
        } else if block == shape.header {
            slice.phis.push(value);
            roots.push(program.incoming_from(value, latch)?);
        } else {
            return None;
        }
    }
    Some(slice)
}

/// The value of a phi of a loop header on the back edge, or on the edge into the loop.
pub fn value_on_edge(program: &Program, phi: Id, latch: Id, is_back: bool) -> Option<Id> {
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
pub fn count_trips(
    program: &Program,
    blocks: &[Block],
    shape: &Shape,
    most: usize,
) -> Option<usize> {
    let exit = blocks[shape.test].exit;
    let condition = program.get(exit, OpBranchConditional::CONDITION);
    let leaves_if = program.get(exit, OpBranchConditional::TRUE_LABEL) == blocks[shape.merge].label;
    let latch = blocks[shape.latch].label;
    let Slice { phis, steps } = slice(program, condition, shape, latch)?;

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
