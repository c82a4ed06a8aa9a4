//! The options of the validator.

use std::ffi::c_uint;

use spirant::TargetEnv;
use spirant::val::{DescriptorLayout, Options};

use super::status::{Failure, Outcome, SPV_ERROR_INVALID_VALUE};
use crate::ffi::{handle, release};

#[derive(Clone, Copy, Default)]
pub struct spv_validator_options_t {
    rules: Options,
    /// A setter cannot fail, so the validation does.
    unknown_limit: Option<c_uint>,
}

impl spv_validator_options_t {
    pub fn rules_for(&self, target: TargetEnv) -> Outcome<Options> {
        match self.unknown_limit {
            None => Ok(self.rules.target_env(target)),
            Some(limit) => {
                let message = format!("the validator has no limit with the number {limit}");
                Err(Failure::new(SPV_ERROR_INVALID_VALUE, message))
            }
        }
    }
}

type Handle = *mut spv_validator_options_t;

#[unsafe(no_mangle)]
pub extern "C" fn spvValidatorOptionsCreate() -> Handle {
    handle(spv_validator_options_t::default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidatorOptionsDestroy(options: Handle) {
    unsafe { release(options) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidatorOptionsSetUniversalLimit(
    options: Handle,
    limit: c_uint,
    value: u32,
) {
    let Some(options) = (unsafe { options.as_mut() }) else { return };
    let limits = &mut options.rules.limits;
    // In the order of `spv_validator_limit`.
    let mut fields = [
        &mut limits.struct_members,
        &mut limits.struct_depth,
        &mut limits.local_variables,
        &mut limits.global_variables,
        &mut limits.switch_branches,
        &mut limits.function_args,
        &mut limits.control_flow_nesting_depth,
        &mut limits.access_chain_indexes,
        &mut limits.id_bound,
    ];
    match fields.get_mut(limit as usize) {
        Some(field) => **field = value,
        None => options.unknown_limit = Some(limit),
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidatorOptionsSetFriendlyNames(options: Handle, value: bool) {
    if let Some(options) = unsafe { options.as_mut() } {
        options.rules.raw_ids = !value;
    }
}

/// A row is a function, and the fields that it sets.
macro_rules! switches {
    ($($function:ident: $($field:ident),+;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function(options: Handle, value: bool) {
            if let Some(options) = unsafe { options.as_mut() } {
                $(options.rules.$field = value;)+
            }
        }
    )*};
}

switches! {
    spvValidatorOptionsSetRelaxStoreStruct: relax_struct_store;
    spvValidatorOptionsSetRelaxLogicalPointer: relax_logical_pointer;
    spvValidatorOptionsSetBeforeHlslLegalization: before_hlsl_legalization, relax_logical_pointer;
    spvValidatorOptionsSetRelaxBlockLayout: relax_block_layout;
    spvValidatorOptionsSetUniformBufferStandardLayout: uniform_buffer_standard_layout;
    spvValidatorOptionsSetScalarBlockLayout: scalar_block_layout;
    spvValidatorOptionsSetWorkgroupScalarBlockLayout: workgroup_scalar_block_layout;
    spvValidatorOptionsSetSkipBlockLayout: skip_block_layout;
    spvValidatorOptionsSetAllowLocalSizeId: allow_local_size_id;
    spvValidatorOptionsSetAllowOffsetTextureOperand: allow_offset_texture_operand;
    spvValidatorOptionsSetAllowVulkan32BitBitwise: allow_vulkan_32_bit_bitwise;
}

/// A row is a function, and the layout that it sets. A device without heaps reports the size 0.
macro_rules! descriptor_layouts {
    ($($function:ident: $field:ident;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function(options: Handle, size: u32, alignment: u32) {
            if let Some(options) = unsafe { options.as_mut() } {
                options.rules.$field = (size > 0).then_some(DescriptorLayout { size, alignment });
            }
        }
    )*};
}

descriptor_layouts! {
    spvValidatorOptionsSetBufferDescriptorLayout: buffer_descriptor;
    spvValidatorOptionsSetImageDescriptorLayout: image_descriptor;
    spvValidatorOptionsSetSamplerDescriptorLayout: sampler_descriptor;
    spvValidatorOptionsSetTensorDescriptorLayout: tensor_descriptor;
}
