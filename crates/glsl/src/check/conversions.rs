//! Which types convert to which without a constructor, and the conversion itself.

use spirant_fold::ScalarType::{self, *};
use spirant_syntax::Span;

use super::{Checker, fold};
use crate::builtins::{Feature, scalar_class};
use crate::ir::*;

/// How good a match is. Lower is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    Promotion,
    Conversion,
    /// A conversion to 64 bits, which loses to one that gives 32.
    Widening,
    /// One that also changes the kind of number.
    Reinterpreting,
}

impl Checker<'_> {
    /// Whether a shader may compute with a scalar type.
    pub(super) fn has_arithmetic(&self, scalar: ScalarType) -> bool {
        Feature::for_arithmetic(scalar).is_none_or(|feature| self.has(feature))
    }

    /// GLSL §4.1.10 and GL_EXT_shader_explicit_arithmetic_types. The ranks are those of GLSL §6.1.
    #[inline(never)]
    fn scalar_rank(&self, from: ScalarType, to: ScalarType) -> Option<Rank> {
        // No conversion loses range, apart from signed to unsigned.
        let is_possible = match (from.is_float(), to.is_float()) {
            _ if from == Bool || to == Bool => false,
            (false, false) => {
                to.bits() > from.bits() || to.bits() == from.bits() && from.is_signed()
            }
            (false, true) => to.bits() >= from.bits() && to <= F64,
            (true, true) => to.bits() > from.bits() && to <= BF16,
            (true, false) => false,
        };
        if !is_possible {
            return None;
        }

        let is_enabled = match (from, to) {
            (I32 | U32, F32) => self.has(Feature::ImplicitConversions),
            (I32, U32) => self.has(Feature::IntToUint),
            // As in glslang, this one takes the explicit types.
            (U32, I64) => false,
            _ => {
                !self.is_es() && self.has_arithmetic(from) && (to == F64 || self.has_arithmetic(to))
            }
        };

        // A type that can only be stored still widens within its kind.
        let is_readable = self.has_arithmetic(from) || from.is_float() == to.is_float();
        if !(is_enabled || self.has(Feature::ExplicitTypes) && is_readable) {
            return None;
        }
        Some(match (from, to) {
            (I8 | U8 | I16 | U16, I32) | (F32, F64) | (F16, F32) => Rank::Promotion,
            _ if to.bits() == 64 && scalar_class(from) == scalar_class(to) => Rank::Widening,
            _ if to.bits() == 64 => Rank::Reinterpreting,
            _ => Rank::Conversion,
        })
    }

    /// How well a value of one type passes for another, if it does.
    #[inline]
    pub(super) fn rank(&self, from: Type, to: Type) -> Option<Rank> {
        if from == to {
            return Some(Rank::Exact);
        }
        let types = &self.program.types;
        if types.is_vector(from) || from.is_numeric() {
            return if from.same_shape(to) {
                self.scalar_rank(from.scalar(), to.scalar())
            } else {
                self.specialized_rank(from, to)
            };
        }

        // An image passes for one that declares no format.
        match (types.as_array(from), types.as_array(to), from.as_image(), to.as_image()) {
            (Some((a, size)), Some((b, other)), ..)
                if size == other && types.base(a).as_image().is_some() =>
            {
                self.rank(a, b)
            }
            (.., Some(a), Some(b))
                if from.scalar() == to.scalar() && Image { format: 0, ..a } == b =>
            {
                Some(Rank::Exact)
            }
            _ => None,
        }
    }

    /// Vectors whose sizes are specialized in different ways may still be equal when the shader
    /// runs.
    fn specialized_rank(&self, from: Type, to: Type) -> Option<Rank> {
        let types = &self.program.types;
        let is_undecided = from.is_parametric() && to.is_parametric() && types.is_vector(to);
        (is_undecided && from.scalar() == to.scalar() && types.parts(from) == types.parts(to))
            .then_some(Rank::Promotion)
    }

    /// The operand of `+=` and its like, converted to the target's scalars if its own have no
    /// arithmetic.
    pub(super) fn widen_stored(&mut self, operand: ExprId, target: Type) -> ExprId {
        let ty = self.ty(operand);
        let from = ty.scalar();
        let to = target.scalar();
        let is_only_stored =
            ty.is_numeric() && from != to && (from > F64 || !self.has_arithmetic(from));
        if is_only_stored && target.is_numeric() && self.scalar_rank(from, to).is_some() {
            return self.convert_scalars(operand, to);
        }
        operand
    }

    /// Whether a constructor can convert a value's numbers. The narrowest floats can only be made
    /// from constants.
    pub(super) fn converts_explicitly(&self, value: ExprId, to: ScalarType) -> bool {
        let from = self.ty(value).scalar();
        let mixes_booleans = from.min(to) == Bool && from.max(to) > F64;
        from == to || !mixes_booleans && (to < E2M1 || self.program[value].is_constant())
    }

    /// The scalar type that both convert to.
    #[inline]
    pub(super) fn common_scalar(&self, a: ScalarType, b: ScalarType) -> Option<ScalarType> {
        if a == b {
            return Some(a);
        }
        [(a, b), (b, a)].into_iter().find_map(|(from, to)| self.scalar_rank(from, to).map(|_| to))
    }

    pub(super) fn common_type(&self, a: Type, b: Type) -> Option<Type> {
        self.rank(b, a).map(|_| a).or_else(|| self.rank(a, b).map(|_| b))
    }

    /// Converts implicitly, or reports that it cannot.
    #[inline]
    pub(super) fn coerce(&mut self, value: ExprId, ty: Type, span: Span) -> ExprId {
        if self.ty(value) == ty { value } else { self.coerce_other(value, ty, span) }
    }

    #[inline(never)]
    fn coerce_other(&mut self, value: ExprId, ty: Type, span: Span) -> ExprId {
        let from = self.ty(value);
        if from.is_error() || ty.is_error() {
            ExprId::NONE
        } else if self.rank(from, ty).is_some() {
            self.convert(value, ty)
        } else {
            error!(
                self,
                TypeMismatch,
                span,
                "expected `{}`, found `{}`",
                self.spell(ty),
                self.spell(from)
            );
            self.help_if(self.conversion_advice(from, ty));
            ExprId::NONE
        }
    }

    /// Converts to a type of the same shape.
    #[inline]
    pub(super) fn convert(&mut self, value: ExprId, ty: Type) -> ExprId {
        if self.ty(value) == ty { value } else { self.convert_other(value, ty) }
    }

    #[inline(never)]
    fn convert_other(&mut self, value: ExprId, ty: Type) -> ExprId {
        let from = self.ty(value);
        if !self.program.types.is_arithmetic(ty) {
            return value;
        }

        let source = from.scalar();
        let target = ty.scalar();
        let mut expr = self.derived(ExprKind::Convert(value), ty, &[value]);
        // What can only be stored is converted to and from its own kind of 32 bits, and has no
        // constants.
        if let Some(narrow) = [source, target]
            .into_iter()
            .find(|&scalar| scalar.bits() < 32 && !self.has_arithmetic(scalar))
        {
            let wide = if narrow.is_float() {
                F32
            } else if narrow.is_signed() {
                I32
            } else {
                U32
            };
            if source != wide && target != wide {
                let value = self.convert_scalars(value, wide);
                return self.convert(value, ty);
            }
            expr.constness = Constness::Runtime;
        }

        // `OpSpecConstantOp` converts only among integers, or among the usual floats.
        let specializes = source.is_float() == target.is_float()
            && (ty.is_scalar() || ty.is_vector())
            && source <= F64
            && target <= F64;
        self.settle_with(expr, specializes, |program| {
            fold::each(program, value, |bits| spirant_fold::convert(source, target, bits))
        })
    }

    #[inline]
    pub(super) fn convert_scalars(&mut self, value: ExprId, scalar: ScalarType) -> ExprId {
        self.convert(value, self.ty(value).with_scalar(scalar))
    }
}
