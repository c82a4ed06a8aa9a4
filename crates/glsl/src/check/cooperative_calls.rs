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
const SCOPE: usize = 0;
const ROWS: usize = 1;
const COLUMNS: usize = 2;
const USE: usize = 3;

/// `gl_MatrixUseAccumulator`.
const ACCUMULATOR: Size = Size::Literal(2);

impl Checker<'_> {
    /// What is wrong with the functions that are passed to an operation on a cooperative matrix.
    fn callback_fault(&self, op: Op, passed: &[ExprId]) -> Option<&'static str> {
        let types = &self.program.types;
        let matrix = self.ty(passed[0]);
        let component = matrix.component();
        let operand = passed.get(1).map_or(Type::ERROR, |&id| self.ty(id));
        let is_computed = |id: ExprId| !matches!(self.program[id].kind, ExprKind::Function(_));
        if passed.iter().any(|&id| self.ty(id) == Type::simple(Simple::Function) && is_computed(id))
        {
            return Some("a function must be passed by its name alone");
        }

        let functions = passed.iter().filter_map(|&id| {
            if let ExprKind::Function(function) = self.program[id].kind {
                Some(&self.program[function])
            } else {
                None
            }
        });

        for (position, function) in functions.enumerate() {
            let parameters: Vec<Type> =
                function.parameters().map(|id| self.program[id].ty).collect();
            let is_vector = function.result.component() == component
                && function.result.is_vector()
                && [2, 4, 8].contains(&function.result.rows());
            let returns_right_type =
                if position == 0 { function.result == component } else { is_vector };
            if function.parameters().any(|id| self.program[id].qualifiers.storage != Storage::Const)
            {
                return Some("the function's parameters must all be `const in`");
            } else if !returns_right_type {
                return Some(
                    "the function must return the matrix's component, and a second function 2, 4 \
                     or 8 of them",
                );
            }

            let fits = match op {
                Op::CooperativeMatrixReduceEXT => {
                    parameters == [component; 2] && operand.scalar() == matrix.scalar()
                }
                Op::CooperativeMatrixPerElementOpEXT => {
                    let extra = passed[3..]
                        .iter()
                        .map(|&id| if self.ty(id) == matrix { component } else { self.ty(id) });
                    operand == matrix
                        && [Type::UINT, Type::UINT, component]
                            .into_iter()
                            .chain(extra)
                            .eq(parameters)
                }
                _ => {
                    // A function that decodes gets a block, its coordinates, and those within it.
                    let dimensions = self.arguments_of(self.ty(passed[3]))[0].default_value();
                    let is_coordinate = |ty: Type| {
                        ty.is_array()
                            && types.element(ty) == Type::UINT
                            && types.parts(ty) == dimensions
                    };
                    match parameters[..] {
                        [block, outer, inner] => {
                            block.is_reference() && is_coordinate(outer) && is_coordinate(inner)
                        }
                        _ => false,
                    }
                }
            };
            if !fits {
                return Some(
                    "the function does not take the parameters that this operation passes",
                );
            }
        }
        None
    }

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

    fn is_specialized(&self, argument: Option<&ExprId>) -> bool {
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
            "the matrices must be A of M by K, B of K by N and an accumulator of M by N, in one scope",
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
            "a reduction is from an accumulator to one of the same scope, and of the size that it gives",
        )
    }

    /// GL_ARM_cooperative_matrix_layouts: a block is 4 by 4 times the stride.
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
            let block = if side == along { 4 * stride as u32 } else { 4 };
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

    /// The bits of an array of plain numbers, and `Some(None)` if its size is specialized.
    fn array_bits(&self, array: Type) -> Option<Option<u64>> {
        let (element, size) = self.program.types.as_array(array)?;
        match size {
            _ if !element.is_scalar() => None,
            Size::Literal(size) => Some(Some(u64::from(size) * u64::from(element.scalar().bits()))),
            Size::Specialized(..) => Some(None),
            Size::Unsized => None,
        }
    }

    /// GL_QCOM_cooperative_matrix_conversion, `bitcastQCOM` and `extractSubArrayQCOM`.
    fn array_cast_fault(&self, op: Op, from: Type, to: Type) -> Option<&'static str> {
        let [source, target] = [from, to].map(|array| self.program.types.element(array).scalar());
        let bits = self.array_bits(from).zip(self.array_bits(to));
        let Some((before, after)) =
            bits.filter(|_| is_word_or_half(source) && is_word_or_half(target))
        else {
            return Some(
                "the arrays must have a size, and hold `float16_t`, `float`, `int` or `uint`",
            );
        };
        if op == Op::ExtractSubArrayQCOM {
            return (source != target).then_some("the arrays must have the same type of element");
        }
        before
            .zip(after)
            .is_some_and(|(before, after)| before != after)
            .then_some("the arrays must have as many bytes")
    }

    /// GL_QCOM_cooperative_matrix_conversion: an array holds one invocation's row of a matrix, or
    /// its column of B.
    fn slice_fault(&self, matrix: Type, array: Type) -> Option<&'static str> {
        let component = matrix.scalar();
        let sizes = self.arguments_of(matrix);
        let element = self.program.types.element(array);
        let Some(given) = self
            .array_bits(array)
            .filter(|_| element == matrix.component() || element == Type::UINT)
        else {
            return Some("the array must have a size, and hold the matrix's components or `uint`");
        };

        let Size::Literal(usage) = sizes[USE] else { return None };
        let is_accumulator = sizes[USE] == ACCUMULATOR;
        let integer_bits = if is_accumulator { 32 } else { 8 };
        let is_supported = if component.is_float() {
            is_word_or_half(component)
        } else {
            component.bits() == integer_bits
        };
        let fits = match sizes[if usage == 1 { ROWS } else { COLUMNS }] {
            Size::Literal(length) => {
                let bits = u64::from(length) * u64::from(component.bits());
                (is_accumulator || bits == 256) && given.is_none_or(|given| given == bits)
            }
            // A literal size cannot follow one that is specialized.
            _ => given.is_none(),
        };
        (!is_supported || !fits)
            .then_some("the array must hold one row of the matrix, which for a factor is 32 bytes")
    }

    /// GL_ARM_tensors. Bit 0 of the operands is for nontemporal, and bit 1 for a value out of
    /// bounds.
    fn tensor_fault(&self, row: &FunctionRow, passed: &[ExprId]) -> Option<&'static str> {
        let types = &self.program.types;
        let [tensor, coordinates, data] = [0, 1, 2].map(|index| self.ty(passed[index]));
        let element = types
            .as_array(data)
            .filter(|&(_, size)| size != Size::Unsized)
            .map_or(data, |(element, _)| element);
        let operands = self.program.integer(passed[3]).unwrap_or(0);
        let fill = passed.get(4).and_then(|id| id.present()).map(|id| self.ty(id));
        let forbidden =
            if row.has(FunctionRow::READS) { Flags::WRITE_ONLY } else { Flags::READ_ONLY };

        if types.parts(coordinates) != self.arguments_of(tensor)[0].default_value() {
            Some("there must be a coordinate for each dimension of the tensor")
        } else if self.is_specialized(passed.get(3)) || operands > 3 {
            Some("the operands must be `gl_TensorOperands…` constants that are not specialized")
        } else if element != tensor.component()
            || fill != (operands & 2 != 0).then(|| tensor.component())
        {
            Some(
                "the data, and the value for out of bounds if the operands ask for one, must \
                 have the tensor's type",
            )
        } else {
            let is_forbidden =
                self.memory_of(passed[0]).is_some_and(|(_, flags)| flags.has(forbidden));
            is_forbidden.then_some("the tensor's memory qualifier forbids this")
        }
    }
}

fn is_word_or_half(scalar: ScalarType) -> bool {
    matches!(scalar, ScalarType::F16 | ScalarType::F32 | ScalarType::I32 | ScalarType::U32)
}
