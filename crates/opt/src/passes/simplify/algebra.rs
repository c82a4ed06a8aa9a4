//! Algebraic rules. Those for floats are exact apart from the sign of a zero and the flushing of a
//! denormal, and a module that asks for those to be kept gets none of them. Nothing is reassociated
//! but integers.

use spirant_fold::{self as eval, ScalarType};
use spirant_spirv::{GLSLstd450 as Glsl, Op, OpTraits};

use super::outcome::Outcome;
use crate::ir::operands::AnyExtInst;
use crate::ir::{ExtSet, Id, Lanes, NoteFlags, Program, id_args};

/// A constant that has one number in every lane.
#[derive(Clone, Copy)]
enum Splat {
    Zero,
    One,
    MinusOne,
}

/// What an instruction comes to, where `x` is its operand that is not the constant.
#[derive(Clone, Copy)]
enum Gives {
    X,
    Constant(Splat),
    /// This instruction of `x`.
    Unary(Op),
}

use {Gives::*, Splat::*};

/// `x op constant`, and also `constant op x` if the operation commutes. For Booleans, `One` is
/// true.
fn with_right(op: Op) -> &'static [(Splat, Gives)] {
    match op {
        Op::IAdd | Op::ISub | Op::FAdd | Op::FSub => &[(Zero, X)],
        Op::IMul => &[(One, X), (Zero, Constant(Zero)), (MinusOne, Unary(Op::SNegate))],
        Op::FMul | Op::FDiv | Op::VectorTimesScalar => &[(One, X), (MinusOne, Unary(Op::FNegate))],
        Op::UDiv | Op::SDiv | Op::MatrixTimesScalar => &[(One, X)],
        Op::UMod | Op::SMod | Op::SRem => &[(One, Constant(Zero))],
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => &[(Zero, X)],
        Op::BitwiseAnd => &[(Zero, Constant(Zero)), (MinusOne, X)],
        Op::BitwiseOr => &[(Zero, X), (MinusOne, Constant(MinusOne))],
        Op::BitwiseXor => &[(Zero, X), (MinusOne, Unary(Op::Not))],
        Op::LogicalAnd => &[(Zero, Constant(Zero)), (One, X)],
        Op::LogicalOr => &[(Zero, X), (One, Constant(One))],
        Op::LogicalEqual => &[(Zero, Unary(Op::LogicalNot)), (One, X)],
        Op::LogicalNotEqual => &[(Zero, X), (One, Unary(Op::LogicalNot))],
        Op::ULessThan => &[(Zero, Constant(Zero))],
        Op::UGreaterThanEqual => &[(Zero, Constant(One))],
        _ => &[],
    }
}

/// `constant op x`.
fn with_left(op: Op) -> &'static [(Splat, Gives)] {
    match op {
        Op::ISub => &[(Zero, Unary(Op::SNegate))],
        Op::FSub => &[(Zero, Unary(Op::FNegate))],
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic => {
            &[(Zero, Constant(Zero))]
        }
        _ if op.has(OpTraits::COMMUTATIVE) => with_right(op),
        _ => &[],
    }
}

/// `x op x`. No rule for floats is here, since `x` may be infinite or NaN.
fn with_itself(op: Op) -> Option<Gives> {
    Some(match op {
        Op::BitwiseAnd | Op::BitwiseOr | Op::LogicalAnd | Op::LogicalOr => X,
        Op::ISub | Op::BitwiseXor | Op::INotEqual | Op::LogicalNotEqual => Constant(Zero),
        Op::ULessThan | Op::SLessThan | Op::UGreaterThan | Op::SGreaterThan => Constant(Zero),
        Op::IEqual | Op::LogicalEqual => Constant(One),
        Op::ULessThanEqual | Op::SLessThanEqual | Op::UGreaterThanEqual | Op::SGreaterThanEqual => {
            Constant(One)
        }
        _ => return None,
    })
}

/// Comparisons of which exactly one holds. Those of floats are left alone: devices are loose with
/// unordered ones.
const OPPOSITES: [(Op, Op); 7] = [
    (Op::IEqual, Op::INotEqual),
    (Op::ULessThan, Op::UGreaterThanEqual),
    (Op::SLessThan, Op::SGreaterThanEqual),
    (Op::UGreaterThan, Op::ULessThanEqual),
    (Op::SGreaterThan, Op::SLessThanEqual),
    (Op::LogicalEqual, Op::LogicalNotEqual),
    (Op::FOrdEqual, Op::FUnordNotEqual),
];

fn is_associative(op: Op) -> bool {
    matches!(op, Op::IAdd | Op::IMul | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor)
}

impl Splat {
    /// Its bits in a type. For an integer, `MinusOne` has every bit set.
    fn bits(self, ty: ScalarType) -> u64 {
        let value = match self {
            Zero => 0,
            One => 1,
            MinusOne => -1,
        };
        if ty.is_float() {
            eval::encode_float(ty, value.into())
        } else {
            ty.truncate(i64::from(value) as u64)
        }
    }
}

/// Applies the first rule that fits an instruction.
pub fn apply(program: &mut Program, inst: Id) -> Option<Outcome> {
    match (program[inst].op, program.arg_count(inst)) {
        (Op::Select, _) => select(program, inst),
        (Op::ExtInst, _) => extended(program, inst),
        (_, 1) => unary(program, inst),
        (_, 2) => binary(program, inst),
        _ => None,
    }
}

/// The operands of a value, if it is this operation and no decoration says how it is computed.
fn operands_of<const N: usize>(program: &Program, value: Id, op: Op) -> Option<[Id; N]> {
    if program[value].op != op || program.has(value, NoteFlags::SEMANTIC) {
        return None;
    }
    program.exact_ids(value)
}

fn rewrite(program: &mut Program, inst: Id, op: Op, operands: &[Id]) -> Option<Outcome> {
    program.rewrite(inst, op, &id_args(operands.iter().copied()));
    Some(Outcome::Rewritten)
}

fn unary(program: &mut Program, inst: Id) -> Option<Outcome> {
    let op = program[inst].op;
    let [x] = program.exact_ids(inst)?;
    match op {
        Op::Bitcast if program[x].ty == program[inst].ty => Some(Outcome::Value(x)),
        Op::Bitcast => {
            // Two casts of numbers are one. Which casts of pointers are allowed depends on the
            // types on both sides.
            let [source] = operands_of(program, x, op)?;
            if [source, x, inst].iter().any(|&value| program.facts_of(value).scalar.is_none()) {
                return None;
            }
            rewrite(program, inst, op, &[source])
        }
        // `!(a < b)` is `a >= b`.
        Op::LogicalNot if program[x].op != op => {
            let mut pairs = OPPOSITES.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
            let (comparison, opposite) =
                pairs.find(|&(comparison, _)| comparison == program[x].op)?;
            let [a, b] = operands_of(program, x, comparison)?;
            rewrite(program, inst, opposite, &[a, b])
        }
        Op::FNegate if program.traits.preserves_floats => None,
        // Each of these undoes itself.
        Op::LogicalNot | Op::Not | Op::SNegate | Op::FNegate | Op::Transpose => {
            let [original] = operands_of(program, x, op)?;
            Some(Outcome::Value(original))
        }
        _ => None,
    }
}

fn binary(program: &mut Program, inst: Id) -> Option<Outcome> {
    let op = program[inst].op;
    let [a, b] = program.exact_ids(inst)?;
    if a == b {
        return give(program, inst, with_itself(op)?, a);
    }

    let (constant, x, rules) = if program.is_constant(b) {
        (b, a, with_right(op))
    } else if program.is_constant(a) {
        (a, b, with_left(op))
    } else {
        return cancel(program, op, a, b).map(Outcome::Value);
    };
    let ty = program.facts_of(constant).scalar?;
    if ty.is_float() && program.traits.preserves_floats {
        return None;
    }

    let bits = if rules.is_empty() { None } else { program.splat_value(constant) };
    match rules.iter().find(|(splat, _)| Some(splat.bits(ty)) == bits) {
        Some(&(_, gives)) => give(program, inst, gives, x),
        None if is_associative(op) => reassociate(program, inst, x, constant),
        None => compare_selection(program, inst, x, constant),
    }
}

/// Carries out the right side of a rule.
fn give(program: &mut Program, inst: Id, gives: Gives, x: Id) -> Option<Outcome> {
    let ty = program[inst].ty;
    let scalar = program.facts(ty).scalar?;
    match gives {
        X => Some(Outcome::Value(x)),
        Constant(splat) => program.splat(ty, splat.bits(scalar)).map(Outcome::Value),
        Unary(op) => rewrite(program, inst, op, &[x]),
    }
}

/// `(x + y) - y` and `(x - y) + y` are `x`, for integers, in any order of a sum.
fn cancel(program: &Program, op: Op, a: Id, b: Id) -> Option<Id> {
    let undone_difference = |difference: Id, added: Id| {
        let [x, y] = operands_of(program, difference, Op::ISub)?;
        (y == added).then_some(x)
    };
    match op {
        Op::ISub => match operands_of(program, a, Op::IAdd)? {
            [x, y] | [y, x] if y == b => Some(x),
            _ => None,
        },
        Op::IAdd => undone_difference(a, b).or_else(|| undone_difference(b, a)),
        _ => None,
    }
}

/// `(y op c) op constant` is `y op (c op constant)`.
fn reassociate(program: &mut Program, inst: Id, x: Id, constant: Id) -> Option<Outcome> {
    let op = program[inst].op;
    let ty = program[inst].ty;
    let [y, c] = match operands_of(program, x, op)? {
        [first, second] if program.is_constant(first) => [second, first],
        operands => operands,
    };

    let scalar = program.facts(ty).scalar?;
    let pairs = program.lanes(c)?.into_iter().zip(program.lanes(constant)?);
    let lanes: Lanes = pairs.map(|(a, b)| eval::binary(op, scalar, a, b)).collect::<Option<_>>()?;
    let joined = program.constant(ty, &lanes);
    rewrite(program, inst, op, &[y, joined])
}

/// A comparison of a constant with a selection between two others is the condition, its opposite or
/// a constant.
fn compare_selection(program: &mut Program, inst: Id, x: Id, constant: Id) -> Option<Outcome> {
    // The constant may be on either side, so only comparisons that are symmetric are taken.
    const EQUALITIES: [Op; 5] =
        [Op::IEqual, Op::INotEqual, Op::FOrdEqual, Op::FOrdNotEqual, Op::FUnordNotEqual];
    let op = program[inst].op;
    let [condition, yes, no] = operands_of(program, x, Op::Select)?;
    if !EQUALITIES.contains(&op) || program[condition].ty != program[inst].ty {
        return None;
    }

    let ty = program.facts_of(constant).scalar?;
    let bits = program.splat_value(constant)?;
    let holds_for = |arm: Id| Some(eval::binary(op, ty, program.splat_value(arm)?, bits)? != 0);
    let gives = match (holds_for(yes)?, holds_for(no)?) {
        (true, false) => X,
        (false, true) => Unary(Op::LogicalNot),
        (true, true) => Constant(One),
        (false, false) => Constant(Zero),
    };
    give(program, inst, gives, condition)
}

fn select(program: &mut Program, inst: Id) -> Option<Outcome> {
    let [condition, yes, no] = program.exact_ids(inst)?;
    // An undefined side may be taken to be the other one.
    let known = program.splat_value(condition);
    if yes == no || known == Some(1) || program[no].op == Op::Undef {
        return Some(Outcome::Value(yes));
    }
    if known == Some(0) || program[yes].op == Op::Undef {
        return Some(Outcome::Value(no));
    }
    if let Some([opposite]) = operands_of(program, condition, Op::LogicalNot) {
        return rewrite(program, inst, Op::Select, &[opposite, no, yes]);
    }

    // A choice between Booleans is logic. On each side, the value of the condition is known.
    if program[condition].ty != program[inst].ty {
        return None;
    }
    let value = |arm: Id, of_condition: u64| {
        if arm == condition { Some(of_condition) } else { program.splat_value(arm) }
    };
    match (value(yes, 1), value(no, 0)) {
        (Some(0), Some(1)) => rewrite(program, inst, Op::LogicalNot, &[condition]),
        (Some(1), _) => rewrite(program, inst, Op::LogicalOr, &[condition, no]),
        (_, Some(0)) => rewrite(program, inst, Op::LogicalAnd, &[condition, yes]),
        _ => None,
    }
}

/// The functions of GLSL.std.450 that give their first operand `x` back.
fn extended(program: &mut Program, inst: Id) -> Option<Outcome> {
    let (ExtSet::Glsl, number) = program.extended(inst)? else { return None };
    let (&first, others) = program.list_args(inst, AnyExtInst::PARAMETERS).split_first()?;
    let x = program.id_of(first)?;
    let is_repeated = || {
        program.extended(x) == Some((ExtSet::Glsl, number))
            && program.list_args(x, AnyExtInst::PARAMETERS).get(1..) == Some(others)
    };

    let gives_x = match Glsl(number) {
        // `abs(abs(y))`, and `clamp(clamp(y, a, b), a, b)`.
        Glsl::FAbs | Glsl::SAbs | Glsl::Floor | Glsl::Ceil | Glsl::Trunc => is_repeated(),
        Glsl::FClamp | Glsl::UClamp | Glsl::SClamp => is_repeated(),
        // `min(x, x)`.
        Glsl::FMin | Glsl::UMin | Glsl::SMin | Glsl::FMax | Glsl::UMax | Glsl::SMax => {
            others == [x.into()]
        }
        _ => false,
    };
    (gives_x && !program.traits.preserves_floats).then_some(Outcome::Value(x))
}
