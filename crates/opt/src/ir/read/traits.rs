//! What the capabilities, modes and decorations of a module allow a pass to assume.

use spirant_spirv::{Capability, ExecutionMode, Id, MemoryModel, Op};

use crate::ir::note_table::NoteFlags;
use crate::ir::operands::{AnyExecutionMode, OpCapability, OpMemoryModel};
use crate::ir::program::{ModuleTraits, Program};

impl Program {
    /// Whether a capability is declared by name.
    pub fn has_capability(&self, capability: Capability) -> bool {
        self.declared(Op::Capability)
            .any(|inst| self.get(inst, OpCapability::CAPABILITY) == capability)
    }

    /// Every `OpExecutionMode`, and then every `OpExecutionModeId`.
    pub fn execution_modes(&self) -> impl Iterator<Item = Id> {
        self.declared(Op::ExecutionMode).chain(self.declared(Op::ExecutionModeId))
    }

    /// Whether any module that was read has the Vulkan memory model.
    pub fn has_vulkan_memory_model(&self) -> bool {
        self.declared(Op::MemoryModel)
            .any(|inst| self.get(inst, OpMemoryModel::MEMORY_MODEL) == MemoryModel::Vulkan)
    }
}

pub fn of(program: &Program) -> ModuleTraits {
    // A function may serve several entry points, so the mode of any one counts for all code.
    let has_mode = |wanted: &[ExecutionMode]| {
        let mut modes = program.execution_modes();
        modes.any(|inst| wanted.contains(&program.get(inst, AnyExecutionMode::MODE)))
    };
    let is_kernel = program.has_capability(Capability::Kernel);

    // These modes are those of SPV_KHR_float_controls and SPV_KHR_float_controls2.
    let controls_rounding =
        has_mode(&[ExecutionMode::RoundingModeRTZ, ExecutionMode::DenormFlushToZero])
            || program.has_capability(Capability::RoundToInfinityINTEL)
            || program.has_capability(Capability::FunctionFloatControlINTEL);
    let asks_for_exact_floats = has_mode(&[
        ExecutionMode::SignedZeroInfNanPreserve,
        ExecutionMode::DenormPreserve,
        ExecutionMode::FPFastMathDefault,
    ]);

    ModuleTraits {
        is_shader: !is_kernel || program.has_capability(Capability::Shader),
        controls_rounding,
        preserves_floats: controls_rounding || asks_for_exact_floats || is_kernel,
        has_shared_memory: program.has_vulkan_memory_model()
            || program.note_table.any_has(NoteFlags::SHARED)
                && program.rows().any(|row| program.has(row, NoteFlags::SHARED)),
    }
}
