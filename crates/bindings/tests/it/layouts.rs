//! Layouts that need care, and those that have no structure.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use spirant::reflect::{Pipeline, Reflection};
use spirant_bindings::{BindingsOptions, HostLanguage, generate};

use crate::{LANGUAGES, SCENE, assert_compiles, bindings, compile, try_bindings};

/// The fields of a structure of Rust, on one line.
fn fields(code: &str, name: &str) -> String {
    let (_, rest) = code.split_once(&format!("pub struct {name} {{")).expect(name);
    let lines = rest.split('}').next().unwrap().lines();
    lines.filter_map(|line| line.trim().strip_prefix("pub ")).collect::<Vec<_>>().join(" ")
}

fn shader(name: &str, declarations: &str) -> Vec<u32> {
    compile(name, &format!("#version 460\n{declarations}\nvoid main() {{}}"))
}

#[test]
fn a_structure_is_one_type_for_each_layout() {
    let declarations = "struct S { float x; vec2 v[1]; };
        layout(std140, binding = 0) buffer A { S one; S many[2]; };
        layout(std430, binding = 1) buffer B { S other; };";
    let code = bindings(&shader("a.comp", declarations), HostLanguage::Rust);
    assert_eq!(fields(&code, "A"), "one: S, many: [S; 2],");
    assert_eq!(fields(&code, "S"), "x: f32, _pad0: [u8; 12], v: [PaddedVec2; 1],");
    assert_eq!(fields(&code, "B"), "other: S_2,");
    assert_eq!(fields(&code, "S_2"), "x: f32, _pad0: [u8; 4], v: [[f32; 2]; 1],");
}

#[test]
fn a_runtime_array_of_structures_starts_empty() {
    let declarations = "struct S { float x; };
        layout(std430, binding = 0) buffer Long { uint counts[64]; S rest[]; };";
    let code = bindings(&shader("a.comp", declarations), HostLanguage::Rust);
    assert!(code.contains("counts: [0; 64],") && code.contains("rest: [],"), "{code}");
}

#[test]
fn stages_share_a_structure_that_has_the_members_of_all() {
    let block = |members| format!("layout(push_constant) uniform P {{ {members} }};");
    let vertex = shader("a.vert", &block("vec4 a; float b[1];"));
    let fragment = shader("a.frag", &block("layout(offset = 16) float b[2]; int c;"));
    let code = try_bindings(&[vertex, fragment], HostLanguage::Rust).unwrap();
    assert_eq!(fields(&code, "P"), "a: [f32; 4], b: [f32; 2], c: i32,");
    assert!(!code.contains("P_2"));
}

#[test]
fn a_block_that_only_a_cast_reaches_has_a_structure() {
    let source = "#version 460
        #extension GL_EXT_buffer_reference : require
        #extension GL_EXT_buffer_reference_uvec2 : require
        layout(buffer_reference) buffer Far { int x; };
        void main() { Far(uvec2(8)).x = 1; }";
    let words = compile("a.comp", source);
    assert_eq!(fields(&bindings(&words, HostLanguage::Rust), "Far"), "x: i32,");
}

/// A storage block `B` of these member types, which the decorations and types before it describe.
fn assembled(before: &str, members: &str) -> Vec<u32> {
    let text = format!(
        r#"OpEntryPoint GLCompute %main "main" OpName %B "B" OpDecorate %v Binding 0
        OpMemberName %B 0 "a" OpMemberName %B 1 "b" OpMemberDecorate %B 0 Offset 0
        %int = OpTypeInt 32 1 %two = OpConstant %int 2 %double = OpTypeFloat 64
        {before} %B = OpTypeStruct {members}
        %p = OpTypePointer StorageBuffer %B %v = OpVariable %p StorageBuffer"#
    );
    spirant::assemble(&text).unwrap()
}

#[test]
fn a_member_may_start_in_the_padding_of_an_array() {
    let before = "OpMemberDecorate %B 1 Offset 28 OpDecorate %a ArrayStride 16 OpName %S \"S\"
        OpMemberDecorate %S 0 Offset 0 OpMemberDecorate %S 1 Offset 8
        %S = OpTypeStruct %double %int %a = OpTypeArray %S %two";
    let words = assembled(before, "%a %int");
    let code = bindings(&words, HostLanguage::Rust);
    assert_eq!(fields(&code, "B"), "a: SplitS, b: i32,");
    assert_eq!(fields(&code, "SplitS"), "first: [S; 1], last: S_2,");
    for language in LANGUAGES {
        assert_compiles(&bindings(&words, language), language);
    }
}

#[test]
fn what_has_no_layout_is_an_error_that_names_the_member() {
    let array =
        |stride: u32| format!("OpDecorate %a ArrayStride {stride} %a = OpTypeArray %int %two");
    let runtime = "OpDecorate %a ArrayStride 4 %a = OpTypeRuntimeArray %int";
    let cases = [
        ("".into(), "%int %int", "`B.b` has no offset"),
        ("OpMemberDecorate %B 1 Offset 2".into(), "%int %int", "`B.a` overlaps what follows it"),
        (array(2), "%a", "`B.a` overlaps what follows it"),
        (array(0), "%a", "`B.a` has no stride"),
        (array(1 << 31), "%a", "`B.a` ends 4 GiB or more into its block"),
        ("%b = OpTypeBool".into(), "%b", "`B.a` has a type that no buffer can hold"),
        ("%a = OpTypeArray %int %none".into(), "%a", "`B.a` is an array whose length is not known"),
        (format!("OpMemberDecorate %B 1 Offset 8 {runtime}"), "%a %int", "does not end its block"),
        ("".into(), "%B", "deeper than the limit of 63"),
    ];
    for (before, members, part) in cases {
        let error = try_bindings(&[assembled(&before, members)], HostLanguage::C).unwrap_err();
        assert!(
            error.to_string().starts_with("a.spv: `B.") && error.message.contains(part),
            "{error}"
        );
    }
}

#[test]
fn work_is_limited() {
    // At each level, an array ends within the padding of the array in it.
    let mut before = String::from("%a0 = OpTypeInt 8 0 %one = OpConstant %int 1");
    for level in 1..60 {
        let inner = level - 1;
        before += &format!(" OpDecorate %a{level} ArrayStride {}", 100 - level);
        before += &format!(" %a{level} = OpTypeArray %a{inner} %one");
    }
    let error = try_bindings(&[assembled(&before, "%a59")], HostLanguage::C).unwrap_err();
    assert!(error.message.contains("past the limit of 1048576"), "{error}");
}

#[test]
fn no_damage_to_a_module_causes_a_panic() {
    let original = compile("a.comp", SCENE);
    let word = prop_oneof![0..80_u32, Just(u32::MAX), Just(1 << 31)];
    let config = ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 1000, ..Default::default() };
    proptest!(config, |(changes in prop::collection::vec((any::<Index>(), word), 1..4))| {
        let mut words = original.clone();
        for (place, value) in changes {
            *place.get_mut(&mut words[5..]) = value;
        }
        let twice = |own: Reflection| Pipeline::new([("a", own.clone()), ("b", own)]);
        let pipeline = spirant::reflect(&words).map(twice);
        if let Ok(Ok(pipeline)) = pipeline {
            let code = generate(&pipeline, &BindingsOptions::new(HostLanguage::Rust));
            prop_assert!(code.is_err() || code.is_ok_and(|code| code.is_ascii()));
        }
    });
}
