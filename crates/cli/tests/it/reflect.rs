//! `reflect`.

use crate::sandbox::Sandbox;

fn with_module() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("a.spvasm", "OpEntryPoint GLCompute %f \"sum\"\nOpExecutionMode %f LocalSize 8 4 1")
        .succeeds("as a.spvasm -o a.spv");
    sandbox
}

#[test]
fn it_prints_tables() {
    assert_eq!(
        with_module().succeeds("reflect a.spv"),
        "Entry points\n  name  stage  workgroup\n  sum   comp   8 x 4 x 1\n\n"
    );
}

#[test]
fn it_writes_json_but_not_over_its_input() {
    let sandbox = with_module();
    sandbox.succeeds("reflect --json a.spv -o a.json");
    let report: serde_json::Value = serde_json::from_slice(&sandbox.read("a.json")).unwrap();
    assert_eq!(report["entryPoints"][0]["workgroup_size"], serde_json::json!([8, 4, 1]));
    assert!(sandbox.fails("reflect a.spv -o a.spv").contains("a.spv"));
}

#[test]
fn what_is_no_module_is_refused() {
    let error = Sandbox::new().write("a.spv", "some text").fails("reflect a.spv");
    assert!(error.contains("a.spv: word 0: not a SPIR-V module"), "{error}");
}

#[test]
fn an_input_may_be_assembly_text() {
    let sandbox = with_module();
    assert_eq!(sandbox.succeeds("reflect a.spvasm"), sandbox.succeeds("reflect a.spv"));
}

#[test]
fn an_input_may_be_glsl_with_the_flags_of_the_compiler() {
    let sandbox = Sandbox::new();
    sandbox
        .write("lib/size.glsl", "layout(local_size_x = SIDE) in;")
        .write("a.txt", "#version 450\n#include <size.glsl>\nuniform sampler s; void main() {}");
    let flags = "-Ilib -DSIDE=7 -fshader-stage=comp -fauto-bind-uniforms";

    assert!(sandbox.succeeds(&format!("reflect {flags} a.txt")).contains("7 x 1 x 1"));
    assert!(sandbox.fails("reflect -fshader-stage=comp a.txt").contains("a.txt:2"));
    let error = sandbox.fails(&format!("reflect {flags} a.txt -o lib/size.glsl"));
    assert!(error.contains("size.glsl"), "{error}");
}

#[test]
fn several_files_are_a_pipeline() {
    let sandbox = Sandbox::new();
    let source = "#version 450\nlayout(binding = 2) uniform KIND thing; void main() {}";
    sandbox.write("a.vert", source).write("a.frag", source);
    sandbox.succeeds("compile -DKIND=sampler a.vert -o a.spv");

    assert!(sandbox.succeeds("reflect -DKIND=sampler a.spv a.frag").contains("thing  vert frag"));
    assert!(sandbox.succeeds("reflect --pipeline --json a.spv").contains("descriptor_sets"));
    let error = sandbox.fails("reflect -DKIND=texture2D a.spv a.frag");
    assert!(error.contains("a.spv has the sampler") && error.contains("a.frag has"), "{error}");
}
