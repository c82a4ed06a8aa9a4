//! The hooks of cooperative matrices, cooperative vectors and tensors.

use spirant_fold::ScalarType;
use spirant_spirv::{
    Capability, CooperativeMatrixOperands as Operands, Decoration, Id, Literal, Op,
    TensorAddressingOperands as Addressing, TensorOperands, With,
};

use super::Generator;
use super::builtins::Call;
use crate::ir::Flags;

impl Generator<'_> {
    /// The bit of each of these arguments that holds signed integers.
    fn signs(&self, call: &Call<'_>, bits: &[(usize, Operands)]) -> Operands {
        bits.iter()
            .filter(|bit| self.argument_type(call, bit.0).scalar().is_signed())
            .fold(Operands::NoneKHR, |all, bit| all | bit.1)
    }

    pub(super) fn vector_signs(&self, call: &Call<'_>) -> Option<Operands> {
        let signs = self.signs(
            call,
            &[
                (0, Operands::MatrixResultSignedComponentsKHR),
                (1, Operands::MatrixBSignedComponentsKHR),
            ],
        );
        (!signs.is_empty()).then_some(signs)
    }

    pub(super) fn matrix_mul_add(&mut self, call: &Call<'_>) -> Id {
        let op = call.row.op(ScalarType::F32);
        let ty = self.ty(call.ty);
        let accumulator =
            Operands::MatrixCSignedComponentsKHR | Operands::MatrixResultSignedComponentsKHR;
        let signs = self.signs(
            call,
            &[
                (0, Operands::MatrixASignedComponentsKHR),
                (1, Operands::MatrixBSignedComponentsKHR),
                (2, accumulator),
            ],
        );
        let written =
            call.arguments.get(3).and_then(|&argument| self.program.integer(argument)).unwrap_or(0)
                as u32;
        let mask = Some(Literal(signs.0 | written))
            .filter(|mask| mask.0 != 0 && op == Op::CooperativeMatrixMulAddKHR);
        self.emit_with(op, ty, &call.values[..3], mask.as_slice())
    }

    pub(super) fn matrix_transpose(&mut self, call: &mut Call<'_>) -> Id {
        let ty = self.argument_type(call, 0);
        let from = self.argument_type(call, 1);
        self.needs.capability(Capability::CooperativeMatrixConversionsEXT);
        let value = self.convert(call.values[1], from, ty);
        self.out.decorations.decorate(value, Decoration::CooperativeMatrixTransposeEXT);
        self.store_result(call, 0, value, ty)
    }

    pub(super) fn tensor_addressing(&mut self, call: &mut Call<'_>) -> Id {
        let op = call.row.op(ScalarType::F32);
        let ty = self.argument_type(call, 0);
        let is_store = op == Op::CooperativeMatrixStoreTensorNV;
        let matrix = if is_store { call.values[0] } else { self.load(call.place(0)) };
        let pointer = self.element_address(call, 1, 2);
        let access = self.memory_access(call.place(1), is_store).unwrap_or_default();
        let mut addressing = With::from(Addressing::None);
        let mut decoders = 0;
        for (index, value) in
            (4..call.values.len()).filter_map(|index| Some((index, call.given(index)?)))
        {
            let is_view = self.argument_type(call, index).is_parametric();
            addressing |= match decoders {
                _ if is_view => Addressing::tensor_view(value),
                0 => Addressing::decode_func(value),
                _ => Addressing::decode_vector_func(value),
            };
            decoders += u32::from(!is_view);
        }

        self.needs.op(op);
        self.needs.enumerant(addressing.value());
        let result = (!is_store).then(|| (self.ty(ty), self.id()));
        self.body
            .begin(op)
            .put(result)
            .ids(&[pointer, matrix, call.values[3]])
            .put(access)
            .put(addressing);
        result.map_or(Id(0), |(_, value)| self.store_result(call, 0, value, ty))
    }

    pub(super) fn tensor(&mut self, call: &mut Call<'_>) -> Id {
        let op = call.row.op(ScalarType::F32);
        let ty = self.argument_type(call, 2);
        let is_read = op == Op::TensorReadARM;
        let flags = call.place(0).flags;
        let tensor = self.load(call.place(0));

        let asked = TensorOperands(self.program.integer(call.arguments[3]).unwrap_or(0) as u32);
        let mut operands = With::from(TensorOperands::NoneARM);
        if let Some(value) = call.given(4) {
            operands |= TensorOperands::out_of_bounds_value_arm(value);
        }

        let coherence = self.coherence(flags);
        if let Some(scope) = coherence.scope {
            operands |= if is_read {
                TensorOperands::make_element_visible_arm(scope)
            } else {
                TensorOperands::make_element_available_arm(scope)
            };
        }

        let bits = [
            (coherence.is_nonprivate, TensorOperands::NonPrivateElementARM),
            (
                asked.contains(TensorOperands::NontemporalARM) || flags.has(Flags::NONTEMPORAL),
                TensorOperands::NontemporalARM,
            ),
        ];
        for bit in bits.into_iter().filter(|bit| bit.0) {
            operands |= bit.1;
        }

        let result = is_read.then(|| (self.ty(ty), self.id()));
        self.note_arithmetic(ty);
        self.body
            .begin(op)
            .put(result)
            .ids(&[tensor, call.values[1]])
            .put(call.given(2))
            .put(operands.non_empty());
        result.map_or(Id(0), |(_, value)| self.store_result(call, 2, value, ty))
    }
}
