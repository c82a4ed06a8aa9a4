//! Replaces a selection whose arms are short and harmless by straight code and `OpSelect`.

use spirant_spirv::{GLSLstd450 as Glsl, Op, OpTraits, SelectionControl, Version};

use crate::ir::operands::{OpBranchConditional, OpSelectionMerge};
use crate::ir::{Block, Effect, ExtSet, Id, NONE, Program, id_args};

/// How many instructions of both arms may run whether or not they are needed, moves of lanes aside.
const MAX_COST: usize = 4;
/// The same, where the source asks for a flattened selection.
const MAX_FLATTENED_COST: usize = 64;
/// What a function such as `sin` or `pow` costs.
const DEAR_FUNCTION: usize = 3;

/// Converts the selection at `header` if that is worthwhile, and gives whether it did.
///
/// The arm for `true` comes first. Each is a block, or `None` for an edge straight to `merge`.
pub fn convert(
    program: &mut Program,
    blocks: &mut [Block],
    header: usize,
    arms: [Option<usize>; 2],
    merge: usize,
) -> bool {
    if !is_worthwhile(program, blocks, header, arms, merge) {
        return false;
    }

    let phi_count = blocks[merge].phis(program).len();
    let exit = blocks[header].exit;
    let labels = arms.map(|arm| blocks[arm.unwrap_or(header)].label);
    let mut insts = std::mem::take(&mut blocks[header].insts);
    for arm in arms.into_iter().flatten() {
        // What a debugger is told in an arm holds on one path only.
        let code = std::mem::take(&mut blocks[arm]).insts;
        insts.extend(code.into_iter().filter(|&inst| program.effect(inst) != Effect::Debug));
    }

    for phi in blocks[merge].insts.drain(..phi_count) {
        let [yes, no] = labels.map(|label| program.incoming_from(phi, label).unwrap_or(NONE));
        let mut condition = program.get(exit, OpBranchConditional::CONDITION);

        // SPIR-V 3.3.15, OpSelect: before version 1.4, a vector needs a condition for each lane.
        let lanes = program.vector_length(phi);
        if lanes > 0 && program.header.version < Version::V1_4 {
            let ty = program.vector_type(program[condition].ty, lanes);
            let copies = id_args((0..lanes).map(|_| condition));
            condition = program.add_at(exit, Op::CompositeConstruct, ty, &copies);
            insts.push(condition);
        }

        program.rewrite(phi, Op::Select, &id_args([condition, yes, no]));
        program[phi].line = program[exit].line;
        program[phi].scope = program[exit].scope;
        insts.push(phi);
    }
    blocks[header].insts = insts;
    program.jump(exit, blocks[merge].label);
    true
}

fn is_worthwhile(
    program: &Program,
    blocks: &[Block],
    header: usize,
    arms: [Option<usize>; 2],
    merge: usize,
) -> bool {
    let control = blocks[header]
        .header
        .and_then(|header| program.find(header.control, OpSelectionMerge::SELECTION_CONTROL))
        .unwrap_or(SelectionControl::None);
    let budget =
        if control.contains(SelectionControl::Flatten) { MAX_FLATTENED_COST } else { MAX_COST };

    // Some instructions cost nothing, so their number has a limit too.
    let code = || arms.iter().flatten().flat_map(|&arm| &blocks[arm].insts);
    if code().nth(4 * budget).is_some() {
        return false;
    }
    let total: Option<usize> = code().map(|&inst| cost(program, inst)).sum();

    let phis = blocks[merge].phis(program);
    total.is_some_and(|total| total <= budget)
        && phis.iter().all(|&phi| can_select(program, phi))
        && (phis.is_empty() || !control.contains(SelectionControl::DontFlatten))
}

/// Whether a phi is a scalar or a short vector, which `OpSelect` takes in every version.
fn can_select(program: &Program, phi: Id) -> bool {
    let facts = program.facts_of(phi);
    facts.scalar.is_some() && (1..=4).contains(&facts.lanes)
}

/// What it costs to run an instruction in vain, or `None` if that could do harm or is dear.
fn cost(program: &Program, inst: Id) -> Option<usize> {
    match program.effect(inst) {
        Effect::Debug => return Some(0),
        Effect::Pure if program.facts_of(inst).scalar.is_some() => {}
        _ => return None,
    }
    if let Some((ExtSet::Glsl, number)) = program.extended(inst) {
        return Some(if Glsl(number).has(OpTraits::CHEAP) { 1 } else { DEAR_FUNCTION });
    }

    match program[inst].op {
        // These only move lanes or rename bits, which a driver does without any code.
        Op::VectorShuffle | Op::CompositeConstruct | Op::Bitcast => Some(0),
        Op::CompositeExtract | Op::CompositeInsert => Some(0),
        op => op.has(OpTraits::CHEAP).then_some(1),
    }
}
