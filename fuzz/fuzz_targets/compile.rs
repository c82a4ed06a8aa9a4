//! Any text is compiled or refused, and whatever compiles validates, also after it is optimized.

#![no_main]

use spirant::glsl::DebugInfo;
use spirant::spirv::{Grammar, Module, TargetEnv};
use spirant::{Compiler, val};

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    spirant_fuzz::mutate_source(data, size, max_size, seed)
});

libfuzzer_sys::fuzz_crossover!(|first: &[u8], second: &[u8], out: &mut [u8], seed: u32| {
    spirant_fuzz::cross_sources(first, second, out, seed)
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The length picks the options, and `#pragma shader_stage` can pick any stage.
    let targets = [
        TargetEnv::VULKAN_1_0,
        TargetEnv::VULKAN_1_3,
        TargetEnv::VULKAN_1_1,
        TargetEnv::VULKAN_1_2,
        TargetEnv::OPENGL_4_5,
    ];
    let target = targets[text.len() % targets.len()];
    let debug_info =
        if text.len().is_multiple_of(7) { DebugInfo::Variables } else { DebugInfo::None };
    let places = !text.len().is_multiple_of(3);
    let compiler = Compiler::new()
        .target(target)
        .debug_info(debug_info)
        .auto_bindings(places)
        .auto_locations(places);

    let names = ["a.frag", "a.comp", "a.vert"];
    for name in &names[..if text.contains("shader_stage") { 1 } else { 3 }] {
        match compiler.compile(name, text) {
            // Intrinsics are for what no grammar knows yet.
            Ok(shader)
                if text.contains("spirv_intrinsics")
                    && Module::parse(&shader.words, Grammar::builtin())
                        .is_ok_and(|module| module.outruns_grammar()) => {}
            Ok(shader) => {
                let validation = val::Options::new(target).with_optional_features();
                val::validate(&shader.words, &validation)
                    .unwrap_or_else(|error| panic!("{name}: {error}"));
                spirant_fuzz::check_optimizer(&shader.words, &validation);
            }
            Err(diagnostics) => drop(diagnostics.to_string()),
        }
    }
});
