//! What `-O` makes of GLSL: constants, handles, copies and memory that others can change.

use std::collections::HashMap;

use crate::sandbox::Sandbox;

/// The disassembly of a fragment shader that writes `colour`.
fn compiled(flags: &str, declarations: &str, body: &str) -> String {
    let source = format!(
        "#version 460
        #extension GL_EXT_nonuniform_qualifier : require
        #extension GL_EXT_control_flow_attributes : require
        #extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(location = 0) in vec2 uv; layout(location = 1) flat in int k;
        layout(location = 0) out vec4 colour;
        {declarations} void main() {{ {body} }}"
    );
    let sandbox = Sandbox::new();
    sandbox.write("a.frag", source).succeeds(&format!("compile {flags} a.frag -o a.spv"));
    sandbox.succeeds("dis a.spv")
}

#[test]
fn a_constant_call_has_the_value_of_its_formula_and_the_optimizer_gives_no_other() {
    let rows = [
        ("smoothstep(one, 0.0, 0.25)", "0_84375"),
        ("mod(one, 0.1)", "0"),
        ("pow(-2.0 * one, 2.0)", "4"),
        ("atan(one - 1.0, 0.0)", "0"),
        ("clamp(one, 3.0, 2.0)", "2"),
        ("exp2(log2(one - 1.0))", "0"),
        ("1.0 / inversesqrt(one - 1.0)", "0"),
        ("float(int(one) << 33)", "2"),
    ];
    for (expression, value) in rows {
        let stored = format!(" %float_{value}\n");
        let folded = compiled("", "const float one = 1.0;", &format!("colour.x = {expression};"));
        assert!(folded.contains(&stored), "{expression}: {folded}");
        let optimized = compiled("-O", "", &format!("float one = 1.0; colour.x = {expression};"));
        let is_left = optimized.contains("OpExtInst ") || optimized.contains("OpShiftLeftLogical");
        assert!(is_left || optimized.contains(&stored), "{expression}: {optimized}");
    }

    assert!(
        compiled("-O", "", "float big = 1e30; colour.x = length(vec2(big));").contains("Length")
    );
    assert!(
        compiled("-O", "", "int16_t n = -1s; colour.x = ldexp(1.0hf, n);")
            .contains(" %float_0_5\n")
    );
}

#[test]
fn images_and_samplers_are_loaded_in_the_block_that_uses_them() {
    let declarations = "layout(binding = 0) uniform texture2D plain;
        layout(binding = 1) uniform sampler linear;
        layout(binding = 2) uniform sampler2D maps[];
        layout(binding = 3, rgba8) coherent uniform image2D store;
        vec2 folded() { if (uv.x > 0.5) { colour.z = 1.0; return uv.yx; } return uv; }";
    let lookups = [
        "textureLod(sampler2D(plain, linear), AT, 1.0)",
        "texelFetch(sampler2D(plain, linear), ivec2(AT), 0)",
        "textureLod(maps[nonuniformEXT(k)], AT, 0.0)",
        "texelFetch(maps[nonuniformEXT(k)], ivec2(AT), 0)",
        "imageLoad(store, ivec2(AT))",
    ];

    for lookup in lookups {
        let [first, second, third] =
            ["uv", "folded()", "colour.xy"].map(|at| lookup.replace("AT", at));
        let body = format!(
            "colour = {first}; if (colour.a < 0.5) colour += {second};
            [[unroll]] for (int i = 0; i < 2; i++) if (k > i) colour += {third};"
        );
        let text = compiled("-O", declarations, &body);

        // `homes` has the block that defines each handle, and no other block may name it.
        let mut handle_types = Vec::new();
        let mut homes = HashMap::new();
        let mut block = "";

        for words in text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>()) {
            assert!(
                words.iter().all(|word| homes.get(word).is_none_or(|&home| home == block)),
                "{text}"
            );
            match words[..] {
                [id, _, "OpTypeImage" | "OpTypeSampler" | "OpTypeSampledImage", ..] => {
                    handle_types.push(id)
                }
                [id, _, "OpLabel"] => block = id,
                [id, _, _, ty, ..] if !block.is_empty() && handle_types.contains(&ty) => {
                    homes.insert(id, block);
                }
                _ => {}
            }
        }

        assert!(homes.len() >= 4, "{text}");
        for handle in homes.keys() {
            assert_eq!(
                text.contains(&format!("{handle} NonUniform")),
                lookup.contains("nonuniform"),
                "{text}"
            );
        }
    }
}

#[test]
fn no_logical_copy_is_left_for_a_local() {
    let declarations = "struct Inner { vec3 direction; float gain; };
        struct Light { vec4 tint; Inner inner; float weights[4]; };
        layout(binding = 0) uniform Scene { Light sun; Light lamps[100]; };
        layout(binding = 1) buffer Store { Light saved[]; };
        vec4 shade(Light light) { return light.tint * light.inner.gain + light.weights[k]; }";
    for body in [
        "Light light = sun; colour = light.tint * light.inner.gain;",
        "Light light = sun; if (k > 0) light = lamps[k]; colour = light.tint;",
        "Light light = sun; light.weights[k] = 1.0; colour.x = light.weights[k + 1];",
        "Light all[100] = lamps; Inner inner = all[k].inner; colour.x = inner.gain;",
        "colour = shade(sun) + shade(saved[k]);",
        "saved[0].inner = Inner(uv.xyx, 1.0); saved[1] = saved[2];",
    ] {
        let text = compiled("-O --target-env=vulkan1.2", declarations, body);
        assert!(!text.contains("OpCopyLogical") && text.lines().count() < 200, "{body}: {text}");
    }
}
