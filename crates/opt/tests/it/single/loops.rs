//! The passes over loops.

use super::{changes, changes_in, counted_loop, passes};
use crate::{Shader, after, count};

/// A loop in SSA form.
fn ssa_loop(control: &str, bound: &str, work: &str) -> String {
    let globals = "%u7 = OpConstant %uint 7  %chosen = OpSpecConstantTrue %bool";
    let body = counted_loop(control, bound, work) + " OpStore %out %i";
    let body = body.replace("---", "--- %varying = OpIsNan %bool %f");
    let text = Shader { globals, body: &body, ..Shader::default() }.text();
    "; Version: 1.3\n".to_owned() + &after(&passes("--ssa-rewrite"), &text)
}

#[test]
fn only_a_loop_that_asks_for_it_is_unrolled() {
    let stores = |control, bound| {
        let result = after(&passes("--loop-unroll"), &ssa_loop(control, bound, "OpStore %fout %f"));
        [count(&result, "OpLoopMerge"), count(&result, "OpStore") - 1]
    };
    assert_eq!(stores("Unroll", "%u3"), [0, 3]);
    assert_eq!(stores("Unroll", "%x"), [1, 1]);
    assert_eq!(stores("None", "%u1"), [1, 1]);
    // The counter has to be a phi.
    assert_eq!(changes("--loop-unroll", &counted_loop("Unroll", "%u3", "")), "");
}

#[test]
fn the_trips_that_a_factor_does_not_divide_go_before_the_loop() {
    let stores = |factor: u32| {
        let text = ssa_loop("Unroll", "%u7", "OpStore %fout %f");
        let result = after(&passes(&format!("--loop-unroll-partial={factor}")), &text);
        let (before, within) = result.split_once("OpLoopMerge").unwrap_or((&result, ""));
        assert_eq!(within.contains("DontUnroll"), (2..7).contains(&factor));
        [before, within].map(|code| code.matches("OpStore %fout").count())
    };
    assert_eq!([1, 2, 4, 7].map(stores), [[0, 1], [1, 2], [3, 4], [7, 0]]);
}

#[test]
fn what_no_trip_changes_moves_out_unless_it_could_do_harm() {
    let work = "%sum = OpIAdd %uint %x %y  %third = OpUDiv %uint %sum %u3
        %input = OpLoad %float %fin  %scaled = OpIMul %uint %third %i
        %quotient = OpSDiv %uint %x %y  %slope = OpDPdx %float %f
        %p = OpAccessChain %cell %data %u0 %u0  %changing = OpLoad %uint %p  OpStore %p %scaled";
    let text = ssa_loop("None", "%x", work);
    assert_eq!(changes_in("--loop-invariant-code-motion", &text), "");

    let result = after(&passes("--loop-invariant-code-motion"), &text);
    let (_, within) = result.split_once("OpLoopMerge").unwrap();
    let opcodes = ["OpIAdd", "OpUDiv", "OpLoad", "OpIMul", "OpSDiv", "OpDPdx", "OpAccessChain"];
    assert_eq!(opcodes.map(|opcode| count(within, opcode)), [1, 0, 1, 1, 1, 1, 0]);
}

#[test]
fn a_loop_is_copied_only_for_a_test_that_all_invocations_agree_on() {
    let unswitched = |condition: &str| {
        let work = format!(
            "OpSelectionMerge %on None  OpBranchConditional {condition} %then %on
            %then = OpLabel  OpStore %fout %f  OpBranch %on  %on = OpLabel"
        );
        let result = after(&passes("--loop-unswitch"), &ssa_loop("None", "%x", &work));
        ["OpLoopMerge", "OpSelectionMerge", "OpStore", "OpPhi"].map(|opcode| count(&result, opcode))
    };
    // The counter is used after the loop, so the two copies meet in a phi.
    assert_eq!(unswitched("%chosen"), [2, 1, 2, 3]);
    assert_eq!(unswitched("%varying"), [1, 1, 2, 1]);
}
