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
        let mut signs = Operands::NoneKHR;
        for &(index, bit) in bits {
            if self.argument_type(call, index).scalar().is_signed() {
                signs |= bit;
            }
        }
        signs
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

        // The shader's own operands say whether the sum saturates.
        let written =
            call.arguments.get(3).and_then(|&argument| self.program.integer(argument)).unwrap_or(0)
                as u32;
        let mask = Some(Literal(signs.0 | written))
            .filter(|mask| mask.0 != 0 && op == Op::CooperativeMatrixMulAddKHR);
        self.emit_with(op, ty, &call.operands()[..3], mask.as_slice())
    }

    pub(super) fn matrix_transpose(&mut self, call: &mut Call<'_>) {
        let ty = self.argument_type(call, 0);
        let from = self.argument_type(call, 1);
        self.module.needs.capability(Capability::CooperativeMatrixConversionsEXT);
        let value = self.convert(call.operand(1), from, ty);
        self.module.decorations.decorate(value, Decoration::CooperativeMatrixTransposeEXT);
        self.store_result(call, 0, value, ty);
    }

    #[cold]
    pub(super) fn tensor_addressing(&mut self, call: &mut Call<'_>) {
        let op = call.row.op(ScalarType::F32);
        let ty = self.argument_type(call, 0);
        let is_store = op == Op::CooperativeMatrixStoreTensorNV;
        // A load needs the old matrix too, for the elements that it clips.
        let matrix = if is_store { call.operand(0) } else { self.load(call.place(0)) };
        let pointer = self.element_address(call, 1, 2);
        let access = self.memory_access(call.place(1), is_store).unwrap_or_default();

        // After the layout come a view and up to two decoding functions, all optional.
        let mut addressing = With::from(Addressing::None);
        let mut decoders = 0;
        for index in 4..call.values.len() {
            let Some(value) = call.given(index) else { continue };
            let is_view = self.argument_type(call, index).is_parametric();
            addressing |= match decoders {
                _ if is_view => Addressing::tensor_view(value),
                0 => Addressing::decode_func(value),
                _ => Addressing::decode_vector_func(value),
            };
            decoders += u32::from(!is_view);
        }

        self.module.needs.op(op);
        self.module.needs.enumerant(addressing.value());
        let result = (!is_store).then(|| (self.ty(ty), self.module.id()));
        self.function
            .body
            .begin(op)
            .put(result)
            .ids(&[pointer, matrix, call.operand(3)])
            .put(access)
            .put(addressing);
        if let Some((_, value)) = result {
            self.store_result(call, 0, value, ty);
        }
    }

    #[cold]
    pub(super) fn tensor(&mut self, call: &mut Call<'_>) {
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

        if coherence.is_nonprivate {
            operands |= TensorOperands::NonPrivateElementARM;
        }
        if asked.contains(TensorOperands::NontemporalARM) || flags.has(Flags::NONTEMPORAL) {
            operands |= TensorOperands::NontemporalARM;
        }

        let result = is_read.then(|| (self.ty(ty), self.module.id()));
        self.note_arithmetic(ty);
        self.function
            .body
            .begin(op)
            .put(result)
            .ids(&[tensor, call.operand(1)])
            .put(call.given(2))
            .put(operands.non_empty());
        if let Some((_, value)) = result {
            self.store_result(call, 2, value, ty);
        }
    }
}
