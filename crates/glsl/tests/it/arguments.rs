//! Opaque values and buffer references as arguments. Each compilation validates its module.

use spirant_syntax::Stage;

use crate::{disassembly, lines_with, module_of};

#[test]
fn an_image_is_loaded_in_the_block_that_uses_it() {
    let head = "layout(binding = 0) uniform texture2D maps[2]; \
        layout(binding = 1) uniform sampler filters[2];
        layout(binding = 2) uniform sampler2D both; layout(location = 0) in vec2 uv;
        layout(binding = 3) buffer Data { int pick; float many[40]; };";
    let samplers = [
        "both",
        "sampler2D(maps[0], filters[0])",
        "sampler2D(maps[pick++], filters[pick > 0 ? pick++ : 0])",
        "nonuniformEXT(sampler2D(nonuniformEXT(maps[pick]), filters[1]))",
    ];
    let coordinates =
        ["uv.x > 0.5 ? 1.0 - uv : uv", "vec2(uv.x > 0 && pick++ > 0)", "vec2(many == many)"];

    for sampler in samplers {
        for coordinate in coordinates {
            let shader =
                format!("{head} void main() {{ vec4 color = texture({sampler}, {coordinate}); }}");
            let text = module_of(Stage::Fragment, "EXT_nonuniform_qualifier", &shader);
            let last_block = &text[text.rfind("OpLabel").unwrap()..];
            let handles = text
                .lines()
                .filter(|line| line.contains("OpTypeImage") || line.contains("OpTypeSample"));
            for handle in handles {
                let load = format!("OpLoad {} ", handle.split(' ').next().unwrap());
                assert_eq!(
                    text.matches(&load).count(),
                    last_block.matches(&load).count(),
                    "{text}"
                );
            }
            assert!(last_block.contains("OpImageSampleImplicitLod"), "{text}");
        }
    }
}

#[test]
fn an_element_of_an_array_of_ray_queries_is_passed_as_the_array_and_its_indices() {
    let shader = "layout(binding = 0) buffer Data { int pick; };
        void stop(rayQueryEXT query) { rayQueryTerminateEXT(query); }
        void row(rayQueryEXT queries[3]) { stop(queries[2]); }
        void main() { rayQueryEXT grid[2][3]; row(grid[pick]); }";
    let text = module_of(Stage::Compute, "EXT_ray_query", shader);
    let stop = &text[text.find("%stop = OpFunction").unwrap()..];
    let parameters = lines_with(stop, &["OpFunctionParameter"]);
    let ids: Vec<&str> = parameters.iter().map(|line| line.split(' ').next().unwrap()).collect();
    assert_eq!(lines_with(stop, &["OpAccessChain", &ids.join(" ")]).len(), 1, "{text}");
    assert_eq!(lines_with(&text, &["OpFunctionCall %void %row %grid %"]).len(), 1, "{text}");
    assert_eq!(lines_with(&text, &["OpFunctionCall %void %stop", "%int_2"]).len(), 1, "{text}");
}

#[test]
fn what_no_pointer_can_pass_is_named_by_the_function_itself() {
    let cases = [
        (
            "",
            "layout(binding = 0) uniform sampler2D maps[2][3];
            vec4 read(sampler2D row[3]) { return texture(row[2], vec2(0)); } \
            void main() { read(maps[1]); }",
            "%maps",
        ),
        (
            "EXT_descriptor_heap EXT_samplerless_texture_functions",
            "layout(descriptor_heap) uniform texture2D maps[];
            vec4 read(texture2D map) { return texelFetch(map, ivec2(0), 0); } \
            void main() { read(maps[1]); }",
            "%resource_heap",
        ),
        (
            "EXT_shader_tile_image",
            "layout(location = 0) tileImageEXT attachmentEXT tile;
            vec4 read(attachmentEXT map) { return colorAttachmentReadEXT(map); } \
            void main() { read(tile); }",
            "%tile",
        ),
    ];
    for (extensions, shader, variable) in cases {
        let text = module_of(Stage::Fragment, extensions, shader);
        assert!(text[text.find("%read = OpFunction").unwrap()..].contains(variable), "{text}");
    }
}

#[test]
fn an_element_of_an_array_of_counters_is_an_argument() {
    let shader = "#version 450\nlayout(binding = 0) uniform atomic_uint counters[2];
        void bump(atomic_uint counter) { atomicCounterIncrement(counter); } \
        void main() { bump(counters[1]); }";
    let text = disassembly(&[(Stage::Compute, shader)], "opengl4.5");
    assert!(text.contains("OpFunctionCall %void %bump %counters %int_1"), "{text}");
}

#[test]
fn a_constructed_acceleration_structure_is_passed_by_value() {
    let shader = "layout(binding = 0) uniform accelerationStructureEXT bound;
        void start(accelerationStructureEXT scene) {
            rayQueryEXT query; rayQueryInitializeEXT(query, scene, 0, 255, vec3(0), 0, vec3(1), 1);
        }
        void pass(accelerationStructureEXT scene) { start(scene); }
        void main() { pass(accelerationStructureEXT(uvec2(8))); pass(bound); }";
    let text = module_of(Stage::Compute, "EXT_ray_query", shader);
    assert_eq!(lines_with(&text, &["OpFunctionParameter"]).len(), 4, "{text}");
    assert_eq!(
        lines_with(&text, &["OpFunctionParameter %_ptr_UniformConstant"]).len(),
        2,
        "{text}"
    );
    assert!(!text.contains("OpStore"), "{text}");
}

#[test]
fn an_array_of_references_is_a_parameter_in_any_direction() {
    for direction in ["in", "const", "out", "inout", "restrict"] {
        let shader = format!(
            "layout(buffer_reference) buffer Cell {{ int value; }};
            void set({direction} Cell cells[2][1]) {{ cells[1][0].value = 1; }} \
            void main() {{ Cell all[2][1]; set(all); }}"
        );
        let text = module_of(Stage::Compute, "EXT_buffer_reference", &shader);
        assert_eq!(lines_with(&text, &["OpStore", "%int_1 Aligned 16"]).len(), 1, "{text}");
    }
}

#[test]
fn a_block_in_a_sequence_or_marked_nonuniform_is_not_copied() {
    for block in ["(pick++, all)[pick]", "nonuniformEXT(all[pick])"] {
        let shader = format!(
            "layout(binding = 0) buffer Data {{ int items[4]; }} all[2]; int pick;
            void main() {{ pick = {block}.items[pick]; }}"
        );
        let text = module_of(Stage::Compute, "EXT_nonuniform_qualifier", &shader);
        assert_eq!(lines_with(&text, &["OpLoad"]), lines_with(&text, &["OpLoad %int"]), "{text}");
    }
}

#[test]
fn only_a_use_of_its_flag_makes_a_module_need_micromaps() {
    let needs_micromaps = |flags: &str| {
        let text = format!(
            "layout(binding = 0) uniform accelerationStructureEXT scene;
            layout(location = 0) rayPayloadEXT uint flags;
            void main() {{ traceRayEXT(scene, {flags}, 1, 0, 0, 0, vec3(0), 0, vec3(1), 1, 0); }}"
        );
        let module = module_of(Stage::RayGeneration, "EXT_ray_tracing EXT_opacity_micromap", &text);
        module.contains("OpCapability RayTracingOpacityMicromap")
    };
    assert!(!needs_micromaps("gl_RayFlagsOpaqueEXT"));
    assert!(!needs_micromaps("flags"));
    assert!(needs_micromaps("flags | gl_RayFlagsForceOpacityMicromap2StateEXT"));
    assert!(needs_micromaps("1024"));
}

#[test]
fn a_footprint_without_derivatives_is_that_of_the_base_level() {
    let text = "layout(binding = 0) uniform sampler2D image;
        void main() {
            gl_TextureFootprint2DNV footprint;
            textureFootprintNV(image, vec2(1), 5, false, footprint);
        }";
    let has_level = |stage| {
        let module = module_of(stage, "NV_shader_texture_footprint", text);
        lines_with(&module, &["OpImageSampleFootprintNV", "Lod %float_0"]).len() == 1
    };
    assert!(has_level(Stage::Vertex));
    assert!(!has_level(Stage::Fragment));
}

#[test]
fn of_two_built_ins_that_fit_the_one_that_converts_fewer_arguments_is_taken() {
    let text = "void main() { int16_t a; uint16_t b; uint16_t least = min(a, b); }";
    let module = module_of(Stage::Compute, "AMD_gpu_shader_int16", text);
    assert_eq!(lines_with(&module, &["OpExtInst %ushort", "UMin"]).len(), 1);
}
