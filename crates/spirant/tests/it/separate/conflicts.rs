//! What the random programs do not reach: the words of each error, options, and libraries of
//! libraries.

use spirant::glsl::DebugInfo;
use spirant::opt::{self, Level, LinkOptions};
use spirant::spirv::{Grammar, Module, TargetEnv};
use spirant::{Compiler, Stage};

use super::{compare, compile, compile_apart, link, summary};

const START: &str = "#version 460
    #extension GL_EXT_buffer_reference : enable
    #extension GL_EXT_spirv_intrinsics : enable
    #extension GL_ARB_shader_stencil_export : enable\n";

/// A file with `main` and one with `part`, each given as declarations, `=>` and statements.
fn files(main: &str, part: &str) -> [String; 2] {
    let (main_globals, main_body) = main.split_once("=>").unwrap_or((main, ""));
    let (part_globals, part_body) = part.split_once("=>").unwrap_or((part, ""));
    [
        format!("{START}{main_globals}\nvoid part(); void main() {{ {main_body} part(); }}"),
        format!("{START}{part_globals}\nvoid part() {{ {part_body} }}"),
    ]
}

fn linked_with(
    modules: &[&Vec<u32>],
    options: LinkOptions,
) -> Result<Vec<u32>, opt::OptimizeError> {
    let parse = |words: &&Vec<u32>| Module::parse(words.to_vec(), Grammar::builtin()).unwrap();
    opt::link(&modules.iter().map(parse).collect::<Vec<_>>(), &options)
}

#[test]
fn each_conflict_is_named() {
    use Stage::*;
    let rows = [
        (
            Compute,
            "layout(local_size_x = 4) in;",
            "layout(local_size_x = 1) in;",
            "its local_size_x is 1, but that of module 1 is 4",
        ),
        (Compute, "float a = 1.0;", "float a = 2.0;", "`a` has another initializer in module 1"),
        (
            Compute,
            "void f(out int x);",
            "void f(inout int x) { x++; }",
            "its list of outputs of `f(int)` is inout",
        ),
        (Compute, "float a;", "shared float a;", "`a` has another storage qualifier"),
        (
            Compute,
            "float a[2]; => a[0] = 1.0;",
            "float a[]; => a[2] = 1.0;",
            "`a` has another array size",
        ),
        (
            Compute,
            "struct S { int x; } a; => a.x++;",
            "struct S { int y; } a; => a.y++;",
            "`a` has another type",
        ),
        (
            Compute,
            "layout(binding = 1) buffer B { int a; };",
            "layout(binding = 2) buffer B { int a; };",
            "`buffer B` has another binding",
        ),
        (
            Compute,
            "layout(constant_id = 1) const int A = 1;",
            "layout(constant_id = 1) const int B = 1;",
            "`B` has `constant_id = 1`, as `A`",
        ),
        (Compute, "void part(); void f() { part(); }", "void f(); => f();", "calls itself"),
        (Compute, "", "void f(); => f();", "it imports `f()`, which no module exports"),
        (
            Compute,
            "layout(buffer_reference) buffer R { int id; }; layout(push_constant) uniform P \
             { R r; };",
            "layout(buffer_reference) buffer R { vec4 v; int id; }; layout(push_constant) \
             uniform P { R r; };",
            "`uniform P` has another type",
        ),
        (
            Vertex,
            "layout(push_constant) uniform A { int a; };",
            "layout(push_constant) uniform B { int b; };",
            "`uniform B` and `uniform A` of module 1 cannot both be the shader's one push \
             constant block",
        ),
        (
            Vertex,
            "layout(location = 0) out dvec4 a;",
            "layout(location = 1) out float b;",
            "`b` and `a` of module 1 cannot both take location 1",
        ),
        (
            Vertex,
            "layout(location = 0) out int a;",
            "layout(location = 0, component = 1) out float b;",
            "location 0",
        ),
        (
            Vertex,
            "out B { layout(location = 3) vec2 a; };",
            "layout(location = 2) out float b[2];",
            "location 3",
        ),
        (
            Vertex,
            "layout(location = 0) out float a;",
            "layout(location = 0) flat out float a;",
            "another set of qualifiers",
        ),
        (
            Vertex,
            "out gl_PerVertex { vec4 gl_Position; };",
            "=> gl_PointSize = 1.0;",
            "the built-in PointSize, which an earlier module left out",
        ),
        (
            Vertex,
            "out gl_PerVertex { vec4 gl_Position; };",
            "out gl_PerVertex { float gl_PointSize; };",
            "another list of members",
        ),
        (
            Fragment,
            "layout(depth_any) out float gl_FragDepth;",
            "layout(depth_less) out float gl_FragDepth;",
            "gl_FragDepth is depth_less",
        ),
        (
            Geometry,
            "layout(points) in;",
            "layout(points) out;",
            "must declare its number of output vertices",
        ),
        (
            TessEvaluation,
            "layout(quads, ccw) in;",
            "layout(cw) in;",
            "its vertex order is `VertexOrderCw`, which contradicts `VertexOrderCcw`",
        ),
        (
            Geometry,
            "layout(lines) in; layout(points, max_vertices = 1) out;",
            "layout(location = 0) in float a[3];",
            "`a` must have 2 elements",
        ),
    ];

    for (stage, main, part, expected) in rows {
        let message =
            link(&compile_apart(&Compiler::new(), stage, &files(main, part)).unwrap()).unwrap_err();
        assert!(message.contains(expected), "{main} with {part}: {message}");
    }
}

#[test]
fn what_one_file_declares_or_implies_holds_for_both() {
    use Stage::*;
    let rows = [
        (Fragment, "", "layout(depth_greater) out float gl_FragDepth; => gl_FragDepth = 1.0;"),
        (Fragment, "", "out int gl_FragStencilRefARB; => gl_FragStencilRefARB = 1;"),
        (Fragment, "", "void uncalled() { gl_FragDepth = 1.0; }"),
        (Fragment, "", "spirv_execution_mode(9);"),
        (
            Vertex,
            "layout(location = 0, xfb_offset = 0) out float a;",
            "layout(location = 0) out float a; => a = 1.0;",
        ),
        (
            Compute,
            "layout(buffer_reference) buffer R { int id; }; layout(push_constant) uniform P \
             { R r; }; => r.id = 1;",
            "layout(buffer_reference) buffer R; layout(push_constant) uniform P { R r; }; => R \
             copy = r;",
        ),
        (Vertex, "invariant gl_Position;", "=> gl_Position.x = 2.0;"),
        (Vertex, "out gl_PerVertex { float gl_PointSize; };", "=> gl_PointSize = 2.0;"),
        (Compute, "layout(local_size_x = 8) in;", "layout(local_size_y_id = 3) in;"),
        (
            Compute,
            "",
            "#extension GL_NV_compute_shader_derivatives : \
             require\nlayout(derivative_group_linearNV, local_size_x = 4) in;",
        ),
        (
            Compute,
            "",
            "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require\n",
        ),
        (
            Compute,
            "layout(set = 1, binding = 3) uniform U { int a; };",
            "layout(binding = 3) uniform U { int a; };",
        ),
    ];

    for target in ["vulkan1.1", "vulkan1.3"] {
        let compiler = Compiler::new().target(TargetEnv::parse(target).unwrap());
        for (stage, main, part) in rows {
            assert_eq!(
                compare(&compiler, stage, &files(main, part)),
                Ok(true),
                "{main} with {part}"
            );
        }
    }
}

#[test]
fn only_an_equal_constant_initializer_can_be_repeated() {
    let rows = [
        ("int a = next();", "int a;", true),
        ("int a = 2;", "int a = 1 + 1;", true),
        ("int a = N * 3;", "int a = N * 3;", true),
        ("int a = {};", "int a = {};", true),
        ("shared int a = {};", "shared int a = {};", true),
        ("int a = next();", "int a = next();", false),
        ("int a = next();", "int a = 2;", false),
        ("int a = 2;", "int a = next();", false),
        ("int a = N * 3;", "int a = N + 3;", false),
        ("int a = N * 3;", "int a = 2;", false),
        ("int a = {};", "int a = 2;", false),
    ];
    let start = "#extension GL_EXT_null_initializer : require
        layout(constant_id = 0) const int N = 2; layout(binding = 0) buffer B { int count; };
        int next();";
    for (main, part, is_valid) in rows {
        let texts = files(
            &format!("{start} {main} int next() {{ return ++count; }} => count += a;"),
            &format!("{start} {part} => count += a;"),
        );
        let outcome = compare(&Compiler::new(), Stage::Compute, &texts);
        assert_eq!(outcome, Ok(is_valid), "{main} with {part}");
    }
}

#[test]
fn a_location_that_only_one_module_shows_is_no_conflict() {
    let attribute = "#extension GL_EXT_shader_invocation_reorder : require
        layout(location = 2) hitObjectAttributeEXT vec2 weights; => weights = vec2(1);";
    let tracing = format!("#extension GL_EXT_ray_tracing : require\n{attribute}");
    let compiler = Compiler::new().target(TargetEnv::VULKAN_1_3);
    for texts in [files(&tracing, attribute), files(attribute, &tracing)] {
        let modules = compile_apart(&compiler, Stage::RayGeneration, &texts).unwrap();
        spirant::validate(&link(&modules).unwrap(), TargetEnv::VULKAN_1_3).unwrap();
    }
}

#[test]
fn automatic_locations_and_bindings_do_not_collide() {
    let compiler = Compiler::new().auto_locations(true).auto_bindings(true);
    let texts = files(
        "in vec2 a; out mat2 b; uniform sampler2D first; => b[0] = texture(first, a).xy;",
        "in vec2 a; in float c; out float d; uniform sampler2D second; => d = c * \
         texture(second, a).x;",
    );
    assert_eq!(compare(&compiler, Stage::Vertex, &texts), Ok(true));
}

#[test]
fn a_position_that_cannot_be_inverted_is_refused() {
    let compiler = Compiler::new().invert_y(true);
    let write = "=> gl_Position = vec4(1);";
    assert_eq!(compare(&compiler, Stage::Vertex, &files(write, write)), Ok(true));
    let modules = compile_apart(&compiler, Stage::Vertex, &files("", write)).unwrap();
    assert!(link(&modules).unwrap_err().contains("`--invert-y`"));
}

#[test]
fn structures_of_one_shape_keep_their_names() {
    let texts = files(
        "struct A { int x; }; layout(binding = 0) buffer First { A a; };",
        "struct B { int y; }; layout(binding = 1) buffer Second { B b; };",
    );
    let text = spirant::disassemble(
        &link(&compile_apart(&Compiler::new(), Stage::Compute, &texts).unwrap()).unwrap(),
    )
    .unwrap();
    for name in ["%A =", "%B =", "%First =", "%Second ="] {
        assert!(text.contains(name), "{text}");
    }
}

#[test]
fn a_library_of_another_stage_gives_its_functions_and_not_its_layouts() {
    let shared = "layout(binding = 0) buffer B { float x; }; => gl_Position.x = x;";
    let texts = files(shared, &format!("layout(quads) in; {shared}"));
    let main = compile_apart(&Compiler::new(), Stage::Vertex, &texts[..1]).unwrap();
    let part = compile_apart(&Compiler::new(), Stage::TessEvaluation, &texts[1..]).unwrap();
    let text = spirant::disassemble(&link(&[main, part].concat()).unwrap()).unwrap();
    assert!(text.matches("OpVariable").count() == 2 && !text.contains("Quads"), "{text}");
}

fn three_files() -> Vec<String> {
    let [main, part] = files(
        "layout(binding = 0) buffer B { float sum; }; float first = sum + 1.0, a[]; => a[1] = \
         first; gl_Position.x = sum;",
        "float first, second = first * 2.0, a[]; void last(); => a[3] = second; \
         gl_ClipDistance[1] = a[1]; last();",
    );
    vec![
        main,
        part,
        format!(
            "{START} float second, third = second + 3.0; void last() \
             {{ gl_ClipDistance[2] = third; }}"
        ),
    ]
}

#[test]
fn a_library_may_be_linked_in_steps_and_be_optimized_first() {
    let texts = three_files();
    let together = summary(&compile(&Compiler::new(), Stage::Vertex, &texts).unwrap());
    let [main, part, last] = &compile_apart(&Compiler::new(), Stage::Vertex, &texts).unwrap()[..]
    else {
        panic!()
    };
    let library = |modules: &[&Vec<u32>]| {
        linked_with(
            modules,
            LinkOptions::default().create_library(true).allow_partial_linkage(true),
        )
        .unwrap()
    };

    let optimized =
        [main, part, last].map(|words| spirant::optimize(words, Level::Performance).unwrap());
    for modules in [
        &[main.clone(), library(&[part, last])][..],
        &[library(&[main, part]), last.clone()],
        &optimized,
    ] {
        assert_eq!(summary(&link(modules).unwrap()), together);
    }
}

#[test]
fn debug_information_survives_linking() {
    for level in [DebugInfo::Lines, DebugInfo::VariablesAndSource] {
        let compiler = Compiler::new().debug_info(level);
        let words =
            link(&compile_apart(&compiler, Stage::Vertex, &three_files()).unwrap()).unwrap();
        spirant::validate(&words, TargetEnv::VULKAN_1_0).unwrap();
    }
}

#[test]
fn two_entry_points_of_a_stage_share_a_library_and_nothing_else() {
    let kernel = |name: &str, text: &str| {
        let compiler = Compiler::new().entry_point(name);
        compile_apart(&compiler, Stage::Compute, &files(text, "")[..1]).unwrap().remove(0)
    };

    let wide =
        kernel("wide", "layout(local_size_x = 8) in; layout(push_constant) uniform P { int a; };");
    let narrow = kernel(
        "narrow",
        "layout(local_size_x = 2) in; layout(push_constant) uniform P { vec2 b; };",
    );
    let library = compile_apart(
        &Compiler::new(),
        Stage::Compute,
        &files("", "layout(local_size_y = 3) in;")[1..],
    )
    .unwrap()
    .remove(0);
    let text = spirant::disassemble(&link(&[wide, narrow, library]).unwrap()).unwrap();
    assert!(text.contains("LocalSize 8 3 1") && text.contains("LocalSize 2 3 1"), "{text}");
}

#[test]
fn a_buffer_of_an_earlier_version_is_converted_and_shared() {
    let texts = files(
        "layout(binding = 0) buffer B { uint a[]; }; => atomicAdd(a[1], 1);",
        "layout(binding = 0) buffer B { uint a[]; }; => a[0] = a.length();",
    );
    let later = Compiler::new().target(TargetEnv::VULKAN_1_3);
    let old = compile_apart(&Compiler::new(), Stage::Compute, &texts).unwrap();
    let new = compile_apart(&later, Stage::Compute, &texts).unwrap();
    let together = summary(&compile(&later, Stage::Compute, &texts).unwrap());
    for modules in [[&old[0], &new[1]], [&new[0], &old[1]]] {
        let words =
            linked_with(&modules, LinkOptions::default().use_highest_version(true)).unwrap();
        assert_eq!(summary(&words), together);
    }
}
