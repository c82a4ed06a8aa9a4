//! Shaders that OpenGL's drivers take, and that have no SPIR-V. `errors/opengl.glsl` has the rest.

use spirant_syntax::{Code, Format, Stage};

use crate::{disassembly, run};

const SUBROUTINES: &str = "
    subroutine vec4 Shade(vec3 normal, out float depth);
    subroutine void Step();
    subroutine(Shade) vec4 lit(vec3 n, out float d) { d = n.z; return n.xyzz; }
    subroutine(Step) void idle() { }
    subroutine uniform Shade shade, shades[2];
    subroutine uniform Step steps[3];
    out vec4 color;
    void main() {
        float depth;
        color = shade(vec3(1), depth) + shades[1](ivec3(1), depth) + lit(vec3(0), depth);
        for (int i = 0; i < steps.length(); i++) steps[i]();
    }";

/// Each with its stage, its version and the extensions that it needs.
const SHADERS: &[(&str, &str, &str, &str)] = &[
    ("frag", "400", "", SUBROUTINES),
    ("frag", "150", "ARB_shader_subroutine", SUBROUTINES),
    (
        "vert",
        "430",
        "",
        "subroutine void A(); subroutine void B(); layout(index = 7) subroutine(A, B) void f() { }
         layout(location = 0) subroutine uniform A a[2]; layout(location = 2) subroutine uniform B b;
         layout(location = 0) uniform float apart; void main() { a[0](); b(); }",
    ),
    ("vert", "120", "ARB_arrays_of_arrays", "uniform vec4 a[2][3]; void main() { a[1].length(); }"),
    (
        "frag",
        "110",
        "ARB_explicit_attrib_location",
        "in vec4 a; layout(location = 0) out vec4 b; void main() { b = a; }",
    ),
    ("vert", "460 compatibility", "", "int packed, row_major; void main() { }"),
("vert", "140", "ARB_compatibility", "void main() { gl_Position = gl_Vertex; }"),
    (
        "frag",
        "120",
        "EXT_gpu_shader4",
        "flat varying unsigned int id; varying out uvec4 result; uniform usampler2D t;
         void main() {
             result = texture2D(t, vec2(0)) + texelFetch2D(t, textureSize2D(t, 0) >> 1, 0);
             result.x = id % unsigned int(abs(gl_PrimitiveID));
         }",
    ),
    (
        "comp",
        "330",
        "ARB_compute_shader ARB_compute_variable_group_size NV_shader_atomic_float",
        "layout(local_size_variable) in; shared float sum;
         void main() { atomicAdd(sum, float(gl_LocalGroupSizeARB.x + gl_LocalInvocationIndex));
             memoryBarrierShared(); barrier(); }",
    ),
    (
        "frag",
        "130",
        "AMD_conservative_depth",
        "layout(depth_greater) out float gl_FragDepth; void main() { gl_FragDepth = 1.0; }",
    ),
    (
        "frag",
        "130",
        "ARB_texture_query_levels",
        "uniform sampler2D t; void main() { textureQueryLevels(t); }",
    ),
    (
        "vert",
        "330",
        "ARB_bindless_texture ARB_shader_image_load_store",
        "struct S { layout(r32f) readonly image2D image; }; uniform S s; uniform sampler2D t[4];
         void main() { imageLoad(s.image, ivec2(0)); texture(t[gl_VertexID], vec2(0)); }",
    ),
    (
        "frag",
        "110",
        "",
        "struct Outer { struct Inner { int i; } inner; }; uniform sampler2DRect t;
         void main() { float a[(1, 2)]; Outer o = Outer(Inner(1)); texture2DRect(t, vec2(0)); }",
    ),
];

fn source(version: &str, extensions: &str, text: &str) -> String {
    crate::source(extensions, text).replacen("460", version, 1)
}

fn messages(stage: &str, source: &str, target: &str) -> String {
    let outcome = run(&[(Stage::from_name(stage).unwrap(), source)], target);
    outcome.reports.iter().map(|report| report.render(Format::Short)).collect()
}

#[test]
fn each_is_taken_with_its_extensions_and_refused_without() {
    for &(stage, version, extensions, text) in SHADERS {
        assert_eq!(messages(stage, &source(version, extensions, text), "link"), "", "{text}");
        if !extensions.is_empty() {
            assert_ne!(messages(stage, &source(version, "", text), "link"), "", "{text}");
        }
    }
}

#[test]
fn subroutines_give_no_module() {
    for target in ["vulkan1.2", "opengl4.5"] {
        let outcome = run(&[(Stage::Fragment, &source("460", "", SUBROUTINES))], target);
        assert!(outcome.modules.is_empty());
        assert_eq!(outcome.reports[0].code, Code::Unavailable);
        assert!(outcome.reports[0].message.starts_with("`subroutine` is not available"));
    }
}

#[test]
fn an_extension_that_is_only_checked_does_not_exist_for_a_module() {
    let required = source("460", "EXT_gpu_shader4", "void main() { }");
    assert!(messages("vert", &required, "vulkan1.2").contains("not supported when generating"));

    let text = "#ifdef GL_ARB_shader_subroutine\n#error defined\n#endif\nvoid main() { }";
    assert!(
        disassembly(&[(Stage::Vertex, &source("460", "", text))], "vulkan1.2").contains("main")
    );
    assert!(messages("vert", &source("460", "", text), "check").contains("defined"));

    let nested = source("420", "", "float a[2][2]; void main() { }");
    assert!(!messages("vert", &nested, "vulkan1.2").contains("GL_ARB_arrays_of_arrays"));
    assert!(messages("vert", &nested, "check").contains("GL_ARB_arrays_of_arrays"));
}
