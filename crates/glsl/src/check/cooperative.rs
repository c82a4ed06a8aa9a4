//! Types that take arguments: long vectors, cooperative matrices and vectors, and tensors.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_spirv::Op;
use spirant_syntax::Span;
use spirant_syntax::ast::{self, Name};

use super::Checker;
use crate::builtins::{Feature, FunctionRow, Hook, Meaning, Mode};
use crate::ir::*;

impl Checker<'_> {
    /// The type that an argument of another type names, if it names one.
    pub(super) fn type_argument(&mut self, id: ast::ExprId) -> Option<Type> {
        match self.ast[id] {
            ast::Expr { kind: ast::ExprKind::Name(symbol), span } => self.find_type(Name { symbol, span }),
            ast::Expr { kind: ast::ExprKind::Type(ty), .. } => Some(self.type_specifier(ty)),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn template_type(&mut self, name: Name, arguments: ast::List<ast::ExprId>) -> Type {
        self.try_template_type(name, &self.ast[arguments]).unwrap_or(Type::ERROR)
    }

    fn try_template_type(&mut self, name: Name, mut arguments: &[ast::ExprId]) -> Option<Type> {
        let (rows, span) = (self.predefined(name.symbol), name.span);
        let (row, (class, mut scalar), _) =
            self.best_row(
                rows,
                |it| if let Meaning::Template(class, scalar) = it { Some((class, scalar)) } else { None },
            )?;
        self.require_name(row.gate, name).then_some(())?;
        let mut component = None;
        if !matches!(class, Class::CoopMatNv | Class::TensorLayout | Class::TensorView) {
            let element = arguments.split_off_first().and_then(|&first| self.type_argument(first));
            let allows_bool = matches!(class, Class::Vector | Class::Tensor);
            match element {
                Some(Type::ERROR) => return None,
                Some(ty) if class == Class::CoopMat && matches!(ty.kind(), Kind::Intrinsic(_)) => component = Some(ty),
                Some(ty) if ty.is_scalar() && (allows_bool || ty != Type::BOOL) => scalar = ty.scalar(),
                _ => return invalid!(self, span, "the first argument of `{}` must be a scalar type", class.name()),
            }
        }
        let least = i128::from(matches!(class, Class::Vector | Class::CoopVec | Class::Tensor));
        let mut sizes = SmallVec::<[Size; 4]>::new();
        for &argument in arguments {
            sizes.push(match self.ast[argument].kind {
                ast::ExprKind::Bool(value) if class == Class::TensorView => Size::Literal(value.into()),
                _ => self.size(argument, "an argument of a type", least)?,
            });
        }
        if class == Class::CoopMatNv && sizes.len() == 4 {
            let bits = sizes.remove(0).default_value();
            let float = [ScalarType::F16, ScalarType::F32, ScalarType::F64].into_iter().find(|it| it.bits() == bits);
            let sized = if scalar.is_float() { float } else { ScalarType::integer(bits, scalar.is_signed()) };
            let Some(sized) = sized else {
                return invalid!(self, span, "`{}` has no components of {bits} bits", self.text(name.symbol));
            };
            scalar = sized;
        } else if class == Class::CoopMatNv {
            sizes.clear();
        }
        Some(self.parametric_type(scalar, Parametric { class, component, arguments: sizes }, span))
    }

    fn parametric_type(&mut self, scalar: ScalarType, written: Parametric, span: Span) -> Type {
        let Parametric { class, component, mut arguments } = written;
        let first = arguments.first().map_or(0, |size| size.default_value());
        let is_valid = match (class, &arguments[..]) {
            (Class::Vector | Class::CoopVec, [_]) => first <= Type::MAX_ROWS,
            (Class::Tensor, [Size::Literal(_)]) | (Class::CoopMatNv, [_, _, _]) => true,
            (Class::CoopMat, [_, _, _, usage]) => usage.default_value() <= 2,
            (Class::TensorLayout, [_] | [_, _]) | (Class::TensorView, [_, ..]) => {
                (1..=5).contains(&first) && arguments.len() <= 7
            }
            _ => false,
        };
        if !is_valid {
            error!(self, span, "these are not the arguments that `{}` takes", class.name());
            return Type::ERROR;
        }
        match (class, scalar) {
            (Class::Vector, _) if matches!(arguments[0], Size::Literal(_)) => return Type::numeric(scalar, 0, first),
            (Class::TensorLayout, _) => arguments.resize(2, Size::Literal(0)),
            (Class::TensorView, _) => {
                let defaults = std::iter::once(0).chain(0..first).map(Size::Literal);
                arguments.extend(defaults.skip(arguments.len() - 1));
                arguments.truncate(first as usize + 2);
            }
            (Class::Tensor, ScalarType::BF16) => _ = self.require(Feature::TensorBfloat16, span),
            (Class::Tensor, ScalarType::E4M3) => _ = self.require(Feature::TensorE4m3, span),
            (Class::Tensor, ScalarType::E5M2) => _ = self.require(Feature::TensorE5m2, span),
            _ => {}
        }
        self.program.pragmas.storage_buffer |= class == Class::Tensor;
        self.program.pragmas.vulkan_memory_model |= matches!(class, Class::CoopMat | Class::CoopMatNv | Class::CoopVec);
        self.program.types.parametric(scalar, Parametric { class, component, arguments })
    }

    /// The type of a new tensor layout or view, whose arguments are those of the call.
    pub(super) fn tensor_type_of_call(&mut self, class: Class, passed: &[ExprId], span: Span) -> Type {
        let size = |&id: &ExprId| {
            let value = self.program.integer(id).unwrap_or(u32::MAX.into()) as u32;
            if self.program[id].constness == Constness::Specialized {
                Size::Specialized(id, value)
            } else {
                Size::Literal(value)
            }
        };
        let arguments = passed.iter().filter(|id| id.present().is_some()).map(size).collect();
        self.parametric_type(ScalarType::Bool, Parametric { class, component: None, arguments }, span)
    }

    fn arguments_of(&self, ty: Type) -> &[Size] {
        self.program.types.as_parametric(ty).map_or(&[], |parametric| &parametric.arguments)
    }

    pub(super) fn cooperative_matrix(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        let &[value] = arguments else {
            return invalid!(self, span, "a cooperative matrix is constructed from one argument");
        };
        let from = self.ty(value);
        if from.is_scalar() {
            let value = self.convert_scalars(value, ty.scalar());
            let list = self.list(&[value]);
            let expr =
                Expr { value: self.program[value].value, ..self.derived(ExprKind::Construct(list), ty, &[value]) };
            return self.settle(expr, true);
        }
        let (a, b) = (self.arguments_of(from), self.arguments_of(ty));
        if self.program.types.class(from) != self.program.types.class(ty)
            || !(0..3).all(|index| may_be_equal(a[index], b[index]))
        {
            return self.cannot_construct(ty, from, span);
        }
        if a.get(3) != b.get(3) {
            self.require(Feature::MatrixUseConversion, span);
        }
        if from == ty { self.rvalue(value) } else { self.convert(value, ty) }
    }

    /// What is wrong with the functions that are passed to an operation on a cooperative matrix.
    fn callback_fault(&self, op: Op, passed: &[ExprId]) -> Option<&'static str> {
        let (types, matrix) = (&self.program.types, self.ty(passed[0]));
        let (component, operand) = (matrix.component(), self.ty(passed[1]));
        let functions = passed.iter().filter_map(|&id| {
            if let ExprKind::Function(function) = self.program[id].kind { Some(&self.program[function]) } else { None }
        });
        for (position, function) in functions.enumerate() {
            let parameters: Vec<Type> = function.parameters().map(|id| self.program[id].ty).collect();
            let is_vector = function.result.component() == component
                && function.result.is_vector()
                && [2, 4, 8].contains(&function.result.rows());
            if function.parameters().any(|id| self.program[id].qualifiers.storage != Storage::Const) {
                return Some("the function's parameters must all be `const in`");
            } else if if position == 0 { function.result != component } else { !is_vector } {
                return Some(
                    "the function must return the matrix's component, and a second function 2, 4 or 8 of them",
                );
            }
            let fits = match op {
                Op::CooperativeMatrixReduceEXT => parameters == [component; 2] && operand.scalar() == matrix.scalar(),
                Op::CooperativeMatrixPerElementOpEXT => {
                    let extra =
                        passed[3..].iter().map(|&id| if self.ty(id) == matrix { component } else { self.ty(id) });
                    operand == matrix && [Type::UINT, Type::UINT, component].into_iter().chain(extra).eq(parameters)
                }
                _ => {
                    let dimensions = self.arguments_of(self.ty(passed[3]))[0].default_value();
                    let is_coordinate =
                        |ty: Type| ty.is_array() && types.element(ty) == Type::UINT && types.parts(ty) == dimensions;
                    matches!(parameters[..], [block, first, second] if block.is_reference() && is_coordinate(first) && is_coordinate(second))
                }
            };
            if !fits {
                return Some("the function does not take the parameters that this operation passes");
            }
        }
        None
    }

    pub(super) fn check_cooperative_call(&mut self, row: &FunctionRow, passed: &[ExprId], span: Span) {
        let ty = |index: usize| passed.get(index).map_or(Type::ERROR, |&id| self.ty(id));
        let (types, op) = (&self.program.types, row.op(ScalarType::F32));
        let holds_numbers = |index: usize| {
            types.base(ty(index)).is_numeric()
                && !types.element(ty(index)).is_array()
                && !types.base(ty(index)).is_matrix()
        };
        let is_memory = |index: &usize| row.parameters.get()[*index].mode == Mode::Memory;
        let fault = match row.hook {
            Hook::MatrixMulAdd => {
                let [a, b, c] = [0, 1, 2].map(|index| self.arguments_of(ty(index)));
                let fits = [(a[0], b[0]), (a[0], c[0]), (a[2], b[1]), (a[1], c[1]), (b[2], c[2])]
                    .iter()
                    .all(|pair| may_be_equal(pair.0, pair.1));
                let uses = [a, b, c]
                    .into_iter()
                    .zip(0..)
                    .all(|(it, usage)| it.get(3).is_none_or(|&it| may_be_equal(it, Size::Literal(usage))));
                (!fits || !uses).then_some(
                    "the matrices must be A of M by K, B of K by N and an accumulator of M by N, in one scope",
                )
            }
            Hook::Tensor => {
                let (rank, data) = (self.arguments_of(ty(0))[0].default_value(), ty(2));
                let is_data =
                    types.base(data) == ty(0).component() && !(data.is_array() && types.element(data).is_array());
                let operands = passed.get(3).and_then(|&id| self.program.integer(id)).unwrap_or(0);
                let fill = passed.get(4).and_then(|id| id.present()).map(|id| self.ty(id));
                let flags = self.memory_of(passed[0]).map_or(Flags::NONE, |memory| memory.1);
                if types.parts(ty(1)) != rank {
                    Some("there must be a coordinate for each dimension of the tensor")
                } else if passed
                    .get(4)
                    .and_then(|id| id.present())
                    .is_some_and(|id| self.program[id].constness == Constness::Runtime)
                {
                    Some("the value for out of bounds must be constant")
                } else if !is_data || fill != (operands & 2 != 0).then(|| ty(0).component()) {
                    Some(
                        "the data, and the value for out of bounds if the operands ask for one, must have the tensor's type",
                    )
                } else {
                    flags
                        .has(if row.has(FunctionRow::READS) { Flags::WRITE_ONLY } else { Flags::READ_ONLY })
                        .then_some("the tensor's memory qualifier forbids this")
                }
            }
            _ if op == Op::TensorQuerySizeARM => {
                let rank = self.arguments_of(ty(0))[0].default_value();
                self.program
                    .integer(passed[1])
                    .is_some_and(|it| it >= rank.into())
                    .then_some("the dimension must be below the tensor's rank")
            }
            _ if op == Op::CooperativeVectorOuterProductAccumulateNV && ty(0).scalar() != ty(1).scalar() => {
                Some("the two vectors must have the same type of component")
            }
            _ if op == Op::CooperativeMatrixReduceEXT && !self.program[passed[2]].is_constant() => {
                Some("the way to reduce cannot be specialized")
            }
            _ if passed.iter().any(|&id| matches!(self.program[id].kind, ExprKind::Function(_))) => {
                self.callback_fault(op, passed)
            }
            Hook::TensorAddressing => None,
            _ => (0..row.parameters.get().len())
                .filter(is_memory)
                .any(|index| !holds_numbers(index))
                .then_some("the array must hold scalars or vectors"),
        };
        if let Some(fault) = fault {
            error!(self, span, "these arguments do not fit together: {fault}");
        }
        if op == Op::CooperativeMatrixLoadTensorNV && passed.last().is_some_and(|last| last.present().is_some()) {
            self.require(Feature::VectorDecode, span);
        }
    }
}

fn may_be_equal(a: Size, b: Size) -> bool {
    !matches!((a, b), (Size::Literal(a), Size::Literal(b)) if a != b)
}
