//! Types that take arguments: long vectors, cooperative matrices and vectors, and tensors.

use smallvec::SmallVec;
use spirant_fold::ScalarType;
use spirant_syntax::ast::{self, Name};
use spirant_syntax::{Span, Stage};

use super::Checker;
use crate::builtins::{Feature, Meaning};
use crate::ir::*;

impl Checker<'_> {
    /// The type that an argument of another type names, if it names one.
    pub(super) fn type_argument(&mut self, id: ast::ExprId) -> Option<Type> {
        match self.ast[id] {
            ast::Expr { kind: ast::ExprKind::Name(symbol), span } => {
                self.find_type(Name { symbol, span })
            }
            ast::Expr { kind: ast::ExprKind::Type(ty), .. } => Some(self.type_specifier(ty)),
            _ => None,
        }
    }

    #[inline(never)]
    pub(super) fn template_type(&mut self, name: Name, arguments: ast::List<ast::ExprId>) -> Type {
        let ty = self.try_template_type(name, &self.ast[arguments]).unwrap_or(Type::ERROR);
        self.note_use(Name { span: name.span.first_token(), ..name }, Referent::Type(ty), ty);
        ty
    }

    fn try_template_type(&mut self, name: Name, mut arguments: &[ast::ExprId]) -> Option<Type> {
        let rows = self.predefined(name.symbol);
        let span = name.span;
        let (row, (class, mut scalar), _) = self.best_row(rows, |meaning| {
            if let Meaning::Template(class, scalar) = meaning {
                Some((class, scalar))
            } else {
                None
            }
        })?;
        if !self.require_name(row.gate, name) {
            return None;
        }
        let mut component = None;

        // Most of these types take their component first.
        if !matches!(class, Class::CoopMatNv | Class::TensorLayout | Class::TensorView) {
            let element = arguments.split_off_first().and_then(|&first| self.type_argument(first));
            let allows_bool = matches!(class, Class::Vector | Class::Tensor);
            match element {
                Some(Type::ERROR) => return None,
                Some(ty) if class == Class::CoopMat && matches!(ty.kind(), Kind::Intrinsic(_)) => {
                    component = Some(ty)
                }
                Some(ty) if ty.is_scalar() && (allows_bool || ty != Type::BOOL) => {
                    scalar = ty.scalar()
                }
                _ => {
                    return invalid!(
                        self,
                        Type,
                        span,
                        "the first argument of `{}` must be a scalar type",
                        class.name()
                    );
                }
            }
        }

        let least = i128::from(matches!(class, Class::Vector | Class::CoopVec | Class::Tensor));
        let mut sizes = SmallVec::<[Size; 4]>::new();
        for &argument in arguments {
            sizes.push(match self.ast[argument].kind {
                ast::ExprKind::Bool(value) if class == Class::TensorView => {
                    Size::Literal(value.into())
                }
                _ => {
                    let size = self.size(argument, "an argument of a type", least)?;
                    self.in_32_bits(size)
                }
            });
        }

        // GL_NV_cooperative_matrix: the name gives the kind of number, and the first argument its
        // bits.
        if class == Class::CoopMatNv && sizes.len() == 4 {
            let bits = sizes.remove(0).default_value();
            let float = [ScalarType::F16, ScalarType::F32, ScalarType::F64]
                .into_iter()
                .find(|float| float.bits() == bits);
            let sized = if scalar.is_float() {
                float
            } else {
                ScalarType::integer(bits, scalar.is_signed())
            };
            let Some(sized) = sized else {
                return invalid!(
                    self,
                    Type,
                    span,
                    "`{}` has no components of {bits} bits",
                    self.text(name.symbol)
                );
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
        // A matrix has one of three uses. A layout or view has one to five dimensions, and a layout
        // one of five ways to clamp.
        let is_valid = match (class, &arguments[..]) {
            (Class::Vector | Class::CoopVec, [_]) => first <= Type::MAX_ROWS,
            (Class::Tensor, [Size::Literal(_)]) | (Class::CoopMatNv, [_, _, _]) => true,
            (Class::CoopMat, [_, _, _, usage]) => usage.default_value() <= 2,
            (Class::TensorLayout, [_]) => (1..=5).contains(&first),
            (Class::TensorLayout, [_, clamp]) => {
                (1..=5).contains(&first) && clamp.default_value() <= 4
            }
            (Class::TensorView, [_, ..]) => (1..=5).contains(&first) && arguments.len() <= 7,
            _ => false,
        };
        if !is_valid {
            error!(self, Type, span, "these are not the arguments that `{}` takes", class.name());
            return Type::ERROR;
        }
        if let (Class::CoopMat | Class::CoopMatNv, Size::Literal(scope)) = (class, arguments[0]) {
            self.check_matrix_scope(spirant_spirv::Scope(scope), span);
        }

        match (class, scalar) {
            (Class::Vector, _) if matches!(arguments[0], Size::Literal(_)) => {
                return Type::numeric(scalar, 0, first);
            }
            (Class::TensorLayout, _) => arguments.resize(2, Size::Literal(0)),
            (Class::TensorView, _) => {
                // By default a view has no dimensions of its own, and keeps their order.
                let defaults = std::iter::once(0).chain(0..first).map(Size::Literal);
                arguments.extend(defaults.skip(arguments.len() - 1));
                arguments.truncate(first as usize + 2);
                let has_axis = |axis| {
                    arguments[2..].iter().any(|&size| may_be_equal(size, Size::Literal(axis)))
                };
                if !(0..first).all(has_axis) {
                    error!(self, Type, span, "a tensor view must list each of its dimensions once");
                }
            }
            (Class::Tensor, ScalarType::BF16) => _ = self.require(Feature::TensorBfloat16, span),
            (Class::Tensor, ScalarType::E4M3) => _ = self.require(Feature::TensorE4m3, span),
            (Class::Tensor, ScalarType::E5M2) => _ = self.require(Feature::TensorE5m2, span),
            _ => {}
        }

        // The SPIR-V extensions behind these types need these features.
        self.program.pragmas.storage_buffer |= class == Class::Tensor;
        self.program.pragmas.vulkan_memory_model |=
            matches!(class, Class::CoopMat | Class::CoopMatNv | Class::CoopVec);
        self.program.types.parametric(scalar, Parametric { class, component, arguments })
    }

    /// Vulkan, VUID-StandaloneSpirv-Scope-12243.
    fn check_matrix_scope(&mut self, scope: spirant_spirv::Scope, span: Span) {
        let has_workgroup = matches!(self.stage(), Stage::Compute | Stage::Task | Stage::Mesh);
        match scope {
            spirant_spirv::Scope::Workgroup if !has_workgroup => {
                impossible!(
                    self,
                    span,
                    "the {} stage has no workgroup to share a cooperative matrix",
                    self.stage()
                );
            }
            spirant_spirv::Scope::Workgroup | spirant_spirv::Scope::Subgroup => {}
            _ if self.is_vulkan() => {
                impossible!(
                    self,
                    span,
                    "the scope of a cooperative matrix must be `gl_ScopeSubgroup` or \
                     `gl_ScopeWorkgroup`"
                );
            }
            _ => {}
        }
    }

    /// The type of a new tensor layout or view, whose arguments are those of the call.
    #[cold]
    pub(super) fn tensor_type_of_call(
        &mut self,
        class: Class,
        passed: &[ExprId],
        span: Span,
    ) -> Type {
        let size = |&id: &ExprId| {
            let value = self.program.integer(id).unwrap_or(u32::MAX.into()) as u32;
            if self.program[id].constness == Constness::Specialized {
                Size::Specialized(id, value)
            } else {
                Size::Literal(value)
            }
        };
        let arguments = passed.iter().filter(|id| id.present().is_some()).map(size).collect();
        self.parametric_type(
            ScalarType::Bool,
            Parametric { class, component: None, arguments },
            span,
        )
    }

    pub(super) fn arguments_of(&self, ty: Type) -> &[Size] {
        self.program.types.as_parametric(ty).map_or(&[], |parametric| &parametric.arguments)
    }

    /// GL_KHR_cooperative_matrix: from a scalar, or from a matrix of the same scope and size.
    #[cold]
    pub(super) fn cooperative_matrix(
        &mut self,
        ty: Type,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let &[value] = arguments else {
            return invalid!(
                self,
                Constructor,
                span,
                "a cooperative matrix is constructed from one argument"
            );
        };
        let from = self.ty(value);
        if !self.converts_explicitly(value, ty.scalar()) {
            return self.cannot_construct(ty, from, span);
        } else if from.is_scalar() {
            let value = self.convert_scalars(value, ty.scalar());
            let list = self.list(&[value]);
            let expr = Expr {
                value: self.program[value].value,
                ..self.derived(ExprKind::Construct(list), ty, &[value])
            };
            return self.settle(expr, true);
        }

        let a = self.arguments_of(from);
        let b = self.arguments_of(ty);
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
}

/// Whether two sizes are equal, or may be once they are specialized.
pub fn may_be_equal(a: Size, b: Size) -> bool {
    !matches!((a, b), (Size::Literal(a), Size::Literal(b)) if a != b)
}
