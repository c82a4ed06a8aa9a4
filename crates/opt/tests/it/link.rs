//! Linking.

use spirant_opt::{LinkOptions, Result, link};
use spirant_spirv::{Grammar, Module, TargetEnv};

use crate::{assert_valid, count, listing, words};

/// The start of a module that sees a buffer and a built-in.
fn module(entry: &str, linkage: &str, rest: &str) -> String {
    format!(
        r#"OpCapability Shader OpCapability Linkage %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450 {entry} {linkage}
        OpDecorate %index BuiltIn LocalInvocationIndex OpDecorate %Data Block
        OpMemberDecorate %Data 0 Offset 0 OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0 %void = OpTypeVoid %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0 %Pair = OpTypeStruct %uint %uint
        %Data = OpTypeStruct %uint %pData = OpTypePointer StorageBuffer %Data
        %cell = OpTypePointer StorageBuffer %uint %input = OpTypePointer Input %uint
        %index = OpVariable %input Input %data = OpVariable %pData StorageBuffer
        %type = OpTypeFunction %uint %Pair {rest}"#
    )
}

fn library() -> String {
    module(
        "",
        r#"OpDecorate %f LinkageAttributes "f" Export"#,
        "%f = OpFunction %uint None %type %pair = OpFunctionParameter %Pair %entry = OpLabel
         %i = OpLoad %uint %index %p = OpAccessChain %cell %data %zero %old = OpLoad %uint %p
         %r = OpExtInst %uint %glsl UMax %i %old OpReturnValue %r OpFunctionEnd",
    )
}

fn shader() -> String {
    module(
        r#"OpEntryPoint GLCompute %main "main" %data OpExecutionMode %main LocalSize 1 1 1"#,
        r#"OpDecorate %f LinkageAttributes "f" Import"#,
        "%action = OpTypeFunction %void %null = OpConstantNull %Pair
         %f = OpFunction %uint None %type %pair = OpFunctionParameter %Pair OpFunctionEnd
         %main = OpFunction %void None %action %entry = OpLabel %r = OpFunctionCall %uint %f %null
         %p = OpAccessChain %cell %data %zero OpStore %p %r OpReturn OpFunctionEnd",
    )
}

fn linked(texts: &[&str], options: LinkOptions) -> Result<Vec<u32>> {
    let modules: Vec<_> =
        texts.iter().map(|text| Module::parse(words(text), Grammar::builtin()).unwrap()).collect();
    link(&modules, &options).inspect(|words| assert_valid(words))
}

#[test]
fn a_shader_and_a_library_make_a_module_for_vulkan_in_either_order() {
    let library = library();
    let shader = shader();
    for texts in [[&*library, &*shader], [&*shader, &*library]] {
        let result = linked(&texts, LinkOptions::default()).unwrap();
        spirant_val::validate(
            &result,
            &spirant_val::Options::new(TargetEnv::parse("vulkan1.3").unwrap()),
        )
        .unwrap();
        let text = listing(&result);
        assert!(!text.contains("Linkage"));
        assert_eq!(
            ["OpFunction", "OpVariable", "OpExtInstImport"].map(|op| count(&text, op)),
            [2, 2, 1]
        );
    }
}

#[test]
fn a_symbol_that_is_missing_duplicate_or_mismatched_is_named() {
    let library = library();
    let shader = shader();
    let other_type = library.replace("OpTypeStruct %uint %uint", "OpTypeStruct %uint %uint %uint");
    for (texts, expected) in [
        (&[&*shader][..], "module 1: it imports `f`, which no module exports"),
        (&[&shader, &library, &library], "module 3: it exports `f`, which module 2 exports too"),
        (&[&shader, &other_type], "module 1: its `f` has another type than that of module 2"),
        (
            &[&shader, &shader],
            "module 2: the GLCompute entry point `main` is defined a second time",
        ),
        (
            &[&shader, &format!("; Version: 1.3\n{library}")],
            "module 2: it is SPIR-V 1.3, but module 1 is 1.6",
        ),
        (
            &[&shader, &library.replace("Logical GLSL450", "Logical Simple")],
            "module 2: its memory model is Logical Simple, but that of module 1 is Logical GLSL450",
        ),
        (&[], "there are no modules to link"),
    ] {
        assert_eq!(linked(texts, LinkOptions::default()).unwrap_err().to_string(), expected);
    }
}

#[test]
fn options_keep_exports_and_imports_and_mix_versions() {
    let library = library();
    let shader = shader();
    let plain = LinkOptions::default();
    let text = listing(&linked(&[&library, &shader], plain.create_library(true)).unwrap());
    assert_eq!((count(&text, "Export"), count(&text, "Import")), (1, 0));
    assert_eq!(
        count(&listing(&linked(&[&shader], plain.allow_partial_linkage(true)).unwrap()), "Import"),
        1
    );

    let older = format!("; Version: 1.3\n{library}");
    assert_eq!(linked(&[&older, &shader], plain.use_highest_version(true)).unwrap()[1], 0x1_0600);
}

const KERNEL: &str = r#"OpCapability Kernel OpCapability Addresses OpCapability Linkage
    OpExtension "SPV_KHR_linkonce_odr" OpMemoryModel Physical64 OpenCL"#;

#[test]
fn an_imported_variable_is_declared_before_its_use() {
    let types = "%uint = OpTypeInt 32 0 %p = OpTypePointer CrossWorkgroup %uint
        %pp = OpTypePointer CrossWorkgroup %p %v = OpVariable %p CrossWorkgroup";
    let user = format!(
        r#"{KERNEL} OpDecorate %v LinkageAttributes "v" Import {types}
         %w = OpVariable %pp CrossWorkgroup %v"#
    );
    let owner = format!(r#"{KERNEL} OpDecorate %v LinkageAttributes "v" LinkOnceODR {types}"#);
    assert_eq!(
        count(
            &listing(&linked(&[&user, &owner, &owner], LinkOptions::default()).unwrap()),
            "OpVariable"
        ),
        2
    );
}

#[test]
fn cyclic_types_match_and_other_pointers_are_cast_on_request() {
    let module = |member: &str, linkage: &str, rest: &str| {
        format!(
            r#"{KERNEL} OpDecorate %f LinkageAttributes "f" {linkage} %void = OpTypeVoid
            %number = {member} OpTypeForwardPointer %p CrossWorkgroup
            %Node = OpTypeStruct %number %p %p = OpTypePointer CrossWorkgroup %Node
            %type = OpTypeFunction %void %p %f = OpFunction %void None %type
            %a = OpFunctionParameter %p {rest} OpReturn OpFunctionEnd"#
        )
    };

    let call = "OpFunctionEnd %g = OpFunction %void None %type %b = OpFunctionParameter %p
        %l = OpLabel %r = OpFunctionCall %void %f %b";
    let user = module("OpTypeInt 32 0", "Import", call);
    let [same, other] =
        ["OpTypeInt 32 0", "OpTypeFloat 32"].map(|member| module(member, "Export", "%l = OpLabel"));
    assert_eq!(
        count(&listing(&linked(&[&user, &same], LinkOptions::default()).unwrap()), "OpTypeStruct"),
        1
    );
    assert!(linked(&[&user, &other], LinkOptions::default()).is_err());

    let cast = linked(&[&user, &other], LinkOptions::default().allow_pointer_mismatch(true));
    assert_eq!(count(&listing(&cast.unwrap()), "OpBitcast"), 1);
}

#[test]
fn a_variable_that_both_modules_define_keeps_its_initializer() {
    let with_variable = |text: String, initializer: &str| {
        let variable = format!(
            "%private = OpTypePointer Private %uint
             %g = OpVariable %private Private {initializer} %type ="
        );
        text.replace("%glsl =", "OpExtension \"SPV_KHR_linkonce_odr\" %glsl =")
            .replace(
                "OpDecorate %index",
                "OpDecorate %g LinkageAttributes \"g\" LinkOnceODR OpDecorate %index",
            )
            .replace("%type =", &variable)
    };

    let texts = [with_variable(shader(), ""), with_variable(library(), "%zero")];
    let text = listing(&linked(&[&texts[0], &texts[1]], LinkOptions::default()).unwrap());
    assert!(
        text.contains("Private %uint_0")
            && count(&text, "OpVariable") == 3
            && !text.contains("linkonce"),
        "{text}"
    );
}

/// A kernel as glslang writes it, whose size is a built-in constant.
fn kernel(version: &str, name: &str, width: &str) -> String {
    let id = if width.contains("Spec") { "OpDecorate %width SpecId 0" } else { "" };
    let composite = if id.is_empty() { "OpConstantComposite" } else { "OpSpecConstantComposite" };
    format!(
        r#"; Version: {version}
        OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "{name}"
        OpExecutionMode %main LocalSize 1 1 1 OpDecorate %size BuiltIn WorkgroupSize {id}
        %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0
        %uvec3 = OpTypeVector %uint 3 %one = OpConstant %uint 1 %width = {width}
        %size = {composite} %uvec3 %width %one %one %main = OpFunction %void None %action
        %entry = OpLabel OpReturn OpFunctionEnd"#
    )
}

#[test]
fn each_entry_point_keeps_its_workgroup_size() {
    let sizes = |version: &str, a: &str, b: &str| {
        let result =
            linked(&[&kernel(version, "a", a), &kernel(version, "b", b)], LinkOptions::default());
        result.map(|words| listing(&words)).map_err(|error| error.to_string())
    };

    let [fixed, other, specialized] =
        ["OpConstant %uint 8", "OpConstant %uint 2", "OpSpecConstant %uint 4"];
    let text = sizes("1.0", fixed, other).unwrap();
    assert!(
        text.contains("LocalSize 8 1 1")
            && text.contains("LocalSize 2 1 1")
            && !text.contains("BuiltIn"),
        "{text}"
    );

    let text = sizes("1.6", fixed, specialized).unwrap();
    assert_eq!(["LocalSize", "LocalSizeId", "BuiltIn"].map(|word| count(&text, word)), [1, 1, 0]);
    assert_eq!(count(&sizes("1.0", specialized, specialized).unwrap(), "BuiltIn"), 1);
    assert!(
        sizes("1.0", fixed, specialized)
            .unwrap_err()
            .starts_with("module 2: the specialized workgroup size of `b`")
    );
}

#[test]
fn an_invalid_result_is_blamed_on_an_input_or_on_its_version() {
    let broken = library().replace("UMax %i %old", "UMax %i %p");
    let message = linked(&[&shader(), &broken], LinkOptions::default()).unwrap_err().to_string();
    assert!(message.starts_with("module 2: the input is not valid: "), "{message}");

    let texels = "%image = OpTypeImage %uint Buffer 0 0 0 1 Unknown
        %both = OpTypeSampledImage %image %type =";
    let old = format!(
        "; Version: 1.5\nOpCapability SampledBuffer {}",
        library().replace("%type =", texels)
    );
    let message = linked(&[&shader(), &old], LinkOptions::default().use_highest_version(true));
    assert!(message.unwrap_err().to_string().contains("not once module 2 is raised to SPIR-V 1.6"));
}

#[test]
fn a_library_of_another_compiler_shares_its_block_of_built_ins() {
    let module = |entry: &str, linkage: &str, length: u32, rest: &str| {
        format!(
            r#"OpCapability Shader OpCapability ClipDistance OpCapability Linkage
            OpMemoryModel Logical GLSL450 {entry} OpDecorate %f LinkageAttributes "f" {linkage}
            OpDecorate %Block Block OpMemberDecorate %Block 0 BuiltIn Position
            OpMemberDecorate %Block 1 BuiltIn ClipDistance
            %void = OpTypeVoid %action = OpTypeFunction %void %float = OpTypeFloat 32
            %vec4 = OpTypeVector %float 4 %uint = OpTypeInt 32 0 %one = OpConstant %uint 1
            %length = OpConstant %uint {length} %zero = OpConstant %float 0
            %planes = OpTypeArray %float %length %Block = OpTypeStruct %vec4 %planes
            %whole = OpTypePointer Output %Block %part = OpTypePointer Output %float
            %out = OpVariable %whole Output %f = OpFunction %void None %action {rest}
            OpReturn OpFunctionEnd"#
        )
    };

    let call = "OpFunctionEnd %main = OpFunction %void None %action %l = OpLabel
        %r = OpFunctionCall %void %f";
    let main = module(r#"OpEntryPoint Vertex %main "main" %out"#, "Import", 1, call);
    let part = module(
        "",
        "Export",
        3,
        "%l = OpLabel %p = OpAccessChain %part %out %one %one OpStore %p %zero",
    );
    let text = listing(&linked(&[&main, &part], LinkOptions::default()).unwrap());
    assert!(
        count(&text, "OpVariable") == 1 && text.contains("OpTypeArray %float %uint_3"),
        "{text}"
    );
}

#[test]
fn many_entry_points_on_a_deep_chain_stay_within_the_validators_steps() {
    const COUNT: usize = 4000;
    let each = |line: &dyn Fn(usize) -> String| (0..COUNT).map(line).collect::<String>();
    let body = "OpFunction %void None %action";
    let text = format!(
        "OpCapability Shader OpMemoryModel Logical GLSL450 {} %void = OpTypeVoid
        %action = OpTypeFunction %void %bool = OpTypeBool %private = OpTypePointer Private %bool
        %flag = OpVariable %private Private {} {} %f{COUNT} = {body} %last = OpLabel
        %value = OpLoad %bool %flag OpReturn OpFunctionEnd",
        each(&|n| format!("OpEntryPoint Vertex %e{n} \"e{n}\"\n")),
        each(&|n| format!(
            "%e{n} = {body} %a{n} = OpLabel %b{n} = OpFunctionCall %void %f0
            OpReturn OpFunctionEnd\n"
        )),
        each(&|n| format!(
            "%f{n} = {body} %c{n} = OpLabel %d{n} = OpFunctionCall %void %f{} OpReturn
             OpFunctionEnd\n",
            n + 1
        )),
    );
    assert!(linked(&[&text], LinkOptions::default()).unwrap().len() >= words(&text).len() + COUNT);
}
