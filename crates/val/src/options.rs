//! What a module is validated for.

use spirant_spirv::TargetEnv;

/// The target and its optional features. The default is universal SPIR-V 1.6 with none.
///
/// Fields will be added, so use the methods, or end a literal with `..Options::new(target)`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The environment whose rules apply.
    pub target_env: TargetEnv,
    /// The universal limits.
    pub limits: Limits,
    /// Lifts the budget of steps that bounds the time which a hostile module can take.
    pub unlimited_steps: bool,
    /// Shows ids as numbers in a report, and not by their names.
    pub raw_ids: bool,
    /// Lets variables hold, and functions return, pointers in logical addressing.
    pub relax_logical_pointer: bool,
    /// `VK_KHR_relaxed_block_layout`, which Vulkan 1.1 and later always have.
    pub relax_block_layout: bool,
    /// `VK_KHR_uniform_buffer_standard_layout`.
    pub uniform_buffer_standard_layout: bool,
    /// `VK_EXT_scalar_block_layout`.
    pub scalar_block_layout: bool,
    /// The scalar layout for blocks in Workgroup storage.
    pub workgroup_scalar_block_layout: bool,
    /// Leaves offsets and strides unchecked.
    pub skip_block_layout: bool,
    /// Lets a structure be stored through a pointer to another with the same layout.
    pub relax_struct_store: bool,
    /// Allows `LocalSizeId` before Vulkan 1.3.
    pub allow_local_size_id: bool,
    /// Allows the `Offset` image operand outside gathers in Vulkan.
    pub allow_offset_texture_operand: bool,
    /// Allows bit operations on integers of any width in Vulkan.
    pub allow_vulkan_32_bit_bitwise: bool,
    /// Allows what an HLSL compiler emits before it legalizes. It implies `relax_logical_pointer`.
    pub before_hlsl_legalization: bool,
    /// The layout of buffer and acceleration structure descriptors in a heap, if it is known.
    pub buffer_descriptor: Option<DescriptorLayout>,
    /// The layout of image descriptors in a heap, if it is known.
    pub image_descriptor: Option<DescriptorLayout>,
    /// The layout of sampler descriptors in a heap, if it is known.
    pub sampler_descriptor: Option<DescriptorLayout>,
    /// The layout of tensor descriptors in a heap, if it is known.
    pub tensor_descriptor: Option<DescriptorLayout>,
    // `#[non_exhaustive]` would forbid `Options { skip_block_layout: true, ..base }`. This field
    // allows that, and keeps a literal or a pattern from naming every field.
    #[doc(hidden)]
    pub _more: (),
}

impl Options {
    /// The rules of an environment, with no optional feature.
    pub fn new(target_env: TargetEnv) -> Options {
        Options { target_env, ..Options::default() }
    }

    /// Allows all that some device may offer: scalar layouts, `LocalSizeId`, texture offsets and
    /// wide bit operations.
    pub fn with_optional_features(self) -> Options {
        Options {
            scalar_block_layout: true,
            workgroup_scalar_block_layout: true,
            allow_local_size_id: true,
            allow_offset_texture_operand: true,
            allow_vulkan_32_bit_bitwise: true,
            ..self
        }
    }

    spirant_spirv::setters! {
        target_env: TargetEnv,
        limits: Limits,
        unlimited_steps: bool,
        raw_ids: bool,
        relax_logical_pointer: bool,
        relax_block_layout: bool,
        uniform_buffer_standard_layout: bool,
        scalar_block_layout: bool,
        workgroup_scalar_block_layout: bool,
        skip_block_layout: bool,
        relax_struct_store: bool,
        allow_local_size_id: bool,
        allow_offset_texture_operand: bool,
        allow_vulkan_32_bit_bitwise: bool,
        before_hlsl_legalization: bool,
        buffer_descriptor: Option<DescriptorLayout>,
        image_descriptor: Option<DescriptorLayout>,
        sampler_descriptor: Option<DescriptorLayout>,
        tensor_descriptor: Option<DescriptorLayout>,
    }
}

/// The room that one descriptor takes in a heap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DescriptorLayout {
    /// In bytes.
    pub size: u32,
    /// In bytes.
    pub alignment: u32,
}

/// The greatest sizes that are accepted. The defaults are those of SPIR-V 2.17, Universal Limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The members of one structure.
    pub struct_members: u32,
    /// Structures directly within structures.
    pub struct_depth: u32,
    /// Variables in Function storage.
    pub local_variables: u32,
    /// Variables in any other storage.
    pub global_variables: u32,
    /// The cases of one `OpSwitch`.
    pub switch_branches: u32,
    /// The parameters of one function.
    pub function_args: u32,
    /// Selections and loops within each other.
    pub control_flow_nesting_depth: u32,
    /// The indexes of one access chain.
    pub access_chain_indexes: u32,
    /// The bound in the header.
    pub id_bound: u32,
}

impl Limits {
    spirant_spirv::setters! {
        struct_members: u32,
        struct_depth: u32,
        local_variables: u32,
        global_variables: u32,
        switch_branches: u32,
        function_args: u32,
        control_flow_nesting_depth: u32,
        access_chain_indexes: u32,
        id_bound: u32,
    }
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            struct_members: 16_383,
            struct_depth: 255,
            local_variables: 524_287,
            global_variables: 65_535,
            switch_branches: 16_383,
            function_args: 255,
            control_flow_nesting_depth: 1023,
            access_chain_indexes: 255,
            id_bound: 0x3F_FFFF,
        }
    }
}
