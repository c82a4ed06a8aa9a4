//! The flags that say what a module is validated for, which every command that validates shares.

use spirant::val::DescriptorLayout;

use crate::error::Result;
use crate::flags::Value;

/// A command's own flags, followed by those of validation. Its options keep a `val::Options` in a
/// field `validation`.
///
/// The second rule holds three tables: switches, limits and layouts of descriptors. A row is a
/// flag, the field that it sets, and words for the help. The first rule makes flags of the rows.
macro_rules! with_validation_flags {
    (
        @rows [$($own:expr,)*]
        $($switch:literal $field:ident $help:literal,)* ;
        $($limit:literal $bound:ident $what:literal,)* ;
        $($layout:literal $descriptor:ident $kind:literal,)*
    ) => {
        &[
            $($own,)*
            Flag::value(
                "--target-env ENV",
                "Apply the rules of this environment [default: spv1.6]",
                |options, value| {
                    options.validation.target_env = value.target_env()?;
                    Ok(())
                },
            ),
            $(Flag::switch($switch, $help, |options| options.validation.$field = true),)*
            $(Flag::value(concat!($limit, " N"), concat!("Limit ", $what), |options, value| {
                options.validation.limits.$bound = value.number()?;
                Ok(())
            }),)*
            $(Flag::value(
                concat!($layout, " SIZE:ALIGN"),
                concat!("Size a heap's ", $kind, "s"),
                |options, value| {
                    let layout = $crate::validation_flags::descriptor_layout(&value)?;
                    options.validation.$descriptor = Some(layout);
                    Ok(())
                },
            ),)*
        ]
    };
    ($($own:expr),* $(,)?) => {
        with_validation_flags!(@rows [$($own,)*]
            "--relax-logical-pointer" relax_logical_pointer
                "Let variables hold, and functions return, pointers",
            "--relax-block-layout" relax_block_layout
                "Allow the relaxed block layout [default from Vulkan 1.1]",
            "--uniform-buffer-standard-layout" uniform_buffer_standard_layout
                "Allow std430 in uniform buffers",
            "--scalar-block-layout" scalar_block_layout
                "Allow the scalar block layout",
            "--workgroup-scalar-block-layout" workgroup_scalar_block_layout
                "Allow it in Workgroup storage",
            "--skip-block-layout" skip_block_layout
                "Leave offsets and strides unchecked",
            "--relax-struct-store" relax_struct_store
                "Allow a store between structures with the same layout",
            "--allow-localsizeid" allow_local_size_id
                "Allow LocalSizeId before Vulkan 1.3",
            "--allow-offset-texture-operand" allow_offset_texture_operand
                "Allow the operand Offset outside gathers",
            "--allow-vulkan-32-bit-bitwise" allow_vulkan_32_bit_bitwise
                "Allow bit operations of any width in Vulkan",
            "--before-hlsl-legalization" before_hlsl_legalization
                "Allow what HLSL compilers emit before they legalize",
            ;
            "--max-struct-members" struct_members "the members of a structure",
            "--max-struct-depth" struct_depth "the nesting of structures",
            "--max-local-variables" local_variables "the local variables",
            "--max-global-variables" global_variables "the global variables",
            "--max-switch-branches" switch_branches "the cases of a switch",
            "--max-function-args" function_args "the parameters of a function",
            "--max-control-flow-nesting-depth" control_flow_nesting_depth
                "the nesting of control flow",
            "--max-access-chain-indexes" access_chain_indexes "the indexes of an access chain",
            "--max-id-bound" id_bound "the id bound",
            ;
            "--buffer-descriptor-layout" buffer_descriptor "buffer",
            "--image-descriptor-layout" image_descriptor "image",
            "--sampler-descriptor-layout" sampler_descriptor "sampler",
            "--tensor-descriptor-layout" tensor_descriptor "tensor",
        )
    };
}
pub(crate) use with_validation_flags;

pub fn descriptor_layout(value: &Value) -> Result<DescriptorLayout> {
    value.parse("a size and an alignment in bytes, such as 32:16", |text| {
        let (size, alignment) = text.split_once(':')?;
        Some(DescriptorLayout { size: size.parse().ok()?, alignment: alignment.parse().ok()? })
    })
}
