//! Valid shaders in which two features meet. Each compilation validates its module.

use spirant_glsl::{Options, Unit, compile};
use spirant_syntax::{Format, NoIncludes, Source, Stage};

use crate::{disassembly, lines_with, module_of, run, source};

#[test]
fn a_composite_of_specialization_constants_is_built_once_in_its_function() {
    let uses = [
        "float w[2] = float[](X, 2.0); result = w[pick];",
        "const float w[2] = { X, 2.0 }; if (pick > 0) result = w[pick]; result += w[1 - pick] + \
         w[0];",
        "Pair pair = Pair(X, 2); result = pair.weight;",
        "mat2 m = mat2(vec2(X, 1.0), vec2(2.0)); result = m[pick].x;",
    ];
    let head =
        "layout(constant_id = 0) const float X = 1.0; struct Pair { float weight; int count; };
        layout(binding = 0) buffer Data { float result; int pick; };";
    for body in uses {
        let shader = format!("{head} void main() {{ {body} }}");
        let text = module_of(Stage::Compute, "", &shader);
        assert_eq!(lines_with(&text, &["OpCompositeConstruct", " %X"]).len(), 1, "{text}");
        assert!(!text.contains("OpSpecConstantComposite"), "{text}");
        let text = module_of(Stage::Compute, "EXT_spec_constant_composites", &shader);
        assert!(text.contains("OpSpecConstantComposite"), "{text}");
    }
}

#[test]
fn a_null_reference_is_made_from_an_address_of_zero() {
    let head = "layout(buffer_reference) buffer Cell { int value; }; struct Row { int count; \
        Cell cells[40]; };";
    for rest in
        ["void main() { Cell cell = {}; }", "Row row = {}; void main() { row.cells[3].value = 1; }"]
    {
        let text = module_of(
            Stage::Compute,
            "EXT_buffer_reference EXT_null_initializer",
            &format!("{head} {rest}"),
        );
        assert_eq!(lines_with(&text, &["OpConstantNull %v2uint"]).len(), 1, "{text}");
        assert_eq!(
            lines_with(&text, &["OpBitcast %_ptr_PhysicalStorageBuffer_Cell"]).len(),
            1,
            "{text}"
        );
    }
}

#[test]
fn a_call_that_ends_the_invocation_may_end_a_round_of_a_loop() {
    let head = "layout(local_size_x = 1) in; layout(push_constant) uniform Args { uint groups; };";
    let loops = [
        "for (; groups > 0; EmitMeshTasksEXT(groups, 1, 1)) { if (groups > 9) continue; }",
        "do { if (groups > 9) continue; } while ((groups > 1 ? EmitMeshTasksEXT(2, 1, 1) : \
         barrier(), groups > 0));",
    ];
    for body in loops {
        let text =
            module_of(Stage::Task, "EXT_mesh_shader", &format!("{head} void main() {{ {body} }}"));
        // The first round skips the call, which stands at the top of the loop.
        let place = |piece: &str| text.find(piece).unwrap();
        assert!(place("%false\n") < place("OpLoopMerge"), "{text}");
        assert!(place("OpEmitMeshTasksEXT") < text.rfind("%true\n").unwrap(), "{text}");
    }
}

#[test]
fn an_image_of_halves_holds_floats() {
    let shader =
        "layout(binding = 0) uniform f16sampler2D map; layout(location = 0) out vec4 color;
        void main() { color = vec4(texture(map, f16vec2(color.xy), 1.0hf)); }";
    let text = module_of(
        Stage::Fragment,
        "AMD_gpu_shader_half_float AMD_gpu_shader_half_float_fetch",
        shader,
    );
    assert!(
        text.contains("OpTypeImage %float 2D")
            && text.contains("OpImageSampleImplicitLod %v4float"),
        "{text}"
    );
}

#[test]
fn a_rectangle_is_sampled_without_derivatives_by_gradients_of_zero() {
    let shader = "#version 450\nlayout(binding = 0) uniform sampler2DRect map;
        void main() { gl_Position = texture(map, vec2(1)); }";
    let text = disassembly(&[(Stage::Vertex, shader)], "opengl4.5");
    assert_eq!(lines_with(&text, &["OpImageSampleExplicitLod", " Grad "]).len(), 1, "{text}");
}

#[test]
fn shaders_where_two_features_meet_give_their_instruction() {
    let cases = [
        (
            Stage::Fragment,
            "",
            "#pragma use_replicated_composites\n\
                layout(input_attachment_index = 0, binding = 0) uniform subpassInput s;
            void main() { vec4 color = subpassLoad(s); }",
            "OpConstantComposite %v2int %int_0 %int_0",
        ),
        (
            Stage::Compute,
            "EXT_ray_query",
            "layout(constant_id = 0) const bool COMMITTED = true;
            void main() { rayQueryEXT query; rayQueryGetIntersectionTEXT(query, COMMITTED); }",
            "OpSpecConstantOp %int Select %COMMITTED %int_1 %int_0",
        ),
        (
            Stage::Compute,
            "",
            "layout(constant_id = 0) const float X = 1.0; void main() \
             { uint first = uint(mat2(X)); }",
            "= OpConvertFToU",
        ),
        (
            Stage::Compute,
            "",
            "void main() { int a[2], i; a[i = -1] = 0; \
            }",
            "OpCopyObject %int %int_n1",
        ),
        (
            Stage::Compute,
            "EXT_buffer_reference",
            "layout(buffer_reference) buffer A { int a; }; layout(buffer_reference, \
             buffer_reference_align = 4) buffer B { A all[2]; }; void main() \
             { B b; A both[2] = b.all; }",
            "Aligned 8",
        ),
        (
            Stage::Vertex,
            "EXT_shader_explicit_arithmetic_types",
            "layout(location = 0) out uint16_t a[2]; void main() { a = a; }",
            "OpCapability Int16",
        ),
        (
            Stage::Compute,
            "EXT_shader_explicit_arithmetic_types EXT_descriptor_heap",
            "layout(descriptor_heap) uniform sampler all[]; layout(binding = 0) buffer Data \
             { int8_t pick; }; void f(sampler one) {} void main() { f(all[pick]); }",
            "OpCapability Int8",
        ),
        (
            Stage::Mesh,
            "EXT_mesh_shader",
            "layout(points, max_vertices = 1, max_primitives = 1) out; void main() \
             { uint n; if (n > 0) SetMeshOutputsEXT((n++, 8u), 1); }",
            "OpCopyObject %uint %uint_8",
        ),
        (
            Stage::Fragment,
            "AMD_gcn_shader ARB_shader_ballot",
            "void main() { int a = gl_SIMDGroupSizeAMD; uint b = gl_SubGroupSizeARB; }",
            "OpBitcast %int",
        ),
        (
            Stage::Miss,
            "EXT_ray_tracing",
            "layout(location = 0) rayPayloadInEXT int spare; \
                layout(location = 1) rayPayloadInEXT int used;
            void main() { used = 1; }",
            "\"main\" %used\n",
        ),
        (
            Stage::Compute,
            "EXT_float_e2m1",
            "void main() { floate2m1_t small; int whole = int(small); }",
            "OpFConvert %float",
        ),
        (
            Stage::Compute,
            "",
            "layout(constant_id = 0) const int N = 0; shared int items[N]; void main() \
             { items[0] = 1; }",
            "OpTypeArray %int %N",
        ),
    ];
    for (stage, extensions, shader, wanted) in cases {
        let text = module_of(stage, extensions, shader);
        assert!(text.contains(wanted), "no `{wanted}` in {text}");
    }
}

#[test]
fn what_no_module_can_say_is_allowed_in_a_function_that_nothing_calls() {
    let shader = "layout(binding = 0) buffer Data { uint count; };
        void tally() { atomicAdd(count, 1u, gl_ScopeWorkgroup, 0, 0); }
        void queue() { atomicAdd(count, 1u, gl_ScopeQueueFamily, 0, 0); }
        void main() {}";
    let text = module_of(Stage::Fragment, "KHR_memory_scope_semantics", shader);
    assert!(text.contains("OpMemoryModel Logical GLSL450") && !text.contains("OpAtomic"), "{text}");
}

#[test]
fn attribute_and_varying_warn_where_they_are_deprecated() {
    for (version, warnings) in
        [("120", 0), ("130", 2), ("330 core", 2), ("150 compatibility", 0), ("100", 0)]
    {
        let shader = format!("#version {version}\nattribute vec4 a;\nvarying vec4 b;");
        let outcome = run(&[(Stage::Vertex, &shader)], "check");
        assert!(!outcome.has_errors());
        assert_eq!(outcome.reports.len(), warnings, "{version}");
    }
}

#[test]
fn a_broken_rule_is_the_fault_of_an_intrinsic_unless_validation_is_off() {
    let shader = "#version 450\n#extension GL_EXT_spirv_intrinsics : require
        spirv_instruction(id = 128) float add(float a, float b);\nvoid main() { add(1.0, 2.0); }";
    let unit = Unit::new(Source::new("a.comp", shader)).stage(Stage::Compute);
    let run = |validate| {
        compile(vec![unit.clone()], &Options { validate, ..Options::default() }, &mut NoIncludes)
    };
    let refused = run(true);
    assert!(refused.modules.is_empty());
    assert!(
        refused.reports[0]
            .render(Format::Short)
            .starts_with("a.comp:4: error: this gives SPIR-V that is not valid")
    );
    assert_eq!(run(false).modules.len(), 1);
}

#[test]
fn a_specialized_choice_of_vectors_has_a_condition_for_each_component() {
    let shader = "layout(constant_id = 0) const bool FLAG = true; \
        const ivec2 CHOICE = FLAG ? ivec2(1) : ivec2(2, 3);
        void main() {}";
    assert!(
        module_of(Stage::Compute, "", shader)
            .contains("OpSpecConstantComposite %v2bool %FLAG %FLAG")
    );
}

#[test]
fn the_textures_of_a_heap_are_not_combined_with_samplers() {
    let shader = source("EXT_descriptor_heap", "layout(descriptor_heap) uniform texture2D maps[];");
    let unit = Unit::new(Source::new("a.comp", shader)).stage(Stage::Compute);
    let outcome = compile(
        vec![unit],
        &Options { combine_samplers: true, ..Options::default() },
        &mut NoIncludes,
    );
    assert_eq!(
        outcome.reports[0].message,
        "the textures in a descriptor heap cannot be combined with samplers"
    );
}

#[test]
fn a_specialized_argument_of_a_type_is_converted_to_32_bits() {
    let extensions = "EXT_shader_explicit_arithmetic_types EXT_long_vector KHR_cooperative_matrix \
        KHR_memory_scope_semantics";
    for integer in ["int8_t", "uint16_t", "int64_t", "uint64_t"] {
        for ty in ["vector<float, N>", "coopmat<float, gl_ScopeSubgroup, N, N, gl_MatrixUseA>"] {
            let shader = format!(
                "layout(constant_id = 0) const {integer} N = {integer}(8);
                void main() {{ {ty} first = {ty}(1.0); {ty} second = first; }}"
            );
            let text = module_of(Stage::Compute, extensions, &shader);
            assert_eq!(lines_with(&text, &["OpSpecConstantOp", "Convert %N"]).len(), 1, "{text}");
        }
    }
}

#[test]
fn an_array_in_push_constants_is_sized_by_its_indices() {
    let block = "layout(push_constant) uniform Args { float weights[]; };
        void main() { float last = weights[2]; }";
    let extension = "EXT_uniform_buffer_unsized_array";
    let [plain, extended] = ["", extension].map(|extensions| source(extensions, block));
    let other = source(extension, "");

    let alone = [(Stage::Compute, &*extended)];
    let together = [(Stage::Compute, &*plain), (Stage::Compute, &*other)];
    for files in [&alone[..], &together] {
        let text = disassembly(files, "vulkan1.2");
        assert!(text.contains("OpTypeArray %float %uint_3"), "{text}");
    }

    let indexed = extended.replace("[2]", "[gl_LocalInvocationIndex]");
    assert!(run(&[(Stage::Compute, &indexed)], "vulkan1.2").modules.is_empty());
}

#[test]
fn a_heap_that_only_describes_a_buffer_has_the_extension_of_its_storage_class() {
    let text = "layout(buffer_type) buffer Data { uint value; };
        resourceheap Heap { Data data; texture2D map; } heap;
        layout(binding = 0) uniform sampler nearest;
        layout(location = 0) out vec4 color;
        void main() { color = texture(sampler2D(heap.map, nearest), vec2(0)); }";
    let text = source("EXT_structured_descriptor_heap", text);
    let module = disassembly(&[(Stage::Fragment, &text)], "vulkan1.0");
    assert_eq!(lines_with(&module, &["OpExtension", "storage_buffer_storage_class"]).len(), 1);
}

#[test]
fn a_cooperative_vector_gives_booleans_a_component_at_a_time() {
    let text = "layout(constant_id = 0) const int SIZE = 3;
        coopvecNV<int, SIZE> open; coopvecNV<int, 2> pair;
        void main() { bool first = bool(open); bvec3 three = bvec3(pair, true); }";
    let module = module_of(Stage::Compute, "NV_cooperative_vector", text);
    assert_eq!(lines_with(&module, &["OpINotEqual %bool"]).len(), 3, "{module}");
    module_of(Stage::Compute, "NV_cooperative_vector", &text.replace("bvec3", "vec3"));
}
