//! The validator.

use spirant::spirv::Module;
use spirant::val::{Options, validate_module};

use super::context::{answer_in, read_module, spv_context_t};
use super::diagnostic::spv_diagnostic;
use super::status::{Failure, Outcome, spv_result_t};
use super::validator_options::spv_validator_options_t;
use crate::ffi::items;

#[repr(C)]
pub struct spv_const_binary_t {
    code: *const u32,
    word_count: usize,
}

pub fn check(module: &Module<'_>, rules: &Options) -> Outcome {
    validate_module(module, rules).map_err(|error| Failure::of_rule(&error))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidateWithOptions(
    context: *const spv_context_t,
    options: *const spv_validator_options_t,
    binary: *const spv_const_binary_t,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let work = |target| {
        let options =
            unsafe { options.as_ref() }.ok_or_else(|| Failure::null("the object of options"))?;
        let binary = unsafe { binary.as_ref() }.ok_or_else(|| Failure::null("the module"))?;
        let words = unsafe { items(binary.code, binary.word_count) };
        check(&read_module(words)?, &options.rules_for(target)?)
    };
    unsafe { answer_in(context, diagnostic, work) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidate(
    context: *const spv_context_t,
    binary: *const spv_const_binary_t,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let options = spv_validator_options_t::default();
    unsafe { spvValidateWithOptions(context, &options, binary, diagnostic) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvValidateBinary(
    context: *const spv_context_t,
    code: *const u32,
    word_count: usize,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    unsafe { spvValidate(context, &spv_const_binary_t { code, word_count }, diagnostic) }
}
