//! What the arrays and callbacks of calls on cooperative matrices and tensors must be.

use super::Checker;
use super::cooperative::may_be_equal;
use super::cooperative_calls::{ACCUMULATOR, COLUMNS, ROWS, SCOPE, USE, is_word_or_half};
use crate::builtins::FunctionRow;
use crate::ir::*;
use spirant_spirv::Op;

impl Checker<'_> {
    /// What is wrong with the functions that are passed to an operation on a cooperative matrix.
    pub(super) fn callback_fault(&self, op: Op, passed: &[ExprId]) -> Option<&'static str> {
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

    /// The bits of an array of plain numbers, and `Some(None)` if its size is specialized.
    pub(super) fn array_bits(&self, array: Type) -> Option<Option<u64>> {
        let (element, size) = self.program.types.as_array(array)?;
        match size {
            _ if !element.is_scalar() => None,
            Size::Literal(size) => Some(Some(u64::from(size) * u64::from(element.scalar().bits()))),
            Size::Specialized(..) => Some(None),
            Size::Unsized => None,
        }
    }

    /// GL_QCOM_cooperative_matrix_conversion, `bitcastQCOM` and `extractSubArrayQCOM`.
    pub(super) fn array_cast_fault(&self, op: Op, from: Type, to: Type) -> Option<&'static str> {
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
    pub(super) fn slice_fault(&self, matrix: Type, array: Type) -> Option<&'static str> {
        let component = matrix.scalar();
        let sizes = self.arguments_of(matrix);
        if !may_be_equal(sizes[SCOPE], Size::Literal(spirant_spirv::Scope::Subgroup.0)) {
            return Some("the matrix's scope must be `gl_ScopeSubgroup`");
        }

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
    pub(super) fn tensor_fault(
        &self,
        row: &FunctionRow,
        passed: &[ExprId],
    ) -> Option<&'static str> {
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
