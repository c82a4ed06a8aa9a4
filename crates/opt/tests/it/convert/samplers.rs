//! Splitting and combining samplers, and the bindings that follow.

use spirant_glsl::DebugInfo;
use spirant_opt::Conversion::*;

use super::{Sample, assembly, glsl};

pub const COMBINED: &str = "
    #extension GL_EXT_nonuniform_qualifier : require
    layout(binding = 0) uniform mediump sampler2D a;
    layout(binding = 1) uniform sampler2D b[3];
    layout(binding = 2) uniform sampler2DShadow c[];
    layout(binding = 3) uniform Block { int i; } block;
    layout(location = 0) out vec4 color;
    vec4 both(sampler2D s, sampler2D t[3]) {
        return texture(s, vec2(0)) + texelFetch(t[1], ivec2(0), 0);
    }
    void main() {
        color = both(a, b);
        if (block.i > 0) color += texture(c[nonuniformEXT(block.i)], vec3(0));
    }";

#[test]
fn splitting_reaches_arrays_and_parameters() {
    let split = glsl("frag", COMBINED).after(SplitSamplers);
    assert_eq!(
        split.values("Binding"),
        "a_image=0 a_sampler=0 b_image=1 b_sampler=1 block=3 c_image=2 c_sampler=2"
    );
    assert!(split.lines("OpFunctionCall")[0].ends_with("%a_image %a_sampler %b_image %b_sampler"));
    assert_eq!(split.count("OpFunctionParameter"), 4);
    assert!(split.text().contains("OpDecorate %a_sampler RelaxedPrecision"));

    // The fetch takes the image alone, and no pointer to a pair is left.
    assert_eq!([split.count("OpSampledImage"), split.count("OpImage")], [2, 0]);
    let text = split.text();
    for line in text.lines().filter(|line| line.contains("OpTypeSampledImage")) {
        let id = line.split(' ').next().unwrap();
        assert!(split.lines(id).iter().all(|user| user.contains("SampledImage")), "{text}");
    }
}

#[test]
fn a_pair_is_as_non_uniform_as_what_it_replaces() {
    let text = glsl("frag", COMBINED).optimized().after(SplitSamplers).text();
    let lookup = text.lines().find(|line| line.contains("OpImageSampleDrefImplicitLod")).unwrap();
    let pair = lookup.split(' ').nth(4).unwrap();
    let combining = text.lines().find(|line| line.starts_with(&format!("{pair} = "))).unwrap();
    for id in combining.split(' ').skip(4).chain([pair]) {
        assert!(text.contains(&format!("OpDecorate {id} NonUniform")), "{id} in\n{text}");
    }
}

#[test]
fn debug_information_describes_the_image_and_entry_points_list_both() {
    let sample = Sample::compiled("frag", COMBINED, "vulkan1.3", DebugInfo::VariablesAndSource);
    let split = sample.after(SplitSamplers);
    assert_eq!(split.count("DebugDeclare"), sample.count("DebugDeclare"));
    assert!(split.lines("DebugGlobalVariable").iter().any(|line| line.contains("%a_image")));
    let entry_point = &split.lines("OpEntryPoint")[0];
    assert!(entry_point.contains("%c_image") && entry_point.contains("%c_sampler"));
}

const BY_VALUE: &str = r#"OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %all  OpExecutionMode %main OriginUpperLeft
    OpName %all "all"
    %void = OpTypeVoid  %float = OpTypeFloat 32  %uint = OpTypeInt 32 0  %two = OpConstant %uint 2
    %vec2 = OpTypeVector %float 2  %vec4 = OpTypeVector %float 4  %zero = OpConstantNull %vec2
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown  %pair = OpTypeSampledImage %image
    %array = OpTypeArray %pair %two  %pointer = OpTypePointer UniformConstant %array
    %all = OpVariable %pointer UniformConstant  %action = OpTypeFunction %void
    %taking = OpTypeFunction %void %pair
    %main = OpFunction %void None %action  %entry = OpLabel
    %whole = OpLoad %array %all  %one = OpCompositeExtract %pair %whole 1
    %call = OpFunctionCall %void %helper %one  OpReturn  OpFunctionEnd
    %helper = OpFunction %void None %taking  %given = OpFunctionParameter %pair  %start = OpLabel
    %texel = OpImageSampleImplicitLod %vec4 %given %zero  OpReturn  OpFunctionEnd"#;

#[test]
fn values_are_split_too() {
    let split = assembly(BY_VALUE).after(SplitSamplers);
    for op in ["OpLoad", "OpCompositeExtract", "OpFunctionParameter"] {
        assert_eq!(split.count(op), 2, "{op}");
    }

    let rebuilt =
        BY_VALUE.replace("%call =", "%new = OpCompositeInsert %array %one %whole 0 %call =");
    assert_eq!(
        assembly(&rebuilt).refusal(SplitSamplers),
        "the combined image sampler of an unnamed OpCompositeExtract cannot be split, since an \
         OpCompositeInsert uses it"
    );
}

#[test]
fn a_sampler_moves_up_and_pushes_the_rest() {
    let resolved = glsl("frag", COMBINED).after(SplitSamplers).after(ResolveBindingConflicts);
    assert_eq!(
        resolved.values("Binding"),
        "a_image=0 a_sampler=1 b_image=2 b_sampler=3 block=6 c_image=4 c_sampler=5"
    );
}

/// Each entry point loads two of the variables `a` to `e`, of which `a` is a sampler.
fn pipeline(bindings: [u32; 5], uses: &[[&str; 2]]) -> Sample {
    let [mut entry_points, mut notes, mut variables, mut functions] = [const { String::new() }; 4];
    let type_of = |name| if name == "a" { "sampler" } else { "image" };
    for (name, binding) in ["a", "b", "c", "d", "e"].into_iter().zip(bindings) {
        notes +=
            &format!("OpDecorate %{name} DescriptorSet 0 OpDecorate %{name} Binding {binding} ");
        notes = format!("OpName %{name} \"{name}\" {notes}");
        variables += &format!("%{name} = OpVariable %to_{} UniformConstant ", type_of(name));
    }
    for (index, names) in uses.iter().enumerate() {
        entry_points += &format!("OpEntryPoint Vertex %f{index} \"f{index}\" ");
        functions += &format!("%f{index} = OpFunction %void None %action %l{index} = OpLabel ");
        for name in names {
            functions += &format!("%{name}{index} = OpLoad %{} %{name} ", type_of(name));
        }
        functions += "OpReturn OpFunctionEnd ";
    }
    assembly(&format!(
        "; Version: 1.3
        OpCapability Shader  OpMemoryModel Logical GLSL450 {entry_points} {notes}
        %void = OpTypeVoid  %action = OpTypeFunction %void  %float = OpTypeFloat 32
        %image = OpTypeImage %float 2D 0 0 0 1 Unknown  %sampler = OpTypeSampler
        %to_image = OpTypePointer UniformConstant %image
        %to_sampler = OpTypePointer UniformConstant %sampler {variables} {functions}"
    ))
}

#[test]
fn a_conflict_ripples_through_entry_points_until_a_gap() {
    let uses = [["a", "b"], ["a", "c"], ["c", "d"], ["d", "e"]];
    let resolved =
        |bindings| pipeline(bindings, &uses).after(ResolveBindingConflicts).values("Binding");
    assert_eq!(resolved([0, 0, 1, 2, 3]), "a=1 b=0 c=2 d=3 e=4");
    assert_eq!(resolved([0, 0, 1, 3, 4]), "a=1 b=0 c=2 d=3 e=4");
    // `b` and `e` are never used together.
    assert_eq!(resolved([1, 5, 2, 3, 5]), "a=1 b=5 c=2 d=3 e=5");

    assert_eq!(
        pipeline([u32::MAX; 5], &uses[..1]).refusal(ResolveBindingConflicts),
        "`a` would get the binding 4294967296, which is too high"
    );
}

pub const SEPARATE: &str = "
    layout(binding = 0) uniform texture2D t;
    layout(binding = 0) uniform sampler own;
    layout(binding = 1) uniform sampler other;
    layout(set = 1, binding = 2) uniform texture2D many[2];
    layout(set = 1, binding = 2) uniform sampler theirs[2];
    layout(binding = 3, rgba8) uniform readonly image2D storage;
    layout(location = 0) out vec4 color;
    void main() {
        color = texture(sampler2D(t, own), vec2(0)) + texture(sampler2D(t, other), vec2(0))
            + texture(sampler2D(many[1], theirs[1]), vec2(0)) + imageLoad(storage, ivec2(0))
            + texture(sampler2D(many[1], theirs[0]), vec2(0));
    }";

#[test]
fn switching_a_set_moves_only_its_resources() {
    let switched = glsl("frag", SEPARATE).after(SwitchDescriptorSet { from: 1, to: 3 });
    assert_eq!(switched.values("DescriptorSet"), "many=3 other=0 own=0 storage=0 t=0 theirs=3");
}

#[test]
fn an_image_is_combined_only_with_its_own_sampler() {
    let sample = glsl("frag", SEPARATE);
    let counts = |places: &[(u32, u32)]| {
        let combined = sample.after(CombineSamplers(places.to_vec()));
        [combined.count("OpSampledImage"), combined.count("OpImage")]
    };
    assert_eq!(counts(&[(0, 0)]), [3, 1]);
    assert_eq!(counts(&[(0, 0), (1, 2)]), [2, 2]);
    sample.assert_untouched_by(CombineSamplers(vec![(0, 1), (0, 3), (7, 7)]));
}

#[test]
fn an_image_that_a_function_takes_is_not_combined() {
    let source = "layout(binding = 0) uniform texture2D t;  void f(texture2D given) {}
        void main() { f(t); }";
    assert_eq!(
        glsl("frag", source).refusal(CombineSamplers(vec![(0, 0)])),
        "`t` cannot be combined, since an OpFunctionCall uses it: inline first"
    );
}
