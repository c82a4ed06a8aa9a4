//! The passes over values.

use super::{changes, changes_in, passes};
use crate::{Shader, after};

/// Something for each pass to find.
const MIXED: &str = "%six = OpIMul %uint %u2 %u3  %same = OpIAdd %uint %x %u0
    %first = OpIAdd %uint %x %y  %second = OpIAdd %uint %y %x
    %outer = OpAccessChain %buffer %data  %inner = OpAccessChain %cell %outer %u0 %x
    OpBranch %then  %then = OpLabel  %third = OpIAdd %uint %x %y  %again = OpLoad %uint %xin";

#[test]
fn each_pass_over_values_finds_only_its_own() {
    assert_eq!(changes("--ccp", MIXED), "IMul-1");
    assert_eq!(changes("--simplify-instructions", MIXED), "IAdd-1 IMul-1");
    assert_eq!(changes("--combine-access-chains", MIXED), "AccessChain-1");
    assert_eq!(changes("--local-redundancy-elimination", MIXED), "IAdd-1");
    assert_eq!(changes("--redundancy-elimination", MIXED), "IAdd-2 Load-1");
    assert_eq!(changes("--strength-reduction", MIXED), "IMul-1 ShiftLeftLogical+1");
}

#[test]
fn a_load_of_memory_that_can_change_is_never_redundant() {
    let body = "%p = OpAccessChain %cell %data %u0 %x  %a = OpLoad %uint %p  OpStore %p %y
        %b = OpLoad %uint %p";
    assert_eq!(changes("--redundancy-elimination", body), "");
}

#[test]
fn a_constant_passes_the_phi_of_a_constant_branch_which_stays() {
    let body = "%c = OpULessThan %bool %u1 %u2
        OpSelectionMerge %end None  OpBranchConditional %c %then %end
        %then = OpLabel  OpBranch %end
        %end = OpLabel  %chosen = OpPhi %uint %u3 %then %x %entry
        %sum = OpIAdd %uint %chosen %u1  OpStore %out %sum";
    assert_eq!(changes("--ccp", body), "IAdd-1 Phi-1 ULessThan-1");
    let result = after(&passes("--ccp"), &Shader { body, ..Shader::default() }.text());
    assert!(result.contains("OpStore %out %uint_4"), "{result}");
}

#[test]
fn powers_of_two_become_shifts_and_masks() {
    let reduced = |operation: &str| {
        let body = format!("%a = {operation}");
        let globals = "%u8 = OpConstant %uint 8";
        let text = Shader { globals, body: &body, ..Shader::default() }.text();
        let result = after(&passes("--strength-reduction"), &text);
        result.lines().rev().nth(2).unwrap().split_once("= ").unwrap().1.to_owned()
    };
    assert_eq!(reduced("OpIMul %uint %u8 %x"), "OpShiftLeftLogical %uint %x %uint_3");
    assert_eq!(reduced("OpUDiv %uint %x %u8"), "OpShiftRightLogical %uint %x %uint_3");
    assert_eq!(reduced("OpUMod %uint %x %u8"), "OpBitwiseAnd %uint %x %uint_7");
    assert_eq!(reduced("OpUDiv %uint %u8 %x"), "OpUDiv %uint %uint_8 %x");
    assert_eq!(reduced("OpSDiv %uint %x %u8"), "OpSDiv %uint %x %uint_8");
    assert_eq!(reduced("OpIMul %uint %x %u3"), "OpIMul %uint %x %uint_3");
}

#[test]
fn each_pass_over_dead_code_removes_only_its_kind() {
    let body = "%unused = OpVariable %local Function ---
        OpStore %unused %x  %sum = OpIAdd %uint %x %y  %product = OpIMul %uint %x %y
        %built = OpCompositeConstruct %uvec3 %x %sum %y
        %changed = OpCompositeInsert %uvec3 %product %built 2
        %lane = OpCompositeExtract %uint %changed 0  OpStore %out %lane";
    assert_eq!(changes("--eliminate-dead-inserts", body), "CompositeInsert-1");
    assert_eq!(changes("--vector-dce", body), "CompositeInsert-1 IAdd-1 IMul-1");
    assert_eq!(changes("--eliminate-dead-code-aggressive", body), "Load-1 Store-1 Variable-1");
}

#[test]
fn a_read_sinks_into_its_branch_but_not_into_a_loop() {
    let position = |construct: &str| {
        let body = format!("%c = OpULessThan %bool %x %u1  {construct}");
        let result =
            after(&passes("--code-sink"), &Shader { body: &body, ..Shader::default() }.text());
        result[..result.find("%y = OpLoad").unwrap()].matches("OpLabel").count()
    };
    let branch = "OpSelectionMerge %end None  OpBranchConditional %c %then %end
        %then = OpLabel  OpStore %out %y  OpBranch %end  %end = OpLabel";
    let repetition = "OpBranch %head  %head = OpLabel  OpLoopMerge %end %then None
        OpBranchConditional %c %then %end
        %then = OpLabel  OpStore %out %y  OpBranch %head  %end = OpLabel";
    assert_eq!(position(branch), 2);
    assert_eq!(position(&format!("{branch} OpStore %out %y")), 1);
    assert_eq!(position(repetition), 1);
}

#[test]
fn an_extension_goes_once_the_version_has_taken_it_in() {
    let capabilities = r#"OpExtension "SPV_KHR_storage_buffer_storage_class""#;
    let text = Shader { capabilities, ..Shader::default() }.text();
    let keeps_it = |text: &str| after(&passes("--trim-capabilities"), text).contains("OpExtension");
    assert!(!keeps_it(&text));
    assert!(keeps_it(&text.replace("Version: 1.3", "Version: 1.2")));
    assert_eq!(changes_in("--trim-capabilities", &text), "");
}
