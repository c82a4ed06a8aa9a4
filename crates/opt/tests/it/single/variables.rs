//! The passes over variables.

use super::{changes, changes_in, counted_loop, passes};
use crate::{Shader, after, count};

const TYPES: &str = "%triple = OpTypeArray %uint %u3  %record = OpTypeStruct %uint %uvec3 %triple
    %local_record = OpTypePointer Function %record  %local_triple = OpTypePointer Function %triple
    %local_vector = OpTypePointer Function %uvec3";

fn with_types(body: &str) -> String {
    Shader { globals: TYPES, body, ..Shader::default() }.text()
}

#[test]
fn scalar_replacement_makes_a_variable_of_each_part_that_is_used() {
    let text = with_types(
        "%v = OpVariable %local_record Function ---
        %a = OpAccessChain %local %v %u0  OpStore %a %x
        %b = OpAccessChain %local %v %u1 %y  OpStore %b %x
        %c = OpAccessChain %local %v %u2 %u1  %value = OpLoad %uint %c  OpStore %out %value",
    );
    // The lane of the vector keeps its chain.
    assert_eq!(changes_in("--scalar-replacement", &text), "AccessChain-2 Variable+2");
    assert_eq!(changes_in("--scalar-replacement=0", &text), "AccessChain-2 Variable+2");
    assert_eq!(changes_in("--scalar-replacement=2", &text), "");
}

#[test]
fn scalar_replacement_takes_a_whole_value_apart() {
    let text = with_types(
        "%v = OpVariable %local_triple Function ---
        %a = OpAccessChain %local %v %u0  OpStore %a %x  %all = OpLoad %triple %v",
    );
    let expected = "AccessChain-1 CompositeConstruct+1 Load+2 Variable+2";
    assert_eq!(changes_in("--scalar-replacement", &text), expected);
}

#[test]
fn chains_of_constants_become_insertions_and_extractions() {
    let body = |index: &str| {
        with_types(&format!(
            "%v = OpVariable %local_vector Function ---
            %a = OpAccessChain %local %v %u1  OpStore %a %x
            %b = OpAccessChain %local %v {index}  %value = OpLoad %uint %b  OpStore %out %value"
        ))
    };
    let expected = "AccessChain-2 CompositeExtract+1 CompositeInsert+1 Load+1";
    assert_eq!(changes_in("--convert-local-access-chains", &body("%u2")), expected);
    assert_eq!(changes_in("--convert-local-access-chains", &body("%y")), "");
}

#[test]
fn a_block_forwards_its_stores_but_not_past_a_store_to_a_part() {
    let flag = "--eliminate-local-single-block";
    let body = "%a = OpVariable %local Function  %b = OpVariable %local Function ---
        OpStore %a %y  OpStore %a %x  OpStore %b %y  %first = OpLoad %uint %a  OpStore %out %first
        OpBranch %then  %then = OpLabel  %second = OpLoad %uint %a  OpStore %out %second";
    assert_eq!(changes(flag, body), "Load-1 Store-1");
    let result = after(&passes(flag), &Shader { body, ..Shader::default() }.text());
    assert!(result.contains("OpStore %out %x"), "{result}");

    let text = with_types(
        "%v = OpVariable %local_vector Function ---
        %all = OpCompositeConstruct %uvec3 %x %x %x  OpStore %v %all
        %part = OpAccessChain %local %v %u1  %seen = OpLoad %uint %part  OpStore %v %all
        OpStore %part %y  %again = OpLoad %uvec3 %v",
    );
    assert_eq!(changes_in(flag, &text), "");
}

#[test]
fn only_building_ssa_takes_a_variable_that_is_stored_twice() {
    let body = counted_loop("None", "%x", "OpStore %once %i  %value = OpLoad %uint %once")
        .replace("---", "%once = OpVariable %local Function ---");
    assert_eq!(changes("--eliminate-local-single-store", &body), "Load-1 Store-1 Variable-1");
    assert_eq!(changes("--ssa-rewrite", &body), "Load-3 Phi+1 Store-3 Variable-2");
}

#[test]
fn building_ssa_makes_no_phi_that_nothing_reads() {
    let body = "%v = OpVariable %local Function ---
        OpStore %v %x  %early = OpLoad %uint %v  %c = OpULessThan %bool %early %y
        OpSelectionMerge %end None  OpBranchConditional %c %then %end
        %then = OpLabel  OpStore %v %y  OpBranch %end  %end = OpLabel";
    assert_eq!(changes("--ssa-rewrite", body), "Load-1 Store-2 Variable-1");
}

#[test]
fn a_private_variable_moves_into_its_entry_point() {
    let globals = "%private = OpTypePointer Private %uint  %v = OpVariable %private Private %u2";
    let body = "%value = OpLoad %uint %v  OpStore %out %value";
    let text = Shader { globals, body, ..Shader::default() }.text();
    assert_eq!(changes_in("--private-to-local", &text), "Variable+1");
    let result = after(&passes("--private-to-local"), &text);
    assert!(result.contains("Function %uint_2") && count(&result, "Private") == 1, "{result}");
}

/// A shader with a uniform block that has an array of three vectors.
fn with_table(body: &str) -> String {
    let notes = "OpDecorate %Table Block  OpMemberDecorate %Table 0 Offset 0
        OpDecorate %rows ArrayStride 16";
    let globals = "%rows = OpTypeArray %uvec3 %u3  %Table = OpTypeStruct %rows
        %uniform_table = OpTypePointer Uniform %Table  %table = OpVariable %uniform_table Uniform
        %uniform_uint = OpTypePointer Uniform %uint
        %uniform_rows = OpTypePointer Uniform %rows  %local_rows = OpTypePointer Function %rows";
    Shader { notes, globals, body, ..Shader::default() }.text()
}

#[test]
fn a_copy_of_a_uniform_array_is_read_in_place() {
    let text = with_table(
        "%v = OpVariable %local_rows Function ---
        %source = OpAccessChain %uniform_rows %table %u0  %all = OpLoad %rows %source
        OpStore %v %all  %a = OpAccessChain %local %v %x %u0  %value = OpLoad %uint %a",
    );
    assert_eq!(changes_in("--copy-propagate-arrays", &text), "Store-1 Variable-1");

    let scalar = with_table(
        "%v = OpVariable %local Function ---
        %source = OpAccessChain %uniform_uint %table %u0 %u0 %u0  %one = OpLoad %uint %source
        OpStore %v %one  %value = OpLoad %uint %v",
    );
    assert_eq!(changes_in("--copy-propagate-arrays", &scalar), "Store-1 Variable-1");
}

#[test]
fn a_load_shrinks_to_its_parts_if_few_enough_are_used() {
    let text = with_table(
        "%source = OpAccessChain %uniform_rows %table %u0  %all = OpLoad %rows %source
        %a = OpCompositeExtract %uint %all 0 1  %b = OpCompositeExtract %uvec3 %all 2",
    );
    let expected = "AccessChain+2 CompositeExtract-2 Load+1";
    assert_eq!(changes_in("--reduce-load-size", &text), expected);
    assert_eq!(changes_in("--reduce-load-size=0.5", &text), "");
    let used_whole = text.replace("%a =", "%copy = OpCopyObject %rows %all  %a =");
    assert_eq!(changes_in("--reduce-load-size=2", &used_whole), "");
}

#[test]
fn each_kind_of_unused_global_has_its_own_pass() {
    let globals = "%private = OpTypePointer Private %uint  %idle = OpVariable %private Private";
    let functions = "%spare = OpFunction %void None %action  %l = OpLabel  OpReturn OpFunctionEnd";
    let text = Shader { globals, functions, ..Shader::default() }.text();
    let counts = |flags: &str| {
        let result = after(&passes(flags), &text);
        ["OpFunction", "OpVariable", "OpConstant"].map(|opcode| count(&result, opcode))
    };
    assert_eq!(counts(""), [2, 7, 7]);
    assert_eq!(counts("--eliminate-dead-functions"), [1, 7, 7]);
    assert_eq!(counts("--eliminate-dead-variables"), [2, 5, 7]);
    assert_eq!(counts("--eliminate-dead-const"), [2, 7, 0]);
}

#[test]
fn an_unused_workgroup_size_goes_only_if_the_mode_says_the_same() {
    let keeps_it = |width: u32| {
        let text = format!(
            r#"OpCapability Shader  OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize {width} 2 2
            OpDecorate %size BuiltIn WorkgroupSize
            %void = OpTypeVoid  %action = OpTypeFunction %void  %uint = OpTypeInt 32 0
            %uvec3 = OpTypeVector %uint 3  %two = OpConstant %uint 2
            %size = OpConstantComposite %uvec3 %two %two %two
            %main = OpFunction %void None %action  %entry = OpLabel  OpReturn  OpFunctionEnd"#
        );
        after(&passes("--eliminate-dead-const"), &text).contains("WorkgroupSize")
    };
    assert_eq!([keeps_it(2), keeps_it(1)], [false, true]);
}
