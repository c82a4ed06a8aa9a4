//! Numbers as they are written.

use super::Checker;
use crate::builtins::{Extension, Feature};
use crate::ir::*;
use spirant_fold::{ScalarType, encode_float};
use spirant_syntax::Span;
use spirant_syntax::ast::{FloatSuffix, IntSuffix};

impl Checker<'_> {
    /// GLSL §4.1.3: a literal must fit in the bits of its type, whatever its sign.
    #[inline(never)]
    pub(super) fn integer_literal(
        &mut self,
        value: u64,
        suffix: IntSuffix,
        decimal: bool,
        span: Span,
    ) -> ExprId {
        let (scalar, feature) = match suffix {
            IntSuffix::None => (ScalarType::I32, None),
            IntSuffix::U => (ScalarType::U32, Some(Feature::Unsigned)),
            IntSuffix::L => (ScalarType::I64, Some(Feature::Int64)),
            IntSuffix::Ul => (ScalarType::U64, Some(Feature::Int64)),
            IntSuffix::S => (ScalarType::I16, Some(Feature::Int16Arithmetic)),
            IntSuffix::Us => (ScalarType::U16, Some(Feature::Int16Arithmetic)),
        };
        if let Some(feature) = feature {
            self.require(feature, span);
        }

        // Hexadecimal and octal digits may also give the bits of a negative 16-bit number, extended
        // to 32.
        let most = if decimal { scalar.mask() } else { scalar.mask().max(u32::MAX.into()) };
        if value > most {
            return invalid!(
                self,
                Literal,
                span,
                "this number does not fit in {} bits",
                scalar.bits()
            );
        }
        self.scalar(Type::of(scalar), scalar.truncate(value))
    }

    #[inline(never)]
    pub(super) fn float_literal(
        &mut self,
        value: f64,
        single: f32,
        suffix: FloatSuffix,
        span: Span,
    ) -> ExprId {
        let (scalar, extension) = match suffix {
            FloatSuffix::None | FloatSuffix::F => (ScalarType::F32, None),
            FloatSuffix::Lf => (ScalarType::F64, None),
            FloatSuffix::Hf => (ScalarType::F16, None),
            FloatSuffix::Fe2m1 => (ScalarType::E2M1, Some(Extension::EXT_float_e2m1)),
            FloatSuffix::Fe3m2 => (ScalarType::E3M2, Some(Extension::EXT_float_e3m2)),
            FloatSuffix::Fe2m3 => (ScalarType::E2M3, Some(Extension::EXT_float_e2m3)),
            FloatSuffix::Fue8m0 => (ScalarType::UE8M0, Some(Extension::EXT_float_ue8m0)),
            FloatSuffix::Fmxint8 => (ScalarType::MXINT8, Some(Extension::EXT_float_mxint8)),
        };
        match suffix {
            FloatSuffix::F => _ = self.require(Feature::FloatSuffix, span),
            FloatSuffix::Lf => _ = self.require(Feature::Doubles, span),
            FloatSuffix::Hf => _ = self.require(Feature::Float16Arithmetic, span),
            _ => {}
        }

        if let Some(extension) =
            extension.filter(|&extension| !self.dialect.extensions.has(extension))
        {
            error!(self, Unavailable, span, "this suffix needs {}", extension.name());
        }

        // Rounding the digits straight to 32 bits avoids rounding twice.
        let bits = if scalar == ScalarType::F32 {
            single.to_bits().into()
        } else {
            encode_float(scalar, value)
        };
        self.scalar(Type::of(scalar), bits)
    }
}
