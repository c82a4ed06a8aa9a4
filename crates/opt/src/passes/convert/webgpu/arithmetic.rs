//! Writes out the operations that WGSL lacks, or that naga reads wrongly or not at all.

use spirant_spirv::{GLSLstd450 as Glsl, ImageOperands, Op};

use super::super::code::{Emitter, Fate, rewrite_code};
use super::signs::cast;
use super::{booleans, integers, shaped, splat};
use crate::error::Result;
use crate::ir::{Arg, ExtSet, Id, NONE, Program};

/// The bits of a 32-bit float.
const EXPONENT: u32 = 0x7f80_0000;
const SIGN: u32 = 0x8000_0000;
const ONE_HALF: u32 = 0x3f00_0000;

pub fn run(program: &mut Program) -> Result<()> {
    rewrite_code(program, |code, inst| {
        let Some(value) = expand(code, inst) else { return Ok(Fate::Stays) };
        code.program.replace(inst, value);
        Ok(Fate::Goes)
    })
}

/// The value that takes an instruction's place, if it cannot stay.
fn expand(code: &mut Emitter<'_>, inst: Id) -> Option<Id> {
    let op = code.program[inst].op;
    let ty = code.program[inst].ty;
    let operands: Vec<Id> = code.program.ids(inst).collect();
    if let Some((ExtSet::Glsl, number)) = code.program.extended(inst) {
        return extended(code, ty, operands[0], Glsl(number), &operands[1..]);
    }

    let is_vector = code.program[ty].op == Op::TypeVector;
    let pair = |code: &mut Emitter<'_>, halves: [Id; 2]| {
        let halves = halves.map(|half| cast(code, half, code.program.part_type(ty, 0)));
        code.emit(Op::CompositeConstruct, ty, &halves)
    };
    Some(match (op, &operands[..]) {
        (Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended, &[a, b]) => {
            let halves = Words::new(code, a).wide(op, a, b);
            pair(code, halves)
        }
        (Op::IsNan | Op::IsInf, &[x]) => {
            let x = widened(code, x);
            let mut words = Words::new(code, x);
            let magnitude = words.with(Op::BitwiseAnd, x, !SIGN);
            let infinity = words.constant(EXPONENT);
            let test = if op == Op::IsNan { Op::UGreaterThan } else { Op::IEqual };
            code.emit(test, ty, &[magnitude, infinity])
        }
        (Op::OuterProduct, &[column, row]) => {
            let mut columns = Vec::new();
            for index in 0..code.program.facts(ty).parts {
                let factor = code.extract(row, index);
                columns.push(code.emit(
                    Op::VectorTimesScalar,
                    code.program[column].ty,
                    &[column, factor],
                ));
            }
            code.emit(Op::CompositeConstruct, ty, &columns)
        }
        // naga works this out in floats, which lose the low bits of large numbers.
        (Op::SMod, &[a, b]) => {
            let zero = splat(code.program, ty, 0);
            let boolean = booleans(code.program, ty);
            let rest = code.emit(Op::SRem, ty, &[a, b]);
            let signs = code.emit(Op::BitwiseXor, ty, &[rest, b]);
            let differ = code.emit(Op::SLessThan, boolean, &[signs, zero]);
            let moved = code.emit(Op::IAdd, ty, &[rest, b]);
            let signed = code.emit(Op::Select, ty, &[differ, moved, rest]);
            let is_zero = code.emit(Op::IEqual, boolean, &[rest, zero]);
            code.emit(Op::Select, ty, &[is_zero, zero, signed])
        }
        // `&&` and `||` take only scalars.
        (Op::LogicalAnd, &[a, b]) if is_vector => code.emit(Op::Select, ty, &[a, b, a]),
        (Op::LogicalOr, &[a, b]) if is_vector => code.emit(Op::Select, ty, &[a, a, b]),
        (Op::ImageFetch, _) => return move_offset(code, inst),
        _ => return None,
    })
}

fn extended(code: &mut Emitter<'_>, ty: Id, set: Id, op: Glsl, operands: &[Id]) -> Option<Id> {
    let x = *operands.first()?;
    let own = code.program[x].ty;
    let [first, second] = match op {
        Glsl::Modf | Glsl::ModfStruct => {
            let whole = code.glsl(set, Glsl::Trunc, own, &[x]);
            [code.emit(Op::FSub, own, &[x, whole]), whole]
        }
        Glsl::Frexp | Glsl::FrexpStruct => frexp(code, x),
        // WGSL has these only for vectors. A second component of zero changes nothing.
        Glsl::Normalize | Glsl::Reflect | Glsl::Refract | Glsl::FaceForward
            if code.program.facts(ty).lanes == 1 =>
        {
            let vector = code.program.vector_type(ty, 2);
            let zero = splat(code.program, ty, 0);
            let mut operands = operands.to_vec();
            for operand in operands.iter_mut().take(if op == Glsl::Refract { 2 } else { 3 }) {
                *operand = code.emit(Op::CompositeConstruct, vector, &[*operand, zero]);
            }
            let result = code.glsl(set, op, vector, &operands);
            return Some(code.extract(result, 0));
        }
        _ => return None,
    };

    // The second result goes through a pointer, or into a structure.
    let Some(&pointer) = operands.get(1) else {
        let second = cast(code, second, code.program.part_type(ty, 1));
        return Some(code.emit(Op::CompositeConstruct, ty, &[first, second]));
    };
    let second = cast(code, second, code.program.pointee(pointer));
    code.emit(Op::Store, NONE, &[pointer, second]);
    Some(first)
}

/// A float of any width in 32 bits.
fn widened(code: &mut Emitter<'_>, x: Id) -> Id {
    let own = code.program[x].ty;
    let float = code.program.intern(Op::TypeFloat, NONE, &[Arg::Word(32)]);
    let ty = shaped(code.program, float, own);
    if ty == own { x } else { code.emit(Op::FConvert, ty, &[x]) }
}

/// The significand and the exponent. A denormal counts as zero, as Vulkan allows.
fn frexp(code: &mut Emitter<'_>, x: Id) -> [Id; 2] {
    let own = code.program[x].ty;
    let wide = widened(code, x);
    let mut words = Words::new(code, wide);
    let zero = words.constant(0);
    let field = words.with(Op::BitwiseAnd, wide, EXPONENT);

    let rest = words.with(Op::BitwiseAnd, wide, !EXPONENT);
    let significand = words.with(Op::BitwiseOr, rest, ONE_HALF);
    let biased = words.with(Op::ShiftRightLogical, field, 23);
    let exponent = words.with(Op::ISub, biased, ONE_HALF >> 23);
    let [significand, exponent] =
        [significand, exponent].map(|value| words.if_less(zero, field, value, zero));

    let significand = cast(code, significand, code.program[wide].ty);
    [if wide == x { significand } else { code.emit(Op::FConvert, own, &[significand]) }, exponent]
}

/// `textureLoad` has no offset, and naga drops it. So it goes into the coordinate.
fn move_offset(code: &mut Emitter<'_>, fetch: Id) -> Option<Id> {
    let mut args = code.program.args(fetch).to_vec();
    let mask = u32::from(*args.get(2)?);
    if mask & ImageOperands::ConstOffset.0 == 0 {
        return None;
    }
    let position = 3 + usize::from(mask & ImageOperands::Lod.0 != 0);
    let coordinate = code.program.id_at(fetch, 1)?;
    let mut offset = code.program.id_at(fetch, position)?;

    // The layer of an array has no offset.
    let ty = code.program[coordinate].ty;
    if code.program.facts_of(offset).lanes < code.program.facts(ty).lanes {
        let zero = splat(code.program, super::scalar_of(code.program, ty), 0);
        offset = code.emit(Op::CompositeConstruct, ty, &[offset, zero]);
    }
    args[1] = code.emit(Op::IAdd, ty, &[coordinate, offset]).into();
    args[2] = Arg::Word(mask & !ImageOperands::ConstOffset.0);
    args.remove(position);
    Some(code.emit_args(Op::ImageFetch, code.program[fetch].ty, &args))
}

/// Arithmetic on the bits of 32-bit values, as unsigned integers of one shape.
struct Words<'c, 'p> {
    code: &'c mut Emitter<'p>,
    ty: Id,
}

impl<'c, 'p> Words<'c, 'p> {
    fn new(code: &'c mut Emitter<'p>, like: Id) -> Self {
        let like = code.program[like].ty;
        Words { ty: integers(code.program, false, like), code }
    }

    fn constant(&mut self, bits: u32) -> Id {
        splat(self.code.program, self.ty, bits)
    }

    fn apply(&mut self, op: Op, a: Id, b: Id) -> Id {
        let operands = [a, b].map(|operand| cast(self.code, operand, self.ty));
        self.code.emit(op, self.ty, &operands)
    }

    fn with(&mut self, op: Op, a: Id, bits: u32) -> Id {
        let constant = self.constant(bits);
        self.apply(op, a, constant)
    }

    /// `a < b ? yes : no`
    fn if_less(&mut self, a: Id, b: Id, yes: Id, no: Id) -> Id {
        let boolean = booleans(self.code.program, self.ty);
        let is_less = self.code.emit(Op::ULessThan, boolean, &[a, b]);
        self.code.emit(Op::Select, self.ty, &[is_less, yes, no])
    }

    /// The low and the high half of an operation whose result has 64 bits.
    fn wide(&mut self, op: Op, a: Id, b: Id) -> [Id; 2] {
        let [zero, one] = [0, 1].map(|bits| self.constant(bits));
        match op {
            Op::IAddCarry => {
                let sum = self.apply(Op::IAdd, a, b);
                [sum, self.if_less(sum, a, one, zero)]
            }
            Op::ISubBorrow => [self.apply(Op::ISub, a, b), self.if_less(a, b, one, zero)],
            _ => {
                let mut high = self.high_product(a, b);
                // As an unsigned number, a negative factor is 2³² too large.
                for [factor, other] in
                    [[a, b], [b, a]].into_iter().filter(|_| op == Op::SMulExtended)
                {
                    let is_negative = self.with(Op::ShiftRightArithmetic, factor, 31);
                    let excess = self.apply(Op::BitwiseAnd, is_negative, other);
                    high = self.apply(Op::ISub, high, excess);
                }
                [self.apply(Op::IMul, a, b), high]
            }
        }
    }

    /// Long multiplication with digits of 16 bits. No sum here overflows.
    fn high_product(&mut self, a: Id, b: Id) -> Id {
        let digits = |words: &mut Self, value: Id| {
            [
                words.with(Op::BitwiseAnd, value, 0xffff),
                words.with(Op::ShiftRightLogical, value, 16),
            ]
        };
        let multiply_add = |words: &mut Self, x: Id, y: Id, carry: Id| {
            let product = words.apply(Op::IMul, x, y);
            words.apply(Op::IAdd, product, carry)
        };
        let [a_low, a_high] = digits(self, a);
        let [b_low, b_high] = digits(self, b);

        let lowest = self.apply(Op::IMul, a_low, b_low);
        let carry = self.with(Op::ShiftRightLogical, lowest, 16);
        let first = multiply_add(self, a_high, b_low, carry);
        let [first_low, first_high] = digits(self, first);
        let second = multiply_add(self, a_low, b_high, first_low);
        let carry = self.with(Op::ShiftRightLogical, second, 16);
        let highest = multiply_add(self, a_high, b_high, first_high);
        self.apply(Op::IAdd, highest, carry)
    }
}
