//! Rules for access chains, and for putting composites together and taking them apart.

use smallvec::SmallVec;
use spirant_spirv::Op;

use super::Step;
use super::vector::{self, Lane};
use crate::ir::{Arg, Args, Id, NoteFlags, Program, id_args};

/// How far an extraction looks back through insertions.
const MAX_LOOK_BACK: usize = 64;
/// SPIR-V's limit on the indices of one instruction.
const MAX_INDICES: usize = 255;

type Path = SmallVec<[u32; 4]>;

pub fn access_chain(program: &mut Program, inst: Id) -> Option<Step> {
    let base = program.id(inst, 0);
    if program.arg_count(inst) == 1 {
        return Some(Step::Value(base));
    }
    let can_join = program[base].op == program[inst].op
        && program[base].decorations == program[inst].decorations
        && program.arg_count(base) + program.arg_count(inst) <= MAX_INDICES;
    can_join.then(|| {
        let joined = id_args(program.ids(base).chain(program.ids(inst).skip(1)));
        program.rewrite(inst, program[inst].op, &joined);
        Step::Rewritten
    })
}

pub fn constant_index(program: &mut Program, inst: Id) -> Option<Step> {
    let vector = program.id(inst, 0);
    let is_insert = program[inst].op == Op::VectorInsertDynamic;
    let index = program.index_value(program.id(inst, 1 + usize::from(is_insert)))?;
    (index < program.vector_length(vector)).then_some(())?;
    if is_insert {
        program.rewrite(
            inst,
            Op::CompositeInsert,
            &[program.id(inst, 1).into(), vector.into(), Arg::Word(index)],
        );
    } else {
        program.rewrite(inst, Op::CompositeExtract, &[vector.into(), Arg::Word(index)]);
    }
    Some(Step::Rewritten)
}

pub fn extract(program: &mut Program, inst: Id) -> Option<Step> {
    let start = program.id(inst, 0);
    let ty = program[inst].ty;
    let mut source = start;
    let mut path: Path = program.words(inst, 1).collect();
    for _ in 0..MAX_LOOK_BACK {
        let Some(&first) = path.first() else { return Some(Step::Value(source)) };
        let has_parts = first < program.facts_of(source).parts;
        match program[source].op {
            _ if program.has(source, NoteFlags::BINDING) && !program[source].is_global => break,
            Op::Undef => return Some(Step::Value(program.undef(ty))),
            Op::ConstantNull if program.facts(ty).is_plain => {
                return Some(Step::Value(program.splat(ty, 0).or_else(|| null(program, ty))?));
            }
            Op::CompositeConstruct | Op::VectorShuffle if program.vector_length(source) > 0 => {
                match vector::step(program, source, first)? {
                    Lane::Undefined => return Some(Step::Value(program.undef(ty))),
                    Lane::Scalar(value) => return Some(Step::Value(value)),
                    Lane::Of(vector, lane) => (source, path[0]) = (vector, lane),
                }
            }
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite
                if has_parts =>
            {
                source = program.id(source, path.remove(0) as usize);
            }
            Op::CompositeInsert => {
                let inserted: Path = program.words(source, 2).collect();
                if path.starts_with(&inserted) {
                    path.drain(..inserted.len());
                    source = program.id(source, 0);
                } else if inserted.starts_with(&path) {
                    break;
                } else {
                    source = program.id(source, 1);
                }
            }
            Op::CopyLogical
                if program.type_at(program[program.id(source, 0)].ty, path.iter().copied())
                    == ty =>
            {
                source = program.id(source, 0);
            }
            Op::CompositeExtract if program.arg_count(source) + path.len() <= MAX_INDICES => {
                path.insert_many(0, program.words(source, 1));
                source = program.id(source, 0);
            }
            _ => break,
        }
    }

    if path.is_empty() {
        return Some(Step::Value(source));
    }
    let args: Args =
        std::iter::once(source.into()).chain(path.into_iter().map(Arg::Word)).collect();
    program.rewrite(inst, Op::CompositeExtract, &args);
    None
}

/// A copy of a copy is a copy of the original, or the original itself.
pub fn logical_copy(program: &mut Program, inst: Id) -> Option<Step> {
    let inner = program.id(inst, 0);
    (program[inner].op == Op::CopyLogical && !program.has(inner, NoteFlags::BINDING))
        .then_some(())?;
    let original = program.id(inner, 0);
    if program[original].ty == program[inst].ty {
        return Some(Step::Value(original));
    }
    program.set_id(inst, 0, original);
    Some(Step::Rewritten)
}

fn null(program: &mut Program, ty: Id) -> Option<Id> {
    (program.facts(ty).parts > 0).then(|| program.intern(Op::ConstantNull, ty, &[]))
}

/// A matrix, an array or a structure that is built of constants, or of all the parts of another.
pub fn construct(program: &mut Program, inst: Id) -> Option<Step> {
    let ty = program[inst].ty;
    (program.facts(ty).parts as usize == program.arg_count(inst)).then_some(())?;
    if program.ids(inst).all(|part| program.is_constant(part)) && program.facts(ty).is_plain {
        return Some(Step::Value(program.intern(
            Op::ConstantComposite,
            ty,
            &id_args(program.ids(inst)),
        )));
    }

    let first = program.id(inst, 0);
    let (_, source) =
        program.args(first).split_last().filter(|_| program[first].op == Op::CompositeExtract)?;
    let is_part = |(index, part): (u32, Id)| {
        program[part].op == Op::CompositeExtract
            && program.args(part).split_last() == Some((&Arg::Word(index), source))
    };
    (0..).zip(program.ids(inst)).all(is_part).then_some(())?;

    let whole = program.id(first, 0);
    let source_type =
        program.type_at(program[whole].ty, program.words(first, 1).take(source.len() - 1));
    (source_type == ty).then_some(())?;
    if source.len() == 1 {
        return Some(Step::Value(whole));
    }
    program.rewrite(inst, Op::CompositeExtract, &Args::from_slice(source));
    Some(Step::Rewritten)
}

/// An insertion into a matrix, an array or a structure whose parts are at hand builds a new one.
pub fn insert(program: &mut Program, inst: Id) -> Option<Step> {
    const MAX_PARTS: u32 = 16;
    let object = program.id(inst, 0);
    let base = program.id(inst, 1);
    let index = program.word(inst, 2);
    let ty = program[inst].ty;
    let parts = program.facts_of(inst).parts;
    (program.arg_count(inst) == 3 && index < parts && parts <= MAX_PARTS).then_some(())?;

    let mut args = match program[base].op {
        Op::CompositeConstruct | Op::ConstantComposite => id_args(program.ids(base)),
        Op::Undef => id_args((0..parts).map(|part| program.undef(program.part_type(ty, part)))),
        _ => return None,
    };
    *args.get_mut(index as usize)? = object.into();
    program.rewrite(inst, Op::CompositeConstruct, &args);
    Some(Step::Rewritten)
}
