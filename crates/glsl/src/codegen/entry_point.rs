//! The memory model, the entry point and its execution modes.

use spirant_spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Id, Literal, MemoryModel, Op,
    SourceLanguage, Version,
};
use spirant_syntax::Stage;

use super::variables::Binding;
use super::{Generator, Ids};
use crate::builtins::{Extension, Intrinsic};
use crate::gather::Gather;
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
        }
    }

    pub(super) fn entry_point(&mut self, function: Option<Id>) {
        let model = self.execution_model();
        self.needs.enumerant(model);
        let outer = std::mem::take(&mut self.out.entry_point);
        function.into_iter().for_each(|function| self.modes(function));
        let modes = std::mem::replace(&mut self.out.entry_point, outer);
        self.declare_capabilities();

        // The addressing model follows the declarations, so that it does not change with what is used.
        if self.program.pragmas.physical_addresses {
            self.require_addresses();
        }
        let has_addresses = self.needs.has_capability(Capability::PhysicalStorageBufferAddresses);
        let addressing =
            if has_addresses { AddressingModel::PhysicalStorageBuffer64 } else { AddressingModel::Logical };
        let memory = if self.program.pragmas.vulkan_memory_model { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
        self.needs.enumerant(memory);
        self.out.entry_point.memory_model(addressing, memory);
        if let Some(function) = function {
            self.out.entry_point.entry_point(model, function, &self.options.entry_point, &self.interface);
            self.out.entry_point.append(&modes);
        }
        let language = if self.program.version.is_es() { SourceLanguage::ESSL } else { SourceLanguage::GLSL };
        self.out.sources.source(language, Literal(self.program.version.number.into()), None, None);
        self.program.extensions.iter().for_each(|extension| self.out.sources.source_extension(extension.name()));
    }

    fn declare_capabilities(&mut self) {
        let Program { pragmas, extensions, modes, .. } = self.program;
        let is_tracing = self.needs.has_capability(Capability::RayTracingKHR)
            || self.interned.keys().any(|key| key[0] == u32::from(Op::TypeRayQueryKHR.0));
        // A narrow type that nothing stores can only be declared for arithmetic.
        let declared =
            self.types.keys().filter(|key| key.0.is_scalar()).fold(0, |all, key| all | 1 << key.0.scalar() as u32);
        self.arithmetic |= declared & !self.stored;
        let rows = [
            (self.arithmetic & Contents::INT8 != 0, Capability::Int8),
            (self.arithmetic & Contents::INT16 != 0, Capability::Int16),
            (self.arithmetic & Contents::FLOAT16 != 0, Capability::Float16),
            (pragmas.variable_pointers, Capability::VariablePointers),
            (modes.has(Key::PrimitiveCulling), Capability::RayTraversalPrimitiveCullingKHR),
            (extensions.has(Extension::EXT_opacity_micromap) && is_tracing, Capability::RayTracingOpacityMicromapKHR),
        ];
        rows.into_iter().filter(|row| row.0).for_each(|row| self.needs.capability(row.1));
        if self.needs.has_capability(Capability::RayTracingOpacityMicromapKHR) {
            self.needs.extension("SPV_EXT_opacity_micromap");
        }
    }

    fn mode(&mut self, function: Id, mode: ExecutionMode, values: &[u32]) {
        self.needs.enumerant(mode);
        let mut instruction = self.out.entry_point.begin(Op::ExecutionMode).id(function).enumerant(mode);
        values.iter().for_each(|&value| instruction.push(Literal(value)));
    }

    fn mode_with_ids(&mut self, function: Id, mode: ExecutionMode, ids: &[Id]) {
        self.needs.enumerant(mode);
        self.needs.op(Op::ExecutionModeId);
        self.out.entry_point.begin(Op::ExecutionModeId).id(function).enumerant(mode).ids(ids);
    }

    fn uses(&self, built_in: BuiltIn) -> bool {
        let is_it = |&id: &VarId| self.program[id].built_in.is_some_and(|row| row.built_in == Some(built_in));
        self.program
            .globals
            .iter()
            .filter(|id| is_it(id))
            .any(|id| matches!(self.bindings[id.0 as usize], Binding::Pointer { is_live: true, .. }))
    }

    fn modes(&mut self, function: Id) {
        use ExecutionMode as Mode;
        let modes = &self.program.modes;
        for item in &modes.0 {
            match item.key {
                Key::Depth if item.value == Mode::DepthReplacing.0 => {}
                Key::Mode
                | Key::InputPrimitive
                | Key::OutputPrimitive
                | Key::Spacing
                | Key::Order
                | Key::Depth
                | Key::Interlock
                | Key::Derivatives => self.mode(function, Mode(item.value), &[]),
                Key::MaxVertices => self.mode(function, Mode::OutputVertices, &[item.value]),
                Key::MaxPrimitives => self.mode(function, Mode::OutputPrimitivesEXT, &[item.value]),
                Key::PixelCenterInteger if self.is_vulkan() => {
                    self.fail(spirant_syntax::Span::NONE, "`pixel_center_integer` is not available for Vulkan".into())
                }
                Key::PixelCenterInteger => self.mode(function, Mode::PixelCenterInteger, &[]),
                _ => {}
            }
        }
        if let Some(row) = modes.0.iter().find(|item| item.key == Key::Derivatives).and_then(|item| item.row) {
            self.needs.extension(if row.name.get().ends_with("NV") {
                "SPV_NV_compute_shader_derivatives"
            } else {
                "SPV_KHR_compute_shader_derivatives"
            });
        }
        match self.program.stage {
            Stage::Fragment => self.fragment_modes(function),
            Stage::Geometry => self.mode(function, Mode::Invocations, &[modes.get(Key::Invocations).unwrap_or(1)]),
            Stage::TessEvaluation => {
                let defaults = [(Key::Spacing, Mode::SpacingEqual), (Key::Order, Mode::VertexOrderCcw)];
                defaults.into_iter().filter(|it| !modes.has(it.0)).for_each(|it| self.mode(function, it.1, &[]));
            }
            Stage::Compute if Key::TILE_RATE.iter().any(|&key| modes.has(key)) => {
                self.mode(function, Mode::TileShadingRateQCOM, &Key::TILE_RATE.map(|key| modes.get(key).unwrap_or(1)));
            }
            Stage::Compute | Stage::Task | Stage::Mesh => self.workgroup_size(function),
            _ => {}
        }
        if self.program.pragmas.wide_indexing {
            self.mode(function, Mode::Shader64BitIndexingEXT, &[]);
        }
        if self.program.extensions.has(Extension::EXT_opacity_micromap_ray_query_mode) {
            let is_on = match self.program.opacity_micromap {
                Some(value) => self.value(value),
                None => self.scalar(Type::BOOL, 0),
            };
            self.mode_with_ids(function, Mode::OpacityMicromapIdKHR, &[is_on]);
        }
        for intrinsic in &self.program.intrinsics {
            let op = match intrinsic.kind {
                Some(Intrinsic::Mode) => Op::ExecutionMode,
                Some(Intrinsic::ModeId) => Op::ExecutionModeId,
                _ => continue,
            };
            let operands = self.intrinsic_operands(intrinsic);
            self.out.entry_point.begin(op).id(function).literal(intrinsic.number).put(&operands[..]);
        }
    }

    fn fragment_modes(&mut self, function: Id) {
        use ExecutionMode as Mode;
        let modes = &self.program.modes;
        let is_upper = self.is_vulkan() || modes.has(Key::OriginUpperLeft);
        self.mode(function, if is_upper { Mode::OriginUpperLeft } else { Mode::OriginLowerLeft }, &[]);
        if self.uses(BuiltIn::FragDepth) {
            self.mode(function, Mode::DepthReplacing, &[]);
        }
        if self.uses(BuiltIn::FragStencilRefEXT) {
            self.mode(function, Mode::StencilRefReplacingEXT, &[]);
        }
        if self.program.has_interlock && !modes.has(Key::Interlock) {
            self.mode(function, Mode::PixelInterlockOrderedEXT, &[]);
        }
    }

    fn workgroup_size(&mut self, function: Id) {
        let specialized =
            self.program.workgroup_size.filter(|&size| self.program[size].constness == Constness::Specialized);
        if let Some(ExprKind::Construct(parts)) =
            specialized.map(|size| self.program[size].kind).filter(|_| self.version >= Version::V1_6)
        {
            let parts: Ids = self.program[parts].iter().map(|&part| self.value(part)).gather();
            return self.mode_with_ids(function, ExecutionMode::LocalSizeId, &parts);
        }
        self.mode(
            function,
            ExecutionMode::LocalSize,
            &Key::LOCAL_SIZE.map(|key| self.program.modes.get(key).unwrap_or(1)),
        );
        if let Some(size) = specialized.map(|size| self.value(size)) {
            self.out.decorations.decorate(size, Decoration::built_in(BuiltIn::WorkgroupSize));
        }
    }
}
