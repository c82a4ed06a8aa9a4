//! The arrays of vertices and primitives, whose size the stage's layout decides.

use super::Checker;
use crate::builtins::{Extension, Limit};
use crate::ir::*;
use spirant_spirv::{BuiltIn, ExecutionMode};
use spirant_syntax::{Span, Stage};

impl Checker<'_> {
    /// The size that the stage's layout gives an array of vertices or primitives (GLSL §4.3.4 and
    /// §4.3.6). It is `Some(None)` until that layout is declared, and `None` for any other
    /// variable.
    pub(super) fn size_from_stage(&self, variable: &Variable) -> Option<Option<u32>> {
        let modes = &self.program.modes;
        let vertices = |key| {
            modes.get(key).map(|mode| match ExecutionMode(mode) {
                ExecutionMode::InputPoints | ExecutionMode::OutputPoints => 1,
                ExecutionMode::InputLines | ExecutionMode::OutputLinesEXT => 2,
                ExecutionMode::InputLinesAdjacency => 4,
                ExecutionMode::InputTrianglesAdjacency => 6,
                _ => 3,
            })
        };

        let primitives = modes.get(Key::MaxPrimitives);
        Some(match (variable.spirv_built_in(), self.stage(), variable.qualifiers.storage) {
            (Some(BuiltIn::PrimitiveIndicesNV), ..) => {
                primitives.zip(vertices(Key::OutputPrimitive)).map(|(a, b)| a.saturating_mul(b))
            }
            (
                Some(
                    BuiltIn::PrimitivePointIndicesEXT
                    | BuiltIn::PrimitiveLineIndicesEXT
                    | BuiltIn::PrimitiveTriangleIndicesEXT,
                ),
                ..,
            ) => primitives,
            _ if !variable.is_per_vertex(self.stage()) => return None,
            (_, Stage::Geometry, _) => vertices(Key::InputPrimitive),
            (_, Stage::Fragment, _) => Some(3),
            (_, _, Storage::In) => Some(self.limit(Limit::MaxPatchVertices).max(1) as u32),
            _ if variable.qualifiers.flags.has(Flags::PER_PRIMITIVE) => primitives,
            _ => modes.get(Key::MaxVertices),
        })
    }

    /// Gives an array of vertices or primitives its size, or checks the one it has.
    pub(super) fn fit_to_stage(&mut self, id: VarId, span: Span) {
        self.check_primitive_indices(id, span);
        let variable = &self.program[id];
        let Some(wanted) = self.size_from_stage(variable) else { return };
        let Some((element, size)) = self.program.types.as_array(variable.ty) else {
            let is_passed_through =
                self.dialect.extensions.has(Extension::NV_geometry_shader_passthrough)
                    && variable.qualifiers.layout.has(Key::Passthrough);
            if !variable.ty.is_error() && !is_passed_through {
                error!(
                    self,
                    ArraySize,
                    span,
                    "`{}` must be an array, with an element for each vertex or primitive",
                    self.variable_name(id)
                );
                self.program[id].ty = Type::ERROR;
            }
            return;
        };

        let Some(wanted) = wanted.filter(|&wanted| wanted > 0) else {
            return self.check_against_other_inputs(id, size, span);
        };
        let found =
            if size == Size::Unsized { variable.extent.max(wanted) } else { size.default_value() };
        // A fragment shader may declare fewer than the three vertices.
        if found != wanted && (self.stage() != Stage::Fragment || found > wanted) {
            error!(
                self,
                ArraySize,
                span,
                "`{}` must have {wanted} elements in this stage, not {found}",
                self.variable_name(id)
            );
        } else if size == Size::Unsized {
            self.program[id].ty = self.program.types.array(element, Size::Literal(wanted));
        }
    }

    /// GL_EXT_mesh_shader: each kind of primitive has its own array of indices.
    pub(super) fn check_primitive_indices(&mut self, id: VarId, span: Span) {
        let (mode, primitive) = match self.program[id].spirv_built_in() {
            Some(BuiltIn::PrimitivePointIndicesEXT) => (ExecutionMode::OutputPoints, "points"),
            Some(BuiltIn::PrimitiveLineIndicesEXT) => (ExecutionMode::OutputLinesEXT, "lines"),
            Some(BuiltIn::PrimitiveTriangleIndicesEXT) => {
                (ExecutionMode::OutputTrianglesEXT, "triangles")
            }
            _ => return,
        };
        if self.program.modes.get(Key::OutputPrimitive).is_some_and(|declared| declared != mode.0) {
            error!(
                self,
                MissingLayout,
                span,
                "`{}` needs `layout({primitive}) out;`",
                self.variable_name(id)
            );
        }
    }

    /// Before a geometry shader declares its primitive, its sized inputs must agree with each
    /// other.
    pub(super) fn check_against_other_inputs(&mut self, id: VarId, size: Size, span: Span) {
        if self.stage() == Stage::Geometry
            && size != Size::Unsized
            && *self.linkage.input_size.get_or_insert(size) != size
        {
            error!(
                self,
                ArraySize,
                span,
                "`{}` does not have the size of the earlier inputs",
                self.variable_name(id)
            );
        }
    }
}
