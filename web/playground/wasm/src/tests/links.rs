//! Which lines of each output light up for a line of the shader.

use crate::links::{self, Lines};
use crate::{Document, TextView, reports};
use spirant::glsl::{DebugInfo, Names, Optimization};
use spirant::{Compiler, TargetEnv};

const SHADER: &str = r#"#version 450
#extension GL_EXT_debug_printf : enable
struct Light {
    vec3 color; // é😀
    float near;
};
layout(binding = 0) uniform Scene {
    Light sun;
    float color;
} mainScene;
layout(binding = 1) uniform sampler2D map;
layout(push_constant) uniform Draw {
    float gain;
};
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
float twice(float x);
void main() {
    float level = twice(gain);
    result = texture(map, uv);
    result *= level + mainScene.sun.near;
}
float twice(float x) {
    return x * 2.0;
}
"#;

/// An output, and the origin of each of its lines.
struct Linked(String, Vec<Lines>);

impl Linked {
    fn listing(source: &str, compiler: Compiler) -> Linked {
        let words = compiler.compile("a.frag", source).unwrap().words;
        let debug = compiler.debug_info(DebugInfo::Lines).compile("a.frag", source).unwrap().words;
        let listing = spirant::disassemble(&words).unwrap();
        let links = links::of_listing(&outline(source), &listing, &words, &debug);
        Linked(listing, links)
    }

    fn text(view: TextView, text: &str) -> Linked {
        Linked(text.into(), links::of_text(&outline(SHADER), view, text))
    }

    fn report(view: TextView) -> Linked {
        let words = Compiler::new().compile("a.frag", SHADER).unwrap().words;
        Linked::text(view, &reports::write(view, &words).unwrap())
    }

    /// Each row has a part of a line, and the origin of the first line that holds it.
    #[track_caller]
    fn check(&self, rows: &[(&str, Lines)]) {
        for &(part, origin) in rows {
            let index = self.0.lines().position(|line| line.contains(part));
            let found = index.and_then(|index| self.1.get(index));
            assert_eq!(found, Some(&origin), "`{part}` in\n{}", self.0);
        }
    }
}

fn outline(source: &str) -> links::Outline {
    let mut document = Document::default();
    document.open(source.into(), "frag", "vulkan1.0").unwrap();
    document.outline()
}

#[test]
fn code_goes_to_its_line_and_a_declaration_to_its_name() {
    Linked::listing(SHADER, Compiler::new()).check(&[
        ("OpCapability", [0, 0]),
        ("OpName %Scene", [7, 10]),
        ("OpDecorate %mainScene Binding", [7, 10]),
        ("OpMemberName %Light 0", [4, 4]),
        ("OpMemberDecorate %Scene 1 Offset", [9, 9]),
        ("%_ = OpVariable", [12, 14]),
        ("%uv = OpVariable", [15, 15]),
        ("%level = OpVariable", [19, 19]),
        ("OpImageSample", [20, 20]),
        ("%twice = OpFunction", [23, 23]),
        ("OpFMul", [24, 24]),
    ]);
}

#[test]
fn an_optimized_module_without_names_is_linked_too() {
    let linked = Linked::listing(SHADER, Compiler::new().optimize(Optimization::Performance));
    assert!(!linked.0.contains("OpName") && !linked.0.contains("OpLine"));
    linked.check(&[("Binding 1", [11, 11]), ("OpImageSample", [20, 20]), ("OpFMul", [24, 24])]);
}

#[test]
fn a_string_with_line_breaks_moves_nothing() {
    let source = SHADER.replace("float level", r#"debugPrintfEXT("a\n\"b\n\\"); float level"#);
    Linked::listing(&source, Compiler::new()).check(&[("OpImageSample", [20, 20])]);
}

#[test]
fn code_goes_to_its_function_where_lines_are_lost_or_renumbered() {
    let webgpu = Linked::listing(SHADER, Compiler::new().target(TargetEnv::WEBGPU));
    webgpu.check(&[("OpImageSample", [18, 22]), ("%map_sampler = ", [11, 11])]);

    let source = SHADER.replace("float twice(float x);", "float twice(float x);\n#line 1");
    Linked::listing(&source, Compiler::new()).check(&[("OpFMul", [24, 26])]);
}

#[test]
fn a_debug_build_with_other_code_links_nothing() {
    let compile = |compiler: Compiler| compiler.compile("a.frag", SHADER).unwrap().words;
    let words = compile(Compiler::new());
    let other = compile(Compiler::new().optimize(Optimization::Size).names(Names::All));
    let listing = spirant::disassemble(&words).unwrap();
    assert!(links::of_listing(&outline(SHADER), &listing, &words, &other).is_empty());
}

#[test]
fn rows_of_reflection_go_to_their_declarations() {
    Linked::report(TextView::Reflection).check(&[
        ("Descriptors", [0, 0]),
        ("uniform_buffer", [7, 10]),
        ("sampler2D", [11, 11]),
        ("  Draw ", [12, 14]),
        ("vec2", [15, 15]),
        ("Light, 16 bytes", [3, 6]),
        ("vec3   color", [4, 4]),
        ("float  color", [9, 9]),
    ]);
}

#[test]
fn bindings_go_to_their_declarations() {
    Linked::report(TextView::Rust).check(&[
        ("struct Light", [3, 6]),
        ("color: [f32; 3]", [4, 4]),
        ("offset_of!(Scene, color)", [9, 9]),
        ("struct SetLayoutBinding", [0, 0]),
        ("MAIN_SCENE_BINDING", [7, 10]),
        ("RESULT_LOCATION", [16, 16]),
    ]);
    for view in [TextView::C, TextView::Cpp] {
        Linked::report(view).check(&[
            ("Scene {", [7, 10]),
            ("float near_;", [5, 5]),
            ("Light sun;", [8, 8]),
            ("float gain;", [13, 13]),
            ("MAP_BINDING", [11, 11]),
            ("SET_COUNT", [0, 0]),
        ]);
    }
}

#[test]
fn wgsl_goes_to_declarations_and_functions() {
    let text = "struct Scene {\n    color: f32,\n}\n\n@group(0) @binding(501)\n\
        var map_sampler: sampler;\nvar<private> uv_1: vec2<f32>;\nvar<private> global: f32;\n\n\
        var<immediate> unnamed: Draw;\nfn main_1() {\n    var level: f32;\n    return;\n}\n";
    Linked::text(TextView::Wgsl, text).check(&[
        ("struct Scene", [7, 10]),
        ("color", [9, 9]),
        ("@binding(501)", [11, 11]),
        ("map_sampler", [11, 11]),
        ("uv_1", [15, 15]),
        ("global", [0, 0]),
        ("unnamed", [12, 14]),
        ("level", [19, 19]),
        ("return", [18, 22]),
    ]);
}
