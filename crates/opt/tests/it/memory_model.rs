//! Accesses that another invocation or the host can observe.

use spirant_opt::{KeepDebug, Level, OptimizeError, OptimizeOptions, optimize};

use crate::{count, optimized, words};

/// A compute shader in which `%p` points to the member of a structure in a storage class.
fn shader(model: &str, storage: &str, notes: &str, body: &str) -> String {
    let (variable, pointer) = match storage {
        "PhysicalStorageBuffer" => (String::new(), "%v = OpConvertUToPtr %whole %address"),
        _ => (format!("%v = OpVariable %whole {storage}"), ""),
    };
    let capability = if model == "Vulkan" { "OpCapability VulkanMemoryModel" } else { "" };
    let interface = if variable.is_empty() { "" } else { "%v" };
    format!(
        r#"OpCapability Shader OpCapability Int64
        OpCapability PhysicalStorageBufferAddresses {capability}
        OpMemoryModel PhysicalStorageBuffer64 {model}
        OpEntryPoint GLCompute %main "main" %texture {interface}
        OpExecutionMode %main LocalSize 1 1 1 {notes}
        %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0
        %long = OpTypeInt 64 0 %uvec4 = OpTypeVector %uint 4
        %image = OpTypeImage %uint 2D 0 0 0 1 Unknown %uvec2 = OpTypeVector %uint 2
        %handle = OpTypePointer UniformConstant %image
        %texture = OpVariable %handle UniformConstant %zero = OpConstant %uint 0
        %scope = OpConstant %uint 2 %address = OpConstant %long 64 %at = OpConstantNull %uvec2
        %Cell = OpTypeStruct %uint %whole = OpTypePointer {storage} %Cell
        %part = OpTypePointer {storage} %uint {variable}
        %main = OpFunction %void None %action %entry = OpLabel {pointer}
        %p = OpAccessChain %part %v %zero {body} OpReturn OpFunctionEnd"#
    )
}

#[test]
fn shared_accesses_are_never_removed_merged_or_forwarded() {
    let ways = [
        ("GLSL450", "OpDecorate %v Volatile", "Aligned 4", "Aligned 4"),
        ("GLSL450", "OpDecorate %v Coherent", "Aligned 4", "Aligned 4"),
        ("GLSL450", "OpMemberDecorate %Cell 0 Volatile", "Aligned 4", "Aligned 4"),
        ("GLSL450", "OpMemberDecorate %Cell 0 Coherent", "Aligned 4", "Aligned 4"),
        ("GLSL450", "", "Volatile|Aligned 4", "Volatile|Aligned 4"),
        ("Vulkan", "", "Aligned|NonPrivatePointer 4", "Aligned|NonPrivatePointer 4"),
        (
            "Vulkan",
            "",
            "Aligned|MakePointerVisible|NonPrivatePointer 4 %scope",
            "Aligned|MakePointerAvailable|NonPrivatePointer 4 %scope",
        ),
    ];

    for storage in ["Workgroup", "StorageBuffer", "PhysicalStorageBuffer"] {
        for (model, notes, load, store) in ways {
            // Only a variable or a parameter can have such a decoration.
            if storage == "PhysicalStorageBuffer" && notes.contains("%v") {
                continue;
            }
            let body = format!(
                "OpStore %p %zero {store} OpStore %p %zero {store} %a = OpLoad %uint %p {load}
                 %b = OpLoad %uint %p {load}"
            );
            let text = optimized(&shader(model, storage, notes, &body));
            assert_eq!([count(&text, "OpStore"), count(&text, "OpLoad")], [2, 2], "{text}");
        }
    }
}

#[test]
fn a_volatile_texel_is_fetched_each_time() {
    for (operand, fetches) in [("VolatileTexel", 2), ("NonPrivateTexel", 2), ("", 0)] {
        let fetch = format!("OpImageFetch %uvec4 %i %at {operand}");
        let body = format!("%i = OpLoad %image %texture %a = {fetch} %b = {fetch}");
        assert_eq!(
            count(&optimized(&shader("Vulkan", "Workgroup", "", &body)), "OpImageFetch"),
            fetches
        );
    }
}

#[test]
fn an_invalid_result_is_blamed_on_an_invalid_input() {
    let input = words(&shader("GLSL450", "StorageBuffer", "", "OpStore %p %address"));
    let options = OptimizeOptions::level(Level::Performance, KeepDebug::All);
    assert!(matches!(optimize(&input, &options), Err(OptimizeError::InvalidInput(_))));
    assert!(optimize(&input, &options.validation(None)).is_ok());
}
