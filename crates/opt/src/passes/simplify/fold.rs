//! Evaluates an instruction whose operands are constants.

use smallvec::{SmallVec, smallvec};
use spirant_fold::{self as eval, ScalarType};
use spirant_spirv::{Capability, GLSLstd450 as Glsl, Op};

use crate::ir::{ExtSet, Id, Lanes, Program};

/// The constant that an instruction gives, if it can be worked out.
#[inline]
pub fn fold(program: &mut Program, inst: Id) -> Option<Id> {
    let skipped = usize::from(program[inst].op == Op::ExtInst);
    let is_constant = program.ids(inst).skip(skipped).all(|id| program.is_constant(id));
    is_constant.then(|| evaluate(program, inst, skipped))?
}

struct Operand {
    ty: ScalarType,
    lanes: Lanes,
}

impl Operand {
    /// A scalar serves every lane.
    fn lane(&self, index: usize) -> u64 {
        self.lanes[index % self.lanes.len()]
    }

    /// Whether the sum of the squares stays in the range of the type. If not, a device may lose the
    /// length.
    fn can_be_squared(&self) -> bool {
        let sum = eval::dot(self.ty, &self.lanes, &self.lanes);
        let is_normal = sum
            .and_then(|sum| eval::unary(Op::IsNormal, self.ty, ScalarType::Bool, sum))
            == Some(1);
        is_normal || self.lanes.iter().all(|&lane| lane == 0)
    }
}

fn evaluate(program: &mut Program, inst: Id, skipped: usize) -> Option<Id> {
    let ty = program[inst].ty;
    let result = program.facts(ty).scalar?;
    let mut out: Lanes = smallvec![0; program.lane_count(ty)?];
    let operand =
        |id| Some(Operand { ty: program.facts_of(id).scalar?, lanes: program.lanes(id)? });
    let operands: SmallVec<[Operand; 3]> =
        program.ids(inst).skip(skipped).map(operand).collect::<Option<_>>()?;
    let types = || operands.iter().map(|operand| operand.ty).chain([result]);
    let op = program[inst].op;
    if op != Op::Bitcast && program.traits.controls_rounding && types().any(ScalarType::is_float) {
        return None;
    }

    // OpenCL wants the exact remainder, and the evaluator gives that of a shader.
    if matches!(op, Op::FMod | Op::FRem) && program.has_capability(Capability::Kernel) {
        return None;
    }
    match program.extended(inst) {
        Some((ExtSet::Glsl, number)) => extended(Glsl(number), &operands, result, &mut out)?,
        Some(_) => return None,
        None => core(op, &operands, result, &mut out)?,
    }
    // A device may give anything where the result is not a number, and a constant would pin that
    // down.
    let is_odd = |&bits: &u64| result.is_float() && !eval::decode_float(result, bits).is_finite();
    (op == Op::Bitcast || !out.iter().any(is_odd)).then(|| program.constant(ty, &out))
}

fn each_lane(out: &mut [u64], value: impl Fn(usize) -> Option<u64>) -> Option<()> {
    out.iter_mut().enumerate().try_for_each(|(index, slot)| value(index).map(|bits| *slot = bits))
}

fn core(op: Op, operands: &[Operand], result: ScalarType, out: &mut [u64]) -> Option<()> {
    match (op, operands) {
        (Op::Bitcast, [a]) => eval::bitcast(a.ty, &a.lanes, result, out),
        (Op::Any, [a]) => each_lane(out, |_| Some(a.lanes.contains(&1).into())),
        (Op::All, [a]) => each_lane(out, |_| Some((!a.lanes.contains(&0)).into())),
        (Op::Dot, [a, b]) => each_lane(out, |_| eval::dot(result, &a.lanes, &b.lanes)),
        (Op::OuterProduct, [a, b]) => eval::outer_product(result, &a.lanes, &b.lanes, out),
        (Op::VectorTimesMatrix, [a, b]) => {
            eval::matrix_product(result, &a.lanes, &b.lanes, a.lanes.len(), out)
        }
        (Op::MatrixTimesVector, [a, b]) => {
            eval::matrix_product(result, &a.lanes, &b.lanes, b.lanes.len(), out)
        }
        (Op::MatrixTimesMatrix, [a, b]) => {
            let inner = (a.lanes.len() * b.lanes.len() / out.len()).isqrt();
            eval::matrix_product(result, &a.lanes, &b.lanes, inner, out)
        }
        (Op::VectorTimesScalar | Op::MatrixTimesScalar, [a, b]) => {
            each_lane(out, |i| eval::binary(Op::FMul, result, a.lane(i), b.lane(i)))
        }
        (Op::Select, [test, yes, no]) => {
            each_lane(out, |i| Some(if test.lane(i) != 0 { yes } else { no }.lane(i)))
        }
        (Op::BitFieldSExtract | Op::BitFieldUExtract, [base, offset, count]) => {
            each_lane(out, |i| {
                eval::bit_field_extract(
                    result,
                    op == Op::BitFieldSExtract,
                    base.lane(i),
                    offset.lane(0),
                    count.lane(0),
                )
            })
        }
        (Op::BitFieldInsert, [base, insert, offset, count]) => each_lane(out, |i| {
            eval::bit_field_insert(
                result,
                base.lane(i),
                insert.lane(i),
                offset.lane(0),
                count.lane(0),
            )
        }),
        (_, [a]) => each_lane(out, |i| eval::unary(op, a.ty, result, a.lane(i))),
        (_, [a, b]) => each_lane(out, |i| eval::binary(op, a.ty, a.lane(i), b.lane(i))),
        _ => None,
    }
}

fn extended(op: Glsl, operands: &[Operand], result: ScalarType, out: &mut [u64]) -> Option<()> {
    match (op, operands) {
        (Glsl::Length | Glsl::Distance | Glsl::Normalize, _)
            if !operands.iter().all(Operand::can_be_squared) =>
        {
            None
        }
        (Glsl::Length, [a]) => each_lane(out, |_| eval::length(result, &a.lanes)),
        (Glsl::Distance, [a, b]) => each_lane(out, |_| eval::distance(result, &a.lanes, &b.lanes)),
        (Glsl::Cross, [a, b]) => eval::cross(result, &a.lanes, &b.lanes, out),
        (Glsl::Normalize, [a]) => eval::normalize(result, &a.lanes, out),
        (Glsl::Determinant, [a]) => each_lane(out, |_| eval::determinant(result, &a.lanes)),
        (Glsl::Ldexp, [x, exponent]) => each_lane(out, |i| {
            Some(eval::ldexp(result, x.lane(i), exponent.ty.sign_extend(exponent.lane(i))))
        }),
        (_, [a]) if (Glsl::PackSnorm4x8..=Glsl::PackDouble2x32).contains(&op) => {
            each_lane(out, |_| eval::pack(op, &a.lanes))
        }
        (_, [a]) if (Glsl::UnpackSnorm2x16..=Glsl::UnpackDouble2x32).contains(&op) => {
            eval::unpack(op, a.lane(0), out)
        }
        _ if operands.iter().any(|operand| {
            operand.ty.bits() != result.bits() || operand.lanes.len() != out.len()
        }) =>
        {
            None
        }
        _ => each_lane(out, |i| {
            eval::extended(
                op,
                result,
                &operands.iter().map(|operand| operand.lane(i)).collect::<Lanes>(),
            )
        }),
    }
}
