//! Arrays and structures of resources.

use spirant_glsl::DebugInfo;
use spirant_opt::Aggregates::*;
use spirant_opt::Conversion::*;

use super::{Sample, assembly, glsl};
use crate::Shader;

pub const CONSTANT_INDICES: &str = "
    layout(binding = 1) uniform sampler2D row[6];
    layout(binding = 8) uniform Block { vec4 a; vec4 b[2]; } blocks[2];
    layout(location = 0) flat in int i;
    layout(location = 0) out vec4 color;
    void main() { color = texture(row[5], vec2(0)) + blocks[1].b[i]; }";

#[test]
fn each_used_resource_gets_a_variable_and_a_binding() {
    let split = glsl("frag", CONSTANT_INDICES).after(SplitDescriptors(All));
    assert_eq!(split.values("Binding"), "blocks_1_=9 row_5_=6");
    assert!(split.text().contains(r#""row[5]""#));
    assert_eq!(
        split.lines("OpAccessChain"),
        ["OpAccessChain %_ptr_Uniform_v4float %blocks_1_ %int_1 _"]
    );
    glsl("frag", CONSTANT_INDICES).assert_untouched_by(SplitDescriptors(Structures));
}

#[test]
fn an_entry_point_that_lists_an_array_lists_all_its_resources() {
    let sample = Sample::compiled("frag", CONSTANT_INDICES, "vulkan1.3", DebugInfo::Variables);
    let split = sample.after(SplitDescriptors(Arrays));
    assert_eq!(split.count("Binding"), 8);
    assert_eq!(split.lines("OpEntryPoint")[0].matches("%row_").count(), 6);
    assert_eq!(split.count("DebugGlobalVariable"), sample.count("DebugGlobalVariable"));
}

pub const STRUCTURES: &str = r#"; Version: 1.3
    OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %main "main"
    OpName %all "all"  OpMemberName %group 0 "images"  OpMemberName %group 1 "filter"
    OpDecorate %all DescriptorSet 0  OpDecorate %all Binding 10
    OpMemberDecorate %group 1 RelaxedPrecision
    %void = OpTypeVoid  %action = OpTypeFunction %void  %float = OpTypeFloat 32
    %uint = OpTypeInt 32 0  %u0 = OpConstant %uint 0  %u1 = OpConstant %uint 1
    %u2 = OpConstant %uint 2  %image = OpTypeImage %float 2D 0 0 0 1 Unknown
    %sampler = OpTypeSampler  %images = OpTypeArray %image %u2
    %group = OpTypeStruct %images %sampler  %groups = OpTypeArray %group %u2
    %to_all = OpTypePointer UniformConstant %groups
    %to_group = OpTypePointer UniformConstant %group
    %all = OpVariable %to_all UniformConstant
    %main = OpFunction %void None %action  %entry = OpLabel
    %second = OpAccessChain %to_group %all %u1  %value = OpLoad %group %second
    %one = OpCompositeExtract %image %value 0 1  %filter = OpCompositeExtract %sampler %value 1
    OpReturn  OpFunctionEnd"#;

#[test]
fn structures_and_arrays_are_split_as_asked() {
    let split = |which| assembly(STRUCTURES).after(SplitDescriptors(which));
    assert_eq!(split(All).values("Binding"), "all_1__filter=15 all_1__images_1_=14");
    assert_eq!(split(Structures).values("Binding"), "all_1__filter=15 all_1__images=13");
    assert_eq!(split(Arrays).values("Binding"), "all_1_=13");
    assert!(split(All).text().contains("OpDecorate %all_1__filter RelaxedPrecision"));
}

#[test]
fn an_array_that_can_be_specialized_stays_whole_and_takes_its_default_length() {
    let text = STRUCTURES.replace(
        "%images = OpTypeArray %image %u2",
        "%n = OpSpecConstant %uint 4  %images = OpTypeArray %image %n",
    );
    let split = assembly(&text).after(SplitDescriptors(All));
    assert_eq!(split.values("Binding"), "all_1__filter=19 all_1__images=15");
}

#[test]
fn what_cannot_be_split_is_named() {
    let refusal = |body: &str| {
        let source = format!(
            "layout(binding = 0) uniform sampler2D s[2];  layout(location = 0) flat in int i;
            void take(sampler2D given[2]) {{}}  void main() {{ {body}; }}"
        );
        glsl("frag", &source).refusal(SplitDescriptors(All))
    };
    assert_eq!(
        refusal("texture(s[i], vec2(0))"),
        "`s` cannot be split, since an index into it is not constant"
    );
    assert_eq!(
        refusal("take(s)"),
        "`s` cannot be split, since a function takes it as a whole: inline first"
    );
    assert_eq!(
        assembly(&STRUCTURES.replace("%all %u1", "%all %u2")).refusal(SplitDescriptors(All)),
        "`all` cannot be split, since an index into it is out of bounds"
    );

    let huge =
        "layout(binding = 0) uniform sampler2D s[100000]; void main() { texture(s[1], vec2(0)); }";
    assert_eq!(
        Sample::compiled("frag", huge, "vulkan1.3", DebugInfo::None).refusal(SplitDescriptors(All)),
        "the resources would need over 65535 variables"
    );
}

pub const VARIABLE_INDICES: &str = "
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform sampler2D row[3];
    layout(binding = 1) buffer Block { vec4 v[4]; } blocks[2];
    layout(binding = 2) uniform sampler2D single[1];
    layout(location = 0) flat in int i;
    layout(location = 1) flat in int j;
    layout(location = 0) out vec4 color;
    void main() {
        color = texture(row[nonuniformEXT(i)], vec2(0)) + texture(row[2], vec2(0));
        blocks[i].v[j] = texture(single[j], vec2(0));
    }";

/// A shader with two rows of three buffers. The compiler would give them one dimension itself.
pub fn grid() -> String {
    let shader = Shader {
        capabilities: r#"OpCapability ShaderNonUniform  OpExtension "SPV_EXT_descriptor_indexing""#,
        modes: r#"OpName %grid "grid""#,
        notes: "OpDecorate %grid DescriptorSet 0  OpDecorate %grid Binding 0
            OpDecorate %x NonUniform",
        globals: "%row = OpTypeArray %Data %u3  %rows = OpTypeArray %row %u2
            %to_row = OpTypePointer StorageBuffer %row  %to_rows = OpTypePointer StorageBuffer %rows
            %grid = OpVariable %to_rows StorageBuffer",
        body: "%one = OpAccessChain %to_row %grid %x  %a = OpAccessChain %cell %one %y %u0 %y
            %b = OpAccessChain %cell %grid %u1 %u2 %u0 %u0
            %word = OpLoad %uint %a  OpStore %b %word",
        ..Shader::default()
    };
    shader.text()
}

#[test]
fn flattening_multiplies_the_indices_out() {
    let flat = assembly(&grid()).after(FlattenDescriptorArrays);
    let start = "OpAccessChain %_ptr_StorageBuffer_uint %grid";
    assert_eq!(
        flat.lines("OpAccessChain"),
        [format!("{start} _ %uint_0 %y"), format!("{start} %uint_5 %uint_0 %uint_0")]
    );
    assert_eq!(flat.lines("OpIMul"), ["OpIMul %uint %x %uint_3"]);
    assert!(flat.lines("OpTypeArray").iter().any(|line| line.ends_with("%uint_6")));

    let text = flat.text();
    let (sum, _) = text.lines().find_map(|line| line.split_once(" = OpIAdd")).unwrap();
    assert!(text.contains(&format!("OpDecorate {sum} NonUniform")));
}

#[test]
fn a_flat_length_can_still_be_specialized() {
    let text = grid().replace(
        "%rows = OpTypeArray %row %u2",
        "%n = OpSpecConstant %uint 2  %rows = OpTypeArray %row %n",
    );
    let flat = assembly(&text).after(FlattenDescriptorArrays);
    assert_eq!(flat.lines("OpSpecConstantOp"), ["OpSpecConstantOp %uint IMul _ %uint_3"]);
}

#[test]
fn each_variable_index_becomes_a_switch() {
    let switched = glsl("frag", VARIABLE_INDICES).after(SwitchOverDescriptors);
    assert_eq!([switched.count("OpSwitch"), switched.count("OpPhi")], [2, 1]);
    assert_eq!(switched.count("OpImageSampleImplicitLod"), 3 + 2);
    assert_eq!(switched.after(SplitDescriptors(All)).count("Binding"), 3 + 2 + 1);

    let described = Sample::compiled("frag", VARIABLE_INDICES, "vulkan1.3", DebugInfo::Variables);
    assert_eq!(described.optimized().after(SwitchOverDescriptors).count("OpSwitch"), 2);
}

#[test]
fn two_indices_become_nested_switches() {
    let switched = assembly(&grid()).after(SwitchOverDescriptors);
    assert_eq!([switched.count("OpSwitch"), switched.count("OpPhi")], [3, 3]);
    assert_eq!(
        switched.after(SplitDescriptors(All)).values("Binding"),
        "grid_0__0_=0 grid_0__1_=1 grid_0__2_=2 grid_1__0_=3 grid_1__1_=4 grid_1__2_=5"
    );
}

#[test]
fn a_switch_fits_into_the_header_of_any_loop() {
    let ends = [
        "OpLoopMerge %merge %head None  OpBranchConditional %more %head %merge",
        "OpLoopMerge %merge %latch None  OpBranchConditional %more %latch %merge
        %latch = OpLabel  OpBranch %head",
        "OpLoopMerge %merge %latch None  OpBranchConditional %more %left %right
        %left = OpLabel  OpBranch %latch  %right = OpLabel  OpBranch %merge
        %latch = OpLabel  OpBranch %head",
    ];
    for end in ends {
        let from = if end.contains("%latch") { "%latch" } else { "%head" };
        let body = format!(
            "OpBranch %head  %head = OpLabel  %i = OpPhi %uint %x %entry %next {from}
            %place = OpAccessChain %cell %both %i %u0 %u0  %next = OpLoad %uint %place
            %more = OpULessThan %bool %next %u2  {end}  %merge = OpLabel  OpStore %out %next"
        );
        let shader = Shader {
            notes: "OpDecorate %both DescriptorSet 0  OpDecorate %both Binding 0",
            globals: "%pair = OpTypeArray %Data %u2  %to_pair = OpTypePointer StorageBuffer %pair
                %both = OpVariable %to_pair StorageBuffer",
            body: &body,
            ..Shader::default()
        };
        let switched = assembly(&shader.text()).after(SwitchOverDescriptors);
        assert_eq!([switched.count("OpSwitch"), switched.count("OpLoopMerge")], [1, 1]);
    }
}

#[test]
fn switches_stay_within_a_budget() {
    let source = "layout(binding = 0) uniform texture2D t[1000];
        layout(binding = 1) uniform sampler s[1000];
        layout(location = 0) flat in ivec2 i;
        void main() { texture(sampler2D(t[i.x], s[i.y]), vec2(0)); }";
    assert_eq!(
        glsl("frag", source).refusal(SwitchOverDescriptors),
        "the switches over arrays of resources would be too large"
    );
}
