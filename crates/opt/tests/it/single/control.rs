//! The passes over branches and calls.

use super::{changes, changes_in};
use crate::Shader;

fn selection(condition: &str, control: &str, work: &str) -> String {
    format!(
        "%c = OpULessThan %bool %x %y
        OpSelectionMerge %end {control}  OpBranchConditional {condition} %then %end
        %then = OpLabel  %value = {work}  OpBranch %end
        %end = OpLabel  %chosen = OpPhi %uint %value %then %y %entry  OpStore %out %chosen"
    )
}

#[test]
fn a_constant_branch_goes_and_its_blocks_stay_apart() {
    let body = selection("%true", "None", "OpIAdd %uint %x %u0");
    let pruned = "Branch+1 BranchConditional-1 Phi-1 SelectionMerge-1";
    assert_eq!(changes("--eliminate-dead-branches", &body), pruned);
    assert_eq!(changes("--merge-blocks", &body), "");
    let merged = "Branch-1 BranchConditional-1 Label-2 Phi-1 SelectionMerge-1";
    assert_eq!(changes("--eliminate-dead-branches --merge-blocks", &body), merged);
}

#[test]
fn a_phi_becomes_a_select_only_if_both_sides_may_run() {
    let converted = |control, work| changes("--if-conversion", &selection("%c", control, work));
    assert_eq!(converted("None", "OpIAdd %uint %x %u1"), "Phi-1 Select+1");
    assert_eq!(converted("DontFlatten", "OpIAdd %uint %x %u1"), "");
    assert_eq!(converted("None", "OpUDiv %uint %x %y"), "");

    // The division stays in its arm, and the phi does not need it.
    let body = selection("%c", "None", "OpUDiv %uint %x %y").replace("%value %then", "%x %then");
    assert_eq!(changes("--if-conversion", &body), "Phi-1 Select+1");
}

#[test]
fn unreachable_blocks_go() {
    let body = "OpBranch %end  %never = OpLabel  OpStore %out %x  OpBranch %end  %end = OpLabel";
    assert_eq!(changes("--cfg-cleanup", body), "Branch-1 Label-1 Store-1");
}

#[test]
fn a_loop_of_one_block_stays_one() {
    let body = "%c = OpULessThan %bool %x %y  OpBranch %head
        %head = OpLabel  %i = OpPhi %uint %u0 %entry %i %head  OpStore %out %i
        OpLoopMerge %end %head None  OpBranchConditional %c %head %end  %end = OpLabel";
    for flag in ["--cfg-cleanup", "--ssa-rewrite", "--wrap-opkill", "--merge-blocks"] {
        assert_eq!(changes(flag, body), "", "{flag}");
    }
}

fn with_callee(control: &str, code: &str) -> String {
    let functions = format!(
        "%callee = OpFunction %uint {control} %unary  %n = OpFunctionParameter %uint
        %start = OpLabel  {code}  %square = OpIMul %uint %n %n  OpReturnValue %square OpFunctionEnd"
    );
    let body = "%result = OpFunctionCall %uint %callee %x  OpStore %out %result";
    Shader { body, functions: &functions, ..Shader::default() }.text()
}

#[test]
fn inlining_adds_no_block_for_a_call_and_keeps_the_function() {
    let flag = "--inline-entry-points-exhaustive";
    assert_eq!(changes_in(flag, &with_callee("None", "")), "FunctionCall-1 IMul+1");
    assert_eq!(changes_in("--inline-entry-points-opaque", &with_callee("None", "")), "");

    let refusing = with_callee("DontInline", "");
    assert_eq!(changes_in(flag, &refusing), "");
    let allowed = changes_in(&format!("--remove-dont-inline {flag}"), &refusing);
    assert_eq!(allowed, "FunctionCall-1 IMul+1");
}

#[test]
fn inlining_leaves_an_early_return_to_the_pass_that_merges_returns() {
    let text = with_callee(
        "None",
        "%c = OpIEqual %bool %n %u0  OpSelectionMerge %on None  OpBranchConditional %c %early %on
        %early = OpLabel  OpReturnValue %u1  %on = OpLabel",
    );
    assert_eq!(changes_in("--inline-entry-points-exhaustive", &text), "");
    let both = changes_in("--merge-return --inline-entry-points-exhaustive", &text);
    assert!(both.contains("FunctionCall-1"), "{both}");
}

/// A loop that may return, and whose body makes what `after` uses.
fn loop_with_return(inside: &str, after: &str) -> String {
    format!(
        "OpBranch %head
        %head = OpLabel  OpLoopMerge %end %next None  OpBranch %test
        %test = OpLabel  {inside}  %c = OpULessThan %bool %x %y
        OpSelectionMerge %next_test None  OpBranchConditional %c %early %next_test
        %early = OpLabel  OpReturn
        %next_test = OpLabel  %d = OpIEqual %bool %x %y  OpBranchConditional %d %end %next
        %next = OpLabel  OpBranch %head
        %end = OpLabel  {after}"
    )
}

#[test]
fn merging_returns_makes_a_pointer_again_after_its_loop() {
    let inside = "%index = OpBitwiseAnd %uint %x %u1
        %first = OpAccessChain %cell %data %u0 %index  %p = OpCopyObject %cell %first";
    let changed = changes("--merge-return", &loop_with_return(inside, "OpStore %p %y"));
    assert!(changed.starts_with("AccessChain+1 "), "{changed}");
    assert!(changed.contains("CopyObject+1") && changed.contains("Return-1"), "{changed}");
}

#[test]
fn merging_returns_loads_a_handle_again_after_its_loop() {
    let globals = "%image = OpTypeImage %uint 2D 0 0 0 1 Unknown  %pair = OpTypeVector %uint 2
        %four = OpTypeVector %uint 4  %origin = OpConstantNull %pair
        %held = OpTypePointer UniformConstant %image  %v = OpVariable %held UniformConstant";
    let after = "%texel = OpImageFetch %four %handle %origin
        %red = OpCompositeExtract %uint %texel 0  OpStore %out %red";
    let body = &loop_with_return("%handle = OpLoad %image %v", after);
    let changed =
        changes_in("--merge-return", &Shader { globals, body, ..Shader::default() }.text());
    assert!(changed.contains("Return-1"), "{changed}");
}

#[test]
fn a_function_that_takes_a_sampler_is_opaque() {
    let globals = "%sampler = OpTypeSampler  %holder = OpTypeStruct %uint %sampler
        %held = OpTypePointer UniformConstant %holder  %v = OpVariable %held UniformConstant
        %taking = OpTypeFunction %void %held";
    let functions = "%callee = OpFunction %void None %taking  %p = OpFunctionParameter %held
        %start = OpLabel  OpReturn OpFunctionEnd";
    let body = "%result = OpFunctionCall %void %callee %v";
    let text = Shader { globals, body, functions, ..Shader::default() }.text();
    assert_eq!(changes_in("--inline-entry-points-opaque", &text), "FunctionCall-1");
}
