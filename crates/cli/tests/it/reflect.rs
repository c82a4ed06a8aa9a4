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
    assert!(
        with_module().fails("reflect a.spvasm").contains("a.spvasm: word 0: not a SPIR-V module")
    );
}
