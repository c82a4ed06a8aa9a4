//! Binary operators and conversions.

use smallvec::SmallVec;
use spirant_fold::{ScalarType, encode_float};
use spirant_spirv::{Capability, Id, Op, SelectionControl};
use spirant_syntax::ast::BinaryOp;

use super::{Generator, Ids};
use crate::builtins::Extension;
use crate::gather::Gather;
use crate::ir::*;

impl Generator<'_> {
    #[inline(never)]
    pub(super) fn binary_chain(&mut self, id: ExprId) -> Id {
        let mut pending = SmallVec::<[ExprId; 4]>::new();
        let mut first = id;
        while let ExprKind::Binary(_, left, _) = self.program[first].kind {
            if self.program[first].constness != self.program[id].constness
                || self.is_specializing && self.expressions.contains_key(&first)
            {
                break;
            }
            pending.push(first);
            first = left;
        }

        // A compound assignment reads its target after its right side has run.
        let mut value =
            (!matches!(self.program[first].kind, ExprKind::Current)).then(|| self.value(first));
        for &id in pending.iter().rev() {
            let ExprKind::Binary(op, left, right) = self.program[id].kind else { continue };
            let is_lazy = matches!(op, BinaryOp::LogicalAnd | BinaryOp::LogicalOr)
                && !self.is_trivial(right, 2);
            value = Some(match value {
                Some(left) if is_lazy => self.short_circuit(op, left, right),
                _ => {
                    let b = self.value(right);
                    let a = value.unwrap_or_else(|| self.value(left));
                    self.begin_operation(id);
                    self.binary(
                        op,
                        self.program[id].ty,
                        (a, self.program[left].ty),
                        (b, self.program[right].ty),
                    )
                }
            });
            self.style = super::Style::default();
        }
        value.unwrap_or_default()
    }

    #[inline(never)]
    fn short_circuit(&mut self, op: BinaryOp, left: Id, right: ExprId) -> Id {
        let goes_on = if op == BinaryOp::LogicalOr {
            self.typed(Op::LogicalNot, Type::BOOL, &[left])
        } else {
            left
        };
        let before = self.block.unwrap_or_default();
        self.begin_if(goes_on, SelectionControl::None, false);
        let right = self.value(right);
        let after = self.block.unwrap_or_default();
        self.end_if();
        self.typed(Op::Phi, Type::BOOL, &[left, before, right, after])
    }

    #[inline(never)]
    fn binary(&mut self, op: BinaryOp, ty: Type, a: (Id, Type), b: (Id, Type)) -> Id {
        self.note_arithmetic(a.1);
        self.note_arithmetic(b.1);
        if matches!(op, BinaryOp::Equal | BinaryOp::NotEqual) {
            return self.compare(op, a.1, a.0, b.0);
        }
        if op == BinaryOp::Divide && a.1.is_matrix() && b.1.is_scalar() {
            // One division is within the precision that is asked of each, and rounds as glslang's
            // modules do.
            let one = self.scalar(b.1, encode_float(b.1.scalar(), 1.0));
            let reciprocal = self.typed(Op::FDiv, b.1, &[one, b.0]);
            return self.typed(Op::MatrixTimesScalar, ty, &[a.0, reciprocal]);
        }

        if op == BinaryOp::Multiply && !(a.1.is_scalar() && b.1.is_scalar()) {
            let is_matrix =
                |ty: Type| ty.is_matrix() || self.program.types.is_cooperative_matrix(ty);
            let (whole, scalar) = if a.1.is_scalar() { (b, a) } else { (a, b) };
            let product = match (a.1.is_matrix(), b.1.is_matrix()) {
                _ if scalar.1.is_scalar() && is_matrix(whole.1) => {
                    Some((Op::MatrixTimesScalar, [whole.0, scalar.0]))
                }
                _ if scalar.1.is_scalar() => {
                    ty.scalar().is_float().then_some((Op::VectorTimesScalar, [whole.0, scalar.0]))
                }
                (true, true) => Some((Op::MatrixTimesMatrix, [a.0, b.0])),
                (true, false) => Some((Op::MatrixTimesVector, [a.0, b.0])),
                (false, true) => Some((Op::VectorTimesMatrix, [a.0, b.0])),
                (false, false) => None,
            };
            if let Some((op, operands)) = product {
                return self.typed(op, ty, &operands);
            }
        }
        self.componentwise(binary_instruction(op, a.1.scalar()), ty, &[a, b])
    }

    /// Applies an instruction for scalars and vectors, widening scalar operands and taking matrices
    /// by column.
    #[inline]
    pub(super) fn componentwise(&mut self, op: Op, ty: Type, operands: &[(Id, Type)]) -> Id {
        self.note_arithmetic(ty);
        let shape = if ty.is_matrix() { ty.column() } else { ty };
        let widened: SmallVec<[Id; 2]> = operands
            .iter()
            .map(|&(value, own)| {
                if own.is_scalar() {
                    self.splat(value, shape.with_scalar(own.scalar()))
                } else {
                    value
                }
            })
            .gather();
        if !ty.is_matrix() {
            return self.typed(op, ty, &widened);
        }

        let mut columns = Ids::new();
        for column in 0..ty.columns() {
            let part = |(&value, operand): (&Id, &(Id, Type))| {
                if operand.1.is_matrix() {
                    self.extract(value, operand.1.column(), &[column])
                } else {
                    value
                }
            };
            let parts: Ids = widened.iter().zip(operands).map(part).gather();
            columns.push(self.typed(op, shape, &parts));
        }
        self.composite(ty, &columns)
    }

    fn compare(&mut self, op: BinaryOp, ty: Type, a: Id, b: Id) -> Id {
        let types = &self.program.types;
        let is_equal = op == BinaryOp::Equal;
        if ty.is_reference() {
            let [a, b] =
                [a, b].map(|reference| self.convert(reference, ty, Type::of(ScalarType::U64)));
            return self.compare(op, Type::of(ScalarType::U64), a, b);
        } else if ty.is_scalar() || types.is_vector(ty) {
            let each = self.typed(
                binary_instruction(op, ty.scalar()),
                ty.with_scalar(ScalarType::Bool),
                &[a, b],
            );
            return if ty.is_scalar() {
                each
            } else {
                self.plain(|this| {
                    this.typed(if is_equal { Op::All } else { Op::Any }, Type::BOOL, &[each])
                })
            };
        }

        let join = |this: &mut Self, so_far: Id, next: Id| {
            this.plain(|this| {
                this.typed(
                    if is_equal { Op::LogicalAnd } else { Op::LogicalOr },
                    Type::BOOL,
                    &[so_far, next],
                )
            })
        };

        if let Some((element, size)) =
            types.as_array(ty).filter(|it| !matches!(it.1, Size::Literal(..=32)))
        {
            let start = self.scalar(Type::BOOL, is_equal.into());
            let mut result = self.spill(start, Type::BOOL);
            let arrays = [a, b].map(|array| self.spill(array, ty));
            self.style = super::Style::default();
            self.count_up(size, |this, index| {
                let [a, b] = arrays.map(|mut array| {
                    this.step_to_element(&mut array, index, None);
                    this.load(&mut array)
                });
                let next = this.compare(op, element, a, b);
                let so_far = this.load(&mut result);
                let joined = join(this, so_far, next);
                this.store(&mut result, joined);
            });
            return self.load(&mut result);
        }

        let mut result = None;
        for (index, part) in (0..types.parts(ty)).map(|index| (index, types.part(ty, index))) {
            if self.is_too_large() {
                break;
            }
            let [a, b] = [a, b].map(|whole| self.extract(whole, part, &[index]));
            let next = self.compare(op, part, a, b);
            result = Some(result.map_or(next, |so_far| join(self, so_far, next)));
        }
        result.unwrap_or_default()
    }

    pub(super) fn convert(&mut self, value: Id, from: Type, to: Type) -> Id {
        if from == to {
            return value;
        }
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
        if !from.same_shape(to)
            && types.is_cooperative_matrix(to)
            && types.as_parametric(from).map(|it| it.arguments.get(3))
                != types.as_parametric(to).map(|it| it.arguments.get(3))
        {
            let is_vendor = self.program.extensions.has(Extension::NV_cooperative_matrix2);
            self.needs.capability(if is_vendor {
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
            (true, false) => {
                if target.is_signed() {
                    Op::ConvertFToS
                } else {
                    Op::ConvertFToU
                }
            }
            (false, true) => {
                if source.is_signed() {
                    Op::ConvertSToF
                } else {
                    Op::ConvertUToF
                }
            }
            (false, false) => return self.convert_integer(value, from, to),
        };
        if to.is_matrix() {
            self.componentwise(op, to, &[(value, from)])
        } else {
            self.typed(op, to, &[value])
        }
    }

    fn convert_boolean(&mut self, value: Id, from: Type, to: Type) -> Id {
        let number = if to.scalar().is_bool() { from } else { to };
        if number.scalar() > ScalarType::F64 {
            let wide = self.convert(value, from, from.with_scalar(ScalarType::F32));
            return self.convert(wide, from.with_scalar(ScalarType::F32), to);
        }

        let zero = self.filled(number, 0);
        if to.scalar().is_bool() {
            return self.plain(|this| {
                this.typed(
                    binary_instruction(BinaryOp::NotEqual, from.scalar()),
                    to,
                    &[value, zero],
                )
            });
        }
        let one = self.filled(to, encode_float(to.scalar(), 1.0));
        self.typed(Op::Select, to, &[value, one, zero])
    }

    fn convert_integer(&mut self, mut value: Id, from: Type, to: Type) -> Id {
        let source = from.scalar();
        let target = to.scalar();
        let is_direct = source.is_signed() && source.bits() != target.bits();
        let resized = ScalarType::integer(target.bits(), source.is_signed())
            .filter(|_| !is_direct)
            .map_or(to, |scalar| to.with_scalar(scalar));
        if source.bits() != target.bits() {
            // Before SPIR-V 1.4 a specialization constant cannot be extended with zeros, so the
            // sign's bits are masked off.
            let is_masked = self.is_specializing
                && !source.is_signed()
                && self.version < spirant_spirv::Version::V1_4;
            value = self.typed(
                if source.is_signed() || is_masked { Op::SConvert } else { Op::UConvert },
                resized,
                &[value],
            );
            if is_masked && source.bits() < target.bits() {
                let mask = self.filled(resized, source.mask());
                value = self.typed(Op::BitwiseAnd, resized, &[value, mask]);
            }
        }

        if resized == to {
            value
        } else if self.is_specializing {
            let zero = self.filled(to, 0);
            self.typed(Op::IAdd, to, &[value, zero])
        } else {
            self.typed(Op::Bitcast, to, &[value])
        }
    }
}
