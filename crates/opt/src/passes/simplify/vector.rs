//! Finds where each lane of a constructed, shuffled or patched vector comes from, and says that in
//! one instruction.

use smallvec::SmallVec;
use spirant_spirv::Op;

use super::outcome::Outcome;
use crate::ir::operands::{OpCompositeExtract, OpCompositeInsert, OpVectorShuffle};
use crate::ir::{Arg, Args, Id, Ids, Lanes, NONE, NoteFlags, Program, id_args};

/// How many instructions a lane is followed through. Those have been simplified already, so few are
/// left.
const MAX_LOOK_BACK: usize = 16;
/// Longer vectors are left alone.
const MAX_LANES: u32 = 16;
/// The selector of a lane that has no source (SPIR-V 3.3.12, OpVectorShuffle).
const UNDEFINED_LANE: u32 = u32::MAX;

/// What one lane of a vector holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Undefined,
    Scalar(Id),
    /// A lane of another vector.
    Of(Id, u32),
}

type LaneList = SmallVec<[Lane; 4]>;

/// Where a lane of a vector comes from, if the instruction that makes the vector only moves lanes.
pub fn step(program: &Program, vector: Id, lane: u32) -> Option<Lane> {
    if program.has(vector, NoteFlags::SEMANTIC) {
        return None;
    }
    match program[vector].op {
        Op::Undef => Some(Lane::Undefined),
        Op::CompositeConstruct | Op::ConstantComposite => among_operands(program, vector, lane),
        Op::VectorShuffle => {
            match program.item(vector, OpVectorShuffle::COMPONENTS, lane as usize)? {
                UNDEFINED_LANE => Some(Lane::Undefined),
                selector => among_operands(program, vector, selector),
            }
        }
        Op::CompositeInsert if program.item(vector, OpCompositeInsert::INDEXES, 0)? == lane => {
            Some(Lane::Scalar(program.get(vector, OpCompositeInsert::OBJECT)))
        }
        Op::CompositeInsert => {
            Some(Lane::Of(program.get(vector, OpCompositeInsert::COMPOSITE), lane))
        }
        _ => None,
    }
}

/// A lane of the scalars and vectors that an instruction takes, counted in one run.
fn among_operands(program: &Program, inst: Id, mut lane: u32) -> Option<Lane> {
    for part in program.ids(inst) {
        match program.vector_length(part) {
            0 if lane == 0 => return Some(Lane::Scalar(part)),
            length if lane < length => return Some(Lane::Of(part, lane)),
            length => lane -= length.max(1),
        }
    }
    None
}

/// The lane that a scalar is extracted from, if that is of a vector which may be shuffled.
fn extracted_lane(program: &Program, scalar: Id) -> Option<Lane> {
    let source = program.find(scalar, OpCompositeExtract::COMPOSITE)?;
    if program.has(scalar, NoteFlags::SEMANTIC)
        || program.vector_length(source) == 0
        || program.facts_of(source).is_storage_only
    {
        return None;
    }
    Some(Lane::Of(source, program.item(scalar, OpCompositeExtract::INDEXES, 0)?))
}

/// The first source of a lane: a scalar that was computed as one, or a lane of a vector that was
/// computed as one.
fn origin(program: &Program, mut lane: Lane) -> Lane {
    for _ in 0..MAX_LOOK_BACK {
        lane = match lane {
            Lane::Scalar(value) if program[value].op == Op::Undef => Lane::Undefined,
            Lane::Scalar(value) if let Some(earlier) = extracted_lane(program, value) => earlier,
            Lane::Of(vector, index) if let Some(earlier) = step(program, vector, index) => earlier,
            _ => break,
        };
    }
    lane
}

/// Says a vector that only moves lanes in the simplest way that there is.
pub fn gather(program: &mut Program, inst: Id) -> Option<Outcome> {
    let ty = program[inst].ty;
    let length = program.vector_length(inst);
    if length > MAX_LANES {
        return None;
    }

    let direct: LaneList =
        (0..length).map(|lane| step(program, inst, lane)).collect::<Option<_>>()?;
    let lanes: LaneList = direct.iter().map(|&lane| origin(program, lane)).collect();
    if let Some(value) = as_value(program, ty, &lanes) {
        return Some(Outcome::Value(value));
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
        return Some(Outcome::Value(operand));
    }

    if let Some(args) = as_construct(program, ty, &lanes) {
        program.rewrite(inst, Op::CompositeConstruct, &args);
    } else if let Some(args) = as_shuffle(program, ty, &lanes) {
        program.rewrite(inst, Op::VectorShuffle, &args);
    } else if let Some(args) = as_insert(program, ty, &lanes) {
        program.rewrite(inst, Op::CompositeInsert, &args);
    } else {
        // The origins are too scattered for one instruction, but each lane may be at hand as a
        // scalar.
        let nearest = |(&direct, &origin)| scalar_behind(program, direct).unwrap_or(origin);
        let nearest: LaneList = direct.iter().zip(&lanes).map(nearest).collect();
        let args = as_construct(program, ty, &nearest)?;
        program.rewrite(inst, Op::CompositeConstruct, &args);
    }
    // The instruction is as simple as it can be, so no rule is applied again.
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

/// The bits of a lane, if it is constant. An undefined one may be anything.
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
            let numbers: Lanes =
                lanes.iter().map(|&lane| constant_of(program, lane)).collect::<Option<_>>()?;
            program.facts(ty).scalar?;
            Some(program.constant(ty, &numbers))
        }
    }
}

/// The lanes that are not those of `vector` at the same index.
fn misplaced(vector: Id, lanes: &[Lane]) -> impl Iterator<Item = (u32, Lane)> {
    (0..)
        .zip(lanes.iter().copied())
        .filter(move |&(index, lane)| lane != Lane::Undefined && lane != Lane::Of(vector, index))
}

/// The operands of an `OpCompositeConstruct`, if the lanes are scalars and whole vectors.
fn as_construct(program: &mut Program, ty: Id, mut lanes: &[Lane]) -> Option<Args> {
    let mut parts = Ids::new();
    while let Some(&first) = lanes.first() {
        let (part, length) = match first {
            Lane::Undefined => (program.undef(program.part_type(ty, 0)), 1),
            Lane::Scalar(value) => (value, 1),
            Lane::Of(vector, _) => {
                let length = program.vector_length(vector).max(1) as usize;
                if misplaced(vector, lanes.get(..length)?).next().is_some() {
                    return None;
                }
                (vector, length)
            }
        };
        parts.push(part);
        lanes = &lanes[length..];
    }

    // SPIR-V 3.3.12, OpCompositeConstruct: a vector is built from at least two operands.
    (parts.len() > 1).then(|| id_args(parts))
}

/// The operands of an `OpVectorShuffle`, if the lanes are from at most two vectors. The constants
/// among them make up one.
fn as_shuffle(program: &mut Program, ty: Id, lanes: &[Lane]) -> Option<Args> {
    // This stands for the vector of the constants until it is made.
    const CONSTANTS: Id = NONE;

    let is_constant =
        |value| program.facts(ty).scalar.is_some() && program.scalar_value(value).is_some();
    let mut sources = Ids::new();
    for &lane in lanes {
        let source = match lane {
            Lane::Undefined => continue,
            Lane::Scalar(value) if is_constant(value) => CONSTANTS,
            Lane::Scalar(_) => return None,
            Lane::Of(vector, _) => vector,
        };
        if !sources.contains(&source) {
            sources.push(source);
        }
    }

    let mut vectors = match sources[..] {
        [only] => [only, only],
        [first, second] => [first, second],
        _ => return None,
    };
    for vector in vectors.iter_mut().filter(|vector| **vector == CONSTANTS) {
        let numbers: Lanes =
            lanes.iter().map(|&lane| constant_of(program, lane).unwrap_or(0)).collect();
        *vector = program.constant(ty, &numbers);
    }

    let offset =
        |source: Id| if source == sources[0] { 0 } else { program.vector_length(vectors[0]) };
    let selectors = (0..).zip(lanes).map(|(index, &lane)| match lane {
        // Some consumers do not know the selector that stands for no lane.
        Lane::Undefined => 0,
        Lane::Scalar(_) => offset(CONSTANTS).wrapping_add(index),
        Lane::Of(vector, lane) => offset(vector).wrapping_add(lane),
    });
    Some(vectors.into_iter().map(Arg::Id).chain(selectors.map(Arg::Word)).collect())
}

/// The operands of an `OpCompositeInsert`, if the lanes are one vector with one scalar in it.
fn as_insert(program: &Program, ty: Id, lanes: &[Lane]) -> Option<Args> {
    let base = lanes.iter().find_map(|lane| match *lane {
        Lane::Of(vector, _) => Some(vector),
        _ => None,
    })?;
    let mut others = misplaced(base, lanes);
    match (others.next(), others.next()) {
        (Some((index, Lane::Scalar(value))), None) if program[base].ty == ty => {
            Some(Args::from_slice(&[value.into(), base.into(), Arg::Word(index)]))
        }
        _ => None,
    }
}
