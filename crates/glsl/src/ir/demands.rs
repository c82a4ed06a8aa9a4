//! What code asks of its stage and its module.

use spirant_spirv::Scope;
use spirant_syntax::{Span, Stage};

use super::{Key, VarId};

/// Whether a stage has a scope of execution or of memory (Vulkan, VUID-StandaloneSpirv-None-04637,
/// 04640 and 07321).
pub fn has_scope(stage: Stage, scope: Scope) -> bool {
    match scope {
        Scope::Workgroup => {
            matches!(stage, Stage::Compute | Stage::Task | Stage::Mesh | Stage::TessControl)
        }
        Scope::ShaderCallKHR => is_ray_stage(stage),
        _ => true,
    }
}

pub fn is_ray_stage(stage: Stage) -> bool {
    (Stage::RayGeneration..=Stage::Callable).contains(&stage)
}

/// What a piece of code asks of the module. It counts only if the module holds that code.
pub enum Demand {
    /// Something that no module for this stage and target can say.
    Impossible(Span, String),
    /// The Vulkan memory model.
    MemoryModel,
    /// A number of vertices or primitives that the layout, which is still to be declared, must
    /// allow.
    MeshOutputs(Span, Key, i128),
    /// Implicit derivatives, which a stage other than the fragment stage gets from its layout.
    Derivatives(Span),
    /// An array of resources, in this variable, that an instruction takes as a whole.
    WholeArray(Span, VarId),
}
