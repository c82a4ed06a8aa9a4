//! Vulkan's numbers for stages and vertex formats.

use std::fmt::{self, Display, Formatter};
use std::ops::{BitOr, BitOrAssign};

use spirant_spirv::ExecutionModel as Model;

use crate::spelling::stage_name;
use crate::types::Scalar;

/// The stage of each bit of `VkShaderStageFlags`, from the lowest.
const STAGE_BITS: [Model; 14] = [
    Model::Vertex,
    Model::TessellationControl,
    Model::TessellationEvaluation,
    Model::Geometry,
    Model::Fragment,
    Model::GLCompute,
    Model::TaskEXT,
    Model::MeshEXT,
    Model::RayGenerationKHR,
    Model::AnyHitKHR,
    Model::ClosestHitKHR,
    Model::MissKHR,
    Model::IntersectionKHR,
    Model::CallableKHR,
];

/// A set of stages, with the bits of `VkShaderStageFlags`. It prints as `vert frag`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StageFlags(pub u32);

impl StageFlags {
    /// The bit of one stage. A kernel has none.
    pub fn of(model: Model) -> StageFlags {
        let model = match model {
            Model::TaskNV => Model::TaskEXT,
            Model::MeshNV => Model::MeshEXT,
            other => other,
        };
        StageFlags(STAGE_BITS.iter().position(|&own| own == model).map_or(0, |bit| 1 << bit))
    }

    /// Whether it holds no stage.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether it holds this stage.
    pub fn contains(self, model: Model) -> bool {
        self.0 & StageFlags::of(model).0 != 0
    }

    /// The file extension of each stage, such as `vert`.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.models().map(stage_name)
    }

    pub(super) fn models(self) -> impl Iterator<Item = Model> {
        STAGE_BITS.into_iter().filter(move |&model| self.contains(model))
    }
}

impl BitOr for StageFlags {
    type Output = StageFlags;

    fn bitor(self, other: StageFlags) -> StageFlags {
        StageFlags(self.0 | other.0)
    }
}

impl BitOrAssign for StageFlags {
    fn bitor_assign(&mut self, other: StageFlags) {
        self.0 |= other.0;
    }
}

impl FromIterator<StageFlags> for StageFlags {
    fn from_iter<I: IntoIterator<Item = StageFlags>>(all: I) -> StageFlags {
        all.into_iter().fold(StageFlags::default(), BitOr::bitor)
    }
}

impl Display for StageFlags {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.names().collect::<Vec<_>>().join(" "))
    }
}

/// The scalars that an attribute can hold, the end of their formats' names, and the `VkFormat` for
/// one to four of them.
const FORMATS: [(Scalar, &str, [u32; 4]); 11] = [
    (Scalar::U8, "UINT", [13, 20, 27, 41]),
    (Scalar::I8, "SINT", [14, 21, 28, 42]),
    (Scalar::U16, "UINT", [74, 81, 88, 95]),
    (Scalar::I16, "SINT", [75, 82, 89, 96]),
    (Scalar::F16, "SFLOAT", [76, 83, 90, 97]),
    (Scalar::U32, "UINT", [98, 101, 104, 107]),
    (Scalar::I32, "SINT", [99, 102, 105, 108]),
    (Scalar::F32, "SFLOAT", [100, 103, 106, 109]),
    (Scalar::U64, "UINT", [110, 113, 116, 119]),
    (Scalar::I64, "SINT", [111, 114, 117, 120]),
    (Scalar::F64, "SFLOAT", [112, 115, 118, 121]),
];

/// The format of a vertex attribute. It prints as Vulkan's name, such as `VK_FORMAT_R32G32_SFLOAT`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct VertexFormat {
    /// The type of each component.
    pub scalar: Scalar,
    /// From 1 to 4.
    pub components: u32,
    /// Its value of `VkFormat`.
    pub vk_format: u32,
}

impl VertexFormat {
    pub(super) fn new(scalar: Scalar, components: u32) -> Option<VertexFormat> {
        let (_, _, numbers) = FORMATS.iter().find(|(own, ..)| *own == scalar)?;
        let vk_format = *numbers.get(components.checked_sub(1)? as usize)?;
        Some(VertexFormat { scalar, components, vk_format })
    }

    /// The bytes of one attribute.
    pub fn size(self) -> u32 {
        self.scalar.size() * self.components
    }
}

impl Display for VertexFormat {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("VK_FORMAT_")?;
        for channel in "RGBA".chars().take(self.components as usize) {
            write!(f, "{channel}{}", 8 * self.scalar.size())?;
        }
        let row = FORMATS.iter().find(|(own, ..)| *own == self.scalar);
        write!(f, "_{}", row.map_or("", |(_, ending, _)| ending))
    }
}
