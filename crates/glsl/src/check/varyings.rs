//! What the inputs and outputs that pass between stages may be.

use super::Checker;
use crate::builtins::{self, Feature, Intrinsic, Limit};
use crate::ir::*;
use spirant_spirv::Decoration;
use spirant_syntax::{Span, Stage};

/// With an element for each vertex. Devices have a few thousand.
pub(super) const MAX_VARYING_LOCATIONS: u32 = 1 << 17;

const NOT_INTERPOLATED: Flags = Flags::FLAT
    .with(Flags::EXPLICIT_INTERPOLATION)
    .with(Flags::PER_VERTEX)
    .with(Flags::PER_PRIMITIVE);

impl Checker<'_> {
    /// Checks a variable or a member of a block that passes between stages (GLSL §4.3.4 and
    /// §4.3.6).
    pub(super) fn check_varying(&mut self, qualifiers: &Qualifiers, ty: Type, span: Span) {
        let Qualifiers { storage, flags, .. } = *qualifiers;
        let stage = self.stage();
        let contents = self.program.types.contents(ty);
        let direction = if storage == Storage::In { "input" } else { "output" };

        // GL_NV_mesh_shader: what a task passes on is memory, which can hold anything.
        if flags.has(Flags::PER_TASK) {
            return;
        }
        if !self.has_varyings(storage) && !self.spells_out_built_in(qualifiers) {
            return error!(self, Storage, span, "the {stage} stage cannot declare an {direction}");
        }
        if let Some(forbidden) = self.forbidden_in_varying(qualifiers, ty) {
            return error!(
                self,
                Storage,
                span,
                "an {direction} of a {stage} shader cannot be or contain {forbidden}"
            );
        }

        if self.program.measures.locations(&self.program.types, ty, false) > MAX_VARYING_LOCATIONS {
            return error!(
                self,
                Limit, span, "an {direction} can take at most {MAX_VARYING_LOCATIONS} locations"
            );
        }

        // GL_ARB_bindless_texture: a sampler or an image passes as an integer.
        let is_whole = contents.has(Contents::INTEGER | Contents::DOUBLE)
            || contents.has(Contents::OPAQUE) && self.is_bindless(ty);
        if contents.has(Contents::INTEGER) {
            self.require(Feature::IntegerVarying, span);
        }
        if contents.has(Contents::STRUCT) {
            self.require(Feature::StructVarying, span);
        }

        // Integers and doubles cannot be interpolated (GLSL §4.3.4, and GL_EXT_mesh_shader's change
        // to it).
        let is_interpolated = !flags.has(NOT_INTERPOLATED);
        let must_be_flat = match (stage, storage) {
            (Stage::Fragment, Storage::In) => true,
            (Stage::Vertex, Storage::Out) => self.is_es() && self.dialect.version.number == 300,
            _ => false,
        };
        if is_whole && is_interpolated && must_be_flat {
            error!(
                self,
                Qualifier,
                span,
                "`{}` cannot be interpolated, so it must be `flat`",
                self.spell(ty)
            );
        }

        if self.faces_application(storage) && flags.has(Flags::VARYING) {
            error!(
                self,
                Qualifier,
                span,
                "an {direction} of a {stage} shader cannot have an interpolation or auxiliary \
                 storage qualifier"
            );
        } else if flags.has(Flags::PATCH)
            && !matches!(
                (stage, storage),
                (Stage::TessControl, Storage::Out) | (Stage::TessEvaluation, Storage::In)
            )
        {
            error!(
                self,
                Qualifier,
                span,
                "`patch` is for tessellation control outputs and tessellation evaluation inputs"
            );
        } else if flags.has(Flags::PATCH) && flags.has(Flags::INTERPOLATION) {
            error!(self, Qualifier, span, "`patch` cannot be used with an interpolation qualifier");
        } else if flags.has(Flags::PER_VIEW)
            && self.program.types.dimensions(ty).count()
                < if self.struct_depth == 0 { 2 } else { 1 }
        {
            error!(self, Storage, span, "`perviewNV` needs an array with an element for each view");
        }

        if (stage, storage) == (Stage::Vertex, Storage::In) {
            if ty.is_array() {
                self.require(Feature::VertexInputArray, span);
            }
            if contents.has(Contents::DOUBLE) {
                self.require(Feature::DoubleVertexInput, span);
            }
        }
    }

    /// Whether these are the attributes of a vertex or the colors of a fragment.
    pub(super) fn faces_application(&self, storage: Storage) -> bool {
        matches!(
            (self.stage(), storage),
            (Stage::Vertex, Storage::In) | (Stage::Fragment, Storage::Out)
        )
    }

    /// What a type holds that this input or output cannot.
    pub(super) fn forbidden_in_varying(
        &self,
        qualifiers: &Qualifiers,
        ty: Type,
    ) -> Option<&'static str> {
        let Qualifiers { storage, flags, .. } = *qualifiers;
        let types = &self.program.types;
        let base = types.base(ty);
        let contents = types.contents(ty);
        let faces_application = self.faces_application(storage);
        let is_color = faces_application && storage == Storage::Out;

        // ESSL restricts what passes from the vertex to the fragment stage outside a block.
        let is_es_varying = self.is_es()
            && matches!(
                (self.stage(), storage),
                (Stage::Vertex, Storage::Out) | (Stage::Fragment, Storage::In)
            )
            && self.struct_depth == 0;
        let is_nested_array = ty.is_array() && types.element(ty).is_array();
        let is_nested_structure = |id| ty.is_array() || types[id].summary.depth > 1;

        Some(if contents.has(Contents::BOOL) {
            "a Boolean"
        } else if contents.has(Contents::NARROW) {
            "a `bfloat16_t` or a float of 8 bits or fewer"
        } else if contents.has(Contents::LONG_VECTOR) || base.is_parametric() {
            "a long vector"
        } else if contents.has(Contents::REFERENCE) {
            "a buffer reference"
        } else if faces_application && contents.has(Contents::STRUCT) {
            "a structure"
        } else if is_color && contents.has(Contents::OPAQUE) && self.is_bindless(ty) {
            "a sampler or an image"
        } else if is_color && contents.has(Contents::MATRIX | Contents::WIDE) {
            "a matrix or a 64-bit number"
        } else if self.is_es()
            && is_nested_array
            && (faces_application || is_es_varying)
            && !flags.has(Flags::PER_VERTEX)
        {
            "an array of arrays"
        } else if is_es_varying && base.as_struct().is_some_and(is_nested_structure) {
            "a structure in or around an array or structure"
        } else {
            return None;
        })
    }

    /// An array with an element for each view, unless it has a size of its own.
    pub(super) fn with_views(&mut self, ty: Type, span: Span) -> Type {
        let views = self.limit(Limit::MaxMeshViewCountNV) as u32;
        match self.program.types.as_array(ty) {
            Some((_, Size::Literal(size))) if size != views => {
                error!(self, ArraySize, span, "there are {views} views, not {size}");
                ty
            }
            Some((element, Size::Unsized)) => {
                self.with_extent(element, builtins::Extent::Limit(Limit::MaxMeshViewCountNV))
            }
            _ => ty,
        }
    }

    /// GL_EXT_spirv_intrinsics: a shader can declare a built-in that the compiler does not know. A
    /// stage has those even if it has no inputs or outputs of its own.
    fn spells_out_built_in(&self, qualifiers: &Qualifiers) -> bool {
        self.program.intrinsics_of(qualifiers).iter().any(|intrinsic| {
            intrinsic.kind == Some(Intrinsic::Decorate) && intrinsic.number == Decoration::BuiltIn.0
        })
    }

    fn has_varyings(&self, storage: Storage) -> bool {
        match self.stage() {
            Stage::Mesh => storage == Storage::Out,
            stage => !matches!(stage, Stage::Compute | Stage::Task) && !is_ray_stage(stage),
        }
    }
}
