//! Finds where each lane of a constructed, shuffled or patched vector comes from, and says that in
//! one instruction.

use smallvec::SmallVec;
use spirant_spirv::Op;

use super::Step;
use crate::ir::{Arg, Args, Id, Ids, NONE, NoteFlags, Program, id_args};

/// How many instructions a lane is followed through. Those have been simplified already, so few are
/// left.
const MAX_LOOK_BACK: usize = 16;
/// Longer vectors are left alone.
const MAX_LANES: u32 = 16;
const UNDEFINED_LANE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Undefined,
    Scalar(Id),
    Of(Id, u32),
}

type LaneList = SmallVec<[Lane; 4]>;

/// Where a lane of a vector comes from, if the instruction that makes the vector only moves lanes.
pub fn step(program: &Program, vector: Id, lane: u32) -> Option<Lane> {
    let among = |mut lane: u32, mut parts: std::iter::Take<&mut dyn Iterator<Item = Id>>| {
        parts.find_map(|part| match program.vector_length(part) {
            0 if lane == 0 => Some(Lane::Scalar(part)),
            length if lane < length => Some(Lane::Of(part, lane)),
            length => {
                lane -= length.max(1);
                None
            }
        })
    };

    let operands: &mut dyn Iterator<Item = Id> = &mut program.ids(vector);
    match program[vector].op {
        _ if program.has(vector, NoteFlags::BINDING) => None,
        Op::Undef => Some(Lane::Undefined),
        Op::CompositeConstruct | Op::ConstantComposite => among(lane, operands.take(usize::MAX)),
        Op::VectorShuffle => match program.word(vector, 2 + lane as usize) {
            UNDEFINED_LANE => Some(Lane::Undefined),
            lane => among(lane, operands.take(2)),
        },
        Op::CompositeInsert if program.word(vector, 2) == lane => {
            Some(Lane::Scalar(program.id(vector, 0)))
        }
        Op::CompositeInsert => Some(Lane::Of(program.id(vector, 1), lane)),
        _ => None,
    }
}

/// The first source of a lane: a scalar that was computed as one, or a lane of a vector that was
/// computed as one.
fn origin(program: &Program, mut lane: Lane) -> Lane {
    for _ in 0..MAX_LOOK_BACK {
        lane = match lane {
            Lane::Scalar(value) if program[value].op == Op::Undef => Lane::Undefined,
            Lane::Scalar(value)
                if program[value].op == Op::CompositeExtract
                    && !program.has(value, NoteFlags::BINDING) =>
            {
                let source = program.id(value, 0);
                if program.vector_length(source) == 0 || program.facts_of(source).is_storage_only {
                    break;
                }
                Lane::Of(source, program.word(value, 1))
            }
            Lane::Of(vector, index) if let Some(earlier) = step(program, vector, index) => earlier,
            _ => break,
        };
    }
    lane
}

pub fn gather(program: &mut Program, inst: Id) -> Option<Step> {
    let ty = program[inst].ty;
    let length = program.vector_length(inst);
    (length <= MAX_LANES).then_some(())?;
    let direct: LaneList =
        (0..length).map(|lane| step(program, inst, lane)).collect::<Option<_>>()?;
    let lanes: LaneList = direct.iter().map(|&lane| origin(program, lane)).collect();
    if let Some(value) = as_value(program, ty, &lanes) {
        return Some(Step::Value(value));
    }

    // With every lane a copy of one that an operand already has in place, that operand is the
    // value.
    let holds_all = |&operand: &Id| {
        let is_there = |(index, &lane): (u32, &Lane)| {
            lane == Lane::Undefined || lane == origin(program, Lane::Of(operand, index))
        };
        program[operand].ty == ty && (0..).zip(&lanes).all(is_there)
    };
    if let Some(operand) = program.ids(inst).find(holds_all) {
        return Some(Step::Value(operand));
    }

    let (op, args) = as_construct(program, ty, &lanes)
        .map(|args| (Op::CompositeConstruct, args))
        .or_else(|| as_shuffle(program, ty, &lanes).map(|args| (Op::VectorShuffle, args)))
        .or_else(|| as_insert(program, ty, &lanes).map(|args| (Op::CompositeInsert, args)))
        .or_else(|| {
            let nearest: LaneList = direct
                .iter()
                .zip(&lanes)
                .map(|(&direct, &origin)| scalar_behind(program, direct).unwrap_or(origin))
                .collect();
            as_construct(program, ty, &nearest).map(|args| (Op::CompositeConstruct, args))
        })?;
    program.rewrite(inst, op, &args);
    None
}

/// The last scalar that a lane was.
fn scalar_behind(program: &Program, lane: Lane) -> Option<Lane> {
    let earlier = |lane: &Lane| {
        if let Lane::Of(vector, index) = *lane { step(program, vector, index) } else { None }
    };
    std::iter::successors(Some(lane), earlier)
        .take(MAX_LOOK_BACK)
        .find(|lane| matches!(lane, Lane::Scalar(_)))
}

fn constant_of(program: &Program, lane: Lane) -> Option<u64> {
    match lane {
        Lane::Undefined => Some(0),
        Lane::Scalar(value) => program.scalar_value(value),
        Lane::Of(vector, _) => (program[vector].op == Op::ConstantNull).then_some(0),
    }
}

/// A constant, or a vector whose lanes are all in place.
fn as_value(program: &mut Program, ty: Id, lanes: &[Lane]) -> Option<Id> {
    match *lanes.iter().find(|&&lane| lane != Lane::Undefined).unwrap_or(&Lane::Undefined) {
        Lane::Undefined => Some(program.undef(ty)),
        Lane::Of(vector, _)
            if program[vector].ty == ty && misplaced(vector, lanes).next().is_none() =>
        {
            Some(vector)
        }
        _ => {
            let numbers: crate::ir::Lanes =
                lanes.iter().map(|&lane| constant_of(program, lane)).collect::<Option<_>>()?;
            program.facts(ty).scalar.map(|_| program.constant(ty, &numbers))
        }
    }
}

/// The lanes that are not those of `vector` at the same index.
fn misplaced(vector: Id, lanes: &[Lane]) -> impl Iterator<Item = (u32, Lane)> {
    (0..)
        .zip(lanes.iter().copied())
        .filter(move |&(index, lane)| lane != Lane::Undefined && lane != Lane::Of(vector, index))
}

/// Scalars and whole vectors.
fn as_construct(program: &mut Program, ty: Id, mut lanes: &[Lane]) -> Option<Args> {
    let mut parts = Ids::new();
    while let Some(&first) = lanes.first() {
        let (part, length) = match first {
            Lane::Undefined => (program.undef(program.id(ty, 0)), 1),
            Lane::Scalar(value) => (value, 1),
            Lane::Of(vector, _) => {
                let length = program.vector_length(vector).max(1) as usize;
                misplaced(vector, lanes.get(..length)?)
                    .next()
                    .is_none()
                    .then_some((vector, length))?
            }
        };
        parts.push(part);
        lanes = &lanes[length..];
    }
    (parts.len() > 1).then(|| id_args(parts))
}

/// The lanes of at most two vectors, one of which may be made of the constants.
fn as_shuffle(program: &mut Program, ty: Id, lanes: &[Lane]) -> Option<Args> {
    let mut sources = Ids::new();
    for &lane in lanes {
        let source = match lane {
            Lane::Undefined => continue,
            Lane::Scalar(value) => {
                program.facts(ty).scalar.and(program.scalar_value(value)).map(|_| NONE)?
            }
            Lane::Of(vector, _) => vector,
        };
        sources.extend((!sources.contains(&source)).then_some(source));
    }

    (1..=2).contains(&sources.len()).then_some(())?;
    let mut vectors = [sources[0], sources[sources.len() - 1]];
    for vector in vectors.iter_mut().filter(|vector| **vector == NONE) {
        let numbers: crate::ir::Lanes =
            lanes.iter().map(|&lane| constant_of(program, lane).unwrap_or(0)).collect();
        *vector = program.constant(ty, &numbers);
    }

    let offset =
        |source: Id| if source == sources[0] { 0 } else { program.vector_length(vectors[0]) };
    let selectors = (0..).zip(lanes).map(|(index, &lane)| match lane {
        // Some consumers do not know the selector that stands for no lane.
        Lane::Undefined => 0,
        Lane::Scalar(_) => offset(NONE).wrapping_add(index),
        Lane::Of(vector, lane) => offset(vector).wrapping_add(lane),
    });
    Some(vectors.into_iter().map(Arg::Id).chain(selectors.map(Arg::Word)).collect())
}

/// One vector with one scalar in it.
fn as_insert(program: &Program, ty: Id, lanes: &[Lane]) -> Option<Args> {
    let base = lanes
        .iter()
        .find_map(|&lane| if let Lane::Of(vector, _) = lane { Some(vector) } else { None })?;
    let mut others = misplaced(base, lanes);
    match (others.next(), others.next()) {
        (Some((index, Lane::Scalar(value))), None) if program[base].ty == ty => {
            Some(Args::from_slice(&[value.into(), base.into(), Arg::Word(index)]))
        }
        _ => None,
    }
}
