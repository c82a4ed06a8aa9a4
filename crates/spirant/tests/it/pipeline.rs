//! Reflection of several stages together.

use spirant::reflect::{MAX_STAGES, Pipeline, PipelineError, VariableKind};
use spirant::{Compiler, TargetEnv};

/// Each source is the declarations, then a `|` and the body of `main` if it has one.
fn merge_for(target: TargetEnv, stages: &[(&str, &str)]) -> Result<Pipeline, PipelineError> {
    Pipeline::new(stages.iter().map(|&(name, source)| {
        let (declarations, body) = source.split_once('|').unwrap_or((source, ""));
        let text = format!("#version 460\n{declarations}\nvoid main() {{ {body} }}");
        let shader = Compiler::new().target(target).compile(name, &text).unwrap();
        (name, spirant::reflect(&shader.words).unwrap())
    }))
}

fn merge(stages: &[(&str, &str)]) -> Result<Pipeline, PipelineError> {
    merge_for(TargetEnv::VULKAN_1_2, stages)
}

fn pair(vertex: &str, fragment: &str) -> Result<Pipeline, PipelineError> {
    merge(&[("a.vert", vertex), ("a.frag", fragment)])
}

const VERTEX: &str = "layout(binding = 0) uniform Camera { mat4 view; } camera;
    layout(set = 2, binding = 1) uniform sampler2D maps[2];
    layout(push_constant) uniform Push { mat4 model; };
    layout(constant_id = 4) const int BONES = 8;
    layout(location = 0) in vec3 position;
    layout(location = 1) in uvec2 joints;
    layout(location = 0) out vec2 uv;";
const FRAGMENT: &str = "layout(binding = 0) uniform Camera { mat4 view; vec3 eye; } camera;
    layout(set = 2, binding = 1) uniform sampler2D maps[4];
    layout(set = 2, binding = 0) buffer Lights { vec4 lights[]; };
    layout(push_constant) uniform Push { layout(offset = 64) vec3 tint; };
    layout(constant_id = 4) const int BONES = 8;
    layout(constant_id = 1) const float GAMMA = 2.2;
    layout(location = 0) in vec2 uv; | vec2 copy = uv;";

#[test]
fn the_tables_hold_what_the_stages_need_together() {
    let expected = "\
Stages
  stage  module  entry point
  vert   a.vert  main
  frag   a.frag  main

Descriptor sets
  set  binding  kind                    count  bytes  type          name    stages
  0    0        uniform_buffer          1      76     Camera        camera  vert frag
  2    0        storage_buffer          1      0      Lights                frag
  2    1        combined_image_sampler  4             sampler2D[4]  maps    vert frag

Push constant ranges
  offset  size  stages
  0       64    vert
  64      12    frag

Vertex attributes
  location  format                      type   name
  0         VK_FORMAT_R32G32B32_SFLOAT  vec3   position
  1         VK_FORMAT_R32G32_UINT       uvec2  joints

Specialization constants
  id  type   name   default  stages
  1   float  GAMMA  2.2      frag
  4   int    BONES  8        vert frag

";
    assert_eq!(pair(VERTEX, FRAGMENT).unwrap().to_string(), expected);
}

#[test]
fn the_json_has_the_numbers_of_vulkan() {
    let text = pair(VERTEX, FRAGMENT).unwrap().to_json();
    let report: serde_json::Value = serde_json::from_str(&text).unwrap();
    let camera = &report["descriptor_sets"][0]["bindings"][0];
    assert_eq!([&camera["vk_descriptor_type"], &camera["stage_flags"]], [6, 17]);
    assert_eq!(report["push_constant_ranges"][1]["stage_flags"], 16);
    assert_eq!(report["vertex_attributes"][0]["vk_format"], 106);
    assert_eq!(report["modules"][1]["ubos"][0]["block_size"], 76);
}

#[test]
fn attributes_follow_columns_elements_and_components() {
    let source = "layout(location = 0) in mat2x3 m;
        layout(location = 2) in dvec3 wide[2];
        layout(location = 6) in ivec2 low;
        layout(location = 6, component = 2) in int high; | int i = gl_VertexIndex;";
    let attributes = merge(&[("a.vert", source)]).unwrap().vertex_attributes;
    let found: Vec<_> = attributes.iter().map(|own| (own.location, own.format.vk_format)).collect();
    assert_eq!(found, [(0, 106), (1, 106), (2, 118), (4, 118), (6, 105)]);
}

#[test]
fn a_disagreement_names_both_stages_and_what_each_has() {
    let block = |members: &str| format!("layout(binding = 1) uniform B {{ {members} }};");
    let nested = |member: &str| format!("struct S {{ {member}; }}; {}", block("S s[2];"));
    let cases = [
        (
            block("int i;"),
            "layout(binding = 1) uniform sampler s;".into(),
            "set 0, binding 1: a.vert has the uniform buffer `B`, and a.frag has the sampler \
            `sampler s`",
        ),
        (
            "layout(binding = 1) uniform sampler2D t;".into(),
            "layout(binding = 1) uniform samplerCube t;".into(),
            "`sampler2D t`, and a.frag has the combined image sampler `samplerCube t`",
        ),
        (
            block("vec4 a; float b;"),
            block("vec4 a; int b;"),
            "the block at set 0, binding 1: a.vert has `float b` at offset 16 of `B`, and a.frag \
            has `int b` at offset 16 of `B`",
        ),
        (block("int a; int b;"), block("int b; int a;"), "`int a` at offset 4"),
        (block("mat3 m;"), block("layout(row_major) mat3 m;"), "with a stride of 16 by rows"),
        (block("vec4 a[2]; vec4 b;"), block("vec4 a[3];"), "`vec4 b` at offset 32"),
        (nested("int i"), nested("uint i"), "`uint i` at offset 0 of `S`"),
        (
            "layout(std140, binding = 0) readonly buffer B { float f[]; };".into(),
            "layout(std430, binding = 0) readonly buffer B { float f[]; };".into(),
            "with a stride of 4",
        ),
        (
            "layout(push_constant) uniform P { mat4 model; };".into(),
            "layout(push_constant) uniform P { vec4 tint; };".into(),
            "the push constants: a.vert has `mat4 model` at offset 0",
        ),
        (
            "layout(location = 1) out vec2 v;".into(),
            "layout(location = 1) in vec3 v;".into(),
            "location 1: a.vert has the output `vec2 v`, and a.frag has the input `vec3 v`",
        ),
        (
            "layout(location = 0) out O { mat2 m; int i; } o;".into(),
            "layout(location = 2) in float f;".into(),
            "location 2: a.vert has `int` within the output `O o`",
        ),
        (
            "layout(location = 0) out float f;".into(),
            "layout(location = 0, component = 1) in float f; | float g = f;".into(),
            "location 0, component 1: a.vert has no output there",
        ),
    ];
    for (vertex, fragment, part) in cases {
        let error = pair(&vertex, &fragment).unwrap_err();
        assert_eq!(error.modules, ["a.vert", "a.frag"]);
        assert!(error.message.contains(part), "{error}");
    }
}

#[test]
fn what_vulkan_allows_is_no_disagreement() {
    let cases = [
        ("", "layout(location = 3) in vec2 unused;"),
        ("layout(location = 0) out mat2 m;", "layout(location = 1) in vec2 column;"),
        (
            "layout(binding = 0) uniform A { vec4 a; vec4 b[2]; };",
            "layout(binding = 0) uniform B { layout(offset = 16) vec4 c[4]; };",
        ),
        (
            "layout(binding = 0) readonly buffer A { int i; };
            layout(binding = 0) readonly buffer B { vec2 v; };",
            "layout(binding = 0) readonly buffer C { float f; };",
        ),
    ];
    for (vertex, fragment) in cases {
        assert_eq!(pair(vertex, fragment).err(), None);
    }
}

#[test]
fn a_declaration_that_is_not_used_gives_way() {
    let fragment = "layout(binding = 0) uniform sampler2D t; | textureSize(t, 0);";
    let pipeline = pair("layout(binding = 0) uniform B { int i; };", fragment).unwrap();
    let binding = &pipeline.sets[0].bindings[0];
    assert_eq!((binding.kind, binding.stages.0), (VariableKind::CombinedImageSampler, 16));
}

#[test]
fn a_texture_and_a_sampler_of_one_module_share_a_combined_descriptor() {
    let texture = "layout(binding = 0) uniform texture2D t;";
    let sampler = "layout(binding = 0) uniform sampler s;";
    let pipeline = pair("", &format!("{texture} {sampler}")).unwrap();
    assert_eq!(pipeline.sets[0].bindings[0].kind, VariableKind::CombinedImageSampler);
    assert!(pair(texture, sampler).is_err());
}

#[test]
fn an_output_may_be_wider_than_its_input_from_vulkan_1_3_on() {
    let stages = [
        ("a.vert", "layout(location = 0) out vec4 v;"),
        ("a.frag", "layout(location = 0) in vec3 v;"),
    ];
    assert!(merge_for(TargetEnv::VULKAN_1_2, &stages).is_err());
    assert!(merge_for(TargetEnv::VULKAN_1_3, &stages).is_ok());
}

#[test]
fn arrays_of_vertices_take_no_locations_and_the_order_of_files_does_not_matter() {
    let control = "layout(vertices = 3) out; layout(location = 0) in vec2 a[];
        layout(location = 0) out vec3 b[]; layout(location = 1) patch out int p[2];";
    let mut stages = [
        ("a.tese", "layout(quads) in; layout(location = 2) patch in int p; | int i = p;"),
        ("a.vert", "layout(location = 0) out vec2 a; layout(location = 1) out int i;"),
        ("a.tesc", control),
    ];
    assert_eq!(merge(&stages).err(), None);
    stages[0].1 = "layout(quads) in; layout(location = 0) patch in vec3 b;";
    assert_eq!(merge(&stages).unwrap_err().modules, ["a.tesc", "a.tese"]);
}

#[test]
fn stages_of_one_kind_share_a_push_constant_range() {
    let pipeline = merge(&[
        ("a.comp", "layout(push_constant) uniform P { layout(offset = 8) int i; };"),
        ("b.comp", "layout(push_constant) uniform P { layout(offset = 16) int j; };"),
    ]);
    let [range] = &pipeline.unwrap().push_constant_ranges[..] else { panic!("not one range") };
    assert_eq!((range.offset, range.size, range.stages.0), (8, 12, 32));
}

#[test]
fn what_is_no_pipeline_is_refused() {
    let error = merge(&[("a.frag", ""), ("b.frag", "")]).unwrap_err();
    assert_eq!(error.message, "a.frag and b.frag are both the frag stage of the pipeline");

    let message = |text: &str| {
        let reflection = spirant::reflect(&spirant::assemble(text).unwrap()).unwrap();
        Pipeline::new([("a\x1b", reflection)]).unwrap_err().message
    };
    assert_eq!(message(""), "a\\u{1b}: it has no entry point of a Vulkan stage");
    let many = "OpEntryPoint GLCompute %f \"f\"\n".repeat(MAX_STAGES + 1);
    assert!(message(&many).contains("the limit of 1024"));

    let with = |class: &str, ty: &str| {
        message(&format!(
            "OpEntryPoint Vertex %f \"f\" OpDecorate %v Location 0 OpDecorate %v Binding 0
            OpMemberDecorate %far 0 Offset 4294967292
            %int = OpTypeInt 32 0 %most = OpConstant %int 4294967295 %far = OpTypeStruct %int
            %bool = OpTypeBool %loop = OpTypeStruct %loop %long = OpTypeArray %int %most
            %sampler = OpTypeSampler %row = OpTypeArray %sampler %most
            %samplers = OpTypeArray %row %most
            %p = OpTypePointer {class} {ty} %v = OpVariable %p {class}"
        ))
    };
    assert!(with("Input", "%loop").contains("more parts than the limit"));
    assert!(with("Input", "%long").contains("more parts than the limit"));
    assert!(with("Input", "%bool").contains("no vertex format"));
    assert!(with("UniformConstant", "%samplers").contains("too large"));
    assert!(with("PushConstant", "%far").contains("4 GiB"));
}
