//! Each qualifier takes effect wherever it may stand. The places that refuse one are in
//! `tests/errors`.

use spirant_syntax::Stage;

use crate::{disassembly, lines_with, module_of, run, source};

const EXTENSIONS: &str = "EXT_buffer_reference2 KHR_memory_scope_semantics EXT_nontemporal_keyword";
const MODEL: &str = "#pragma use_vulkan_memory_model\n";
const CELL: &str = "layout(buffer_reference) buffer Cell; \
    layout(buffer_reference) buffer Cell { Cell next; int value; };";

/// Each stores 7 through a reference whose holder has the qualifier `Q`.
const HOLDERS: [&str; 12] = [
    "void main() { Q Cell cell; cell.value = 7; }",
    "Q Cell cell; void main() { cell.value = 7; }",
    "void main() { Q Cell cells[2]; cells[1].value = 7; }",
    "struct Pair { Cell cell; }; void main() { Q Pair pair; pair.cell.value = 7; }",
    "void set(Q Cell cell) { cell.value = 7; } void main() { Cell cell; set(cell); }",
    "void set(Q Cell cell); void set(Cell cell) { cell.value = 7; } void main() \
     { Cell cell; set(cell); }",
    "Q Cell find() { Cell cell; return cell; } void main() { find().value = 7; }",
    "layout(push_constant) uniform Root { Q Cell cell; }; void main() { cell.value = 7; }",
    "layout(binding = 0) Q buffer Root { Cell cell; }; void main() { cell.next.value = 7; }",
    "void main() { Q Cell cell; (cell + 1)[2].value = 7; }",
    "void main() { Q Cell cell; (cell++).value = 7; }",
    "void main() { bool is_first; Cell plain; Q Cell cell; (is_first ? plain : cell).value = 7; }",
];

fn stores_seven(text: &str) -> &str {
    lines_with(text, &["OpStore", "%int_7"])[0]
}

#[test]
fn coherence_reaches_through_a_reference_in_the_vulkan_memory_model() {
    let scopes =
        [("coherent", 5), ("devicecoherent", 1), ("workgroupcoherent", 2), ("subgroupcoherent", 3)];
    for (qualifier, scope) in scopes {
        for holder in HOLDERS {
            let text = module_of(
                Stage::Compute,
                EXTENSIONS,
                &format!("{MODEL}{CELL}{}", holder.replace('Q', qualifier)),
            );
            let store = stores_seven(&text);
            assert!(
                store.contains("MakePointerAvailable")
                    && store.ends_with(&format!("%uint_{scope}")),
                "{text}"
            );
        }
    }
}

#[test]
fn coherence_reaches_through_a_reference_in_the_older_memory_model() {
    for qualifier in ["coherent", "devicecoherent", "nonprivate", "volatile"] {
        for holder in HOLDERS {
            let shader = source(EXTENSIONS, &format!("{CELL}{}", holder.replace('Q', qualifier)));
            let text = disassembly(&[(Stage::Compute, &shader)], "vulkan1.0");
            assert!(text.contains("OpMemberDecorate %Cell_0 1 Coherent"), "{text}");
            let cast =
                lines_with(&text, &["OpBitcast %_ptr_PhysicalStorageBuffer_Cell_0"]).pop().unwrap();
            let pointer = stores_seven(&text).split(' ').nth(1).unwrap();
            let chain = format!(
                "{pointer} = OpAccessChain %_ptr_PhysicalStorageBuffer_int {} ",
                cast.split(' ').next().unwrap()
            );
            assert!(text.contains(&chain), "{text}");
        }
    }
}

#[test]
fn only_a_coherent_variable_changes_the_memory_model_as_in_glslang() {
    for (holder, model) in [(HOLDERS[0], "Vulkan"), (HOLDERS[7], "GLSL450")] {
        let text = module_of(
            Stage::Compute,
            EXTENSIONS,
            &format!("{CELL}{}", holder.replace('Q', "coherent")),
        );
        assert!(text.contains(&format!("OpMemoryModel PhysicalStorageBuffer64 {model}")), "{text}");
    }
}

#[test]
fn volatile_and_nontemporal_reach_through_a_reference() {
    for (qualifier, operand) in [("volatile", "Volatile"), ("nontemporal", "Nontemporal")] {
        for pragma in ["", MODEL] {
            for holder in HOLDERS {
                let shader = format!("{pragma}{CELL}{}", holder.replace('Q', qualifier));
                let text = module_of(Stage::Compute, EXTENSIONS, &shader);
                assert!(stores_seven(&text).contains(operand), "{text}");
            }
        }
    }
}

#[test]
fn every_kind_of_coherence_is_coherent_in_the_older_memory_model() {
    let places = [
        ("layout(binding = 0) Q buffer Data { int value; };", "OpMemberDecorate %Data 0 Coherent"),
        ("layout(binding = 0) buffer Data { Q int value; };", "OpMemberDecorate %Data 0 Coherent"),
        ("layout(binding = 0, r32i) Q uniform iimage2D image;", "OpDecorate %image Coherent"),
    ];
    for qualifier in [
        "devicecoherent",
        "queuefamilycoherent",
        "workgroupcoherent",
        "subgroupcoherent",
        "nonprivate",
    ] {
        for (place, decoration) in places {
            let text = module_of(
                Stage::Compute,
                EXTENSIONS,
                &format!("{} void main() {{}}", place.replace('Q', qualifier)),
            );
            assert!(text.contains(decoration), "{text}");
        }
    }
}

#[test]
fn the_elements_of_a_tensor_have_its_qualifiers() {
    let shader = format!(
        "{MODEL}layout(binding = 0) coherent nontemporal uniform tensorARM<int, 1> row;
        void main() {{ int value; tensorReadARM(row, uint[](0), value); \
        tensorWriteARM(row, uint[](1), value); }}"
    );
    let text = module_of(Stage::Compute, &format!("{EXTENSIONS} ARM_tensors"), &shader);
    for operand in ["Visible", "Available"] {
        let operands =
            format!("NontemporalARM|MakeElement{operand}ARM|NonPrivateElementARM %uint_5");
        assert!(text.contains(&operands), "{text}");
    }
}

#[test]
fn readonly_is_said_only_where_a_module_may_say_it() {
    let record = "layout(shaderRecordEXT) readonly buffer Record { int value; }; void main() {}";
    let text = module_of(Stage::Miss, "EXT_ray_tracing", record);
    assert_eq!(lines_with(&text, &["NonWritable"]), ["OpMemberDecorate %Record 0 NonWritable"]);

    let images = source(
        "",
        "layout(binding = 0, r32f) readonly uniform image2D images[2][2]; void main() {}",
    );
    let count = |target| {
        lines_with(&disassembly(&[(Stage::Compute, &images)], target), &["NonWritable"]).len()
    };
    assert_eq!([count("vulkan1.0"), count("opengl4.5")], [1, 0]);
}

#[test]
fn a_stage_without_a_workgroup_widens_that_scope() {
    let shader = format!(
        "{MODEL}layout(binding = 0) workgroupcoherent buffer Data {{ int value; }}; void main() \
         {{ value = 7; }}"
    );
    assert!(stores_seven(&module_of(Stage::Fragment, EXTENSIONS, &shader)).ends_with("%uint_5"));
}

#[test]
fn each_access_to_volatile_memory_that_has_no_decoration_says_so() {
    let places = [
        (Stage::Compute, "", "volatile shared int value;"),
        (Stage::Compute, "EXT_shared_memory_block", "shared Data { volatile int value; };"),
        (Stage::Compute, "", "layout(binding = 0) uniform Data { volatile int value; };"),
        (Stage::Task, "EXT_mesh_shader", "volatile taskPayloadSharedEXT int value;"),
        (
            Stage::Miss,
            "EXT_ray_tracing",
            "layout(location = 0) volatile rayPayloadInEXT int value;",
        ),
    ];
    for (stage, extensions, place) in places {
        for pragma in ["", MODEL] {
            let text = module_of(
                stage,
                extensions,
                &format!("{pragma}{place} void main() {{ int twice = value + value; }}"),
            );
            assert_eq!(lines_with(&text, &["OpLoad", "Volatile"]).len(), 2, "{text}");
        }
    }
}

#[test]
fn restrict_on_a_reference_is_a_restricted_pointer() {
    let cases = [
        ("void main() { restrict Cell cell; cell.value = 7; }", "OpDecorate %cell RestrictPointer"),
        (
            "restrict Cell cell[2]; void main() { cell[0].value = 7; }",
            "OpDecorate %cell RestrictPointer",
        ),
        (
            "void f(restrict inout Cell cell) {} void main() { Cell other; f(other); }",
            "OpDecorate %cell RestrictPointer",
        ),
        (
            "void f(restrict Cell cell) {} void main() { Cell other; f(other); }",
            "OpDecorate %cell Restrict\n",
        ),
    ];
    for (shader, decoration) in cases {
        let text = module_of(Stage::Compute, EXTENSIONS, &format!("{CELL}{shader}"));
        assert!(text.contains(decoration) && !text.contains("%cell Aliased"), "{text}");
    }
}

#[test]
fn whatever_is_computed_from_a_nonuniform_variable_is_nonuniform() {
    for index in
        ["k++", "--k", "k += 1", "plain += k", "plain = k", "(0, k)", "plain > 0 ? k++ : 0", "id()"]
    {
        let shader = format!(
            "layout(binding = 0) uniform sampler2D maps[]; int id(); \
                nonuniformEXT int id() {{ return 1; }}
            void main() {{ nonuniformEXT int k; int plain; \
            vec4 color = texture(maps[{index}], vec2(0)); }}"
        );
        let text = module_of(Stage::Fragment, "EXT_nonuniform_qualifier", &shader);
        let image = lines_with(&text, &["OpImageSampleImplicitLod"])[0].split(' ').nth(4).unwrap();
        assert!(text.contains(&format!("OpDecorate {image} NonUniform")), "{text}");
    }
}

#[test]
fn precise_follows_members_at_any_depth_and_no_others() {
    let head = "struct Inner { precise float exact; float loose; }; struct Outer { Inner inner; \
        float other; };
        layout(binding = 0) buffer Data { float a, b; };";
    let bodies = [
        "Outer outer = Outer(Inner(a * b, a + b), a - b);",
        "Outer outer; outer.inner.exact = a * b; outer.inner.loose = a + b;",
        "vec2 unused = vec2(a + b); Outer first; first.other = a * b; Outer second = first; \
         precise float x = second.other;",
    ];
    for body in bodies {
        let text = module_of(Stage::Compute, "", &format!("{head} void main() {{ {body} }}"));
        let product = lines_with(&text, &["OpFMul"])[0].split(' ').next().unwrap();
        assert_eq!(
            lines_with(&text, &["NoContraction"]),
            [format!("OpDecorate {product} NoContraction")],
            "{text}"
        );
    }
}

#[test]
fn a_spelled_out_decoration_reaches_any_variable() {
    let shader = "#define MARK spirv_decorate_string(5635, \"mark\")
        MARK shared int a; MARK int b; struct Pair { MARK int c; };
        void f(MARK inout int d) { MARK int e = 1; Pair pair = Pair(a + b); } void main() { f(b); \
        }";
    let text = module_of(Stage::Compute, "EXT_spirv_intrinsics", shader);
    assert_eq!(lines_with(&text, &["UserSemantic \"mark\""]).len(), 5, "{text}");
}

#[test]
fn a_nontemporal_image_warns_before_the_version_that_can_say_it() {
    let shader = source(
        EXTENSIONS,
        "layout(binding = 0, r32i) nontemporal uniform iimage2D image; void main() {}",
    );
    let warnings = |target| run(&[(Stage::Compute, &shader)], target).reports.len();
    assert_eq!([warnings("vulkan1.2"), warnings("vulkan1.3")], [1, 0]);
}

#[test]
fn an_integer_input_for_each_primitive_needs_no_flat() {
    for vendor in ["EXT", "NV"] {
        let text = format!(
            "layout(location = 0) perprimitive{vendor} in Cluster {{ uint index; }} cluster;
            layout(location = 1) perprimitive{vendor} in uint instance;
            layout(location = 0) out uint color;
            void main() {{ color = cluster.index + instance; }}"
        );
        let module = module_of(Stage::Fragment, &format!("{vendor}_mesh_shader"), &text);
        // Vulkan wants it all the same, unless the integer is in a block.
        assert_eq!(lines_with(&module, &["Flat"]), ["OpDecorate %instance Flat"]);
    }
}

#[test]
fn a_stage_without_inputs_takes_a_built_in_that_is_spelled_out() {
    let text = r#"spirv_decorate(extensions = ["SPV_NV_cluster_acceleration_structure"],
            capabilities = [5437], 11, 5436) in int cluster;
        layout(location = 0) rayPayloadInEXT int hit;
        void main() { hit = cluster; }"#;
    for stage in [Stage::ClosestHit, Stage::AnyHit] {
        let module = module_of(stage, "EXT_ray_tracing EXT_spirv_intrinsics", text);
        assert!(module.contains("OpDecorate %cluster BuiltIn ClusterIDNV"), "{module}");
        assert_eq!(lines_with(&module, &["OpEntryPoint", "%cluster"]).len(), 1);
    }

    let text = "spirv_decorate(11, 29) in uint index;
        layout(binding = 0) buffer Results { uint results[]; };
        void main() { results[index] = 1; }";
    let module = module_of(Stage::Compute, "EXT_spirv_intrinsics", text);
    assert!(module.contains("OpDecorate %index BuiltIn LocalInvocationIndex"), "{module}");
}

#[test]
fn only_texels_of_32_bits_are_extended() {
    let text = "layout(binding = 0, r32i) uniform iimage2D narrow;
        layout(binding = 1, r64ui) uniform u64image2D wide;
        void main() { imageStore(wide, ivec2(0), u64vec4(imageLoad(narrow, ivec2(0)))); }";
    let extensions = "EXT_shader_image_int64 EXT_shader_explicit_arithmetic_types_int64";
    let module = module_of(Stage::Compute, extensions, text);
    assert_eq!(lines_with(&module, &["OpImageRead", "SignExtend"]).len(), 1);
    assert_eq!(lines_with(&module, &["Extend"]).len(), 1);
}

#[test]
fn the_second_extension_of_attributes_brings_the_first() {
    let text = "void main() { [[unroll]] for (int i = 0; i < 3; i++) {} }";
    let module = module_of(Stage::Compute, "EXT_control_flow_attributes2", text);
    assert_eq!(lines_with(&module, &["OpLoopMerge", "Unroll"]).len(), 1);
}
