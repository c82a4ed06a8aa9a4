//! Algebraic rules. Those for floats are exact apart from the sign of a zero and the flushing of a
//! denormal, and a module that asks for those to be kept gets none of them. Nothing is reassociated
//! but integers.

use spirant_fold::{self as eval, ScalarType};
use spirant_spirv::{GLSLstd450 as Glsl, Op};

use super::Step;
use crate::ir::{Arg, ExtSet, Id, Lanes, NoteFlags, Program};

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
        _ if is_commutative(op) => with_right(op),
        _ => &[],
    }
}

/// `x op x`.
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

#[inline]
pub fn is_commutative(op: Op) -> bool {
    is_associative(op)
        || (Op::LogicalEqual..=Op::LogicalAnd).contains(&op)
        || matches!(
            op,
            Op::FAdd
                | Op::FMul
                | Op::Dot
                | Op::IEqual
                | Op::INotEqual
                | Op::FOrdEqual
                | Op::FUnordNotEqual
        )
}

impl Splat {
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

pub fn apply(program: &mut Program, inst: Id) -> Option<Step> {
    let op = program[inst].op;
    match (op, program.arg_count(inst)) {
        (Op::Select, _) => select(program, inst),
        (Op::ExtInst, _) => extended(program, inst),
        (_, 1) => unary(program, inst),
        (_, 2) => binary(program, inst),
        _ => None,
    }
}

/// The operand of an instruction, if it is this operation and nothing binds how it is computed.
fn inner(program: &Program, value: Id, op: Op) -> Option<Id> {
    (program[value].op == op && !program.has(value, NoteFlags::BINDING))
        .then(|| program.id(value, 0))
}

fn rewrite(program: &mut Program, inst: Id, op: Op, operands: &[Id]) -> Option<Step> {
    program.rewrite(inst, op, &crate::ir::id_args(operands.iter().copied()));
    Some(Step::Rewritten)
}

fn unary(program: &mut Program, inst: Id) -> Option<Step> {
    let op = program[inst].op;
    let x = program.id(inst, 0);
    match op {
        Op::Bitcast if program[x].ty == program[inst].ty => Some(Step::Value(x)),
        Op::Bitcast => {
            let source = inner(program, x, op)?;
            // Which casts of pointers are allowed depends on the types on both sides.
            [source, x, inst]
                .iter()
                .all(|&it| program.facts_of(it).scalar.is_some())
                .then_some(())?;
            rewrite(program, inst, op, &[source])
        }
        Op::LogicalNot if program[x].op != op => {
            let mut pairs = OPPOSITES.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
            let (comparison, opposite) =
                pairs.find(|&(comparison, _)| comparison == program[x].op)?;
            rewrite(program, inst, opposite, &[inner(program, x, comparison)?, program.id(x, 1)])
        }
        Op::FNegate if program.traits.preserves_floats => None,
        Op::LogicalNot | Op::Not | Op::SNegate | Op::FNegate | Op::Transpose => {
            inner(program, x, op).map(Step::Value)
        }
        _ => None,
    }
}

fn binary(program: &mut Program, inst: Id) -> Option<Step> {
    let op = program[inst].op;
    let a = program.id(inst, 0);
    let b = program.id(inst, 1);
    if a == b {
        return give(program, inst, with_itself(op)?, a);
    }

    let (constant, x, rules) = if program.is_constant(b) {
        (b, a, with_right(op))
    } else if program.is_constant(a) {
        (a, b, with_left(op))
    } else {
        return cancel(program, op, a, b);
    };
    let ty = program
        .facts_of(constant)
        .scalar
        .filter(|ty| !(ty.is_float() && program.traits.preserves_floats))?;
    let bits = program.splat_value(constant);
    match rules.iter().find(|(splat, _)| Some(splat.bits(ty)) == bits) {
        Some(&(_, gives)) => give(program, inst, gives, x),
        None if is_associative(op) => reassociate(program, inst, x, constant),
        None => compare_selection(program, inst, x, constant),
    }
}

fn give(program: &mut Program, inst: Id, gives: Gives, x: Id) -> Option<Step> {
    let ty = program[inst].ty;
    let scalar = program.facts(ty).scalar?;
    match gives {
        X => Some(Step::Value(x)),
        Constant(splat) => program.splat(ty, splat.bits(scalar)).map(Step::Value),
        Unary(op) => rewrite(program, inst, op, &[x]),
    }
}

/// `(x + y) - y` and `(x - y) + y` are `x`.
fn cancel(program: &Program, op: Op, a: Id, b: Id) -> Option<Step> {
    let rest = |sum: Id, op: Op, side: usize, y: Id| {
        inner(program, sum, op)
            .filter(|_| program.id(sum, side) == y)
            .map(|_| Step::Value(program.id(sum, 1 - side)))
    };
    match op {
        Op::ISub => rest(a, Op::IAdd, 1, b).or_else(|| rest(a, Op::IAdd, 0, b)),
        Op::IAdd => rest(a, Op::ISub, 1, b).or_else(|| rest(b, Op::ISub, 1, a)),
        _ => None,
    }
}

/// `(y op c) op constant` is `y op (c op constant)`.
fn reassociate(program: &mut Program, inst: Id, x: Id, constant: Id) -> Option<Step> {
    let op = program[inst].op;
    let ty = program[inst].ty;
    let y = inner(program, x, op)?;
    let c = program.id(x, 1);
    let (y, c) = if program.is_constant(y) { (c, y) } else { (y, c) };
    let scalar = program.facts(ty).scalar?;
    let pairs = program.lanes(c)?.into_iter().zip(program.lanes(constant)?);
    let lanes: Lanes = pairs.map(|(a, b)| eval::binary(op, scalar, a, b)).collect::<Option<_>>()?;
    let joined = program.constant(ty, &lanes);
    rewrite(program, inst, op, &[y, joined])
}

/// A comparison of a constant with a selection between two others is the condition, its opposite or
/// a constant.
fn compare_selection(program: &mut Program, inst: Id, x: Id, constant: Id) -> Option<Step> {
    let op = program[inst].op;
    matches!(
        op,
        Op::IEqual | Op::INotEqual | Op::FOrdEqual | Op::FOrdNotEqual | Op::FUnordNotEqual
    )
    .then_some(())?;
    let condition =
        inner(program, x, Op::Select).filter(|&it| program[it].ty == program[inst].ty)?;
    let ty = program.facts_of(constant).scalar?;
    let bits = program.splat_value(constant)?;
    let gives = match [1, 2]
        .map(|arm| eval::binary(op, ty, program.splat_value(program.id(x, arm))?, bits))
    {
        [Some(1), Some(0)] => X,
        [Some(0), Some(1)] => Unary(Op::LogicalNot),
        [Some(same), Some(_)] => Constant(if same == 0 { Zero } else { One }),
        _ => return None,
    };
    give(program, inst, gives, condition)
}

fn select(program: &mut Program, inst: Id) -> Option<Step> {
    let [condition, yes, no] = [0, 1, 2].map(|index| program.id(inst, index));
    let known = program.splat_value(condition);
    if yes == no || known == Some(1) || program[no].op == Op::Undef {
        return Some(Step::Value(yes));
    }
    if known == Some(0) || program[yes].op == Op::Undef {
        return Some(Step::Value(no));
    }
    if let Some(opposite) = inner(program, condition, Op::LogicalNot) {
        return rewrite(program, inst, Op::Select, &[opposite, no, yes]);
    }
    (program[condition].ty == program[inst].ty).then_some(())?;

    let value = |arm: Id, if_condition: u64| {
        if arm == condition { Some(if_condition) } else { program.splat_value(arm) }
    };
    match (value(yes, 1), value(no, 0)) {
        (Some(0), Some(1)) => rewrite(program, inst, Op::LogicalNot, &[condition]),
        (Some(1), _) => rewrite(program, inst, Op::LogicalOr, &[condition, no]),
        (_, Some(0)) => rewrite(program, inst, Op::LogicalAnd, &[condition, yes]),
        _ => None,
    }
}

fn extended(program: &mut Program, inst: Id) -> Option<Step> {
    let (ExtSet::Glsl, number) = program.extended(inst)? else { return None };
    let x = program.id(inst, 2);
    let is_repeated = || program.extended(x) == Some((ExtSet::Glsl, number));
    let has_same_limits = || program.args(x).get(3..) == program.args(inst).get(3..);
    let result = match Glsl(number) {
        Glsl::FAbs | Glsl::SAbs | Glsl::Floor | Glsl::Ceil | Glsl::Trunc => is_repeated(),
        Glsl::FClamp | Glsl::UClamp | Glsl::SClamp => is_repeated() && has_same_limits(),
        _ if (Glsl::FMin..=Glsl::SMax).contains(&Glsl(number)) => {
            program.args(inst).get(3) == Some(&Arg::Id(x))
        }
        _ => false,
    };
    (result && !program.traits.preserves_floats).then_some(Step::Value(x))
}
