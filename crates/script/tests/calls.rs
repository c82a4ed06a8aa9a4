//! Each option has its effect, and each mistake its error.

use serde_json::{Value, json};
use spirant::glsl::NoIncludes;
use spirant::spirv::bytes_from_words;
use spirant_script::{self as script, Failure};

const SHADER: &str = "#version 450
layout(binding = 1) uniform texture2D picture;
layout(binding = 2) uniform sampler unused;
layout(binding = 3) uniform Block { float first; vec2 second; };
layout(location = 0) out float result;
void main() { gl_Position = vec4(1); result = min(first, second.x); }";

fn compile(source: &str, mut options: Value) -> script::Result<Vec<u8>> {
    options["name"] = json!("a.vert");
    Ok(script::compile(source, &options.to_string(), &mut NoIncludes)?.to_bytes())
}

fn text_of(module: &[u8]) -> String {
    script::disassemble(module, "{}").unwrap()
}

fn diagnostics(failure: Failure) -> Value {
    let Failure::Input { diagnostics, .. } = failure else { panic!("{failure:?}") };
    serde_json::from_str(&diagnostics).unwrap()
}

#[test]
fn each_option_of_the_compiler_changes_the_module() {
    let cases = [
        (json!({"target": "vulkan1.3"}), "; Version: 1.6"),
        (json!({"target": "vulkan1.1", "spirv_version": "1.4"}), "; Version: 1.4"),
        (json!({"glslVersion": "460"}), "OpSource GLSL 460"),
        (json!({"entry_point": "start"}), "\"start\""),
        (json!({"debug": "lines"}), "OpLine"),
        (json!({"debug": "variables"}), "DebugFunction"),
        (json!({"binding_bases": [["texture", 40]]}), "Binding 41"),
        (json!({"combineSamplers": true}), "OpTypeSampledImage"),
        (json!({"hlsl_offsets": true}), "%Block 1 Offset 4"),
        (json!({"invertY": true}), "OpFNegate"),
        (json!({"nan_clamp": true}), "NMin"),
        (json!({"library": true}), "Linkage"),
    ];
    let plain = text_of(&compile(SHADER, json!({})).unwrap());
    for (options, sign) in cases {
        let text = text_of(&compile(SHADER, options.clone()).unwrap());
        assert!(text.contains(sign) && !plain.contains(sign), "{options}\n{text}");
    }
}

#[test]
fn optimizing_keeps_what_the_options_say() {
    let text = |options| text_of(&compile(SHADER, options).unwrap());
    let bare = text(json!({"optimize": "size"}));
    assert!(!bare.contains("OpName") && !bare.contains("Binding 2"));
    assert!(text(json!({"optimize": "size", "names": "interface"})).contains("\"result\""));
    assert!(text(json!({"optimize": "size", "preserve_bindings": true})).contains("Binding 2"));
}

#[test]
fn some_options_change_the_verdict() {
    let cases = [
        ("uniform sampler2D picture; void main() {}", json!({"auto_bindings": true})),
        ("out vec4 colour; void main() {}", json!({"auto_locations": true})),
        (
            "uniform float loose; void main() {}",
            json!({"relaxed_rules": true, "auto_bindings": true}),
        ),
        (
            "int a[gl_MaxClipDistances - 8]; void main() {}",
            json!({"limits": [["MaxClipDistances", 9]]}),
        ),
    ];
    for (body, options) in cases {
        let source = format!("#version 450\n{body}");
        assert!(compile(&source, json!({})).is_err(), "{body}");
        compile(&source, options).unwrap();
    }

    let source = "#version 450\nvoid main() { int spare; }";
    let denied = compile(source, json!({"lint": true, "deny_warnings": true})).unwrap_err();
    assert_eq!(diagnostics(denied)[0]["code"], "unused-variable");
    compile(source, json!({"lint": true, "deny_warnings": true, "ignore_warnings": true})).unwrap();
}

#[test]
fn a_macro_keeps_the_type_of_its_value() {
    let options =
        r#"{"stage": "vert", "defines": [["A", 1], ["B", 1.0], ["C", true], ["D", "x"]]}"#;
    let (text, _) = script::preprocess("#version 450\nA B C D", options, &mut NoIncludes).unwrap();
    assert!(text.ends_with("\n1 1.0 1 x\n"), "{text}");
}

#[test]
fn the_two_halves_of_compiling_give_the_same_module() {
    let cases = [
        (json!({}), false),
        (json!({"optimize": "performance"}), true),
        (json!({"names": "none"}), true),
        (json!({"target": "webgpu"}), true),
    ];
    for (mut options, expects_finishing) in cases {
        options["name"] = json!("a.vert");
        let text = options.to_string();
        let (shader, needs_finishing) = script::generate(SHADER, &text, &mut NoIncludes).unwrap();
        assert_eq!(needs_finishing, expects_finishing, "{text}");
        let words = script::finish(&shader.to_bytes(), &text).unwrap();
        assert_eq!(bytes_from_words(&words), compile(SHADER, options).unwrap());
    }

    let denying = r#"{"stage": "comp", "lint": true, "deny_warnings": true}"#;
    let source = "#version 450\nvoid main() { int spare; }";
    assert!(script::generate(source, denying, &mut NoIncludes).is_err());
}

#[test]
fn a_bad_option_is_named_as_the_caller_wrote_it() {
    let unknown = compile(SHADER, json!({"autoBinding": true})).unwrap_err();
    assert_eq!(unknown, Failure::UnknownOption("unknown option `autoBinding`".into()));

    let cases = [
        (json!({"invertY": 1}), "invalid 1 for `invertY`: expected a boolean"),
        (json!({"optimize": true}), "expected one of none, performance, size"),
        (json!({"target": "opencl2.0"}), "expected vulkan, vulkan1.0 to"),
        (json!({"spirv_version": "1.7"}), "expected 1.0 to 1.6"),
        (json!({"stage": "pixel"}), "expected a stage"),
        (json!({"entry_point": 3}), "expected a string"),
        (json!({"defines": ["A"]}), "expected a mapping"),
        (json!({"defines": [["A", null]]}), "expected a string, a finite number or a boolean"),
        (json!({"binding_bases": [["image", -1]]}), "expected an integer in range"),
        (json!({"limits": [["MaxNothing", 1]]}), "MaxNothing"),
    ];
    for (options, expected) in cases {
        let failure = compile(SHADER, options).unwrap_err();
        assert!(
            matches!(&failure, Failure::Option(text) if text.contains(expected)),
            "{failure:?}"
        );
    }
}

#[test]
fn the_optimizer_runs_passes_in_place_of_the_default_level() {
    let module = compile(SHADER, json!({})).unwrap();
    let text = |options| text_of(&bytes_from_words(&script::optimize(&module, options).unwrap()));
    assert!(!text("{}").contains("Binding 2") && text("{}").contains("OpName"));

    let stripped = text(r#"{"passes": ["--strip-debug"]}"#);
    assert!(stripped.contains("Binding 2") && !stripped.contains("OpName"));
    assert!(!text(r#"{"passes": ["--strip-debug"], "level": "size"}"#).contains("Binding 2"));
    assert!(matches!(script::optimize(&module, r#"{"passes": ["-x"]}"#), Err(Failure::Option(_))));
}

#[test]
fn a_layout_that_needs_a_feature_is_valid_only_with_it_and_can_be_optimized() {
    let source = "#version 450\n#extension GL_EXT_scalar_block_layout : require
        layout(binding = 0, scalar) buffer Data { vec3 points[]; };
        void main() { points[1] = points[0]; }";
    let module = compile(source, json!({})).unwrap();
    assert!(script::validate(&module, r#"{"target": "vulkan1.0"}"#).is_err());
    script::validate(&module, r#"{"target": "vulkan1.0", "scalarBlockLayout": true}"#).unwrap();
    script::optimize(&module, r#"{"target": "vulkan1.0"}"#).unwrap();
}

#[test]
fn the_errors_of_every_tool_have_the_form_of_the_compilers() {
    let misspelt = script::assemble("\n  OpCapability Shadr", r#"{"name": "a.spvasm"}"#);
    let misspelt = diagnostics(misspelt.unwrap_err());
    let place = json!({"file": "a.spvasm", "line": 2, "column": 16, "length": 5, "label": ""});
    assert_eq!(misspelt[0]["place"], place);

    let invalid = bytes_from_words(&script::assemble("OpCapability Shader", "{}").unwrap());
    let valid = compile(SHADER, json!({})).unwrap();
    let failures = [
        script::validate(&invalid, "{}").unwrap_err(),
        script::optimize(&invalid, "{}").unwrap_err(),
        script::disassemble(b"text", "{}").unwrap_err(),
        script::reflect(&valid[..valid.len() - 1]).unwrap_err(),
        script::link(&[&valid, &valid], "{}").unwrap_err(),
        script::link(&[&valid, b""], "{}").unwrap_err(),
        script::link(&[], "{}").unwrap_err(),
    ];
    let fields = |list: &Value| list[0].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    let model = fields(&diagnostics(compile("#version 450\nx", json!({})).unwrap_err()));
    assert_eq!(fields(&misspelt), model);
    for failure in failures {
        assert_eq!(fields(&diagnostics(failure)), model);
    }
}
