//! What a layout qualifier asks of the type that it stands on (GLSL §4.4).

use super::Checker;
use crate::builtins::{Feature, Limit, Place};
use crate::ir::*;
use spirant_fold::ScalarType;
use spirant_spirv::ImageFormat;
use spirant_syntax::{Span, Stage};

impl Checker<'_> {
    /// Checks the layout of a variable, block or member against its type.
    #[inline]
    pub(super) fn check_layout_type(
        &mut self,
        qualifiers: &Qualifiers,
        ty: Type,
        place: Place,
        span: Span,
    ) {
        if !qualifiers.layout.is_empty() && !ty.is_error() {
            self.check_items_against_type(qualifiers, ty, place, span);
        }
    }

    #[inline(never)]
    fn check_items_against_type(
        &mut self,
        qualifiers: &Qualifiers,
        ty: Type,
        place: Place,
        span: Span,
    ) {
        let layout = &qualifiers.layout;
        let storage = qualifiers.storage;
        let base = self.program.types.base(ty);
        let contents = self.program.types.contents(ty);

        if layout.has(Key::Location) {
            match (storage, self.stage()) {
                (Storage::Uniform | Storage::Buffer, _) if place != Place::Variable => {
                    error!(
                        self,
                        Layout,
                        span,
                        "a uniform or buffer block and its members cannot have a location"
                    );
                }
                _ if place == Place::Member => _ = self.require(Feature::MemberLocation, span),
                (Storage::In, Stage::Vertex) | (Storage::Out, Stage::Fragment) => {
                    _ = self.require(Feature::AttributeLocation, span)
                }
                (Storage::In | Storage::Out, _) => _ = self.require(Feature::VaryingLocation, span),
                (Storage::Uniform, _) if contents.has(Contents::COUNTER) => {
                    error!(self, Layout, span, "an atomic counter cannot have a location")
                }
                (Storage::Uniform, _) => _ = self.require(Feature::UniformLocation, span),
                _ => {}
            }
        } else if place == Place::Variable && (layout.has(Key::Component) || layout.has(Key::Index))
        {
            error!(self, Layout, span, "`component` and `index` need a `location`");
        }

        // GLSL §4.4.1: the components must fit in one location, and a double starts at 0 or 2.
        if let Some(component) = layout.get(Key::Component) {
            let width = 1 + u32::from(contents.has(Contents::WIDE));
            if !base.is_numeric() || base.is_matrix() {
                error!(
                    self,
                    Layout,
                    span,
                    "`component` is for scalars and vectors, not `{}`",
                    self.spell(base)
                );
            } else if component + base.rows() * width > 4 || component % width != 0 {
                error!(
                    self,
                    Layout,
                    span,
                    "`{}` cannot start at component {component}",
                    self.spell(base)
                );
            }
        }

        if self.check_feedback_offset(layout, ty, span)
            && layout.has(Key::XfbOffset)
            && self.program.types.is_unsized(ty)
            && place == Place::Variable
        {
            error!(self, Layout, span, "an array of no size cannot have an `xfb_offset`");
        }

        if place == Place::Variable && layout.has(Key::Offset) && !contents.has(Contents::COUNTER) {
            error!(self, Layout, span, "`offset` is for block members and atomic counters");
        }
        if let Some(binding) = layout.get(Key::Binding).filter(|_| place == Place::Variable) {
            self.check_binding(binding, ty, span);
        }
        if layout.has(Key::InputAttachmentIndex)
            && base.as_image().is_none_or(|image| image.kind != ImageKind::Subpass)
        {
            error!(self, Layout, span, "`input_attachment_index` is for subpass inputs");
        }
        if let Some(format) = layout.get(Key::Format) {
            self.check_format(ImageFormat(format), base, span);
        }
    }

    /// GLSL §4.4.2: a capture is aligned to its largest scalar. Says whether all is well.
    pub(super) fn check_feedback_offset(&mut self, layout: &Layout, ty: Type, span: Span) -> bool {
        let Some(offset) = layout.get(Key::XfbOffset) else { return true };
        let align = self.program.measures.extent(&self.program.types, ty, FEEDBACK).align;
        let is_aligned = u64::from(offset) % align == 0;
        if !is_aligned {
            error!(
                self,
                Layout,
                span,
                "the `xfb_offset` of `{}` must be a multiple of {align}",
                self.spell(ty)
            );
        }
        is_aligned
    }

    /// GLSL §4.4.6 and §4.4.7.
    pub(super) fn check_binding(&mut self, binding: u32, ty: Type, span: Span) {
        let contents = self.program.types.contents(ty);
        let (limit, count) = match contents.has(Contents::COUNTER) {
            true => (Limit::MaxAtomicCounterBindings, 1),
            false => (Limit::MaxCombinedTextureImageUnits, self.program.types.elements(ty)),
        };
        if !contents.has(Contents::OPAQUE)
            && !matches!(self.program.types.base(ty).kind(), Kind::Intrinsic(_))
        {
            error!(
                self,
                Layout,
                span,
                "`binding` is for blocks and opaque types, not `{}`",
                self.spell(ty)
            );
        } else if !self.is_vulkan()
            && i64::from(binding) + i64::from(count) > self.limit(limit).into()
        {
            error!(
                self,
                Layout,
                span,
                "the binding must be below gl_{}, which is {}",
                limit.row().name.get(),
                self.limit(limit)
            );
        }
    }

    /// GLSL §4.4.8: the format must hold the image's kind of number.
    pub(super) fn check_format(&mut self, format: ImageFormat, ty: Type, span: Span) {
        // SPIR-V lists the formats of floats, then those of signed and of unsigned integers.
        let wanted = match format {
            ImageFormat::R64i => ScalarType::I64,
            ImageFormat::R64ui => ScalarType::U64,
            _ if format >= ImageFormat::Rgba32ui => ScalarType::U32,
            _ if format >= ImageFormat::Rgba32i => ScalarType::I32,
            _ => ScalarType::F32,
        };
        if ty.as_image().is_none_or(|image| image.kind != ImageKind::Storage) {
            error!(self, Layout, span, "a format is for images, not `{}`", self.spell(ty));
        } else if ty.scalar() != wanted
            && (ty.scalar(), wanted) != (ScalarType::F16, ScalarType::F32)
        {
            error!(
                self,
                Layout,
                span,
                "this format holds `{}`, which `{}` does not",
                self.spell(Type::of(wanted)),
                self.spell(ty)
            );
        }
    }

    /// An image type with the format that its declaration gives.
    #[inline]
    pub(super) fn with_format(&mut self, ty: Type, layout: &Layout) -> Type {
        let Some(format) = layout.get(Key::Format) else { return ty };
        let base = self.program.types.base(ty);
        let Some(image) = base.as_image() else { return ty };
        let image = Image { format: format as u8, ..image };
        self.program.types.with_base(ty, Type::image(base.scalar(), image))
    }
}
