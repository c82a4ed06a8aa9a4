//! The target `webgpu`. With the feature `wgsl`, naga also has to accept each module. `wgpu-test`
//! runs such modules, and compares their results with those of Vulkan.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use spirant::glsl::{DebugInfo, Optimization};
use spirant::opt::{Conversion, OptimizeOptions, Pass, WebGpuStep};
use spirant::reflect::{Pipeline, VariableKind};
use spirant::{Compiler, Diagnostics, Shader, TargetEnv};

/// The declarations are on line 2, and the body of `main` is on line 3.
fn compile(compiler: Compiler, stage: &str, source: &str) -> Result<Shader, Diagnostics> {
    let (declarations, body) = source.split_once('|').unwrap_or((source, ""));
    let compiler = compiler.target(TargetEnv::WEBGPU).preamble(
        "#extension GL_EXT_shader_explicit_arithmetic_types : enable
        #extension GL_EXT_scalar_block_layout : enable
        #extension GL_EXT_buffer_reference : enable
        #extension GL_EXT_debug_printf : enable
        #extension GL_ARB_sparse_texture2 : enable
        #extension GL_KHR_shader_subgroup_clustered : enable",
    );
    let [declarations, body] = [declarations, body].map(|part| part.replace('\n', " "));
    let text = format!("#version 460\n{declarations}\nvoid main() {{ {body} }}");
    compiler.compile(&format!("a.{stage}"), &text)
}

/// The text of the module at `-O0` and at `-O`.
#[track_caller]
fn lowered(stage: &str, source: &str) -> [String; 2] {
    [Optimization::None, Optimization::Performance].map(|level| {
        let shader = compile(Compiler::new().optimize(level), stage, source).unwrap();
        #[cfg(feature = "wgsl")]
        spirant::wgsl::translate(&shader.words).unwrap();
        spirant::disassemble(&shader.words).unwrap()
    })
}

const DATA: &str = "layout(binding = 9) buffer Data { vec4 v; ivec4 i; uvec4 u; mat4 m; int n; };";
const COLOURS: &str = "layout(location = 0) in vec4 p; layout(location = 0) out vec4 c;";

#[test]
fn a_sampler_is_500_above_its_texture_in_every_stage() {
    let map = "layout(set = 1, binding = 3) uniform sampler2D map;";
    let modules = ["vert", "frag"].map(|stage| {
        let shader = compile(Compiler::new(), stage, map).unwrap();
        (stage, spirant::reflect(&shader.words).unwrap())
    });
    let pipeline = Pipeline::new(modules).unwrap();
    let bindings = pipeline.sets[0].bindings.iter();
    let found: Vec<_> =
        bindings.map(|own| (own.binding, own.kind, pipeline.name(own.declarations[0]))).collect();
    let sampler = (503, VariableKind::Sampler, "map_sampler");
    assert_eq!(found, [(3, VariableKind::SampledImage, "map_image"), sampler]);
}

#[test]
fn members_keep_their_offsets_and_reflection_can_keep_their_types() {
    let source =
        "layout(binding = 0) uniform U { float a[2]; layout(offset = 68) int b; mat4 c; };";
    let members = |compiler| {
        let reflection = spirant::reflect(&compile(compiler, "comp", source).unwrap().words);
        let block = reflection.unwrap().structures.into_values().next().unwrap();
        let text = |own: spirant::reflect::Member| {
            format!("{} {} {}", own.offset.unwrap(), own.ty.base, own.name)
        };
        block.members.into_iter().map(text).collect::<Vec<_>>()
    };
    assert_eq!(
        members(Compiler::new()),
        ["0 uvec4 a", "32 uvec4 ", "64 uint ", "68 int b", "80 mat4 c"]
    );
    assert_eq!(
        members(Compiler::new().for_reflection(true)),
        ["0 float a", "68 int b", "80 mat4 c"]
    );
}

#[test]
fn what_naga_cannot_take_is_rewritten() {
    let compute = [
        ("| u = uaddCarry(u, u, u);", "OpIAddCarry"),
        ("| imulExtended(i, i, i, i);", "OpSMulExtended"),
        ("| v = modf(v, v);", "Modf"),
        ("| v = frexp(v, i);", "Frexp"),
        ("| i = ivec4(isnan(v));", "OpIsNan"),
        ("| m = outerProduct(v, v);", "OpOuterProduct"),
        ("| n = n % i.x;", "OpSMod"),
        ("| n = findMSB(u.x);", "OpExtInst %int"),
        ("| v.x = reflect(v.x, v.y);", "OpExtInst %float "),
        ("| v.x = 1.0 / 0.0;", "0x1p+128"),
        ("layout(constant_id = 1) const int A = 2; int g = A * 2; | n = g;", "OpSpecConstantOp"),
        ("layout(binding = 0) uniform U { layout(row_major) mat4 r; }; | m = r;", "RowMajor"),
        ("layout(binding = 0) uniform U { mat2 t; }; | v.xy = t[n];", "%U 0 MatrixStride"),
        ("layout(binding = 0) writeonly buffer W { int w; }; | w = 1;", "NonReadable"),
        ("| switch (n) { case 1: v++; case 7: i++; }", " 7 %"),
        ("int f() { for (;;) return n; } | n = f();", "OpUnreachable"),
        ("| switch (n) { case 1: if (n > i.x) break; else break; }", "OpUnreachable"),
    ];
    let graphics = [
        (
            "vert",
            "layout(location = 0) in mat2 t; | gl_Position.xy = t[gl_VertexIndex];",
            "Input_mat",
        ),
        ("vert", "| gl_PointSize = 1.0;", "BuiltIn PointSize"),
        (
            "frag",
            "layout(location = 0) in I { vec2 a; flat int b; } s; | gl_FragDepth = s.b;",
            "Block",
        ),
        ("frag", "layout(depth_less) out float gl_FragDepth; | gl_FragDepth = 0;", "DepthLess"),
        (
            "frag",
            "layout(binding = 0) uniform sampler2DArray s;
            | gl_FragDepth = texelFetchOffset(s, ivec3(1), 0, ivec2(2)).x;",
            "ConstOffset",
        ),
    ];

    let compute = compute.map(|(source, gone)| ("comp", format!("{DATA} {source}"), gone));
    let graphics = graphics.map(|(stage, source, gone)| (stage, source.to_owned(), gone));
    for (stage, source, gone) in compute.into_iter().chain(graphics) {
        for text in lowered(stage, &source) {
            assert!(!text.contains(gone), "{source}\n{text}");
        }
    }
}

#[test]
fn what_wgsl_wants_said_is_added() {
    let [text, _] = lowered("vert", "layout(location = 0) out int o; | o = 1;");
    assert!(text.contains("OpDecorate %o Flat") && text.contains("BuiltIn Position"), "{text}");

    let outputs = "layout(location = 0) out vec4 a; layout(location = 0, index = 1) out vec4 b;";
    let [text, _] = lowered("frag", &format!("{outputs} | a = b = vec4(1);"));
    assert!(text.contains("OpDecorate %a Index 0"), "{text}");
}

#[test]
fn each_block_makes_the_pointers_that_it_uses() {
    let source = "layout(binding = 0) buffer B { int a[]; };
        | int k = 0; while (a[k] > 0) k++; a[k] = 1;";
    let [_, text] = lowered("comp", source);
    for block in text.split("OpLabel").skip(1) {
        for line in block.lines().filter(|line| line.contains("OpStore")) {
            let pointer = line.split_whitespace().nth(1).unwrap();
            assert!(block.contains(&format!("{pointer} = OpAccessChain")), "{text}");
        }
    }
}

#[test]
fn a_switch_does_not_leave_the_loop_around_it() {
    // Once `f` is inlined, its `return` leaves the loop from within the switch.
    let source = "void f() { while (n < 9) { switch (n++) { case 2: return; case 3: i++; } } u++; }
        | f(); v++;";
    let [_, text] = lowered("comp", &format!("{DATA} {source}"));
    let after = |op: &str| text.split(op).nth(1).unwrap();
    let label = |op: &str| after(op).split_whitespace().next().unwrap();
    let merge = text.split("OpSwitch").next().unwrap().rsplit("OpSelectionMerge").next().unwrap();
    let merge = merge.split_whitespace().next().unwrap();

    let cases = after("OpSwitch").split(&format!("{merge} = OpLabel")).next().unwrap();
    assert!(!cases.contains(&format!("OpBranch {}\n", label("OpLoopMerge"))), "{text}");
}

#[test]
fn a_specialized_workgroup_is_an_error_on_its_line() {
    let errors = compile(Compiler::new(), "comp", "layout(local_size_x_id = 7) in;").unwrap_err();
    assert!(errors.reports[0].message.ends_with("the constant with id 7"), "{errors}");
    assert_eq!(errors.reports[0].place.as_ref().unwrap().line, 2, "{errors}");
}

#[test]
fn what_webgpu_lacks_is_an_error_on_its_line() {
    let resource = |ty: &str, body: &str| format!("layout(binding = 0) uniform {ty} s; | {body}");
    let specialized =
        |body| format!("layout(constant_id = 0) const int K = 1; {}", resource("sampler2D", body));
    let cases = [
        (2, "64-bit floats", "layout(binding = 0) uniform U { double d; };".to_owned()),
        (3, "16-bit integers", "| c.x = int16_t(p.x);".into()),
        (
            2,
            "buffer references",
            "layout(buffer_reference) buffer R { int i; }; R r; | r.i++;".into(),
        ),
        (2, "arrays of resources", resource("sampler2D[2]", "")),
        (
            2,
            "sizes that",
            "layout(constant_id = 1) const int N = 3; int a[N + 1]; | a[0]++;".into(),
        ),
        (2, "`coherent`", "layout(binding = 0) coherent buffer B { int i; }; | i++;".into()),
        (2, "texel buffers", resource("samplerBuffer", "")),
        (2, "1D textures with layers", resource("sampler1DArray", "")),
        (2, "storage images without a format", resource("writeonly image2D", "")),
        (2, "input attachments", resource("layout(input_attachment_index = 0) subpassInput", "")),
        (
            2,
            "resources that share a binding (set 0, binding 500)",
            format!("layout(binding = 500) uniform sampler t; {}", resource("sampler2D", "")),
        ),
        (2, "arrays and row-major", "layout(push_constant) uniform P { int a[2]; };".into()),
        (2, "variables that share", "layout(location = 1, component = 1) in float f;".into()),
        (3, "points that are wider", "| c.xy = gl_PointCoord;".into()),
        (3, "the built-in SamplePosition", "| c.xy = gl_SamplePosition;".into()),
        (3, "`gl_SampleMask`", "| gl_SampleMask[0] = 1;".into()),
        (3, "the `interpolateAt`", "| c = interpolateAtCentroid(p);".into()),
        (3, "`debugPrintfEXT`", "| debugPrintfEXT(\"a\");".into()),
        (3, "`textureQueryLod`", resource("sampler2D", "c.xy = textureQueryLod(s, p.xy);")),
        (3, "sparse textures", resource("sampler2D", "sparseTextureARB(s, p.xy, c);")),
        (3, "sampling of integer", resource("usampler2D", "c = texture(s, p.xy);")),
        (3, "texel offsets", resource("sampler2D", "c = textureGatherOffset(s, p.xy, ivec2(p));")),
        (3, "texel offsets", specialized("c = textureOffset(s, p.xy, ivec2(K));")),
        (3, "gathering of a specialized", specialized("c = textureGather(s, p.xy, K);")),
        (3, "depth comparisons", resource("sampler2DShadow", "c.x = textureLod(s, p.xyz, 1);")),
        (3, "the number of layers", resource("sampler2DArray", "c.x = textureSize(s, 0).z;")),
        (
            3,
            "atomic operations on images",
            resource("layout(r32i) iimage2D", "imageAtomicAdd(s, ivec2(0), 1);"),
        ),
        (3, "atomic operations on vectors", format!("{DATA} | atomicAdd(u.x, 1u);")),
        (2, "early fragment tests", "layout(early_fragment_tests) in;".into()),
        (3, "the capability GroupNonUniformClustered", "| c = subgroupClusteredAdd(p, 2);".into()),
    ];
    let cases =
        cases.map(|(line, feature, source)| (line, feature, "frag", format!("{COLOURS} {source}")));
    let others = [
        (3, "points that are wider", "vert", "| gl_PointSize = 2.0;".to_owned()),
        (3, "cull distances", "vert", "| gl_CullDistance[0] = 2.0;".into()),
        (3, "tessellation shaders", "tesc", "layout(vertices = 3) out;".into()),
    ];

    for (line, feature, stage, source) in cases.into_iter().chain(others) {
        let errors = compile(Compiler::new(), stage, &source).expect_err(&source);
        let report = &errors.reports[0];
        assert!(report.message.starts_with(&format!("WebGPU lacks {feature}")), "{errors}");
        assert_eq!(report.place.as_ref().unwrap().line, line, "{errors}");
    }
}

#[test]
fn a_layout_without_an_equivalent_is_an_error_that_names_the_block() {
    let source = "layout(binding = 0, std140) buffer Halves { float16_t h[2]; }; | h[1] = h[0];";
    let errors = compile(Compiler::new(), "comp", source).unwrap_err();
    assert!(
        errors.reports[0].message.starts_with("WebGPU lacks the layout of `Halves`"),
        "{errors}"
    );
}

/// A shader with something for each part of the conversion.
const BUSY: &str = "layout(constant_id = 0) const int K = 2;
    struct S { float a[2]; mat2 t; };
    layout(binding = 0) uniform U { layout(row_major) mat3 r; layout(offset = 64) S s[2]; };
    layout(binding = 1, std140) buffer B { int n; int list[]; };
    layout(binding = 2) uniform sampler2DArray map;
    layout(location = 0) in I { mat2 m; flat int k; } given; layout(location = 0) out vec4 c[2];
    | S copy = s[n]; ivec2 e;
    while (list[n] > K * 2) { switch (n++) { case 1: c[0].xy = frexp(given.m[n], e); case 2: n %= 3; } }
    c[n] = texelFetchOffset(map, ivec3(r[n]), atomicAdd(list[1], list.length()), ivec2(1));
    c[1].x = isnan(copy.a[given.k]) ? 1.0 / 0.0 : findMSB(uint(e.x));";

#[test]
fn debug_information_does_not_get_in_the_way() {
    for level in [DebugInfo::Lines, DebugInfo::VariablesAndSource] {
        let shader = compile(Compiler::new().debug_info(level), "frag", BUSY).unwrap();
        let text = spirant::disassemble(&shader.words).unwrap();
        assert!(!text.contains("NonSemantic") && !text.contains("OpLine"), "{text}");
        #[cfg(feature = "wgsl")]
        spirant::wgsl::translate(&shader.words).unwrap();
    }
}

#[test]
fn no_damage_to_a_module_makes_the_conversion_panic() {
    let original = compile(Compiler::new().for_reflection(true), "frag", BUSY).unwrap().words;
    let steps = [WebGpuStep::Resources, WebGpuStep::Structure, WebGpuStep::Code];
    let passes = steps.map(|step| Pass::Convert(Conversion::WebGpu(step)));
    let options = OptimizeOptions::default().passes(passes.into());
    assert!(spirant::opt::optimize(&original, &options).is_ok());

    let word = prop_oneof![9 => 0..original[3], 1 => Just(u32::MAX)];
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() };
    proptest!(config, |(changes in prop::collection::vec((any::<Index>(), word), 1..3))| {
        let mut words = original.clone();
        for (place, value) in changes {
            *place.get_mut(&mut words[5..]) = value;
        }
        let _ = spirant::opt::optimize(&words, &options);
    });
}

#[cfg(feature = "wgsl")]
#[test]
fn a_long_chain_is_written_in_parts_on_the_stack_of_windows() {
    let chains = [
        format!("c = p{};", " + p".repeat(3000)),
        format!("c = {}p{};", "sin(-".repeat(70), ").yzwx".repeat(70)),
    ];
    for chain in chains {
        let shader = compile(Compiler::new(), "frag", &format!("{COLOURS}|{chain}")).unwrap();
        let thread = std::thread::Builder::new().stack_size(1 << 20);
        let thread = thread.spawn(move || spirant::wgsl::translate(&shader.words)).unwrap();
        assert!(thread.join().unwrap().unwrap().contains("let part"));
    }
}
