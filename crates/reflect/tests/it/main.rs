//! Reflection of written modules, as typed data and in both reports.

mod types;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::{Value as Json, json};
use spirant_reflect::{MAX_DIMENSIONS, ReflectError, Value, VariableKind, reflect};
use spirant_spirv::Grammar;

const SCENE: &str = include_str!("scene.spvasm");

fn words(text: &str) -> Vec<u32> {
    spirant_asm::assemble(text.as_bytes(), Grammar::builtin(), &Default::default()).unwrap()
}

fn json(text: &str) -> Json {
    serde_json::from_str(&reflect(&words(text)).unwrap().to_json()).unwrap()
}

#[test]
fn tables() {
    insta::assert_snapshot!(reflect(&words(SCENE)).unwrap().to_string());
}

#[test]
fn json_has_the_fields_of_spirv_cross() {
    let report = json(SCENE);
    assert_eq!(report["entryPoints"][0]["workgroup_size"], json!([4, 2, 2]));
    assert_eq!(
        report["entryPoints"][0]["workgroup_size_is_spec_constant_id"],
        json!([true, false, false])
    );
    assert_eq!(report["entryPoints"][1], json!({"name": "shade", "mode": "frag"}));

    let camera = &report["ubos"][0];
    let items = &report["ssbos"][0];
    assert_eq!(
        [&camera["name"], &camera["block_size"], &camera["used_by"]],
        [&json!("Camera"), &json!(192), &json!(["cull", "shade"])]
    );
    assert_eq!(
        report["types"][camera["type"].as_str().unwrap()]["members"][0],
        json!({
            "name": "view", "type": "mat3x2", "offset": 0, "size": 32, "matrix_stride": 16,
            "row_major": true,
        })
    );
    assert_eq!(
        [&items["array"][0], &items["array_size_is_literal"], &items["count"]],
        [&json!(2), &json!([true, false]), &json!(16)]
    );
    assert_eq!([&items["readonly"], &items["used"]], [true, false]);

    assert_eq!(report["images"][0]["format"], "rgb10_a2ui");
    assert_eq!(report["textures"][0]["array"], json!([0]));
    assert_eq!(
        [&report["inputs"][0]["name"], &report["builtin_inputs"][0]["builtin"]],
        ["uv", "FragCoord"]
    );
    assert_eq!(report["push_constants"][0]["name"], "push");
}

#[test]
fn each_handle_has_its_kind_and_its_list() {
    let cases = [
        ("OpTypeSampler", VariableKind::Sampler, "separate_samplers", "sampler"),
        (
            "OpTypeImage %f Cube 0 1 0 1 Unknown",
            VariableKind::SampledImage,
            "separate_images",
            "textureCubeArray",
        ),
        (
            "OpTypeImage %f Buffer 0 0 0 2 R32f",
            VariableKind::StorageTexelBuffer,
            "images",
            "imageBuffer",
        ),
        (
            "OpTypeSampledImage %buffer",
            VariableKind::UniformTexelBuffer,
            "textures",
            "samplerBuffer",
        ),
        (
            "OpTypeImage %f SubpassData 0 0 1 2 Unknown",
            VariableKind::InputAttachment,
            "subpass_inputs",
            "subpassInputMS",
        ),
        (
            "OpTypeAccelerationStructureKHR",
            VariableKind::AccelerationStructure,
            "acceleration_structures",
            "accelerationStructureNV",
        ),
        ("OpTypeVector %f 3", VariableKind::PlainUniform, "uniforms", "vec3"),
    ];

    for (declaration, kind, list, name) in cases {
        let text = format!(
            "%f = OpTypeFloat 32  %buffer = OpTypeImage %f Buffer 0 0 0 1 Unknown
             %t = {declaration}
             %p = OpTypePointer UniformConstant %t  %v = OpVariable %p UniformConstant"
        );
        assert_eq!(reflect(&words(&text)).unwrap().variables[0].kind, kind);
        assert_eq!(json(&text)[list][0]["type"], name);
    }
}

#[test]
fn defaults_have_the_value_of_their_type() {
    let cases = [
        ("OpTypeBool", "OpSpecConstantTrue %t", "bool", Value::Bool(true)),
        ("OpTypeInt 16 1", "OpSpecConstant %t -3", "int16_t", Value::Signed(-3)),
        ("OpTypeInt 64 0", "OpSpecConstant %t 0x100000000", "uint64_t", Value::Unsigned(1 << 32)),
        ("OpTypeFloat 16", "OpSpecConstant %t 1.5", "float16_t", Value::Float(1.5)),
        ("OpTypeFloat 64", "OpSpecConstant %t 0.1", "double", Value::Float(0.1)),
    ];
    for (ty, constant, name, value) in cases {
        let reflection =
            reflect(&words(&format!("OpDecorate %c SpecId 7  %t = {ty}  %c = {constant}")))
                .unwrap();
        let constant = &reflection.specialization_constants[0];
        assert_eq!((constant.constant_id, constant.ty.name(), constant.default), (7, name, value));
    }
}

#[test]
fn names_stay_text() {
    let name = "a\u{1b}[2J\n\u{9b}\u{202e}é";
    let reflection = reflect(&words(&format!("OpEntryPoint Vertex %f \"{name}\""))).unwrap();
    assert!(reflection.to_string().contains(r"a\u{1b}[2J\n\u{9b}\u{202e}é"));
    let text = reflection.to_json();
    assert!(text.chars().all(|c| c == '\n' || c == ' ' || c.is_ascii_graphic()));
    assert_eq!(serde_json::from_str::<Json>(&text).unwrap()["entryPoints"][0]["name"], name);
}

#[test]
fn too_many_dimensions_are_refused() {
    let nested = |count: usize| {
        let arrays: String =
            (0..count).map(|i| format!("%a{} = OpTypeRuntimeArray %a{i}\n", i + 1)).collect();
        reflect(&words(&format!("%a0 = OpTypeBool\n{arrays}%s = OpTypeStruct %a{count}")))
    };
    assert!(nested(MAX_DIMENSIONS).is_ok());
    assert!(matches!(nested(MAX_DIMENSIONS + 1), Err(ReflectError::TooManyDimensions(_))));
}

#[test]
fn groups_that_stand_for_too_many_decorations_are_refused() {
    let stated = "OpDecorate %group Flat ".repeat(2000);
    let targets = "%target ".repeat(2000);
    let text = format!("{stated} %group = OpDecorationGroup OpGroupDecorate %group {targets}");
    assert_eq!(reflect(&words(&text)), Err(ReflectError::TooManyDecorations));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_module_gives_an_error_or_well_formed_reports(
        changes in prop::collection::vec(
            (any::<Index>(), prop_oneof![0..80u32, any::<u32>()]),
            1..4,
        ),
    ) {
        let mut words = words(SCENE);
        for (place, value) in changes {
            *place.get_mut(&mut words) = value;
        }
        if let Ok(reflection) = reflect(&words) {
            prop_assert!(serde_json::from_str::<Json>(&reflection.to_json()).is_ok());
            prop_assert!(reflection.to_string().chars().all(|c| c == '\n' || !c.is_control()));
        }
    }
}

/// The count of an array of samplers whose length is `%n`. `%x` is 3 unless it is specialized.
fn count_of(expressions: &str) -> Option<u64> {
    let text = format!(
        "OpDecorate %x SpecId 0
        %bool = OpTypeBool %int = OpTypeInt 32 1 %long = OpTypeInt 64 1 %byte = OpTypeInt 8 0
        %ivec2 = OpTypeVector %int 2 %lvec2 = OpTypeVector %long 2 %bvec2 = OpTypeVector %bool 2
        %zero = OpConstant %int 0 %two = OpConstant %int 2 %x = OpSpecConstant %int 3
        %list = OpTypeArray %ivec2 %two %Pair = OpTypeStruct %int %list %null = OpConstantNull %Pair
        %v = OpSpecConstantComposite %ivec2 %x %two
        %twos = OpConstantCompositeReplicateEXT %ivec2 %two
        {expressions}
        %sampler = OpTypeSampler %array = OpTypeArray %sampler %n
        %pointer = OpTypePointer UniformConstant %array
        %samplers = OpVariable %pointer UniformConstant"
    );
    // `Do` keeps the rows below short.
    json(&text.replace("= Do ", "= OpSpecConstantOp "))["separate_samplers"][0]["count"].as_u64()
}

#[test]
fn every_kind_of_specialization_expression_gives_a_count() {
    let rows = [
        ("%w = Do %ivec2 IMul %v %twos %n = Do %int CompositeExtract %w 0", Some(6)),
        (
            "%w = Do %ivec2 VectorShuffle %twos %v 0xFFFFFFFF 2
          %n = Do %int CompositeExtract %w 1",
            Some(3),
        ),
        ("%w = Do %ivec2 CompositeInsert %x %twos 1 %n = Do %int CompositeExtract %w 1", Some(3)),
        (
            "%w = Do %lvec2 SConvert %v %l = Do %long CompositeExtract %w 0
          %n = Do %byte UConvert %l",
            Some(3),
        ),
        (
            "%b = Do %bvec2 SGreaterThan %v %twos %s = Do %ivec2 ShiftLeftLogical %v %twos
          %w = Do %ivec2 Select %b %s %v %n = Do %int CompositeExtract %w 0",
            Some(12),
        ),
        (
            "%p = Do %Pair CompositeInsert %v %null 1 1 %q = Do %Pair CompositeInsert %two %p 1 0 0
          %l = Do %list CompositeExtract %q 1
          %a = Do %ivec2 CompositeExtract %l 0 %b = Do %ivec2 CompositeExtract %l 1
          %w = Do %ivec2 IAdd %a %b %n = Do %int CompositeExtract %w 0",
            Some(5),
        ),
        // An undefined value does no harm where it is not chosen.
        (
            "%bad = Do %int SDiv %x %zero %b = Do %bool IEqual %x %zero
          %n = Do %int Select %b %bad %x",
            Some(3),
        ),
        ("%n = Do %int SDiv %x %zero", None),
        // This one is made of itself.
        ("%p = Do %Pair CompositeInsert %x %p 0 %n = Do %int CompositeExtract %p 1 0 0", None),
    ];

    for (expressions, count) in rows {
        assert_eq!(count_of(expressions), count, "{expressions}");
    }
}

#[test]
fn a_workgroup_size_may_be_an_expression() {
    let text = r#"OpEntryPoint MeshEXT %main "main" OpDecorate %size BuiltIn WorkgroupSize
        %uint = OpTypeInt 32 0 %uvec3 = OpTypeVector %uint 3
        %x = OpSpecConstant %uint 4 %one = OpConstant %uint 1
        %half = OpSpecConstantComposite %uvec3 %x %one %one
        %size = OpSpecConstantOp %uvec3 IAdd %half %half"#;
    assert_eq!(json(text)["entryPoints"][0]["workgroup_size_default"], json!([8, 2, 2]));
}
