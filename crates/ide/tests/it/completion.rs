//! Completion and signature help, in text that is being typed.

use crate::Fixture;

fn labels_in(mut fixture: Fixture) -> Vec<String> {
    let completions = fixture.workspace.completions(&fixture.path, fixture.offset);
    completions.items.into_iter().map(|item| item.label).collect()
}

fn labels(text: &str) -> Vec<String> {
    labels_in(Fixture::shader(text))
}

/// Those of the words that are offered.
fn offered(text: &str, words: &str) -> String {
    let labels = labels(text);
    words
        .split(' ')
        .filter(|&word| labels.iter().any(|label| label == word))
        .collect::<Vec<_>>()
        .join(" ")
}

const LIGHTS: &str = "struct Light { vec2 place; float gain; };
    layout(binding = 0) uniform Scene { Light lights[4]; } scene;
    layout(binding = 1) uniform sampler2D map;
    Light brightest();\n";

#[test]
fn members_follow_any_operand_in_any_unfinished_statement() {
    for statement in [
        "scene.lights[0].$0",
        "float x = max(1.0, brightest().ga$0",
        "if (true) scene.lights[int(1.0 + 2.0)].$0\n int next;",
        "for (int i = 0; i < scene.lights[i].$0",
        "for (int i = 0; i < 4; i++) x += (scene.lights[i]).$0;",
        "Light all[] = { scene.lights[0], Light(brightest().$0 };",
        "{ Light own; switch (1) { case 1: return own.$0 } }",
    ] {
        assert_eq!(
            labels(&format!("{LIGHTS}void main() {{ {statement}")),
            ["place", "gain"],
            "{statement}"
        );
    }
    assert_eq!(labels(&format!("{LIGHTS}void main() {{ scene.lights.$0 }}")), ["length"]);
}

#[test]
fn a_swizzle_has_only_the_components_of_its_vector() {
    let text = |operand: &str| format!("{LIGHTS}void main() {{ {operand}.$0 }}");
    assert_eq!(offered(&text("brightest().place"), "x y z xy xyz rg st"), "x y xy rg st");
    assert_eq!(offered(&text("texture(map, vec2(0))"), "w rgba gain"), "w rgba");
    assert!(labels("void main() { float x = 1.$0 }").is_empty());
}

#[test]
fn names_are_those_in_scope_with_the_nearest_first() {
    let text = "#define COUNT 4\nfloat before; void main() { int outer; { int gone; } { int inner; i$0 int later; } }\nfloat after;";
    assert_eq!(labels(text)[..4], ["inner", "outer", "main", "before"]);
    assert_eq!(offered(text, "gone later after COUNT vec3 mix return"), "COUNT vec3 mix return");
    assert_eq!(offered("struct A { int a; };\nstruct B { $0", "A vec3"), "A vec3");
    assert_eq!(offered("float known;\n#if 0\nvoid f() { $0 }\n#endif\n", "known"), "known");
    assert!(labels("void main() { // $0\n }").is_empty());
}

#[test]
fn built_ins_are_those_of_the_stage_the_version_and_the_extensions() {
    let words = "gl_FragCoord gl_VertexIndex dFdx subgroupAdd double";
    assert_eq!(offered("void main() { $0 }", words), "gl_FragCoord dFdx double");
    let enabled = "#extension GL_KHR_shader_subgroup_arithmetic : require\nvoid main() { $0 }";
    assert_eq!(offered(enabled, "subgroupAdd subgroupBallot"), "subgroupAdd");

    let labels = labels_in(Fixture::new(&[("a.vert", "#version 310 es\nvoid main() { $0 }")]));
    let has = |word: &str| labels.iter().any(|label| label == word);
    assert_eq!(words.split(' ').filter(|word| has(word)).collect::<Vec<_>>(), ["gl_VertexIndex"]);
}

#[test]
fn layouts_attributes_and_directives_have_their_own_words() {
    let layouts = "location early_fragment_tests local_size_x vec3";
    assert_eq!(offered("layout(binding = 0, $0", layouts), "location early_fragment_tests");
    assert_eq!(offered("const int N = 1;\nlayout(binding = $0", "N location"), "N");
    assert_eq!(offered("#$0\n", "include extension vec3"), "include extension");
    assert_eq!(
        offered("#extension GL_E$0\n", "GL_EXT_nonuniform_qualifier vec3"),
        "GL_EXT_nonuniform_qualifier"
    );
    assert_eq!(labels("#extension GL_EXT_nonuniform_qualifier : $0\n")[0], "require");
    assert_eq!(offered("#define ON\n#ifdef $0\n#endif\n", "ON vec3"), "ON");
    let attributes = "#extension GL_EXT_control_flow_attributes : require\nvoid main() { [[$0";
    assert_eq!(offered(attributes, "unroll vec3"), "unroll");
}

#[test]
fn an_include_offers_the_files_of_each_folder_that_is_searched() {
    let with = |typed: &str| {
        let shader = format!("#version 450\n#include {typed}$0\n");
        let settings = "include = \"lib\"";
        let files = [
            ("src/a.frag", &*shader),
            ("src/near.h", ""),
            ("lib/noise/simplex.h", ""),
            ("spirant.toml", settings),
        ];
        labels_in(Fixture::new(&files))
    };
    assert_eq!(with("\"n"), ["near.h", "noise"]);
    assert_eq!(with("<"), ["noise"]);
    assert_eq!(with("\"noise/"), ["simplex.h"]);
}

#[test]
fn a_header_sees_what_its_shader_declares_before_it() {
    let shader = "#version 450\nfloat early;\n#include \"b.h\"\nfloat late; void main() {}";
    let labels = labels_in(Fixture::new(&[("a.frag", shader), ("b.h", "void f() { $0")]));
    assert_eq!(labels[..2], ["f", "early"]);
}

#[test]
fn a_call_shows_its_likeliest_signature_and_argument() {
    let help = |call: &str| {
        let macros = "#define LIT(light, normal) 1\nfloat shade(vec3 n); float shade(vec3 n, out int count);\n";
        let mut fixture = Fixture::shader(&format!("{LIGHTS}{macros}void main() {{ {call}"));
        let help = fixture.workspace.signature_help(&fixture.path, fixture.offset)?;
        let signature = &help.signatures[help.likeliest];
        let parameter = &signature.label[signature.parameters[help.argument].clone()];
        Some(format!("{}: {parameter}", signature.label))
    };
    assert_eq!(help("shade($0").unwrap(), "float shade(vec3 n): vec3 n");
    assert_eq!(
        help("shade(vec3(1, 2, 3), ($0").unwrap(),
        "float shade(vec3 n, out int count): out int count"
    );
    assert_eq!(help("LIT(a[1], $0); }").unwrap(), "LIT(light, normal): normal");
    assert_eq!(
        help("Light(vec2(0), $0").unwrap(),
        "Light Light(vec2 place, float gain): float gain"
    );
    let lookup = "gvec4 textureLod(gsampler2D, vec2 coord, float lod): float lod";
    assert_eq!(help("textureLod(map, uv, $0").unwrap(), lookup);
    assert_eq!(help("shade(n); $0"), None);
}
