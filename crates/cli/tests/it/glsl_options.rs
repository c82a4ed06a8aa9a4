//! The flags that change how code is generated.

use crate::shaders::sandbox;

const RESOURCES: &str = "#version 450
layout(binding = 1) uniform Explicit { vec4 u; } e;
uniform Automatic { float first; vec3 v; } a;
layout(set = 1) uniform sampler2D both;
uniform texture2D tex;
uniform sampler plain;
layout(rgba8) uniform image2D image;
buffer Storage { vec4 b; } s;
vec4 fetch(texture2D t, sampler with) { return texture(sampler2D(t, with), e.u.xy); }
void uncalled() {}
void main() {
    gl_Position = min(e.u, a.first) + texture(both, a.v.xy) + fetch(tex, plain)
        + imageLoad(image, ivec2(0)) + s.b;
}";

#[test]
fn resources_are_placed_and_shifted() {
    let shifted: &[&str] = &[
        "%e Binding 11",
        "%a Binding 10",
        "%tex Binding 20",
        "%plain Binding 30",
        "%image Binding 40",
        "%s Binding 50",
    ];
    let bases = "-fubo-binding-base 10 -ftexture-binding-base vert 20 -fsampler-binding-base 30 \
        -fimage-binding-base 40 -fssbo-binding-base 50 -fuav-binding-base 60 \
        -fimage-binding-base frag 70 -fresource-set-binding t0 1 2";
    let shifts = "--sub 10 --stb vert 20 --ssb 30 --sib 40 --sbb 50 --suavb 60 --sib frag 70";

    sandbox().write("r.vert", RESOURCES).assert_modules(&[
        (
            "compile -fauto-bind-uniforms r.vert",
            &["%a Binding 0", "%tex Binding 2", "%both Binding 0"],
        ),
        (&format!("compile -fauto-bind-uniforms {bases} r.vert"), shifted),
        (&format!("glslang -V --amb {shifts} r.vert"), shifted),
        ("glslang -V --amb --scsb 3 0 7 1 --scsb 5 r.vert", &["%both Binding 7"]),
        (
            "glslang -V --amb --bindings-per-resource-type r.vert",
            &["%tex Binding 0", "%image Binding 0"],
        ),
        ("glslang -V --amb --rsb 3 r.vert", &["%tex DescriptorSet 3", "%both DescriptorSet 1"]),
    ]);

    let rays = "#version 460\n#extension GL_EXT_ray_query : require
        layout(binding = 1) uniform accelerationStructureEXT t;\nvoid main() {}";
    let sandbox = sandbox();
    sandbox
        .write("q.comp", rays)
        .assert_modules(&[("glslang --target-env vulkan1.2 --sab 4 q.comp", &["%t Binding 5"])]);
    let overflow = sandbox.outcome("glslang -V --sab 4294967295 q.comp");
    assert!(overflow.stderr.contains("too large once it is shifted"));
}

#[test]
fn locations_are_placed() {
    let text = "#version 450\nuniform float a, b[2], c;\nin vec4 p;
        void main() { gl_Position = p * a * b[1] * c; }";
    sandbox().write("u.vert", text).assert_modules(&[
        (
            "compile --target-env=opengl -fauto-map-locations u.vert",
            &["%p Location 0", "%c Location 3"],
        ),
        (
            "glslang -G --aml --uniform-base 10 -ub:3 u.vert",
            &["%a Location 10", "%b Location 3", "%c Location 11"],
        ),
    ]);
}

#[test]
fn code_is_changed() {
    let combined: &[&str] = &["!OpTypeSampler", "!OpSampledImage", "%image Binding 3"];
    let geometry = "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\n\
        void main() { gl_Position = vec4(1); EmitVertex(); }";
    let sandbox = sandbox();
    sandbox.write("r.vert", RESOURCES).write("emit.geom", geometry).assert_modules(&[
        (
            "glslang -V --amb r.vert",
            &["FMin", "!OpFNegate", "1 Offset 16", "!uncalled", "OpName", "OpTypeSampler"],
        ),
        (
            "glslang -V --amb --nan-clamp --iy --hlsl-offsets --ku r.vert",
            &["NMin", "OpFNegate", "1 Offset 4", "uncalled"],
        ),
        (
            "compile -fauto-bind-uniforms -fnan-clamp -finvert-y -fhlsl-offsets r.vert",
            &["NMin", "OpFNegate", "1 Offset 4"],
        ),
        ("glslang -V --amb --auto-sampled-textures r.vert", combined),
        ("compile -fauto-bind-uniforms -fauto-combined-image-sampler r.vert", combined),
        ("glslang -V --amb -g0 r.vert", &["!OpName"]),
        ("compile -finvert-y -DVALUE=2 value.vert", &["%int_0 %uint_1 ", "OpFNegate"]),
    ]);

    let nested = "#version 450\nstruct S { float a; vec3 b; };\nbuffer B { S s; float after; };
        void main() { discard; }";
    sandbox.write("k.frag", nested).assert_modules(&[
        ("glslang -V --amb --hlsl-offsets k.frag", &["%S 1 Offset 4", "%B 1 Offset 32"]),
        ("glslang --target-env vulkan1.3 --amb k.frag", &["OpDemoteToHelperInvocation"]),
        (
            "glslang --target-env vulkan1.3 --amb --discard-is-terminate k.frag",
            &["OpTerminateInvocation"],
        ),
    ]);

    let module = sandbox.module("compile -finvert-y emit.geom");
    assert!(module.find("OpFNegate").unwrap() < module.find("OpEmitVertex").unwrap());
    let unchanged = "-C -t --enhanced-msgs --relax-set-binding-limits --nsf";
    assert_eq!(
        sandbox.module(&format!("glslang -V --amb {unchanged} r.vert")),
        sandbox.module("glslang -V --amb r.vert")
    );
}

#[test]
fn stages_are_matched_and_trimmed() {
    let sandbox = sandbox();
    let producer =
        "#version 450\nlayout(location = 0) out vec4 a;\nlayout(location = 1) out vec4 b;
        void main() { a = b = vec4(1); }";
    let consumer =
        "#version 450\nlayout(location = AT) in vec4 c;\nlayout(location = 0) out vec4 o;
        void main() { o = c; }";
    sandbox.write("out.vert", producer).write("in.frag", consumer);

    let status =
        |flag| sandbox.outcome(&format!("glslang -V -DAT=2 {flag} out.vert in.frag")).status;
    assert_eq!([status(""), status("--validate-io")], [0, 3]);

    sandbox.succeeds("glslang -V -DAT=0 --lto --spirv-val out.vert in.frag");
    let text = sandbox.succeeds("dis vert.spv");
    assert!(text.contains("%a Location 0") && text.contains("%b = OpVariable %_ptr_Private"));
}

const FOR_OPENGL: &str = "#version 460
struct Material { sampler2D map; vec2 scale; };
uniform vec4 offset;
uniform bool flags[2];
uniform Material materials[2];
layout(packed) uniform Old { float old; };
layout(binding = 0, offset = 4) uniform atomic_uint count;
void main() {
    memoryBarrierAtomicCounter();
    gl_Position = offset + float(flags[1]) + texture(materials[1].map, materials[1].scale)
        + gl_VertexID + gl_InstanceID
        + atomicCounterIncrement(count) + atomicCounterAdd(count, 2) + old;
}";

#[test]
fn relaxed_rules_gather_uniforms_and_counters() {
    let sandbox = sandbox();
    let plain = "#version 450\nuniform float extra = 1;\nuniform vec4 offset;
        layout(location = 0) out vec4 o;\nvoid main() { o = offset; }";

    sandbox.write("gl.vert", FOR_OPENGL).write("gl.frag", plain).assert_modules(&[
        (
            "glslang -V -R --amb gl.vert",
            &[
                "%gl_DefaultUniformBlock 1 \"flags\"",
                "%gl_DefaultUniformBlock 2 Offset 48",
                "\"materials[1].map\"",
                "%gl_AtomicCounterBlock_0 0 Offset 4",
                "BuiltIn VertexIndex",
                "BuiltIn InstanceIndex",
                "!AtomicStorage",
            ],
        ),
        (
            "glslang -V -R --amb --sdub Globals 2 3 --sacb Counters 4 gl.vert",
            &["%Globals Block", "Binding 3", "%Counters_0", "DescriptorSet 4"],
        ),
        (
            "glslang -V -R --set-block-backing gl_DefaultUniformBlock push_constant gl.frag",
            &["PushConstant", "!Binding"],
        ),
        ("glslang -V -R --amb --set-block-backing Old buffer gl.vert", &["%Old BufferBlock"]),
    ]);
    // The stages of one command share the block, so each has the uniforms of both.
    let both = sandbox.outcome("glslang -V -R --amb --spirv-val gl.vert gl.frag");
    assert!(both.stderr.contains("initializer of a uniform is ignored"));
    for stage in ["vert", "frag"] {
        let text = sandbox.succeeds(&format!("dis {stage}.spv"));
        assert!(text.contains("%gl_DefaultUniformBlock 3 \"extra\""));
    }
}

#[test]
fn what_the_relaxed_rules_cannot_do_is_an_error() {
    let sandbox = sandbox();
    for (flags, from, to, expected) in [
        ("", "", "", "needs `layout(binding"),
        ("", "layout(packed)", "layout(binding = 1)", "constant indices and automatic bindings"),
        ("--amb", "[1].map", "[gl_VertexID].map", "constant indices and automatic bindings"),
        ("--amb", "void main", "void f(Material m) {}\nvoid main", "can be a parameter"),
        (
            "--amb --set-block-backing gl_AtomicCounterBlock_0 uniform",
            "",
            "",
            "cannot be given this backing",
        ),
    ] {
        sandbox.write("gl.vert", FOR_OPENGL.replace(from, to));
        let outcome = sandbox.outcome(&format!("glslang -V -R {flags} gl.vert"));
        assert!(outcome.status != 0 && outcome.stderr.contains(expected), "{flags}: {outcome:?}");
    }

    let text = "#version 450\nuniform float a;\nvoid main() {}";
    let outcome = sandbox.write("gl.vert", text).outcome("glslang -V -R gl.vert");
    assert!(outcome.stderr.contains("plain uniforms needs a binding"));
}

#[test]
fn the_query_lists_what_is_active() {
    let text = "#version 450\nstruct S { vec3 p; float w[2]; };\nuniform S s[2];
        uniform int unused;
        layout(std140, binding = 2) uniform U { mat4 m; float f[3]; } u;
        layout(std430) buffer B { float r[]; };
        in vec3 position;\nout Next { vec2 uv; };
        void main() { uv.x = s[1].w[0] + u.f[1] + r[0] + position.x; }";
    let sandbox = sandbox();
    let expected = "Uniform reflection:
s[1].w: offset -1, type 1406, size 1, index -1, binding -1, stages 1, \
arrayStride 4, topLevelArrayStride 32
U.f: offset 64, type 1406, size 2, index 0, binding -1, stages 1, \
arrayStride 16, topLevelArrayStride 16
r: offset 0, type 1406, size 1, index 1, binding -1, stages 1, arrayStride 4, topLevelArrayStride 4

Uniform block reflection:
U: offset -1, type ffffffff, size 112, index 0, binding 2, stages 1, numMembers 2
B: offset -1, type ffffffff, size 4, index 1, binding -1, stages 1, numMembers 1

Buffer variable reflection:

Buffer block reflection:

Pipeline input reflection:
position: offset 0, type 8b51, size 1, index 0, binding -1, stages 1

Pipeline output reflection:

";
    assert_eq!(sandbox.write("q.vert", text).succeeds("glslang -l -q q.vert"), expected);

    for (flags, expected) in [
        ("all-block-variables", "U.m: offset 0, type 8b5c, size 1, index 0, binding -1, stages 0"),
        ("separate-buffers", "Buffer block reflection:\nB:"),
        ("basic-array-suffix", "U.f[0]:"),
        ("strict-array-suffix", "s[1].w:"),
        (
            "intermediate-io --reflect-unwrap-io-blocks",
            "output reflection:\nuv: offset 0, type 8b50",
        ),
    ] {
        assert!(
            sandbox.succeeds(&format!("glslang -l -q --reflect-{flags} q.vert")).contains(expected),
            "{flags}"
        );
    }
    assert!(sandbox.fails("glslang -q q.vert").contains("`-q` needs `-l`"));
}

#[test]
fn a_block_is_listed_with_work_in_step_with_its_members() {
    let each = |before: &str| (0..1500).map(|index| format!("{before} m{index};")).collect();
    let [members, uses]: [String; 2] = ["float", "gl_Position.x +="].map(each);
    let text = format!("#version 450\nuniform B {{ {members} }};\nvoid main() {{ {uses} }}");
    for flag in ["", "--reflect-all-block-variables"] {
        let command = format!("glslang -l -q {flag} q.vert");
        let listing = sandbox().write("q.vert", &text).succeeds(&command);
        assert!(listing.contains("m1499: offset 5996,"), "{listing}");
        assert!(listing.contains("numMembers 1500"), "{listing}");
    }
}

const TO_DEBUG: &str = "#version 450
#include \"twice.h\"
layout(location = 0) out vec4 colour;
void main() {
    const int limit = 3;
    float unused;
    for (int i = 0; i < limit; i++) {
        colour[i] = twice(
            gl_FragCoord.x);
    }
}";

#[test]
fn debug_information_describes_the_source() {
    let sandbox = sandbox();
    sandbox
        .write("d.frag", TO_DEBUG)
        .write("twice.h", "\nfloat twice(float x) { return x * 2; }")
        .assert_modules(&[
            (
                "compile -g d.frag",
                &["OpString \"twice.h\"", "float unused;", "9 0 ", "OpLine", "!DebugInfo"],
            ),
            (
                "compile -gV d.frag",
                &[
                    "DebugEntryPoint",
                    "\"unused\"",
                    "\"limit\"",
                    "%uint_9 %uint_9",
                    "!float unused;",
                    "!OpLine",
                ],
            ),
            ("compile -gVS -O d.frag", &["float unused;", "DebugLine"]),
            ("glslang -V -g a.vert", &["OpLine"]),
            ("glslang -V -gV a.vert", &["DebugFunction", "!void main"]),
            ("glslang -V -gVS a.vert", &["DebugFunction", "void main"]),
        ]);

    let module = sandbox.module("compile -gV d.frag");
    let counts = ["Function ", "LocalVariable", "LexicalBlock", "GlobalVariable"]
        .map(|name| module.matches(&format!("Debug{name}")).count());
    assert_eq!(counts, [2, 4, 2, 2]);
}

#[test]
fn a_debugger_can_stop_at_each_initializer_and_argument() {
    let source = "#version 450\nuniform sampler2D image;\nvec2 place = vec2(0.5);\nout vec4 colour;
        void main() {\ncolour = texture(\nimage,\nplace\n); }";
    let sandbox = sandbox();
    let module =
        sandbox.write("lines.frag", source).module("glslang -V --amb --aml -gV lines.frag");
    assert!(
        [3, 6, 7, 8].iter().all(|line| module.contains(&format!("%uint_{line} %uint_{line} "))),
        "{module}"
    );
}

#[test]
fn debug_information_holds_any_source() {
    let long = format!("#version 450\n// \0 {}\nvoid main() {{}}", "é".repeat(140_000));
    sandbox()
        .write("long.vert", long)
        .write("moved.vert", "#version 450\n#line 900\nvoid main() {}")
        .assert_modules(&[
            ("compile -g long.vert", &["OpSourceContinued", "void main"]),
            ("compile -gVS long.vert", &["DebugSourceContinued", "void main"]),
            ("compile -gVS moved.vert", &["%uint_900"]),
        ]);
}
