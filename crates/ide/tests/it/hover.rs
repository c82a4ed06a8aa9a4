//! Hover, definitions, symbols, folds and highlights.

use spirant_ide::{HighlightKind, Symbol};

use crate::Fixture;

fn hover_in(mut fixture: Fixture) -> String {
    let hover = fixture.workspace.hover(&fixture.path, fixture.offset).unwrap();
    [vec![hover.code], hover.notes].concat().join(" | ")
}

fn hover(text: &str) -> String {
    hover_in(Fixture::shader(text))
}

#[test]
fn a_declaration_comes_with_its_comment() {
    let text = "// Not this.\n\n/// The colour\n/// of the sky.\nlayout(location = 2) in vec3 sky;\nvoid main() { s$0ky; }";
    assert_eq!(hover(text), "layout(location = 2) in vec3 sky | The colour\nof the sky.");
    assert_eq!(hover("int a; // Of a.\nint $0b; /* Of b. */"), "int b | Of b.");
    assert_eq!(hover("int a; // Of a.\nint $0b;"), "int b");
    let function =
        "/**\n * Lights a point.\n */\nfloat shade(in vec3 n, inout int count) { return 1; }";
    assert_eq!(
        hover(&function.replace("shade", "$0shade")),
        "float shade(vec3 n, inout int count) | Lights a point."
    );
    assert_eq!(hover("struct $0S { int a[2]; };"), "struct S {\n    int[2] a;\n}");
    assert_eq!(hover("void main() { vec2(1) $0* 2; }"), "vec2");
}

#[test]
fn a_constant_has_its_value() {
    assert_eq!(hover("const float $0THIRD = 1.0 / 3.0;"), "const float THIRD = 0.33333334");
    assert_eq!(hover("const ivec2 $0V = -ivec2(1, 2);"), "const ivec2 V = ivec2(-1, -2)");
    assert_eq!(
        hover("layout(constant_id = 3) const bool $0ON = true;"),
        "layout(constant_id = 3) const bool ON = true"
    );
}

#[test]
fn a_member_has_its_place_under_each_layout() {
    let text = "struct S { float a; float $0b[2]; };
        layout(binding = 0) uniform U { S s; };
        layout(binding = 1) buffer B { S all[]; };";
    let places = "std140: offset 16, size 32, stride 16 | std430: offset 4, size 8, stride 4";
    assert_eq!(hover(text), format!("float[2] b | {places}"));
    assert_eq!(
        hover(&text.replace("$0", "").replace("all", "$0all")),
        "S[] all | std430: offset 0, stride 12"
    );
}

#[test]
fn a_macro_shows_what_its_call_becomes() {
    let text = "#define HALF 0.5\n#define SCALE(x) x * HALF\nfloat y = $0SCALE(1 + HALF) + 2;";
    assert_eq!(hover(text), "#define SCALE(x) x * HALF\n\n// Expands to\n1 + 0.5 * 0.5");
}

#[test]
fn a_built_in_shows_its_overloads_and_what_enables_them() {
    assert_eq!(hover("float x = $0sin(1.0);"), "genFType sin(genFType)");
    let lookup = "layout(binding = 0) uniform usampler3D t; void main() { $0texture(t, vec3(0)); }";
    assert_eq!(
        hover(lookup),
        "// This needs GLSL 130:\ngvec4 texture(gsampler3D, vec3 coord)\n\
        gvec4 texture(gsampler3D, vec3 coord, float bias)"
    );
    let closed = hover("void main() { $0subgroupElect(); }");
    assert_eq!(closed, "// This needs GL_KHR_shader_subgroup_basic:\nbool subgroupElect()");
    assert!(
        hover("void main() { $0gl_SampleID; }")
            .contains("int gl_SampleID | gl_SampleID needs GLSL 400")
    );
}

#[test]
fn a_definition_is_found_through_includes_and_macros() {
    let header = "struct Light { float gain; };\n#define GAIN(light) light.gain\n";
    let definitions = |body: &str| {
        let shader = format!(
            "#version 450\n#include \"lib/light.h\"\nvoid main() {{\nLight sun;\n{body} }}"
        );
        let shader = if body.is_empty() { shader.replace("lib/", "$0lib/") } else { shader };
        let mut fixture = Fixture::new(&[("a.frag", &shader), ("lib/light.h", header)]);
        let ranges = fixture.workspace.definitions(&fixture.path, fixture.offset);
        fixture.places(&ranges)
    };
    assert_eq!(definitions("$0GAIN(sun);"), "lib/light.h:2");
    assert_eq!(definitions("GAIN(sun$0);"), "a.frag:4");
    assert_eq!(definitions("sun.$0gain;"), "lib/light.h:1");
    assert_eq!(definitions("\n#if 0\n$0sun;\n#endif\n"), "a.frag:4");
    assert_eq!(definitions("$0sin(1.0);"), "");
    assert_eq!(definitions(""), "lib/light.h:1");
}

const OUTLINED: &str = "// One,\n// two.\n#define N 2\nstruct S {\n  int a, b;\n};\n\
    #if N > 2\nint hidden;\n#else\nuniform U { S s; } u;\n#endif\nvoid main() {\n  int local;\n}\n";

#[test]
fn the_outline_has_what_is_declared_outside_functions() {
    let mut fixture = Fixture::shader(OUTLINED);
    let text = fixture.workspace.text(&fixture.path).unwrap();
    let symbols = fixture.workspace.symbols(&fixture.path);
    let summary = |symbol: &Symbol| format!("{}{}", symbol.name, symbol.members.len());
    assert_eq!(symbols.iter().map(summary).collect::<Vec<_>>(), ["N0", "S2", "U1", "u0", "main0"]);
    assert_eq!(&text[symbols[4].extent.clone()], "void main() {\n  int local;\n}");

    let folds = fixture.workspace.folds(&fixture.path);
    let folded: Vec<&str> = folds.into_iter().map(|fold| &text[fold.bytes]).collect();
    let expected = [
        "// One,\n// two.",
        "{\n  int a, b;",
        "#if N > 2\nint hidden;",
        "#else\nuniform U { S s; } u;",
        "{\n  int local;",
    ];
    assert_eq!(folded, expected);
}

#[test]
fn only_text_that_is_never_read_is_inactive() {
    let shader = "#version 450\n#include \"b.h\"\n#include \"b.h\"\nvoid main() {}";
    let header =
        "#ifndef B\n#define B\nint $0seen;\n#if 0\nint hidden;\n#elif !defined B\n#endif\n#endif\n";
    let mut fixture = Fixture::new(&[("a.frag", shader), ("b.h", header)]);
    let text = fixture.workspace.text(&fixture.path).unwrap();
    let highlights = fixture.workspace.highlights(&fixture.path).into_iter();
    let inactive = highlights.filter(|highlight| highlight.kind == HighlightKind::Inactive);
    assert_eq!(
        inactive.map(|region| &text[region.bytes]).collect::<Vec<_>>(),
        ["int hidden;\n#elif !defined B\n"]
    );
}

#[test]
fn assembly_has_its_ids_and_the_grammar() {
    let text = "OpCapability Shader\n%float = OpTypeFloat 32\n%x = OpExtInst %float %set FMix %a %a %a\nOpDecorate %x BuiltIn FragCoord";
    let at = |word: &str| {
        hover_in(Fixture::new(&[("a.spvasm", &text.replace(word, &format!("$0{word}")))]))
    };
    assert_eq!(at("%float %set"), "%float = OpTypeFloat 32");
    assert!(
        at("OpTypeFloat")
            .starts_with("<result> = OpTypeFloat <Width> <Floating Point Encoding>? | Opcode 22.")
    );
    assert_eq!(at("FMix"), "FMix <x> <y> <a> | Opcode 46.");
    assert_eq!(at("FragCoord"), "FragCoord | BuiltIn 15. | Capability: Shader.");
}
