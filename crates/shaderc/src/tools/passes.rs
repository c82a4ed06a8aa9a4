//! The functions that register passes with an optimizer.

use std::ffi::{c_char, c_uint, c_void};
use std::ptr::null_mut;

use spirant::opt::{Components, Conversion, LiveInputs, Pass, passes_of_flag};
use spirant::spirv::BuiltIn;

use super::diagnostic::spv_diagnostic;
use super::optimizer::{LiveInputCallback, Step, answer_for, spv_optimizer_t};
use super::status::{Failure, Outcome, SPV_ERROR_INVALID_VALUE, SPV_SUCCESS, spv_result_t};
use crate::ffi::{items, terminated_bytes};

/// The conversions that have no flag, in the order of `spirant_conversion`.
const CONVERSIONS: &[(&str, Conversion)] = &[
    ("eliminate-dead-input-components", Conversion::DeadComponents(Components::Inputs)),
    ("eliminate-dead-output-components", Conversion::DeadComponents(Components::Outputs)),
    ("interface-variable-scalar-replacement", Conversion::SplitInterface),
];

fn step_of(name: &str, pass: Pass) -> Step {
    Step { name: name.into(), passes: vec![pass], ..Step::default() }
}

/// Adds the step that `make` gives.
unsafe fn register(
    optimizer: *mut spv_optimizer_t,
    diagnostic: *mut spv_diagnostic,
    make: impl FnOnce() -> Outcome<Step>,
) -> spv_result_t {
    let work = |optimizer: &mut spv_optimizer_t| {
        optimizer.steps.push(make()?);
        Ok(())
    };
    unsafe { answer_for(optimizer, diagnostic, work) }
}

unsafe fn string(start: *const c_char, what: &str) -> Outcome<String> {
    let bytes = unsafe { terminated_bytes(start) }.ok_or_else(|| Failure::null(what))?;
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_optimizer_add_flag(
    optimizer: *mut spv_optimizer_t,
    flag: *const c_char,
    preserves_interface: bool,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let make = || {
        let name = unsafe { string(flag, "the flag") }?;
        let passes = passes_of_flag(&name)
            .map_err(|error| Failure::new(SPV_ERROR_INVALID_VALUE, error.to_string()))?;
        Ok(Step { name, passes, preserves_interface, analysis: None })
    };
    unsafe { register(optimizer, diagnostic, make) }
}

/// Adds flags up to the first that is wrong, and tells the optimizer's consumer of that.
unsafe fn add_flags(
    optimizer: *mut spv_optimizer_t,
    flags: *const *const c_char,
    count: usize,
    preserves_interface: bool,
) -> bool {
    let add = |&flag: &*const c_char| unsafe {
        spirant_optimizer_add_flag(optimizer, flag, preserves_interface, null_mut()) == SPV_SUCCESS
    };
    let flags = unsafe { items(flags, count) };
    !optimizer.is_null() && flags.len() == count && flags.iter().all(add)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassFromFlag(
    optimizer: *mut spv_optimizer_t,
    flag: *const c_char,
) -> bool {
    unsafe { add_flags(optimizer, &flag, 1, false) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassesFromFlags(
    optimizer: *mut spv_optimizer_t,
    flags: *const *const c_char,
    count: usize,
) -> bool {
    unsafe { add_flags(optimizer, flags, count, false) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPassesFromFlagsWhilePreservingTheInterface(
    optimizer: *mut spv_optimizer_t,
    flags: *const *const c_char,
    count: usize,
) -> bool {
    unsafe { add_flags(optimizer, flags, count, true) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterLegalizationPasses(optimizer: *mut spv_optimizer_t) {
    unsafe { spvOptimizerRegisterPassFromFlag(optimizer, c"--legalize-hlsl".as_ptr()) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterPerformancePasses(optimizer: *mut spv_optimizer_t) {
    unsafe { spvOptimizerRegisterPassFromFlag(optimizer, c"-O".as_ptr()) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spvOptimizerRegisterSizePasses(optimizer: *mut spv_optimizer_t) {
    unsafe { spvOptimizerRegisterPassFromFlag(optimizer, c"-Os".as_ptr()) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_optimizer_add_conversion(
    optimizer: *mut spv_optimizer_t,
    conversion: c_uint,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let make = || match CONVERSIONS.get(conversion as usize) {
        Some((name, conversion)) => Ok(step_of(name, Pass::Convert(conversion.clone()))),
        None => Err(Failure::new(SPV_ERROR_INVALID_VALUE, format!("no conversion {conversion}"))),
    };
    unsafe { register(optimizer, diagnostic, make) }
}

/// The new default of a specialization constant: as text, or else as words.
#[repr(C)]
pub struct spirant_spec_default {
    spec_id: u32,
    text: *const c_char,
    words: *const u32,
    word_count: usize,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_optimizer_add_spec_defaults(
    optimizer: *mut spv_optimizer_t,
    defaults: *const spirant_spec_default,
    count: usize,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let make = || {
        let mut texts = Vec::new();
        let mut bits = Vec::new();
        for default in unsafe { items(defaults, count) } {
            if default.text.is_null() {
                let words = unsafe { items(default.words, default.word_count) };
                bits.push((default.spec_id, words.to_vec()));
            } else {
                texts.push((default.spec_id, unsafe { string(default.text, "a value") }?));
            }
        }
        let passes = vec![Pass::SetSpecConstants(texts), Pass::SetSpecConstantBits(bits)];
        Ok(Step { name: "set-spec-const-default-value".into(), passes, ..Step::default() })
    };
    unsafe { register(optimizer, diagnostic, make) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_optimizer_add_live_input_analysis(
    optimizer: *mut spv_optimizer_t,
    callback: Option<LiveInputCallback>,
    user_data: *mut c_void,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let make = || {
        let callback = callback.ok_or_else(|| Failure::null("the place for the live inputs"))?;
        let analysis = Some((callback, user_data));
        Ok(Step { name: "analyze-live-input".into(), analysis, ..Step::default() })
    };
    unsafe { register(optimizer, diagnostic, make) }
}

#[repr(C)]
pub struct spirant_live_inputs {
    locations: *const u32,
    location_count: usize,
    built_ins: *const u32,
    built_in_count: usize,
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn spirant_optimizer_add_dead_output_stores(
    optimizer: *mut spv_optimizer_t,
    live: *const spirant_live_inputs,
    diagnostic: *mut spv_diagnostic,
) -> spv_result_t {
    let make = || {
        let live = unsafe { live.as_ref() }.ok_or_else(|| Failure::null("the set of inputs"))?;
        let locations = unsafe { items(live.locations, live.location_count) };
        let built_ins = unsafe { items(live.built_ins, live.built_in_count) };
        let conversion = Conversion::DeadOutputStores(LiveInputs {
            locations: locations.iter().copied().collect(),
            built_ins: built_ins.iter().copied().map(BuiltIn).collect(),
        });
        Ok(step_of("eliminate-dead-output-stores", Pass::Convert(conversion)))
    };
    unsafe { register(optimizer, diagnostic, make) }
}
