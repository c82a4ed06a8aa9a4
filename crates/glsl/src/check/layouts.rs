//! Layout qualifiers (GLSL §4.4): their values, and what they may stand on.

use spirant_fold::ScalarType;
use spirant_spirv::ImageFormat;
use spirant_syntax::{Span, Stage, ast};

use super::Checker;
use crate::builtins::{Extension, Feature, Limit, Meaning, Namespace, Place};
use crate::ir::*;

/// Values that must lie below a bound, and whether they may be zero.
const BOUNDS: [(Key, u32, bool); 12] = [
    (Key::Location, 4095, true),
    (Key::Component, 4, true),
    (Key::Index, 2, true),
    (Key::Stream, 255, true),
    (Key::Bank, 256, true),
    (Key::Invocations, u32::MAX, false),
    (Key::NumViews, u32::MAX, false),
    (Key::LocalSizeX, u32::MAX, false),
    (Key::LocalSizeY, u32::MAX, false),
    (Key::LocalSizeZ, u32::MAX, false),
    (Key::DescriptorSize, u32::MAX, false),
    (Key::DescriptorStride, u32::MAX, false),
];

impl Checker<'_> {
    pub(super) fn layout_item(
        &mut self,
        layout: &mut Layout,
        item: &ast::LayoutItem,
        storage: Storage,
    ) {
        let text = self.text(item.name.symbol);
        let span = item.name.span;
        // As in glslang, a name may be written in any case.
        let rows = match Namespace::Layouts.rows(text) {
            [] => Namespace::Layouts.rows(&text.to_ascii_lowercase()),
            rows => rows,
        };

        // One name may have a row for each storage, such as `points` for `in` and for `out`.
        let any = |meaning| if let Meaning::Layout(row) = meaning { Some(row) } else { None };
        let fitting = self.best_row(rows, |meaning| {
            any(meaning).filter(|row| row.storages >> storage as u32 & 1 != 0)
        });
        let Some((entry, row, _)) =
            fitting.filter(|(.., verdict)| verdict.is_open()).or_else(|| self.best_row(rows, any))
        else {
            return self.unknown(span, "layout qualifier", item.name.symbol, Namespace::Layouts);
        };

        // GL_EXT_vulkan_glsl_relaxed ignores `shared` and `packed`.
        let is_ignored = row.key == Key::Packing
            && row.value >= Some(Packing::Shared as u32)
            && self.dialect.is_relaxed;
        if is_ignored || !self.require_name(entry.gate, item.name) {
            return;
        }

        let name = row.name.get();
        let value = match (row.value, item.value) {
            (Some(value), None) => value,
            (None, Some(value)) if row.key == Key::HeapOffset => self.heap_offset(value),
            (None, Some(value)) => {
                let Some(value) = self.layout_value(value, name) else {
                    // What needs one of these must not be reported as lacking it.
                    return layout.set(row.key, 1);
                };
                self.check_layout_value(row.key, name, value, span);
                value
            }
            (Some(_), Some(_)) => return error!(self, Layout, span, "`{name}` takes no value"),
            (None, None) => {
                return error!(self, Layout, span, "`{name}` needs a value, as in `{name} = 1`");
            }
        };
        if row.key == Key::Derivatives
            && layout.get(row.key).is_some_and(|earlier| earlier != value)
        {
            error!(self, Layout, span, "derivatives cannot be both in quads and linear");
        }
        layout.put(LayoutItem { key: row.key, value, row: Some(row) });
    }

    /// The offset may be computed, so the item holds its position among the program's heap values.
    fn heap_offset(&mut self, id: ast::ExprId) -> u32 {
        let value = self.value(id);
        if !self.ty(value).is_integer_scalar() && value != ExprId::NONE
            || self.program.integer(value).is_some_and(|integer| integer < 0)
        {
            error!(
                self,
                Layout, self.ast[id].span, "`heap_offset` must be an integer that is not negative"
            );
        }
        self.program.heap_values.push(value);
        self.program.heap_values.len() as u32 - 1
    }

    fn layout_value(&mut self, id: ast::ExprId, name: &str) -> Option<u32> {
        let ast::Expr { kind, span } = self.ast[id];
        if !matches!(kind, ast::ExprKind::Int { .. }) {
            self.require(Feature::LayoutExpression, span);
        }
        match self.size(id, "the value of a layout qualifier", 0)? {
            Size::Literal(value) => Some(value),
            _ => {
                invalid!(self, Layout, span, "`{name}` cannot be a specialization constant")
            }
        }
    }

    /// The limit of the device that bounds a layout's value.
    fn limit_of_layout(&self, key: Key) -> Option<Limit> {
        let is_nv = self.dialect.extensions.has(Extension::NV_mesh_shader);
        let axis = Key::LOCAL_SIZE.iter().position(|&own| own == key).unwrap_or(0) as u8;
        match (key, self.stage()) {
            (Key::MaxVertices, Stage::Geometry) => Some(Limit::MaxGeometryOutputVertices),
            (Key::MaxVertices, Stage::TessControl) => Some(Limit::MaxPatchVertices),
            (Key::MaxVertices, _) => Some(if is_nv {
                Limit::MaxMeshOutputVerticesNV
            } else {
                Limit::MaxMeshOutputVerticesEXT
            }),
            (Key::MaxPrimitives, _) => Some(if is_nv {
                Limit::MaxMeshOutputPrimitivesNV
            } else {
                Limit::MaxMeshOutputPrimitivesEXT
            }),
            // The limits for Y and Z follow that for X.
            (Key::LocalSizeX | Key::LocalSizeY | Key::LocalSizeZ, stage) => Some(Limit(
                axis + match (stage, is_nv) {
                    (Stage::Mesh, true) => Limit::MaxMeshWorkGroupSizeX_NV.0,
                    (Stage::Mesh, false) => Limit::MaxMeshWorkGroupSizeX_EXT.0,
                    (Stage::Task, true) => Limit::MaxTaskWorkGroupSizeX_NV.0,
                    (Stage::Task, false) => Limit::MaxTaskWorkGroupSizeX_EXT.0,
                    _ => Limit::MaxComputeWorkGroupSizeX.0,
                },
            )),
            _ => None,
        }
    }

    fn check_layout_value(&mut self, key: Key, name: &str, value: u32, span: Span) {
        let row = BOUNDS.iter().find(|&&(own, ..)| own == key);
        let (_, bound, mut may_be_zero) = row.copied().unwrap_or((key, u32::MAX, true));

        // Vulkan, VUID-StandaloneSpirv-MeshEXT-07330 and 07331.
        let is_nv = self.dialect.extensions.has(Extension::NV_mesh_shader);
        let is_vulkan_mesh = self.stage() == Stage::Mesh && !is_nv && self.is_vulkan();
        let is_count = matches!(key, Key::MaxVertices | Key::MaxPrimitives);
        may_be_zero &= !(is_count && (is_vulkan_mesh || self.stage() == Stage::TessControl));

        let most = match key {
            Key::XfbBuffer => i64::from(self.limit(Limit::MaxTransformFeedbackBuffers)) - 1,
            Key::XfbStride => {
                i64::from(self.limit(Limit::MaxTransformFeedbackInterleavedComponents)) * 4
            }
            _ => self
                .limit_of_layout(key)
                .map_or(i64::from(bound) - 1, |limit| self.limit(limit).into()),
        };

        if i64::from(value) > most {
            error!(self, Layout, span, "`{name}` can be at most {most}, not {value}");
        } else if value == 0 && !may_be_zero {
            error!(self, Layout, span, "`{name}` must be at least 1");
        } else if matches!(
            key,
            Key::Align
                | Key::ReferenceAlign
                | Key::DescriptorStride
                | Key::TileRateX
                | Key::TileRateY
        ) && !value.is_power_of_two()
        {
            error!(self, Layout, span, "`{name}` must be a power of two, not {value}");
        } else if key == Key::Set && value != 0 && !self.is_vulkan() {
            error!(
                self,
                Layout, span, "descriptor sets other than 0 are only available for Vulkan"
            );
        }
    }

    /// Reports and drops the items that cannot stand on this kind of declaration.
    #[inline]
    pub(super) fn check_layout_place(
        &mut self,
        layout: &mut Layout,
        storage: Storage,
        place: Place,
        span: Span,
    ) {
        layout.0.retain(|item| {
            let Some(row) = item.row else { return true };
            let name = row.name.get();
            if row.places & place as u8 == 0 {
                let place = match place {
                    Place::Variable => "a variable",
                    Place::Block => "a block",
                    Place::Member => "a block member",
                    Place::Default => "a declaration that has only qualifiers",
                };
                error!(self, Layout, span, "`{name}` cannot be used on {place}");
            } else if row.storages >> storage as u32 & 1 == 0 && storage != Storage::Intrinsic {
                error!(self, Layout, span, "`{name}` cannot be used with `{}`", storage.word());
            } else {
                return true;
            }
            false
        });
    }

    /// Checks the layout of a variable, block or member against its type.
    pub(super) fn check_layout_type(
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
        if layout.0.is_empty() || ty.is_error() {
            return;
        }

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

        // GLSL §4.4.2: a capture is aligned to its largest scalar.
        if let Some(offset) = layout.get(Key::XfbOffset) {
            let align = self.program.measures.extent(&self.program.types, ty, FEEDBACK).align;
            if u64::from(offset) % align != 0 {
                error!(
                    self,
                    Layout,
                    span,
                    "the `xfb_offset` of `{}` must be a multiple of {align}",
                    self.spell(ty)
                );
            } else if self.program.types.is_unsized(ty) && place == Place::Variable {
                error!(self, Layout, span, "an array of no size cannot have an `xfb_offset`");
            }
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

    /// GLSL §4.4.6 and §4.4.7.
    fn check_binding(&mut self, binding: u32, ty: Type, span: Span) {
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
    fn check_format(&mut self, format: ImageFormat, ty: Type, span: Span) {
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
    pub(super) fn with_format(&mut self, ty: Type, layout: &Layout) -> Type {
        let base = self.program.types.base(ty);
        match (base.as_image(), layout.get(Key::Format)) {
            (Some(image), Some(format)) => self
                .program
                .types
                .with_base(ty, Type::image(base.scalar(), Image { format: format as u8, ..image })),
            _ => ty,
        }
    }
}
