//! The initial values of variables, constants and specialization constants (GLSL §4.1.11).

use smallvec::SmallVec;
use spirant_syntax::{Span, ast};

use super::Checker;
use crate::builtins::Feature;
use crate::ir::*;

impl Checker<'_> {
    /// Checks an initializer, and takes the sizes that the variable lacks from it.
    pub(super) fn initializer(&mut self, variable: &mut Variable, id: ast::ExprId) -> ExprId {
        let span = self.ast[id].span;
        let declared = variable.ty;
        if self.program.types.holds(declared, Contents::ARRAY) {
            self.require(Feature::ArrayObjects, span);
        }

        let value = match self.ast[id].kind {
            ast::ExprKind::List(items) if items.is_empty() => {
                self.null_initializer(variable.ty, span)
            }
            ast::ExprKind::List(_) if !self.require(Feature::InitializerList, span) => ExprId::NONE,
            _ => {
                let is_wanted =
                    matches!(variable.qualifiers.storage, Storage::Const | Storage::Uniform)
                        || self.is_es() && variable.scope == Scope::Global;
                self.wanting_constant(is_wanted, |this| this.initial_value(variable.ty, id))
            }
        };
        if self.program.types.holds(declared, Contents::OPAQUE)
            && !self.is_bindless(variable.ty)
            && value != ExprId::NONE
        {
            return invalid!(
                self,
                Initializer,
                span,
                "`{}` cannot be initialized",
                self.spell(variable.ty)
            );
        }

        let found = self.ty(value);
        if self.program.types.holds(found, Contents::UNSIZED)
            || self.program.types.holds(found, Contents::SPECIALIZED)
                && found.is_aggregate()
                && !matches!(self.program[value].kind, ExprKind::Null)
        {
            variable.ty = Type::ERROR;
            return invalid!(
                self,
                Initializer,
                span,
                "an initializer cannot have an array whose size is missing or specialized"
            );
        }

        // GLSL §4.1.9: an array takes the sizes that it lacks from its initializer.
        if self.program.types.holds(declared, Contents::UNSIZED) {
            variable.ty = self.ty(value);
        }
        value
    }

    /// GL_EXT_null_initializer: `{}` is all zeros.
    fn null_initializer(&mut self, ty: Type, span: Span) -> ExprId {
        if !self.require(Feature::NullInitializer, span) || ty.is_error() {
            return ExprId::NONE;
        }
        if self.program.types.holds(ty, Contents::UNSIZED) {
            return invalid!(self, Initializer, span, "`{{}}` cannot give an array its size");
        }
        if self.program.types.holds(ty, Contents::TENSOR_ADDRESSING) {
            return invalid!(
                self,
                Initializer,
                span,
                "`{{}}` cannot initialize a tensor layout or view"
            );
        }
        self.add(Expr::new(ExprKind::Null, ty))
    }

    /// An expression, or a list in braces with one item for each part of the type.
    fn initial_value(&mut self, ty: Type, id: ast::ExprId) -> ExprId {
        let ast::Expr { kind, span } = self.ast[id];
        let ast::ExprKind::List(items) = kind else {
            let value = self.value(id);
            let ty = self.sized_like(ty, self.ty(value));
            return self.coerce(value, ty, span);
        };
        if ty.is_error() {
            return ExprId::NONE;
        }

        let types = &self.program.types;
        let wanted =
            if types.is_unsized(ty) { items.len().max(1) } else { types.parts(ty) as usize };
        if !(ty.is_aggregate()
            || ty.is_matrix()
            || types.is_vector(ty)
            || types.class(ty) == Some(Class::CoopVec))
        {
            return invalid!(
                self,
                Initializer,
                span,
                "an initializer list cannot initialize `{}`",
                self.spell(ty)
            );
        } else if wanted != items.len() {
            return invalid!(
                self,
                Initializer,
                span,
                "`{}` needs {wanted} values in its initializer list, not {}",
                self.spell(ty),
                items.len()
            );
        }

        let mut ty = ty;
        let mut parts = SmallVec::<[ExprId; 16]>::new();
        for (index, &item) in (0..).zip(&self.ast[items]) {
            let part = self.initial_value(self.program.types.part(ty, index), item);
            // The first element decides the sizes that the others must have.
            if let Some((_, size)) =
                self.program.types.as_array(ty).filter(|_| index == 0 && part != ExprId::NONE)
            {
                let size = if size == Size::Unsized { Size::Literal(wanted as u32) } else { size };
                ty = self.program.types.array(self.program[part].ty, size);
            }
            parts.push(part);
        }
        if parts.contains(&ExprId::NONE) { ExprId::NONE } else { self.composite(ty, &parts, span) }
    }

    /// A type whose missing sizes are those of another.
    pub(super) fn sized_like(&mut self, ty: Type, other: Type) -> Type {
        let (Some((element, size)), Some((other_element, other_size))) =
            (self.program.types.as_array(ty), self.program.types.as_array(other))
        else {
            return ty;
        };
        let element = self.sized_like(element, other_element);
        self.program.types.array(element, if size == Size::Unsized { other_size } else { size })
    }

    /// Records a value that is known before the shader runs, and gives any other back to be stored.
    pub(super) fn initialize(&mut self, variable: &mut Variable, value: ExprId) -> Option<ExprId> {
        let span = variable.span;
        let storage = variable.qualifiers.storage;
        let is_global = variable.scope == Scope::Global;
        let expr = self.program[value];
        let is_null = matches!(expr.kind, ExprKind::Null);

        // SPIR-V has no null constant of a buffer reference, so that is stored when the shader
        // starts.
        let has_references = self.program.types.holds(expr.ty, Contents::REFERENCE);
        let is_known = expr.constness != Constness::Runtime;
        variable.initializer = (is_global && value != ExprId::NONE).then_some(value);
        match storage {
            _ if value == ExprId::NONE => {
                if storage == Storage::Const {
                    variable.ty = Type::ERROR;
                }
                return None;
            }
            Storage::Const if is_known => {
                // A constant has the precision of its declaration.
                let precision = variable.qualifiers.precision;
                let named = Expr { precision, ..expr };
                variable.value = Some(if precision == expr.precision || !expr.is_constant() {
                    value
                } else {
                    self.add(named)
                });
                return None;
            }
            // GLSL §4.3: from 4.20 on, a local `const` may be computed while the shader runs.
            Storage::Const if is_global && !is_null && !self.has(Feature::RuntimeGlobalConst) => {
                error!(
                    self,
                    Initializer,
                    span,
                    "the initializer of a global constant must be a constant expression"
                );
                variable.ty = Type::ERROR;
            }
            Storage::Const if !is_null => _ = self.require(Feature::RuntimeConst, span),
            Storage::Uniform if !self.require(Feature::UniformInitializer, span) => return None,
            Storage::Uniform if !expr.is_constant() => {
                error!(
                    self,
                    Initializer, span, "the initializer of a uniform must be a constant expression"
                )
            }
            Storage::None if is_global && !is_known && !is_null => {
                _ = self.require(Feature::RuntimeGlobalInitializer, span)
            }
            Storage::None | Storage::Const | Storage::Uniform => {}
            Storage::Shared if is_null && has_references => {
                error!(
                    self,
                    Initializer,
                    span,
                    "`{{}}` cannot initialize a buffer reference in `shared` memory"
                )
            }
            Storage::Shared if is_null => {}
            _ => error!(
                self,
                Initializer,
                span,
                "a variable that is `{}` cannot have an initializer",
                storage.word()
            ),
        }

        if is_global && (expr.is_constant() || is_null && !has_references) {
            variable.value = Some(value);
            return None;
        }
        Some(value)
    }

    /// GLSL §4.11: makes a constant with a `constant_id` a specialization constant.
    pub(super) fn specialize(&mut self, id: VarId) {
        let Variable { ty, span, value, scope, ref qualifiers, .. } = self.program[id];
        let is_eligible =
            ty.is_scalar() && scope == Scope::Global && qualifiers.storage == Storage::Const;
        match value.map(|value| self.program[value]) {
            _ if ty.is_error() => {}
            Some(default) if default.is_constant() && is_eligible => {
                let kind = ExprKind::SpecConstant(id);
                let expr = Expr { kind, constness: Constness::Specialized, ..default };
                self.program[id].value = Some(self.add(expr));
            }
            // An earlier file of the stage has declared it too.
            Some(Expr { kind: ExprKind::SpecConstant(earlier), .. }) if earlier == id => {}
            _ => error!(
                self,
                Layout,
                span,
                "`constant_id` is for a global `const` scalar with a constant initializer"
            ),
        }
    }
}
