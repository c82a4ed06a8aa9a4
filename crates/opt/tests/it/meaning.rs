//! What must survive optimization.

use spirant_opt::{KeepDebug, Level, OptimizeOptions};

use crate::{Shader, body, count, transformed};

/// Reads a buffer's word twice, with something in between.
fn loads_left(notes: &str, between: &str) -> usize {
    let body = format!(
        "%p = OpAccessChain %cell %data %u0 %x %a = OpLoad %uint %p {between}
         %b = OpLoad %uint %p %r = OpIMul %uint %a %b OpStore %out %r"
    );
    let shader = Shader {
        notes,
        globals: "%other = OpVariable %buffer StorageBuffer %semantics = OpConstant %uint 72",
        body: &body,
        ..Shader::default()
    };
    count(&shader.optimized(), "OpLoad") - 1
}

#[test]
fn a_buffer_is_read_again_after_anything_that_may_change_it() {
    assert_eq!(loads_left("", ""), 1);
    assert_eq!(loads_left("", "OpStore %fout %f1"), 1);
    for between in [
        "%q = OpAccessChain %cell %other %u0 %u1 OpStore %q %u1",
        "OpMemoryBarrier %u1 %semantics",
        "%q = OpAccessChain %cell %data %u0 %u1 %old = OpAtomicIAdd %uint %q %u1 %u0 %u1",
    ] {
        assert_eq!(loads_left("", between), 2, "{between}");
    }

    for notes in [
        "OpDecorate %data Volatile",
        "OpDecorate %data Coherent",
        "OpMemberDecorate %Data 0 Coherent",
    ] {
        assert_eq!(loads_left(notes, ""), 2, "{notes}");
    }
}

#[test]
fn a_volatile_access_stays_even_if_nothing_uses_it() {
    let text = body(
        "%p = OpAccessChain %cell %data %u0 %u0 %a = OpLoad %uint %p Volatile
         OpStore %p %u1 Volatile OpStore %p %u2",
    );
    assert_eq!((count(&text, "OpLoad"), count(&text, "OpStore")), (1, 2));
}

#[test]
fn a_store_is_dropped_only_if_the_next_one_overwrites_it_unread() {
    assert_eq!(count(&body("OpStore %out %x OpStore %out %y"), "OpStore"), 1);
    let through_alias =
        "%p = OpAccessChain %cell %data %u0 %x %q = OpAccessChain %cell %data %u0 %y
        OpStore %p %u1 %r = OpLoad %uint %q OpStore %p %r";
    assert_eq!(count(&body(through_alias), "OpStore"), 2);
}

#[test]
fn no_contraction_and_float_controls_stop_folding() {
    let shader = Shader {
        body: "%a = OpFDiv %float %f1 %f3 %b = OpFAdd %float %f %f0 %r = OpFMul %float %a %b
            OpStore %fout %r",
        ..Shader::default()
    };
    let left = |shader: Shader<'_>| ["OpFDiv", "OpFAdd"].map(|op| count(&shader.optimized(), op));
    assert_eq!(left(shader), [0, 0]);
    assert_eq!(
        left(Shader { notes: "OpDecorate %a NoContraction OpDecorate %b NoContraction", ..shader }),
        [1, 1]
    );
    for (mode, expected) in [("RoundingModeRTZ", [1, 1]), ("SignedZeroInfNanPreserve", [0, 1])] {
        let capabilities = &format!("OpCapability {mode} OpExtension \"SPV_KHR_float_controls\"");
        assert_eq!(
            left(Shader {
                capabilities,
                modes: &format!("OpExecutionMode %main {mode} 32"),
                ..shader
            }),
            expected
        );
    }
}

#[test]
fn non_uniform_and_relaxed_precision_pass_to_what_replaces_a_value() {
    let text = Shader {
        capabilities: "OpCapability ShaderNonUniform OpExtension \"SPV_EXT_descriptor_indexing\"",
        notes: "OpDecorate %copy NonUniform OpDecorate %v RelaxedPrecision",
        body: "%v = OpVariable %local Function --- %copy = OpCopyObject %uint %x OpStore %v %copy
            %c = OpIEqual %bool %x %y OpSelectionMerge %m DontFlatten OpBranchConditional %c %t %m
            %t = OpLabel OpStore %v %y OpBranch %m %m = OpLabel %r = OpLoad %uint %v
            OpStore %out %r",
        ..Shader::default()
    }
    .optimized();
    let phi = text.lines().find(|line| line.contains("OpPhi")).unwrap().split(' ').next().unwrap();
    assert!(
        text.contains("OpDecorate %x NonUniform")
            && text.contains(&format!("OpDecorate {phi} RelaxedPrecision")),
        "{text}"
    );
}

#[test]
fn derivatives_and_subgroup_operations_stay_in_their_blocks() {
    for operation in ["OpDPdx %float %f", "OpGroupNonUniformFAdd %float %u3 Reduce %f"] {
        let body = format!(
            "%a = {operation} %again = {operation} %c = OpFOrdLessThan %bool %a %again
             OpSelectionMerge %m None OpBranchConditional %c %t %m %t = OpLabel %b = {operation}
             OpBranch %m %m = OpLabel %r = OpPhi %float %a %entry %b %t OpStore %fout %r"
        );
        let text = Shader {
            capabilities: "OpCapability GroupNonUniformArithmetic",
            body: &body,
            ..Shader::default()
        }
        .optimized();
        assert_eq!(
            (count(&text, operation.split(' ').next().unwrap()), count(&text, "OpPhi")),
            (2, 1),
            "{text}"
        );
    }
}

#[test]
fn specialization_constants_stay_specializable() {
    let text = Shader {
        notes: "OpDecorate %flag SpecId 1 OpDecorate %size SpecId 2",
        globals: "%flag = OpSpecConstantFalse %bool %size = OpSpecConstant %uint 0",
        body: "OpSelectionMerge %m None OpBranchConditional %flag %t %m
            %t = OpLabel %r = OpIAdd %uint %x %size OpStore %out %r OpBranch %m %m = OpLabel",
        ..Shader::default()
    }
    .optimized();
    assert_eq!((count(&text, "SpecId"), count(&text, "OpIAdd")), (2, 1));
}

#[test]
fn blocks_keep_their_members_and_outputs_and_sample_inputs_stay() {
    let shader = Shader {
        capabilities: "OpCapability SampleRateShading",
        notes: "OpDecorate %B Block OpMemberDecorate %B 0 Offset 0 OpMemberDecorate %B 1 Offset 4
            OpDecorate %fin Sample",
        globals: "%B = OpTypeStruct %float %uint %pB = OpTypePointer StorageBuffer %B
            %block = OpVariable %pB StorageBuffer",
        body: "%p = OpAccessChain %cell %block %u1 OpStore %p %u1",
        ..Shader::default()
    };
    let text = transformed(&shader.text(), &OptimizeOptions::level(Level::Size, KeepDebug::None));
    assert!(text.contains("OpTypeStruct %float %uint"));
    assert_eq!(
        (
            text.matches("OpVariable %_ptr_Input").count(),
            text.matches("OpVariable %_ptr_Output").count()
        ),
        (1, 2)
    );
}

#[test]
fn an_instruction_without_a_rule_has_side_effects() {
    let text = Shader {
        capabilities: "OpCapability ShaderClockKHR OpCapability Int64
            OpExtension \"SPV_KHR_shader_clock\"",
        globals: "%long = OpTypeInt 64 0",
        body: "%a = OpReadClockKHR %long %u3 %b = OpReadClockKHR %long %u3",
        ..Shader::default()
    };
    assert_eq!(count(&text.optimized(), "OpReadClockKHR"), 2);
}

const DEBUG: &str = r#"OpCapability Shader OpExtension "SPV_KHR_non_semantic_info"
    %d = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %in %out %file = OpString "a.vert" %name = OpString "n"
    OpName %square "square" %void = OpTypeVoid %uint = OpTypeInt 32 0 %u0 = OpConstant %uint 0
    %u1 = OpConstant %uint 1 %u6 = OpConstant %uint 6 %u7 = OpConstant %uint 7
    %u32 = OpConstant %uint 32 %action = OpTypeFunction %void %unary = OpTypeFunction %uint %uint
    %pi = OpTypePointer Input %uint %po = OpTypePointer Output %uint
    %pl = OpTypePointer Function %uint %in = OpVariable %pi Input %out = OpVariable %po Output
    %source = OpExtInst %void %d DebugSource %file
    %unit = OpExtInst %void %d DebugCompilationUnit %u1 %u1 %source %u1
    %type = OpExtInst %void %d DebugTypeBasic %name %u32 %u6 %u0
    %signature = OpExtInst %void %d DebugTypeFunction %u0 %void
    %outer = OpExtInst %void %d DebugFunction %name %signature %source %u1 %u0 %unit %name %u0 %u1
    %inner = OpExtInst %void %d DebugFunction %name %signature %source %u6 %u0 %unit %name %u0 %u6
    %variable = OpExtInst %void %d DebugLocalVariable %name %type %source %u6 %u0 %inner %u0
    %expression = OpExtInst %void %d DebugExpression
    %main = OpFunction %void None %action %entry = OpLabel
    %s1 = OpExtInst %void %d DebugScope %outer
    %l1 = OpExtInst %void %d DebugLine %source %u7 %u7 %u0 %u0
    %x = OpLoad %uint %in %r = OpFunctionCall %uint %helper %x OpStore %out %r OpReturn
    OpFunctionEnd %helper = OpFunction %uint None %unary %a = OpFunctionParameter %uint
    %start = OpLabel %v = OpVariable %pl Function %s2 = OpExtInst %void %d DebugScope %inner
    %def = OpExtInst %void %d DebugFunctionDefinition %inner %helper
    %declare = OpExtInst %void %d DebugDeclare %variable %v %expression OpLine %file 42 3
    %square = OpIMul %uint %a %a OpStore %v %square %result = OpLoad %uint %v
    OpReturnValue %result OpFunctionEnd"#;

#[test]
fn debug_information_follows_inlined_code_and_promoted_variables() {
    let text = crate::optimized(DEBUG);
    assert_eq!((count(&text, "OpFunction"), count(&text, "DebugDeclare")), (1, 0));
    assert!(
        text.contains("DebugInlinedAt %uint_7 ") && text.contains(" 42 3\n%square = OpIMul"),
        "{text}"
    );
    assert!(
        text.lines().any(|line| line.contains("DebugValue") && line.contains("%square")),
        "{text}"
    );
}

#[test]
fn stripping_debug_information_leaves_no_trace() {
    let text = transformed(DEBUG, &OptimizeOptions::level(Level::Performance, KeepDebug::None));
    assert!(
        ["Debug", "OpString", "OpLine", "OpName", "OpExtension"]
            .iter()
            .all(|word| !text.contains(word)),
        "{text}"
    );
}

#[test]
fn a_declaration_among_the_parameters_is_kept_or_stripped() {
    let declaration =
        "%early = OpExtInst %void %d DebugDeclare %variable %a %expression %start = OpLabel";
    let text = DEBUG.replace("%start = OpLabel", declaration);
    assert_eq!(count(&crate::optimized(&text), "DebugDeclare"), 2);
    assert_eq!(
        count(
            &transformed(&text, &OptimizeOptions::level(Level::Size, KeepDebug::None)),
            "DebugDeclare"
        ),
        0
    );
}

#[test]
fn a_uniform_block_that_may_alias_a_buffer_is_read_again() {
    let shader = Shader {
        globals: "%U = OpTypeStruct %uint %pU = OpTypePointer Uniform %U
            %pu = OpTypePointer Uniform %uint %u = OpVariable %pU Uniform",
        body: "%p = OpAccessChain %pu %u %u0 %a = OpLoad %uint %p
            %q = OpAccessChain %cell %data %u0 %a OpStore %q %u1
            %b = OpLoad %uint %p OpStore %out %b",
        ..Shader::default()
    };
    for (aliased, loads) in [("", 1), ("OpDecorate %u Aliased", 2)] {
        let notes = &format!("OpDecorate %U Block OpMemberDecorate %U 0 Offset 0 {aliased}");
        assert_eq!(count(&Shader { notes, ..shader }.optimized(), "OpLoad"), loads);
    }
}

#[test]
fn a_debugger_is_told_the_whole_vector_after_a_store_to_a_variable_lane() {
    let types =
        "%vector = OpTypeVector %uint 2 %pv = OpTypePointer Function %vector %in = OpVariable";
    let text = DEBUG
        .replace("%in = OpVariable", types)
        .replace("%v = OpVariable %pl", "%v = OpVariable %pv")
        .replace(
            "OpStore %v %square %result = OpLoad %uint %v",
            "%p = OpAccessChain %pl %v %a OpStore %p %square %q = OpAccessChain %pl %v %u0
         %result = OpLoad %uint %q",
        );
    let text = crate::optimized(&text);
    let value = text
        .lines()
        .find(|line| line.contains("OpVectorInsertDynamic"))
        .unwrap()
        .split(' ')
        .next()
        .unwrap();
    assert!(
        text.lines().any(|line| line.contains("DebugValue") && count(line, value) == 1),
        "{text}"
    );
}
