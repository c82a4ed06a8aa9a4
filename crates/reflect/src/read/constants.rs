//! The values of constants and of specialization expressions, with specialization constants at
//! their defaults.
//!
//! Scalars and vectors are evaluated where they are declared. A part of anything larger is looked
//! up when it is extracted.

use rustc_hash::FxHashMap;
use spirant_analysis::{Constant, Type as Declared};
use spirant_fold::{Operand, Operation, ScalarType, decode_float, evaluate, evaluate_lane};
use spirant_spirv::{Id, Instruction, Module, Op};

use crate::interface::Value;

/// Bounds the lanes and the steps of look-ups of a whole module, so that the time grows in step
/// with its size.
const FREE_STEPS: usize = 1 << 20;
const STEPS_PER_WORD: usize = 16;

/// The bits of one number of a scalar or a vector. `None` if it is undefined.
type Lane = Option<u64>;

/// The value of a scalar or a vector.
struct Numbers {
    ty: ScalarType,
    lanes: Vec<Lane>,
}

pub struct Constants<'a> {
    module: &'a Module<'a>,
    known: FxHashMap<Id, Numbers>,
    steps_left: usize,
}

/// The scalar that a type is, if GLSL has it.
pub fn scalar_type(declared: Declared<'_>) -> Option<ScalarType> {
    match declared {
        Declared::Bool => Some(ScalarType::Bool),
        Declared::Number(number) => ScalarType::of_number(number),
        _ => None,
    }
}

impl<'a> Constants<'a> {
    pub fn new(module: &'a Module<'a>) -> Constants<'a> {
        Constants {
            module,
            known: FxHashMap::default(),
            steps_left: FREE_STEPS + STEPS_PER_WORD * module.words().len(),
        }
    }

    /// Notes the value of an instruction, if it is a constant scalar or vector.
    pub fn add(&mut self, constant: Instruction<'_>) {
        if let Some(numbers) = self.evaluate(constant) {
            self.known.insert(constant.id(2), numbers);
        }
    }

    /// The value of a scalar constant.
    pub fn value(&self, id: Id) -> Option<Value> {
        let (ty, bits) = self.lane(id, 0)?;
        Some(match ty {
            ScalarType::Bool => Value::Bool(bits != 0),
            _ if ty.is_float() => Value::Float(decode_float(ty, bits)),
            _ if ty.is_signed() => Value::Signed(ty.sign_extend(bits)),
            _ => Value::Unsigned(bits),
        })
    }

    /// One lane of an integer, as a count.
    pub fn count(&self, id: Id, index: usize) -> Option<u32> {
        let (ty, bits) = self.lane(id, index)?;
        ty.integer_value(bits).try_into().ok()
    }

    /// A scalar serves for every lane.
    fn lane(&self, id: Id, index: usize) -> Option<(ScalarType, u64)> {
        let Numbers { ty, lanes } = self.known.get(&id)?;
        let index = if lanes.len() == 1 { 0 } else { index };
        let bits = (*lanes.get(index)?)?;
        Some((*ty, bits))
    }

    fn bits(&self, id: Id, index: usize) -> Lane {
        self.lane(id, index).map(|(_, bits)| bits)
    }

    /// `None` once the budget is used up, which leaves the constant at hand without a value.
    fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(steps)?;
        Some(())
    }

    /// The numbers of a scalar or vector type, and how many it has.
    fn shape(&self, ty: Id) -> Option<(ScalarType, usize)> {
        let (component, count) = match Declared::named(self.module, ty) {
            Declared::Vector { component, count } => (component, count),
            Declared::VectorId { component, count } => (component, self.count(count, 0)?),
            scalar => return Some((scalar_type(scalar)?, 1)),
        };
        Some((scalar_type(Declared::named(self.module, component))?, count as usize))
    }

    fn evaluate(&mut self, constant: Instruction<'_>) -> Option<Numbers> {
        let (ty, count) = self.shape(constant.result_type()?)?;
        self.spend(count)?;

        let lanes = match Constant::declared_by(constant) {
            Some(Constant::Bool(true)) => vec![Some(1)],
            Some(Constant::Bool(false) | Constant::Null) => vec![Some(0); count],
            Some(Constant::Number(bits)) => vec![Some(ty.truncate(bits))],
            Some(Constant::Composite(parts)) => {
                parts.iter().map(|&part| self.bits(Id(part), 0)).collect()
            }
            Some(Constant::Replicated(part)) => vec![self.bits(part, 0); count],
            Some(Constant::Operation(op, operands)) => self.operation(op, operands, ty, count)?,
            None if constant.op() == Op::Undef => vec![None; count],
            None => return None,
        };
        Some(Numbers { ty, lanes })
    }

    /// The lanes of an `OpSpecConstantOp`, whose result has `count` numbers of the type `result`.
    fn operation(
        &mut self,
        op: Op,
        operands: &[u32],
        result: ScalarType,
        count: usize,
    ) -> Option<Vec<Lane>> {
        let word = |index: usize| operands.get(index).copied().unwrap_or(0);
        let [first, second, third] = [0, 1, 2].map(|index| Id(word(index)));
        let each_lane = |value: &dyn Fn(usize) -> Lane| Some((0..count).map(value).collect());

        match op {
            Op::CompositeExtract => {
                let path = operands.get(1..)?;
                self.spend(count.saturating_mul(path.len()))?;
                // A vector is extracted lane by lane, each with one more index.
                let mut lanes = Vec::with_capacity(count);
                for index in 0..count as u32 {
                    let mut reversed = if count > 1 { vec![index] } else { Vec::new() };
                    reversed.extend(path.iter().rev());
                    lanes.push(self.extract(first, reversed));
                }
                Some(lanes)
            }
            // The result is a vector, so there is one index.
            Op::CompositeInsert => each_lane(&|index| {
                if index == word(2) as usize {
                    self.bits(first, 0)
                } else {
                    self.bits(second, index)
                }
            }),
            Op::VectorShuffle => {
                let (_, length) = self.shape(self.module.type_of(first)?)?;
                each_lane(&|index| match word(2 + index) as usize {
                    chosen if chosen < length => self.bits(first, chosen),
                    chosen => self.bits(second, chosen - length),
                })
            }
            Op::Select => each_lane(&|index| {
                self.bits(if self.bits(first, index)? != 0 { second } else { third }, index)
            }),
            // The lanes of the result need not line up with those of the operand.
            Op::Bitcast => {
                self.spend(self.known.get(&first)?.lanes.len())?;
                let Numbers { ty, lanes } = self.known.get(&first)?;
                let lanes: Vec<u64> = lanes.iter().copied().collect::<Option<_>>()?;
                let mut cast = vec![0; count];
                evaluate(Operation::Core(op), &[Operand::vector(*ty, &lanes)], result, &mut cast)?;
                each_lane(&|index| Some(cast[index]))
            }
            // Lanes are evaluated one by one, since some may be undefined.
            _ => each_lane(&|index| {
                let lane = |&operand: &u32| self.lane(Id(operand), index);
                let lanes: Vec<_> = operands.iter().take(2).map(lane).collect::<Option<_>>()?;
                evaluate_lane(Operation::Core(op), &lanes, result)
            }),
        }
    }

    /// The number at the end of a path into a composite. The next index is the last of `path`.
    fn extract(&mut self, mut whole: Id, mut path: Vec<u32>) -> Lane {
        loop {
            if self.known.contains_key(&whole) {
                return self.bits(whole, path.pop().unwrap_or(0) as usize);
            }
            let source = Constant::declared_by(self.module.def(whole)?)?;
            // A step costs as much as the indices that it copies or compares.
            self.spend(match source {
                Constant::Operation(_, operands) => 4 + operands.len(),
                _ => 1,
            })?;

            whole = match source {
                Constant::Null => return Some(0),
                Constant::Composite(_) | Constant::Replicated(_) => {
                    source.part(path.pop()? as usize)?
                }
                Constant::Operation(Op::Select, &[condition, chosen, otherwise]) => {
                    Id(if self.bits(Id(condition), 0)? != 0 { chosen } else { otherwise })
                }
                Constant::Operation(Op::CompositeExtract, [composite, place @ ..]) => {
                    path.extend(place.iter().rev());
                    Id(*composite)
                }
                Constant::Operation(Op::CompositeInsert, [part, composite, place @ ..]) => {
                    // The part that was inserted holds the number if the path starts at its place.
                    let is_inside = path.iter().rev().take(place.len()).eq(place);
                    if is_inside {
                        path.truncate(path.len() - place.len());
                    }
                    Id(if is_inside { *part } else { *composite })
                }
                _ => return None,
            };
        }
    }
}
