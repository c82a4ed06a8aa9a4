//! Any text is compiled or refused, and whatever compiles validates, also after it is optimized.

#![no_main]

use spirant::spirv::TargetEnv;
use spirant::{Compiler, val};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some(target) = TargetEnv::parse(if text.len() % 2 == 0 { "vulkan1.0" } else { "vulkan1.3" }) else { return };
    for name in ["a.comp", "a.frag", "a.vert"] {
        match Compiler::new().target(target).compile(name, text) {
            Ok(shader) => {
                let validation = val::Options::new(target).with_optional_features();
                val::validate(&shader.words, &validation).unwrap_or_else(|error| panic!("{name}: {error}"));
                spirant_fuzz::check_optimizer(&shader.words, &validation);
            }
            Err(diagnostics) => drop(diagnostics.to_string()),
        }
    }
});
