mod conversions;
#[path = "../../src/device/mod.rs"]
mod device;

use std::process::Command;

/// `SPIRANT_PROGRAMS=300` makes a longer run, and `SPIRANT_GLSLC=glslc` adds the reference
/// compiler.
#[test]
fn random_programs_give_the_same_results_at_every_level() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_spirant-difftest"));
    command.args(["--count", &std::env::var("SPIRANT_PROGRAMS").unwrap_or_else(|_| "10".into())]);
    if let Ok(glslc) = std::env::var("SPIRANT_GLSLC") {
        command.args(["--glslc", &glslc]);
    }

    let output = command.output().unwrap();
    if output.status.code() == Some(77) {
        return spirant_testing::skip("there is no Vulkan 1.3 driver");
    }
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
}
