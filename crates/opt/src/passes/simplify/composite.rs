//! Rules for access chains, and for putting composites together and taking them apart.

use smallvec::SmallVec;
use spirant_spirv::Op;

use super::outcome::Outcome;
use super::vector::{self, Lane};
use crate::ir::operands::*;
use crate::ir::{Arg, Args, Id, NoteFlags, Program, id_args};

/// How far an extraction looks back through insertions.
const MAX_LOOK_BACK: usize = 64;
/// The limit of SPIR-V 2.17 on the indices of one instruction.
const MAX_INDICES: usize = 255;
/// An insertion into a composite with more parts is not written out.
const MAX_REBUILT_PARTS: u32 = 16;

/// The literal indices that lead to a part of a composite.
type Path = SmallVec<[u32; 4]>;

/// A chain without indices is its base, and a chain on a chain is one.
pub fn access_chain(program: &mut Program, inst: Id) -> Option<Outcome> {
    let base = program.get(inst, AnyAccessChain::BASE);
    if program.list_args(inst, AnyAccessChain::INDEXES).is_empty() {
        return Some(Outcome::Value(base));
    }
    let can_join = program[base].op == program[inst].op
        && program[base].decorations == program[inst].decorations
        && program.arg_count(base) + program.arg_count(inst) <= MAX_INDICES;
    if !can_join {
        return None;
    }

    let joined = id_args(program.ids(base).chain(program.list(inst, AnyAccessChain::INDEXES)));
    program.rewrite(inst, program[inst].op, &joined);
    Some(Outcome::Rewritten)
}

/// An index as a literal, if it is a constant that is in range for a vector.
fn literal_lane(program: &Program, vector: Id, index: Id) -> Option<Arg> {
    let lane = program.index_value(index)?;
    (lane < program.vector_length(vector)).then_some(Arg::Word(lane))
}

/// `OpVectorExtractDynamic` with a constant index is `OpCompositeExtract`.
pub fn extract_at_constant(program: &mut Program, inst: Id) -> Option<Outcome> {
    let vector = program.get(inst, OpVectorExtractDynamic::VECTOR);
    let lane = literal_lane(program, vector, program.get(inst, OpVectorExtractDynamic::INDEX))?;
    program.rewrite(inst, Op::CompositeExtract, &[vector.into(), lane]);
    Some(Outcome::Rewritten)
}

/// `OpVectorInsertDynamic` with a constant index is `OpCompositeInsert`.
pub fn insert_at_constant(program: &mut Program, inst: Id) -> Option<Outcome> {
    let vector = program.get(inst, OpVectorInsertDynamic::VECTOR);
    let component = program.get(inst, OpVectorInsertDynamic::COMPONENT);
    let lane = literal_lane(program, vector, program.get(inst, OpVectorInsertDynamic::INDEX))?;
    program.rewrite(inst, Op::CompositeInsert, &[component.into(), vector.into(), lane]);
    Some(Outcome::Rewritten)
}

/// Follows the part that is extracted back through the instructions that put it there.
pub fn extract(program: &mut Program, inst: Id) -> Option<Outcome> {
    let ty = program[inst].ty;
    // The part is always the one that `path` leads to in `source`.
    let mut source = program.get(inst, OpCompositeExtract::COMPOSITE);
    let mut path: Path = program.list(inst, OpCompositeExtract::INDEXES).collect();

    for _ in 0..MAX_LOOK_BACK {
        let Some(&first) = path.first() else { break };
        if program.has(source, NoteFlags::SEMANTIC) && !program[source].is_global {
            break;
        }
        source = match program[source].op {
            Op::Undef => return Some(Outcome::Value(program.undef(ty))),
            Op::ConstantNull if program.facts(ty).is_plain => {
                return zero(program, ty).map(Outcome::Value);
            }
            Op::CompositeConstruct | Op::VectorShuffle if program.vector_length(source) > 0 => {
                match vector::step(program, source, first)? {
                    Lane::Undefined => return Some(Outcome::Value(program.undef(ty))),
                    Lane::Scalar(value) => return Some(Outcome::Value(value)),
                    Lane::Of(vector, lane) => {
                        path[0] = lane;
                        vector
                    }
                }
            }
            _ => match look_behind(program, source, &mut path, ty) {
                Some(earlier) => earlier,
                None => break,
            },
        };
    }

    if path.is_empty() {
        return Some(Outcome::Value(source));
    }
    if source == program.get(inst, OpCompositeExtract::COMPOSITE) {
        return None;
    }
    // This is as far back as the part can be followed, so no rule is applied again.
    let args: Args =
        std::iter::once(source.into()).chain(path.into_iter().map(Arg::Word)).collect();
    program.rewrite(inst, Op::CompositeExtract, &args);
    None
}

/// The operand of `source` that has the part at `path`, whose type is `ty`. The path, which must
/// not be empty, becomes the one into that operand.
#[inline]
fn look_behind(program: &Program, source: Id, path: &mut Path, ty: Id) -> Option<Id> {
    match program[source].op {
        // A cooperative matrix is built from one value, and has no known parts.
        Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite
            if path[0] < program.facts_of(source).parts =>
        {
            let part = program.id_at(source, path[0] as usize)?;
            path.remove(0);
            Some(part)
        }

        Op::CompositeInsert => {
            let inserted: Path = program.list(source, OpCompositeInsert::INDEXES).collect();
            if path.starts_with(&inserted) {
                path.drain(..inserted.len());
                Some(program.get(source, OpCompositeInsert::OBJECT))
            } else if inserted.starts_with(path) {
                // The part is a mix of the old composite and of what was inserted.
                None
            } else {
                Some(program.get(source, OpCompositeInsert::COMPOSITE))
            }
        }

        Op::CopyLogical => {
            let original = program.get(source, OpCopyLogical::OPERAND);
            (program.type_at(program[original].ty, path.iter().copied()) == ty).then_some(original)
        }
        Op::CompositeExtract if program.arg_count(source) + path.len() <= MAX_INDICES => {
            path.insert_many(0, program.list(source, OpCompositeExtract::INDEXES));
            Some(program.get(source, OpCompositeExtract::COMPOSITE))
        }
        _ => None,
    }
}

/// The constant of a type that is zero in every part.
fn zero(program: &mut Program, ty: Id) -> Option<Id> {
    match program.splat(ty, 0) {
        None if program.facts(ty).parts > 0 => Some(program.intern(Op::ConstantNull, ty, &[])),
        number => number,
    }
}

/// A copy of a copy is a copy of the original, or the original itself.
pub fn logical_copy(program: &mut Program, inst: Id) -> Option<Outcome> {
    let inner = program.get(inst, OpCopyLogical::OPERAND);
    let original = program.find(inner, OpCopyLogical::OPERAND)?;
    if program.has(inner, NoteFlags::SEMANTIC) {
        return None;
    }
    if program[original].ty == program[inst].ty {
        return Some(Outcome::Value(original));
    }
    program.set(inst, OpCopyLogical::OPERAND, original);
    Some(Outcome::Rewritten)
}

/// A matrix, an array or a structure that is built of constants, or of all the parts of another.
pub fn construct(program: &mut Program, inst: Id) -> Option<Outcome> {
    let ty = program[inst].ty;
    let facts = program.facts(ty);
    if facts.parts as usize != program.arg_count(inst) {
        return None;
    }
    if facts.is_plain && program.ids(inst).all(|part| program.is_constant(part)) {
        let parts = id_args(program.ids(inst));
        return Some(Outcome::Value(program.intern(Op::ConstantComposite, ty, &parts)));
    }

    // Each part must be extracted from one composite by one path, and then by its own index.
    let first = program.ids(inst).next()?;
    let whole = program.find(first, OpCompositeExtract::COMPOSITE)?;
    let (_, common) = program.args(first).split_last()?;
    let is_in_place = |(index, part): (u32, Id)| {
        program[part].op == Op::CompositeExtract
            && program.args(part).split_last() == Some((&Arg::Word(index), common))
    };
    if !(0..).zip(program.ids(inst)).all(is_in_place) {
        return None;
    }

    let (_, path) = common.split_first()?;
    if program.type_at(program[whole].ty, path.iter().map(|&index| index.into())) != ty {
        return None;
    }
    if path.is_empty() {
        return Some(Outcome::Value(whole));
    }
    program.rewrite(inst, Op::CompositeExtract, &Args::from_slice(common));
    Some(Outcome::Rewritten)
}

/// An insertion into a matrix, an array or a structure whose parts are at hand builds a new one.
pub fn insert(program: &mut Program, inst: Id) -> Option<Outcome> {
    let &[Arg::Word(index)] = program.list_args(inst, OpCompositeInsert::INDEXES) else {
        return None;
    };
    let ty = program[inst].ty;
    let parts = program.facts(ty).parts;
    if index >= parts || parts > MAX_REBUILT_PARTS {
        return None;
    }

    let base = program.get(inst, OpCompositeInsert::COMPOSITE);
    let mut args = match program[base].op {
        Op::CompositeConstruct | Op::ConstantComposite => id_args(program.ids(base)),
        Op::Undef => id_args((0..parts).map(|part| program.undef(program.part_type(ty, part)))),
        _ => return None,
    };
    *args.get_mut(index as usize)? = program.get(inst, OpCompositeInsert::OBJECT).into();
    program.rewrite(inst, Op::CompositeConstruct, &args);
    Some(Outcome::Rewritten)
}
