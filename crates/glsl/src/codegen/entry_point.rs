//! The memory model and the entry point.

use spirant_spirv::{
    AddressingModel, Capability, ExecutionModel, Id, Literal, MemoryModel, Op, SourceLanguage,
};
use spirant_syntax::Stage;

use super::Generator;
use crate::builtins::Extension;
use crate::ir::*;

impl Generator<'_> {
    /// The capability of whichever of the two extensions for mesh shaders is in use.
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
        if is_ray_stage(self.program.stage) {
            self.module.needs.capability(if extensions.has(Extension::NV_ray_tracing) {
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
            Stage::Task if is_standard => Model::TaskEXT,
            Stage::Task => Model::TaskNV,
            Stage::Mesh if is_standard => Model::MeshEXT,
            Stage::Mesh => Model::MeshNV,
            stage => unreachable!("the {stage} stage has no execution model"),
        }
    }

    /// Writes the head of the module. A library may have no entry point.
    pub(super) fn entry_point(&mut self, function: Option<Id>) {
        let model = self.execution_model();
        self.module.needs.enumerant(model);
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
        let has_addresses =
            self.module.needs.has_capability(Capability::PhysicalStorageBufferAddresses);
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
        self.module.needs.enumerant(memory);
        self.module.entry_point.memory_model(addressing, memory);

        if let Some(function) = function {
            self.module.entry_point.entry_point(
                model,
                function,
                &self.options.entry_point,
                &self.module.interface,
            );
            self.write_modes(function, &modes);
        }

        let language =
            if self.program.version.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        self.module.sources.source(
            language,
            Literal(self.program.version.number.into()),
            None,
            None,
        );
        for extension in self.program.extensions.iter() {
            self.module.sources.source_extension(extension.name());
        }
    }

    /// Declares the capabilities that only the whole module shows.
    fn declare_capabilities(&mut self) {
        let Program { pragmas, modes, .. } = self.program;
        let has_micromaps = self.program.has_micromap_flag
            && (self.module.needs.has_capability(Capability::RayTracingKHR)
                || self.module.has_interned(Op::TypeRayQueryKHR));

        // A narrow type that nothing stores can only be declared for arithmetic.
        self.declared.arithmetic |= self.declared.scalar_types & !self.declared.stored;

        let rows = [
            (self.declared.arithmetic & Contents::INT8 != 0, Capability::Int8),
            (self.declared.arithmetic & Contents::INT16 != 0, Capability::Int16),
            (self.declared.arithmetic & Contents::FLOAT16 != 0, Capability::Float16),
            (pragmas.variable_pointers, Capability::VariablePointers),
            (modes.has(Key::PrimitiveCulling), Capability::RayTraversalPrimitiveCullingKHR),
            (has_micromaps, Capability::RayTracingOpacityMicromapKHR),
        ];
        for (is_needed, capability) in rows {
            if is_needed {
                self.module.needs.capability(capability);
            }
        }
        if self.module.needs.has_capability(Capability::RayTracingOpacityMicromapKHR) {
            self.module.needs.extension("SPV_EXT_opacity_micromap");
        }
    }
}
