//! Conversions between types.

use super::Generator;
use crate::builtins::Extension;
use crate::ir::*;
use spirant_fold::{ScalarType, encode_float};
use spirant_spirv::{Capability, Id, Op};
use spirant_syntax::ast::BinaryOp;

impl Generator<'_> {
    /// GLSL §5.4.1, and the conversions between addresses and what they stand for.
    #[inline]
    pub(super) fn convert(&mut self, value: Id, from: Type, to: Type) -> Id {
        if from == to { value } else { self.convert_other(value, from, to) }
    }

    #[inline(never)]
    fn convert_other(&mut self, value: Id, from: Type, to: Type) -> Id {
        let types = &self.program.types;
        if !types.is_arithmetic(from) || !types.is_arithmetic(to) {
            let op = match (from.is_scalar(), to.is_scalar()) {
                _ if to == Type::simple(Simple::AccelerationStructure) => {
                    Op::ConvertUToAccelerationStructureKHR
                }
                (true, _) => Op::ConvertUToPtr,
                (_, true) => Op::ConvertPtrToU,
                _ => Op::Bitcast,
            };
            return self.typed(op, to, &[value]);
        }

        let source = from.scalar();
        let target = to.scalar();
        let usage = |ty| types.as_parametric(ty).map(|matrix| matrix.arguments.get(3));
        if !from.same_shape(to) && types.is_cooperative_matrix(to) && usage(from) != usage(to) {
            let is_vendor = self.program.extensions.has(Extension::NV_cooperative_matrix2);
            self.module.needs.capability(if is_vendor {
                Capability::CooperativeMatrixConversionsNV
            } else {
                Capability::CooperativeMatrixConversionsEXT
            });
            if source == target {
                return self.typed(Op::CooperativeMatrixConvertUseEXT, to, &[value]);
            }
        }

        // The storage extensions allow a change of width and nothing else.
        let is_resized = source.is_float() == target.is_float()
            && !source.is_bool()
            && !target.is_bool()
            && source.bits() != target.bits();
        if !is_resized
            || source.is_unsigned() && target.is_signed() && target.bits() < 32
            || from.is_matrix()
            || self.is_specializing
        {
            self.note_arithmetic(from);
            self.note_arithmetic(to);
        }

        // `OpFConvert` must change the width, and is all that takes a microscaling type.
        let is_indirect = match (source.is_float(), target.is_float()) {
            (true, true) => source.bits() == target.bits() && from.is_numeric(),
            (true, false) => source >= ScalarType::E2M1,
            _ => false,
        };
        let op = match (source.is_float(), target.is_float()) {
            _ if source.is_bool() || target.is_bool() => {
                return self.convert_boolean(value, from, to);
            }
            _ if source == target => Op::Bitcast,
            _ if is_indirect => {
                let wide = self.convert(value, from, from.with_scalar(ScalarType::F32));
                return self.convert(wide, from.with_scalar(ScalarType::F32), to);
            }
            (true, true) => Op::FConvert,
            (true, false) if target.is_signed() => Op::ConvertFToS,
            (true, false) => Op::ConvertFToU,
            (false, true) if source.is_signed() => Op::ConvertSToF,
            (false, true) => Op::ConvertUToF,
            (false, false) => return self.convert_integer(value, from, to),
        };
        if to.is_matrix() {
            self.componentwise(op, to, &[(value, from)])
        } else {
            self.typed(op, to, &[value])
        }
    }

    pub(super) fn convert_boolean(&mut self, value: Id, from: Type, to: Type) -> Id {
        let number = if to.scalar().is_bool() { from } else { to };
        // The floats after `F64` in the list of scalars can only be converted, not compared or
        // selected.
        if number.scalar() > ScalarType::F64 {
            let wide = self.convert(value, from, from.with_scalar(ScalarType::F32));
            return self.convert(wide, from.with_scalar(ScalarType::F32), to);
        }

        let zero = self.filled(number, 0);
        if to.scalar().is_bool() {
            let differs = binary_instruction(BinaryOp::NotEqual, from.scalar());
            return self.plain(|this| this.typed(differs, to, &[value, zero]));
        }
        let one = self.filled(to, encode_float(to.scalar(), 1.0));
        self.typed(Op::Select, to, &[value, one, zero])
    }

    pub(super) fn convert_integer(&mut self, mut value: Id, from: Type, to: Type) -> Id {
        let source = from.scalar();
        let target = to.scalar();

        // The width changes first, extending as the source's sign says, and then the sign.
        let is_direct = source.is_signed() && source.bits() != target.bits();
        let resized = ScalarType::integer(target.bits(), source.is_signed())
            .filter(|_| !is_direct)
            .map_or(to, |scalar| to.with_scalar(scalar));
        if source.bits() != target.bits() {
            // Before SPIR-V 1.4 a specialization constant cannot be extended with zeros, so the
            // sign's bits are masked off.
            let is_masked = self.is_specializing
                && !source.is_signed()
                && self.module.version < spirant_spirv::Version::V1_4;
            let op = if source.is_signed() || is_masked { Op::SConvert } else { Op::UConvert };
            value = self.typed(op, resized, &[value]);
            if is_masked && source.bits() < target.bits() {
                let mask = self.filled(resized, source.mask());
                value = self.typed(Op::BitwiseAnd, resized, &[value, mask]);
            }
        }

        if resized == to {
            value
        } else if self.is_specializing {
            // A shader's `OpSpecConstantOp` has no `OpBitcast`, but a sum may change the sign.
            let zero = self.filled(to, 0);
            self.typed(Op::IAdd, to, &[value, zero])
        } else {
            self.typed(Op::Bitcast, to, &[value])
        }
    }
}
