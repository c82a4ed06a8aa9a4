//! `val`.

use crate::sandbox::Sandbox;

const LIBRARY: &str = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

fn with_modules(modules: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, rest) in modules {
        let output =
            sandbox.pipe("as --target-env spv1.0 - -o -", format!("{LIBRARY}{rest}").as_bytes());
        sandbox.write(name, output.stdout);
    }
    sandbox
}

#[test]
fn a_valid_module_is_silent_from_a_file_or_standard_input() {
    let sandbox = with_modules(&[("a.spv", "")]);
    assert_eq!(sandbox.succeeds("val a.spv"), "");
    let piped = sandbox.pipe("val", &sandbox.read("a.spv"));
    assert!(piped.status.success() && piped.stderr.is_empty());
}

#[test]
fn an_error_names_the_file_the_rule_and_the_instruction() {
    assert_eq!(
        with_modules(&[("a.spv", "")]).fails("val --target-env vulkan1.1 a.spv"),
        "error: a.spv: vulkan1.1 does not have the capability Linkage, unless an extension adds \
         it\n  instruction 2: OpCapability Linkage\n"
    );
}

#[test]
fn a_folder_stands_for_its_modules_and_each_is_reported() {
    let twice = "%1 = OpTypeBool\n%2 = OpTypeBool";
    let sandbox = with_modules(&[
        ("d/good.spv", ""),
        ("d/a.SPV", twice),
        ("d/e/b.spv", twice),
        ("d/c.bin", twice),
    ]);
    let report = sandbox.fails("val d");
    assert_eq!(report.matches("error: ").count(), 2, "{report}");
    assert!(report.find("a.SPV").unwrap() < report.find("b.spv").unwrap());
}

#[test]
fn flags_set_limits_and_features() {
    let pointer = "%1 = OpTypeFloat 32\n%2 = OpTypePointer Private %1\n\
        %3 = OpTypePointer Private %2\n%4 = OpVariable %3 Private";
    let sandbox = with_modules(&[("a.spv", pointer)]);
    assert!(sandbox.fails("val a.spv").contains("logical pointers"));
    sandbox.succeeds("val --relax-logical-pointer --image-descriptor-layout 32:16 a.spv");
    sandbox.assert_refusals(&[
        ("val --relax-logical-pointer --max-id-bound 4 a.spv", "limit of 4"),
        ("val --image-descriptor-layout 32 a.spv", "a size and an alignment"),
    ]);
}

#[test]
fn what_is_no_module_is_refused() {
    let sandbox = Sandbox::new();
    assert!(
        sandbox.write("a.spv", "#version 450\n").fails("val a.spv").contains("not a SPIR-V module")
    );
    assert!(sandbox.fails("val missing.spv").contains("missing.spv"));
}
