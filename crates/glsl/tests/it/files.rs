//! Several files of one stage.

use spirant_syntax::Stage;

use crate::{disassembly, lines_with, source};

fn linked(stage: Stage, extensions: &str, first: &str, second: &str) -> String {
    disassembly(
        &[(stage, &source(extensions, first)), (stage, &source(extensions, second))],
        "vulkan1.2",
    )
}

#[test]
fn two_files_of_a_stage_become_one_module() {
    let shared = "#version 450\nstruct Light { vec3 color; };\n\
        layout(binding = 0) uniform Scene { Light light; };\n\
        layout(location = 0) out vec4 color;\n";
    let first =
        format!("{shared}vec3 shade(Light light); void main() {{ color.rgb = shade(light); }}");
    let second =
        format!("{shared}vec3 shade(Light light) {{ color.a = 1.0; return light.color; }}");
    let text = disassembly(&[(Stage::Fragment, &first), (Stage::Fragment, &second)], "vulkan1.0");
    let count = |pattern: &str| text.matches(pattern).count();
    assert_eq!(
        [count("= OpFunction "), count("Binding 0"), count("Location 0")],
        [2, 1, 1],
        "{text}"
    );
}

#[test]
fn a_reference_type_is_one_type_in_all_files() {
    let whole = "layout(buffer_reference) buffer Node; \
        layout(buffer_reference) buffer Node { Node next; uint value; };";
    let ahead = "layout(buffer_reference) buffer Node;";
    let main = "layout(push_constant) uniform Root { Node root; }; void bump(Node node); \
        void main() { bump(root); }";
    let part = format!("{whole} void bump(Node node) {{ node.next.value++; }}");
    for declaration in [whole, ahead] {
        let main = format!("{declaration} {main}");
        for [first, second] in [[&main, &part], [&part, &main]] {
            let text = linked(Stage::Compute, "EXT_buffer_reference", first, second);
            assert_eq!(lines_with(&text, &["OpTypeForwardPointer"]).len(), 1, "{text}");
            assert!(text.contains("OpMemberDecorate %Node 1 Offset 8"), "{text}");
        }
    }
}

#[test]
fn a_later_file_gives_an_array_its_size() {
    let first = "layout(binding = 0) buffer Data { int items[]; int end; }; \
        void main() { items[1] = end; }";
    let text = linked(
        Stage::Compute,
        "",
        first,
        "layout(binding = 0) buffer Data { int items[5]; int end; };",
    );
    assert!(text.contains("OpMemberDecorate %Data 1 Offset 20"), "{text}");
}

#[test]
fn a_later_file_qualifies_a_built_in_block_that_is_in_use() {
    let second = "out gl_PerVertex { invariant vec4 gl_Position; };";
    let text = linked(Stage::Vertex, "", "void main() { gl_Position = vec4(1); }", second);
    assert!(text.contains("OpMemberDecorate %gl_PerVertex 0 Invariant"), "{text}");
}

#[test]
fn a_later_file_gives_the_size_of_a_derivative_group() {
    let first = "layout(derivative_group_linearNV) in; void main() {}";
    let text = linked(
        Stage::Compute,
        "NV_compute_shader_derivatives",
        first,
        "layout(local_size_x = 8) in;",
    );
    assert!(text.contains("LocalSize 8 1 1"), "{text}");
}
