//! The settings of a compiler. The tests of the command line go through each of them in turn.

use spirant::spirv::Version;
use spirant::{Compiler, TargetEnv};

const EMPTY: &str = "#version 450\nvoid main() {}";

#[test]
fn the_target_that_is_reported_is_the_one_compiled_for() {
    for &target in TargetEnv::ALL.iter().filter(|target| target.is_vulkan()) {
        let compiler = Compiler::new().target(TargetEnv::OPENGL_4_5).target(target);
        assert_eq!(compiler.get_target(), Some(target));
        assert_eq!(Version(compiler.compile("a.vert", EMPTY).unwrap().words[1]), target.version);
    }

    let universal = Compiler::new().target(TargetEnv::SPIRV_1_3);
    assert_eq!(universal.get_target(), Some(TargetEnv::VULKAN_1_0.with_version(Version::V1_3)));
    assert_eq!(universal.target(None).get_target(), None);
}

#[test]
fn nothing_of_an_earlier_target_remains() {
    let earlier = Compiler::new().target(TargetEnv::VULKAN_1_3);
    for target in [TargetEnv::OPENGL_4_5, TargetEnv::SPIRV_1_0] {
        let changed = earlier.clone().target(target);
        assert_eq!(format!("{changed:?}"), format!("{:?}", Compiler::new().target(target)));
    }
}

#[test]
fn a_limit_reaches_the_shader_and_a_misspelt_one_is_an_error() {
    let mut compiler = Compiler::new();
    compiler.set_limit("MaxDrawBuffers", 77).unwrap();
    let error = compiler.set_limit("maxDrawBuffers", 5).unwrap_err();
    assert_eq!(error.to_string(), "`maxDrawBuffers` is not a resource limit");

    let source = "#version 450\nvoid main() { gl_PointSize = gl_MaxDrawBuffers; }";
    assert!(compiler.compile("a.vert", source).unwrap().words.contains(&77_f32.to_bits()));
}
