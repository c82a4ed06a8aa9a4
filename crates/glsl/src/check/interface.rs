//! What uniforms, opaque variables and other globals may be.

use spirant_spirv::ImageFormat;
use spirant_syntax::{Client, Code, Span, Stage};

use super::Checker;
use crate::builtins::{Extension, Feature};
use crate::ir::*;

impl Checker<'_> {
    /// GLSL §4.3.8.
    pub(super) fn check_shared_stage(&mut self, span: Span) {
        if !matches!(self.stage(), Stage::Compute | Stage::Task | Stage::Mesh) {
            error!(self, Storage, span, "`shared` is only for compute, task and mesh shaders");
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
            self.help("put it in one such as `layout(binding = 0) uniform Settings { … };`");
        } else if self.dialect.client == Client::OpenGl
            && !variable.qualifiers.layout.has(Key::Location)
            && self.options.needs_locations()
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

        if self.program.types.holds(ty, Contents::COUNTER) {
            if self.is_vulkan() && !self.dialect.is_relaxed {
                error!(self, Unavailable, span, "atomic counters are not available for Vulkan");
            } else if !base.is_aggregate()
                && !layout.has(Key::Binding)
                && self.options.needs_bindings()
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
        } else if base.is_aggregate() && self.program.types.holds(ty, Contents::STATEFUL) {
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

    /// Checks a sampler or image in a structure, and gives its type with its format.
    #[cold]
    pub(super) fn image_member(&mut self, qualifiers: &Qualifiers, ty: Type, span: Span) -> Type {
        let base = self.program.types.base(ty);
        if let Some(format) = qualifiers.layout.get(Key::Format) {
            self.check_format(ImageFormat(format), base, span);
        } else if base.as_image().is_some_and(|image| image.kind == ImageKind::Storage) {
            self.check_storage_image(qualifiers, span);
        }
        self.with_format(ty, &qualifiers.layout)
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
                    Qualifier,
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
            || !self.options.needs_bindings();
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
            && self.options.needs_locations();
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
        if self.program.types.holds(variable.ty, Contents::COUNTER) {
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
        if self.is_vulkan() && self.program.types.holds(ty, Contents::RECTANGLE) {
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
        if let Some(item) = layout.items().iter().find(is_mode) {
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
        let base = self.program.types.base(variable.ty);
        let image = base.as_image();
        let contents = self.program.types.contents(base);
        let is_descriptor = self.program.block_of(variable).is_some()
            || !base.is_aggregate()
                && contents.has(Contents::OPAQUE)
                && !contents.has(Contents::COUNTER);
        if !is_descriptor && !base.is_error() {
            let name = self.spell(base);
            error!(self, Storage, variable.span, "the descriptor heap cannot hold `{name}`");
        } else if !variable.ty.is_array() {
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
