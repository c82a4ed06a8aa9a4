//! What each argument of a built-in function must be, besides its type.

use super::Checker;
use crate::builtins::{
    Base, Extension, Feature, FunctionRow, Hook, Limit, Mode, Operand, Parameter, Role,
};
use crate::ir::*;
use spirant_fold::ScalarType;
use spirant_spirv::{Op, Version};
use spirant_syntax::Span;

impl Checker<'_> {
    #[inline]
    pub(super) fn check_built_in_argument(
        &mut self,
        row: &FunctionRow,
        parameter: &Parameter,
        value: ExprId,
        span: Span,
    ) {
        let ty = self.ty(value);
        // The functions of images and conversions take 16-bit numbers that can only be stored.
        if ty.is_numeric()
            && matches!(parameter.mode, Mode::In)
            && !matches!(
                row.hook,
                Hook::Sample | Hook::Gather | Hook::Query | Hook::Write | Hook::SaturatedConvert
            )
        {
            self.require_arithmetic(ty, span);
        }

        let is_passed_whole = matches!(parameter.mode, Mode::In | Mode::Out)
            && (ty.is_aggregate() || parameter.ty.base == Base::Any);
        if is_passed_whole && !self.can_copy(ty) && ty != Type::simple(Simple::String) {
            impossible!(
                self,
                span,
                "`{}` cannot be copied, so it cannot be this argument",
                self.spell(ty)
            );
        }

        if self.has_unreadable && matches!(parameter.mode, Mode::In | Mode::Inout) {
            self.check_mesh_read(value, span);
        }

        match parameter.mode {
            Mode::In => {
                if let Some(role) = parameter.role() {
                    self.check_role(row, role, value, span);
                }
            }
            Mode::Const => _ = self.require_constant(value, span),
            Mode::Out | Mode::Inout => _ = self.check_writable(value, span),
            Mode::Ref => {}
            Mode::Atomic | Mode::Memory => {
                self.check_memory_argument(row, parameter.mode, value, span)
            }
            Mode::Interpolant => self.check_interpolant(row, value, span),
        }
    }

    pub(super) fn require_constant(&mut self, value: ExprId, span: Span) -> bool {
        let is_constant = self.program[value].constness != Constness::Runtime;
        if !is_constant {
            error!(self, Constant, span, "this argument must be a constant expression");
        }
        is_constant
    }

    /// GLSL §8.9: what the arguments of texture functions must be. Then those of subgroup
    /// functions.
    #[inline(never)]
    pub(super) fn check_role(&mut self, row: &FunctionRow, role: Role, value: ExprId, span: Span) {
        let is_constant = self.program[value].constness != Constness::Runtime;
        match role {
            Role::Offset if !is_constant => {
                let is_gather = row.hook == Hook::Gather;
                let feature =
                    if is_gather { Feature::DynamicGatherOffset } else { Feature::DynamicOffset };
                self.require(feature, span);
            }
            Role::Offset if row.hook != Hook::Gather && self.program[value].is_constant() => {
                let range = self.limit(Limit::MinProgramTexelOffset)
                    ..=self.limit(Limit::MaxProgramTexelOffset);
                let offsets = self.program.value(value).unwrap_or_default();
                if offsets.iter().any(|&bits| !range.contains(&(bits as i32))) {
                    error!(
                        self,
                        Argument,
                        span,
                        "a texel offset must be from {} to {}",
                        range.start(),
                        range.end()
                    );
                }
            }
            Role::Offsets if !is_constant => _ = self.require(Feature::DynamicGatherOffsets, span),
            Role::Component
                if self
                    .constant_integer(value, span)
                    .is_some_and(|index| !(0..4).contains(&index)) =>
            {
                error!(self, Argument, span, "the component to gather must be from 0 to 3");
            }

            Role::Cluster
                if self
                    .constant_integer(value, span)
                    .is_some_and(|size| size.count_ones() != 1) =>
            {
                error!(self, Argument, span, "the size of a cluster must be a power of two");
            }
            // `OpGroupNonUniformBroadcast` takes a variable only from SPIR-V 1.5 on.
            Role::Lane if self.options.spirv_version < Version::V1_5 => {
                _ = self.require_constant(value, span)
            }
            Role::Scope | Role::Storage | Role::Semantics => _ = self.require_constant(value, span),
            _ => {}
        }
    }

    pub(super) fn constant_integer(&mut self, value: ExprId, span: Span) -> Option<i128> {
        if self.require_constant(value, span) { self.program.integer(value) } else { None }
    }

    /// GLSL §8.11: an atomic operation is for a member of a buffer, or a shared variable.
    #[inline(never)]
    pub(super) fn check_memory_argument(
        &mut self,
        row: &FunctionRow,
        mode: Mode,
        value: ExprId,
        span: Span,
    ) {
        if self.ty(value) == Type::simple(Simple::AtomicCounter) {
            return;
        }
        let is_swizzled =
            matches!(self.program[value].kind, ExprKind::Swizzle(_, swizzle) if swizzle.len > 1);
        // A heap itself is constant, unlike the buffers that it describes.
        let is_buffer = |part: ExprId| {
            let block =
                self.ty(part).as_struct().and_then(|id| self.program.types[id].block.as_ref());
            block.is_some_and(|block| block.storage == Storage::Buffer)
        };
        let is_shared = |storage: Storage| match storage {
            Storage::Buffer | Storage::Shared | Storage::Intrinsic => true,
            Storage::TaskPayload => mode == Mode::Atomic,
            _ => {
                mode == Mode::Atomic && storage.is_heap() && self.program.path(value).any(is_buffer)
            }
        };
        match self.memory_of(value) {
            Some((storage, _)) if is_shared(storage) && !is_swizzled => {
                let writes = row
                    .operands
                    .get()
                    .iter()
                    .any(|operand| matches!(operand, Operand::StoreAccess(_)));
                if writes || mode == Mode::Atomic && row.op(ScalarType::U32) != Op::AtomicLoad {
                    self.check_writable(value, span);
                }
            }
            _ => error!(
                self,
                Argument, span, "this argument must be in a buffer or in shared memory"
            ),
        }
    }

    /// GLSL §8.14: an interpolant is an input, or an element of one.
    #[inline(never)]
    pub(super) fn check_interpolant(&mut self, row: &FunctionRow, value: ExprId, span: Span) {
        let is_explicit = row.set == crate::builtins::Set::Vertex;
        let forbids = |part: ExprId| match self.program[part].kind {
            ExprKind::Swizzle(..) => !self.dialect.version.is_desktop_from(440),
            ExprKind::Member(base, _) => {
                self.is_es()
                    && self
                        .ty(base)
                        .as_struct()
                        .is_some_and(|id| self.program.types[id].block.is_none())
            }
            _ => false,
        };

        match self.memory_of(value) {
            Some((Storage::In, flags))
                if flags.has(Flags::EXPLICIT_INTERPOLATION) == is_explicit
                    && !self.program.path(value).any(forbids) => {}
            _ => error!(
                self,
                Argument,
                span,
                "this argument must be an input that can be interpolated, or an element of one"
            ),
        }

        let scalar = self.ty(value).scalar();
        let is_amd_half = scalar == ScalarType::F16
            && self.program.extensions.has(Extension::AMD_gpu_shader_half_float);
        if !is_explicit && scalar != ScalarType::F32 && !is_amd_half {
            impossible!(
                self,
                span,
                "only 32-bit floats can be interpolated, and 16-bit ones with \
                 GL_AMD_gpu_shader_half_float"
            );
        }
    }
}
