//! Marks operations on floats as `RelaxedPrecision`, and computes those so marked in 16 bits.

use rustc_hash::FxHashMap;
use spirant_analysis::Type;
use spirant_fold::{ScalarType, convert};
use spirant_spirv::{Capability, Decoration, GLSLstd450 as Glsl, Op, OpTraits};

use super::code::{Emitter, Fate, all_code, redecorate, rewrite_code};
use crate::error::Result;
use crate::ir::{Arg, ExtSet, Id, IdSet, Lanes, NONE, NoteFlags, Program};

/// Whether a value is a scalar, a vector or a matrix of 32-bit floats.
fn is_single(program: &Program, value: Id) -> bool {
    program.facts_of(value).scalar == Some(ScalarType::F32)
}

fn is_comparison(op: Op) -> bool {
    (Op::FOrdEqual.0..=Op::FUnordGreaterThanEqual.0).contains(&op.0)
}

/// Whether an instruction only passes numbers on.
fn is_move(op: Op) -> bool {
    matches!(
        op,
        Op::Phi
            | Op::Select
            | Op::CopyObject
            | Op::Transpose
            | Op::CompositeConstruct
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::VectorShuffle
            | Op::VectorExtractDynamic
            | Op::VectorInsertDynamic
    )
}

/// Whether an instruction computes in whatever width its floats have.
fn has_any_width(program: &Program, inst: Id) -> bool {
    if let Some((ExtSet::Glsl, number)) = program.extended(inst) {
        let unpacks = (Glsl::UnpackSnorm2x16.0..=Glsl::UnpackDouble2x32.0).contains(&number);
        return Glsl(number).traits().intersects(OpTraits::PURE) && !unpacks;
    }
    let op = program[inst].op;
    op.has(OpTraits::ARITHMETIC) || is_move(op) || matches!(op, Op::ConvertSToF | Op::ConvertUToF)
}

/// Whether an instruction compares 32-bit floats.
fn compares_singles(program: &Program, inst: Id) -> bool {
    is_comparison(program[inst].op) && program.ids(inst).all(|id| is_single(program, id))
}

pub fn relax(program: &mut Program) {
    // The decoration needs the capability `Shader`.
    if !program.traits.is_shader {
        return;
    }
    let reads = OpTraits::READS_MEMORY | OpTraits::IMAGE_LOOKUP | OpTraits::DERIVATIVE;
    let mut relaxed = all_code(program);
    relaxed.retain(|&inst| {
        let op = program[inst].op;
        let has_precision =
            op.traits().intersects(reads) || op == Op::FConvert || has_any_width(program, inst);
        has_precision && is_single(program, inst) || compares_singles(program, inst)
    });
    redecorate(program, &relaxed, |program, inst| {
        program.set_decoration(inst, Decoration::RelaxedPrecision, &[]);
    });
}

pub fn convert_to_half(program: &mut Program) -> Result<()> {
    let mut halver = Halver::default();
    let chosen = halver.choose(program);

    let relaxed: Vec<Id> =
        program.all().filter(|&inst| program.has(inst, NoteFlags::RELAXED)).collect();
    redecorate(program, &relaxed, |program, inst| {
        program.remove_decoration(inst, Decoration::RelaxedPrecision);
    });
    if chosen.is_empty() {
        return Ok(());
    }

    // With the capability, a type that was only for storage has other facts.
    program.require_capability(Capability::Float16);
    program.reindex_globals();
    for inst in chosen {
        if is_single(program, inst) {
            program[inst].ty = with_width(program, program[inst].ty, 16);
            halver.narrowed.insert(inst);
        }
    }

    rewrite_code(program, |code, inst| {
        if code.program[inst].op != Op::Phi && code.program.debug_op(inst).is_none() {
            halver.convert_operands(code, inst);
        }
        Ok(Fate::Stays)
    })?;
    halver.convert_edges(program);
    Ok(())
}

#[derive(Default)]
struct Halver {
    /// The instructions that take their floats in 16 bits.
    halved: IdSet,
    /// The values that had 32 bits, and now have 16.
    narrowed: IdSet,
    /// By the label of a block and a value, the value in its other width.
    conversions: FxHashMap<(Id, Id), Id>,
}

impl Halver {
    /// Finds the instructions that are to work in 16 bits.
    fn choose(&mut self, program: &Program) -> Vec<Id> {
        let mut chosen = all_code(program);
        chosen.retain(|&inst| {
            let op = program[inst].op;
            let is_relaxed = program.has(inst, NoteFlags::RELAXED);
            let is_wanted = is_relaxed
                || (is_move(op) || is_comparison(op)) && self.has_only_halves(program, inst);
            is_wanted && can_be_halved(program, inst) && self.halved.insert(inst)
        });
        chosen
    }

    /// Whether all floats among the operands have 16 bits already, so that moving or comparing them
    /// in that width loses nothing.
    fn has_only_halves(&self, program: &Program, inst: Id) -> bool {
        program.ids(inst).any(|id| self.halved.contains(id) && is_single(program, id))
            && program.ids(inst).all(|id| self.halved.contains(id) || !is_single(program, id))
    }

    fn needs_conversion(&self, program: &Program, user: Id, value: Id) -> bool {
        if self.halved.contains(user) {
            is_single(program, value)
        } else {
            self.narrowed.contains(value)
        }
    }

    fn convert_operands(&mut self, code: &mut Emitter<'_>, inst: Id) {
        for index in 0..code.program.arg_count(inst) {
            if let Some(value) = code.program.id_at(inst, index)
                && self.needs_conversion(code.program, inst, value)
            {
                let converted = self.converted(code, value);
                code.program.set_id_at(inst, index, converted);
            }
        }
    }

    /// Converts the values of phis at the ends of the blocks that they come from.
    fn convert_edges(&mut self, program: &mut Program) {
        program.with_functions(|program, functions| {
            for blocks in functions.iter_mut().map(|function| &mut function.blocks) {
                let positions: FxHashMap<Id, usize> =
                    blocks.iter().map(|block| block.label).zip(0..).collect();
                let phis: Vec<Id> =
                    blocks.iter().flat_map(|block| block.phis(program)).copied().collect();

                for phi in phis {
                    let edges: Vec<_> = program.incoming(phi).collect();
                    for (edge, (value, label)) in edges.into_iter().enumerate() {
                        if self.needs_conversion(program, phi, value)
                            && let Some(&position) = positions.get(&label)
                        {
                            let model = blocks[position].exit;
                            let mut code = Emitter { program, label, model, out: Vec::new() };
                            let converted = self.converted(&mut code, value);
                            blocks[position].insts.append(&mut code.out);
                            program.set_edge(phi, edge, converted, label);
                        }
                    }
                }
            }
        });
    }

    /// A value in the width that it does not have.
    fn converted(&mut self, code: &mut Emitter<'_>, value: Id) -> Id {
        let width = if self.narrowed.contains(value) { 32 } else { 16 };
        let known = self.conversions.entry((code.label, value));
        *known.or_insert_with(|| resize(code, value, width))
    }
}

fn can_be_halved(program: &Program, inst: Id) -> bool {
    // A structure or an array keeps its type, and so does what is taken out of one.
    let is_number = |id: Id| program[id].ty == NONE || program.facts_of(id).scalar.is_some();
    compares_singles(program, inst)
        || is_single(program, inst)
            && has_any_width(program, inst)
            && program.ids(inst).all(is_number)
}

fn resize(code: &mut Emitter<'_>, value: Id, width: u32) -> Id {
    let program = &mut *code.program;
    let ty = with_width(program, program[value].ty, width);
    if let Some(lanes) = program.lanes(value) {
        let narrow = |&bits: &u64| convert(ScalarType::F32, ScalarType::F16, bits);
        return program.constant(ty, &lanes.iter().map(narrow).collect::<Lanes>());
    }
    if program[value].op == Op::Undef {
        return program.undef(ty);
    }

    // `OpFConvert` takes no matrix.
    let Type::Matrix { column, count } = program.decode_type(ty) else {
        return code.emit(Op::FConvert, ty, &[value]);
    };
    let mut columns = Vec::new();
    for index in 0..count.min(MAX_COLUMNS) {
        let part = code.extract(value, index);
        columns.push(code.emit(Op::FConvert, column, &[part]));
    }
    code.emit(Op::CompositeConstruct, ty, &columns)
}

/// No valid matrix has more.
const MAX_COLUMNS: u32 = 4;

/// A scalar, vector or matrix type with floats of another width.
fn with_width(program: &mut Program, ty: Id, width: u32) -> Id {
    let (column, columns) = match program.decode_type(ty) {
        Type::Matrix { column, count } => (column, Some(count)),
        _ => (ty, None),
    };
    let mut result = program.intern(Op::TypeFloat, NONE, &[Arg::Word(width)]);
    if let Type::Vector { count, .. } = program.decode_type(column) {
        result = program.vector_type(result, count);
    }
    match columns {
        Some(count) => program.intern(Op::TypeMatrix, NONE, &[result.into(), Arg::Word(count)]),
        None => result,
    }
}
