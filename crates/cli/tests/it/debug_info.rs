//! What a debugger finds in a module beside lines and variables.

use crate::shaders::sandbox;

#[test]
fn a_debug_module_records_its_options() {
    let sandbox = sandbox();
    let processes = [
        "OpModuleProcessed \"define-macro VALUE=(2)\"",
        "OpModuleProcessed \"target-env spirv1.5\"",
        "OpModuleProcessed \"target-env vulkan1.2\"",
        "OpModuleProcessed \"entry-point main\"",
    ];
    let arguments = "OpString \"'-DVALUE=(2)' -UB --client vulkan100 --target-env vulkan1.0 \
        --entry-point go --invert-y\"";

    sandbox.assert_modules(&[
        ("glslang -gVS --target-env vulkan1.2 -DVALUE=(2) value.vert", &processes),
        ("compile -g -O --target-env=vulkan1.2 -DVALUE=(2) value.vert", &processes),
        ("compile --target-env=vulkan1.2 -DVALUE=2 value.vert", &["!OpModuleProcessed"]),
        (
            "glslang -V -gV -DVALUE=(2) -UB -e go --iy value.vert",
            &[arguments, "!OpModuleProcessed"],
        ),
        (
            "compile -g -DVALUE=2 value.vert",
            &["\"// OpModuleProcessed define-macro VALUE=2 //", "#line 1 #version"],
        ),
    ]);
}

#[test]
fn structures_and_members_have_their_lines() {
    let sandbox = sandbox();
    let source = "#version 450\nstruct Light\n{\n  vec4 tint;\n\n  float power;\n};\n\
        layout(binding = 0) uniform Scene {\n  layout(offset = 0)\n  Light sun;\n};\n\
        void main() { gl_Position = sun.tint; }";
    sandbox.write("lit.vert", source).succeeds("compile -gVS lit.vert");
    let text = sandbox.succeeds("dis a.spv");
    let instructions: Vec<Vec<&str>> =
        text.lines().map(|line| line.split_whitespace().collect()).collect();

    // The words of an instruction are `%id = OpExtInst %void %set Name`, and then its operands. The
    // first of these is the name, and the fourth is the line.
    for (name, line) in [("Light", 2), ("tint", 4), ("power", 6), ("Scene", 8), ("sun", 10)] {
        let quoted = format!("\"{name}\"");
        let string =
            instructions.iter().find(|words| words.ends_with(&["OpString", &quoted])).unwrap()[0];
        let describes = |words: &&Vec<&str>| {
            words.len() > 9 && words[5].starts_with("DebugType") && words[6] == string
        };
        assert_eq!(
            instructions.iter().find(describes).unwrap()[9],
            format!("%uint_{line}"),
            "{name}"
        );
    }
}
