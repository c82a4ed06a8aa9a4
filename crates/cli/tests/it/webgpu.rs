//! `--target-env=webgpu` and `--wgsl`.

use crate::sandbox::Sandbox;

fn with_shader() -> Sandbox {
    let sandbox = Sandbox::new();
    let source = "#version 450
        layout(binding = 1) uniform sampler2D map;
        layout(binding = 2) uniform Blur { float weights[2]; };
        void main() { gl_FragDepth = texture(map, vec2(weights[1])).x; }";
    sandbox.write("a.frag", source);
    sandbox
}

#[test]
fn reflection_and_bindings_follow_the_split_of_samplers() {
    let sandbox = with_shader();
    sandbox.succeeds("compile --target-env=webgpu -O a.frag -o a.spv");
    sandbox.succeeds("val --target-env webgpu a.spv");
    assert!(sandbox.succeeds("reflect a.spv").contains("501      sampler"));

    let code = sandbox.succeeds("bindings --language rust --target-env=webgpu a.frag");
    assert!(code.contains("MAP_SAMPLER_BINDING: u32 = 501;"), "{code}");
    assert!(code.contains("pub weights: [PaddedFloat; 2],"), "{code}");
}

#[test]
fn wgsl_is_written_if_the_feature_is_built_in() {
    let sandbox = with_shader();
    if cfg!(feature = "wgsl") {
        sandbox.succeeds("compile --wgsl a.frag");
        let text = String::from_utf8(sandbox.read("a.frag.wgsl")).unwrap();
        assert!(text.contains("@binding(501)") && text.contains("@fragment"), "{text}");
    } else {
        assert!(sandbox.fails("compile --wgsl a.frag").contains("--features wgsl"));
    }
}
