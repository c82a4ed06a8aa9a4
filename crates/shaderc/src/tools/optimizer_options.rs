//! The options of one run of the optimizer.

use spirant::opt::{OptimizeOptions, Preserve};

use super::validator_options::spv_validator_options_t;
use crate::ffi::{handle, release};

#[derive(Clone, Copy)]
pub struct spv_optimizer_options_t {
    pub runs_validator: bool,
    pub validator: spv_validator_options_t,
    pub max_id_bound: u32,
    pub preserve: Preserve,
}

impl Default for spv_optimizer_options_t {
    fn default() -> Self {
        Self {
            runs_validator: true,
            validator: spv_validator_options_t::default(),
            max_id_bound: OptimizeOptions::default().max_id_bound,
            preserve: Preserve::default(),
        }
    }
}

type Handle = *mut spv_optimizer_options_t;

#[unsafe(no_mangle)]
pub extern "C" fn spvOptimizerOptionsCreate() -> Handle {
    handle(spv_optimizer_options_t::default())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerOptionsDestroy(options: Handle) {
    unsafe { release(options) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerOptionsSetValidatorOptions(
    options: Handle,
    validator: *const spv_validator_options_t,
) {
    if let Some((options, validator)) = unsafe { options.as_mut().zip(validator.as_ref()) } {
        options.validator = *validator;
    }
}

/// A row is a function, the type of its value, and the field that it sets.
macro_rules! setters {
    ($($function:ident: $ty:ty => $($field:ident).+;)*) => {$(
        #[unsafe(no_mangle)]
        pub unsafe extern "C" fn $function(options: Handle, value: $ty) {
            if let Some(options) = unsafe { options.as_mut() } {
                options.$($field).+ = value;
            }
        }
    )*};
}

setters! {
    spvOptimizerOptionsSetRunValidator: bool => runs_validator;
    spvOptimizerOptionsSetMaxIdBound: u32 => max_id_bound;
    spvOptimizerOptionsSetPreserveBindings: bool => preserve.bindings;
    spvOptimizerOptionsSetPreserveSpecConstants: bool => preserve.spec_constants;
}
