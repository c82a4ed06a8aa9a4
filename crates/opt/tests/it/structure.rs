//! Inlining, unrolling and control flow, and their budgets.

use spirant_opt::{KeepDebug, Level, OptimizeError, OptimizeOptions, Pass, optimize};

use crate::{Shader, after, body, count, optimized, transformed, words};

fn counted_loop(control: &str, bound: &str, work: &str) -> String {
    format!(
        "OpBranch %header %header = OpLabel %i = OpPhi %uint %u0 %entry %next %latch
         %more = OpULessThan %bool %i {bound} OpLoopMerge %end %latch {control}
         OpBranchConditional %more %latch %end %latch = OpLabel {work} %next = OpIAdd %uint %i %u1
         OpBranch %header %end = OpLabel"
    )
}

const STORE: &str = "%p = OpAccessChain %cell %data %u0 %i OpStore %p %x";

#[test]
fn a_loop_is_unrolled_where_the_source_asks_and_the_budget_allows() {
    let shape = |control, bound, level| {
        let body = counted_loop(control, bound, STORE);
        let shader = Shader {
            globals: "%huge = OpConstant %uint 1000000",
            body: &body,
            ..Shader::default()
        };
        let text = transformed(&shader.text(), &OptimizeOptions::level(level, KeepDebug::All));
        (count(&text, "OpLoopMerge"), count(&text, "OpStore"))
    };

    assert_eq!(shape("Unroll", "%u3", Level::Performance), (0, 3));
    assert_eq!(shape("None", "%u1", Level::Performance), (0, 1));
    assert_eq!(shape("None", "%u0", Level::Performance), (0, 0));
    for (control, bound) in
        [("None", "%u3"), ("Unroll", "%y"), ("Unroll", "%huge"), ("DontUnroll", "%u1")]
    {
        assert_eq!(shape(control, bound, Level::Performance), (1, 1));
    }
    assert_eq!(shape("Unroll", "%u3", Level::Size), (1, 1));
}

#[test]
fn what_every_trip_computes_alike_leaves_only_a_loop_that_asks_to_be_unrolled() {
    let is_hoisted = |control, op: &str| {
        let work =
            format!("%v = {op} %uint %x %y  %p = OpAccessChain %cell %data %u0 %i OpStore %p %v");
        let text = body(&counted_loop(control, "%y", &work));
        text.find(op).unwrap() < text.find("OpPhi").unwrap()
    };
    assert!(is_hoisted("Unroll", "OpIMul"));
    assert!(!is_hoisted("None", "OpIMul"));
    // The loop may have no trip, and the divisor may be zero.
    assert!(!is_hoisted("Unroll", "OpUDiv"));
}

#[test]
fn a_loop_without_effects_goes_but_one_that_waits_on_memory_stays() {
    assert_eq!(count(&body(&counted_loop("None", "%x", "")), "OpLabel"), 1);
    let waiting = counted_loop(
        "None",
        "%x",
        "%p = OpAccessChain %cell %data %u0 %u0 %flag = OpLoad %uint %p",
    );
    let text = Shader { notes: "OpDecorate %data Coherent", body: &waiting, ..Shader::default() }
        .optimized();
    assert_eq!(count(&text, "OpLoopMerge"), 1);
}

fn early_exit(exit: &str) -> String {
    format!(
        "%helper = OpFunction %uint None %unary %a = OpFunctionParameter %uint %start = OpLabel
         %c = OpIEqual %bool %a %u2 OpSelectionMerge %m None OpBranchConditional %c %t %m
         %t = OpLabel {exit} %m = OpLabel OpReturnValue %a OpFunctionEnd"
    )
}

#[test]
fn an_early_return_becomes_a_select() {
    let body = "%r = OpFunctionCall %uint %helper %x OpStore %out %r";
    let text = Shader { body, functions: &early_exit("OpReturnValue %u3"), ..Shader::default() }
        .optimized();
    assert_eq!((count(&text, "OpLabel"), count(&text, "OpSelect")), (1, 1), "{text}");
}

#[test]
fn a_select_is_decided_by_a_branch_on_its_condition() {
    let text = body(
        "%c = OpULessThan %bool %x %y  OpSelectionMerge %end None  OpBranchConditional %c %yes %no
         %yes = OpLabel %a = OpSelect %uint %c %u1 %u2  OpStore %out %a  OpBranch %end
         %no = OpLabel %b = OpSelect %float %c %f1 %f3  OpStore %fout %b  OpBranch %end
         %end = OpLabel %d = OpSelect %uint %c %x %y  %p = OpAccessChain %cell %data %u0 %u0
         OpStore %p %d",
    );
    assert!(
        text.contains("OpStore %out %uint_1") && text.contains("OpStore %fout %float_3"),
        "{text}"
    );
    assert_eq!(count(&text, "OpSelect"), 1, "{text}");
}

#[test]
fn a_call_in_a_continue_construct_is_inlined_unless_it_can_kill() {
    let calls_left = |body: &str, exit| {
        count(
            &Shader { body, functions: &early_exit(exit), ..Shader::default() }.optimized(),
            "OpFunctionCall",
        )
    };
    let call = "%r = OpFunctionCall %uint %helper %x OpStore %out %r";
    assert_eq!(calls_left(call, "OpKill"), 0);
    assert_eq!(calls_left(&counted_loop("None", "%y", call), "OpReturnValue %u3"), 0);
    assert_eq!(calls_left(&counted_loop("None", "%y", call), "OpKill"), 1);
}

#[test]
fn a_wrapped_kill_is_all_that_stays_of_a_call_in_a_continue_construct() {
    let call = "%r = OpFunctionCall %uint %helper %x OpStore %out %r";
    let wrapped = |body: &str| {
        let shader = Shader { body, functions: &early_exit("OpKill"), ..Shader::default() };
        after(&[Pass::WrapKills, Pass::WrapKills, Pass::Optimize(Level::Size)], &shader.text())
    };
    let text = wrapped(&counted_loop("None", "%y", call));
    assert_eq!(
        [count(&text, "OpFunctionCall"), count(&text, "OpKill"), count(&text, "OpReturnValue")],
        [1, 1, 0]
    );
    assert_eq!(count(&wrapped(call), "OpFunctionCall"), 0);
}

#[test]
fn returns_are_merged_on_request() {
    let text = Shader { functions: &early_exit("OpReturnValue %u3"), ..Shader::default() }.text();
    assert_eq!(
        [&[][..], &[Pass::MergeReturns]]
            .map(|passes| count(&after(passes, &text), "OpReturnValue")),
        [2, 1]
    );
}

#[test]
fn a_sampled_image_follows_its_use_past_an_inlined_call() {
    let shader = Shader {
        globals: "%image = OpTypeImage %float 2D 0 0 0 1 Unknown %sampler = OpTypeSampler
            %both = OpTypeSampledImage %image %pi = OpTypePointer UniformConstant %image
            %ps = OpTypePointer UniformConstant %sampler
            %texture = OpVariable %pi UniformConstant %filter = OpVariable %ps UniformConstant
            %vec2 = OpTypeVector %float 2 %vec4 = OpTypeVector %float 4
            %uv = OpConstantNull %vec2",
        body: "%i = OpLoad %image %texture %s = OpLoad %sampler %filter
            %is = OpSampledImage %both %i %s %r = OpFunctionCall %uint %helper %x
            %texel = OpImageSampleImplicitLod %vec4 %is %uv
            %red = OpCompositeExtract %float %texel 0 OpStore %fout %red",
        functions: &early_exit("OpKill"),
        ..Shader::default()
    };
    let text = shader.optimized();
    assert_eq!((count(&text, "OpFunctionCall"), count(&text, "OpSampledImage")), (0, 1));
}

/// A shader whose function `n` has this body, which calls `%callee`, for each `n` below `depth`.
fn call_tree(depth: usize, code: &str) -> String {
    let function = |n: usize, code: &str| {
        let code =
            code.replace("%callee", &format!("%h{}", n + 1)).replace('$', &format!("%n{n}_"));
        format!(
            "%h{n} = OpFunction %uint None %unary %n{n}_a = OpFunctionParameter %uint
             %n{n}_entry = OpLabel {code} OpFunctionEnd\n"
        )
    };

    let last = function(
        depth,
        "$p = OpAccessChain %cell %data %u0 $a $r = OpAtomicIAdd %uint $p %u1 %u0 $a
         OpReturnValue $r",
    );
    let functions = (0..depth).map(|n| function(n, code)).collect::<String>() + &last;
    Shader { body: "%r = OpFunctionCall %uint %h0 %x", functions: &functions, ..Shader::default() }
        .text()
}

#[test]
fn a_call_tree_that_doubles_at_each_level_stays_as_calls() {
    let code = "$b = OpFunctionCall %uint %callee $a $r = OpFunctionCall %uint %callee $b
        OpReturnValue $r";
    assert_eq!(count(&crate::optimized(&call_tree(5, code)), "OpAtomicIAdd"), 32);
    assert!(crate::optimized(&call_tree(100, code)).lines().count() < 5000);
}

#[test]
fn inlining_keeps_within_the_limit_on_nesting_and_a_small_stack() {
    let code = "$c = OpIEqual %bool $a %u1 OpSelectionMerge $m None OpBranchConditional $c $t $m
        $t = OpLabel $n = OpIAdd %uint $a %u1 $r = OpFunctionCall %uint %callee $n OpBranch $m
        $m = OpLabel OpReturnValue $a";
    let thread = std::thread::Builder::new().stack_size(256 << 10);
    let text = thread.spawn(|| crate::optimized(&call_tree(2500, code))).unwrap().join().unwrap();
    assert_eq!(count(&text, "OpFunctionCall"), 2);
}

#[test]
fn a_kernel_may_recurse_and_have_unstructured_flow() {
    let text = crate::optimized(
        r#"OpCapability Kernel OpCapability Addresses OpCapability Linkage
        OpMemoryModel Physical64 OpenCL OpDecorate %f LinkageAttributes "f" Export
        %uint = OpTypeInt 32 0 %bool = OpTypeBool %type = OpTypeFunction %uint %uint
        %p = OpTypePointer Function %uint %one = OpConstant %uint 1
        %f = OpFunction %uint None %type %x = OpFunctionParameter %uint
        %entry = OpLabel %v = OpVariable %p Function %one %c = OpIEqual %bool %x %one
        OpBranchConditional %c %a %b %a = OpLabel %old = OpLoad %uint %v
        %new = OpFunctionCall %uint %f %old OpStore %v %new OpBranch %b
        %b = OpLabel %now = OpLoad %uint %v %d = OpULessThan %bool %now %x
        OpBranchConditional %d %a %end %end = OpLabel OpReturnValue %now OpFunctionEnd"#,
    );
    assert_eq!(["OpVariable", "OpPhi", "OpFunctionCall"].map(|op| count(&text, op)), [0, 2, 1]);
}

#[test]
fn a_module_that_passes_could_not_survive_is_refused() {
    let options = OptimizeOptions::level(Level::Performance, KeepDebug::All);
    for (shader, expected) in [
        (Shader { body: "OpStore %out %nothing", ..Shader::default() }, "which is not defined"),
        (Shader { body: "OpBranch %x %l = OpLabel", ..Shader::default() }, "not a later block"),
        (Shader { body: "%l = OpLabel", ..Shader::default() }, "is inside a block"),
        (Shader { body: "OpReturn", ..Shader::default() }, "outside its blocks"),
        (Shader { body: "%z = OpUndef %x", ..Shader::default() }, "not a type"),
        (
            Shader { functions: "%g = OpFunction %void None %action", ..Shader::default() },
            "has no end",
        ),
        (
            Shader { globals: "%loop = OpTypeStruct %loop", ..Shader::default() },
            "declared after it",
        ),
    ] {
        let error = optimize(&words(&shader.text()), &options).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
    }
    let result = optimize(&words(&Shader::default().text()), &options.max_id_bound(4));
    assert!(matches!(result, Err(OptimizeError::TooLarge(_))));
}

#[test]
fn a_block_that_nothing_reaches_may_use_an_id_of_another_function() {
    let functions = "%g = OpFunction %void None %action %start = OpLabel OpReturn
        %never = OpLabel OpStore %out %x OpReturn OpFunctionEnd";
    assert_eq!(count(&Shader { functions, ..Shader::default() }.optimized(), "OpFunction"), 2);
}

#[test]
fn many_variables_times_many_cases_do_not_all_become_phis() {
    let each = |template: &str| {
        (0..1500).map(|n| template.replace('$', &n.to_string())).collect::<String>()
    };
    let text = body(&format!(
        "{} --- OpSelectionMerge %m None OpSwitch %x %m {} {} %m = OpLabel {}",
        each("%v$ = OpVariable %local Function %u0\n"),
        each("$ %c$ "),
        each("%c$ = OpLabel OpStore %v$ %y OpBranch %m\n"),
        each("%r$ = OpLoad %uint %v$ %p$ = OpAccessChain %cell %data %u0 %r$ OpStore %p$ %x\n"),
    ));
    assert!((1..750).contains(&count(&text, "OpPhi")));
}

#[test]
fn debug_information_may_follow_a_terminator() {
    let text = r#"OpCapability Shader %debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1 %void = OpTypeVoid %action = OpTypeFunction %void
        %main = OpFunction %void None %action %start = OpLabel OpReturn
        %late = OpExtInst %void %debug DebugNoScope OpFunctionEnd"#;
    assert_eq!(count(&optimized(text), "OpReturn"), 1);
}

#[test]
fn an_arm_that_leads_into_the_other_does_not_become_the_merge_block() {
    for second_arm in ["%kill", "%other"] {
        let text = body(&format!(
            "%is_small = OpULessThan %bool %x %u3 OpSelectionMerge %never None
             OpBranchConditional %is_small %arm {second_arm}
             %arm = OpLabel  OpStore %out %x  OpBranch %kill  %other = OpLabel  OpStore %out %y
             OpBranch %kill  %kill = OpLabel  OpKill  %never = OpLabel"
        ));
        assert_eq!([count(&text, "OpKill"), count(&text, "OpUnreachable")], [1, 1]);
    }
}

#[test]
fn a_count_that_is_invalid_as_a_constant_stays_an_instruction() {
    let copies = |vertices: u32| {
        let text = optimized(&format!(
            r#"OpCapability MeshShadingEXT OpExtension "SPV_EXT_mesh_shader"
            OpMemoryModel Logical GLSL450 OpEntryPoint MeshEXT %main "main"
            OpExecutionMode %main LocalSize 1 1 1 OpExecutionMode %main OutputPoints
            OpExecutionMode %main OutputVertices 8 OpExecutionMode %main OutputPrimitivesEXT 4
            %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0
            %one = OpConstant %uint 1 %less = OpConstant %uint {}
            %main = OpFunction %void None %action %entry = OpLabel
            %count = OpIAdd %uint %less %one OpSetMeshOutputsEXT %count %one OpReturn
            OpFunctionEnd"#,
            vertices - 1
        ));
        count(&text, "OpCopyObject")
    };
    assert_eq!([8, 9].map(copies), [0, 1]);
}

#[test]
fn an_untyped_chain_gets_no_negative_constant() {
    let text = optimized(
        r#"OpCapability Shader OpCapability UntypedPointersKHR
        OpExtension "SPV_KHR_untyped_pointers" OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main" %data OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0 OpDecorate %ints ArrayStride 4
        OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
        %void = OpTypeVoid %action = OpTypeFunction %void %int = OpTypeInt 32 1
        %zero = OpConstant %int 0 %one = OpConstant %int 1
        %ints = OpTypeRuntimeArray %int %Data = OpTypeStruct %ints
        %pointer = OpTypeUntypedPointerKHR StorageBuffer
        %data = OpUntypedVariableKHR %pointer StorageBuffer %Data
        %main = OpFunction %void None %action %entry = OpLabel %index = OpISub %int %zero %one
        %element = OpUntypedAccessChainKHR %pointer %Data %data %zero %index OpStore %element %one
        OpReturn OpFunctionEnd"#,
    );
    assert_eq!([count(&text, "OpISub"), count(&text, "OpCopyObject")], [0, 1], "{text}");
}

#[test]
fn a_loop_that_can_return_is_not_unrolled() {
    let text = body(
        "OpBranch %header %header = OpLabel %i = OpPhi %uint %u0 %entry %next %latch
         %more = OpULessThan %bool %i %u3 OpLoopMerge %end %latch Unroll
         OpBranchConditional %more %test %end %test = OpLabel %is_past = OpULessThan %bool %x %i
         OpSelectionMerge %work None  OpBranchConditional %is_past %leave %work  %leave = OpLabel
         OpReturn %work = OpLabel %p = OpAccessChain %cell %data %u0 %i OpStore %p %x
         OpBranch %latch %latch = OpLabel %next = OpIAdd %uint %i %u1 OpBranch %header
         %end = OpLabel",
    );
    assert_eq!([count(&text, "OpLoopMerge"), count(&text, "OpStore")], [1, 1]);
}

#[test]
fn what_a_non_semantic_instruction_names_stays_defined_before_it() {
    let shader = Shader {
        capabilities: r#"OpExtension "SPV_KHR_non_semantic_info"
            %tool = OpExtInstImport "NonSemantic.Tool""#,
        body: "%r = OpFunctionCall %uint %helper %x OpStore %out %r",
        functions: "%helper = OpFunction %uint None %unary %n = OpFunctionParameter %uint
            %start = OpLabel %note = OpExtInst %void %tool 1 %helper OpReturnValue %n
            OpFunctionEnd",
        ..Shader::default()
    };
    assert_eq!(count(&shader.optimized(), "OpFunctionCall"), 1);
}

#[test]
fn a_value_stays_if_debug_information_among_the_parameters_of_another_function_names_it() {
    let shader = Shader {
        capabilities: r#"%debug = OpExtInstImport "DebugInfo""#,
        globals: "%nothing = OpExtInst %void %debug DebugInfoNone
            %expression = OpExtInst %void %debug DebugExpression",
        functions: "%helper = OpFunction %uint None %unary %n = OpFunctionParameter %uint
            %note = OpExtInst %void %debug DebugValue %y %expression %start = OpLabel
            OpReturnValue %n OpFunctionEnd",
        ..Shader::default()
    };
    assert!(shader.optimized().contains("%y = OpLoad"));
}
