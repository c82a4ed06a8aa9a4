//! Whatever validates still does after it is optimized.

#![no_main]

use spirant::spirv::{TargetEnv, words_from_bytes};
use spirant::val;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    spirant_fuzz::mutate_module(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| -> libfuzzer_sys::Corpus {
    let words = words_from_bytes(bytes).unwrap_or_default();
    // The strictest environment that takes the module.
    let rules = [TargetEnv::VULKAN_1_4, TargetEnv::SPIRV_1_6].map(val::Options::new);
    let Some(validation) = rules.into_iter().find(|options| val::validate(&words, options).is_ok())
    else {
        return libfuzzer_sys::Corpus::Reject;
    };
    spirant_fuzz::check_optimizer(&words, &validation);
    libfuzzer_sys::Corpus::Keep
});
