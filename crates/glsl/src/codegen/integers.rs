//! Integer functions that take more than one instruction, or a choice of several.

use spirant_fold::ScalarType;
use spirant_spirv::{Capability, GLSLstd450, Id, Literal, Op, PackedVectorFormat};

use super::Generator;
use super::builtins::Call;
use crate::ir::Type;

impl Generator<'_> {
    /// `findLSB` and `findMSB`, whose instructions take 32 bits: narrower numbers are widened, and
    /// wider ones halved.
    pub(super) fn find_bit(&mut self, call: &Call<'_>) -> Id {
        let from = self.argument_type(call, 0);
        let mut value = call.operand(0);
        let int = from.with_scalar(ScalarType::I32);
        let uint = from.with_scalar(ScalarType::U32);
        let find = |this: &mut Self, value: Id, own: Type, ty: Type| {
            let value = this.convert(value, own, ty);
            let result = this.ty(int);
            this.instruction(call.row, ty.scalar(), result, &[Literal(value.0)])
        };

        if from.scalar().bits() <= 32 {
            let position =
                find(self, value, from, if from.scalar().is_signed() { int } else { uint });
            return self.convert(position, int, call.ty);
        }

        let is_lowest = u32::from(call.row.code(from.scalar())) == GLSLstd450::FindILsb.0;
        if from.scalar().is_signed() && !is_lowest {
            // The highest bit that differs from the sign is the highest that is set once they are
            // flipped by it.
            let last = self.filled(int, 63);
            let sign = self.typed(Op::ShiftRightArithmetic, from, &[value, last]);
            value = self.typed(Op::BitwiseXor, from, &[value, sign]);
        }

        let half = self.filled(int, 32);
        let upper = self.typed(Op::ShiftRightLogical, from, &[value, half]);
        let [low, high] = [value, upper].map(|part| find(self, part, from, uint));
        // No bit gives -1, which stays -1 and is the greatest unsigned number and the least signed
        // one.
        let high = self.typed(Op::BitwiseOr, int, &[high, half]);

        let set = self.module.import(GLSLstd450::IMPORT_NAME);
        let ty = self.ty(int);
        let position = self.module.id();
        let choose = if is_lowest { GLSLstd450::UMin } else { GLSLstd450::SMax };
        self.function.body.ext_inst(ty, position, set, choose, &[low, high]);
        self.convert(position, int, call.ty)
    }

    #[cold]
    pub(super) fn integer_dot(&mut self, call: &mut Call<'_>) -> Id {
        let a = self.argument_type(call, 0);
        let b = self.argument_type(call, 1);
        let saturates = usize::from(call.values.len() == 3);
        let ops = match (a.scalar().is_signed(), b.scalar().is_signed()) {
            (true, true) => [Op::SDot, Op::SDotAccSat],
            (false, false) => [Op::UDot, Op::UDotAccSat],
            _ => [Op::SUDot, Op::SUDotAccSat],
        };
        // `OpSUDot` takes the signed operand first.
        if !a.scalar().is_signed() && b.scalar().is_signed() {
            call.values.swap(0, 1);
        }

        self.module.needs.capability(Capability::DotProduct);
        self.module.needs.capability(match a {
            _ if a.is_scalar() => Capability::DotProductInput4x8BitPacked,
            _ if a.scalar().bits() == 8 && a.rows() == 4 => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        });

        let ty = self.ty(call.ty);
        let format =
            a.is_scalar().then_some(Literal(PackedVectorFormat::PackedVectorFormat4x8Bit.0));
        self.emit_with(ops[saturates], ty, &call.operands(), format.as_slice())
    }
}
