//! Linking.

use spirant_opt::{LinkOptions, Result, link};
use spirant_spirv::{Grammar, Module, TargetEnv};

use crate::{assert_valid, count, listing, words};

/// The start of a module that sees a buffer and a built-in.
fn module(entry: &str, linkage: &str, rest: &str) -> String {
    format!(
        r#"OpCapability Shader OpCapability Linkage %glsl = OpExtInstImport "GLSL.std.450" OpMemoryModel Logical GLSL450
        {entry} {linkage} OpDecorate %index BuiltIn LocalInvocationIndex
        OpDecorate %Data Block OpMemberDecorate %Data 0 Offset 0 OpDecorate %data DescriptorSet 0 OpDecorate %data Binding 0
        %void = OpTypeVoid %uint = OpTypeInt 32 0 %zero = OpConstant %uint 0 %Pair = OpTypeStruct %uint %uint
        %Data = OpTypeStruct %uint %pData = OpTypePointer StorageBuffer %Data %cell = OpTypePointer StorageBuffer %uint
        %input = OpTypePointer Input %uint %index = OpVariable %input Input %data = OpVariable %pData StorageBuffer
        %type = OpTypeFunction %uint %Pair {rest}"#
    )
}

fn library() -> String {
    module(
        "",
        r#"OpDecorate %f LinkageAttributes "f" Export"#,
        "%f = OpFunction %uint None %type %pair = OpFunctionParameter %Pair %entry = OpLabel %i = OpLoad %uint %index
         %p = OpAccessChain %cell %data %zero %old = OpLoad %uint %p %r = OpExtInst %uint %glsl UMax %i %old
         OpReturnValue %r OpFunctionEnd",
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
    let modules: Vec<_> = texts.iter().map(|text| Module::parse(words(text), Grammar::builtin()).unwrap()).collect();
    link(&modules, &options).inspect(|words| assert_valid(words))
}

#[test]
fn a_shader_and_a_library_make_a_module_for_vulkan_in_either_order() {
    let (library, shader) = (library(), shader());
    for texts in [[&*library, &*shader], [&*shader, &*library]] {
        let result = linked(&texts, LinkOptions::default()).unwrap();
        spirant_val::validate(&result, &spirant_val::Options::new(TargetEnv::parse("vulkan1.3").unwrap())).unwrap();
        let text = listing(&result);
        assert!(!text.contains("Linkage"));
        assert_eq!(["OpFunction", "OpVariable", "OpExtInstImport"].map(|op| count(&text, op)), [2, 2, 1]);
    }
}

#[test]
fn a_symbol_that_is_missing_duplicate_or_mismatched_is_named() {
    let (library, shader) = (library(), shader());
    let other_type = library.replace("OpTypeStruct %uint %uint", "OpTypeStruct %uint %uint %uint");
    for (texts, expected) in [
        (&[&*shader][..], "module 1: it imports `f`, which no module exports"),
        (&[&shader, &library, &library], "module 3: it exports `f`, which module 2 exports too"),
        (&[&shader, &other_type], "module 1: its `f` has another type than that of module 2"),
        (&[&shader, &shader], "module 2: the GLCompute entry point `main` is defined a second time"),
        (&[&shader, &format!("; Version: 1.3\n{library}")], "module 2: it is SPIR-V 1.3, but the first module is 1.6"),
        (
            &[&shader, &library.replace("Logical GLSL450", "Logical Simple")],
            "module 2: its memory model is Logical Simple, but that of the first module is Logical GLSL450",
        ),
        (&[], "there are no modules to link"),
    ] {
        assert_eq!(linked(texts, LinkOptions::default()).unwrap_err().to_string(), expected);
    }
}

#[test]
fn options_keep_exports_and_imports_and_mix_versions() {
    let (library, shader, plain) = (library(), shader(), LinkOptions::default());
    let text = listing(&linked(&[&library, &shader], LinkOptions { create_library: true, ..plain }).unwrap());
    assert_eq!((count(&text, "Export"), count(&text, "Import")), (1, 0));
    assert_eq!(
        count(&listing(&linked(&[&shader], LinkOptions { allow_partial_linkage: true, ..plain }).unwrap()), "Import"),
        1
    );
    let older = format!("; Version: 1.3\n{library}");
    assert_eq!(linked(&[&older, &shader], LinkOptions { use_highest_version: true, ..plain }).unwrap()[1], 0x1_0600);
}

const KERNEL: &str = r#"OpCapability Kernel OpCapability Addresses OpCapability Linkage OpExtension "SPV_KHR_linkonce_odr"
    OpMemoryModel Physical64 OpenCL"#;

#[test]
fn an_imported_variable_is_declared_before_its_use() {
    let types = "%uint = OpTypeInt 32 0 %p = OpTypePointer CrossWorkgroup %uint %pp = OpTypePointer CrossWorkgroup %p
        %v = OpVariable %p CrossWorkgroup";
    let user =
        format!(r#"{KERNEL} OpDecorate %v LinkageAttributes "v" Import {types} %w = OpVariable %pp CrossWorkgroup %v"#);
    let owner = format!(r#"{KERNEL} OpDecorate %v LinkageAttributes "v" LinkOnceODR {types}"#);
    assert_eq!(count(&listing(&linked(&[&user, &owner, &owner], LinkOptions::default()).unwrap()), "OpVariable"), 2);
}

#[test]
fn cyclic_types_match_and_other_pointers_are_cast_on_request() {
    let module = |member: &str, linkage: &str, rest: &str| {
        format!(
            r#"{KERNEL} OpDecorate %f LinkageAttributes "f" {linkage} %void = OpTypeVoid %number = {member}
            OpTypeForwardPointer %p CrossWorkgroup %Node = OpTypeStruct %number %p %p = OpTypePointer CrossWorkgroup %Node
            %type = OpTypeFunction %void %p %f = OpFunction %void None %type %a = OpFunctionParameter %p {rest} OpReturn OpFunctionEnd"#
        )
    };
    let call = "OpFunctionEnd %g = OpFunction %void None %type %b = OpFunctionParameter %p %l = OpLabel %r = OpFunctionCall %void %f %b";
    let user = module("OpTypeInt 32 0", "Import", call);
    let [same, other] = ["OpTypeInt 32 0", "OpTypeFloat 32"].map(|member| module(member, "Export", "%l = OpLabel"));
    assert_eq!(count(&listing(&linked(&[&user, &same], LinkOptions::default()).unwrap()), "OpTypeStruct"), 1);
    assert!(linked(&[&user, &other], LinkOptions::default()).is_err());
    let cast = linked(&[&user, &other], LinkOptions { allow_pointer_mismatch: true, ..LinkOptions::default() });
    assert_eq!(count(&listing(&cast.unwrap()), "OpBitcast"), 1);
}

#[test]
fn a_variable_that_both_modules_define_keeps_its_initializer() {
    let with_variable = |text: String, initializer: &str| {
        let variable =
            format!("%private = OpTypePointer Private %uint %g = OpVariable %private Private {initializer} %type =");
        text.replace("%glsl =", "OpExtension \"SPV_KHR_linkonce_odr\" %glsl =")
            .replace("OpDecorate %index", "OpDecorate %g LinkageAttributes \"g\" LinkOnceODR OpDecorate %index")
            .replace("%type =", &variable)
    };
    let texts = [with_variable(shader(), ""), with_variable(library(), "%zero")];
    let text = listing(&linked(&[&texts[0], &texts[1]], LinkOptions::default()).unwrap());
    assert!(
        text.contains("Private %uint_0") && count(&text, "OpVariable") == 3 && !text.contains("linkonce"),
        "{text}"
    );
}
