//! Leads from an opcode to the function that evaluates it.

use spirant_spirv::{GLSLstd450 as Glsl, Op};

use crate::ScalarType;
use crate::extended::{extended, extended_by_formula, ldexp};
use crate::matrix::{determinant, inverse, matrix_product, outer_product, transpose};
use crate::packing::{bitcast, is_pack, is_unpack, pack, unpack};
use crate::scalar::{binary, bit_field_extract, bit_field_insert, unary};
use crate::vector::{cross, distance, dot, face_forward, length, normalize, reflect, refract};

/// No instruction that works lane by lane has more operands than `OpBitFieldInsert`.
const MAX_OPERANDS: usize = 4;

/// What is to be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    /// An instruction of SPIR-V itself.
    Core(Op),
    /// An instruction of GLSL.std.450. It has no value where its result is undefined.
    Glsl(Glsl),
    /// The same, but outside its domain it has the value of [its formula](extended_by_formula).
    GlslByFormula(Glsl),
}

/// A constant scalar, vector or matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'a> {
    /// The type of its numbers.
    pub ty: ScalarType,
    /// Its numbers, column by column.
    pub lanes: &'a [u64],
    /// The length of a column. A scalar or a vector is one column.
    pub rows: usize,
}

impl<'a> Operand<'a> {
    /// A scalar or a vector.
    pub fn vector(ty: ScalarType, lanes: &'a [u64]) -> Operand<'a> {
        Operand { ty, lanes, rows: lanes.len() }
    }
}

/// Evaluates an instruction into `out`, which has a place for each number of the result.
///
/// The operands are in SPIR-V's order. Where the instruction works lane by lane, a scalar operand
/// serves every lane.
///
/// ```
/// use spirant_fold::{Operand, Operation, ScalarType::U32, evaluate};
/// use spirant_spirv::Op;
///
/// let operands = [Operand::vector(U32, &[1, 2]), Operand::vector(U32, &[10])];
/// let mut sums = [0; 2];
/// evaluate(Operation::Core(Op::IAdd), &operands, U32, &mut sums).unwrap();
/// assert_eq!(sums, [11, 12]);
/// ```
pub fn evaluate(
    operation: Operation,
    operands: &[Operand<'_>],
    result: ScalarType,
    out: &mut [u64],
) -> Option<()> {
    let ty = operands.first()?.ty;
    let op = match operation {
        Operation::Core(op) => return evaluate_core(op, operands, result, out),
        Operation::Glsl(op) | Operation::GlslByFormula(op) => op,
    };

    match (op, operands) {
        (Glsl::Length, [x]) => one(length(ty, x.lanes)?, out),
        (Glsl::Distance, [a, b]) => one(distance(ty, a.lanes, b.lanes)?, out),
        (Glsl::Cross, [a, b]) => cross(ty, a.lanes, b.lanes, out),
        (Glsl::Normalize, [x]) => normalize(ty, x.lanes, out),
        (Glsl::FaceForward, [normal, incident, reference]) => {
            face_forward(ty, normal.lanes, incident.lanes, reference.lanes, out)
        }
        (Glsl::Reflect, [incident, normal]) => reflect(ty, incident.lanes, normal.lanes, out),
        (Glsl::Refract, [incident, normal, eta]) => {
            refract(ty, incident.lanes, normal.lanes, *eta.lanes.first()?, out)
        }
        (Glsl::Determinant, [matrix]) => one(determinant(ty, matrix.lanes)?, out),
        (Glsl::MatrixInverse, [matrix]) => inverse(ty, matrix.lanes, out),
        (_, [vector]) if is_pack(op) => one(pack(op, vector.lanes)?, out),
        (_, [packed]) if is_unpack(op) => unpack(op, *packed.lanes.first()?, out),
        _ => each_lane(operation, operands, result, out),
    }
}

fn evaluate_core(
    op: Op,
    operands: &[Operand<'_>],
    result: ScalarType,
    out: &mut [u64],
) -> Option<()> {
    match (op, operands) {
        (Op::Bitcast, [x]) => bitcast(x.ty, x.lanes, result, out),
        (Op::Any, [x]) => one(x.lanes.contains(&1).into(), out),
        (Op::All, [x]) => one((!x.lanes.contains(&0)).into(), out),
        (Op::Dot, [a, b]) => one(dot(a.ty, a.lanes, b.lanes)?, out),
        (Op::Transpose, [matrix]) => transpose(matrix.lanes, matrix.rows, out),
        (Op::OuterProduct, [column, row]) => outer_product(column.ty, column.lanes, row.lanes, out),
        (Op::VectorTimesMatrix | Op::MatrixTimesVector | Op::MatrixTimesMatrix, [a, b]) => {
            matrix_product(a.ty, a.lanes, b.lanes, b.rows, out)
        }
        (Op::VectorTimesScalar | Op::MatrixTimesScalar, _) => {
            each_lane(Operation::Core(Op::FMul), operands, result, out)
        }
        _ => each_lane(Operation::Core(op), operands, result, out),
    }
}

/// Evaluates one lane of an instruction that works lane by lane. Each operand is a type and a
/// value.
#[inline]
pub fn evaluate_lane(
    operation: Operation,
    operands: &[(ScalarType, u64)],
    result: ScalarType,
) -> Option<u64> {
    let (op, function): (_, fn(_, _, &[u64]) -> _) = match operation {
        Operation::Core(op) => return core_lane(op, operands, result),
        Operation::Glsl(op) => (op, extended),
        Operation::GlslByFormula(op) => (op, extended_by_formula),
    };

    match *operands {
        // This is the one instruction whose operands may differ in width.
        [(ty, x), (integer, exponent)] if op == Glsl::Ldexp => {
            Some(ldexp(ty, x, integer.sign_extend(exponent)))
        }
        [(ty, x)] => function(op, ty, &[x]),
        [(ty, x), (_, y)] => function(op, ty, &[x, y]),
        [(ty, x), (_, y), (_, z)] => function(op, ty, &[x, y, z]),
        _ => None,
    }
}

#[inline]
fn core_lane(op: Op, operands: &[(ScalarType, u64)], result: ScalarType) -> Option<u64> {
    match (op, operands) {
        (_, &[(ty, a)]) => unary(op, ty, result, a),
        (_, &[(ty, a), (_, b)]) => binary(op, ty, a, b),
        (Op::Select, &[(_, test), (_, yes), (_, no)]) => Some(if test != 0 { yes } else { no }),
        (Op::BitFieldSExtract | Op::BitFieldUExtract, &[(ty, base), (_, offset), (_, count)]) => {
            bit_field_extract(ty, op == Op::BitFieldSExtract, base, offset, count)
        }
        (Op::BitFieldInsert, &[(ty, base), (_, insert), (_, offset), (_, count)]) => {
            bit_field_insert(ty, base, insert, offset, count)
        }
        _ => None,
    }
}

fn each_lane(
    operation: Operation,
    operands: &[Operand<'_>],
    result: ScalarType,
    out: &mut [u64],
) -> Option<()> {
    let mut room = [(result, 0); MAX_OPERANDS];
    let lane = room.get_mut(..operands.len())?;
    for (index, slot) in out.iter_mut().enumerate() {
        for (value, operand) in lane.iter_mut().zip(operands) {
            *value = (operand.ty, *operand.lanes.get(index).or(operand.lanes.last())?);
        }
        *slot = evaluate_lane(operation, lane, result)?;
    }
    Some(())
}

/// Writes a result that is a scalar.
fn one(value: u64, out: &mut [u64]) -> Option<()> {
    let [slot] = out else { return None };
    *slot = value;
    Some(())
}
