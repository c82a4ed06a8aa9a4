//! What a call of a built-in function must satisfy besides its signature.

use spirant_fold::ScalarType;
use spirant_spirv::{ImageFormat, Op, RayFlags, Version};
use spirant_syntax::ast::Name;
use spirant_syntax::{Span, Stage};

use super::Checker;
use super::builtin_calls::Match;
use super::cooperative::may_be_equal;
use crate::builtins::{Availability, Extension, Feature, FunctionRow, Hook, Operand, Role};
use crate::ir::*;

impl Checker<'_> {
    /// Says whether the call can be built.
    #[inline]
    pub(super) fn check_built_in_call(
        &mut self,
        name: Name,
        found: &Match,
        passed: &[ExprId],
        span: Span,
    ) -> bool {
        let row = found.row.get();
        let errors = self.diagnostics.len();
        let first = passed.first().map_or(Type::VOID, |&first| self.ty(first));
        if found.gate.get().conditions & Availability::DERIVATIVES != 0
            && self.stage() != Stage::Fragment
        {
            self.check_derivative(span);
        }

        if let Some(image) = first.as_image() {
            self.check_image_call(row, image, passed, span);
        }
        if row.has(FunctionRow::SUBGROUP) {
            self.check_subgroup_call(first, span);
        }
        if row.has(FunctionRow::INTERLOCK)
            || row.has(FunctionRow::ONLY_IN_MAIN) && self.stage() == Stage::TessControl
        {
            self.check_placement(name, row);
        }

        let op =
            if row.set == crate::builtins::Set::Core { row.op(ScalarType::U32) } else { Op::Nop };

        match row.hook {
            Hook::Atomic => self.check_atomic(row, passed, span),
            Hook::None if op == Op::SetMeshOutputsEXT => self.check_mesh_counts(passed, span),
            Hook::None if op == Op::TraceRayKHR => self.check_ray_flags(passed[1], span),
            Hook::None if op == Op::RayQueryInitializeKHR => self.check_ray_flags(passed[2], span),
            Hook::ScopedBarrier => self.check_synchronization(op, passed, span),
            Hook::EmitMeshTasks => self.body.terminators += 1,
            Hook::Abort => self.check_abort(&passed[1..], span),
            Hook::SaturatedConvert if !self.can_saturate(first, self.ty(passed[1])) => {
                error!(
                    self,
                    Argument, span, "the result must be of 8-bit floats, in the shape of the value"
                );
            }
            _ if first.is_parametric() || takes_any_array(row) => {
                self.check_cooperative_call(row, passed, span)
            }
            _ => {}
        }

        for operand in row.operands.get() {
            if let Operand::Located(index, storage) = *operand {
                self.check_located(passed[usize::from(index)], storage, span);
            }
        }
        !self.has_failed_since(errors)
    }

    /// GL_KHR_compute_shader_derivatives: a stage other than the fragment stage must declare its
    /// groups.
    #[inline(never)]
    fn check_derivative(&mut self, span: Span) {
        self.require(Feature::ComputeDerivatives, span);
        if self.dialect.extensions.has(Extension::KHR_compute_shader_derivatives)
            && !self.program.modes.has(Key::Derivatives)
        {
            error!(
                self,
                MissingLayout,
                span,
                "a derivative here needs `derivative_group_quadsKHR` or \
                 `derivative_group_linearKHR` before it"
            );
        }
    }

    /// The values become members of a structure in the scalar layout.
    #[inline(never)]
    fn check_abort(&mut self, values: &[ExprId], span: Span) {
        self.body.terminators += 1;
        let has_no_layout = |ty: Type| {
            let is_sub_byte = self.program.types.holds(ty, Contents::SUB_BYTE);
            self.can_copy(ty) && (!ty.is_scalar() && !ty.is_vector() || is_sub_byte)
        };
        let mut types = values.iter().map(|&value| self.ty(value));
        if types.any(|ty| has_no_layout(ty) || ty == Type::simple(Simple::String)) {
            impossible!(
                self,
                span,
                "`abortEXT` can only report scalars and vectors of 8 bits or more"
            );
        }
    }

    fn can_saturate(&self, result: Type, value: Type) -> bool {
        self.has_shape_of(result, value)
            && matches!(result.scalar(), ScalarType::E4M3 | ScalarType::E5M2)
            && result.scalar() != value.scalar()
            && self.program.types.is_arithmetic(result)
    }

    /// GL_EXT_mesh_shader, `SetMeshOutputsEXT`.
    #[inline(never)]
    fn check_mesh_counts(&mut self, passed: &[ExprId], span: Span) {
        for (&count, key) in passed.iter().zip([Key::MaxVertices, Key::MaxPrimitives]) {
            match (self.program.fixed_integer(count), self.program.modes.get(key)) {
                (Some(count), Some(most)) if count > most.into() => {
                    error!(
                        self,
                        Argument,
                        span,
                        "this is more than `max_vertices` or `max_primitives` allows"
                    );
                }
                (Some(count), None) => self.demand(Demand::MeshOutputs(span, key, count)),
                _ => {}
            }
        }
    }

    #[inline(never)]
    fn check_ray_flags(&mut self, flags: ExprId, span: Span) {
        let flags = RayFlags(self.program.fixed_integer(flags).unwrap_or(0) as u32);
        if !flags.contains(RayFlags::ForceOpacityMicromap2StateKHR) {
            return;
        }
        self.program.has_micromap_flag = true;
        if !self.program.extensions.has(Extension::EXT_opacity_micromap) {
            impossible!(self, span, "the ray flag 1024 needs GL_EXT_opacity_micromap");
        }
    }

    /// GL_EXT_ray_tracing: a call names its payload by the location.
    #[inline(never)]
    fn check_located(&mut self, location: ExprId, storage: Storage, span: Span) {
        let number = self.program.integer(location);
        if self.program[location].constness == Constness::Specialized {
            error!(
                self,
                Argument,
                span,
                "the location of a `{}` variable cannot be a specialization constant",
                storage.word()
            );
        } else if self.program[location].constness != Constness::Runtime
            && number.and_then(|number| self.program.located(storage, number)).is_none()
        {
            error!(
                self,
                Argument,
                span,
                "no `{}` variable has location {}",
                storage.word(),
                number.unwrap_or(0)
            );
        }
    }

    #[inline(never)]
    fn check_image_call(&mut self, row: &FunctionRow, image: Image, passed: &[ExprId], span: Span) {
        if image.kind == ImageKind::Texture
            && (image.shape.dimensions() != Dimensions::Buffer || row.hook != Hook::Fetch)
        {
            self.require(Feature::Samplerless, span);
        }

        // GLSL §4.10.
        let flags = self.memory_of(passed[0]).map_or(Flags::NONE, |(_, flags)| flags);
        if row.has(FunctionRow::READS) && flags.has(Flags::WRITE_ONLY) {
            error!(self, NotReadable, span, "this image is `writeonly` and cannot be read");
        } else if row.has(FunctionRow::WRITES) && flags.has(Flags::READ_ONLY) {
            error!(self, NotWritable, span, "this image is `readonly` and cannot be written");
        }

        // A bias or a clamp changes the level that derivatives choose.
        let is_given = |role| row.position(role).is_some_and(|index| passed[index] != ExprId::NONE);
        if row.hook == Hook::Sample
            && self.stage() != Stage::Fragment
            && [Role::Bias, Role::Clamp].into_iter().any(is_given)
            && ![Role::Lod, Role::Level, Role::Dx].into_iter().any(is_given)
        {
            self.demand(Demand::Derivatives(span));
        }

        let has = |role| row.position(role).is_some();
        let is_array_shadow = image.shape == ImageShape::new(Dimensions::Two, true, true);
        if is_array_shadow
            && self.is_es()
            && row.hook == Hook::Sample
            && has(Role::Offset)
            && !has(Role::Dx)
            && !self.dialect.extensions.has(Extension::EXT_texture_shadow_lod)
        {
            error!(
                self,
                Argument,
                span,
                "in ESSL, an offset into a `sampler2DArrayShadow` needs GL_EXT_texture_shadow_lod"
            );
        }
    }

    #[inline(never)]
    fn check_subgroup_call(&mut self, ty: Type, span: Span) {
        if self.generates_code() && self.options.spirv_version < Version::V1_3 {
            error!(
                self,
                NotInTarget,
                span,
                "a subgroup operation needs SPIR-V 1.3, as in `--target-env=vulkan1.1`"
            );
        }
        // GL_EXT_shader_subgroup_extended_types has an extension for each width.
        let feature = match ty.scalar() {
            ScalarType::I8 | ScalarType::U8 => Feature::SubgroupInt8,
            ScalarType::I16 | ScalarType::U16 => Feature::SubgroupInt16,
            ScalarType::I64 | ScalarType::U64 => Feature::SubgroupInt64,
            ScalarType::F16 => Feature::SubgroupFloat16,
            _ => return,
        };
        self.require(feature, span);
    }

    /// GLSL §8.16 for `barrier` in a tessellation control shader, and
    /// GL_ARB_fragment_shader_interlock.
    #[inline(never)]
    fn check_placement(&mut self, name: Name, row: &FunctionRow) {
        if self.body.function != self.program.entry_point
            || self.body.flow > 0
            || self.body.has_returned
        {
            error!(
                self,
                ControlFlow,
                name.span,
                "`{}` must be in `main`, outside control flow and before any `return`",
                self.text(name.symbol)
            );
        }

        if row.has(FunctionRow::INTERLOCK) {
            let is_end = row.op(ScalarType::U32) == Op::EndInvocationInterlockEXT;
            if self.body.interlocks != [is_end, false] {
                error!(
                    self,
                    ControlFlow,
                    name.span,
                    "the interlocked section must begin once, and then end once"
                );
            }
            self.body.interlocks[usize::from(is_end)] = true;
            self.program.has_interlock = true;
        }
    }

    fn has_shape_of(&self, a: Type, b: Type) -> bool {
        let types = &self.program.types;
        if !types.is_cooperative_matrix(a) {
            return a.same_shape(b);
        }
        // The use may change, but not the scope, the rows or the columns.
        let mut sizes = self.arguments_of(a).iter().zip(self.arguments_of(b)).take(3);
        types.class(a) == types.class(b) && sizes.all(|(&a, &b)| may_be_equal(a, b))
    }

    #[inline(never)]
    fn check_atomic(&mut self, row: &FunctionRow, passed: &[ExprId], span: Span) {
        let ty = self.ty(passed[0]);
        let mut others = row.parameters.get().iter().zip(passed).skip(1);
        let datum = others.find(|(parameter, _)| parameter.role().is_none());
        let datum = datum.map_or(ty, |(_, &datum)| self.ty(datum));
        let is_vector = ty.is_vector() || datum.is_vector();
        let scalar = ty.scalar();
        let op = row.op(ty.scalar());

        match scalar {
            _ if op == Op::Nop => {
                return error!(self, Argument, span, "this atomic operation is only for integers");
            }
            _ if is_vector => {}
            ScalarType::I64 | ScalarType::U64
                if ty.is_scalar() && row.position(Role::Scope).is_none() =>
            {
                _ = self.require(Feature::Int64Atomics, span)
            }
            // GLSL §8.12: an exchange is the one operation on an image of floats that needs no
            // extension.
            ScalarType::F32 if op == Op::AtomicExchange && !ty.is_scalar() => {}
            _ if scalar.is_float() => {
                let is_later = scalar == ScalarType::F16
                    || matches!(op, Op::AtomicFMinEXT | Op::AtomicFMaxEXT);
                self.require(
                    if is_later { Feature::MoreFloatAtomics } else { Feature::FloatAtomics },
                    span,
                );
            }
            _ => {}
        }

        // GLSL §8.12: the image's format must be one component of the operation's type.
        if let Some(image) =
            ty.as_image().filter(|_| !scalar.is_float() || self.is_es() || self.generates_code())
        {
            use ImageFormat as Format;
            let formats: &[Format] = if is_vector {
                if datum.rows() == 2 { &[Format::Rg16f] } else { &[Format::Rgba16f] }
            } else {
                &[Format::R32i, Format::R32ui, Format::R32f, Format::R64i, Format::R64ui]
            };
            if !formats.contains(&Format(image.format.into()))
                || scalar == ScalarType::F16 && !is_vector
            {
                error!(
                    self,
                    Argument,
                    span,
                    "an atomic operation needs an image whose texel is its value, such as \
                     `r32ui` for `uint`"
                );
            }
        }
        if let Some(first) = row.position(Role::Scope) {
            self.check_synchronization(op, &passed[first..], span);
        }
    }
}

fn takes_any_array(row: &FunctionRow) -> bool {
    row.parameters.get().iter().any(|parameter| parameter.ty.extent == crate::builtins::Extent::Any)
}
