//! The passes that work on a whole module.

use spirant_opt::{KeepDebug, Level, OptimizeOptions, Pass, Preserve, optimize, passes_of_flag};

use crate::{Shader, after, count, listing, transformed, words};

fn specialized() -> Shader<'static> {
    Shader {
        notes: "OpDecorate %flag SpecId 1 OpDecorate %size SpecId 2 OpDecorate %gain SpecId 3",
        globals: "%flag = OpSpecConstantFalse %bool %size = OpSpecConstant %uint 4
            %gain = OpSpecConstant %float 1 %twice = OpSpecConstantOp %uint IMul %size %u2
            %all = OpSpecConstantComposite %uvec3 %twice %size %u1
            %first = OpSpecConstantOp %uint CompositeExtract %all 0",
        body: "OpStore %out %first",
        ..Shader::default()
    }
}

fn set(values: &[(u32, &str)]) -> Pass {
    Pass::SetSpecConstants(values.iter().map(|&(id, value)| (id, value.into())).collect())
}

#[test]
fn specialization_constants_are_set_frozen_and_folded() {
    let text = specialized().text();
    let values = set(&[(1, "true"), (2, "0x15"), (3, "2.5"), (9, "1")]);
    let result = after(std::slice::from_ref(&values), &text);
    assert!(
        ["OpSpecConstantTrue", "OpSpecConstant %uint 21", "OpSpecConstant %float 2.5"]
            .iter()
            .all(|declaration| result.contains(declaration))
    );
    assert_eq!(count(&after(&[Pass::FoldSpecConstants], &text), "OpSpecConstantOp"), 2);
    let result = after(&[values, Pass::FreezeSpecConstants, Pass::FoldSpecConstants], &text);
    assert!(result.contains("OpStore %out %uint_42") && !result.contains("Spec"), "{result}");
}

#[test]
fn a_value_that_does_not_fit_its_constant_is_refused() {
    for (id, value, expected) in
        [(1, "1", "is neither `true` nor `false`"), (2, "-1", "is out of range")]
    {
        let options = OptimizeOptions::default().passes(vec![set(&[(id, value)])]);
        let error = optimize(&words(&specialized().text()), &options).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!("the value `{value}` for specialization constant {id} {expected}")
        );
    }
}

#[test]
fn specialization_constants_are_set_by_their_bits() {
    let bits = vec![(1, vec![0x100]), (2, vec![21]), (3, vec![2.5f32.to_bits()]), (9, vec![])];
    let result = after(&[Pass::SetSpecConstantBits(bits)], &specialized().text());
    for expected in ["OpSpecConstantTrue", "OpSpecConstant %uint 21", "OpSpecConstant %float 2.5"] {
        assert!(result.contains(expected), "{result}");
    }

    let too_wide = Pass::SetSpecConstantBits(vec![(2, vec![1, 2])]);
    let error = optimize(&words(&specialized().text()), &OptimizeOptions::default().pass(too_wide));
    assert_eq!(
        error.unwrap_err().to_string(),
        "a value of 64 bits does not fit specialization constant 2"
    );
}

#[test]
fn narrow_and_wide_numbers_and_data_are_set_and_frozen() {
    let text = r#"OpCapability Shader OpCapability Linkage OpCapability Int16 OpCapability Int64
        OpCapability ConstantDataKHR OpExtension "SPV_KHR_constant_data"
        OpMemoryModel Logical GLSL450
        OpDecorate %narrow SpecId 1 OpDecorate %wide SpecId 2
        OpDecorate %data SpecId 3 OpDecorate %other SpecId 4
        %short = OpTypeInt 16 1 %ulong = OpTypeInt 64 0 %uint = OpTypeInt 32 0
        %two = OpConstant %uint 2 %pair = OpTypeArray %uint %two
        %narrow = OpSpecConstant %short 0 %wide = OpSpecConstant %ulong 0
        %data = OpSpecConstantDataKHR %pair 1 2 %other = OpSpecConstantDataKHR %pair 1 2"#;
    let bits = vec![(1, vec![0xFFFE]), (2, vec![1, 1]), (3, vec![7, 8])];
    let result = after(&[Pass::SetSpecConstantBits(bits), Pass::FreezeSpecConstants], text);
    for expected in ["%short -2\n", "%ulong 4294967297\n", " 7 8\n", " 1 2\n"] {
        assert!(result.contains(expected), "{result}");
    }
    assert!(!result.contains("Spec"), "{result}");
}

#[test]
fn a_replicated_composite_is_folded_once_its_part_is_frozen() {
    let text = r#"OpCapability Shader OpCapability Linkage OpCapability ReplicatedCompositesEXT
        OpExtension "SPV_EXT_replicated_composites" OpMemoryModel Logical GLSL450
        %uint = OpTypeInt 32 0 %uvec2 = OpTypeVector %uint 2 %part = OpSpecConstant %uint 3
        %both = OpSpecConstantCompositeReplicateEXT %uvec2 %part"#;
    assert!(after(&[Pass::FoldSpecConstants], text).contains("OpSpecConstantCompositeReplicate"));
    let result = after(&[Pass::FreezeSpecConstants, Pass::FoldSpecConstants], text);
    assert!(result.contains("OpConstantCompositeReplicateEXT %v2uint %uint_3"), "{result}");
}

#[test]
fn what_is_preserved_can_change_between_passes() {
    let shader = Shader {
        notes: "OpDecorate %size SpecId 2",
        globals: "%size = OpSpecConstant %uint 4",
        ..Shader::default()
    };
    let keep = Pass::Preserve(Preserve::default().spec_constants(true));
    let mut passes = vec![keep, Pass::DeadGlobals];
    assert_eq!(count(&after(&passes, &shader.text()), "OpSpecConstant"), 1);
    passes.extend([Pass::Preserve(Preserve::default()), Pass::DeadGlobals]);
    assert_eq!(count(&after(&passes, &shader.text()), "OpSpecConstant"), 0);
}

#[test]
fn a_flag_is_read_as_its_passes() {
    assert_eq!(passes_of_flag("-Os"), Ok(vec![Pass::Optimize(Level::Size)]));
    assert_eq!(passes_of_flag("--strip-reflect"), Ok(vec![Pass::StripNonSemantic]));
    assert_eq!(passes_of_flag("--set-spec-const-default-value=1:2"), Ok(vec![set(&[(1, "2")])]));
    for (flag, expected) in [
        ("-O=1", "`-O=1` is not the flag of a pass"),
        ("--ccp=1", "`--ccp` takes no value"),
        ("--loop-fusion=5", "`--loop-fusion` is not implemented"),
    ] {
        assert_eq!(passes_of_flag(flag).unwrap_err().to_string(), expected);
    }
}

#[test]
fn what_is_unused_goes_unless_it_is_preserved() {
    let shader = Shader {
        notes: "OpDecorate %data Binding 0 OpDecorate %size SpecId 2",
        globals: "%size = OpSpecConstant %uint 4",
        ..Shader::default()
    };
    let left = |preserve| {
        let text = transformed(
            &shader.text(),
            &OptimizeOptions::level(Level::Performance, KeepDebug::All).preserve(preserve),
        );
        ["Binding", "Input", "SpecId"].map(|word| text.contains(word))
    };

    assert_eq!(left(Preserve::default()), [false; 3]);
    assert_eq!(left(Preserve::default().bindings(true)), [true, false, false]);
    assert_eq!(left(Preserve::default().interface(true)), [false, true, false]);
    assert_eq!(left(Preserve::default().spec_constants(true)), [false, false, true]);
}

#[test]
fn a_workgroup_or_private_variable_that_nothing_reads_goes() {
    let shader = Shader {
        globals: "%p = OpTypePointer Private %uint %g = OpVariable %p Private",
        body: "OpStore %g %x",
        ..Shader::default()
    };
    assert_eq!(count(&shader.optimized(), "OpStore"), 0);
    let text = crate::optimized(
        r#"OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %g OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0
        %one = OpConstant %uint 1 %p = OpTypePointer Workgroup %uint %g = OpVariable %p Workgroup
        %main = OpFunction %void None %action %entry = OpLabel OpStore %g %one OpReturn
        OpFunctionEnd"#,
    );
    assert!(!text.contains("Workgroup"));
}

#[test]
fn the_names_of_the_interface_can_be_kept_alone() {
    let shader =
        Shader { body: "%p = OpAccessChain %cell %data %u0 %x OpStore %p %y", ..Shader::default() };
    let text = shader.text().replace("OpName %x ", "OpMemberName %Data 0 \"words\" OpName %x ");
    let result =
        transformed(&text, &OptimizeOptions::level(Level::Performance, KeepDebug::InterfaceNames));
    assert_eq!(
        ["\"data\"", "\"words\"", "\"out\"", "\"x\""].map(|name| count(&result, name)),
        [1, 1, 1, 0]
    );
}

#[test]
fn an_unused_capability_goes_and_leaves_what_it_implied() {
    let shader = Shader {
        capabilities:
            "OpCapability GroupNonUniformBallot OpCapability Float64 OpCapability ShaderClockKHR
            OpCapability Geometry OpExtension \"SPV_KHR_shader_clock\"",
        body: "%e = OpGroupNonUniformElect %bool %u3",
        ..Shader::default()
    };
    let text = after(&[Pass::TrimCapabilities], &shader.text());
    assert!(
        text.starts_with(
            "OpCapability Shader\nOpCapability GroupNonUniform\nOpCapability Geometry\n%"
        ),
        "{text}"
    );
}

#[test]
fn an_entry_point_can_list_only_what_it_uses() {
    let text = after(
        &[Pass::TrimInterfaces],
        &Shader { body: "OpStore %out %x", ..Shader::default() }.text(),
    );
    assert!(
        text.lines().any(|line| line.starts_with("OpEntryPoint") && line.ends_with(" %out")),
        "{text}"
    );
}

#[test]
fn decoration_groups_are_written_out_and_reflection_is_stripped() {
    let shader = Shader {
        capabilities: "OpExtension \"SPV_GOOGLE_hlsl_functionality1\"",
        notes: "OpDecorate %group RelaxedPrecision %group = OpDecorationGroup
            OpGroupDecorate %group %x %y OpGroupMemberDecorate %group %Data 0
            OpDecorateString %out UserSemantic \"SV_Target\"",
        ..Shader::default()
    };
    let text = after(&[Pass::StripNonSemantic], &shader.text());
    assert_eq!(count(&text, "RelaxedPrecision"), 3);
    assert!(["Group", "GOOGLE", "SV_Target"].iter().all(|word| !text.contains(word)), "{text}");
}

#[test]
fn canonical_ids_do_not_move_when_something_else_is_added() {
    let id_of_load = |globals| {
        let text = Shader { globals, ..Shader::default() }.text();
        let passes = [Pass::CanonicalizeIds, Pass::StripDebug(KeepDebug::None)];
        after(&passes, &text)
            .lines()
            .find(|line| line.contains("OpLoad %float"))
            .unwrap()
            .to_string()
    };
    assert_eq!(id_of_load(""), id_of_load("%extra = OpConstant %uint 77"));
}

#[test]
fn duplicates_are_removed_and_a_copy_between_them_stays_valid() {
    let shader = Shader {
        capabilities: "OpCapability Shader",
        globals: "%one = OpTypeStruct %uint %float %other = OpTypeStruct %uint %float",
        body: "%a = OpCompositeConstruct %one %x %f %b = OpCopyLogical %other %a",
        ..Shader::default()
    };
    let text = shader.text().replace("Version: 1.3", "Version: 1.4");
    let text = after(&[Pass::RemoveDuplicates], &text);
    assert_eq!(
        ["OpCapability", "OpTypeStruct", "OpCopyObject"].map(|op| count(&text, op)),
        [1, 2, 1]
    );
}

#[test]
fn trimming_an_interface_keeps_an_entry_point_whole_even_if_it_names_no_function() {
    let text = Shader::default().text().replace("Fragment %main", "Fragment %data");
    let options = OptimizeOptions::default().pass(Pass::TrimInterfaces).validation(None);
    let result = listing(&optimize(&words(&text), &options).unwrap());
    assert!(result.contains("OpEntryPoint Fragment %data \"main\"\n"), "{result}");
}
