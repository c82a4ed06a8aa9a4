//! Replaces a selection whose arms are short and harmless by straight code and `OpSelect`.

use spirant_spirv::{GLSLstd450 as Glsl, Op, OpTraits, SelectionControl, Version};

use crate::ir::operands::{OpBranchConditional, OpSelectionMerge};
use crate::ir::{Block, Cfg, Construct, Effect, ExtSet, Function, Id, NONE, Program, id_args};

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
        select_in_place_of(program, phi, exit, labels, &mut insts);
    }
    blocks[header].insts = insts;
    program.jump(exit, blocks[merge].label);
    true
}

/// Turns the phis after each selection into selects where it can, and leaves every block and edge
/// as it is. The code of short arms moves before the branch for that.
pub fn convert_phis(program: &mut Program, function: &mut Function, cfg: &Cfg) {
    program.place(function);
    let blocks = &mut function.blocks;
    for header in 0..blocks.len() {
        let Some((merge, ends)) = ends_of_arms(program, blocks, cfg, header) else { continue };
        let control = control_of(program, &blocks[header]);
        if blocks[merge].phis(program).is_empty() || control.contains(SelectionControl::DontFlatten)
        {
            continue;
        }

        let arms = ends.map(|end| (end != header).then_some(end));
        let is_one_block = |&arm: &usize| {
            cfg.preds(arm) == [header as u32]
                && cfg.succs(arm).len() == 1
                && blocks[arm].phis(program).is_empty()
        };
        if arms.iter().flatten().all(is_one_block)
            && is_worthwhile(program, blocks, header, arms, merge)
        {
            for arm in arms.into_iter().flatten() {
                let is_code = |inst: &mut Id| program.effect(*inst) != Effect::Debug;
                for inst in blocks[arm].insts.extract_if(.., is_code).collect::<Vec<_>>() {
                    program[inst].block = header as u32;
                    blocks[header].insts.push(inst);
                }
            }
        }

        // A value that one arm computes cannot be named where the other has run.
        let is_at_hand = |(value, _): (Id, Id)| cfg.dominates(program[value].block, header as u32);
        let can_convert =
            |phi: &mut Id| can_select(program, *phi) && program.incoming(*phi).all(is_at_hand);
        let phi_count = blocks[merge].phis(program).len();
        let phis: Vec<Id> = blocks[merge].insts.extract_if(..phi_count, can_convert).collect();

        let labels = ends.map(|end| blocks[end].label);
        let mut selects = Vec::new();
        for &phi in &phis {
            select_in_place_of(program, phi, blocks[header].exit, labels, &mut selects);
        }
        let after_phis = phi_count - phis.len();
        blocks[merge].insts.splice(after_phis..after_phis, selects);
    }
}

/// The merge block of a selection with two ways there, and the last block of each. That for `true`
/// comes first.
fn ends_of_arms(
    program: &Program,
    blocks: &[Block],
    cfg: &Cfg,
    header: usize,
) -> Option<(usize, [usize; 2])> {
    let Block { header: Some(declared), exit, .. } = blocks[header] else { return None };
    let merge = program.position(declared.merge).filter(|_| declared.kind == Construct::If)?;
    let &[first, second] = cfg.preds(merge) else { return None };

    let end_of = |side| {
        let start = program.position(program.find(exit, side)?)?;
        let is_in_arm = |&end: &u32| match start == merge {
            true => end as usize == header,
            false => cfg.preds(start).len() == 1 && cfg.dominates(start as u32, end),
        };
        [first, second].into_iter().find(is_in_arm).map(|end| end as usize)
    };
    let ends =
        [end_of(OpBranchConditional::TRUE_LABEL)?, end_of(OpBranchConditional::FALSE_LABEL)?];
    (ends[0] != ends[1] && !blocks[merge].is_loop()).then_some((merge, ends))
}

/// Rewrites a phi as a select on the condition of `branch`, and appends it to `out`. Its value for
/// `true` comes from the first of the labels.
fn select_in_place_of(
    program: &mut Program,
    phi: Id,
    branch: Id,
    labels: [Id; 2],
    out: &mut Vec<Id>,
) {
    let [yes, no] = labels.map(|label| program.incoming_from(phi, label).unwrap_or(NONE));
    let mut condition = program.get(branch, OpBranchConditional::CONDITION);

    // SPIR-V 3.3.15, OpSelect: before version 1.4, a vector needs a condition for each lane.
    let lanes = program.vector_length(phi);
    if lanes > 0 && program.header.version < Version::V1_4 {
        let ty = program.vector_type(program[condition].ty, lanes);
        let copies = id_args((0..lanes).map(|_| condition));
        condition = program.add_at(branch, Op::CompositeConstruct, ty, &copies);
        out.push(condition);
    }

    program.rewrite(phi, Op::Select, &id_args([condition, yes, no]));
    program.copy_location(phi, branch);
    out.push(phi);
}

fn control_of(program: &Program, block: &Block) -> SelectionControl {
    block
        .header
        .and_then(|header| program.find(header.control, OpSelectionMerge::SELECTION_CONTROL))
        .unwrap_or(SelectionControl::None)
}

fn is_worthwhile(
    program: &Program,
    blocks: &[Block],
    header: usize,
    arms: [Option<usize>; 2],
    merge: usize,
) -> bool {
    let control = control_of(program, &blocks[header]);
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
