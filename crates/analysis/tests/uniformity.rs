//! Uniformity in each kind of group, and of values. The tests of the lint have the cases in GLSL.

use spirant_analysis::uniformity::{Group, Uniformity};
use spirant_asm::{AssembleOptions, assemble};
use spirant_spirv::{Grammar, Id, Module};

/// Whether each of the ids from 1 to `N` is uniform, as a value or as a block.
fn uniform<const N: usize>(built_in: &str, code: &str, group: Group) -> [bool; N] {
    let text = format!(
        "OpDecorate %input BuiltIn {built_in}
        %bool = OpTypeBool  %uint = OpTypeInt 32 0  %one = OpConstant %uint 1
        %pointer = OpTypePointer Input %uint  %input = OpVariable %pointer Input
        %main = OpFunction %void None %type  %entry = OpLabel  %x = OpLoad %uint %input
        %c = OpIEqual %bool %x %one  {code}  OpReturn  OpFunctionEnd"
    );
    let options = AssembleOptions::default().preserve_numeric_ids(true);
    let words = assemble(text.as_bytes(), Grammar::builtin(), &options).unwrap();
    let module = Module::parse(words, Grammar::builtin()).unwrap();

    let uniformity = Uniformity::new(&module, group).unwrap();
    std::array::from_fn(|index| {
        let id = Id(index as u32 + 1);
        let is_value = module.type_of(id).is_some();
        if is_value { uniformity.value(id) } else { uniformity.block(id) }.is_none()
    })
}

const GROUPS: [Group; 3] = [Group::Quad, Group::Subgroup, Group::Invocations];

#[test]
fn a_built_in_is_uniform_up_to_some_group() {
    for (built_in, expected) in [
        ("WorkgroupId", [true, true, true]),
        ("SubgroupId", [true, true, false]),
        ("PrimitiveId", [true, false, false]),
        ("LocalInvocationIndex", [false, false, false]),
    ] {
        let found =
            GROUPS.map(|group| uniform::<1>(built_in, "%1 = OpIAdd %uint %x %one", group)[0]);
        assert_eq!(found, expected, "{built_in}");
    }
}

#[test]
fn so_is_a_group_operation() {
    let code = "%1 = OpGroupNonUniformBroadcastFirst %uint %one %x
        %2 = OpGroupNonUniformIAdd %uint %one Reduce %one
        %3 = OpGroupNonUniformIAdd %uint %one InclusiveScan %one
        %4 = OpGroupNonUniformQuadBroadcast %uint %one %x %one";
    let expected = [[true, true, false, true], [true, true, false, false], [false; 4]];
    assert_eq!(GROUPS.map(|group| uniform("VertexIndex", code, group)), expected);
}

#[test]
fn a_counter_is_uniform_in_its_loop_and_divergent_after_it() {
    let code = "OpBranch %1  %1 = OpLabel  %2 = OpPhi %uint %one %entry %3 %1
        %3 = OpIAdd %uint %2 %one  OpBranchConditional %c %1 %4
        %4 = OpLabel  %5 = OpCopyObject %uint %3";
    assert_eq!(uniform("VertexIndex", code, Group::Invocations), [false, true, true, true, false]);
    assert_eq!(uniform("DrawIndex", code, Group::Invocations), [true; 5]);
}

#[test]
fn a_phi_is_divergent_only_where_divergent_paths_meet() {
    let code = "%u = OpIEqual %bool %one %one  OpBranchConditional %c %1 %end
        %1 = OpLabel  OpBranchConditional %u %side %inner  %side = OpLabel  OpBranch %inner
        %inner = OpLabel  %2 = OpPhi %bool %u %1 %true %side  OpBranch %end
        %end = OpLabel  %3 = OpPhi %bool %u %entry %2 %inner  %4 = OpPhi %bool %u %entry %u %inner";
    assert_eq!(uniform("VertexIndex", code, Group::Invocations), [false, true, false, true]);
}
