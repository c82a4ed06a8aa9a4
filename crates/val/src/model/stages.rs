//! Sets of execution models.

use std::fmt;

use spirant_spirv::ExecutionModel as Model;

use super::bit_set::bit_set;
use crate::wording::one_of;

/// In the order of their bits.
const MODELS: [Model; 17] = [
    Model::Vertex,
    Model::TessellationControl,
    Model::TessellationEvaluation,
    Model::Geometry,
    Model::Fragment,
    Model::GLCompute,
    Model::Kernel,
    Model::TaskNV,
    Model::MeshNV,
    Model::TaskEXT,
    Model::MeshEXT,
    Model::RayGenerationKHR,
    Model::IntersectionKHR,
    Model::AnyHitKHR,
    Model::ClosestHitKHR,
    Model::MissKHR,
    Model::CallableKHR,
];

bit_set! {
    /// The entry points that reach some code: their execution models, and a few facts about their
    /// modes.
    Stages(u32) {
        NONE = 0,
        VERTEX = 1,
        TESS_CONTROL = 1 << 1,
        TESS_EVALUATION = 1 << 2,
        GEOMETRY = 1 << 3,
        FRAGMENT = 1 << 4,
        COMPUTE = 1 << 5,
        KERNEL = 1 << 6,
        TASK_NV = 1 << 7,
        MESH_NV = 1 << 8,
        TASK_EXT = 1 << 9,
        MESH_EXT = 1 << 10,
        RAY_GENERATION = 1 << 11,
        INTERSECTION = 1 << 12,
        ANY_HIT = 1 << 13,
        CLOSEST_HIT = 1 << 14,
        MISS = 1 << 15,
        CALLABLE = 1 << 16,
        ALL = (1 << 17) - 1,
        TESSELLATION = Self::TESS_CONTROL.0 | Self::TESS_EVALUATION.0,
        TASK = Self::TASK_NV.0 | Self::TASK_EXT.0,
        MESH = Self::MESH_NV.0 | Self::MESH_EXT.0,
        /// Those that run in workgroups.
        WORKGROUP = Self::COMPUTE.0 | Self::TASK.0 | Self::MESH.0,
        HIT = Self::INTERSECTION.0 | Self::ANY_HIT.0 | Self::CLOSEST_HIT.0,
        /// Those that may trace a ray.
        TRACING = Self::RAY_GENERATION.0 | Self::CLOSEST_HIT.0 | Self::MISS.0,
        RAY = Self::TRACING.0 | Self::HIT.0 | Self::CALLABLE.0,

        // Each of these is set if it is true of any of the entry points.
        LACKS_DERIVATIVE_GROUP = 1 << 20,
        LACKS_INTERLOCK = 1 << 21,
        LACKS_DEPTH_REPLACING = 1 << 22,
        MAXIMALLY_RECONVERGES = 1 << 23,
        FAST_MATH_DEFAULT = 1 << 24,
    }
}

impl Stages {
    pub fn of(model: Model) -> Stages {
        Stages(MODELS.iter().position(|&known| known == model).map_or(0, |bit| 1 << bit))
    }

    /// The execution models that are not in `other`.
    #[inline]
    pub const fn without(self, other: Stages) -> Stages {
        Stages(self.0 & Stages::ALL.0 & !other.0)
    }

    /// Whether there is an execution model that is not allowed.
    #[inline]
    pub fn outside(self, allowed: Stages) -> bool {
        self.without(allowed) != Stages::NONE
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let models = MODELS.iter().filter(|&&model| self.any(Stages::of(model)));
        f.write_str(&one_of(models))
    }
}
