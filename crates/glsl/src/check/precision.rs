//! Precision qualifiers and their defaults (GLSL §4.7).

use super::Checker;
use crate::builtins::{Feature, Meaning, Word};
use crate::ir::*;
use spirant_fold::ScalarType;
use spirant_syntax::ast::{self, Name};
use spirant_syntax::{Code, Span, Stage};

#[inline(never)]
fn opaque_precision_class(ty: Type) -> Option<Type> {
    match ty.kind() {
        Kind::Image(image) if image.kind == ImageKind::Texture => {
            Some(Type::image(ty.scalar(), Image { kind: ImageKind::Combined, ..image }))
        }
        Kind::Image(_)
        | Kind::Simple(Simple::AtomicCounter | Simple::Sampler | Simple::ShadowSampler) => Some(ty),
        _ => None,
    }
}

impl Checker<'_> {
    /// The type whose default precision applies to a type, if that can have a precision.
    #[inline]
    pub(super) fn precision_class(&self, ty: Type) -> Option<Type> {
        let ty = self.program.types.base(ty);
        if !ty.is_numeric() && !ty.is_parametric() {
            return opaque_precision_class(ty);
        }
        let class = if ty.scalar() == ScalarType::F32 { Type::FLOAT } else { Type::INT };
        ty.has_scalar_in(Contents::SINGLE).then_some(class)
    }

    /// ESSL §4.7: a fragment shader has no default precision for `float`.
    pub(super) fn set_default_precisions(&mut self) {
        if self.is_es() {
            let is_fragment = self.stage() == Stage::Fragment;
            let low = [Dimensions::Two, Dimensions::Cube, Dimensions::External, Dimensions::Yuv]
                .map(|dimensions| {
                    let image =
                        Image::new(ImageKind::Combined, ImageShape::new(dimensions, false, false));
                    (Type::image(ScalarType::F32, image), Precision::Low)
                });
            self.scopes.precisions.extend(low);
            self.scopes.precisions.extend([
                (Type::simple(Simple::AtomicCounter), Precision::High),
                (Type::INT, if is_fragment { Precision::Medium } else { Precision::High }),
                (Type::FLOAT, if is_fragment { Precision::None } else { Precision::High }),
            ]);
        }
    }

    #[inline(never)]
    pub(super) fn default_precision(&mut self, word: Name, ty: ast::TypeId) {
        let span = self.ast[ty].span;
        let ty = self.type_specifier(ty);
        self.require(Feature::Precision, word.span);
        let Some(Meaning::Qualifier(Word::Precision(precision))) =
            self.predefined(word.symbol).first().map(|row| row.meaning)
        else {
            return;
        };
        if let Some(ty) =
            self.precision_class(ty).filter(|&class| class == ty || ty.as_image().is_some())
        {
            self.check_counter_precision(ty, precision, span);
            self.scopes.precisions.push((ty, precision));
        } else if !ty.is_error() {
            error!(
                self,
                Precision,
                span,
                "a default precision is for `float`, `int` or an opaque type, not `{}`",
                self.spell(ty)
            );
        }
    }

    pub(super) fn check_counter_precision(&mut self, ty: Type, precision: Precision, span: Span) {
        if ty == Type::simple(Simple::AtomicCounter) && precision.is_relaxed() {
            error!(self, Precision, span, "an atomic counter can only be `highp`");
        }
    }

    /// Gives a declaration the default precision of its type, unless it has its own.
    pub(super) fn resolve_precision(&mut self, qualifiers: &mut Qualifiers, ty: Type, span: Span) {
        // Desktop OpenGL accepts precision qualifiers, and ignores them.
        let is_obeyed = self.is_es() || self.is_vulkan();
        let Some(class) = self.precision_class(ty) else {
            let base = self.program.types.base(ty);
            let is_number = base.is_numeric() && !base.scalar().is_bool();
            if std::mem::take(&mut qualifiers.precision) != Precision::None
                && !ty.is_error()
                && !is_number
                && (is_obeyed || !self.generates_code())
            {
                error!(self, Precision, span, "`{}` cannot have a precision", self.spell(ty));
            }
            return;
        };

        if !is_obeyed {
            qualifiers.precision = Precision::None;
        } else if qualifiers.precision != Precision::None {
            self.check_counter_precision(class, qualifiers.precision, span);
        } else {
            let fallback = if self.is_es() { Precision::None } else { Precision::High };
            qualifiers.precision = self.scopes.default_precision(class).unwrap_or(fallback);

            // The error is given once, and then the shader is checked as if it had declared one.
            if qualifiers.precision == Precision::None && self.is_es() {
                self.report_missing_precision(class, span);
                qualifiers.precision = Precision::Medium;
                self.scopes.precisions.push((class, Precision::Medium));
            }
        }
    }

    #[cold]
    fn report_missing_precision(&mut self, class: Type, span: Span) {
        let name = self.spell(class);
        let message = format!(
            "`{name}` has no default precision; give one here, or declare \
             `precision mediump {name};`"
        );
        self.report_mildly(Code::Precision, span, message);
    }
}
