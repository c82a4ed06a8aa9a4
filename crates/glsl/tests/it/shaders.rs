//! Valid shaders and their modules. The first line of each file in `tests/shaders` names its
//! target.

use spirant_glsl::{Options, Unit, compile};
use spirant_syntax::{NoIncludes, Source, Stage};

use crate::{disassembly, run};

#[test]
fn each_shader_gives_its_module() {
    insta::glob!("..", "shaders/*.*", |path| {
        let (text, stage) = (
            std::fs::read_to_string(path).unwrap(),
            Stage::from_file_name(path.to_str().unwrap()).unwrap(),
        );
        let target = text.lines().next().unwrap().trim_start_matches("// ");
        insta::assert_snapshot!(disassembly(&[(stage, &text)], target));
    });
}

#[test]
fn what_a_desktop_image_gives_is_highp_by_default() {
    let reads = [
        ("uniform sampler2D source", "texture(source, uv)"),
        ("layout(rgba8) uniform image2D source", "imageLoad(source, ivec2(0))"),
        ("layout(input_attachment_index = 0) uniform subpassInput source", "subpassLoad(source)"),
    ];
    for (declaration, read) in reads {
        let ty = declaration.rsplit(' ').nth(1).unwrap();
        for default in ["", &format!("precision mediump {ty};")] {
            let source = format!(
                "#version 450\n{default} layout(binding = 0) {declaration}; \
                    layout(location = 0) in mediump vec2 uv;
                layout(location = 0) out float product; void main() {{ product = {read}.x * uv.x; \
                }}"
            );
            let text = disassembly(&[(Stage::Fragment, &source)], "vulkan1.0");
            let (id, _) = text.lines().find_map(|line| line.split_once(" = OpFMul")).unwrap();
            assert_eq!(
                text.contains(&format!("OpDecorate {id} RelaxedPrecision")),
                !default.is_empty(),
                "{text}"
            );
        }
    }
}

#[test]
fn types_that_are_only_stored_widen_implicitly() {
    let cases = [
        ("shader_16bit_storage", "float16_t", "float", "OpFConvert"),
        ("shader_16bit_storage", "f16vec2", "vec2", "OpFConvert"),
        ("shader_16bit_storage", "int16_t", "uint", "OpSConvert"),
        ("shader_8bit_storage", "uint8_t", "int", "OpUConvert"),
        ("bfloat16", "bfloat16_t", "float", "OpFConvert"),
    ];
    for (extension, from, to, conversion) in cases {
        let source = format!(
            "#version 450\n#extension GL_EXT_{extension} : require
            #extension GL_EXT_shader_explicit_arithmetic_types_int32 : require
            layout(binding = 0) buffer Data {{ {from} narrow; {to} wide; }};
            {to} widened() {{ return narrow; }}
            void main() {{ wide = narrow; wide += narrow; wide *= widened(); }}"
        );
        let text = disassembly(&[(Stage::Compute, &source)], "vulkan1.1");
        assert_eq!(text.matches(conversion).count(), 3, "{text}");
    }
}

/// The value of a constant expression, as the disassembler prints it.
fn folded(ty: &str, expression: &str) -> String {
    let source = format!(
        "#version 460\nlayout(constant_id = 0) const {ty} value = {expression}; void main() {{}}"
    );
    let text = disassembly(&[(Stage::Compute, &source)], "vulkan1.0");
    text.lines()
        .find(|line| line.starts_with("%value = "))
        .unwrap()
        .rsplit(' ')
        .next()
        .unwrap()
        .into()
}

#[test]
fn constant_expressions_have_their_values() {
    let cases = [
        ("int", "7 / -2 + (1 << 4) - (~0)", "14"),
        ("uint", "0u - 1u >> 28", "15"),
        ("int", "int[](1, 2, 3)[ivec2(0, 2).y] * vec3(1).length()", "9"),
        ("float", "(mat2(1, 2, 3, 4) * vec2(1, 10)).y", "42"),
        ("float", "mat3(mat2(5))[2][2] + determinant(mat2(2))", "5"),
        ("float", "16777216.0 + 1.0 - 16777216.0", "0"),
        ("double", "0.1", "0.10000000149011612"),
        ("uint", "packUnorm4x8(vec4(1, 0, 0, 0)) + bitfieldExtract(0xF0u, 4, 2)", "258"),
        ("int", "vec2(1, 2) == vec2(1, 2) ? ivec4(mat2(1.5, 2.5, 3.5, 4.5)).z : -1", "3"),
    ];
    for (ty, expression, value) in cases {
        assert_eq!(folded(ty, expression), value, "{expression}");
    }
}

#[test]
fn long_chains_need_little_stack() {
    let sum = vec!["x"; 20_000].join(" + ");
    let arms: String =
        (0..1500).map(|index| format!("if (x == {index}.0) x = 1.0; else ")).collect();
    let source = format!(
        "#version 450\nlayout(location = 0) out float x; void main() \
         {{ x = {sum}; {arms} x = 2.0; }}"
    );
    let compile = move || run(&[(Stage::Fragment, &source)], "vulkan1.0").modules.len();
    assert_eq!(
        std::thread::Builder::new().stack_size(512 << 10).spawn(compile).unwrap().join().unwrap(),
        1
    );
}

#[test]
fn line_in_a_macro_is_where_the_call_ends() {
    assert_eq!(folded("int", "\n#define LINE() __LINE__\nLINE(\n\n)"), "6");
}

#[test]
fn a_doubled_hash_ends_a_skipped_group() {
    assert_eq!(folded("int", "\n#if 0\n1\n##else\n2\n#endif\n"), "2");
}

#[test]
fn narrow_bit_fields_are_extracted_from_32_bits() {
    let source = "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types : require\n\
        void main() { int16_t grid; int offset; bitfieldExtract(grid, offset, 4); }";
    assert!(
        disassembly(&[(Stage::Compute, source)], "vulkan1.1").contains("OpBitFieldSExtract %int ")
    );
}

#[test]
fn a_specialized_workgroup_size_comes_before_a_matrix_of_that_scope() {
    let source = "#version 460\n#extension GL_NV_cooperative_matrix2 : require\n\
        layout(local_size_x_id = 0) in;\n\
        void main() { coopmat<float, gl_ScopeWorkgroup, 16, 16, gl_MatrixUseA> a; a = a; }";
    let text = disassembly(&[(Stage::Compute, source)], "vulkan1.3");
    assert!(
        text.find("OpSpecConstant ").unwrap() < text.find("OpTypeCooperativeMatrixKHR").unwrap()
    );
}

#[test]
fn the_deepest_nesting_fits_a_small_stack() {
    let nest = |open: &str, inner: &str, close: &str, depth: usize| {
        format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
    };
    let expressions = [
        ("sin(", ")"),
        ("f(", ")"),
        ("float(1.0 + ", ")"),
        ("x > 0.0 ? x : ", ""),
        ("x += ", ""),
        ("a[int(", ")]"),
        ("- ", ""),
    ];
    let statements = [
        ("if (x > 0.0) {", "}"),
        ("for (;x > 0.0;) {", "}"),
        ("switch (1) { default: ", "}"),
        ("{", "}"),
    ];
    let structs: String = (0..250).map(|n| format!("struct S{} {{ S{n} a; }};", n + 1)).collect();
    let start = format!(
        "#version 450\nstruct S0 {{ bool a; }}; {structs} layout(binding = 0) buffer B \
         {{ S250 s, t; float x, a[2]; }}; float f(float y) {{ return y; }}"
    );
    let accepted = |body: &dyn Fn(usize) -> String| {
        let compiles = |depth| {
            run(
                &[(
                    Stage::Fragment,
                    &format!("{start} void main() {{ s = t; s == t; {} }}", body(depth)),
                )],
                "vulkan1.0",
            )
            .modules
            .len()
                == 1
        };
        [256, 250, 125, 83, 62].into_iter().any(compiles)
    };

    let all = move || {
        expressions
            .iter()
            .all(|(open, close)| accepted(&|depth| nest(open, "x", close, depth) + ";"))
            && statements
                .iter()
                .all(|(open, close)| accepted(&|depth| nest(open, "x++;", close, depth)))
    };

    // The promise is for optimized builds, whose frames are several times smaller.
    let size = if cfg!(debug_assertions) { 4 << 20 } else { 512 << 10 };
    assert!(std::thread::scope(|scope| std::thread::Builder::new()
        .stack_size(size)
        .spawn_scoped(scope, all)
        .unwrap()
        .join()
        .unwrap()));
}

#[test]
fn vulkan_gets_an_array_of_arrays_of_resources_in_one_dimension() {
    let source = "#version 450
        layout(binding = 0) uniform sampler2D images[2][3];
        layout(binding = 1) buffer Data { vec4 value; int row; } data[4][5];
        void main() { data[3][2].value = textureLod(images[data[0][0].row][2], vec2(0), 0); }";
    let text = disassembly(&[(Stage::Compute, source)], "vulkan1.0");
    for expected in [
        "OpTypeArray %Data %uint_20",
        " %uint_6\n",
        "%data %uint_17 ",
        "OpIMul",
        " %uint_3\n",
        "OpIAdd %uint %uint_2",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
}

#[test]
fn the_addressing_model_follows_a_reference_type_that_is_only_declared() {
    let source = "#version 450\n#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Unused { int value; }; void main() {}";
    assert!(
        disassembly(&[(Stage::Compute, source)], "vulkan1.2")
            .contains("OpMemoryModel PhysicalStorageBuffer64")
    );
}

#[test]
fn an_intrinsic_that_no_grammar_knows_is_written_as_it_stands() {
    let source = "#version 450\n#extension GL_EXT_spirv_intrinsics : require
        spirv_instruction(id = 60000) void future(); void main() { future(); }";
    let unit = Unit::new(Source::new("a", source)).stage(Stage::Compute);
    assert!(
        compile(vec![unit], &Options::default(), &mut NoIncludes).modules[0]
            .words
            .contains(&(1 << 16 | 60000))
    );
}

#[test]
fn what_says_nothing_is_allowed() {
    let source = "#version 310 es\nlayout(binding = 0) uniform mediump Data { highp float x; };
        struct S { int a; }; void main() { vec2; S; }";
    assert!(!disassembly(&[(Stage::Compute, source)], "vulkan1.0").contains("RelaxedPrecision"));
    assert!(
        !run(&[(Stage::Vertex, "#version 100\nmat2 part = mat2(mat3(1.0));")], "check")
            .has_errors()
    );
}

#[test]
fn shared_variables_are_in_the_order_of_their_first_use_in_the_source() {
    let source =
        "#version 450\nshared int c, b, a; void set() { a = 1; } void main() { b = c; set(); }";
    let text = disassembly(&[(Stage::Compute, source)], "vulkan1.0");
    assert!(
        ["a", "b", "c"]
            .map(|name| text.find(&format!("%{name} = OpVariable")).unwrap())
            .is_sorted(),
        "{text}"
    );
}

#[test]
fn an_integer_becomes_a_half_that_is_only_stored() {
    let source = "#version 450\n#extension GL_EXT_shader_16bit_storage : require
        layout(binding = 0) buffer Data { float16_t narrow; }; \
        void main() { narrow = float16_t(3); }";
    let text = disassembly(&[(Stage::Compute, source)], "vulkan1.1");
    assert!(text.contains("OpFConvert %half %float_3"), "{text}");
}

#[test]
fn a_matrix_is_divided_by_a_scalar_with_one_division() {
    let source = "#version 450\nlayout(binding = 0) buffer Data { mat3 m; float s; }; \
        void main() { m /= s; }";
    let text = disassembly(&[(Stage::Compute, source)], "vulkan1.1");
    assert_eq!(
        ["OpFDiv", "OpFDiv %float %float_1 ", "OpMatrixTimesScalar"]
            .map(|op| text.matches(op).count()),
        [1; 3]
    );
}
