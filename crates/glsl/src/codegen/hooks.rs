//! The built-in functions that need a little more than one instruction.

use spirant_fold::ScalarType;
use spirant_spirv::{Capability, Decoration, GLSLstd450, Id, Literal, Op};

use super::Generator;
use super::builtins::Call;
use crate::builtins::Set;
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    /// `OpDot` takes only vectors, so the product of two scalars is a multiplication.
    pub(super) fn dot(&mut self, call: &Call<'_>) -> Id {
        let ty = self.argument_type(call, 0);
        let operands = [call.operand(0), call.operand(1)];

        // A `bfloat16_t` has no multiplication of its own.
        if ty == Type::of(ScalarType::BF16) {
            let operands = operands.map(|operand| self.convert(operand, ty, Type::FLOAT));
            let product = self.typed(Op::FMul, Type::FLOAT, &operands);
            return self.convert(product, Type::FLOAT, ty);
        }

        if ty.scalar() == ScalarType::BF16 {
            self.module.needs.capability(Capability::BFloat16DotProductKHR);
        }
        self.typed(if ty.is_scalar() { Op::FMul } else { Op::Dot }, call.ty, &operands)
    }

    /// `ballotARB`, which gives 64 bits where the instruction gives four words.
    pub(super) fn ballot(&mut self, call: &Call<'_>) -> Id {
        self.module.needs.op(Op::SubgroupBallotKHR);
        let words = Type::vector(ScalarType::U32, 4);
        let ballot = self.typed(Op::SubgroupBallotKHR, words, &[call.operand(0)]);
        self.mask_of_ballot(ballot)
    }

    pub(super) fn saturated_convert(&mut self, call: &mut Call<'_>) {
        let ty = self.argument_type(call, 0);
        let value = self.convert(call.operand(1), self.argument_type(call, 1), ty);
        if value != call.operand(1) {
            let saturates = Decoration::SaturatedToLargestFloat8NormalConversionEXT;
            self.module.decorations.decorate(value, saturates);
        }
        self.store_result(call, 0, value, ty);
    }

    /// The instruction also names the payload, which the function finds by itself.
    pub(super) fn emit_mesh_tasks(&mut self, call: &Call<'_>) {
        let mut operands = call.operands();
        if let Some((payload, _)) = self.program.globals_in(Storage::TaskPayload).next() {
            operands.push(self.variable_place(payload).base);
        }
        self.function.terminate_expression(&mut self.module, Op::EmitMeshTasksEXT, &operands);
    }

    /// An instruction that gives two results as a structure. Those that are not returned go to
    /// output arguments.
    pub(super) fn pair(&mut self, call: &mut Call<'_>) -> Id {
        let first = self.argument_type(call, 0);
        let is_exponent = call.row.set == Set::Glsl
            && u32::from(call.row.code(first.scalar())) == GLSLstd450::FrexpStruct.0;
        let second = if is_exponent { first.with_scalar(ScalarType::I32) } else { first };

        let tuple = self.tuple(&[first, second]);
        let inputs = call.operands().iter().map(|id| Literal(id.0)).gather::<4>();
        let both = self.plain(|this| this.instruction(call.row, first.scalar(), tuple, &inputs));
        let low = self.extract(both, first, &[0]);
        let high = self.extract(both, second, &[1]);

        self.store_result(call, inputs.len(), high, second);
        if call.places.len() == 2 {
            self.store_result(call, inputs.len() + 1, low, first);
        }
        low
    }
}
