//! What an HLSL compiler writes becomes valid.

use spirant_opt::{OptimizeOptions, optimize};

use super::passes;
use crate::{Shader, count, listing, words};

/// The result of some flags, or their error, for a module that is not valid yet.
#[track_caller]
fn mended(flags: &str, shader: Shader<'_>) -> Result<String, String> {
    let input = words(&shader.text());
    let result = optimize(&input, &OptimizeOptions::default().passes(passes(flags)));
    result.map(|words| listing(&words)).map_err(|error| error.to_string())
}

const IMAGES: &str = "%image = OpTypeImage %float 2D 0 0 0 1 Unknown  %vec4 = OpTypeVector %float 4
    %uvec2 = OpTypeVector %uint 2  %corner = OpConstantNull %uvec2
    %bound = OpTypePointer UniformConstant %image  %local_image = OpTypePointer Function %image
    %left = OpVariable %bound UniformConstant  %right = OpVariable %bound UniformConstant
    %pair = OpTypeStruct %uint %image  %local_pair = OpTypePointer Function %pair
    %images = OpTypeArray %image %u3  %bound_images = OpTypePointer UniformConstant %images
    %many = OpVariable %bound_images UniformConstant  %local_images = OpTypePointer Function %images";
const FETCH: &str = "%texel = OpImageFetch %vec4 %chosen %corner
    %red = OpCompositeExtract %float %texel 0  OpStore %fout %red";

fn choice_of_images(condition: &str) -> Result<String, String> {
    let body = format!(
        "%v = OpVariable %local_pair Function ---
        %slot = OpAccessChain %local_image %v %u1  %a = OpLoad %image %left  OpStore %slot %a
        %c = {condition}  OpSelectionMerge %end None  OpBranchConditional %c %then %end
        %then = OpLabel  %b = OpLoad %image %right  OpStore %slot %b  OpBranch %end
        %end = OpLabel  %chosen = OpLoad %image %slot  {FETCH}"
    );
    let notes = r#"OpName %left "left"  OpName %right "right""#;
    let shader = Shader { modes: notes, globals: IMAGES, body: &body, ..Shader::default() };
    mended("--legalize-hlsl", shader)
}

#[test]
fn an_image_in_a_local_structure_is_read_from_its_descriptor() {
    let result = choice_of_images("OpULessThan %bool %u1 %u2").unwrap();
    assert!(result.contains("%right") && !result.contains("%left"), "{result}");
    assert!(!result.contains("OpTypePointer Function"), "{result}");
}

#[test]
fn a_choice_between_images_at_run_time_is_an_error() {
    let error = choice_of_images("OpULessThan %bool %x %y").unwrap_err();
    assert!(error.starts_with("the module cannot be made legal: "), "{error}");
}

#[test]
fn a_copy_of_an_array_of_images_is_indexed_in_place() {
    let body = format!(
        "%v = OpVariable %local_images Function ---
        %all = OpLoad %images %many  OpStore %v %all
        %slot = OpAccessChain %local_image %v %x  %chosen = OpLoad %image %slot  {FETCH}"
    );
    let shader = Shader { globals: IMAGES, body: &body, ..Shader::default() };
    let result = mended("--legalize-hlsl", shader).unwrap();
    assert!(!result.contains("OpTypePointer Function"), "{result}");
}

#[test]
fn a_pointer_takes_the_class_and_the_layout_of_its_variable() {
    let notes = "OpDecorate %Table Block  OpMemberDecorate %Table 0 Offset 0
        OpDecorate %spaced ArrayStride 16";
    let globals = "%spaced = OpTypeArray %uint %u2  %plain = OpTypeArray %uint %u2
        %Table = OpTypeStruct %spaced  %stored = OpTypePointer StorageBuffer %Table
        %table = OpVariable %stored StorageBuffer  %local_plain = OpTypePointer Function %plain";
    let body = "%p = OpAccessChain %local_plain %table %u0  %q = OpCopyObject %local_plain %p
        %all = OpLoad %plain %q  OpStore %p %all";
    let shader = Shader { notes, globals, body, ..Shader::default() };
    assert!(mended("", shader).is_err());
    let result = mended("--fix-storage-class", shader).unwrap();
    assert_eq!(count(&result, "OpCompositeConstruct"), 2, "{result}");
}

#[test]
fn an_interpolation_gets_the_input_that_its_value_came_from() {
    let capabilities = "OpCapability InterpolationFunction";
    let body = "%centre = OpExtInst %float %glsl InterpolateAtCentroid %f  OpStore %fout %centre";
    let shader = Shader { capabilities, body, ..Shader::default() };
    assert!(mended("", shader).is_err());
    for flag in ["--interpolate-fixup", "--legalize-hlsl"] {
        assert!(mended(flag, shader).unwrap().contains("InterpolateAtCentroid"));
    }
}

#[test]
fn a_chain_is_passed_through_a_variable() {
    let globals =
        "%local_vector = OpTypePointer Function %uvec3  %taking = OpTypeFunction %void %local";
    let functions = "%callee = OpFunction %void None %taking  %p = OpFunctionParameter %local
        %start = OpLabel  OpStore %p %u1  OpReturn OpFunctionEnd";
    let body = "%v = OpVariable %local_vector Function ---
        %lane = OpAccessChain %local %v %x  %result = OpFunctionCall %void %callee %lane";
    let shader = Shader { globals, body, functions, ..Shader::default() };
    assert!(mended("", shader).is_err());

    let result = mended("--fix-func-call-param", shader).unwrap();
    let (before, after) = result.split_once("OpFunctionCall").unwrap();
    assert_eq!([count(before, "OpStore"), count(after, "OpStore")], [1, 2]);
}

#[test]
fn just_the_instruction_with_a_forward_reference_says_so() {
    let capabilities = r#"OpExtension "SPV_KHR_non_semantic_info"
        %notes = OpExtInstImport "NonSemantic.Notes""#;
    let with = |globals| {
        let result = mended(
            "--fix-opextinst-opcodes",
            Shader { capabilities, globals, ..Shader::default() },
        );
        let text = result.unwrap();
        [count(&text, "OpExtInstWithForwardRefsKHR"), count(&text, "OpExtension")]
    };
    assert_eq!(with("%a = OpExtInst %void %notes 1 %b  %b = OpExtInst %void %notes 1 %a"), [1, 2]);
    assert_eq!(with("%a = OpExtInstWithForwardRefsKHR %void %notes 1 %u0"), [0, 1]);
}

#[test]
fn critical_sections_become_one_that_every_invocation_enters() {
    let section = "OpBeginInvocationInterlockEXT  OpStore %out %x  OpEndInvocationInterlockEXT";
    let body = format!(
        "%c = OpULessThan %bool %x %y  OpSelectionMerge %end None  OpBranchConditional %c %then %end
        %then = OpLabel  {section}  OpReturn  %end = OpLabel  {section}"
    );
    let shader = Shader {
        capabilities: r#"OpCapability FragmentShaderPixelInterlockEXT
            OpExtension "SPV_EXT_fragment_shader_interlock""#,
        modes: "OpExecutionMode %main PixelInterlockOrderedEXT",
        body: &body,
        ..Shader::default()
    };
    let result = mended("--legalize-hlsl", shader).unwrap();
    let order: Vec<&str> = result
        .lines()
        .filter_map(|line| {
            ["OpBegin", "OpSwitch", "OpStore", "OpEnd", "OpReturn"]
                .into_iter()
                .find(|start| line.starts_with(start))
        })
        .collect();
    assert_eq!(order, ["OpBegin", "OpSwitch", "OpStore", "OpStore", "OpEnd", "OpReturn"]);
}
