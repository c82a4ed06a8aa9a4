//! Scalar constants, with specialization constants at their defaults.

use rustc_hash::FxHashMap;
use spirant_fold::{ScalarType, binary, decode_float, unary};
use spirant_spirv::{FPEncoding, Id, Instruction, Module, NumberKind, NumberType, Op};

use crate::Value;

#[derive(Default)]
pub struct Constants {
    known: FxHashMap<Id, (ScalarType, u64)>,
}

/// The scalar that an instruction declares, if GLSL has it.
pub fn scalar_type(it: Instruction<'_>) -> Option<ScalarType> {
    if it.op() == Op::TypeBool {
        return Some(ScalarType::Bool);
    }
    let NumberType { kind, width } = NumberType::declared_by(it.words())?;
    match (kind, width) {
        (NumberKind::Float(None), 16) => Some(ScalarType::F16),
        (NumberKind::Float(None), 32) => Some(ScalarType::F32),
        (NumberKind::Float(None), 64) => Some(ScalarType::F64),
        (NumberKind::Float(Some(FPEncoding::BFloat16KHR)), _) => Some(ScalarType::BF16),
        (NumberKind::Float(Some(FPEncoding::Float8E4M3EXT)), _) => Some(ScalarType::E4M3),
        (NumberKind::Float(Some(FPEncoding::Float8E5M2EXT)), _) => Some(ScalarType::E5M2),
        (NumberKind::Float(_), _) => None,
        _ => ScalarType::integer(width, kind == NumberKind::Signed),
    }
}

impl Constants {
    /// Notes the value of an instruction, if it is a scalar constant whose operands are known.
    pub fn add(&mut self, module: &Module<'_>, it: Instruction<'_>) {
        let Some(ty) = it.result_type().and_then(|id| module.def(id)).and_then(scalar_type) else { return };
        let bits = match it.op() {
            Op::ConstantTrue | Op::SpecConstantTrue => Some(1),
            Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull => Some(0),
            Op::Constant | Op::SpecConstant => Some(u64::from(it.word(4)) << 32 | u64::from(it.word(3))),
            Op::SpecConstantOp => self.operation(module, it, ty),
            _ => None,
        };
        self.known.extend(bits.map(|bits| (it.id(2), (ty, ty.truncate(bits)))));
    }

    fn operation(&self, module: &Module<'_>, it: Instruction<'_>, result: ScalarType) -> Option<u64> {
        let (op, operand) = (Op(it.word(3) as u16), |word| self.known.get(&it.id(word)).copied());
        if op == Op::CompositeExtract {
            let is_listed = |it: &Instruction<'_>| matches!(it.op(), Op::ConstantComposite | Op::SpecConstantComposite);
            let part = |id: Id, &index: &u32| {
                module.def(id).filter(is_listed)?.arguments().get(index as usize).map(|&id| Id(id))
            };
            return Some(self.known.get(&it.words().get(5..)?.iter().try_fold(it.id(4), part)?)?.1);
        }
        let (ty, first) = operand(4)?;
        match op {
            Op::Select => Some(operand(if first != 0 { 5 } else { 6 })?.1),
            _ if it.words().len() == 5 => unary(op, ty, result, first),
            _ => binary(op, ty, first, operand(5)?.1),
        }
    }

    pub fn value(&self, id: Id) -> Option<Value> {
        let &(ty, bits) = self.known.get(&id)?;
        Some(match ty {
            ScalarType::Bool => Value::Bool(bits != 0),
            _ if ty.is_float() => Value::Float(decode_float(ty, bits)),
            _ if ty.is_signed() => Value::Signed(ty.sign_extend(bits)),
            _ => Value::Unsigned(bits),
        })
    }

    pub fn count(&self, id: Id) -> Option<u32> {
        self.known.get(&id).and_then(|&(ty, bits)| ty.integer_value(bits).try_into().ok())
    }
}
