//! What inputs, outputs, uniforms and other interface variables may be.

use spirant_spirv::ImageFormat;
use spirant_syntax::Code;
use spirant_syntax::{Client, Span, Stage};

use super::Checker;
use crate::builtins::{self, Extension, Feature, Limit};
use crate::ir::*;

/// With an element for each vertex. Devices have a few thousand.
const MAX_VARYING_LOCATIONS: u32 = 1 << 17;

impl Checker<'_> {
    /// GLSL §4.3.8.
    pub(super) fn check_shared_stage(&mut self, span: Span) {
        if !matches!(self.stage(), Stage::Compute | Stage::Task | Stage::Mesh) {
            error!(self, Storage, span, "`shared` is only for compute, task and mesh shaders");
        }
    }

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
        if !self.has_varyings(storage) {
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

        let is_whole = contents.has(Contents::INTEGER | Contents::DOUBLE);
        if contents.has(Contents::INTEGER) {
            self.require(Feature::IntegerVarying, span);
        }
        if contents.has(Contents::STRUCT) {
            self.require(Feature::StructVarying, span);
        }

        // Integers and doubles cannot be interpolated.
        let is_interpolated =
            !flags.has(Flags::FLAT.with(Flags::EXPLICIT_INTERPOLATION).with(Flags::PER_VERTEX));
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
    fn faces_application(&self, storage: Storage) -> bool {
        matches!(
            (self.stage(), storage),
            (Stage::Vertex, Storage::In) | (Stage::Fragment, Storage::Out)
        )
    }

    /// What a type holds that this input or output cannot.
    fn forbidden_in_varying(&self, qualifiers: &Qualifiers, ty: Type) -> Option<&'static str> {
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

    fn has_varyings(&self, storage: Storage) -> bool {
        match self.stage() {
            Stage::Mesh => storage == Storage::Out,
            stage => !matches!(stage, Stage::Compute | Stage::Task) && !is_ray_stage(stage),
        }
    }

    /// GLSL §4.3.5 and §4.4.3.
    pub(super) fn check_plain_uniform(&mut self, variable: &Variable) {
        let is_intrinsic =
            matches!(self.program.types.base(variable.ty).kind(), Kind::Intrinsic(_));
        if is_intrinsic || self.dialect.is_relaxed {
            return;
        }
        if self.is_vulkan() {
            error!(
                self,
                Storage,
                variable.span,
                "for Vulkan, a uniform that is not opaque must be in a block"
            );
        } else if self.dialect.client == Client::OpenGl
            && !variable.qualifiers.layout.has(Key::Location)
            && !self.options.auto_locations
        {
            error!(
                self,
                MissingLayout,
                variable.span,
                "for OpenGL, a uniform that is not opaque needs a `location`"
            );
        }
    }

    /// GLSL §4.1.7: most opaque variables are uniforms.
    pub(super) fn check_opaque_variable(&mut self, variable: &Variable) {
        let ty = variable.ty;
        let span = variable.span;
        let qualifiers = &variable.qualifiers;
        let base = self.program.types.base(ty);
        let layout = &qualifiers.layout;
        let wanted = match base.kind() {
            Kind::Simple(Simple::RayQuery | Simple::HitObjectNv | Simple::HitObjectExt) => {
                Storage::None
            }
            Kind::Image(image) if image.kind == ImageKind::Attachment => Storage::TileImage,
            _ if self.is_bindless(ty) => return,
            _ => Storage::Uniform,
        };
        if qualifiers.storage != wanted {
            let wanted = if wanted == Storage::None {
                "without a storage qualifier".into()
            } else {
                format!("`{}`", wanted.word())
            };
            return error!(
                self,
                Storage,
                span,
                "a variable of type `{}` must be declared {wanted}",
                self.spell(ty)
            );
        }

        if self.program.types.contents(ty).has(Contents::COUNTER) {
            if self.is_vulkan() && !self.dialect.is_relaxed {
                error!(self, Unavailable, span, "atomic counters are not available for Vulkan");
            } else if !base.is_aggregate()
                && !layout.has(Key::Binding)
                && !self.options.auto_bindings
            {
                error!(self, MissingLayout, span, "an atomic counter needs a `binding`");
            }
        } else if base.is_aggregate() && self.is_vulkan() && !self.dialect.is_relaxed {
            error!(
                self,
                Storage,
                span,
                "for Vulkan, a uniform structure cannot hold an opaque type; declare that by itself"
            );
        } else if base.is_aggregate() && self.program.types.contents(ty).has(Contents::STATEFUL) {
            impossible!(self, span, "a uniform structure cannot hold a ray query or a hit object");
        } else if wanted == Storage::Uniform && !base.is_aggregate() && !base.is_parametric() {
            self.require_binding(layout, span);
        }

        // GLSL §4.4.9 for subpass inputs.
        match base.as_image().map(|image| image.kind) {
            Some(ImageKind::Subpass) if self.stage() != Stage::Fragment => {
                error!(self, Storage, span, "subpass inputs are only for fragment shaders")
            }
            Some(ImageKind::Subpass)
                if self.dialect.extensions.has(Extension::EXT_shader_tile_image) =>
            {
                error!(
                    self,
                    Storage, span, "subpass inputs cannot be used with GL_EXT_shader_tile_image"
                )
            }
            Some(ImageKind::Subpass) if !layout.has(Key::InputAttachmentIndex) && ty.is_array() => {
                error!(
                    self,
                    MissingLayout,
                    span,
                    "an array of subpass inputs needs an `input_attachment_index`"
                )
            }
            Some(ImageKind::Subpass) if !layout.has(Key::InputAttachmentIndex) => {
                _ = self.require(Feature::OptionalAttachmentIndex, span)
            }
            Some(ImageKind::Storage) => self.check_storage_image(qualifiers, span),
            _ => {}
        }
    }

    /// Whether `GL_ARB_bindless_texture` makes a type an ordinary value.
    pub(super) fn is_bindless(&self, ty: Type) -> bool {
        let contents = self.program.types.contents(ty);
        self.has(Feature::Bindless) && !self.generates_code() && !contents.has(Contents::COUNTER)
    }

    /// GLSL §4.4.8 and §4.10: an image that is read needs a format.
    fn check_storage_image(&mut self, qualifiers: &Qualifiers, span: Span) {
        let is_one_way = qualifiers.flags.has(Flags::READ_ONLY.with(Flags::WRITE_ONLY));
        match qualifiers.layout.get(Key::Format).map(ImageFormat) {
            None if self.is_es()
                && !self.has(Feature::UnformattedLoad)
                && !qualifiers.flags.has(Flags::WRITE_ONLY) =>
            {
                error!(self, MissingLayout, span, "in ESSL, an image needs a format");
            }
            None if !qualifiers.flags.has(Flags::WRITE_ONLY) => {
                _ = self.require(Feature::UnformattedLoad, span)
            }
            None | Some(ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui) => {}
            Some(_) if self.is_es() && !is_one_way => {
                error!(
                    self,
                    MissingLayout,
                    span,
                    "in ESSL, an image of this format must be `readonly` or `writeonly`"
                )
            }
            Some(_) => {}
        }
    }

    pub(super) fn require_binding(&mut self, layout: &Layout, span: Span) {
        let is_placed = layout.has(Key::Binding)
            || self.dialect.extensions.has(Extension::EXT_descriptor_heap)
            || self.options.auto_bindings;
        if self.generates_code() && !is_placed {
            error!(
                self,
                MissingLayout,
                span,
                "a resource needs `layout(binding = …)`, unless bindings are mapped automatically"
            );
        }
    }

    /// What holds for global variables and blocks alike.
    pub(super) fn check_global(&mut self, variable: &mut Variable) {
        let span = variable.span;
        let storage = variable.qualifiers.storage;
        let is_decorated = |qualifiers: &Qualifiers| {
            qualifiers.layout.has(Key::Location) || qualifiers.has_intrinsics()
        };

        // SPIR-V matches inputs and outputs by location alone.
        let first_member = self.program.members_of(variable).first();
        let has_location = is_decorated(&variable.qualifiers)
            || first_member.is_some_and(|member| is_decorated(&member.qualifiers));
        let needs_location = storage.is_varying()
            && !variable.qualifiers.flags.has(Flags::PER_TASK)
            && !self.options.auto_locations;
        if self.generates_code()
            && !has_location
            && (needs_location || storage == Storage::TileImage)
        {
            error!(
                self,
                MissingLayout,
                span,
                "an input or output needs `layout(location = …)`, unless locations are mapped \
                 automatically"
            );
        }

        if storage == Storage::Out {
            self.note_feedback(&mut variable.qualifiers.layout, span);
            if self.stage() == Stage::Geometry {
                variable.qualifiers.layout.inherit(&self.defaults.output, &[Key::Stream]);
            }
        }

        self.check_global_type(variable);
        if self.program.types.contents(variable.ty).has(Contents::COUNTER) {
            self.place_counter(variable);
        }
        self.check_global_layout(variable);
    }

    fn check_global_type(&mut self, variable: &Variable) {
        let Variable { ty, span, qualifiers: Qualifiers { storage, .. }, .. } = *variable;
        let contents = self.program.types.contents(ty);
        self.check_rectangles(ty, span);

        // Vulkan, VUID-StandaloneSpirv-Type-12297.
        if contents.has(Contents::LONG_VECTOR)
            && (storage.is_ray_data() || storage == Storage::TaskPayload)
        {
            error!(
                self,
                Storage,
                span,
                "a `{}` variable cannot hold a long vector",
                storage.word()
            );
        }
        if storage == Storage::TileImage && !contents.has(Contents::OPAQUE) {
            error!(self, Storage, span, "`tileImageEXT` is for attachments");
        }
        if variable.is_in_heap() && self.options.combine_samplers && contents.has(Contents::OPAQUE)
        {
            self.report(
                Code::Storage,
                span,
                "the textures in a descriptor heap cannot be combined with samplers".into(),
            );
        }
    }

    /// Vulkan, VUID-StandaloneSpirv-OpTypeImage-09638.
    pub(super) fn check_rectangles(&mut self, ty: Type, span: Span) {
        if self.is_vulkan() && self.program.types.contents(ty).has(Contents::RECTANGLE) {
            impossible!(self, span, "Vulkan has no rectangle textures");
        }
    }

    fn check_global_layout(&mut self, variable: &Variable) {
        let span = variable.span;
        let layout = &variable.qualifiers.layout;
        if layout.has(Key::DescriptorHeap) {
            self.check_heap_variable(variable);
        } else if layout.has(Key::DescriptorStride) {
            error!(self, Layout, span, "`descriptor_stride` needs `descriptor_heap`");
        }

        // GLSL §4.4.1 and §4.4.2: these stand only on the redeclarations of built-ins.
        let is_mode = |item: &&LayoutItem| item.key.describes_shader() && item.key != Key::Blend;
        if let Some(item) = layout.0.iter().find(is_mode) {
            let name = item.row.map_or("", |row| row.name.get());
            error!(self, Layout, span, "`{name}` is only for redeclaring a built-in output");
        } else if layout.has_any(&[Key::OriginUpperLeft, Key::PixelCenterInteger]) {
            error!(
                self,
                Layout,
                span,
                "`origin_upper_left` and `pixel_center_integer` are only for `gl_FragCoord`"
            );
        }
    }

    /// GL_EXT_descriptor_heap.
    fn check_heap_variable(&mut self, variable: &Variable) {
        let image = self.program.types.base(variable.ty).as_image();
        if !variable.ty.is_array() {
            error!(
                self,
                Storage, variable.span, "a variable in the descriptor heap must be an array"
            );
        } else if image.is_some_and(|image| image.kind == ImageKind::Combined) {
            error!(
                self,
                Storage,
                variable.span,
                "the descriptor heap cannot hold a combined image and sampler"
            );
        } else if variable.qualifiers.layout.has_any(&[Key::Binding, Key::Set]) {
            error!(
                self,
                Storage,
                variable.span,
                "a variable in the descriptor heap cannot have a `binding` or a `set`"
            );
        }
    }
}
