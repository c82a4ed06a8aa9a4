//! Replaces a selection whose arms are short and harmless by straight code and `OpSelect`.

use spirant_spirv::{GLSLstd450 as Glsl, Op, SelectionControl, Version};

use crate::ir::{Block, Effect, ExtSet, Id, NONE, Program, id_args};

/// How many instructions of both arms may run whether or not they are needed, moves of lanes aside.
const MAX_COST: usize = 4;
/// The same, where the source asks for a flattened selection.
const MAX_FLATTENED_COST: usize = 64;

/// Converts the selection at `header` if that is worthwhile. An arm is a block, or `None` for an
/// edge to `merge`.
pub fn convert(
    program: &mut Program,
    blocks: &mut [Block],
    header: usize,
    arms: [Option<usize>; 2],
    merge: usize,
) -> bool {
    let control =
        SelectionControl(blocks[header].header.map_or(0, |header| program.word(header.control, 0)));
    let code = || arms.iter().flatten().flat_map(|&arm| &blocks[arm].insts);
    let budget =
        if control.contains(SelectionControl::Flatten) { MAX_FLATTENED_COST } else { MAX_COST };
    let phis = blocks[merge].phis(program);
    let mut costs = code().map(|&inst| cost(program, inst));
    let is_worthwhile = code().nth(4 * budget).is_none()
        && costs.try_fold(0, |sum, cost| Some(sum + cost?)).is_some_and(|sum| sum <= budget)
        && phis.iter().all(|&phi| can_select(program, phi))
        && (phis.is_empty() || !control.contains(SelectionControl::DontFlatten));
    if !is_worthwhile {
        return false;
    }

    let count = phis.len();
    let exit = blocks[header].exit;
    let labels = arms.map(|arm| blocks[arm.unwrap_or(header)].label);
    let mut insts = std::mem::take(&mut blocks[header].insts);
    for arm in arms.into_iter().flatten() {
        // What a debugger is told in an arm holds on one path only.
        insts.extend(
            std::mem::take(&mut blocks[arm])
                .insts
                .into_iter()
                .filter(|&inst| program.effect(inst) != Effect::Debug),
        );
    }

    for phi in blocks[merge].insts.drain(..count) {
        let [yes, no] = labels.map(|label| program.incoming_from(phi, label).unwrap_or(NONE));
        let mut condition = program.id(exit, 0);
        let lanes = program.vector_length(phi);
        if lanes > 0 && program.header.version < Version::V1_4 {
            let ty = program.vector_type(program[condition].ty, lanes);
            condition = program.add_at(
                exit,
                Op::CompositeConstruct,
                ty,
                &id_args((0..lanes).map(|_| condition)),
            );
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

fn can_select(program: &Program, phi: Id) -> bool {
    let facts = program.facts_of(phi);
    facts.scalar.is_some() && (1..=4).contains(&facts.lanes)
}

/// What it costs to run an instruction in vain, or `None` if that could do harm or is dear.
fn cost(program: &Program, inst: Id) -> Option<usize> {
    let op = program[inst].op;
    let is_in = |first: Op, last: Op| (first..=last).contains(&op);
    match (program.effect(inst), program.extended(inst)) {
        (Effect::Debug, _) => Some(0),
        (Effect::Pure, _) if program.facts_of(inst).scalar.is_none() => None,
        (Effect::Pure, Some((ExtSet::Glsl, number))) => {
            let is_cheap = (Glsl::Round..=Glsl::Fract).contains(&Glsl(number))
                || (Glsl::FMin..=Glsl::Fma).contains(&Glsl(number));
            Some(if is_cheap { 1 } else { 3 })
        }
        (Effect::Pure, _) if is_in(Op::VectorShuffle, Op::CompositeInsert) || op == Op::Bitcast => {
            Some(0)
        }
        // Integer division by zero, and conversion of a float that is out of range, are undefined
        // behaviour.
        (Effect::Pure, _) => {
            let is_harmless = is_in(Op::ConvertSToF, Op::FConvert)
                || is_in(Op::SNegate, Op::FMul)
                || is_in(Op::Any, Op::BitCount)
                || matches!(op, Op::FDiv | Op::VectorTimesScalar | Op::Dot);
            is_harmless.then_some(1)
        }
        _ => None,
    }
}
