//! Layout qualifiers (GLSL §4.4): their values, and what they may stand on.

use spirant_syntax::{Span, Stage, ast};

use super::Checker;
use crate::builtins::{Extension, Feature, Limit, Meaning, Namespace, Place, Text};
use crate::ir::*;

/// What the value of a key must lie below, and whether it may be zero.
fn bounds(key: Key) -> (u32, bool) {
    match key {
        Key::Location => (4095, true),
        Key::Component => (4, true),
        Key::Index => (2, true),
        Key::Stream => (255, true),
        Key::Bank => (256, true),
        Key::Invocations | Key::NumViews => (u32::MAX, false),
        Key::LocalSizeX | Key::LocalSizeY | Key::LocalSizeZ => (u32::MAX, false),
        Key::DescriptorSize | Key::DescriptorStride => (u32::MAX, false),
        _ => (u32::MAX, true),
    }
}

impl Checker<'_> {
    #[inline(never)]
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
            fitting.filter(|&(.., is_open)| is_open).or_else(|| self.best_row(rows, any))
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

        let name = row.name;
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

    fn layout_value(&mut self, id: ast::ExprId, name: Text) -> Option<u32> {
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

    fn check_layout_value(&mut self, key: Key, name: Text, value: u32, span: Span) {
        let (bound, mut may_be_zero) = bounds(key);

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
        if layout.is_empty() {
            return;
        }
        layout.retain(|item| {
            let Some(row) = item.row else { return true };
            let name = row.name;
            if row.places & place as u8 == 0 {
                let place = match place {
                    Place::Variable => "a variable",
                    Place::Block => "a block",
                    Place::Member => "a block member",
                    Place::Function => "a function",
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
}
