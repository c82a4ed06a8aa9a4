//! `#extension` and `#pragma`, and what a whole file must satisfy.

use spirant_spirv::Version;
use spirant_syntax::{Behavior, Code, ExtensionDirective, Preprocessed, Span, Stage};

use super::{Checker, Known};
use crate::builtins::{Dialect, Extension, Feature};
use crate::link;

/// Extensions that need more than the first versions: of GLSL, of ESSL and of SPIR-V.
const MINIMUMS: [(Extension, u16, u16, Version); 4] = [
    (Extension::EXT_mesh_shader, 450, 320, Version::V1_4),
    (Extension::NV_mesh_shader, 450, 320, Version::V1_0),
    (Extension::EXT_ray_tracing, 0, 0, Version::V1_4),
    (Extension::NV_ray_tracing_motion_blur, 0, 0, Version::V1_4),
];

/// The token before which one of a file's `#extension` directives stands, if it has so many.
pub fn position_of(file: &Preprocessed, index: usize) -> u32 {
    file.extensions.get(index).map_or(u32::MAX, |directive| directive.position)
}

impl Checker<'_> {
    /// OpenGL's drivers have GL_ARB_texture_rectangle on until a shader turns it off.
    pub(super) fn enable_default_extensions(&mut self) {
        let is_early = !self.is_es() && self.dialect.version.number < 140;
        self.dialect.extensions.set(Extension::ARB_texture_rectangle, is_early);
    }

    /// Applies the directives that stand before a span.
    #[inline]
    pub(super) fn advance(&mut self, span: Span) {
        if self.next_directive <= span.start {
            self.apply_directives(span);
        }
    }

    #[inline(never)]
    fn apply_directives(&mut self, span: Span) {
        while let Some(directive) = self
            .file
            .extensions
            .get(self.directives_applied)
            .filter(|extension| extension.position <= span.start)
        {
            self.directives_applied += 1;
            self.apply(directive);
        }
        self.next_directive = position_of(self.file, self.directives_applied);
        self.known = Known::default();
    }

    fn apply(&mut self, directive: &ExtensionDirective) {
        let name = self.text(directive.name);
        let span = directive.span;
        let behavior = directive.behavior;
        if name == "all" {
            let client = self.dialect.client;
            for extension in Extension::every().filter(|extension| extension.exists_for(client)) {
                self.switch_extension(extension, behavior, false);
            }
            return;
        }

        // An unknown extension is an error only if it is required.
        let known = Extension::find(name);
        let Some(extension) = known.filter(|known| known.exists_for(self.dialect.client)) else {
            let target = if known.is_some() { " when generating SPIR-V" } else { "" };
            let message = format!("extension not supported{target}: {name}");
            return if behavior == Behavior::Require {
                self.report(Code::Extension, span, message)
            } else {
                self.warn(Code::Extension, span, message)
            };
        };
        if behavior != Behavior::Disable {
            self.check_extension(extension, span);
        }
        self.switch_extension(extension, behavior, true);
    }

    fn check_extension(&mut self, extension: Extension, span: Span) {
        let name = extension.name();
        let minimum = MINIMUMS.iter().find(|&&(own, ..)| own == extension);
        if let Some(&(_, desktop, es, spirv)) = minimum {
            if !self.dialect.version.at_least(desktop, es) {
                error!(self, Extension, span, "{name} needs GLSL {desktop} or ESSL {es}");
            } else if self.generates_code() && self.options.spirv_version < spirv {
                if self.options.is_webgpu {
                    error!(self, NotInTarget, span, "WebGPU lacks {name}");
                } else {
                    error!(self, NotInTarget, span, "{name} needs SPIR-V {spirv} or later");
                }
            }
        }

        let meshes = [Extension::EXT_mesh_shader, Extension::NV_mesh_shader];
        if meshes.contains(&extension) {
            if !matches!(self.stage(), Stage::Task | Stage::Mesh | Stage::Fragment) {
                error!(self, Extension, span, "{name} is only for task, mesh and fragment shaders");
            } else if meshes
                .iter()
                .any(|&other| other != extension && self.dialect.extensions.has(other))
            {
                error!(
                    self,
                    Extension, span, "GL_EXT_mesh_shader and GL_NV_mesh_shader cannot both be on"
                );
            }
        }
    }

    fn switch_extension(&mut self, extension: Extension, behavior: Behavior, is_named: bool) {
        self.dialect.extensions.set(extension, behavior != Behavior::Disable);
        self.warned.set(extension, behavior == Behavior::Warn);
        if is_named && behavior != Behavior::Disable {
            self.program.extensions.set(extension, true);
        }
        self.has_unreadable |= self.has_write_only_outputs();

        for &implied in extension.row().implies.get() {
            self.switch_extension(implied, behavior, is_named);
        }
    }

    pub(super) fn read_pragmas(&mut self) {
        for pragma in &self.file.pragmas {
            let pragmas = &mut self.program.pragmas;
            match pragma.text.as_str() {
                "use_storage_buffer" => pragmas.storage_buffer = true,
                "use_vulkan_memory_model" => pragmas.vulkan_memory_model = true,
                "use_replicated_composites" => pragmas.replicated_composites = true,
                "promote_uint32_indices" => pragmas.widens_unsigned_indices = true,
                "shader_64bit_indexing" => pragmas.wide_indexing = true,
                "use_variable_pointers" if self.options.spirv_version >= Version::V1_3 => {
                    pragmas.variable_pointers = true
                }
                "use_variable_pointers" => {
                    error!(
                        self,
                        NotInTarget,
                        pragma.span,
                        "`#pragma use_variable_pointers` needs SPIR-V 1.3"
                    )
                }
                // ESSL 3.00 §4.6.1.
                "STDGL invariant(all)"
                    if self.dialect.stage == Stage::Fragment
                        && self.dialect.version.is_es_from(300) =>
                {
                    error!(
                        self,
                        Directive,
                        pragma.span,
                        "a fragment shader cannot make all its outputs invariant"
                    );
                }
                "STDGL invariant(all)" => pragmas.invariant_all = true,
                _ => {}
            }
        }
    }

    pub(super) fn finish_file(&mut self) {
        if self.directives_applied < self.file.extensions.len() {
            self.apply_directives(Span::NONE);
        }
        if let Some(notes) = &mut self.program.notes {
            notes.dialect.get_or_insert(self.dialect);
        }
        self.finish_workgroup_size();
        self.check_subroutine_names();
        if !self.options.links() {
            self.diagnostics.extend(link::mixed_outputs(
                &self.program,
                false,
                self.file.tokens.last_token(),
            ));
        }
        self.check_derivative_groups(self.file.tokens.last_token());

        // A stage that the version lacks needs its extension somewhere in the file.
        let feature = match self.stage() {
            Stage::Geometry => Some(Feature::GeometryStage),
            Stage::TessControl | Stage::TessEvaluation => Some(Feature::TessellationStage),
            Stage::Compute => Some(Feature::ComputeStage),
            Stage::Task | Stage::Mesh => Some(Feature::MeshStage),
            _ => None,
        };
        let ever = Dialect { extensions: self.program.extensions, ..self.dialect };
        if let Some(feature) = feature.filter(|feature| !ever.allows(feature.row().gate)) {
            self.require(feature, self.file.tokens.last_token());
        }
    }
}
