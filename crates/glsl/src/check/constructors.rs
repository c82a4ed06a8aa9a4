//! Constructors (GLSL §5.4).

use spirant_fold::{ScalarType, encode_float};
use spirant_syntax::Span;

use super::Checker;
use super::expressions::Exprs;
use super::fold::{self, Values};
use crate::builtins::Feature;
use crate::gather::Gather;
use crate::ir::*;
use crate::limits::{MAX_CONSTANT_COMPONENTS, MAX_CONSTITUENTS};

impl Checker<'_> {
    #[inline(never)]
    pub(super) fn construct(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        if ty.is_error() || arguments.contains(&ExprId::NONE) {
            return ExprId::NONE;
        }
        let Some(&first) = arguments.first() else {
            error!(self, Constructor, span, "a constructor needs arguments");
            let (value, meaning) = if ty.is_matrix() { (1, "the identity") } else { (0, "zero") };
            let example = format!("for {meaning}, write `{}({value})`", self.spell(ty));
            self.help_if(ty.is_numeric().then_some(example));
            return ExprId::NONE;
        };
        let from = self.ty(first);
        let is_single = arguments.len() == 1;
        let long = Type::of(ScalarType::U64);
        let pair = Type::vector(ScalarType::U32, 2);

        // GL_EXT_buffer_reference: a reference converts to and from its address.
        if is_single && (ty.is_reference() || from.is_reference()) && !ty.is_aggregate() {
            let other = if ty.is_reference() { from } else { ty };
            return match other {
                _ if other == pair && !self.require(Feature::ReferenceFromUvec2, span) => {
                    ExprId::NONE
                }
                _ if other == pair || other == long || other.is_reference() => {
                    self.reinterpret(first, ty)
                }
                _ if ty.is_reference() && self.rank(from, long).is_some() => {
                    let address = self.convert(first, long);
                    self.reinterpret(address, ty)
                }
                _ => self.cannot_construct(ty, from, span),
            };
        }

        match ty.kind() {
            Kind::Array | Kind::Struct(_) => self.aggregate(ty, arguments, span),
            Kind::Image(image) if image.kind == ImageKind::Combined && self.is_vulkan() => {
                self.combined_sampler(ty, image, arguments, span)
            }
            // GL_ARB_bindless_texture: so does a sampler or an image.
            Kind::Image(_)
                if is_single
                    && from.same_shape(pair)
                    && from.scalar().is_integer()
                    && self.is_bindless(ty) =>
            {
                self.reinterpret(first, ty)
            }
            Kind::Numeric
                if is_single
                    && ty == pair
                    && from.as_image().is_some()
                    && self.is_bindless(from) =>
            {
                self.reinterpret(first, ty)
            }
            Kind::Simple(Simple::AccelerationStructure)
                if is_single && (from == long || from == pair) =>
            {
                self.reinterpret(first, ty)
            }
            _ if self.program.types.is_cooperative_matrix(ty) => {
                self.cooperative_matrix(ty, arguments, span)
            }
            _ if self.program.types.is_arithmetic(ty) => self.numbers(ty, arguments, span),
            _ => self.cannot_construct(ty, from, span),
        }
    }

    #[cold]
    pub(super) fn cannot_construct(&mut self, ty: Type, from: Type, span: Span) -> ExprId {
        invalid!(
            self,
            Constructor,
            span,
            "`{}` cannot be constructed from `{}`",
            self.spell(ty),
            self.spell(from)
        )
    }

    /// GLSL §5.4.1 and §5.4.2: scalars, vectors and matrices, of any arguments with enough
    /// components.
    #[inline(never)]
    fn numbers(&mut self, ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        let wanted = self.program.types.summary(ty).components;
        let first = self.ty(arguments[0]);
        let mut given = 0u32;
        let mut is_specialized = self.program.types.holds(ty, Contents::SPECIALIZED);
        for &argument in arguments {
            let from = self.ty(argument);
            let types = &self.program.types;
            let is_numbers = types.is_arithmetic(from) && !types.is_cooperative_matrix(from);
            if !is_numbers || !self.converts_explicitly(argument, ty.scalar()) {
                return self.cannot_construct(ty, from, span);
            } else if given >= wanted && !is_specialized {
                return invalid!(
                    self,
                    Constructor,
                    span.last_token(),
                    "too many arguments: `{}` has {wanted} components",
                    self.spell(ty)
                );
            } else if ty.is_matrix() && from.is_matrix() && arguments.len() > 1 {
                return invalid!(
                    self,
                    Constructor,
                    span,
                    "a matrix that is constructed from a matrix takes no other argument"
                );
            }
            is_specialized |= types.holds(from, Contents::SPECIALIZED);
            given = given.saturating_add(types.summary(from).components);
        }

        let is_resized = ty.is_matrix() && first.is_matrix();
        if is_resized {
            self.require(Feature::MatrixFromMatrix, span);
        } else if given < wanted && !(arguments.len() == 1 && first.is_scalar()) {
            error!(
                self,
                Constructor,
                span,
                "`{}` needs {wanted} components, and the arguments have {given}",
                self.spell(ty)
            );
            if ty.is_vector() {
                self.help_if(self.conversion_advice(Type::vector(ty.scalar(), given), ty));
            }
            return ExprId::NONE;
        }

        // One argument of the same shape is only converted.
        if arguments.len() == 1 && first.same_shape(ty) {
            return if first == ty {
                self.rvalue(arguments[0])
            } else {
                self.convert(arguments[0], ty)
            };
        }
        self.require_arithmetic(ty, span);

        // There are only matrices of the usual floats, and no cooperative vectors of `bool`. For
        // others the components are converted once they are taken out.
        let has_matrices =
            matches!(ty.scalar(), ScalarType::F16 | ScalarType::F32 | ScalarType::F64);
        let list = self.list(arguments);
        let mut is_converted = true;
        for (index, &argument) in arguments.iter().enumerate() {
            let from = self.ty(argument);
            let is_cooperative = self.program.types.class(from) == Some(Class::CoopVec);
            if from.is_matrix() && !has_matrices || is_cooperative && ty.scalar().is_bool() {
                is_converted &= from.scalar() == ty.scalar();
            } else {
                self.program.lists[list.start as usize + index] =
                    self.convert(argument, from.with_scalar(ty.scalar()));
            }
        }

        let mut expr = self.derived(ExprKind::Construct(list), ty, &self.program[list]);
        if is_specialized {
            expr.constness = expr.constness.max(Constness::Specialized);
        }

        // `OpSpecConstantOp` cannot turn a float into an integer.
        let specializes =
            is_converted && (!is_specialized || arguments.len() == 1 && first.is_scalar());
        self.settle_with(expr, specializes, |program| fold_numbers(program, ty, list))
    }

    /// GLSL §5.4.3 and §5.4.4: one argument for each member or element.
    #[inline(never)]
    fn aggregate(&mut self, mut ty: Type, arguments: &[ExprId], span: Span) -> ExprId {
        if let Some((element, size)) = self.program.types.as_array(ty) {
            if self.is_es() {
                self.require(Feature::ArrayObjects, span);
            }
            let element = self.sized_like(element, self.ty(arguments[0]));
            let size =
                if size == Size::Unsized { Size::Literal(arguments.len() as u32) } else { size };
            ty = self.program.types.array(element, size);
        }

        let wanted = self.program.types.parts(ty);
        let contents = self.program.types.contents(ty);
        if contents.has(Contents::ERROR) {
            return ExprId::NONE;
        } else if contents.has(Contents::OPAQUE) && !self.is_bindless(ty)
            || self.program.types.base(ty) == Type::VOID
        {
            return self.cannot_construct(ty, self.ty(arguments[0]), span);
        } else if wanted as usize != arguments.len() {
            return invalid!(
                self,
                Constructor,
                span,
                "the constructor of `{}` takes {wanted} arguments, not {}",
                self.spell(ty),
                arguments.len()
            );
        }

        self.require_arithmetic(ty, span);
        let parts: Exprs = (0..)
            .zip(arguments)
            .map(|(index, &argument)| {
                self.coerce(argument, self.program.types.part(ty, index), span)
            })
            .gather();
        if parts.contains(&ExprId::NONE) { ExprId::NONE } else { self.composite(ty, &parts, span) }
    }

    /// A value made of one expression for each of its members, elements, columns or components.
    pub(super) fn composite(&mut self, ty: Type, parts: &[ExprId], span: Span) -> ExprId {
        let summary = self.program.types.summary(ty);
        if parts.len() > MAX_CONSTITUENTS {
            return invalid!(
                self,
                Limit,
                span,
                "a value has more parts than the limit of {MAX_CONSTITUENTS}"
            );
        } else if matches!(self.program.types.as_array(ty), Some((_, Size::Specialized(..)))) {
            return invalid!(
                self,
                Constructor,
                span,
                "an array whose size is a specialization constant cannot be constructed"
            );
        }

        let list = self.list(parts);
        let mut expr = self.derived(ExprKind::Construct(list), ty, parts);
        if parts.iter().all(|&part| self.program[part].has_value()) {
            if self.program.values.len() + summary.components as usize > MAX_CONSTANT_COMPONENTS {
                return invalid!(
                    self,
                    Limit,
                    span,
                    "the constants have more components than the limit of {MAX_CONSTANT_COMPONENTS}"
                );
            }
            expr.value = self.program.values.len() as u32;
            for &part in parts {
                let start = self.program[part].value as usize;
                let length = self.program.types.summary(self.ty(part)).components as usize;
                self.program.values.extend_from_within(start..start + length);
            }
        }
        self.settle(expr, true)
    }

    /// GLSL §5.4.5.
    #[inline(never)]
    fn combined_sampler(
        &mut self,
        ty: Type,
        image: Image,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let texture = Type::image(
            ty.scalar(),
            Image::new(ImageKind::Texture, image.shape.with_shadow(false)),
        );
        let fits = match *arguments {
            [first, second] => self.ty(first) == texture && self.ty(second).is_sampler(),
            _ => false,
        };
        if !fits {
            return invalid!(
                self,
                Constructor,
                span,
                "`{}` is constructed from a `{}` and a `sampler`",
                self.spell(ty),
                self.spell(texture)
            );
        }

        if let ExprKind::Variable(id) = self.program[arguments[0]].kind {
            let is_compared = image.shape.is_shadow()
                || self.ty(arguments[1]) == Type::simple(Simple::ShadowSampler);
            self.program[id].holds_depths |=
                is_compared && self.program[id].first_use == arguments[0];
        }

        let list = self.list(arguments);
        self.add(Expr {
            precision: self.program[arguments[0]].precision,
            ..self.derived(ExprKind::Construct(list), ty, arguments)
        })
    }
}

/// Appends the components of a scalar, vector or matrix that is constructed from constants.
#[inline(never)]
fn fold_numbers(program: &mut Program, ty: Type, parts: List) -> Option<()> {
    let start = program.values.len();
    for index in 0..parts.len as usize {
        let part = program[parts][index];
        let from = program[part].ty.scalar();
        if fold::each(program, part, |bits| spirant_fold::convert(from, ty.scalar(), bits))
            .is_none()
        {
            program.values.truncate(start);
            return None;
        }
    }

    let count = program.types.summary(ty).components;
    let first = program[program[parts][0]].ty;
    let is_resized = ty.is_matrix() && first.is_matrix();
    if parts.len > 1 || !first.is_scalar() && !is_resized {
        // The components are in order, and there may be too many.
        program.values.truncate(start + count as usize);
        return Some(());
    }

    let values = Values::from_slice(&program.values[start..]);
    program.values.truncate(start);
    let component = |index: u32| match (index / ty.rows(), index % ty.rows()) {
        // One scalar fills a vector, or the diagonal of a matrix.
        _ if !ty.is_matrix() => values[0],
        // A matrix gives what it has, and the identity gives the rest.
        (column, row) if is_resized && column < first.columns() && row < first.rows() => {
            values[(column * first.rows() + row) as usize]
        }
        (column, row) if column != row => 0,
        _ if is_resized => encode_float(ty.scalar(), 1.0),
        _ => values[0],
    };
    program.values.extend((0..count).map(component));
    Some(())
}
