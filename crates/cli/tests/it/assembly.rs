//! `as` and `dis`.

use crate::sandbox::Sandbox;

#[test]
fn text_survives_a_pipe_through_as_and_dis() {
    let sandbox = Sandbox::new();
    let module = sandbox.pipe("as --target-env vulkan1.1 -o -", b"OpCapability Shader").stdout;
    let text = String::from_utf8(sandbox.pipe("dis --no-indent", &module).stdout).unwrap();
    assert!(
        text.starts_with("; SPIR-V\n; Version: 1.3\n") && text.ends_with("\nOpCapability Shader\n"),
        "{text}"
    );
}

#[test]
fn an_error_shows_its_line_and_keeps_the_old_output() {
    let sandbox = Sandbox::new();
    let message = sandbox
        .write("a.spvasm", "OpNop\nOpCapability Shadr\n")
        .write("out.spv", "old")
        .fails("as a.spvasm");
    assert!(
        message.contains("a.spvasm:2:14") && message.contains("2 | OpCapability Shadr"),
        "{message}"
    );
    assert_eq!(sandbox.read("out.spv"), b"old");
}

#[test]
fn an_input_is_not_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("a.spvasm", "OpNop").succeeds("as a.spvasm");
    assert!(sandbox.fails("as a.spvasm -o a.spvasm").contains("also an input"));
    assert!(sandbox.fails("dis out.spv -o out.spv").contains("also an input"));
}
