//! The options that place resources: bindings, sets, locations, and the blocks of Vulkan's relaxed
//! rules.

use spirant_syntax::Stage;

/// The resources whose bindings are shifted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ResourceKind {
    /// `sampler` and `samplerShadow`.
    Sampler,
    /// Textures without a sampler, and subpass inputs.
    Texture,
    /// `sampler2D` and its like.
    CombinedSampler,
    /// `image2D` and its like.
    Image,
    /// `uniform` blocks.
    UniformBlock,
    /// `buffer` blocks.
    StorageBlock,
    /// `accelerationStructureEXT`.
    AccelerationStructure,
}

/// A number that is added to explicit bindings, and at which automatic ones start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BindingShift {
    /// The resources that it applies to.
    pub kind: ResourceKind,
    /// `None` for every stage.
    pub stage: Option<Stage>,
    /// `None` for every set that has no shift of its own.
    pub set: Option<u32>,
    /// The number.
    pub base: u32,
}

impl BindingShift {
    /// A shift for every stage and set.
    pub fn new(kind: ResourceKind, base: u32) -> Self {
        Self { kind, stage: None, set: None, base }
    }

    spirant_spirv::setters! {
        stage: Option<Stage>,
        set: Option<u32>,
    }
}

/// Where resources go, beyond what their declarations say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    /// Of several that apply, the last counts.
    pub shifts: Vec<BindingShift>,
    /// The set of the resources that name none, for one stage or all.
    pub default_sets: Vec<(Option<Stage>, u32)>,
    /// Whether each kind of resource counts its automatic bindings apart, as the registers of HLSL
    /// do.
    pub per_kind: bool,
    /// Whether the automatic bindings and locations of all stages agree by name.
    pub across_stages: bool,
    /// The first automatic location of a plain uniform.
    pub uniform_base: u32,
    /// Locations for plain uniforms by name, in place of automatic ones.
    pub uniform_locations: Vec<(String, u32)>,
}

impl Placement {
    /// The number that is added to the bindings of this kind of resource, in this stage and set.
    pub(crate) fn base(&self, kind: Option<ResourceKind>, stage: Stage, set: u32) -> u32 {
        let applies = |shift: &&BindingShift| {
            Some(shift.kind) == kind
                && shift.stage.is_none_or(|own| own == stage)
                && shift.set.is_none_or(|own| own == set)
        };
        // A shift for one set beats those for all sets. Of equals, `max_by_key` takes the last.
        let shift = self.shifts.iter().filter(applies).max_by_key(|shift| shift.set.is_some());
        shift.map_or(0, |shift| shift.base)
    }
}

/// Where a block keeps its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backing {
    /// A uniform buffer, in std140.
    Uniform,
    /// A storage buffer, in std430.
    Buffer,
    /// Push constants, in std430.
    PushConstant,
}

/// `GL_EXT_vulkan_glsl_relaxed`, which lets shaders that were written for OpenGL compile for
/// Vulkan.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RelaxedRules {
    /// The rest has no effect without this.
    pub enabled: bool,
    /// The name of the block that gathers plain uniforms.
    pub uniform_block_name: Option<String>,
    /// Its set.
    pub uniform_block_set: Option<u32>,
    /// Its binding.
    pub uniform_block_binding: Option<u32>,
    /// The start of the names of the blocks that gather atomic counters.
    pub counter_block_prefix: Option<String>,
    /// Their set.
    pub counter_block_set: Option<u32>,
    /// Blocks, by name, that are backed otherwise than they are declared.
    pub backings: Vec<(String, Backing)>,
}
