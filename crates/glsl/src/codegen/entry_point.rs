//! The memory model and the entry point.

use spirant_spirv::{
    AddressingModel, Capability, ExecutionModel, Id, Literal, MemoryModel, Op, SourceLanguage,
};
use spirant_syntax::Stage;

use super::Generator;
use crate::builtins::Extension;
use crate::ir::*;

impl Generator<'_> {
    pub(super) fn is_ray_stage(&self) -> bool {
        (Stage::RayGeneration..=Stage::Callable).contains(&self.program.stage)
    }

    pub(super) fn mesh_capability(&self) -> Capability {
        if self.program.extensions.has(Extension::EXT_mesh_shader) {
            Capability::MeshShadingEXT
        } else {
            Capability::MeshShadingNV
        }
    }

    fn execution_model(&mut self) -> ExecutionModel {
        use ExecutionModel as Model;
        let extensions = &self.program.extensions;
        let is_standard = self.mesh_capability() == Capability::MeshShadingEXT;
        if self.is_ray_stage() {
            self.needs.capability(if extensions.has(Extension::NV_ray_tracing) {
                Capability::RayTracingNV
            } else {
                Capability::RayTracingKHR
            });
        }

        match self.program.stage {
            Stage::Vertex => Model::Vertex,
            Stage::TessControl => Model::TessellationControl,
            Stage::TessEvaluation => Model::TessellationEvaluation,
            Stage::Geometry => Model::Geometry,
            Stage::Fragment => Model::Fragment,
            Stage::Compute => Model::GLCompute,
            Stage::RayGeneration => Model::RayGenerationKHR,
            Stage::Intersection => Model::IntersectionKHR,
            Stage::AnyHit => Model::AnyHitKHR,
            Stage::ClosestHit => Model::ClosestHitKHR,
            Stage::Miss => Model::MissKHR,
            Stage::Callable => Model::CallableKHR,
            Stage::Task => {
                if is_standard {
                    Model::TaskEXT
                } else {
                    Model::TaskNV
                }
            }
            Stage::Mesh => {
                if is_standard {
                    Model::MeshEXT
                } else {
                    Model::MeshNV
                }
            }
            stage => unreachable!("the {stage} stage has no execution model"),
        }
    }

    pub(super) fn entry_point(&mut self, function: Option<Id>) {
        let model = self.execution_model();
        self.needs.enumerant(model);
        let modes = self.modes();
        if self.options.library {
            self.state_facts(model, &modes);
        }
        self.declare_capabilities();

        // The addressing model follows the declarations, so that it does not change with what is
        // used.
        if self.program.pragmas.physical_addresses {
            self.require_addresses();
        }
        let has_addresses = self.needs.has_capability(Capability::PhysicalStorageBufferAddresses);
        let addressing = if has_addresses {
            AddressingModel::PhysicalStorageBuffer64
        } else {
            AddressingModel::Logical
        };
        let memory = if self.program.pragmas.vulkan_memory_model {
            MemoryModel::Vulkan
        } else {
            MemoryModel::GLSL450
        };
        self.needs.enumerant(memory);
        self.out.entry_point.memory_model(addressing, memory);
        if let Some(function) = function {
            self.out.entry_point.entry_point(
                model,
                function,
                &self.options.entry_point,
                &self.interface,
            );
            self.write_modes(function, &modes);
        }

        let language =
            if self.program.version.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        self.out.sources.source(language, Literal(self.program.version.number.into()), None, None);
        for extension in self.program.extensions.iter() {
            self.out.sources.source_extension(extension.name());
        }
    }

    fn declare_capabilities(&mut self) {
        let Program { pragmas, extensions, modes, .. } = self.program;
        let is_tracing = self.needs.has_capability(Capability::RayTracingKHR)
            || self.interned.keys().any(|key| key[0] == u32::from(Op::TypeRayQueryKHR.0));
        // A narrow type that nothing stores can only be declared for arithmetic.
        let declared = self
            .types
            .keys()
            .filter(|key| key.0.is_scalar())
            .fold(0, |all, key| all | 1 << key.0.scalar() as u32);
        self.arithmetic |= declared & !self.stored;

        let rows = [
            (self.arithmetic & Contents::INT8 != 0, Capability::Int8),
            (self.arithmetic & Contents::INT16 != 0, Capability::Int16),
            (self.arithmetic & Contents::FLOAT16 != 0, Capability::Float16),
            (pragmas.variable_pointers, Capability::VariablePointers),
            (modes.has(Key::PrimitiveCulling), Capability::RayTraversalPrimitiveCullingKHR),
            (
                extensions.has(Extension::EXT_opacity_micromap) && is_tracing,
                Capability::RayTracingOpacityMicromapKHR,
            ),
        ];
        for row in rows.into_iter().filter(|row| row.0) {
            self.needs.capability(row.1);
        }
        if self.needs.has_capability(Capability::RayTracingOpacityMicromapKHR) {
            self.needs.extension("SPV_EXT_opacity_micromap");
        }
    }
}
