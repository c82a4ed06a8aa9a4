//! Clamped indices, the memory model and untyped pointers.

use spirant_glsl::DebugInfo;
use spirant_opt::Conversion::*;

use super::{Sample, assembly, glsl};
use crate::Shader;

pub const INDEXED: &str = "
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 0) const int n = 4;
    layout(binding = 0) buffer Data { int i; int16_t small; mat3 m; float rest[]; } data[2];
    shared float some[n];
    void main() {
        int i = data[0].i;
        data[i].rest[i] = data[1].m[i][data[0].small] + some[i] + data[0].rest[0];
    }";

#[test]
fn each_kind_of_index_is_clamped() {
    let sample = glsl("comp", INDEXED);
    let robust = sample.after(RobustAccess);
    let mut bounds: Vec<String> =
        robust.lines("SClamp").iter().map(|line| line.rsplit(' ').next().unwrap().into()).collect();
    bounds.sort();
    assert_eq!(bounds, ["%int_1", "%int_2", "%int_2", "_", "_"]);
    // The length is that of the buffer which the clamped index chooses.
    assert_eq!(robust.lines("OpArrayLength"), ["OpArrayLength %uint _ 3"]);
    assert!(robust.lines("UMax").iter().any(|line| line.ends_with("%n %int_1")));
    assert_eq!(robust.count("OpLabel"), sample.count("OpLabel"));

    let untyped = sample.after(UntypedPointers).after(RobustAccess);
    assert_eq!([untyped.count("SClamp"), untyped.count("OpUntypedArrayLengthKHR")], [5, 1]);
}

#[test]
fn constant_and_wide_indices_are_clamped() {
    let shader = Shader {
        capabilities: "OpCapability Int64",
        globals: "%ulong = OpTypeInt 64 0  %array = OpTypeArray %uint %u3  %u9 = OpConstant %uint 9
            %to_array = OpTypePointer Function %array
            %to_words = OpTypePointer StorageBuffer %words",
        body: "%local_array = OpVariable %to_array Function ---
            %a = OpAccessChain %local %local_array %u9
            %all = OpAccessChain %to_words %data %u0  %copy = OpCopyObject %to_words %all
            %wide = OpUConvert %ulong %x  %b = OpAccessChain %cell %copy %wide",
        ..Shader::default()
    };
    let robust = assembly(&shader.text()).after(RobustAccess);
    assert!(robust.lines("OpAccessChain")[0].ends_with("%uint_2"));
    assert_eq!(robust.lines("OpArrayLength"), ["OpArrayLength %uint %data 0"]);
    assert_eq!(robust.lines("UMin"), ["OpExtInst %ulong _ UMin _ %ulong_9223372036854775807"]);
}

#[test]
fn what_has_no_bounds_is_refused() {
    let reason = |source: &str| {
        let refusal = glsl("comp", source).refusal(RobustAccess);
        refusal
            .strip_prefix("the indices of the module cannot be clamped, since ")
            .unwrap()
            .to_owned()
    };
    let addresses = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node { int i; };
        layout(binding = 0) buffer Data { Node node; };
        void main() { node.i = 1; }";
    assert_eq!(reason(addresses), "it uses addresses, which have no bounds");
    let bindless = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) buffer Data { int i; } data[];  void main() { data[data[0].i].i = 1; }";
    assert_eq!(reason(bindless), "it indexes an array whose length cannot be asked for");
}

pub const SHARING: &str = "
    layout(binding = 0) buffer Data { uint plain; coherent uint seen; volatile uint fickle; } data;
    layout(binding = 1, r32ui) coherent uniform uimage2D image;
    shared uint common_word;
    void main() {
        common_word = data.plain;
        barrier();
        data.seen = atomicAdd(data.fickle, 1u);
        memoryBarrier();
        imageStore(image, ivec2(0), imageLoad(image, ivec2(1)));
    }";

#[test]
fn decorations_become_operands_in_the_vulkan_model() {
    let upgraded = glsl("comp", SHARING).after(UpgradeMemoryModel);
    assert_eq!(upgraded.lines("OpMemoryModel"), ["OpMemoryModel Logical Vulkan"]);
    assert_eq!([upgraded.count("Coherent"), upgraded.count("Volatile")], [0, 0]);
    assert_eq!(
        upgraded.lines("OpStore"),
        [
            "OpStore %common_word _ MakePointerAvailable|NonPrivatePointer %uint_2",
            "OpStore _ _ MakePointerAvailable|NonPrivatePointer %uint_5"
        ]
    );
    assert_eq!(upgraded.lines("OpLoad"), ["OpLoad %uint _", "OpLoad _ %image", "OpLoad _ %image"]);
    assert!(upgraded.lines("OpImageRead")[0].ends_with("MakeTexelVisible|NonPrivateTexel %uint_5"));
    assert!(
        upgraded.lines("OpImageWrite")[0].ends_with("MakeTexelAvailable|NonPrivateTexel %uint_5")
    );
    assert_eq!(
        upgraded.lines("OpAtomicIAdd"),
        ["OpAtomicIAdd %uint _ %uint_5 %uint_32768 %uint_1"]
    );
    assert!(upgraded.lines("OpMemoryBarrier")[0].starts_with("OpMemoryBarrier %uint_5"));
    upgraded.assert_untouched_by(UpgradeMemoryModel);
}

#[test]
fn marks_follow_a_pointer_into_functions_copies_and_modf() {
    let shader = Shader {
        capabilities: "OpCapability VariablePointers",
        notes: "OpDecorate %data Coherent",
        globals: "%taking = OpTypeFunction %void %cell  %to_float = OpTypePointer Workgroup %float
            %whole = OpVariable %to_float Workgroup",
        body: "%own = OpVariable %local Function ---
            %first = OpAccessChain %cell %data %u0 %u0  %call = OpFunctionCall %void %helper %first
            OpCopyMemory %own %first Aligned 4  %part = OpExtInst %float %glsl Modf %f %whole",
        functions: "%helper = OpFunction %void None %taking  %given = OpFunctionParameter %cell
            %start = OpLabel  %word = OpLoad %uint %given Aligned|Nontemporal 4
            OpReturn  OpFunctionEnd",
        ..Shader::default()
    };
    let upgraded = assembly(&shader.text()).after(UpgradeMemoryModel);
    let visible = "MakePointerVisible|NonPrivatePointer 4 %uint_5";
    assert_eq!(
        upgraded.lines("OpLoad")[3..],
        ["Aligned", "Aligned|Nontemporal"].map(|own| format!("OpLoad %uint _ {own}|{visible}"))
    );
    assert_eq!(
        upgraded.lines("OpStore"),
        ["OpStore _ _ Aligned 4", "OpStore _ _ MakePointerAvailable|NonPrivatePointer %uint_2"]
    );
    assert_eq!(upgraded.count("ModfStruct"), 1);

    // From SPIR-V 1.4, the source of a copy has a mask of its own.
    let later =
        shader.text().replace("1.3", "1.4").replace("%out %fout\n", "%out %fout %data %whole\n");
    let upgraded = assembly(&later).after(UpgradeMemoryModel);
    assert_eq!(
        upgraded.lines("OpCopyMemory"),
        [format!("OpCopyMemory _ _ Aligned 4 Aligned|{visible}")]
    );
}

#[test]
fn a_barrier_of_a_control_shader_orders_its_outputs() {
    let source = "layout(vertices = 3) out;  void main() { barrier(); }";
    let upgraded = glsl("tesc", source).after(UpgradeMemoryModel);
    assert_eq!(upgraded.lines("OpControlBarrier"), ["OpControlBarrier %uint_2 %uint_2 %uint_4104"]);
}

#[test]
fn the_vulkan_model_needs_a_target_that_has_it() {
    let old = Sample::compiled("comp", SHARING, "vulkan1.0", DebugInfo::None);
    assert!(
        old.refusal(UpgradeMemoryModel).starts_with("the input is valid, but the target may lack")
    );
    let raised = Sample { target: glsl("comp", SHARING).target, ..old }.after(UpgradeMemoryModel);
    assert_eq!(raised.words[1], 0x0001_0300);
}

pub const POINTERS: &str = "
    #extension GL_EXT_buffer_reference : require
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Node { Node next; uint word; };
    layout(binding = 0) buffer Data { Node first; uint rest[]; } data;
    layout(push_constant) uniform Push { uint index; } push;
    shared uint words[2];
    void main() { words[push.index] = data.first.next.word + data.rest.length(); }";

#[test]
fn only_memory_with_a_layout_gets_untyped_pointers() {
    let untyped = glsl("comp", POINTERS).after(UntypedPointers);
    let mut classes = untyped.lines("OpTypeUntypedPointerKHR");
    classes.sort();
    let names = ["PhysicalStorageBuffer", "PushConstant", "StorageBuffer"];
    assert_eq!(classes, names.map(|class| format!("OpTypeUntypedPointerKHR {class}")));
    assert_eq!(
        untyped.lines("OpUntypedArrayLengthKHR"),
        ["OpUntypedArrayLengthKHR %uint %Data %data 1"]
    );
    assert_eq!(untyped.lines("OpAccessChain"), ["OpAccessChain %_ptr_Workgroup_uint %words _"]);
}

#[test]
fn memory_stays_typed_where_an_instruction_needs_the_type() {
    let body = "%a = OpAccessChain %cell %data %u0 %u0  %b = OpAccessChain %cell %data %u0 %u1
        OpCopyMemory %a %b";
    assembly(&Shader { body, ..Shader::default() }.text()).assert_untouched_by(UntypedPointers);
}
