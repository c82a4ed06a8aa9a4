//! What the arguments of calls on cooperative matrices, cooperative vectors and tensors must have
//! in common.

use spirant_fold::ScalarType;
use spirant_spirv::{ComponentType, CooperativeMatrixLayout, GLSLstd450, Op};
use spirant_syntax::Span;

use super::Checker;
use super::cooperative::may_be_equal;
use crate::builtins::{Feature, FunctionRow, Hook, Mode, Set};
use crate::ir::*;

// The positions of a matrix type's arguments.
pub(super) const SCOPE: usize = 0;
pub(super) const ROWS: usize = 1;
pub(super) const COLUMNS: usize = 2;
pub(super) const USE: usize = 3;

/// `gl_MatrixUseAccumulator`.
pub(super) const ACCUMULATOR: Size = Size::Literal(2);

impl Checker<'_> {
    #[cold]
    pub(super) fn check_cooperative_call(
        &mut self,
        row: &FunctionRow,
        passed: &[ExprId],
        span: Span,
    ) {
        let op = row.op(ScalarType::F32);
        let fault = self.memory_fault(row, passed).or_else(|| match row.hook {
            Hook::MatrixMulAdd => self.matrix_product_fault(passed),
            Hook::MatrixTranspose => self.transposition_fault(passed),
            Hook::Tensor => self.tensor_fault(row, passed),
            Hook::None if row.set == Set::Glsl => self.function_fault(row, passed),
            _ => self.operation_fault(op, passed).or_else(|| self.callback_fault(op, passed)),
        });
        if let Some(fault) = fault {
            error!(self, Argument, span, "these arguments do not fit together: {fault}");
        }
        if op == Op::CooperativeMatrixLoadTensorNV
            && passed.last().is_some_and(|last| last.present().is_some())
        {
            self.require(Feature::VectorDecode, span);
        }
    }

    pub(super) fn is_specialized(&self, argument: Option<&ExprId>) -> bool {
        argument.is_some_and(|&id| self.program[id].constness == Constness::Specialized)
    }

    /// Whether a size and a constant argument are equal, or may be once they are specialized.
    fn may_have(&self, size: Size, argument: ExprId) -> bool {
        self.program
            .fixed_integer(argument)
            .is_none_or(|value| may_be_equal(size, Size::Literal(value as u32)))
    }

    fn memory_fault(&self, row: &FunctionRow, passed: &[ExprId]) -> Option<&'static str> {
        let holds_numbers = |&array: &ExprId| {
            let element = self.program.types.element(self.ty(array));
            element.is_numeric() && !element.is_matrix() && !element.scalar().is_bool()
        };
        let arguments = row.parameters.get().iter().zip(passed);
        let mut arrays = arguments
            .filter(|(parameter, _)| parameter.mode == Mode::Memory)
            .map(|(_, array)| array);
        // Tensor addressing counts in components of the matrix, whatever the array holds.
        (row.hook != Hook::TensorAddressing && !arrays.all(holds_numbers))
            .then_some("the array must hold scalars or vectors")
    }

    fn operation_fault(&self, op: Op, passed: &[ExprId]) -> Option<&'static str> {
        let ty = |index: usize| self.ty(passed[index]);
        let has_each_dimension = |each: usize| {
            let given = passed.len() - 1;
            given.is_multiple_of(each)
                && may_be_equal(self.arguments_of(ty(0))[0], Size::Literal((given / each) as u32))
        };

        match op {
            Op::TensorQuerySizeARM => {
                let rank = self.arguments_of(ty(0))[0].default_value();
                (self.program.integer(passed[1]) >= Some(rank.into()))
                    .then_some("the dimension must be below the tensor's rank")
            }
            Op::TensorLayoutSetBlockSizeNV
            | Op::TensorLayoutSetDimensionNV
            | Op::TensorLayoutSetStrideNV
            | Op::TensorViewSetDimensionNV
            | Op::TensorViewSetStrideNV => {
                (!has_each_dimension(1)).then_some("each dimension needs one number")
            }
            Op::TensorLayoutSliceNV => {
                (!has_each_dimension(2)).then_some("each dimension needs an offset and a span")
            }
            Op::CooperativeVectorOuterProductAccumulateNV => (ty(0).scalar() != ty(1).scalar())
                .then_some("the two vectors must have the same type of component"),
            Op::CooperativeVectorMatrixMulNV | Op::CooperativeVectorMatrixMulAddNV => {
                self.vector_product_fault(passed)
            }
            Op::CooperativeMatrixReduceEXT => self.reduction_fault(passed),
            Op::CooperativeMatrixTransposeNV if ty(0).scalar() != ty(1).scalar() => {
                Some("the two matrices must have the same type of component")
            }
            Op::CooperativeMatrixTransposeNV
                if self.arguments_of(ty(0))[USE] == Size::Literal(0) =>
            {
                Some("the result must be a matrix B")
            }
            Op::CooperativeMatrixTransposeNV => self.transposition_fault(passed),
            Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixStoreKHR => {
                self.block_layout_fault(passed)
            }
            Op::BitCastArrayQCOM | Op::ExtractSubArrayQCOM => {
                self.array_cast_fault(op, ty(0), ty(passed.len() - 1))
            }
            Op::CompositeConstructCoopMatQCOM => self.slice_fault(ty(1), ty(0)),
            Op::CompositeExtractCoopMatQCOM => self.slice_fault(ty(0), ty(1)),
            _ => None,
        }
    }

    /// GL_NV_cooperative_vector: only `min`, `max` and `clamp` take integers, and few others take
    /// doubles.
    fn function_fault(&self, row: &FunctionRow, passed: &[ExprId]) -> Option<&'static str> {
        let ty = self.ty(passed[0]);
        let fits = match GLSLstd450(row.code(ScalarType::F32).into()) {
            _ if self.program.types.class(ty) != Some(Class::CoopVec) => true,
            GLSLstd450::FMin | GLSLstd450::FMax | GLSLstd450::FClamp => {
                ty.scalar() <= ScalarType::F64
            }
            GLSLstd450::Step | GLSLstd450::Fma => {
                (ScalarType::F16..=ScalarType::F64).contains(&ty.scalar())
            }
            _ => matches!(ty.scalar(), ScalarType::F16 | ScalarType::F32),
        };
        (!fits).then_some("the function does not take this type of component")
    }

    /// GL_KHR_cooperative_matrix, `coopMatMulAdd`.
    fn matrix_product_fault(&self, passed: &[ExprId]) -> Option<&'static str> {
        if self.is_specialized(passed.get(3)) {
            return Some("the operands cannot be a specialization constant");
        }
        // SPV_KHR_cooperative_matrix has four bits for signs, and one for saturation.
        let operands = passed.get(3).and_then(|&id| self.program.fixed_integer(id));
        if operands.is_some_and(|bits| !(0..1 << 5).contains(&bits)) {
            return Some("the operands must be 0 or `gl_MatrixOperandsSaturatingAccumulation`");
        }
        let [a, b, c] = [0, 1, 2].map(|index| self.arguments_of(self.ty(passed[index])));
        let pairs = [
            (a[SCOPE], b[SCOPE]),
            (a[SCOPE], c[SCOPE]),
            (a[COLUMNS], b[ROWS]),
            (a[ROWS], c[ROWS]),
            (b[COLUMNS], c[COLUMNS]),
        ];
        let fits = pairs.into_iter().all(|(first, second)| may_be_equal(first, second));
        let has_use = |(matrix, wanted): (&[Size], u32)| {
            matrix.get(USE).is_none_or(|&own| may_be_equal(own, Size::Literal(wanted)))
        };
        if fits && [a, b, c].into_iter().zip(0..).all(has_use) {
            return None;
        }
        Some(
            "the matrices must be A of M by K, B of K by N and an accumulator of M by N, in one \
             scope",
        )
    }

    fn transposition_fault(&self, passed: &[ExprId]) -> Option<&'static str> {
        let [to, from] = [0, 1].map(|index| self.arguments_of(self.ty(passed[index])));
        let pairs = [
            (from[SCOPE], to[SCOPE]),
            (from[ROWS], to[COLUMNS]),
            (from[COLUMNS], to[ROWS]),
            (from[USE], ACCUMULATOR),
        ];
        let fits = pairs.into_iter().all(|(first, second)| may_be_equal(first, second));
        (!fits || to[USE] == ACCUMULATOR || to[USE] == from[USE]).then_some(
            "a transposition makes a factor of N by M from an accumulator of M by N, in one scope",
        )
    }

    /// GL_NV_cooperative_matrix2, `coopMatReduceNV`.
    fn reduction_fault(&self, passed: &[ExprId]) -> Option<&'static str> {
        let [to, from] = [0, 1].map(|index| self.arguments_of(self.ty(passed[index])));
        let is_kept = |side: usize| may_be_equal(from[side], to[side]);
        let is_halved = |side: usize| match to[side] {
            Size::Literal(half) => may_be_equal(from[side], Size::Literal(half.saturating_mul(2))),
            _ => true,
        };
        // The ways are by row, by column, by both, and by blocks of 2 by 2.
        let fits = match self.program.fixed_integer(passed[2]) {
            None => return Some("the way to reduce cannot be specialized"),
            Some(1) => is_kept(ROWS),
            Some(2) => is_kept(COLUMNS),
            Some(3) => true,
            Some(4) => is_halved(ROWS) && is_halved(COLUMNS),
            Some(_) => {
                return Some(
                    "the way to reduce must be one of the `gl_CooperativeMatrixReduce…` constants",
                );
            }
        };
        let accumulates =
            may_be_equal(from[USE], ACCUMULATOR) && may_be_equal(to[USE], ACCUMULATOR);
        if fits && is_kept(SCOPE) && accumulates {
            return None;
        }
        Some(
            "a reduction is from an accumulator to one of the same scope, and of the size that \
             it gives",
        )
    }

    /// GL_ARM_cooperative_matrix_layouts: a block has 4 rows of 16 bytes, and the stride counts the
    /// blocks that are interleaved.
    fn block_layout_fault(&self, passed: &[ExprId]) -> Option<&'static str> {
        let along = match CooperativeMatrixLayout(self.program.fixed_integer(passed[4])? as u32) {
            CooperativeMatrixLayout::RowMajorKHR | CooperativeMatrixLayout::ColumnMajorKHR => {
                return None;
            }
            CooperativeMatrixLayout::RowBlockedInterleavedARM => COLUMNS,
            CooperativeMatrixLayout::ColumnBlockedInterleavedARM => ROWS,
            _ => {
                return Some(
                    "the layout must be one of the `gl_CooperativeMatrixLayout…` constants",
                );
            }
        };
        let stride = self
            .program
            .fixed_integer(passed[3])
            .or(self.is_specialized(passed.get(3)).then_some(1));
        let Some(stride @ (1 | 2 | 4)) = stride else {
            return Some("a blocked layout needs a stride of 1, 2 or 4");
        };
        let matrix = self.arguments_of(self.ty(passed[0]));
        let is_whole = |side: usize| {
            let one = if side == ROWS { 4 } else { 128 / self.ty(passed[0]).scalar().bits() };
            let block = if side == along { one * stride as u32 } else { one };
            !matches!(matrix[side], Size::Literal(size) if size % block != 0)
        };
        (!is_whole(ROWS) || !is_whole(COLUMNS))
            .then_some("a blocked layout needs a matrix of whole blocks")
    }

    /// GL_NV_cooperative_vector, `coopVecMatMulNV`.
    fn vector_product_fault(&self, passed: &[ExprId]) -> Option<&'static str> {
        let &[result, input, interpretation, .., rows, columns, _, _, _] = passed else {
            return None;
        };
        let count = |vector: ExprId| self.arguments_of(self.ty(vector))[0];
        let is_packed = self.program.fixed_integer(interpretation).is_none_or(|value| {
            [ComponentType::SignedInt8PackedNV, ComponentType::UnsignedInt8PackedNV]
                .contains(&ComponentType(value as u32))
        });
        if !is_word_or_half(self.ty(result).scalar()) {
            Some("the result must be of `float16_t`, `float`, `int` or `uint`")
        } else if !self.may_have(count(result), rows)
            || !is_packed && !self.may_have(count(input), columns)
        {
            Some("the result must have M components, and the input K")
        } else {
            None
        }
    }
}

pub(super) fn is_word_or_half(scalar: ScalarType) -> bool {
    matches!(scalar, ScalarType::F16 | ScalarType::F32 | ScalarType::I32 | ScalarType::U32)
}
