//! Evaluates an instruction whose operands are constants, where a device would give the same.

use smallvec::{SmallVec, smallvec};
use spirant_fold::{self as eval, Operand, Operation, ScalarType};
use spirant_spirv::{Capability, GLSLstd450 as Glsl, Op};

use crate::ir::{ExtSet, Id, Lanes, Program};

/// The constant that an instruction gives, if it can be worked out.
#[inline]
pub fn fold(program: &mut Program, inst: Id) -> Option<Id> {
    if !has_constant_inputs(program, inst) {
        return None;
    }
    let lanes = evaluate(program, inst)?;
    Some(program.constant(program[inst].ty, &lanes))
}

#[inline]
pub fn has_constant_inputs(program: &Program, inst: Id) -> bool {
    inputs(program, inst).all(|input| program.is_constant(input))
}

/// The values that an instruction computes with. The set of an extended one is not among them.
#[inline]
fn inputs(program: &Program, inst: Id) -> impl Iterator<Item = Id> {
    let first = usize::from(program[inst].op == Op::ExtInst);
    program.args(inst)[first..].iter().filter_map(|&arg| program.id_of(arg))
}

fn evaluate(program: &Program, inst: Id) -> Option<Lanes> {
    let ty = program[inst].ty;
    let result = program.facts(ty).scalar?;
    let mut out: Lanes = smallvec![0; program.lane_count(ty)?];
    let operation = match program.extended(inst) {
        Some((ExtSet::Glsl, number)) => Operation::Glsl(Glsl(number)),
        Some(_) => return None,
        None => Operation::Core(program[inst].op),
    };

    let mut values = SmallVec::<[Lanes; 3]>::new();
    for input in inputs(program, inst) {
        values.push(program.lanes(input)?);
    }
    let mut operands = SmallVec::<[Operand<'_>; 3]>::new();
    for (input, lanes) in inputs(program, inst).zip(&values) {
        let facts = program.facts_of(input);
        let is_matrix = program[program[input].ty].op == Op::TypeMatrix;
        let rows = if is_matrix { lanes.len() / facts.parts as usize } else { lanes.len() };
        operands.push(Operand { ty: facts.scalar?, lanes, rows });
    }

    if is_left_to_the_device(program, operation, &operands, result) {
        return None;
    }
    eval::evaluate(operation, &operands, result, &mut out)?;

    // A device may give anything where the result is not finite, and a constant would pin that
    // down.
    let is_finite = |&bits: &u64| eval::decode_float(result, bits).is_finite();
    let is_computed_float = result.is_float() && operation != Operation::Core(Op::Bitcast);
    if is_computed_float && !out.iter().all(is_finite) {
        return None;
    }
    Some(out)
}

/// Whether an operation is not to be folded, although the evaluator may know it.
fn is_left_to_the_device(
    program: &Program,
    operation: Operation,
    operands: &[Operand<'_>],
    result: ScalarType,
) -> bool {
    let has_floats = result.is_float() || operands.iter().any(|operand| operand.ty.is_float());
    match operation {
        Operation::Core(Op::Bitcast) => false,
        _ if has_floats && program.traits.controls_rounding => true,
        // OpenCL wants the exact remainder, and the evaluator gives that of a shader.
        Operation::Core(Op::FMod | Op::FRem) => program.has_capability(Capability::Kernel),
        Operation::Glsl(Glsl::Length | Glsl::Distance | Glsl::Normalize) => {
            !operands.iter().all(can_be_squared)
        }
        // These are evaluated only where GLSL demands a constant expression.
        Operation::Core(Op::Transpose) => true,
        Operation::Glsl(op) => {
            matches!(op, Glsl::MatrixInverse | Glsl::FaceForward | Glsl::Reflect | Glsl::Refract)
        }
        _ => false,
    }
}

/// Whether the sum of the squares stays in the range of the type. If not, a device may lose the
/// length.
fn can_be_squared(&Operand { ty, lanes, .. }: &Operand<'_>) -> bool {
    let sum = eval::dot(ty, lanes, lanes);
    let is_normal = sum.and_then(|sum| eval::unary(Op::IsNormal, ty, ScalarType::Bool, sum));
    is_normal == Some(1) || lanes.iter().all(|&lane| lane == 0)
}
